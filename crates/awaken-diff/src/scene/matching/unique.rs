//! The strongest evidence: content that one entity of each version has and no other, and what it says of parents.

use foldhash::HashMap;

use super::{Matcher, Version};
use crate::sequence::unique_pairs;

/// A name under a parent. The parent is an old entity, or only a name while it has no partner.
type Slot = (u64, Option<Result<usize, u64>>);

impl Matcher<'_> {
    /// Returns the pairs that are contested: the content turned up in another entity's place, so that it is as likely
    /// that the other was edited. Two doors of which one was opened and one closed have not changed places.
    pub(super) fn pair_unique_content(&mut self) -> Vec<(usize, usize)> {
        let (old, new) = (self.old, self.new);
        let [old_keys, new_keys] = [old, new].map(|version| version.keyed(&version.tree.top_down, |it| it.content));
        let mut candidates = unique_pairs(old_keys, new_keys);
        candidates.retain(|&(entity, _)| old.is_distinctive(entity));

        let (mut old_identity, mut new_identity) = (vec![None; old.tree.len()], vec![None; new.tree.len()]);
        for &(from, to) in &candidates {
            (old_identity[from], new_identity[to]) = (Some(from), Some(from));
        }
        let (old_slots, new_slots) = (slots(old, &old_identity), slots(new, &new_identity));
        let ends = |&(from, to): &(usize, usize)| [old_slots(from), new_slots(to)];
        let crossed = candidates.iter().map(ends).filter(|[left, entered]| left != entered).flatten();
        let mut growth: HashMap<Slot, isize> = crossed.map(|slot| (slot, 0)).collect();
        let leaving = (0..old.tree.len()).map(|entity| (old_slots(entity), -1));
        for (slot, change) in leaving.chain((0..new.tree.len()).map(|entity| (new_slots(entity), 1))) {
            growth.entry(slot).and_modify(|count| *count += change);
        }

        let mut contested = Vec::new();
        for (from, to) in candidates {
            let [left, entered] = ends(&(from, to));
            let is_contested = left != entered && growth[&entered] <= 0;
            contested.extend(is_contested.then_some((from, to)));
            if !is_contested || growth[&left] < 0 {
                self.is_anchor[from] = self.pair(from, to);
            }
        }
        contested
    }

    /// Tells entities of equal name and content apart by their children.
    pub(super) fn pair_twins_by_children(&mut self) {
        for &old in self.old.tree.top_down.iter().rev() {
            let Some(new) = self.found.to_new[old].is_none().then(|| self.heir_of_children(old)).flatten() else {
                continue;
            };
            let (before, after) = (&self.old.prints[old], &self.new.prints[new]);
            let keeps_most =
                |tree: &super::Tree, parent| 2 * self.children_kept(old, new) > tree.children(parent).len();
            if (before.name, before.content) == (after.name, after.content)
                && keeps_most(self.old.tree, Some(old))
                && keeps_most(self.new.tree, Some(new))
            {
                self.pair(old, new);
            }
        }
    }

    /// The new entity that has most of those children of `old` that have a partner.
    pub(super) fn heir_of_children(&self, old: usize) -> Option<usize> {
        let partners = self.old.tree.children(Some(old)).iter().filter_map(|&child| self.found.to_new[child]);
        let mut parents: Vec<_> = partners.map(|child| self.new.tree.parent(child)).collect();
        parents.sort_unstable();
        let median = (*parents.get(parents.len() / 2)?)?;
        (2 * self.children_kept(old, median) > parents.len()).then_some(median)
    }

    /// How many children of `old` are now children of `new`.
    pub(super) fn children_kept(&self, old: usize, new: usize) -> usize {
        let partners = self.old.tree.children(Some(old)).iter().filter_map(|&child| self.found.to_new[child]);
        partners.filter(|&child| self.new.tree.parent(child) == Some(new)).count()
    }
}

fn slots(version: Version<'_>, identity: &[Option<usize>]) -> impl Fn(usize) -> Slot {
    move |entity| {
        let parent = version.tree.parent(entity).map(|parent| identity[parent].ok_or(version.prints[parent].name));
        (version.prints[entity].name, parent)
    }
}
