//! Tables of assets in one JSON object, as projects, packages and ship files all have them.
//!
//! Invariant: a table keeps the form that it came in, a map by id or a list of records with `id`.

use std::borrow::Cow;
use std::collections::HashSet;

use awaken_core::json::{Kind, Object, Place};
use awaken_core::{Error, Field, Json, JsonRef, Limits, Result, Scene, codes as core_codes, did_you_mean};

use crate::records::{AppSettings, ProjectSettings};
use crate::root::Root;
use crate::{Asset, AssetId, Pattern, Table, codes};

/// Read access to the assets and settings of a [`ProjectBundle`](crate::ProjectBundle) or a ship file, each of which
/// dereferences to this.
#[derive(Debug)]
pub struct Document {
    pub(crate) root: Root,
    pub(crate) limits: Limits,
}

impl Clone for Document {
    fn clone(&self) -> Document {
        Document { root: self.root.share(), limits: self.limits.clone() }
    }
}

impl Document {
    /// Opens the top level and the tables, so that looking a record up scans nothing.
    pub(crate) fn new(mut root: Json, limits: &Limits) -> Result<Document> {
        let Some(members) = root.as_object_mut() else {
            let message = format!("expected an object of tables and settings, found {}; check the file", root.kind());
            return Err(Error::new(core_codes::WRONG_KIND, message));
        };
        for (_, table) in members.iter_mut().filter(|(key, _)| Table::from_key(key).is_some()) {
            table.as_array_mut().into_iter().flatten().for_each(|record| _ = record.as_object_mut());
            table.as_object_mut();
        }
        Ok(Document { root: root.into(), limits: limits.without_job() })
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

    /// Decodes each asset of a table in turn, with its id.
    pub fn iter<T: Asset>(&self) -> impl Iterator<Item = Result<(String, T)>> {
        self.records(T::TABLE).map(|(id, record)| {
            let asset = AssetId::new(T::TABLE, id);
            self.decode(&asset, record).map(|value| (asset.id, value))
        })
    }

    fn decode<T: Asset>(&self, asset: &AssetId, record: JsonRef<'_>) -> Result<T> {
        let decoded =
            if T::TABLE.recognises(record) { T::decode(record, &self.limits) } else { Err(unrecognised(asset)) };
        decoded.map_err(|error| error.at(self.pointer_to(asset)))
    }

    /// A scene of the library.
    pub fn scene(&self, name: &str) -> Result<Scene> {
        self.scene_in(&AssetId::new(Table::Scenes, name))
    }

    /// A prefab.
    pub fn prefab(&self, name: &str) -> Result<Scene> {
        self.scene_in(&AssetId::new(Table::Prefabs, name))
    }

    fn scene_in(&self, asset: &AssetId) -> Result<Scene> {
        Scene::read(self.require(asset)?).map_err(|error| error.at(self.pointer_to(asset)))
    }

    /// The scene that is open in the editor, or that a ship file boots.
    pub fn open_scene(&self) -> Option<Scene> {
        let in_library = self.open_scene_name().and_then(|name| self.scene(&name).ok());
        in_library.or_else(|| Scene::read(self.root.get("scene")?).ok())
    }

    /// The library scene that the open scene is a copy of (`sceneRef`).
    pub fn open_scene_name(&self) -> Option<Cow<'_, str>> {
        self.root.get("sceneRef")?.as_str()
    }

