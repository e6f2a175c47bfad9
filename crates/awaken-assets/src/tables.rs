//! Every top-level key of a project, a row each. A new kind of asset is its record and one row here.
//!
//! A row gives, in order:
//!
//! - the variant, the key, and the first project version that has it;
//! - for a table its [`Role`], and for a setting its [`Audience`];
//! - for a table the form of its records: `scene()`, `plain(T)` for a record that is stored as it is declared, or
//!   `encoded(T)` for a type with a [`Codec`]; for a setting, what it [`Holds`];
//! - its [`Shape`] and [`Content`] in the unpacked folder, and its subfolder there if it has one of its own;
//! - for a table, any other that it `belongs to` or `stands in for`.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use awaken_core::json::Kind;
use awaken_core::{Error, Field, FieldSpec, FieldType, Json, JsonRef, Limits, Outcome, Result, Scene, typo_hint};
use serde::{Serialize, Serializer};

use crate::codec::clip::{ClipData, RigClipData};
use crate::codec::mesh::MeshData;
use crate::codec::numeric::{SkinData, TerrainData};
use crate::codec::texture::{TextureData, TexturePng};
use crate::codec::traits::Codec;
use crate::effect::ParticleEffect;
use crate::hint::not_found;
use crate::records::*;
use crate::row::{Audience, Content, Holds, Role, Row, Shape, Unpacked};
use crate::row::{implement_asset, stored_type, top_level_keys, unpacked};

top_level_keys! {
    tables {
        Scenes "scenes", since 1, Root, scene(), FilePerRecord(Scenes) in "scenes";
        Prefabs "prefabs", since 1, Authored, scene(), FilePerRecord(Scenes) in "prefabs";
        Scripts "scripts", since 1, Authored, plain(ScriptAsset), Index(Scripts) in "scripts";
        Meshes "meshes", since 1, Imported, encoded(MeshData), FilePerRecord(Numbers) in "meshes";
        Textures "textures", since 1, Imported, encoded(TextureData, TexturePng), Index(Textures) in "textures";
        Materials "materials", since 1, Imported, plain(Material), FilePerRecord(Numbers) in "materials";
        MeshMaterials "meshMaterials", since 1, Imported, plain(MeshMaterial), OneFile(Numbers), belongs to Meshes;
        Shaders "shaders", since 1, Authored, plain(HookMaterial),
            FilePerRecord(HookShaders) in "shaders", stands in for Materials;
        ShaderGraphs "shaderGraphs", since 1, Editor, plain(ShaderGraph), FilePerRecord(HookShaders) in "shaderGraphs";
        Subgraphs "subgraphs", since 1, Editor, plain(Subgraph), FilePerRecord(HookShaders) in "subgraphs";
        ComputeShaders "computeShaders", since 10, Authored, plain(ComputeShader),
            Index(ComputeShaders) in "computeShaders";
        Skeletons "skeletons", since 3, Imported, plain(Skeleton), FilePerRecord(Numbers) in "animation/skeletons";
        Clips "clips", since 3, Imported, encoded(ClipData), FilePerRecord(Numbers) in "animation/clips";
        RigClips "rigClips", since 3, Authored, encoded(RigClipData), FilePerRecord(Numbers) in "animation/rigClips";
        Skins "skins", since 3, Imported, encoded(SkinData), FilePerRecord(Numbers) in "animation/skins";
        AnimGraphs "animGraphs", since 3, Authored, plain(AnimGraph), FilePerRecord(Numbers) in "animation/graphs";
        ParticleEffects "particleEffects", since 3, Root, plain(ParticleEffect), FilePerRecord(Numbers) in "particles";
        UiClips "uiClips", since 1, Authored, plain(UiClip), FilePerRecord(Numbers) in "ui/clips";
        UiImages "uiImages", since 8, Imported, plain(UiImage), Index(ImportedFiles) in "ui/images";
        Fonts "fonts", since 1, Imported, plain(Font), Index(ImportedFiles) in "ui/fonts";
        Sounds "sounds", since 1, Imported, plain(Sound), Index(ImportedFiles) in "sounds";
        Terrains "terrains", since 1, Authored, encoded(TerrainData), FilePerRecord(Numbers) in "terrains";
        RenderTextures "renderTextures", since 11, Root, plain(RenderTexture), OneFile(Numbers);
        Simulations "simulations", since 12, Root, plain(Simulation), FilePerRecord(Numbers) in "simulations";
    }
    settings {
        /// the open scene, where it is no copy of a library scene.
        Scene "scene", since 1, Team, Scene(Scene), OneFile(Scenes);
        /// the name of the scene that the game starts with.
        Entry "entry", since 1, Team, SceneName(String), Inline(Numbers);
        /// the name of the library scene that is open.
        SceneRef "sceneRef", since 14, Personal, SceneName(String), Inline(Numbers);
        /// true in a file of assets that is meant to be imported.
        Package "package", since 1, Team, Flag(bool), Inline(Numbers);
        /// how the game is drawn.
        Render "render", since 1, Game, GameData(Json), Inline(Numbers) in "render";
        /// the arrangement of the editor's panels.
        Dock "dock", since 1, Personal, EditorData(Json), Inline(Numbers);
        /// the game's title and icons.
        AppSettings "appSettings", since 9, Game, Record(AppSettings), Inline(ImportedFiles) in "app";
        /// time, quality and render layers.
        ProjectSettings "projectSettings", since 11, Game, Record(ProjectSettings), Inline(Numbers);
        /// the files that assets were imported from.
        ImportSources "importSources", since 1, Team, EditorData(Json), Inline(Numbers);
        /// the data of each plugin or converter, by its name.
        Plugins "plugins", since 1, Game, GameData(Json), Index(Numbers) in "plugins";
    }
}

