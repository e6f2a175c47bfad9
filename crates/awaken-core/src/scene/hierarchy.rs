//! Who hangs from whom in a stored scene.
//!
//! Invariant: the result is a forest, whatever the scene says. An entity whose parent is missing, and one entity of
//! each cycle, stands at the root and is reported. Depth has no limit, so nothing here recurses.

use foldhash::HashMap;

use super::entity::SceneEntity;
use crate::internal::parallel;
use crate::{Diagnostic, Entity, Outcome, codes};

/// The tree of a scene's entities, each named by its position in the scene's list.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    ids: Ids,
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    roots: Vec<usize>,
}

/// What the tree needs of an entity, read from its JSON once.
struct Links {
    id: Option<Entity>,
    parent: Option<Entity>,
}

/// Where each id stands. A saved scene numbers its entities in list order, and so needs no map.
#[derive(Clone, Debug, Default)]
struct Ids {
    /// How many entities at the start of the list have their position as their id.
    in_order: usize,
    others: HashMap<Entity, usize>,
}

impl Ids {
    fn of(entities: &[Links], problems: &mut Vec<Diagnostic>) -> Ids {
        let is_in_order = |(index, entity): &(usize, &Links)| entity.id == Some(Entity::from_index(*index));
        let in_order = entities.iter().enumerate().take_while(is_in_order).count();
        let others = HashMap::with_capacity_and_hasher(entities.len() - in_order, Default::default());
        let mut ids = Ids { in_order, others };
        for (index, entity) in entities.iter().enumerate().skip(in_order) {
            let Some(id) = entity.id else { continue };
            let Some(first) = ids.index_of(id) else {
                ids.others.insert(id, index);
                continue;
            };
            let message = format!("entities {first} and {index} both have id {id}");
            let problem = Diagnostic::error(codes::DUPLICATE_ID, message).with_remedy("give this one an id of its own");
            problems.push(problem.at(format_args!("/entities/{index}/id")));
        }
        ids
    }

    fn push(&mut self, id: Entity, index: usize) {
        if self.index_of(id).is_some() {
            return;
        }
        if index == self.in_order && id == Entity::from_index(index) {
            self.in_order += 1;
        } else {
            self.others.insert(id, index);
        }
    }

    fn index_of(&self, id: Entity) -> Option<usize> {
        usize::try_from(id.id()).ok().filter(|&index| index < self.in_order).or_else(|| self.others.get(&id).copied())
    }
}

impl Hierarchy {
    /// Resolves the parents of `entities`. Duplicate ids, missing parents and cycles come back as errors.
    pub fn of(entities: &[SceneEntity]) -> Outcome<Hierarchy> {
        let mut problems = Vec::new();
        let links = parallel::map(entities, |entity| Links { id: entity.id(), parent: entity.parent() });
        let ids = Ids::of(&links, &mut problems);
        let parents = resolve_parents(&links, &ids, &mut problems);
        let (tree, cycles) = Hierarchy::from_parents(parents);
        for index in cycles {
            let problem = Diagnostic::error(codes::PARENT_CYCLE, "this entity is its own ancestor")
                .with_remedy("give it a parent outside its subtree, or null");
            problems.push(problem.at(format_args!("/entities/{index}/parent")));
        }
        Outcome::new(Hierarchy { ids, ..tree }, problems)
    }

    /// The tree of any list whose items name their parents by position, such as a skeleton's joints, and the items
    /// that were made roots to break a cycle. An item whose parent is past the end of the list is a root too.
    pub fn from_parents(mut parents: Vec<Option<usize>>) -> (Hierarchy, Vec<usize>) {
        let count = parents.len();
        for parent in &mut parents {
            *parent = parent.filter(|&parent| parent < count);
        }
        let cycles = break_cycles(&mut parents);

        let mut children = vec![Vec::new(); count];
        let mut roots = Vec::new();
        for (index, parent) in parents.iter().enumerate() {
            match parent {
                Some(parent) => children[*parent].push(index),
                None => roots.push(index),
            }
        }
        (Hierarchy { ids: Ids::default(), parents, children, roots }, cycles)
    }

    /// Adds `entities`, whose own tree is `subtree`, at the end, with its roots under `parent`.
    pub(super) fn append(&mut self, entities: &[SceneEntity], subtree: &Hierarchy, parent: Option<usize>) {
        let first = self.parents.len();
        self.children.resize(first + entities.len(), Vec::new());
        for (offset, entity) in entities.iter().enumerate() {
            let index = first + offset;
            let inner = subtree.parent(offset).filter(|&inner| inner < entities.len());
            let parent = inner.map(|inner| first + inner).or(parent.filter(|&parent| parent < first));
            self.parents.push(parent);
            match parent {
                Some(parent) => self.children[parent].push(index),
                None => self.roots.push(index),
            }
            if let Some(id) = entity.id() {
                self.ids.push(id, index);
            }
        }
    }

    pub(super) fn reserve(&mut self, additional: usize) {
        self.parents.reserve(additional);
        self.children.reserve(additional);
    }

    /// The position of the first entity with this id.
    pub fn index_of(&self, id: Entity) -> Option<usize> {
        self.ids.index_of(id)
    }

    /// The parent of the entity at `index`.
    pub fn parent(&self, index: usize) -> Option<usize> {
        self.parents.get(index).copied().flatten()
    }

    /// The children of the entity at `index`, in list order.
    pub fn children(&self, index: usize) -> &[usize] {
        self.children.get(index).map_or(&[], Vec::as_slice)
    }

    /// The entities with no parent, in list order.
    pub fn roots(&self) -> &[usize] {
        &self.roots
    }

    /// Every entity's position and depth, each parent just before its children.
    pub fn depth_first(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut pending: Vec<(usize, usize)> = self.roots.iter().rev().map(|&root| (root, 0)).collect();
        std::iter::from_fn(move || {
            let (index, depth) = pending.pop()?;
            pending.extend(self.children(index).iter().rev().map(|&child| (child, depth + 1)));
            Some((index, depth))
        })
    }
}

fn resolve_parents(entities: &[Links], ids: &Ids, problems: &mut Vec<Diagnostic>) -> Vec<Option<usize>> {
    let mut parents = Vec::with_capacity(entities.len());
    for (index, entity) in entities.iter().enumerate() {
        let Some(id) = entity.parent else {
            parents.push(None);
            continue;
        };
        let parent = ids.index_of(id);
        if parent.is_none() {
            let problem = Diagnostic::error(codes::MISSING_PARENT, format!("no entity has id {id}"))
                .with_remedy("restore it, or set this parent to null");
            problems.push(problem.at(format_args!("/entities/{index}/parent")));
        }
        parents.push(parent);
    }
    parents
}

/// Returns the items that lost their parent.
fn break_cycles(parents: &mut [Option<usize>]) -> Vec<usize> {
    let mut detached = Vec::new();
    // Each entity is marked with the start of the first climb that passed it. Meeting one's own mark is a cycle.
    let mut climbed_from = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut next = Some(start);
        while let Some(index) = next.filter(|&index| climbed_from[index].is_none()) {
            climbed_from[index] = Some(start);
            next = parents[index];
        }
        if let Some(index) = next.filter(|&index| climbed_from[index] == Some(start)) {
            parents[index] = None;
            detached.push(index);
        }
    }
    detached
}
