//! A project in memory, and every way to change it.
//!
//! Invariant: the document is at the current version but for the records in `blocked`, and what nobody changed in it
//! is still the text and the bytes that were read.

mod io;
mod legacy;
mod open_scene;
mod upgrade;

use std::collections::{BTreeSet, HashSet};
use std::ops::Deref;

use awaken_core::json::Place;
use awaken_core::{Diagnostic, Field, Json, JsonRef, Limits, Result, Scene};
pub(crate) use io::read_leniently;
pub use io::{decode_project, decode_project_with, encode_project, is_project};
pub use legacy::encode_project_v3;

use crate::container::Pinned;
use crate::document::unrecognised;
use crate::files::Source;
use crate::records::{AppSettings, ProjectSettings};
use crate::{Asset, AssetId, Document, Table};

/// The version of the projects that this build writes.
pub const PROJECT_VERSION: u32 = 15;

/// A whole project: scenes, assets and settings. Reading is through [`Document`], which it dereferences to.
///
/// Cloning copies no asset's data.
#[derive(Clone, Debug)]
pub struct ProjectBundle {
    pub(crate) document: Document,
    stored_version: u32,
    /// The document before its upgrade, if it needed one.
    as_stored: Option<Document>,
    pinned: Option<Pinned>,
    blocked: Vec<upgrade::Blocked>,
    /// The tables that are known to hold only records that we recognise, so that many inserts check once.
    accepting: BTreeSet<Table>,
    /// The file or folder that it was opened from.
    source: Option<Source>,
    warnings: Vec<Diagnostic>,
    /// Whether an asset or setting has been replaced or removed since.
    has_lost_data: bool,
}

impl Deref for ProjectBundle {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

impl Default for ProjectBundle {
    fn default() -> ProjectBundle {
        ProjectBundle::of(Document {
            root: Json::from(awaken_core::json::Object::new()).into(),
            limits: Limits::default(),
        })
    }
}

impl ProjectBundle {
    /// A project with nothing in it, not even a scene.
    pub fn new() -> ProjectBundle {
        ProjectBundle::default()
    }

    /// A project with one scene, which is open and is the entry.
    pub fn with_scene(name: &str, scene: Scene) -> ProjectBundle {
        let scenes = Json::object([(name, scene.into())]);
        let root = Json::object([("sceneRef", name.into()), ("entry", name.into()), ("scenes", scenes)]);
        ProjectBundle::of(Document { root: root.into(), limits: Limits::default() })
    }

    fn of(document: Document) -> ProjectBundle {
        ProjectBundle {
            document,
            stored_version: PROJECT_VERSION,
            as_stored: None,
            pinned: None,
            blocked: Vec::new(),
            accepting: BTreeSet::new(),
            source: None,
            warnings: Vec::new(),
            has_lost_data: false,
        }
    }

    pub(crate) fn with_source(self, source: Source) -> ProjectBundle {
        ProjectBundle { source: Some(source), ..self }
    }

    pub(crate) fn with_warnings(self, warnings: Vec<Diagnostic>) -> ProjectBundle {
        ProjectBundle { warnings, ..self }
    }

    /// The file or folder that it was opened from, as it was then.
    pub fn source(&self) -> Option<&Source> {
        self.source.as_ref()
    }

    /// What was noticed in opening it, such as a duplicate key or a record that we do not recognise.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub(crate) fn pinned_blob(&self) -> Option<&Pinned> {
        self.pinned.as_ref()
    }

    pub(crate) fn with_pinned(self, pinned: Option<Pinned>) -> ProjectBundle {
        ProjectBundle { pinned, ..self }
    }

    /// The project version of the file that it was read from.
    pub fn stored_version(&self) -> u32 {
        self.stored_version
    }

    /// Whether opening upgraded it, or one of its scenes.
    pub fn was_upgraded(&self) -> bool {
        self.as_stored.is_some()
    }

    /// The document before any upgrade, for telling where a file's bytes go.
    pub fn as_stored(&self) -> &Document {
        self.as_stored.as_ref().unwrap_or(&self.document)
    }

    /// Why its blob is pinned, if it is.
    ///
    /// Some pairs in such a project may be offsets into its own file, so its data cannot move to another.
    pub fn pinned(&self) -> Option<&Diagnostic> {
        self.pinned.as_ref().map(|pinned| &pinned.reason)
    }

    /// Adds an asset, in place of any with its id, and returns the warnings of encoding it.
    ///
    /// A table with records that we do not recognise is refused, since the engine would not read ours beside them.
    /// [`set_record`](Self::set_record) does not ask.
    pub fn insert<T: Asset>(&mut self, id: &str, value: &T) -> Result<Vec<Diagnostic>> {
        let asset = AssetId::new(T::TABLE, id);
        if !self.accepting.contains(&T::TABLE) && self.record(&asset).is_none_or(|old| !T::TABLE.recognises(old)) {
            self.check_accepts(T::TABLE)?;
            self.accepting.insert(T::TABLE);
        }
        let pointer = self.pointer_to(&asset);
        let encoded =
            value.encode(self.record(&asset), self.limits()).map_err(|error| error.at(&pointer))?.at(&pointer);
        self.set_record(&asset, encoded.value)?;
        Ok(encoded.diagnostics)
    }