/// A type that [`get`](crate::Document::get), [`insert`](crate::ProjectBundle::insert) and
/// [`update`](crate::ProjectBundle::update) can read from and write to a table.
pub trait Asset: Sized {
    /// Where those methods look for it.
    const TABLE: Table;

    /// Reads a stored record. An error's pointer starts at `record`.
    fn decode(record: JsonRef<'_>, limits: &Limits) -> Result<Self>;

    /// Makes the stored record. Whatever is equal in `previous`, and whatever is unknown in it, stays as it is.
    fn encode(&self, previous: Option<JsonRef<'_>>, limits: &Limits) -> Result<Outcome<Json>>;
}

impl Table {
    /// The table with this key. Parsing the key instead gives an error that suggests the nearest.
    pub fn from_key(key: &str) -> Option<Table> {
        Table::ALL.iter().copied().find(|table| table.key() == key)
    }

    /// The first project version that has it.
    pub fn since(self) -> u32 {
        self.row().since
    }

    /// Whether its assets ship even when nothing refers to them.
    pub fn always_ships(self) -> bool {
        self.role() == Role::Root
    }

    /// Whether its assets never ship.
    pub fn is_editor_only(self) -> bool {
        self.role() == Role::Editor
    }

    /// Whether `prune` removes its assets when nothing reaches them.
    pub(crate) fn is_prunable(self) -> bool {
        self.role() == Role::Imported
    }

    /// The table that this one is the [`owner`](Self::owner) of. Its records are renamed, removed and shipped with
    /// the asset of the same id.
    pub fn companion(self) -> Option<Table> {
        Table::ALL.iter().copied().find(|table| table.owner() == Some(self))
    }

    /// Whether its records are parts of other assets, so that a list of assets should leave them out.
    pub fn is_companion(self) -> bool {
        self.owner().is_some()
    }

    /// The table whose assets can satisfy a reference to this one.
    pub(crate) fn stand_in(self) -> Option<Table> {
        Table::ALL.iter().copied().find(|table| table.stands_in_for() == Some(self))
    }

    /// The type of its records as they are stored.
    pub fn record_type(self) -> &'static FieldType {
        &self.row().stored_type
    }

    /// The fields of its records as they are stored; none for scenes and `meshMaterials`.
    pub fn fields(self) -> &'static [FieldSpec] {
        fields_of(self.record_type())
    }

    /// The fields of its records that are spans.
    pub(crate) fn span_fields(self) -> impl Iterator<Item = &'static str> {
        span_fields(self.fields())
    }

    /// Whether `record` has the fields that we expect here. One that has not is kept, but has no typed access.
    pub fn recognises(self, record: JsonRef<'_>) -> bool {
        let is_there = |spec: &FieldSpec| match record.get(&spec.name) {
            Some(value) => spec.field_type != FieldType::Bytes || value.kind() == Kind::Bytes,
            None => false,
        };
        match self.record_type() {
            FieldType::Record(fields) => {
                record.kind() == Kind::Object && fields.iter().filter(|spec| spec.required).all(is_there)
            }
            FieldType::Asset(_) => record.kind() == Kind::String,
            _ => Scene::read(record).is_ok(),
        }
    }
}

impl Setting {
    /// The setting with this key.
    pub fn from_key(key: &str) -> Option<Setting> {
        Setting::ALL.iter().copied().find(|setting| setting.key() == key)
    }

    /// Whether it is copied into a ship file. That has a `scene` and an `entry` too, but the export chooses those.
    pub fn ships(self) -> bool {
        self.audience() == Audience::Game
    }

    /// Whether it only says how one person left the editor, so that a merge need not ask whose to keep.
    pub fn is_personal(self) -> bool {
        self.audience() == Audience::Personal
    }

    /// Whether it is only a name or a flag, with no content of its own worth listing.
    pub fn is_marker(self) -> bool {
        matches!(self.holds(), Holds::SceneName | Holds::Flag)
    }

    /// The JSON pointer of its value in a document.
    pub(crate) fn pointer(self) -> String {
        format!("/{self}")
    }

