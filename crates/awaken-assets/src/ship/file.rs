//! A ship file in memory.
//!
//! Invariant: whichever form it came from, its records are as a project has them: spans are bytes, and a clip's keys
//! are one span. Only reading and writing know of base64 and of arrays of keys.

use std::borrow::Cow;
use std::ops::Deref;

use awaken_core::internal::parallel;
use awaken_core::{Context, Diagnostic, Error, Json, JsonRef, Limits, Outcome, Result};

use super::stripped;
use crate::codec::clip::with_key_arrays;
use crate::container::Pinned;
use crate::info::TextureInfo;
use crate::located::{self, Located};
use crate::{Asset, Document, ProjectBundle, Setting, Table, TexturePng, codes, image};

/// The version of the document in the ship files that this build writes, in any form.
pub const SCENE_FILE_VERSION: u32 = 1;

/// The top-level keys that a ship file has and a project has not.
pub(super) const OWN_KEYS: &[&str] = &[VERSION_KEY, TITLE_KEY, COMPILED_KEY];
pub(super) const VERSION_KEY: &str = "version";
pub(super) const TITLE_KEY: &str = "title";
pub(crate) const COMPILED_KEY: &str = "compiled";
/// A file with this top-level key is taken for a content file.
pub(super) const CONTENT_TAG: &str = "awaken";
/// Where a project has what a ship file has under [`TITLE_KEY`].
pub(super) const TITLE_IN_PROJECT: &str = "/appSettings/title";

/// How the binary container starts.
pub(super) const MAGIC: &[u8; 4] = b"AWKS";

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
    pub(super) fn of(mut root: Json, limits: &Limits) -> Result<SceneFile> {
        // Opened as a table is, so that looking a module up scans nothing.
        if let Some(modules) = root.get_mut(COMPILED_KEY) {
            modules.as_object_mut();
        }
        let document = Document::new(root, limits)?.with_own_keys(OWN_KEYS);
        Ok(SceneFile { document, pinned: None, warnings: Vec::new() })
    }

    /// For the window or the page; empty if the project set none.
    pub fn title(&self) -> Cow<'_, str> {
        self.root.get(TITLE_KEY).and_then(JsonRef::as_str).unwrap_or_default()
    }

    /// What was noticed in reading it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The ES module that a TypeScript script was compiled to.
    pub fn compiled(&self, script: &str) -> Option<Cow<'_, str>> {
        self.root.get(COMPILED_KEY)?.get(script)?.as_str()
    }

    pub(super) fn set_compiled(&mut self, script: &str, code: String) {
        match self.document.root.get_mut(COMPILED_KEY) {
            Some(modules) => modules.set(script, code),
            None => self.document.root.set(COMPILED_KEY, Json::object([(script, code.into())])),
        }
    }

    /// The document without the keys that only a ship file has. Its records are as they were shipped.
    pub fn project_json(&self) -> Json {
        let mut root = self.root.clone();
        for key in OWN_KEYS {
            root.remove(key);
        }
        root
    }

    /// A project of what it holds, with the textures as PNG and without the compiled scripts. A script whose source was
    /// [stripped](super::steps::StripSources) gets its module as its source, with a warning.
    ///
    /// From the JSON form, binary data under keys that we do not know stays base64 text.
    pub fn to_project(&self, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let mut root = self.project_json();
        if !self.title().is_empty() && root.pointer(TITLE_IN_PROJECT).is_none() {
            let mut settings = self.value_of(Setting::AppSettings).map_or(Json::NULL, Json::from);
            settings.set("title", &*self.title());
            root.set(Setting::AppSettings.key(), settings);
        }
        let images = |stored: &Located<'_>| {
            let data = TextureInfo::new(stored.record).data();
            Table::Textures.recognises(stored.record) && data.is_some_and(|data| image::format(data).is_some())
        };
        convert_records(&mut root, located::records_of(self, Table::Textures).filter(images), |record| {
            Ok(TexturePng::decode(record, self.limits())?.encode(Some(record), self.limits())?.value)
        })?;
        let warnings = stripped::restore_sources(self, &mut root, |script| self.compiled(script));
        let mut project = ProjectBundle::from_json(root, context)?;
        project.diagnostics.extend(warnings);
        Ok(project.map(|project| project.with_pinned(self.pinned.clone())))
    }

    /// The document of the JSON form. Its spans are still bytes, which become base64 as they are written.
    pub(super) fn to_json_form(&self) -> Result<Json> {
        if self.pinned.is_some() {
            let error = Error::new(codes::PINNED_BLOB, "JSON has no place for the bytes of a pinned blob");
            return Err(error.with_remedy("write the container, or export the game again"));
        }
        let mut root = self.root.clone();
        let recognised = clips(self).filter(|clip| Table::Clips.recognises(clip.record));
        convert_records(&mut root, recognised, |clip| Ok(with_key_arrays(clip)?.compacted()))?;
        Ok(root)
    }
}

/// Replaces each of `records` in `root` by its conversion, on every core.
fn convert_records<'a>(
    root: &mut Json,
    records: impl Iterator<Item = Located<'a>>,
    convert: impl Fn(JsonRef<'_>) -> Result<Json> + Sync,
) -> Result<()> {
    let records: Vec<Located<'_>> = records.collect();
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
pub(super) fn clips(document: &Document) -> impl Iterator<Item = Located<'_>> {
    [Table::Clips, Table::RigClips].into_iter().flat_map(|table| located::records_of(document, table))
}
