//! A ship file in memory.
//!
//! Invariant: whichever form it came from, its records are as a project has them: spans are bytes, and a clip's keys
//! are one span. Only `read` and `write` know of base64 and of arrays of keys.

use std::borrow::Cow;
use std::ops::Deref;

use awaken_core::internal::parallel;
use awaken_core::{Context, Diagnostic, Json, JsonRef, Outcome, Result};

use crate::container::Pinned;
use crate::graph::stored::{self, Stored};
use crate::{Asset, Document, ProjectBundle, Table, TexturePng, image};

/// The version of the ship files that this build writes.
pub const SCENE_FILE_VERSION: u32 = 1;

/// The top-level keys that a ship file has and a project has not.
pub(super) const OWN_KEYS: &[&str] = &["version", "title", "compiled"];

/// An exported game. It dereferences to a [`Document`], so its assets are read as a project's are:
/// [`open_scene`](Document::open_scene) is the scene to start with, and `get::<MeshData>(id)` decodes a mesh.
///
/// Two are equal when their JSON forms mean the same.
#[derive(Clone, Debug)]
pub struct SceneFile {
    pub(super) document: Document,
    pub(super) pinned: Option<Pinned>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Deref for SceneFile {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

impl PartialEq for SceneFile {
    fn eq(&self, other: &SceneFile) -> bool {
        // JSON cannot tell a span under an unknown key from a string, or a key of -0 from 0.
        let as_text = |file: &SceneFile| file.to_json_form().ok().map(|json| json.compacted());
        self.root == other.root || as_text(self).is_some_and(|text| Some(text) == as_text(other))
    }
}

impl SceneFile {
    /// The game's title.
    pub fn title(&self) -> Cow<'_, str> {
        self.root.get("title").and_then(JsonRef::as_str).unwrap_or_default()
    }

    /// What was noticed in reading it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The ES module that a TypeScript script was compiled to.
    pub fn compiled(&self, script: &str) -> Option<Cow<'_, str>> {
        self.root.get("compiled")?.get(script)?.as_str()
    }

    /// The top-level keys that we do not know. They are kept.
    pub fn unknown_keys(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.document.unknown_keys().filter(|key| !OWN_KEYS.contains(&&**key))
    }

    /// The document without the keys that only a ship file has. Its records are as they were shipped.
    pub fn project_json(&self) -> Json {
        let mut root = self.root.clone();
        OWN_KEYS.iter().for_each(|key| _ = root.remove(key));
        root
    }

    /// A project of what it holds, with the textures as PNG and without the compiled scripts.
    ///
    /// From the JSON form, binary data under keys that we do not know stays base64 text.
    pub fn to_project(&self, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let mut root = self.project_json();
        if !self.title().is_empty() && root.pointer("/appSettings/title").is_none() {
            let mut settings = root.get("appSettings").map(Json::from).unwrap_or_default();
            settings.set("title", &*self.title());
            root.set("appSettings", settings);
        }
        let images = |stored: &Stored<'_>| {
            let data = stored.record.get("data").and_then(JsonRef::as_bytes);
            Table::Textures.recognises(stored.record) && data.is_some_and(|data| image::sniff(data).is_some())
        };
        convert_records(&mut root, stored::records_of(self, Table::Textures).filter(images), |record| {
            Ok(TexturePng::decode(record, self.limits())?.encode(Some(record), self.limits())?.value)
        })?;
        Ok(ProjectBundle::from_json(root, context)?.map(|project| project.with_pinned(self.pinned.clone())))
    }
}

/// Replaces each of `records` in `root` by its conversion, on every core.
pub(super) fn convert_records<'a>(
    root: &mut Json,
    records: impl Iterator<Item = Stored<'a>>,
    convert: impl Fn(JsonRef<'_>) -> Result<Json> + Sync,
) -> Result<()> {
    let records: Vec<Stored<'_>> = records.collect();
    for (stored, converted) in records.iter().zip(parallel::map(&records, |stored| convert(stored.record))) {
        replace(root, &stored.pointer, converted.map_err(|error| error.at(&stored.pointer))?);
    }
    Ok(())
}

pub(super) fn replace(root: &mut Json, pointer: &str, value: Json) {
    if let Some(old) = root.pointer_mut(pointer) {
        *old = value;
    }
}

/// The records of both tables of clips.
pub(super) fn clips(document: &Document) -> impl Iterator<Item = Stored<'_>> {
    [Table::Clips, Table::RigClips].into_iter().flat_map(|table| stored::records_of(document, table))
}
