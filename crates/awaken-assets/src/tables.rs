//! The kinds of asset. A new kind is one row here and its record.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use awaken_core::json::Kind;
use awaken_core::{Error, Field, FieldSpec, FieldType, JsonRef, Result, Scene, codes, did_you_mean};

use crate::codec::{clip::StoredClip, mesh::StoredMesh, numeric, texture::StoredTexture};
use crate::effect::ParticleEffect;
use crate::records::*;

/// What keeps an asset in a project and in a ship file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Always ships.
    Root,
    /// Someone made it here: `prune` keeps it, and it ships when reached.
    Authored,
    /// It can be imported again: `prune` removes it, and a ship file leaves it out, unless it is reached.
    Imported,
    /// Never ships.
    Editor,
}

struct Row {
    key: &'static str,
    since: u32,
    role: Role,
    record_type: FieldType,
}

macro_rules! tables {
    ($($table:ident $key:literal, since $since:literal, $role:ident, $record_type:expr;)*) => {
        /// One of a project's tables, each of which holds one kind of asset by id.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Table {$(#[doc = concat!("`", $key, "`")] $table,)*}

        impl Table {
            /// Every table.
            pub const ALL: &[Table] = &[$(Table::$table),*];
        }

        static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
            vec![$(Row { key: $key, since: $since, role: Role::$role, record_type: $record_type }),*]
        });
    };
}

tables! {
    Scenes "scenes", since 1, Root, Scene::field_type();
    Prefabs "prefabs", since 1, Authored, Scene::field_type();
    Scripts "scripts", since 1, Authored, ScriptAsset::field_type();
    Meshes "meshes", since 1, Imported, StoredMesh::field_type();
    Textures "textures", since 1, Imported, StoredTexture::field_type();
    Materials "materials", since 1, Imported, Material::field_type();
    MeshMaterials "meshMaterials", since 1, Imported, MeshMaterial::field_type();
    Shaders "shaders", since 1, Authored, HookMaterial::field_type();
    ShaderGraphs "shaderGraphs", since 1, Editor, ShaderGraph::field_type();
    Subgraphs "subgraphs", since 1, Editor, Subgraph::field_type();
    ComputeShaders "computeShaders", since 10, Authored, ComputeShader::field_type();
    Skeletons "skeletons", since 3, Imported, Skeleton::field_type();
    Clips "clips", since 3, Imported, StoredClip::field_type();
    RigClips "rigClips", since 3, Authored, StoredClip::field_type();
    Skins "skins", since 3, Imported, numeric::StoredSkin::field_type();
    AnimGraphs "animGraphs", since 3, Authored, AnimGraph::field_type();
    ParticleEffects "particleEffects", since 3, Root, ParticleEffect::field_type();
    UiClips "uiClips", since 1, Authored, UiClip::field_type();
    UiImages "uiImages", since 8, Imported, UiImage::field_type();
    Fonts "fonts", since 1, Imported, Font::field_type();
    Sounds "sounds", since 1, Imported, Sound::field_type();
    Terrains "terrains", since 1, Authored, numeric::StoredTerrain::field_type();
    RenderTextures "renderTextures", since 11, Root, RenderTexture::field_type();
    Simulations "simulations", since 12, Root, Simulation::field_type();
}

/// The top-level keys that are not tables.
const SETTINGS: &[&str] = &[
    "scene",
    "sceneRef",
    "entry",
    "package",
    "render",
    "dock",
    "appSettings",
    "projectSettings",
    "importSources",
    "plugins",
];

/// Whether a top-level key of a project is a table or setting that we know.
pub(crate) fn is_known_key(key: &str) -> bool {
    SETTINGS.contains(&key) || Table::from_key(key).is_some()
}

/// Whether scenes stand under this top-level key. They never hold spans.
pub(crate) fn holds_scenes(key: &str) -> bool {
    key == "scene" || Table::from_key(key).is_some_and(Table::holds_scenes)
}

impl Table {
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// Its key at a project's top level.
    pub fn key(self) -> &'static str {
        self.row().key
    }

    /// The table with this key.
    pub fn from_key(key: &str) -> Option<Table> {
        Table::ALL.iter().copied().find(|table| table.key() == key)
    }

    /// The first project version that has it.
    pub fn since(self) -> u32 {
        self.row().since
    }

    /// Whether its records are scenes.
    pub fn holds_scenes(self) -> bool {
        matches!(self, Table::Scenes | Table::Prefabs)
    }

    /// Whether its assets ship even when nothing refers to them.
    pub fn always_ships(self) -> bool {
        self.row().role == Role::Root
    }

    /// Whether its assets never ship.
    pub fn is_editor_only(self) -> bool {
        self.row().role == Role::Editor
    }

    /// Whether `prune` removes its assets when nothing reaches them.
    pub fn is_prunable(self) -> bool {
        self.row().role == Role::Imported
    }

    /// The type of its records as they are stored.
    pub fn record_type(self) -> &'static FieldType {
        &self.row().record_type
    }

    /// The fields of its records as they are stored; none for scenes and `meshMaterials`.
    pub fn fields(self) -> &'static [FieldSpec] {
        match self.record_type() {
            FieldType::Record(fields) => fields,
            _ => &[],
        }
    }

    /// The fields of its records that are spans.
    pub fn span_fields(self) -> impl Iterator<Item = &'static str> {
        let is_span = |field_type: &FieldType| match field_type {
            FieldType::Optional(inner) => **inner == FieldType::Bytes,
            other => *other == FieldType::Bytes,
        };
        self.fields().iter().filter(move |spec| is_span(&spec.field_type)).map(|spec| spec.name.as_str())
    }

    /// Whether `record` has the fields that we expect here. One that has not is kept, but has no typed access.
    pub fn recognises(self, record: JsonRef<'_>) -> bool {
        let is_there = |spec: &FieldSpec| {
            record
                .get(&spec.name)
                .is_some_and(|value| spec.field_type != FieldType::Bytes || value.kind() == Kind::Bytes)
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

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.key())
    }
}

impl FromStr for Table {
    type Err = Error;

    fn from_str(key: &str) -> Result<Table> {
        Table::from_key(key).ok_or_else(|| {
            let hint = did_you_mean(key, Table::ALL.iter().map(|table| table.key()));
            Error::new(codes::NOT_FOUND, format!("no table is called {key:?}{hint}"))
        })
    }
}

/// Names one asset. It prints as `table:id`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId {
    /// Its table.
    pub table: Table,
    /// Its key there.
    pub id: String,
}

impl AssetId {
    /// The asset `id` of `table`.
    pub fn new(table: Table, id: impl Into<String>) -> AssetId {
        AssetId { table, id: id.into() }
    }
}

impl fmt::Display for AssetId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}:{}", self.table, self.id))
    }
}
