//! A scene's entities with their hierarchy, and the path by which people know each.
//!
//! Invariant: no two entities of a scene have the same [`path`](SceneTree::path).

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::entity::SceneEntity;
use super::hierarchy::Hierarchy;
use super::label::{ELLIPSIS, escape_name};
use super::stored::Scene;
use crate::Outcome;

/// A path shows no more names than this, so that its cost does not grow with depth.
const MAX_NAMES_IN_PATH: usize = 12;

/// The entities of a stored scene, each named by its position in the scene's list.
#[derive(Clone, Debug)]
pub struct SceneTree {
    entities: Vec<SceneEntity>,
    hierarchy: Hierarchy,
    /// Counted for one parent's children at a time, so that a few paths of a large scene cost little.
    ordinals: OnceLock<Vec<OnceLock<Option<usize>>>>,
    elided_ordinals: OnceLock<Vec<Option<usize>>>,
}

impl SceneTree {
    /// Comes with the problems of [`Hierarchy::of`].
    pub fn of(scene: &Scene) -> Outcome<SceneTree> {
        let entities: Vec<SceneEntity> = scene.entities().collect();
        Hierarchy::of(&entities).map(|hierarchy| SceneTree {
            entities,
            hierarchy,
            ordinals: OnceLock::new(),
            elided_ordinals: OnceLock::new(),
        })
    }

    /// Adds `entities` at the end of the list. `subtree` is their own hierarchy, whose roots get the entity at `parent`
    /// as their parent. Their ids and references stay as they are.
    pub fn append(&mut self, mut entities: Vec<SceneEntity>, subtree: &Hierarchy, parent: Option<usize>) {
        let parent_id = parent.and_then(|parent| self.entities.get(parent)?.id());
        for &root in subtree.roots() {
            if let Some(root) = entities.get_mut(root) {
                root.set_parent(parent_id);
            }
        }
        self.hierarchy.append(&entities, subtree, parent);
        self.entities.extend(entities);
        self.ordinals.take();
        self.elided_ordinals.take();
    }

    /// Makes room to [`append`](Self::append) so many more entities.
    pub fn reserve(&mut self, additional: usize) {
        self.entities.reserve(additional);
        self.hierarchy.reserve(additional);
    }

    /// Puts `entity` in place of the one at `index`. The hierarchy and the ordinals stay as they are, so after changing
    /// an id, a name or a parent, make a new tree.
    pub fn replace(&mut self, index: usize, entity: SceneEntity) {
        if let Some(old) = self.entities.get_mut(index) {
            *old = entity;
        }
    }

    /// Every entity, in list order.
    pub fn entities(&self) -> &[SceneEntity] {
        &self.entities
    }

    /// Who hangs from whom.
    pub fn hierarchy(&self) -> &Hierarchy {
        &self.hierarchy
    }

    /// The children of an entity, or the roots.
    pub fn children(&self, parent: Option<usize>) -> &[usize] {
        parent.map_or(self.hierarchy.roots(), |parent| self.hierarchy.children(parent))
    }

    /// As in `Meadow/Platform[2]`. Of a very deep entity only the last names are given, after `…`.
    pub fn path(&self, entity: usize) -> String {
        self.join_ancestors(entity, |entity| self.label(entity), || self.elided_ordinal(entity))
    }

    /// As in `Meadow/Platform`, which stays the same when a namesake is inserted, and so need not be unique.
    pub fn plain_path(&self, entity: usize) -> String {
        self.join_ancestors(entity, |entity| self.name(entity), || None)
    }

    fn join_ancestors(
        &self,
        entity: usize,
        label: impl Fn(usize) -> String,
        elided_ordinal: impl Fn() -> Option<usize>,
    ) -> String {
        let mut ancestors = self.ancestors(entity);
        let mut names: Vec<_> = ancestors.by_ref().take(MAX_NAMES_IN_PATH).map(label).collect();
        if ancestors.next().is_some() {
            names.push(with_ordinal(ELLIPSIS.to_owned(), elided_ordinal()));
        }
        names.reverse();
        names.join("/")
    }

    /// The entity itself, then its parent, and so on.
    fn ancestors(&self, entity: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(entity), |&entity| self.hierarchy.parent(entity))
    }

    fn name(&self, entity: usize) -> String {
        self.entities.get(entity).map(|entity| entity.name().into_owned()).unwrap_or_default()
    }

    /// The last step of its path, as in `Platform[2]` or `(unnamed)`.
    pub fn label(&self, entity: usize) -> String {
        with_ordinal(escape_name(&self.name(entity)), self.ordinal(entity))
    }

    /// Which of its parent's children of that name it is, from 1; `None` for the only one.
    pub fn ordinal(&self, entity: usize) -> Option<usize> {
        let ordinals = self.ordinals.get_or_init(|| vec![OnceLock::new(); self.entities.len()]);
        if let Some(&known) = ordinals.get(entity)?.get() {
            return known;
        }
        let named = self.children(self.hierarchy.parent(entity)).iter().map(|&sibling| {
            let name = self.entities[sibling].name();
            // The hash spares the sort most comparisons of text.
            ((FixedState::default().hash_one(&name), name), sibling)
        });
        number_equals(named.collect(), |sibling, ordinal| _ = ordinals[sibling].set(ordinal));
        *ordinals[entity].get()?
    }

    /// Which of the entities whose paths are cut short to the same names it is, from 1; `None` for the only one, and
    /// for a path that is whole.
    pub fn elided_ordinal(&self, entity: usize) -> Option<usize> {
        *self.elided_ordinals.get_or_init(|| self.count_elided()).get(entity)?
    }

    /// Whether its path is cut short.
    pub fn is_elided(&self, entity: usize) -> bool {
        self.ancestors(entity).nth(MAX_NAMES_IN_PATH).is_some()
    }

    fn count_elided(&self) -> Vec<Option<usize>> {
        let mut first_with_name = HashMap::default();
        let mut names = Vec::with_capacity(self.entities.len());
        for (index, entity) in self.entities.iter().enumerate() {
            names.push(*first_with_name.entry(entity.name()).or_insert(index));
        }
        let mut deep = Vec::new();
        for entity in (0..names.len()).filter(|&entity| self.is_elided(entity)) {
            let shown: Vec<usize> = self.ancestors(entity).take(MAX_NAMES_IN_PATH).map(|it| names[it]).collect();
            deep.push((shown, entity));
        }
        let mut ordinals = vec![None; names.len()];
        number_equals(deep, |entity, ordinal| ordinals[entity] = ordinal);
        ordinals
    }
}

/// Numbers, from 1 in list order, the entities that share their key with another. The rest get `None`.
fn number_equals<K: Ord>(mut keyed: Vec<(K, usize)>, mut give: impl FnMut(usize, Option<usize>)) {
    keyed.sort_unstable();
    for equals in keyed.chunk_by(|a, b| a.0 == b.0) {
        for (index, &(_, entity)) in equals.iter().enumerate() {
            give(entity, (equals.len() > 1).then_some(index + 1));
        }
    }
}

fn with_ordinal(label: String, ordinal: Option<usize>) -> String {
    match ordinal {
        Some(ordinal) => format!("{label}[{ordinal}]"),
        None => label,
    }
}
