//! The third step: pairing what was moved or renamed, among the entities that no paired parent accounts for.
//!
//! It is a fixed series of passes over the unmatched entities, each with a weaker key than the last. Invariant: below
//! each new pair the children are paired at once, so that no weaker pass takes one of them.

use foldhash::HashSet;

use super::matcher::Matcher;
use crate::scene::fingerprint::Fingerprint;
use crate::sequence::{group_by_key, unique_pairs};
use crate::value::hash;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Confidence {
    Certain,
    Guess,
}

impl Matcher<'_> {
    pub(super) fn pair_moved_and_renamed(&mut self) {
        if !self.pairing.to_new.contains(&None) || !self.pairing.to_old.contains(&None) {
            return;
        }
        let unique_names = self.unique_names();
        self.pair_equal_subtrees();
        self.pair_by_children();
        self.pair_reparented(&unique_names);
        for (old, new) in unique_names {
            self.pair_subtrees(old, new, Confidence::Certain);
        }
        self.pair_by_children();
        self.pair_renamed_in_place();
        self.pair_identical_in_order();
    }

    /// The pairs of entities whose name no other entity has.
    pub(super) fn unique_names(&self) -> Vec<(usize, usize)> {
        unique_pairs(
            self.old.keyed(&self.old.tree.top_down, |it| it.name),
            self.new.keyed(&self.new.tree.top_down, |it| it.name),
        )
    }

    /// The pairs of unmatched entities whose key no other unmatched entity has.
    fn unique_unmatched(&self, key: fn(&Fingerprint) -> u64) -> Vec<(usize, usize)> {
        unique_pairs(self.old.keyed(&self.unmatched_old(), key), self.new.keyed(&self.unmatched_new(), key))
    }

    /// Pairs two entities and what can be paired below them, unless one of the two has a partner already.
    fn pair_subtrees(&mut self, old: usize, new: usize, confidence: Confidence) {
        if self.pair(old, new) {
            if confidence == Confidence::Guess {
                self.flag_ambiguous(old);
            }
            self.pair_descendants();
        }
    }

    /// First a subtree that left a paired parent, then a group that was renamed, then a subtree from anywhere.
    fn pair_equal_subtrees(&mut self) {
        for (old, new) in self.unique_unmatched(|it| it.subtree) {
            if self.pairing.new_parent(self.old.tree.parent(old)).is_some() {
                self.pair_subtrees(old, new, Confidence::Certain);
            }
        }
        for (old, new) in self.unique_unmatched(|it| it.unnamed_subtree) {
            if !self.old.tree.children(Some(old)).is_empty() {
                self.pair_subtrees(old, new, Confidence::Certain);
            }
        }
        for (old, new) in self.unique_unmatched(|it| it.subtree) {
            self.pair_subtrees(old, new, Confidence::Certain);
        }
    }

    /// A renamed group is known by its children.
    fn pair_by_children(&mut self) {
        for old in self.unmatched_old().into_iter().rev() {
            let Some(new) = self.majority_parent(old) else { continue };
            if !self.are_unmatched(old, new) {
                continue;
            }
            let shared = self.shared_children(old, new);
            let children = self.new.tree.children(Some(new)).iter();
            // Stopping early keeps this linear when many groups were poured into one.
            let paired = children.filter(|&&child| self.pairing.to_old[child].is_some()).take(2 * shared).count();
            if paired < 2 * shared {
                let before = &self.old.fingerprints[old];
                let after = &self.new.fingerprints[new];
                let is_alike = before.name == after.name || before.rest == after.rest || self.are_alike(old, new);
                self.pair_subtrees(old, new, if is_alike { Confidence::Certain } else { Confidence::Guess });
            }
        }
    }

    /// An entity under another parent, with the same name and content but for its Transform.
    fn pair_reparented(&mut self, unique_names: &[(usize, usize)]) {
        let has_unique_name: HashSet<usize> = unique_names.iter().map(|&(old, _)| old).collect();
        for (old, new) in self.unique_unmatched(|it| hash((it.name, it.rest))) {
            if self.are_unmatched(old, new) && !self.pairing.keeps_parent(self.trees(), old, new) {
                // One coin fewer here and one more there is a move for sure only if the coin stands where it stood.
                let is_move = has_unique_name.contains(&old) || self.has_same_world_position(old, new);
                self.pair_subtrees(old, new, if is_move { Confidence::Certain } else { Confidence::Guess });
            }
        }
    }

    /// Several identical entities left and as many came. Which went where is a guess.
    fn pair_identical_in_order(&mut self) {
        let groups = group_by_key(
            self.old.keyed(&self.unmatched_old(), |it| it.subtree),
            self.new.keyed(&self.unmatched_new(), |it| it.subtree),
        );
        for (old_group, new_group) in groups {
            if old_group.len() == new_group.len() {
                for (old, new) in old_group.into_iter().zip(new_group) {
                    // Each copy of a prefab has the same parts, which go and come with their copy.
                    let parents = self.old.tree.parent(old).zip(self.new.tree.parent(new));
                    if !parents.is_some_and(|(old, new)| self.are_unmatched(old, new)) {
                        self.pair_subtrees(old, new, Confidence::Guess);
                    }
                }
            }
        }
    }
}
