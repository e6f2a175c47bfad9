//! Tables of assets in one JSON object, as projects, packages and ship files all have them.
//!
//! Invariant: a table keeps the form that it came in, a map by id or a list of records with `id`.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use awaken_core::json::{Kind, Object, Place};
use awaken_core::{Error, Field, Json, JsonRef, Limits, Result, Scene, codes as core_codes, typo_hint};

use crate::collection::{children_mut, id_in_list};
use crate::hint::not_found;
use crate::records::{AppSettings, ProjectSettings};
use crate::root::Root;
use crate::{Asset, AssetId, Pattern, Setting, Table, codes, tables};

/// Read access to the assets and settings of a [`ProjectBundle`](crate::ProjectBundle) or a ship file, each of which
/// dereferences to this.
#[derive(Debug)]
pub struct Document {
    pub(crate) root: Root,
    limits: Limits,
    /// The top-level keys that this kind of file has besides a project's.
    own_keys: &'static [&'static str],
}

impl Clone for Document {
    fn clone(&self) -> Document {
        Document { root: self.root.share(), limits: self.limits.clone(), own_keys: self.own_keys }
    }
}

impl Document {
    /// Opens the top level and the tables, so that looking a record up scans nothing.
    pub(crate) fn new(mut root: Json, limits: &Limits) -> Result<Document> {
        let Some(members) = root.as_object_mut() else {
            let cause = format!("expected an object of tables and settings, found {}", root.kind());
            return Err(Error::new(core_codes::WRONG_KIND, cause).with_remedy("check the file"));
        };
        for (key, table) in members.iter_mut() {
            if Table::from_key(key).is_some() {
                open_table(table);
            }
        }
        Ok(Document { root: root.into(), limits: limits.without_job(), own_keys: &[] })
    }

    /// A document made in code, with the default limits.
    pub(crate) fn of_object(root: Object) -> Document {
        Document { root: Json::from(root).into(), limits: Limits::default(), own_keys: &[] }
    }

