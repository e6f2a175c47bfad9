//! A folder as the engine's description lays it out, which has neither `$version` nor our markers.
//!
//! There an index names a record's file by its name alone, and a source or a span lies in a file that is named for its
//! record. This puts the markers in, so that assembling needs no second set of rules.

use std::collections::BTreeMap;

use awaken_core::json::Kind;
use awaken_core::{Json, JsonRef};

use super::content;
use super::tree::{self, FILE, marker};
use crate::Table;
use crate::files::unpacked::has_extension;
use crate::layout::{Content, Part, Shape};
use crate::names::fold;

/// The files of an unversioned folder that no record has taken yet, by their folded paths.
pub(super) struct Unclaimed(BTreeMap<String, String>);

impl Unclaimed {
    pub(super) fn of(paths: Vec<String>) -> Unclaimed {
        Unclaimed(paths.into_iter().map(|path| (fold(&path), path)).collect())
    }

    /// The JSON of a table's index, with markers.
    pub(super) fn mark_index(&mut self, part: &Part, index: Json) -> Json {
        let marked = tree::with_children(index.view(), |id, record| match record.as_str() {
            Some(name) if part.shape == Shape::FilePerRecord && has_extension(&name, "json") => {
                let prefix = format!("{}/", part.folder);
                Some(marker(FILE, format!("{prefix}{}", name.strip_prefix(&prefix).unwrap_or(&name))))
            }
            _ => Some(self.mark_record(part, id, record.to_json())),
        });
        marked.unwrap_or(index)
    }

    /// A record with a marker for each of its fields that lies in a file.
    pub(super) fn mark_record(&mut self, part: &Part, id: &str, mut record: Json) -> Json {
        let Some(table) = Table::from_key(part.key) else { return record };
        if record.kind() != Kind::Object || tree::as_marker(record.view()).is_some() {
            return record;
        }
        let text = |key: &str| record.get(key).and_then(JsonRef::as_str).map(String::from);
        let name = text("name").unwrap_or_else(|| id.to_owned());
        let mut wanted: Vec<(&str, String)> = Vec::new();
        match part.content {
            Content::Scripts => {
                let extension = content::script_extension(text("language").as_deref());
                wanted.extend([("source", format!("{name}.{extension}")), ("wasm", format!("{name}.wasm"))]);
            }
            Content::ComputeShaders => wanted.push(("source", format!("{name}.wgsl"))),
            Content::Textures | Content::ImportedFiles => {
                wanted.extend(self.extensions(part, id).into_iter().map(|end| ("data", format!("{id}.{end}"))));
            }
            Content::Numbers => {
                wanted.extend(table.span_fields().map(|field| (field, format!("{id}.{field}.bin"))));
                if let [only] = table.span_fields().collect::<Vec<_>>()[..] {
                    wanted.push((only, format!("{id}.bin")));
                }
            }
            Content::HookShaders => self.mark_hooks(part, id, &mut record),
            Content::Scenes => {}
        }
        for (field, file) in wanted {
            let is_unset = record.get(field).is_none_or(|value| value.as_str().is_some_and(|named| named == file));
            if is_unset && let Some(path) = self.take(part, &file) {
                record.set(field, marker(FILE, path));
            }
        }
        record
    }

    fn mark_hooks(&mut self, part: &Part, id: &str, record: &mut Json) {
        let prefix = fold(&format!("{}/{id}.", part.folder));
        let paths: Vec<String> = self.starting_with(&prefix).map(|(_, path)| path.clone()).collect();
        for path in paths {
            // The name on disk, since a hook's name has a case.
            let Some((start, hook)) = path.strip_suffix(".wgsl").and_then(|stem| stem.rsplit_once('.')) else {
                continue;
            };
            let mut hooks = record.get("hooks").map(Json::from).unwrap_or_default();
            if fold(&format!("{start}.")) == prefix && hooks.get(hook).is_none() {
                self.0.remove(&fold(&path));
                hooks.set(hook, marker(FILE, path.as_str()));
                record.set("hooks", hooks);
            }
        }
    }

    /// The extensions of the files that are named `<id>.<extension>`.
    fn extensions(&self, part: &Part, id: &str) -> Vec<String> {
        let prefix = fold(&format!("{}/{id}.", part.folder));
        let extensions = self.starting_with(&prefix).map(|(folded, _)| &folded[prefix.len()..]);
        extensions.filter(|rest| !rest.contains(['.', '/']) && *rest != "json").map(String::from).collect()
    }

    fn starting_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a String, &'a String)> {
        self.0.range(prefix.to_owned()..).take_while(move |(folded, _)| folded.starts_with(prefix))
    }

    fn take(&mut self, part: &Part, file: &str) -> Option<String> {
        self.0.remove(&fold(&format!("{}/{file}", part.folder)))
    }
}
