//! A scene, with the entity that another version has for each of its own.

use super::matching::match_versions;
use super::tree::Tree;
use crate::core::{JsonRef, Registry, Scene, SceneEntity};
use crate::location::Location;

pub(crate) struct MatchedScene {
    tree: Tree,
    partners: Vec<Option<SceneEntity>>,
}

impl MatchedScene {
    /// `None` if the ids of `scene` are not numbers.
    pub(crate) fn of(scene: &Scene, other: Option<&Scene>, registry: &Registry) -> Option<MatchedScene> {
        let tree = Tree::of(scene, registry)?.value;
        let mut partners = vec![None; tree.len()];
        if let Some(other) = other.and_then(|other| Tree::of(other, registry)) {
            let ([pairing], _) = match_versions(&other.value, [&tree]);
            for (old, new) in pairing.pairs() {
                partners[new] = Some(other.value.entities()[old].clone());
            }
        }
        Some(MatchedScene { tree, partners })
    }

    pub(crate) fn entity(&self, index: usize) -> Option<JsonRef<'_>> {
        Some(self.tree.entities().get(index)?.as_json().view())
    }

    pub(crate) fn partner(&self, index: usize) -> Option<JsonRef<'_>> {
        Some(self.partners.get(index)?.as_ref()?.as_json().view())
    }

    /// Of the entity, given that of the scene.
    pub(crate) fn locate(&self, scene: &Location, index: usize) -> Location {
        match self.tree.entities().get(index) {
            Some(entity) => scene.entity(&self.tree.path(index), index, entity.id()),
            None => scene.clone(),
        }
    }
}

/// For each entity of `old`, the position of its partner in `new`.
pub(crate) fn pair_entities(old: &Scene, new: &Scene, registry: &Registry) -> Vec<Option<usize>> {
    let Some([old, new]) = Tree::of_versions([old, new], registry) else {
        return vec![None; old.entity_count()];
    };
    let ([pairing], _) = match_versions(&old.value, [&new.value]);
    pairing.to_new
}
