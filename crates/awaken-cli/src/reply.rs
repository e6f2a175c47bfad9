//! A command's result, both as text and as JSON.

use std::fmt::Display;
use std::path::Path;

use awaken_assets::AssetId;
use awaken_assets::core::json::Object;
use awaken_assets::core::{Error, Json, Result};
use serde::Serialize;

use crate::brevity::{Brevity, SEE_ALL};
use crate::text::{count, printable};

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

    /// One with the keys of a library's own JSON form of `result`.
    pub(crate) fn of(result: &impl Serialize) -> Result<Reply> {
        Ok(Reply { json: Json::from_serialize(result)?.view().to_object().unwrap_or_default(), ..Reply::default() })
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

    /// Adds a line for each item, up to a screenful, and one that counts the rest. Only those shown are made.
    pub(crate) fn list<T: Display>(&mut self, prefix: &str, items: impl ExactSizeIterator<Item = T>, brevity: Brevity) {
        let rest = items.len().saturating_sub(brevity.max_lines());
        for item in items.take(brevity.max_lines()) {
            self.line(format_args!("{prefix}{item}"));
        }
        if rest > 0 {
            let indent = &prefix[..prefix.len() - prefix.trim_start().len()];
            self.line(format_args!("{indent}and {rest} more; {SEE_ALL}"));
        }
    }

    /// Says what was done to `assets`: in a line for each, or table by table if that would fill the screen.
    pub(crate) fn list_assets(&mut self, verb: &str, assets: &[AssetId], brevity: Brevity) {
        if assets.len() <= brevity.max_lines() {
            self.list(&format!("{verb} "), assets.iter(), brevity);
        } else {
            self.line(format_args!("{verb} {}:", count(assets.len(), "asset", "assets")));
            self.list_by_table(assets, brevity);
        }
    }

    /// Adds a line for each table, with its ids.
    pub(crate) fn list_by_table(&mut self, assets: &[AssetId], brevity: Brevity) {
        for row in brevity.rows_by_table(assets) {
            self.line(row);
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
