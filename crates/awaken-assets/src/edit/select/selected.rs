//! What a selector found, and how one entity is named in a report.

use awaken_core::internal::serialize_as;
use awaken_core::{Entity, Scene, SceneEntity, SceneTree};
use serde::Serialize;

use crate::SceneId;

/// The entities that a [`Selector`](super::Selector) found in one scene.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selected {
    /// Which scene they are in.
    pub id: SceneId,
    /// That scene, as it was then.
    pub scene: Scene,
    /// All of its entities.
    pub tree: SceneTree,
    /// The positions of the selected ones in its list, ascending. There is at least one.
    pub entities: Vec<usize>,
}

impl Selected {
    /// The path of the entity at a position, with its scene, as a diff prints it.
    pub fn path(&self, entity: usize) -> String {
        format!("{}/{}", self.id, self.tree.path(entity))
    }

    /// The scene, id and path of the entity at a position.
    pub fn name(&self, entity: usize) -> EntityName {
        let id = self.tree.entities().get(entity).and_then(SceneEntity::id);
        EntityName { scene: self.id.clone(), id, path: self.path(entity) }
    }

    /// The [`name`](Self::name) of each selected entity.
    pub fn names(&self) -> impl Iterator<Item = EntityName> {
        self.entities.iter().map(|&entity| self.name(entity))
    }
}

/// One entity of a project. It serializes as `scene` (null outside the library), `prefab` if it is in one, `id` and
/// `path`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntityName {
    /// The scene or prefab that has it.
    pub scene: SceneId,
    /// `None` unless it is stored as an integer.
    pub id: Option<Entity>,
    /// With its scene, so that as a selector it names this entity alone.
    pub path: String,
}

serialize_as!(EntityName => EntityNameJson);

/// One entity of a project.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "EntityName")]
struct EntityNameJson<'a> {
    /// The library scene that has it; `None` in the open scene or a prefab.
    scene: Option<&'a str>,
    /// The prefab that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    prefab: Option<&'a str>,
    /// `None` unless it is stored as an integer.
    id: Option<Entity>,
    /// With its scene, so that as a selector it names this entity alone.
    path: &'a str,
}

impl<'a> EntityNameJson<'a> {
    fn new(EntityName { scene, id, path }: &'a EntityName) -> Self {
        let (scene, prefab) = match scene {
            SceneId::Library(name) => (Some(name.as_str()), None),
            SceneId::Prefab(name) => (None, Some(name.as_str())),
            _ => (None, None),
        };
        EntityNameJson { scene, prefab, id: *id, path }
    }
}
