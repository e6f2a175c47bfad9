//! A scene in which paths are looked up while entities are added to it, without a scan for each.

use awaken_core::{Hierarchy, Result, SceneEntity, SceneTree};

use super::names::NameIndex;
use super::path::{PathPattern, Spelling};
use super::search::find_one;
use crate::SceneId;

pub(in crate::edit) struct GrowingTree {
    tree: SceneTree,
    names: NameIndex,
}

impl GrowingTree {
    /// It is quick to [`find`](Self::find) any of `paths`.
    pub(in crate::edit) fn new<'a>(tree: SceneTree, paths: impl Iterator<Item = &'a str>) -> GrowingTree {
        let mut names = NameIndex::for_paths(paths);
        names.update(&tree);
        GrowingTree { tree, names }
    }

    pub(in crate::edit) fn tree(&self) -> &SceneTree {
        &self.tree
    }

    pub(in crate::edit) fn into_tree(self) -> SceneTree {
        self.tree
    }

    /// See [`SceneTree::append`].
    pub(in crate::edit) fn append(&mut self, entities: Vec<SceneEntity>, hierarchy: &Hierarchy, parent: Option<usize>) {
        self.tree.append(entities, hierarchy, parent);
        self.names.update(&self.tree);
    }

    /// Whether `path`, which has no scene in it, names any entity as it is spelled.
    pub(in crate::edit) fn has_match(&self, path: &str) -> bool {
        let readings = [PathPattern::new(path, Spelling::Exact), PathPattern::named(path, Spelling::Exact)];
        readings.iter().any(|pattern| !pattern.matches(&self.tree, Some(&self.names)).is_empty())
    }

    /// The position of the one entity that `path` names in this scene, which is `id`.
    pub(in crate::edit) fn find(&self, id: &SceneId, path: &str) -> Result<usize> {
        find_one(id, &self.tree, Some(&self.names), path)
    }
}
