//! A project in memory, and every way to change it.
//!
//! Invariant: the document is at the current version but for the records in `blocked`, and what nobody changed in it
//! is still the text and the bytes that were read.

use std::collections::{BTreeSet, HashSet};
use std::ops::Deref;

use awaken_core::json::Object;
use awaken_core::{Diagnostic, Field, Json, JsonRef, Result, Scene};

use super::open_scene;
use super::upgrade::{Blocked, PROJECT_VERSION};
use crate::collection::stated_id;
use crate::container::Pinned;
use crate::document::unrecognised;
use crate::files::Source;
use crate::records::{AppSettings, ProjectSettings};
use crate::{Asset, AssetId, Document, Setting, Table};

/// A whole project: scenes, assets and settings. Reading is through [`Document`], which it dereferences to.
///
/// Cloning copies no asset's data.
#[derive(Clone, Debug)]
pub struct ProjectBundle {
    pub(crate) document: Document,
    pub(super) stored_version: u32,
    /// The document before its upgrade, if it needed one.
    pub(super) as_stored: Option<Document>,
    pub(super) pinned: Option<Pinned>,
    pub(super) blocked: Vec<Blocked>,
    /// The tables that are known to hold only records that we recognise, so that many inserts check once.
    pub(super) accepting: BTreeSet<Table>,
    /// The file or folder that it was opened from.
    pub(super) source: Option<Source>,
    /// Whether it was opened from a folder in memory, which is no `source`.
    pub(crate) is_from_map: bool,
    pub(super) warnings: Vec<Diagnostic>,
    /// Whether an asset or setting has been replaced or removed since.
    pub(super) has_lost_data: bool,
}

impl Deref for ProjectBundle {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
}

impl Default for ProjectBundle {
    fn default() -> ProjectBundle {
        ProjectBundle::of(Document::of_object(Object::new()))
    }
}

impl ProjectBundle {
    /// A project with nothing in it, not even a scene.
    pub fn new() -> ProjectBundle {
        ProjectBundle::default()
    }

    /// A project with one scene, which is open and is the entry.
    pub fn with_scene(name: &str, scene: Scene) -> ProjectBundle {
        let mut root = Object::new();
        root.insert(Setting::SceneRef.key(), name);
        root.insert(Setting::Entry.key(), name);
        root.insert(Table::Scenes.key(), Json::object([(name, scene.into())]));
        ProjectBundle::of(Document::of_object(root))
    }

    /// An empty [package](Document::is_package).
    pub fn new_package() -> ProjectBundle {
        let mut root = Object::new();
        root.insert(Setting::Package.key(), true);
        ProjectBundle::of(Document::of_object(root))
    }

    pub(super) fn of(document: Document) -> ProjectBundle {
        ProjectBundle {
            document,
            stored_version: PROJECT_VERSION,
            as_stored: None,
            pinned: None,
            blocked: Vec::new(),
            accepting: BTreeSet::new(),
            source: None,
            warnings: Vec::new(),
            is_from_map: false,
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
        let Some(other) = self.unrecognised_in(table).next() else { return Ok(()) };
        Err(unrecognised(&other).at(self.pointer_to(&other)).map_diagnostic(|mut refusal| {
            refusal.message =
                format!("nothing is added to {table}, as the engine might not read it: {}", refusal.message);
            refusal
        }))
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
        let is_other = |stated: JsonRef<'_>| stated.as_str().is_none_or(|id| id != asset.id);
        if states_its_id && stated_id(record.view()).is_some_and(is_other) {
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
        if let Some(companion) = asset.companion() {
            self.document.take_record(&companion);
        }
        let removed = self.document.take_record(asset);
        self.has_lost_data |= removed.is_some();
        removed
    }

    /// Has the next save keep a backup, after a change in place that cannot be undone from its result.
    pub(crate) fn note_lost_data(&mut self) {
        self.has_lost_data = true;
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

    /// Stores a prefab, in place of any with its name.
    pub fn set_prefab(&mut self, name: &str, prefab: Scene) -> Result<()> {
        self.set_record(&AssetId::new(Table::Prefabs, name), prefab.into())
    }

    /// Makes `scene` the one that is open in the editor. When it equals a library scene, it is stored once.
    pub fn set_open_scene(&mut self, scene: Scene) {
        self.has_lost_data |=
            self.value_of(Setting::Scene).is_some_and(|old| !old.is_identical(scene.as_json().view()));
        open_scene::set(&mut self.document, scene.into());
    }

    /// Names the scene that the game starts with.
    pub fn set_entry(&mut self, name: &str) {
        if self.entry().is_none_or(|entry| entry != name) {
            self.document.root.set(Setting::Entry.key(), name);
        }
    }

    /// Replaces the App Settings. Start from [`app_settings`](Document::app_settings), which carries the unknown fields.
    pub fn set_app_settings(&mut self, settings: &AppSettings) -> Result<()> {
        self.store_setting(Setting::AppSettings, settings)
    }

    /// Replaces the Project Settings. Start from [`project_settings`](Document::project_settings), for the same reason.
    pub fn set_project_settings(&mut self, settings: &ProjectSettings) -> Result<()> {
        self.store_setting(Setting::ProjectSettings, settings)
    }

    fn store_setting<T: Field>(&mut self, setting: Setting, value: &T) -> Result<()> {
        let value = value.to_json().map_err(|error| error.at(setting.pointer()))?;
        self.set_setting(setting.key(), value);
        Ok(())
    }

    /// Replaces what one plugin or converter keeps in the project, and leaves the other [`plugins`](Document::plugins).
    pub fn set_plugin(&mut self, name: &str, data: Json) {
        let mut plugins = self.value_of(Setting::Plugins).map_or(Json::NULL, Json::from);
        plugins.set(name, data);
        self.set_setting(Setting::Plugins.key(), plugins);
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

    pub(crate) fn remove_setting(&mut self, key: &str) {
        self.has_lost_data |= self.document.root.remove(key).is_some();
    }
}
