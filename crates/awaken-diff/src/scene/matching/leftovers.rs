//! Pairing what was moved or renamed, among the entities that no parent accounts for.

use foldhash::HashSet;

use super::{Matcher, Print};
use crate::sequence::{group_by_key, unique_pairs};
use crate::value::hash;

/// How far two positions may lie apart, in metres, and still be one position that went through a reparenting.
const SAME_PLACE: f64 = 1e-3;

impl Matcher<'_> {
    pub(super) fn pair_leftovers(&mut self) {
        if self.unpaired().iter().any(Vec::is_empty) {
            return;
        }
        let [old_names, new_names] = [self.old, self.new].map(|it| it.keyed(&it.tree.top_down, |print| print.name));
        let only_of_their_name = unique_pairs(old_names, new_names);
        let has_own_name: HashSet<usize> = only_of_their_name.iter().map(|&(old, _)| old).collect();

        for (old, new) in self.unique_leftovers(|print| print.subtree) {
            if self.is_topmost_leftover(old) {
                self.pair_and_descend(old, new, true);
            }
        }
        for (old, new) in self.unique_leftovers(|print| print.body) {
            if !self.old.tree.children(Some(old)).is_empty() {
                self.pair_and_descend(old, new, true);
            }
        }
        for (old, new) in self.unique_leftovers(|print| print.subtree) {
            self.pair_and_descend(old, new, true);
        }
        self.pair_by_children();
        for (old, new) in self.unique_leftovers(|print| hash((print.name, print.rest))) {
            // One coin fewer here and one more there is a move for sure only if the coin stands where it stood.
            if self.are_free(old, new) && !self.found.keeps_parent(self.trees(), (old, new)) {
                self.pair_and_descend(old, new, has_own_name.contains(&old) || self.stands_still(old, new));
            }
        }
        only_of_their_name.into_iter().for_each(|(old, new)| self.pair_and_descend(old, new, true));
        self.pair_by_children();
        self.pair_identical_in_turn();
    }

    fn is_topmost_leftover(&self, old: usize) -> bool {
        self.found.new_parent(self.old.tree.parent(old)).is_some()
    }

    fn unique_leftovers(&self, key: fn(&Print) -> u64) -> Vec<(usize, usize)> {
        let [old, new] = self.unpaired();
        unique_pairs(self.old.keyed(&old, key), self.new.keyed(&new, key))
    }

    fn pair_and_descend(&mut self, old: usize, new: usize, is_sure: bool) {
        if self.pair(old, new) {
            self.found.is_doubtful[old] |= !is_sure;
            self.descend();
        }
    }

    /// A renamed group is known by its children.
    fn pair_by_children(&mut self) {
        let [old, _] = self.unpaired();
        for old in old.into_iter().rev() {
            let Some(new) = self.heir_of_children(old).filter(|&new| self.are_free(old, new)) else { continue };
            let (before, after) = (&self.old.prints[old], &self.new.prints[new]);
            let children = self.new.tree.children(Some(new)).iter();
            let kept = self.children_kept(old, new);
            // Stopping early keeps this linear when many groups were poured into one.
            let known = children.filter(|&&child| self.found.to_old[child].is_some()).take(2 * kept).count();
            if known < 2 * kept {
                self.pair_and_descend(old, new, before.name == after.name || before.rest == after.rest);
            }
        }
    }

    /// Several identical entities left and as many came. Which went where is a guess.
    fn pair_identical_in_turn(&mut self) {
        let [old, new] = self.unpaired();
        let key = |print: &Print| print.subtree;
        for (old, new) in group_by_key(self.old.keyed(&old, key), self.new.keyed(&new, key)) {
            if old.len() == new.len() {
                old.into_iter().zip(new).for_each(|(old, new)| self.pair_and_descend(old, new, false));
            }
        }
    }

    fn stands_still(&self, old: usize, new: usize) -> bool {
        let [old, new] = [self.old.tree.world_matrix(old), self.new.tree.world_matrix(new)].map(|it| it.translation());
        [old.x - new.x, old.y - new.y, old.z - new.z].iter().all(|distance| distance.abs() <= SAME_PLACE)
    }
}