    /// The name of the scene that the game starts with, if one is set.
    pub fn entry(&self) -> Option<Cow<'_, str>> {
        self.root.get("entry")?.as_str().filter(|name| !name.is_empty() || self.scene("").is_ok())
    }

    /// The App Settings, or their defaults.
    pub fn app_settings(&self) -> Result<AppSettings> {
        self.typed_setting("appSettings")
    }

    /// The Project Settings, or their defaults.
    pub fn project_settings(&self) -> Result<ProjectSettings> {
        self.typed_setting("projectSettings")
    }

    fn typed_setting<T: Field + Default>(&self, key: &str) -> Result<T> {
        let setting = self.root.get(key).map_or(Ok(None), Option::<T>::read);
        Ok(setting.map_err(|error| error.at(Place::ROOT.key(key)))?.unwrap_or_default())
    }

    /// Every asset, table by table.
    pub fn assets(&self) -> impl Iterator<Item = AssetId> {
        Table::ALL.iter().flat_map(|&table| self.records(table).map(move |(id, _)| AssetId::new(table, id)))
    }

    /// Whether it has the asset.
    pub fn contains(&self, asset: &AssetId) -> bool {
        self.record(asset).is_some()
    }

    /// The one asset that `table:id`, or a bare id, names. The error suggests the nearest names.
    pub fn find(&self, name: &str) -> Result<AssetId> {
        if let Some((table, id)) = name.split_once(':')
            && let Some(table) = Table::from_key(table)
        {
            let asset = AssetId::new(table, id);
            return self.require(&asset).map(|_| asset);
        }
        // An entry of `meshMaterials` shares its mesh's id, and belongs to it.
        let named = self.assets().filter(|asset| asset.id == name && asset.table != Table::MeshMaterials);
        match named.collect::<Vec<_>>().as_slice() {
            [] => Err(self.nothing_called(name)),
            [only] => Ok(only.clone()),
            several => {
                let choices: Vec<String> = several.iter().map(AssetId::to_string).collect();
                Err(Error::new(
                    codes::AMBIGUOUS_ID,
                    format!("{name:?} names several assets; say {}", choices.join(" or ")),
                ))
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

    fn nothing_called(&self, name: &str) -> Error {
        let as_given = |asset: AssetId| if name.contains(':') { asset.to_string() } else { asset.id };
        let hint = did_you_mean(name, self.assets().map(as_given).collect::<std::collections::BTreeSet<_>>());
        Error::new(core_codes::NOT_FOUND, format!("no asset is called {name:?}{hint}"))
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
        self.record(asset).ok_or_else(|| {
            let hint = did_you_mean(&asset.id, self.records(asset.table).map(|(id, _)| id));
            Error::new(core_codes::NOT_FOUND, format!("{} has no {:?}{hint}", asset.table, asset.id))
        })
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
        self.root.members().map(|(key, _)| key).filter(|key| !crate::tables::is_known_key(key))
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
        if !matches!(form, Kind::Null | Kind::Object) && (form, record.kind()) != (Kind::Array, Kind::Object) {
            let message = format!("{key} is {form}, so {asset} cannot be added to it; add it in the editor");
            return Err(Error::new(codes::UNRECOGNISED_RECORD, message).at(Place::ROOT.key(key)));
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

    /// Takes a record out.
    pub(crate) fn take_record(&mut self, asset: &AssetId) -> Option<Json> {
        self.record(asset)?;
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

/// An array's items or an object's values, for changing.
pub(crate) fn children_mut(json: &mut Json) -> Vec<&mut Json> {
    if json.kind() == Kind::Array {
        return json.as_array_mut().into_iter().flatten().collect();
    }
    json.as_object_mut().into_iter().flat_map(Object::iter_mut).map(|(_, value)| value).collect()
}

/// Whether a value has one of the forms of a table. Null is an empty one.
pub(crate) fn is_table(value: JsonRef<'_>) -> bool {
    matches!(value.kind(), Kind::Null | Kind::Array | Kind::Object)
}

/// Whether a table or setting says nothing.
pub(crate) fn is_empty(value: JsonRef<'_>) -> bool {
    is_table(value) && value.children().next().is_none()
}

pub(crate) fn id_in_list(record: JsonRef<'_>) -> Option<Cow<'_, str>> {
    let id = record.get("id")?;
    id.as_str().or_else(|| (id.kind() == Kind::Number).then(|| id.to_text()))
}

pub(crate) fn unrecognised(asset: &AssetId) -> Error {
    let required = asset.table.fields().iter().filter(|spec| spec.required).map(|spec| spec.name.as_str());
    let expected = match required.collect::<Vec<_>>() {
        _ if asset.table.holds_scenes() => "an object with entities".to_owned(),
        fields if fields.is_empty() => asset.table.record_type().to_string(),
        fields => format!("the fields {}", fields.join(", ")),
    };
    let message =
        format!("{asset} is not recognised (we expect {expected}); it is kept as it is, for the editor to read");
    Error::new(codes::UNRECOGNISED_RECORD, message)
}
