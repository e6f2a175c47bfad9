//! The id of each entity of the result.
//!
//! That is its position, as the engine has it. But a deletion leaves gaps where renumbering could change what an integer
//! of unknown meaning names, and a merge that closed them would have to ask about each such field.

use foldhash::HashSet;

use super::state::SceneMerge;
use crate::core::Entity;
use crate::scene::nodes::Numbered;
use crate::three_way::Side;

impl SceneMerge<'_> {
    /// For each node its id, or `None` if it is not in `order`.
    pub(super) fn decide_ids(&self, order: &[usize]) -> Vec<Option<Entity>> {
        let mut positions = vec![None; self.exists.len()];
        for (position, &node) in order.iter().enumerate() {
            positions[node] = Some(Entity::from_index(position));
        }
        let needs_gaps = |side| self.needs_gaps(self.versions.side(side), order, &positions);
        if Side::BOTH.into_iter().any(needs_gaps) { self.kept_ids(order).unwrap_or(positions) } else { positions }
    }

    /// Whether the version has gaps, and a number that would name another entity if they were closed.
    fn needs_gaps(&self, version: &Numbered<'_>, order: &[usize], positions: &[Option<Entity>]) -> bool {
        if version.tree.is_numbered_in_order() {
            return false;
        }
        let links = order.iter().flat_map(|&node| version.links(node));
        links.filter(|link| !self.id_fields.is_reference(link)).any(|link| {
            let then = usize::try_from(link.value).ok().and_then(|position| order.get(position)).copied();
            then != version.target(link).filter(|&target| positions[target].is_some())
        })
    }

    /// Each old entity keeps its id, and so does each new one unless that is taken. `None` if a side renumbered.
    ///
    /// A fresh id is one that no number holds. A removed entity's id is taken while the other side has such a number.
    fn kept_ids(&self, order: &[usize]) -> Option<Vec<Option<Entity>>> {
        let versions = self.versions.as_ref().all();
        let ids_of = |node| versions.iter().filter_map(move |it| id_in(it, node));
        let old_count = self.versions.base.tree.len();
        let mut ids = vec![None; self.exists.len()];
        let mut old_ids = HashSet::default();
        for (node, kept) in ids.iter_mut().enumerate().take(old_count) {
            let id = ids_of(node).next()??;
            if !old_ids.insert(id) || ids_of(node).any(|other| other != Some(id)) {
                return None;
            }
            *kept = self.exists[node].then_some(id);
        }
        let mut taken: HashSet<Entity> = ids.iter().flatten().copied().collect();
        let sides = Side::BOTH.map(|side| {
            let version = self.versions.side(side);
            let numbers: HashSet<i64> =
                order.iter().flat_map(|&node| version.links(node)).map(|link| link.value).collect();
            (version, numbers)
        });
        let mut largest = (0..ids.len()).flat_map(ids_of).flatten().max()?.id();
        for &node in order.iter().filter(|&&node| node >= old_count) {
            let is_free = |id: &Entity| {
                let may_mean_old = |(version, numbers): &(&Numbered<'_>, HashSet<i64>)| {
                    numbers.contains(&id.id()) && id_in(version, node) != Some(Some(*id))
                };
                !(old_ids.contains(id) && sides.iter().any(may_mean_old))
            };
            ids[node] = ids_of(node).flatten().next().filter(is_free).filter(|&id| taken.insert(id));
            while ids[node].is_none() {
                largest = largest.checked_add(1)?;
                if !sides.iter().any(|(_, numbers)| numbers.contains(&largest)) {
                    ids[node] = Some(Entity::from_id(largest));
                }
            }
        }
        Some(ids)
    }
}

/// `None` if the version lacks the node, and `Some(None)` if it has it without an id.
fn id_in(version: &Numbered<'_>, node: usize) -> Option<Option<Entity>> {
    Some(version.tree.entities()[version.entity(node)?].id())
}
