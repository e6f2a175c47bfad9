//! The second step: pairing the children of two paired parents, by what sets each apart and then by the fewest edits.
//!
//! Invariant: a child on which the best alignments disagree is flagged ambiguous, unless the choice cannot matter.

use super::matcher::Matcher;
use crate::scene::fingerprint::Fingerprint;
use crate::sequence::{Alignments, align, group_by_key, unique_pairs};
use crate::value::hash;

/// What can set one sibling apart from all the others, the strongest first.
const KEYS: [fn(&Fingerprint) -> u64; 5] = [
    |it| it.subtree,
    |it| hash((it.name, it.transform)),
    |it| hash((it.name, it.rest)),
    |it| hash((it.name, it.kind)),
    |it| it.name,
];

/// An old child, and its partner in each of the two extreme [`Alignments`].
#[derive(Clone, Copy)]
struct Aligned {
    old: usize,
    first: Option<usize>,
    last: Option<usize>,
}

impl Matcher<'_> {
    /// Pairs what can be paired below the pairs made since the last call.
    pub(super) fn pair_descendants(&mut self) {
        while let Some(old) = self.pending.pop() {
            self.pair_children(Some(old), self.pairing.to_new[old]);
        }
    }

    pub(super) fn pair_children(&mut self, old_parent: Option<usize>, new_parent: Option<usize>) {
        let old = self.old.tree.children(old_parent);
        let new = self.new.tree.children(new_parent);
        if !self.have_candidates(old, new) {
            return;
        }
        // Those that are known to have left or come have no part in it.
        let mut old = old.to_vec();
        old.retain(|&child| self.pairing.to_new[child].is_none_or(|new| self.new.tree.parent(new) == new_parent));
        let mut new = new.to_vec();
        new.retain(|&child| self.pairing.to_old[child].is_none_or(|old| self.old.tree.parent(old) == old_parent));

        for key in KEYS {
            for (from, to) in unique_pairs(self.old.keyed(&old, key), self.new.keyed(&new, key)) {
                self.pair(from, to);
            }
            if !self.have_candidates(&old, &new) {
                return;
            }
        }
        match self.align_siblings(&old, &new) {
            Some(aligned) => self.pair_aligned(&aligned),
            None => self.pair_between_pairs(old_parent, &old, &new),
        }
    }

    fn have_candidates(&self, old: &[usize], new: &[usize]) -> bool {
        old.iter().any(|&old| self.pairing.to_new[old].is_none())
            && new.iter().any(|&new| self.pairing.to_old[new].is_none())
    }

    /// `None` when the lists differ too much.
    fn align_siblings(&self, old: &[usize], new: &[usize]) -> Option<Vec<Aligned>> {
        // Two entities are equal to the alignment if they are a pair, or have no partner and equal subtrees.
        let old_token = |&old: &usize| match self.pairing.to_new[old] {
            Some(_) => old as u64,
            None => self.old.fingerprints[old].subtree,
        };
        let new_token = |&new: &usize| match self.pairing.to_old[new] {
            Some(old) => old as u64,
            None => self.new.fingerprints[new].subtree,
        };
        let old_tokens: Vec<_> = old.iter().map(old_token).collect();
        let new_tokens: Vec<_> = new.iter().map(new_token).collect();
        let Alignments { first, last } = align(&old_tokens, &new_tokens, |from, to| self.may_edit(old[from], new[to]))?;
        let entity_at = |place: Option<usize>| place.map(|place| new[place]);
        let aligned = |nth: usize| Aligned { old: old[nth], first: entity_at(first[nth]), last: entity_at(last[nth]) };
        Some((0..old.len()).map(aligned).collect())
    }

    fn may_edit(&self, old: usize, new: usize) -> bool {
        if !self.are_unmatched(old, new) {
            return false;
        }
        let before = &self.old.fingerprints[old];
        let after = &self.new.fingerprints[new];
        let is_recognisable = || self.old.is_distinctive(old) || !self.old.tree.children(Some(old)).is_empty();
        before.name == after.name || (before.unnamed_subtree == after.unnamed_subtree && is_recognisable())
    }

    fn pair_aligned(&mut self, aligned: &[Aligned]) {
        // Between two pairs that both alignments have, either can be followed.
        for stretch in aligned.split_inclusive(|child| child.first.is_some() && child.first == child.last) {
            self.follow_likelier_alignment(stretch);
        }
    }

    fn follow_likelier_alignment(&mut self, stretch: &[Aligned]) {
        let has_removal = stretch.iter().any(|child| child.first.is_none() || child.last.is_none());
        let has_choice = stretch.iter().any(|child| child.first != child.last);
        let first_score: usize = stretch.iter().map(|child| self.similarity(child.old, child.first)).sum();
        let last_score: usize = stretch.iter().map(|child| self.similarity(child.old, child.last)).sum();
        // Of equal readings, the one that changes the end of the list is what people mostly do.
        let follows_last = last_score > first_score || (last_score == first_score && has_removal);

        for &Aligned { old, first, last } in stretch {
            if self.pairing.to_new[old].is_some() {
                continue;
            }
            let is_certain = match (first, last) {
                (Some(first), Some(last)) => {
                    first == last || (!has_removal && self.are_interchangeable(old, [first, last]))
                }
                _ => !has_choice,
            };
            if !is_certain {
                self.flag_ambiguous(old);
            }
            let partner = if follows_last { last } else { first };
            if let Some(new) = partner {
                self.pair(old, new);
            }
        }
    }

    /// How many of their Transform, their other content and their referrers the two share.
    fn similarity(&self, old: usize, new: Option<usize>) -> usize {
        let Some(new) = new else { return 0 };
        let before = &self.old.fingerprints[old];
        let after = &self.new.fingerprints[new];
        usize::from(before.transform == after.transform)
            + usize::from(before.rest == after.rest)
            + usize::from(before.referrers == after.referrers)
    }

    /// When an exact copy was put beside an entity, it does not matter which of the two is called the copy.
    fn are_interchangeable(&self, old: usize, new: [usize; 2]) -> bool {
        let original = &self.old.fingerprints[old];
        let is_plain_copy = |copy: &Fingerprint| copy.subtree == original.subtree && !copy.is_referred_into;
        !original.is_referred_into && new.iter().all(|&new| is_plain_copy(&self.new.fingerprints[new]))
    }

    /// Aligns each stretch between two siblings that are paired and in order.
    fn pair_between_pairs(&mut self, old_parent: Option<usize>, mut old: &[usize], mut new: &[usize]) {
        for kept in self.pairing.kept_children(self.trees(), old_parent) {
            if !kept.is_in_order {
                continue;
            }
            let (old_stretch, old_rest) = old.split_at(old.partition_point(|&child| child <= kept.old));
            let (new_stretch, new_rest) = new.split_at(new.partition_point(|&child| child <= kept.new));
            self.pair_stretch(old_stretch, new_stretch);
            old = old_rest;
            new = new_rest;
        }
        self.pair_stretch(old, new);
    }

    fn pair_stretch(&mut self, old: &[usize], new: &[usize]) {
        if !self.have_candidates(old, new) {
            return;
        }
        match self.align_siblings(old, new) {
            Some(aligned) => self.pair_aligned(&aligned),
            None => self.pair_namesakes_in_order(old, new),
        }
    }

    /// The last resort, for thousands of edited siblings: the nth of a name with the nth of that name.
    fn pair_namesakes_in_order(&mut self, old: &[usize], new: &[usize]) {
        let old_names = self.old.keyed(old, |it| it.name).filter(|&(old, _)| self.pairing.to_new[old].is_none());
        let new_names = self.new.keyed(new, |it| it.name).filter(|&(new, _)| self.pairing.to_old[new].is_none());
        for (old_group, new_group) in group_by_key(old_names, new_names) {
            for &old in &old_group {
                self.flag_ambiguous(old);
            }
            for (old, new) in old_group.into_iter().zip(new_group) {
                self.pair(old, new);
            }
        }
    }
}
