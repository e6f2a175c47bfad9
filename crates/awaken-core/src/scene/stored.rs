//! A scene at whatever version it has.
//!
//! Invariant: a `Scene` is an object with a list under `entities`. Nothing more is asked of it, so a scene with a
//! duplicate id, a missing parent or a strange value opens and saves unchanged.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use super::entity::SceneEntity;
use crate::json::Kind;
use crate::reflect::Declaration;
use crate::{Error, Field, FieldType, Json, JsonRef, Registry, Result, codes};

/// The version of the scenes that this build writes.
pub const SCENE_VERSION: u32 = 4;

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

    /// The text of a loose scene file.
    pub fn encode(&self) -> String {
        self.0.view().to_pretty()
    }

    /// The stored object, with any keys that this crate does not know.
    pub fn as_json(&self) -> &Json {
        &self.0
    }

    /// Its version: 1 when it states none, and `None` when what it states is no version.
    pub fn version(&self) -> Option<u32> {
        match self.0.get("version") {
            Some(version) => u32::read(version).ok(),
            None => Some(1),
        }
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

    /// The same scene at another version. If it stated none, the version becomes its first key.
    pub(super) fn with_version(mut self, version: u32) -> Scene {
        if let Some(object) = self.0.as_object_mut() {
            object.insert_at(object.position("version").unwrap_or(0), "version", version);
        }
        self
    }

    pub(super) fn entity_views(&self) -> impl Iterator<Item = JsonRef<'_>> {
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

    fn declaration() -> Option<Declaration> {
        Some(Declaration { name: "Scene", doc: Vec::new(), field_type: Self::field_type(), parts: Vec::new() })
    }
}

/// As its [`Json`](Json#with-serde), at the version that it has.
impl Serialize for Scene {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