    /// Refuses a table that holds records which we do not recognise.
    pub fn check_accepts(&self, table: Table) -> Result<()> {
        self.unrecognised_in(table).next().map_or(Ok(()), |other| {
            let mut refusal: Diagnostic = unrecognised(&other).at(self.pointer_to(&other)).into();
            refusal.message =
                format!("nothing is added to {table}, as the engine might not read it: {}", refusal.message);
            Err(refusal.into())
        })
    }

    /// Changes an asset, and returns the warnings of encoding it. Only what `change` alters is written anew.
    pub fn update<T: Asset>(&mut self, id: &str, change: impl FnOnce(&mut T)) -> Result<Vec<Diagnostic>> {
        let mut value = self.get::<T>(id)?;
        change(&mut value);
        self.insert(id, &value)
    }

    /// Removes an asset, whether or not something refers to it, and says whether it was there.
    pub fn remove<T: Asset>(&mut self, id: &str) -> bool {
        self.remove_record(&AssetId::new(T::TABLE, id)).is_some()
    }

    /// Stores a record as it is, in place of any with its id. Where the record has an `id` field, that is set.
    pub fn set_record(&mut self, asset: &AssetId, mut record: Json) -> Result<()> {
        let states_its_id = asset.table.fields().iter().any(|spec| spec.name == "id");
        let stated = record.get("id").map(|id| id.as_str().is_some_and(|id| id == asset.id));
        if states_its_id && stated == Some(false) {
            record.set("id", asset.id.as_str());
        }
        if !asset.table.recognises(record.view()) {
            self.accepting.remove(&asset.table);
        }
        self.has_lost_data |= self.record(asset).is_some_and(|old| !old.is_identical(record.view()));
        self.document.put_record(asset, record)
    }

    /// Removes a record, and a mesh's entry in `meshMaterials` with it. An open scene stays open, as a copy.
    pub fn remove_record(&mut self, asset: &AssetId) -> Option<Json> {
        if asset.table == Table::Scenes && self.open_scene_name().is_some_and(|name| name == asset.id) {
            open_scene::copy_out_of_library(&mut self.document);
        }
        if asset.table == Table::Meshes {
            self.document.take_record(&AssetId::new(Table::MeshMaterials, &asset.id));
        }
        let removed = self.document.take_record(asset);
        self.has_lost_data |= removed.is_some();
        removed
    }

    /// Removes many records of one table in one pass.
    pub(crate) fn remove_records(&mut self, table: Table, ids: &HashSet<&str>) {
        self.has_lost_data |= !ids.is_empty();
        self.document.remove_records(table, ids);
    }

    /// Stores a scene in the library. If it is the open scene, that follows.
    pub fn set_scene(&mut self, name: &str, scene: Scene) -> Result<()> {
        self.set_record(&AssetId::new(Table::Scenes, name), scene.into())
    }

    /// Stores a prefab.
    pub fn set_prefab(&mut self, name: &str, prefab: Scene) -> Result<()> {
        self.set_record(&AssetId::new(Table::Prefabs, name), prefab.into())
    }

    /// Makes `scene` the one that is open in the editor. When it equals a library scene, it is stored once.
    pub fn set_open_scene(&mut self, scene: Scene) {
        self.has_lost_data |= self.setting("scene").is_some_and(|old| !old.is_identical(scene.as_json().view()));
        open_scene::set(&mut self.document, scene.into());
    }

    /// Names the scene that the game starts with.
    pub fn set_entry(&mut self, name: &str) {
        if self.entry().is_none_or(|entry| entry != name) {
            self.document.root.set("entry", name);
        }
    }

    /// Stores the App Settings.
    pub fn set_app_settings(&mut self, settings: &AppSettings) -> Result<()> {
        self.store_setting("appSettings", settings)
    }

    /// Stores the Project Settings.
    pub fn set_project_settings(&mut self, settings: &ProjectSettings) -> Result<()> {
        self.store_setting("projectSettings", settings)
    }

    fn store_setting<T: Field>(&mut self, key: &str, setting: &T) -> Result<()> {
        self.set_setting(key, setting.to_json().map_err(|error| error.at(Place::ROOT.key(key)))?);
        Ok(())
    }

    /// The value of a top-level key that has no type, such as `render` or `plugins`.
    pub fn setting(&self, key: &str) -> Option<JsonRef<'_>> {
        self.as_json().get(key)
    }

    /// Sets a top-level key. [`Bytes`](awaken_core::Bytes) in the value are saved as spans.
    pub fn set_setting(&mut self, key: &str, value: Json) {
        self.accepting.retain(|table| table.key() != key);
        self.has_lost_data |= self.setting(key).is_some_and(|old| !old.is_identical(value.view()));
        self.document.root.set(key, value);
    }
}