    pub(crate) fn stored_type(self) -> &'static FieldType {
        &self.row().stored_type
    }

    /// None unless it holds a record.
    pub(crate) fn fields(self) -> &'static [FieldSpec] {
        fields_of(self.stored_type())
    }
}

/// The row of each table, then of each setting.
pub(crate) fn rows() -> impl Iterator<Item = &'static Row> {
    let tables = Table::ALL.iter().map(|table| table.row());
    tables.chain(Setting::ALL.iter().map(|setting| setting.row()))
}

/// Whether a top-level key of a project is a table or setting that we know.
pub(crate) fn is_known_key(key: &str) -> bool {
    Setting::from_key(key).is_some() || Table::from_key(key).is_some()
}

/// Whether scenes stand under this top-level key. They never hold spans.
pub(crate) fn holds_scenes(key: &str) -> bool {
    key == Setting::Scene.key() || Table::from_key(key).is_some_and(Table::holds_scenes)
}

/// Up to this version, scripts in other languages than TypeScript stood apart, under [`MODULES_KEY`].
pub(crate) const LAST_VERSION_WITH_MODULES: u32 = 4;
/// A table that the current version does not have, so it has no row.
pub(crate) const MODULES_KEY: &str = "modules";

/// A map or list of records that hold spans.
pub(crate) struct SpanPlace {
    pub(crate) pointer: String,
    /// The fields of each record that are spans.
    pub(crate) fields: Vec<&'static str>,
}

/// Everywhere that a container of this version is known to have spans.
pub(crate) fn span_places(version: u32) -> impl Iterator<Item = &'static SpanPlace> {
    static IN_TABLES: LazyLock<Vec<SpanPlace>> = LazyLock::new(|| {
        let places = Table::ALL.iter().filter_map(|table| span_place(format!("/{table}"), table.fields()));
        places.collect()
    });
    static IN_MODULES: LazyLock<Option<SpanPlace>> =
        LazyLock::new(|| span_place(format!("/{MODULES_KEY}"), Table::Scripts.fields()));

    let in_modules = if version <= LAST_VERSION_WITH_MODULES { IN_MODULES.as_ref() } else { None };
    IN_TABLES.iter().chain(span_places_in_settings()).chain(in_modules)
}

/// The fields of settings that are maps of records with spans, such as the images of `appSettings`.
pub(crate) fn span_places_in_settings() -> &'static [SpanPlace] {
    static PLACES: LazyLock<Vec<SpanPlace>> = LazyLock::new(|| {
        let mut places = Vec::new();
        for setting in Setting::ALL {
            for spec in setting.fields() {
                if let FieldType::Map(record) = &spec.field_type {
                    places.extend(span_place(format!("/{setting}/{}", spec.name), fields_of(record)));
                }
            }
        }
        places
    });
    &PLACES
}

fn span_place(pointer: String, fields: &'static [FieldSpec]) -> Option<SpanPlace> {
    let fields: Vec<&str> = span_fields(fields).collect();
    if fields.is_empty() { None } else { Some(SpanPlace { pointer, fields }) }
}

fn span_fields(fields: &[FieldSpec]) -> impl Iterator<Item = &str> {
    let is_span = |spec: &&FieldSpec| match &spec.field_type {
        FieldType::Optional(inner) => **inner == FieldType::Bytes,
        other => *other == FieldType::Bytes,
    };
    fields.iter().filter(is_span).map(|spec| spec.name.as_str())
}

fn fields_of(stored_type: &FieldType) -> &[FieldSpec] {
    match stored_type {
        FieldType::Record(fields) => fields,
        _ => &[],
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.key())
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.key())
    }
}

/// As its key.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key())
    }
}

impl FromStr for Table {
    type Err = Error;

    fn from_str(key: &str) -> Result<Table> {
        Table::from_key(key).ok_or_else(|| {
            let hint = typo_hint(key, Table::ALL.iter().map(|table| table.key()));
            not_found(format!("no table is called {key:?}"), hint)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// The compiler checks the rest of a row, but these are strings.
    #[test]
    fn no_two_rows_share_a_key_or_a_folder() {
        let mut keys = HashSet::new();
        let mut folders = HashSet::new();
        for row in rows() {
            assert!(keys.insert(row.key), "{}", row.key);
            match row.unpacked.folder {
                Some(folder) => assert!(folders.insert(folder), "{folder}"),
                None => assert!(matches!(row.unpacked.shape, Shape::Inline | Shape::OneFile), "{}", row.key),
            }
        }
    }

    #[test]
    fn spans_are_found_through_the_declared_types() {
        let fields = |version, pointer| span_places(version).find(|it| it.pointer == pointer).map(|it| &it.fields[..]);
        assert_eq!(fields(15, "/terrains"), Some(&["heights", "splat"][..]));
        assert_eq!(fields(15, "/appSettings/images"), Some(&["data"][..]));
        assert_eq!(fields(15, "/materials"), None);
        assert_eq!(fields(4, "/modules"), Some(&["wasm"][..]));
        assert_eq!(fields(5, "/modules"), None);
    }
}
