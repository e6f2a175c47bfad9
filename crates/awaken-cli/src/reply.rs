//! A command's result, both as text and as JSON.

use std::fmt::Display;
use std::path::Path;

use awaken_assets::core::json::Object;
use awaken_assets::core::{Diagnostic, Error, Json, Position};

use crate::text::printable;

#[derive(Default)]
pub(crate) struct Reply {
    /// For standard output, unless `--json` is given.
    pub(crate) text: String,
    /// The keys for `--json`.
    pub(crate) json: Object,
    /// Exit with 1: findings, differences or conflicts.
    pub(crate) has_findings: bool,
    /// Files have changed, so the exit status must not be 2.
    pub(crate) has_written: bool,
    /// Exit with 2, after printing the rest.
    pub(crate) failure: Option<Error>,
}

impl Reply {
    /// Adds a line of text. Control characters in it, which may come from a file, are escaped.
    pub(crate) fn line(&mut self, line: impl Display) {
        self.text += &printable(&line.to_string());
        self.text.push('\n');
    }

    /// Adds text of several lines, in which each name is on one line already.
    pub(crate) fn lines(&mut self, text: impl Display) {
        for line in text.to_string().split('\n') {
            self.line(line);
        }
    }

    /// Sets a JSON key.
    pub(crate) fn set(&mut self, key: &str, value: impl Into<Json>) {
        self.json.insert(key, value);
    }

    /// Sets a JSON key to a list of strings, such as assets.
    pub(crate) fn set_list<T: Display>(&mut self, key: &str, items: impl IntoIterator<Item = T>) {
        self.set(key, Json::array(items.into_iter().map(|item| item.to_string())));
    }

    /// Sets the keys of every command that edits a project's assets, to nothing yet.
    pub(crate) fn for_edits() -> Reply {
        let mut reply = Reply::default();
        ["added", "replaced", "kept", "removed", "unresolved"].into_iter().for_each(|key| reply.set(key, Vec::new()));
        reply
    }

    pub(crate) fn failed(self, error: Error) -> Reply {
        Reply { failure: Some(error), ..self }
    }
}

pub(crate) fn path_json(path: &Path) -> Json {
    path.display().to_string().into()
}

/// The JSON form of a finding, warning or error.
pub(crate) fn finding_json(found: &Diagnostic) -> Json {
    let mut json = Json::object([
        ("severity", found.severity.to_string().into()),
        ("code", found.code.name().into()),
        ("file", found.file.as_deref().map(path_json).into()),
        ("pointer", found.pointer.as_str().into()),
        ("message", found.text().into()),
    ]);
    match found.position {
        Some(Position::Text { line, column }) => {
            [("line", line), ("column", column)].into_iter().for_each(|(key, at)| json.set(key, at))
        }
        Some(Position::Byte(offset)) => json.set("offset", offset),
        _ => {}
    }
    json
}
