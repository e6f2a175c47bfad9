//! A project's document, split into files.
//!
//! Invariant: assembling the files gives the document back exactly. What a file cannot hold exactly stays inline.

use std::collections::HashSet;

use awaken_core::json::{Kind, Place};
use awaken_core::{Bytes, Context, Json, JsonRef};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::file_tree::FileMap;
use super::names::{Namer, PathsByPointer};
use super::textures::CheckedPngs;
use super::tree::{self, BASE64, FILE, LITERAL, marker};
use super::{content, textures};
use crate::PROJECT_VERSION;
use crate::layout::{Content, INDEX_FILE, PROJECT_FILE, Part, Shape, VERSION_KEY};

/// The files of a project's document, as [`to_saved_json`](crate::ProjectBundle::to_saved_json) gives it.
///
/// It touches no disk. [`assemble`](super::assemble()) is its inverse.
pub fn split(document: &Json, context: &Context) -> FileMap {
    split_keeping_names(document, &PathsByPointer::new(), &CheckedPngs::default(), context)
}

/// [`split()`], where a value keeps the file name that it has in `earlier`.
pub(super) fn split_keeping_names(
    document: &Json,
    earlier: &PathsByPointer,
    checked: &CheckedPngs,
    context: &Context,
) -> FileMap {
    let plain_pngs = textures::plain_pngs(document, checked, context);
    let _phase = context.phase("Splitting into files", 0);
    let mut splitter = Splitter { files: FileMap::new(), namer: Namer::new(document.view(), earlier), plain_pngs };
    let top = tree::with_children(document.view(), |key, value| splitter.part(key, value));
    let mut top = top.unwrap_or_else(|| document.clone());
    if top.kind() != Kind::Object || top.get(VERSION_KEY).is_some() || tree::as_marker(top.view()).is_some() {
        top = marker(LITERAL, top);
    }
    if let Some(members) = top.as_object_mut() {
        members.insert_at(0, VERSION_KEY, PROJECT_VERSION);
    }
    splitter.files.insert(PROJECT_FILE.to_owned(), pretty(top.view()));
    splitter.files
}

struct Splitter<'a> {
    files: FileMap,
    namer: Namer<'a>,
    /// The pointers of the spans that may be `.png` files.
    plain_pngs: HashSet<String>,
}

/// Where a value stands in the document.
#[derive(Clone)]
struct Location<'a> {
    part: &'static Part,
    /// The top-level key, and the labels from there down.
    labels: Vec<String>,
    /// The object or list that holds the value.
    holder: JsonRef<'a>,
}

impl Location<'_> {
    fn inside<'b>(&self, holder: JsonRef<'b>, label: &str) -> Location<'b> {
        Location { part: self.part, labels: [&self.labels[..], &[label.to_owned()]].concat(), holder }
    }

    fn level(&self) -> usize {
        self.labels.len() - 1
    }

    fn pointer(&self) -> String {
        self.labels.iter().map(|label| Place::ROOT.key(label).to_string()).collect()
    }

    fn sibling_text(&self, key: &str) -> Option<String> {
        self.holder.get(key)?.as_str().map(String::from)
    }

    /// Whether the value is, or may hold, source code that gets a file of its own.
    fn leads_to_code(&self) -> bool {
        match (self.part.content, &self.labels[1..]) {
            (Content::Scripts | Content::ComputeShaders | Content::HookShaders, [] | [_]) => true,
            (Content::Scripts | Content::ComputeShaders, [_, field]) => field == "source",
            (Content::HookShaders, [_, field] | [_, field, _]) => field == "hooks",
            _ => false,
        }
    }

    /// The extension of the value's file, if the value is where source code belongs.
    fn code_extension(&self) -> Option<&'static str> {
        if !self.leads_to_code() {
            return None;
        }
        match (self.part.content, self.level()) {
            (Content::Scripts, 2) => Some(content::script_extension(self.sibling_text("language").as_deref())),
            (Content::ComputeShaders, 2) | (Content::HookShaders, 3) => Some("wgsl"),
            _ => None,
        }
    }

    /// The file's name without its extension: the labels, less those that say nothing.
    fn name(&self) -> String {
        let labels: Vec<&str> = self.labels.iter().map(|label| tree::readable(label)).collect();
        match (self.part.content, &labels[1..]) {
            (Content::Scripts | Content::ComputeShaders, [id, "source" | "wasm"]) => {
                self.sibling_text("name").filter(|name| !name.is_empty()).unwrap_or_else(|| (*id).to_owned())
            }
            (Content::HookShaders, [id, "hooks", hook]) => format!("{id}.{hook}"),
            (Content::Textures | Content::ImportedFiles, [id, "data" | "bytes"] | ["images", id, "data"]) => {
                (*id).to_owned()
            }
            (_, below) if !below.is_empty() && self.part.key == self.labels[0] && self.part.shape != Shape::OneFile => {
                below.join(".")
            }
            _ => labels.join("."),
        }
    }
}

