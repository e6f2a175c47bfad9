//! One version of a scene, indexed for pairing. An entity is named by its position in the scene's list.

use std::sync::OnceLock;

use super::summary::{Link, Summary};
use crate::core::components::Transform;
use crate::core::internal::parallel;
use crate::core::json::Kind;
use crate::core::{Entity, Hierarchy, Matrix, Outcome, Registry, Scene, SceneEntity, Severity};

/// A path shows no more ancestors than this, so that its cost does not grow with depth.
const MAX_NAMES_IN_PATH: usize = 12;

pub(super) struct Tree {
    pub(super) entities: Vec<SceneEntity>,
    pub(super) summaries: Vec<Summary>,
    /// Every entity, each parent just before its children.
    pub(super) top_down: Vec<usize>,
    pub(super) registry: Registry,
    hierarchy: Hierarchy,
    ordinals: OnceLock<Vec<Option<usize>>>,
    world_matrices: OnceLock<Vec<Matrix>>,
}

impl Tree {
    /// `None` when the ids or parents are not numbers, so that nothing can be renumbered safely.
    pub(super) fn of(scene: &Scene, registry: &Registry) -> Option<Outcome<Tree>> {
        let entities: Vec<SceneEntity> = scene.entities().collect();
        let summaries = parallel::map(&entities, |entity| has_plain_ids(entity).then(|| Summary::of(entity, registry)));
        let summaries = summaries.into_iter().collect::<Option<_>>()?;
        let Outcome { value: hierarchy, diagnostics } = Hierarchy::of(&entities);
        let top_down = hierarchy.depth_first().map(|(entity, _)| entity).collect();
        let warnings = diagnostics.into_iter().map(|problem| problem.with_severity(Severity::Warning)).collect();
        let tree = Tree {
            entities,
            summaries,
            top_down,
            registry: registry.clone(),
            hierarchy,
            ordinals: OnceLock::new(),
            world_matrices: OnceLock::new(),
        };
        Some(Outcome::new(tree, warnings))
    }

    pub(super) fn len(&self) -> usize {
        self.entities.len()
    }

    pub(super) fn parent(&self, entity: usize) -> Option<usize> {
        self.hierarchy.parent(entity)
    }

    /// The children of an entity, or the roots.
    pub(super) fn children(&self, parent: Option<usize>) -> &[usize] {
        parent.map_or(self.hierarchy.roots(), |parent| self.hierarchy.children(parent))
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
        self.hierarchy.index_of(Entity::from_id(link.value))
    }

    pub(super) fn is_listed_top_down(&self) -> bool {
        self.top_down.is_sorted()
    }

    pub(super) fn has_namesake_sibling(&self, entity: usize) -> bool {
        self.ordinal(entity).is_some()
    }

    /// As in `Meadow/Platform[2]`.
    pub(super) fn path(&self, entity: usize) -> String {
        self.join_ancestors(entity, |entity| self.label(entity))
    }

    /// As in `Meadow/Platform`, which stays the same when a namesake is inserted.
    pub(super) fn plain_path(&self, entity: usize) -> String {
        self.join_ancestors(entity, |entity| self.entities[entity].name().into_owned())
    }

    fn join_ancestors(&self, entity: usize, label: impl Fn(usize) -> String) -> String {
        let mut ancestors = std::iter::successors(Some(entity), |&entity| self.parent(entity));
        let mut names: Vec<_> = ancestors.by_ref().take(MAX_NAMES_IN_PATH).map(label).collect();
        if ancestors.next().is_some() {
            names.push("…".to_owned());
        }
        names.reverse();
        names.join("/")
    }

    /// As in `Platform[2]`.
    pub(super) fn label(&self, entity: usize) -> String {
        let name = self.entities[entity].name();
        let name = if name.is_empty() { "(unnamed)" } else { &name };
        self.ordinal(entity).map_or_else(|| name.to_owned(), |ordinal| format!("{name}[{ordinal}]"))
    }

    /// Which of its parent's children of that name it is, from 1; `None` for the only one.
    fn ordinal(&self, entity: usize) -> Option<usize> {
        self.ordinals.get_or_init(|| self.count_namesakes())[entity]
    }

    fn count_namesakes(&self) -> Vec<Option<usize>> {
        let mut ordinals = vec![None; self.len()];
        for parent in self.parents() {
            let mut siblings: Vec<_> = self.children(parent).iter().map(|&it| (self.summaries[it].name, it)).collect();
            siblings.sort_unstable();
            for namesakes in siblings.chunk_by(|a, b| a.0 == b.0).filter(|namesakes| namesakes.len() > 1) {
                for (index, &(_, entity)) in namesakes.iter().enumerate() {
                    ordinals[entity] = Some(index + 1);
                }
            }
        }
        ordinals
    }

    /// The identity for an entity whose Transform is absent or cannot be read.
    pub(super) fn transform(&self, entity: usize) -> Transform {
        self.entities[entity].get::<Transform>().ok().flatten().unwrap_or_default()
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

fn has_plain_ids(entity: &SceneEntity) -> bool {
    let json = entity.as_json();
    let is_plain = |key| json.get(key).is_none_or(|id| id.is_null() || id.as_i64().is_some());
    json.kind() == Kind::Object && is_plain("id") && is_plain("parent")
}
