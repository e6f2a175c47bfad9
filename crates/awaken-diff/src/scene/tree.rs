//! One version of a scene, indexed for pairing. An entity is named by its position in the scene's list.

use std::sync::{Arc, OnceLock};

use super::summaries::summarize;
use super::summary::{Link, Summary};
use crate::core::components::Transform;
use crate::core::internal::parallel;
use crate::core::{Entity, Matrix, Outcome, Registry, Scene, SceneEntity, SceneTree, Severity};

pub(super) struct Tree {
    scene: SceneTree,
    /// Entities that differ at most in their id and parent share one, also between versions.
    pub(super) summaries: Vec<Arc<Summary>>,
    /// Every entity, each parent just before its children.
    pub(super) top_down: Vec<usize>,
    pub(super) registry: Registry,
    world_matrices: OnceLock<Vec<Matrix>>,
}

impl Tree {
    /// `None` when the ids or parents are not numbers, so that nothing can be renumbered safely.
    pub(super) fn of(scene: &Scene, registry: &Registry) -> Option<Outcome<Tree>> {
        Tree::of_each(&[scene], registry)?.pop()
    }

    /// [`of`](Self::of) the versions of one scene, for little more than the cost of one.
    pub(super) fn of_versions<const N: usize>(scenes: [&Scene; N], registry: &Registry) -> Option<[Outcome<Tree>; N]> {
        Tree::of_each(&scenes, registry)?.try_into().ok()
    }

    fn of_each(scenes: &[&Scene], registry: &Registry) -> Option<Vec<Outcome<Tree>>> {
        let versions = parallel::map(scenes, |scene| SceneTree::of(scene));
        let entities: Vec<&[SceneEntity]> = versions.iter().map(|version| version.value.entities()).collect();
        let mut all = summarize(&entities, registry)?.into_iter();
        let mut trees = Vec::new();
        for Outcome { value: scene, diagnostics } in versions {
            let summaries = all.by_ref().take(scene.entities().len()).collect();
            let top_down = scene.hierarchy().depth_first().map(|(entity, _)| entity).collect();
            let warnings = diagnostics.into_iter().map(|problem| problem.with_severity(Severity::Warning)).collect();
            let tree = Tree { scene, summaries, top_down, registry: registry.clone(), world_matrices: OnceLock::new() };
            trees.push(Outcome::new(tree, warnings));
        }
        Some(trees)
    }

    pub(super) fn entities(&self) -> &[SceneEntity] {
        self.scene.entities()
    }

    pub(super) fn len(&self) -> usize {
        self.entities().len()
    }

    pub(super) fn parent(&self, entity: usize) -> Option<usize> {
        self.scene.hierarchy().parent(entity)
    }

    /// The children of an entity, or the roots.
    pub(super) fn children(&self, parent: Option<usize>) -> &[usize] {
        self.scene.children(parent)
    }

    /// Everything that can have children: the scene itself, and each entity.
    pub(super) fn parents(&self) -> impl Iterator<Item = Option<usize>> {
        [None].into_iter().chain(self.top_down.iter().copied().map(Some))
    }

    /// Its place among its siblings, from 0.
    pub(super) fn place(&self, entity: usize) -> usize {
        self.children(self.parent(entity)).partition_point(|&sibling| sibling < entity)
    }

    pub(super) fn has_links(&self) -> bool {
        self.summaries.iter().any(|summary| !summary.links.is_empty())
    }

    /// The entity whose id the link holds.
    pub(super) fn target(&self, link: &Link) -> Option<usize> {
        self.scene.hierarchy().index_of(Entity::from_id(link.value))
    }

    /// Whether each entity's id is its position.
    pub(super) fn is_numbered_in_order(&self) -> bool {
        (0..self.len()).all(|index| self.scene.hierarchy().index_of(Entity::from_index(index)) == Some(index))
    }

    pub(super) fn is_listed_top_down(&self) -> bool {
        self.top_down.is_sorted()
    }

    pub(super) fn has_namesake_sibling(&self, entity: usize) -> bool {
        self.scene.ordinal(entity).is_some()
    }

    /// As in `Meadow/Platform[2]`.
    pub(super) fn path(&self, entity: usize) -> String {
        self.scene.path(entity)
    }

    pub(super) fn plain_path(&self, entity: usize) -> String {
        self.scene.plain_path(entity)
    }

    pub(super) fn label(&self, entity: usize) -> String {
        self.scene.label(entity)
    }

    /// The identity for an entity whose Transform is absent or cannot be read.
    pub(super) fn transform(&self, entity: usize) -> Transform {
        self.entities()[entity].get::<Transform>().ok().flatten().unwrap_or_default()
    }

    pub(super) fn world_matrix(&self, entity: usize) -> Matrix {
        self.world_matrices.get_or_init(|| self.compose_transforms())[entity]
    }

    fn compose_transforms(&self) -> Vec<Matrix> {
        let mut matrices = vec![Matrix::IDENTITY; self.len()];
        for &entity in &self.top_down {
            let local = self.transform(entity).matrix();
            matrices[entity] = self.parent(entity).map_or(local, |parent| matrices[parent] * local);
        }
        matrices
    }
}
