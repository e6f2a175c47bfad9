//! What a selector found, and how one entity is named in a report.

use awaken_core::{Entity, Scene, SceneEntity, SceneTree};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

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

impl Serialize for EntityName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("scene", &if let SceneId::Library(name) = &self.scene { Some(name) } else { None })?;
        if let SceneId::Prefab(name) = &self.scene {
            map.serialize_entry("prefab", name)?;
        }
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("path", &self.path)?;
        map.end()
    }
}
