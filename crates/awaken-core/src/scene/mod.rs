//! Scenes as they are stored: a version and a flat list of entities.
//!
//! Invariant: a `Scene` is an object with a list under `entities`. Nothing more is asked of it, so a scene with a
//! duplicate id, a missing parent or a strange value opens and saves unchanged.

mod entity;
mod hierarchy;
mod migrate;
mod validate;
mod values;

pub use entity::{Entity, SceneEntity};
pub use hierarchy::Hierarchy;
pub use migrate::{SCENE_MIGRATIONS, SCENE_VERSION, SceneMigration, migrate_scene};
pub(crate) use validate::dangling;
pub use validate::validate_scene;

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::json::{self, Kind};
use crate::{Context, Diagnostic, Error, Field, FieldType, Json, JsonRef, Outcome, Registry, Result, codes};

/// A scene or prefab (the engine's `SceneJSON`). Cloning is cheap; load it into a [`World`](crate::World) to edit it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene(Json);

impl Scene {
    /// A scene of the current version with these entities, as they are.
    pub fn new(entities: impl IntoIterator<Item = SceneEntity>) -> Scene {
        Scene(Json::object([("version", SCENE_VERSION.into()), ("entities", Json::array(entities))]))
    }

    /// Takes JSON as a scene, at whatever version it has.
    pub fn from_json(json: Json) -> Result<Scene> {
        if json.get("entities").is_none_or(|entities| entities.kind() != Kind::Array) {
            let message = "this is not a scene, which is an object with a list under \"entities\"";
            return Err(Error::new(codes::WRONG_KIND, message).with_remedy("check the file"));
        }
        Ok(Scene(json))
    }

    /// Reads a loose scene file and migrates it.
    pub fn decode(file: &[u8], context: &Context) -> Result<Outcome<Scene>> {
        let mut diagnostics = Vec::new();
        let scene = Scene::from_json(json::parse_file(file, &context.limits)?.report_to(&mut diagnostics))?;
        let scene = migrate_scene(&scene).report_to(&mut diagnostics);
        Ok(Outcome::new(scene, diagnostics))
    }

    /// The text of a loose scene file.
    pub fn encode(&self) -> String {
        self.0.view().to_pretty()
    }

    /// The scene's JSON.
    pub fn as_json(&self) -> &Json {
        &self.0
    }

    /// Its version: 1 when it states none, and `None` when what it states is no version.
    pub fn version(&self) -> Option<u32> {
        self.0.get("version").map_or(Some(1), |version| u32::read(version).ok())
    }

    /// Its entities, in list order.
    pub fn entities(&self) -> impl Iterator<Item = SceneEntity> {
        self.entity_views().map(|entity| SceneEntity::from(entity.to_json()))
    }

    /// How many entities it has.
    pub fn entity_count(&self) -> usize {
        self.entity_views().count()
    }

    /// The names of the components that it uses and `registry` does not know.
    pub fn unknown_components(&self, registry: &Registry) -> BTreeSet<String> {
        let components = self.entity_views().filter_map(|entity| entity.get("components")).flat_map(JsonRef::members);
        components.filter(|(name, _)| registry.fields(name).is_none()).map(|(name, _)| name.into()).collect()
    }

    /// The same scene, with its version and unknown keys, holding other entities.
    #[must_use]
    pub fn with_entities(&self, entities: impl IntoIterator<Item = SceneEntity>) -> Scene {
        let mut json = self.0.clone();
        json.set("entities", Json::array(entities));
        Scene(json)
    }

    fn entity_views(&self) -> impl Iterator<Item = JsonRef<'_>> {
        self.0.get("entities").into_iter().flat_map(JsonRef::items)
    }
}

impl Default for Scene {
    fn default() -> Scene {
        Scene::new([])
    }
}

impl From<Scene> for Json {
    fn from(scene: Scene) -> Json {
        scene.0
    }
}

impl Field for Scene {
    fn field_type() -> FieldType {
        FieldType::Json
    }

    fn read(json: JsonRef<'_>) -> Result<Scene> {
        Scene::from_json(json.to_json())
    }

    fn write(&self, _: Option<JsonRef<'_>>) -> Result<Json> {
        Ok(self.0.clone())
    }
}

/// As its [`Json`](Json#with-serde), at the version that it has.
impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// Migrates, as [`Scene::decode`] does. serde has no warnings, so a scene that cannot be brought to
/// [`SCENE_VERSION`], such as a newer one, is an error; to carry such a scene, hold a [`Json`].
impl<'de> Deserialize<'de> for Scene {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Scene, D::Error> {
        let stored = Scene::from_json(Json::deserialize(deserializer)?).map_err(de::Error::custom)?;
        let migrated = migrate_scene(&stored);
        match migrated.diagnostics.first() {
            Some(Diagnostic { pointer, message, .. }) => Err(de::Error::custom(format_args!(
                "cannot read the scene as version {SCENE_VERSION}: {pointer}: {message}"
            ))),
            None => Ok(migrated.value),
        }
    }
}
