//! The final order and ids of the entities, and the references between them.
//!
//! A node that was copied in an exported file remembers the same id as its original. A reference to that id means the
//! nearest of them, so that a copied group refers to its own members.

use std::collections::HashMap;
use std::ops::Range;

use awaken_assets::core::{Entity, Registry, SceneEntity};

use super::tree::Tree;

/// An entity whose id is its node's place, or past all places.
pub(super) struct Unnumbered {
    pub entity: SceneEntity,
    /// Its node's place, and the id that it had in the project that it was exported from.
    pub exported: Option<(usize, Entity)>,
}

/// The nodes that remember one id.
struct Copies {
    /// Ascending.
    places: Vec<usize>,
    /// The place of the one that comes first in the file.
    original: usize,
}

impl Copies {
    fn within(&self, range: &Range<usize>) -> &[usize] {
        let before = |end: usize| self.places.partition_point(|&place| place < end);
        &self.places[before(range.start)..before(range.end)]
    }

    /// The one that the node at `place`, which is one of `holders`, refers to. `around` is the subtrees that hold that
    /// node, from the scene's to its own.
    fn nearest(&self, place: usize, holders: &Copies, around: &[Range<usize>]) -> usize {
        let depth = around.partition_point(|subtree| !self.within(subtree).is_empty());
        let Some(subtree) = around[..depth].last().filter(|_| holders.places.len() > 1) else { return self.original };
        let (targets, holders) = (self.within(subtree), holders.within(subtree));
        // Siblings that were copied together pair up in their order.
        match holders.binary_search(&place) {
            Ok(number) if holders.len() == targets.len() => targets[number],
            _ if subtree.contains(&self.original) => self.original,
            _ => targets[0],
        }
    }
}

/// `list`, which is in the order of the tree, with every id positional. Entities that came from a project go first, in
/// their old order.
pub(super) fn numbered(mut list: Vec<Unnumbered>, tree: &Tree, registry: &Registry) -> Vec<SceneEntity> {
    let mut by_old_id: HashMap<Entity, Copies> = HashMap::new();
    for (place, old_id) in list.iter().filter_map(|each| each.exported) {
        let copies = by_old_id.entry(old_id).or_insert(Copies { places: Vec::new(), original: place });
        copies.places.push(place);
        if tree.places[place].index < tree.places[copies.original].index {
            copies.original = place;
        }
    }
    let mut order: Vec<usize> = (0..list.len()).collect();
    order.sort_by_key(|&at| match list[at].exported {
        Some((place, old_id)) if by_old_id[&old_id].original == place => (false, Some(old_id)),
        _ => (true, None),
    });
    let new_ids: HashMap<_, _> =
        order.iter().map(|&at| list[at].entity.id()).zip((0..).map(Entity::from_index)).collect();

    let mut around = vec![tree.subtree(None)];
    let mut entered = 0;
    for Unnumbered { entity, exported } in &mut list {
        let Some((place, old_id)) = *exported else {
            // Its references are in components that were typed into the file, and can only mean originals.
            let original = |old| by_old_id.get(&old).map(|copies| Entity::from_index(copies.original));
            entity.remap_references(registry, |old, _| new_ids.get(&original(old)).copied());
            continue;
        };
        for next in entered..=place {
            around.truncate(around.partition_point(|subtree| subtree.contains(&next)));
            around.push(tree.subtree(Some(next)));
        }
        entered = place + 1;
        entity.remap_references(registry, |old, _| {
            let target = by_old_id.get(&old)?.nearest(place, &by_old_id[&old_id], &around);
            new_ids.get(&Some(Entity::from_index(target))).copied()
        });
    }
    let renumber = |(index, at): (usize, usize)| {
        let entity = &list[at].entity;
        entity.renumbered(Entity::from_index(index), new_ids.get(&entity.parent()).copied())
    };
    order.into_iter().enumerate().map(renumber).collect()
}