impl Splitter<'_> {
    /// What stands for one top-level value in `project.json`; `None` for the value itself.
    fn part(&mut self, key: &str, value: JsonRef<'_>) -> Option<Json> {
        let part = Part::of(key);
        let location = Location { part, labels: vec![key.to_owned()], holder: value };
        if part.is_named_by_path() && value.kind() == Kind::String {
            return Some(marker(LITERAL, value));
        }
        if value.children().next().is_none() {
            return self.value(value, &location);
        }
        let path = match part.shape {
            Shape::Inline => return self.value(value, &location),
            Shape::OneFile => format!("{key}.json"),
            Shape::Index | Shape::FilePerRecord => format!("{}/{INDEX_FILE}", part.folder),
        };
        let Some(text) = self.json_file(value, &location) else { return self.value(value, &location) };
        self.files.insert(path.clone(), text);
        Some(path.into())
    }

    /// The text of the value's own file. A scene's has no markers, so one that holds bytes has none.
    fn json_file(&mut self, value: JsonRef<'_>, location: &Location<'_>) -> Option<Bytes> {
        if location.part.is_scene_at(location.level()) {
            return (!value.holds_bytes()).then(|| pretty(value));
        }
        match self.value(value, location) {
            Some(marked) => Some(pretty(marked.view())),
            None => Some(pretty(value)),
        }
    }

    /// What stands for `value` in its JSON file; `None` for the value itself.
    fn value(&mut self, value: JsonRef<'_>, location: &Location<'_>) -> Option<Json> {
        match value.kind() {
            Kind::Bytes => Some(self.span(value.as_bytes()?, location)),
            Kind::String => {
                let extension = location.code_extension()?;
                Some(self.file(location, extension, content::text_file(value)?.into()))
            }
            Kind::Array | Kind::Object => {
                let changed = self.children(value, location);
                match tree::as_marker(value) {
                    Some(_) => Some(marker(LITERAL, changed.unwrap_or_else(|| value.to_json()))),
                    None => changed,
                }
            }
            _ => None,
        }
    }

    fn children(&mut self, value: JsonRef<'_>, location: &Location<'_>) -> Option<Json> {
        let has_record_files = location.level() == 0 && location.part.shape == Shape::FilePerRecord;
        let wants_files = (has_record_files || location.leads_to_code()) && !tree::has_duplicate_key(value);
        if !wants_files && !tree::may_hold_marker(value) {
            return None;
        }
        tree::with_children(value, |label, child| {
            let location = location.inside(value, label);
            if has_record_files
                && child.kind() == Kind::Object
                && let Some(text) = self.json_file(child, &location)
            {
                return Some(self.file(&location, "json", text));
            }
            self.value(child, &location)
        })
    }

    fn span(&mut self, bytes: &Bytes, location: &Location<'_>) -> Json {
        if content::check_not_pointer(bytes).is_err() {
            return marker(BASE64, STANDARD.encode(bytes));
        }
        let extension = match location.part.content {
            Content::Textures if self.plain_pngs.contains(&location.pointer()) => "png",
            Content::ImportedFiles => content::imported_extension(bytes, location.sibling_text("mime").as_deref()),
            Content::Scripts if location.labels.last().is_some_and(|field| field == "wasm") => "wasm",
            _ => "bin",
        };
        self.file(location, extension, bytes.clone())
    }

    fn file(&mut self, location: &Location<'_>, extension: &str, bytes: Bytes) -> Json {
        let path = self.namer.path(&location.pointer(), location.part.folder, &location.name(), extension);
        self.files.insert(path.clone(), bytes);
        marker(FILE, path)
    }
}

fn pretty(value: JsonRef<'_>) -> Bytes {
    value.to_pretty().into_bytes().into()
}