    /// Has [`unknown_keys`](Self::unknown_keys) count these as known.
    pub(crate) fn with_own_keys(self, own_keys: &'static [&'static str]) -> Document {
        Document { own_keys, ..self }
    }

    /// The whole document, unknown keys included. Each span is [`Bytes`](awaken_core::Bytes).
    pub fn as_json(&self) -> &Json {
        &self.root
    }

    /// The limits under which its assets are decoded.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Decodes one asset. Its type says which table it is in.
    pub fn get<T: Asset>(&self, id: &str) -> Result<T> {
        let asset = AssetId::new(T::TABLE, id);
        self.decode(&asset, self.require(&asset)?)
    }

    /// [`get`](Self::get) for an asset that may be absent. One that is there and cannot be decoded is still an error.
    pub fn try_get<T: Asset>(&self, id: &str) -> Result<Option<T>> {
        let asset = AssetId::new(T::TABLE, id);
        self.record(&asset).map(|record| self.decode(&asset, record)).transpose()
    }

    /// Decodes each asset of a table in turn, with its id.
    pub fn iter<T: Asset>(&self) -> impl Iterator<Item = Result<(String, T)>> {
        self.records(T::TABLE).map(|(id, record)| {
            let asset = AssetId::new(T::TABLE, id);
            let value = self.decode(&asset, record)?;
            Ok((asset.id, value))
        })
    }

    fn decode<T: Asset>(&self, asset: &AssetId, record: JsonRef<'_>) -> Result<T> {
        let decoded =
            if T::TABLE.recognises(record) { T::decode(record, &self.limits) } else { Err(unrecognised(asset)) };
        decoded.map_err(|error| error.at(self.pointer_to(asset)))
    }

    /// A scene of the library, by the name that `entry` and scripts use.
    pub fn scene(&self, name: &str) -> Result<Scene> {
        self.scene_in(&AssetId::new(Table::Scenes, name))
    }

    /// A prefab, as the scene that `World::instantiate` takes.
    pub fn prefab(&self, name: &str) -> Result<Scene> {
        self.scene_in(&AssetId::new(Table::Prefabs, name))
    }

    fn scene_in(&self, asset: &AssetId) -> Result<Scene> {
        Scene::read(self.require(asset)?).map_err(|error| error.at(self.pointer_to(asset)))
    }

    /// The scene that is open in the editor, or that a ship file boots.
    pub fn open_scene(&self) -> Option<Scene> {
        let in_library = self.open_scene_name().and_then(|name| self.scene(&name).ok());
        in_library.or_else(|| Scene::read(self.value_of(Setting::Scene)?).ok())
    }

    /// The library scene that the open scene is a copy of (`sceneRef`).
    pub fn open_scene_name(&self) -> Option<Cow<'_, str>> {
        self.value_of(Setting::SceneRef)?.as_str()
    }

    /// The name of the scene that the game starts with, if one is set.
    pub fn entry(&self) -> Option<Cow<'_, str>> {
        self.value_of(Setting::Entry)?.as_str().filter(|name| !name.is_empty() || self.scene("").is_ok())
    }

    /// The App Settings, or their defaults.
    pub fn app_settings(&self) -> Result<AppSettings> {
        self.typed_setting(Setting::AppSettings)
    }

    /// The Project Settings, or their defaults.
    pub fn project_settings(&self) -> Result<ProjectSettings> {
        self.typed_setting(Setting::ProjectSettings)
    }

    fn typed_setting<T: Field + Default>(&self, setting: Setting) -> Result<T> {
        match self.value_of(setting) {
            Some(value) if !value.is_null() => T::read(value).map_err(|error| error.at(setting.pointer())),
            _ => Ok(T::default()),
        }
    }

    pub(crate) fn value_of(&self, setting: Setting) -> Option<JsonRef<'_>> {
        self.root.get(setting.key())
    }

    /// Whether it is a package: assets that are meant to be imported into a project, with no game of their own.
    pub fn is_package(&self) -> bool {
        says_package(&self.root)
    }

    /// What each plugin or converter keeps in the project, by its name.
    pub fn plugins(&self) -> impl Iterator<Item = (Cow<'_, str>, JsonRef<'_>)> {
        self.value_of(Setting::Plugins).into_iter().flat_map(JsonRef::members)
    }

    /// One of the [`plugins`](Self::plugins).
    pub fn plugin(&self, name: &str) -> Option<JsonRef<'_>> {
        self.value_of(Setting::Plugins)?.get(name)
    }

    /// Every asset, table by table.
    pub fn assets(&self) -> impl Iterator<Item = AssetId> {
        Table::ALL.iter().flat_map(|&table| self.records(table).map(move |(id, _)| AssetId::new(table, id)))
    }

    /// Whether there is a record with exactly this table and id, recognised or not.
    pub fn contains(&self, asset: &AssetId) -> bool {
        self.record(asset).is_some()
    }

    /// The one asset that `table:id`, or a bare id, names. The error suggests the nearest names.
    pub fn find(&self, name: &str) -> Result<AssetId> {
        if let Some((table, id)) = name.split_once(':')
            && let Some(table) = Table::from_key(table)
        {
            let asset = AssetId::new(table, id);
            self.check_contains(&asset)?;
            return Ok(asset);
        }
        let named = self.assets().filter(|asset| asset.id == name && !asset.table.is_companion());
        match named.collect::<Vec<_>>().as_slice() {
            [] => Err(self.nothing_called(name)),
            [only] => Ok(only.clone()),
            several => {
                let choices: Vec<String> = several.iter().map(AssetId::to_string).collect();
                let error = Error::new(codes::AMBIGUOUS_ID, format!("{name:?} names several assets"));
                Err(error.with_remedy(format!("say {}", choices.join(" or "))))
            }
        }
    }

    /// The assets that a pattern selects. None at all is an error, as for [`find`](Self::find).
    pub fn select(&self, pattern: &Pattern) -> Result<Vec<AssetId>> {
        if !pattern.as_str().contains('*') {
            return Ok(vec![self.find(pattern.as_str())?]);
        }
        let selected: Vec<AssetId> = self.assets().filter(|asset| pattern.matches(asset)).collect();
        if selected.is_empty() { Err(self.nothing_called(pattern.as_str())) } else { Ok(selected) }
    }

    /// Refuses a pattern that matches nothing. A bare id that several assets have is fine.
    pub(crate) fn check_selects(&self, pattern: &Pattern) -> Result<()> {
        if self.assets().any(|asset| pattern.matches(&asset)) { Ok(()) } else { self.select(pattern).map(drop) }
    }

    fn nothing_called(&self, name: &str) -> Error {
        let as_given = |asset: AssetId| if name.contains(':') { asset.to_string() } else { asset.id };
        let names: BTreeSet<String> = self.assets().map(as_given).collect();
        not_found(format!("no asset is called {name:?}"), typo_hint(name, names))
    }

    /// Each record of a table as it is stored, with its id.
    pub fn records(&self, table: Table) -> impl Iterator<Item = (Cow<'_, str>, JsonRef<'_>)> {
        self.root.get(table.key()).into_iter().flat_map(|table| {
            table.members().chain(table.items().filter_map(|record| Some((id_in_list(record)?, record))))
        })
    }

    /// One record as it is stored.
    pub fn record(&self, asset: &AssetId) -> Option<JsonRef<'_>> {
        let table = self.root.get(asset.table.key())?;
        table.get(&asset.id).or_else(|| table.items().nth(self.root.position(asset)?))
    }

    /// As [`record`](Self::record), with an error that suggests the nearest ids.
    pub fn require(&self, asset: &AssetId) -> Result<JsonRef<'_>> {
        self.record(asset).ok_or_else(|| self.absence_of(asset))
    }

    pub(crate) fn check_contains(&self, asset: &AssetId) -> Result<()> {
        if self.contains(asset) { Ok(()) } else { Err(self.absence_of(asset)) }
    }

    fn absence_of(&self, asset: &AssetId) -> Error {
        let hint = typo_hint(&asset.id, self.records(asset.table).map(|(id, _)| id));
        not_found(format!("{} has no {:?}", asset.table, asset.id), hint)
    }

    /// The JSON pointer of an asset's record.
    pub fn pointer_to(&self, asset: &AssetId) -> String {
        let table = Place::ROOT.key(asset.table.key());
        match self.root.position(asset) {
            Some(index) => table.index(index).to_string(),
            None => table.key(&asset.id).to_string(),
        }
    }

    /// The records that lack the fields that we expect. They are kept, but have no typed access.
    pub fn unrecognised(&self) -> impl Iterator<Item = AssetId> {
        Table::ALL.iter().flat_map(|&table| self.unrecognised_in(table))
    }

    pub(crate) fn unrecognised_in(&self, table: Table) -> impl Iterator<Item = AssetId> {
        self.records(table)
            .filter(move |(_, record)| !table.recognises(*record))
            .map(move |(id, _)| AssetId::new(table, id))
    }

    /// The top-level keys that we do not know. They are kept.
    pub fn unknown_keys(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let keys = self.root.members().map(|(key, _)| key);
        keys.filter(|key| !tables::is_known_key(key) && !self.own_keys.contains(&&**key))
    }

    pub(crate) fn record_mut(&mut self, asset: &AssetId) -> Option<&mut Json> {
        let position = self.root.position(asset);
        let table = self.root.table_mut(asset.table)?;
        match position {
            Some(position) => table.as_array_mut()?.get_mut(position),
            None => table.get_mut(&asset.id),
        }
    }

    /// Every record of a table, for changing: in a list also those without an id.
    pub(crate) fn records_mut(&mut self, table: Table) -> Vec<&mut Json> {
        self.root.table_mut(table).map(children_mut).unwrap_or_default()
    }

    /// The pointer of each of [`records_mut`](Self::records_mut).
    pub(crate) fn record_pointers(&self, table: Table) -> Vec<String> {
        let place = Place::ROOT.key(table.key());
        let Some(records) = self.root.get(table.key()) else { return Vec::new() };
        let by_index = (0..records.items().count()).map(|index| place.index(index).to_string());
        by_index.chain(records.members().map(|(id, _)| place.key(&id).to_string())).collect()
    }

    /// Puts a record in its old place, or else last.
    pub(crate) fn put_record(&mut self, asset: &AssetId, mut record: Json) -> Result<()> {
        let key = asset.table.key();
        let form = self.root.get(key).map_or(Kind::Null, JsonRef::kind);
        let fits = match form {
            Kind::Null | Kind::Object => true,
            Kind::Array => record.kind() == Kind::Object,
            _ => false,
        };
        if !fits {
            let cause = format!("{key} is {form}, so {asset} cannot be added to it");
            let error = Error::new(codes::UNRECOGNISED_RECORD, cause).with_remedy("add it in the editor");
            return Err(error.at(Place::ROOT.key(key)));
        }
        if form == Kind::Array {
            if id_in_list(record.view()).is_none_or(|id| id != asset.id)
                && let Some(fields) = record.as_object_mut()
            {
                fields.insert_at(0, "id", asset.id.as_str());
            }
            self.root.put_in_list(asset, record);
            return Ok(());
        }
        if form == Kind::Null {
            self.root.set(key, Object::new());
        }
        if let Some(table) = self.root.table_mut(asset.table) {
            table.set(&asset.id, record);
        }
        Ok(())
    }

    pub(crate) fn take_record(&mut self, asset: &AssetId) -> Option<Json> {
        if !self.contains(asset) {
            return None;
        }
        let position = self.root.position(asset);
        let table = self.root.table_mut(asset.table)?;
        match position {
            Some(position) => Some(table.as_array_mut()?.remove(position)),
            None => table.remove(&asset.id),
        }
    }

    /// Removes every record of a table that has one of these ids, in one pass.
    pub(crate) fn remove_records(&mut self, table: Table, ids: &HashSet<&str>) {
        let Some(records) = self.root.table_mut(table) else { return };
        if let Some(list) = records.as_array_mut() {
            list.retain(|record| id_in_list(record.view()).is_none_or(|id| !ids.contains(&*id)));
        } else if let Some(map) = records.as_object_mut() {
            map.retain(|id, _| !ids.contains(id));
        }
    }
}

/// Parses the table's own level, and in a list each record's, where the ids are.
fn open_table(table: &mut Json) {
    if let Some(records) = table.as_array_mut() {
        for record in records {
            record.as_object_mut();
        }
    } else {
        table.as_object_mut();
    }
}

pub(crate) fn says_package(root: &Json) -> bool {
    root.get(Setting::Package.key()).and_then(JsonRef::as_bool) == Some(true)
}

pub(crate) fn unrecognised(asset: &AssetId) -> Error {
    let required = asset.table.fields().iter().filter(|spec| spec.required);
    let required: Vec<&str> = required.map(|spec| spec.name.as_str()).collect();
    let expected = if asset.table.holds_scenes() {
        "an object with entities".to_owned()
    } else if required.is_empty() {
        asset.table.record_type().to_string()
    } else {
        format!("the fields {}", required.join(", "))
    };
    Error::new(codes::UNRECOGNISED_RECORD, format!("{asset} is not recognised (we expect {expected})"))
        .with_remedy("it is kept as it is, for the editor to read")
}
