//! A command's result, both as text and as JSON.

use std::fmt::Display;
use std::path::Path;

use awaken_assets::AssetId;
use awaken_assets::core::internal::list_some_with;
use awaken_assets::core::json::Object;
use awaken_assets::core::{Error, Json, Result};
use serde::Serialize;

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
    /// One with the keys of every command that edits a project's assets, each an empty list so far.
    pub(crate) fn for_edits() -> Reply {
        let mut reply = Reply::default();
        for key in ["added", "replaced", "kept", "removed", "unresolved"] {
            reply.set(key, Vec::new());
        }
        reply
    }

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

    /// Adds an indented line for each of the first `max` items, and one that counts the rest.
    pub(crate) fn list(&mut self, prefix: &str, items: &[String], max: usize) {
        if items.is_empty() {
            return;
        }
        let lines = items.iter().map(|item| format!("  {prefix}{}", printable(item)));
        let hint = if items.len() > max { "; --json lists them all" } else { "" };
        self.lines(format_args!("{}{hint}", list_some_with(lines, max, "\n", "\n  ")));
    }

    /// Adds a line for each table, with its ids. `assets` must be in the order of their tables.
    pub(crate) fn list_by_table(&mut self, assets: &[AssetId]) {
        for of_table in assets.chunk_by(|a, b| a.table == b.table) {
            let ids: Vec<&str> = of_table.iter().map(|asset| asset.id.as_str()).collect();
            self.line(format_args!("  {:<18}{}", of_table[0].table, ids.join(", ")));
        }
    }

    /// Sets a JSON key.
    pub(crate) fn set(&mut self, key: &str, value: impl Into<Json>) {
        self.json.insert(key, value);
    }

    /// Sets a JSON key to a library's own JSON form of `value`.
    pub(crate) fn set_serialized(&mut self, key: &str, value: &impl Serialize) -> Result<()> {
        self.set(key, Json::from_serialize(value)?);
        Ok(())
    }

    /// Sets a JSON key to a list of strings, such as assets.
    pub(crate) fn set_list<T: Display>(&mut self, key: &str, items: impl IntoIterator<Item = T>) {
        self.set(key, Json::array(items.into_iter().map(|item| item.to_string())));
    }
}

pub(crate) fn path_json(path: &Path) -> Json {
    path.display().to_string().into()
}
