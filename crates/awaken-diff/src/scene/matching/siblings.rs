//! Pairing the children of two paired parents.

use super::{Matcher, Print};
use crate::sequence::{Alignments, align, group_by_key, unique_pairs};
use crate::value::hash;

/// What can set one sibling apart from all the others, the strongest first.
const KEYS: [fn(&Print) -> u64; 4] = [
    |print| print.subtree,
    |print| hash((print.name, print.transform)),
    |print| hash((print.name, print.rest)),
    |print| print.name,
];

impl Matcher<'_> {
    pub(super) fn pair_children(&mut self, old_parent: Option<usize>, new_parent: Option<usize>) {
        let (old, new) = (self.old.tree.children(old_parent), self.new.tree.children(new_parent));
        if !self.have_candidates(old, new) {
            return;
        }
        // Those that are known to have left or come have no part in it.
        let stays =
            |tree: &super::Tree, partner: Option<usize>, parent| partner.is_none_or(|it| tree.parent(it) == parent);
        let (mut old, mut new) = (old.to_vec(), new.to_vec());
        old.retain(|&child| stays(self.new.tree, self.found.to_new[child], new_parent));
        new.retain(|&child| stays(self.old.tree, self.found.to_old[child], old_parent));

        for key in KEYS {
            for (from, to) in unique_pairs(self.old.keyed(&old, key), self.new.keyed(&new, key)) {
                self.pair(from, to);
            }
            if !self.have_candidates(&old, &new) {
                return;
            }
        }
        if !self.pair_by_alignment(&old, &new) {
            self.pair_between_anchors(old_parent, &old, &new);
        }
    }

    fn have_candidates(&self, old: &[usize], new: &[usize]) -> bool {
        old.iter().any(|&old| self.found.to_new[old].is_none())
            && new.iter().any(|&new| self.found.to_old[new].is_none())
    }

    /// Returns false, having done nothing, when the lists differ too much.
    fn pair_by_alignment(&mut self, old: &[usize], new: &[usize]) -> bool {
        let old_token = |&old: &usize| self.found.to_new[old].map_or(self.old.prints[old].subtree, |_| old as u64);
        let new_token = |&new: &usize| self.found.to_old[new].map_or(self.new.prints[new].subtree, |old| old as u64);
        let tokens: (Vec<_>, Vec<_>) = (old.iter().map(old_token).collect(), new.iter().map(new_token).collect());
        let Some(Alignments { first, last }) =
            align(&tokens.0, &tokens.1, |from, to| self.may_edit(old[from], new[to]))
        else {
            return false;
        };
        let fates: Vec<_> = (old.iter().zip(first.into_iter().zip(last)))
            .map(|(&old, (first, last))| (old, [first, last].map(|place| place.map(|place| new[place]))))
            .collect();
        // Between two pairs that both alignments have, either can be followed.
        for stretch in fates.split_inclusive(|(_, [first, last])| first.is_some() && first == last) {
            self.follow_the_likelier(stretch);
        }
        true
    }

    fn follow_the_likelier(&mut self, stretch: &[(usize, [Option<usize>; 2])]) {
        let likeness = |way: usize| -> usize {
            stretch.iter().filter_map(|&(old, fates)| Some(self.likeness(old, fates[way]?))).sum()
        };
        // Of equal readings, the one that changes the end of the list is what people mostly do.
        let removes = stretch.iter().any(|(_, fates)| fates.contains(&None));
        let way = usize::from((likeness(1), removes) > (likeness(0), !removes));
        let is_open = stretch.iter().any(|(_, [first, last])| first != last);
        for &(old, fates) in stretch {
            if self.found.to_new[old].is_some() {
                continue;
            }
            let is_sure = match fates {
                [Some(first), Some(last)] => {
                    first == last || (!removes && self.are_interchangeable(old, [first, last]))
                }
                _ => !is_open,
            };
            self.found.is_doubtful[old] |= !is_sure;
            fates[way].map(|new| self.pair(old, new));
        }
    }

    fn likeness(&self, old: usize, new: usize) -> usize {
        let (old, new) = (&self.old.prints[old], &self.new.prints[new]);
        let alike = [old.transform == new.transform, old.rest == new.rest, old.referrers == new.referrers];
        alike.into_iter().filter(|&alike| alike).count()
    }

    /// When an exact copy was put beside an entity, it does not matter which of the two is called the copy.
    fn are_interchangeable(&self, old: usize, new: [usize; 2]) -> bool {
        let subtree = self.old.prints[old].subtree;
        !self.old.prints[old].is_referred_into
            && new.map(|new| &self.new.prints[new]).iter().all(|new| new.subtree == subtree && !new.is_referred_into)
    }

    fn may_edit(&self, old: usize, new: usize) -> bool {
        let (before, after) = (&self.old.prints[old], &self.new.prints[new]);
        let is_recognisable = || self.old.is_distinctive(old) || !self.old.tree.children(Some(old)).is_empty();
        self.are_free(old, new) && (before.name == after.name || (before.body == after.body && is_recognisable()))
    }

    /// Aligns each stretch between two siblings that are paired and in order.
    fn pair_between_anchors(&mut self, old_parent: Option<usize>, mut old: &[usize], mut new: &[usize]) {
        let anchors = self.found.staying_children(self.trees(), old_parent).into_iter().filter(|&(.., kept)| kept);
        for (from, to, _) in anchors.chain([(usize::MAX, usize::MAX, true)]) {
            let (old_gap, old_rest) = old.split_at(old.partition_point(|&child| child <= from));
            let (new_gap, new_rest) = new.split_at(new.partition_point(|&child| child <= to));
            if self.have_candidates(old_gap, new_gap) && !self.pair_by_alignment(old_gap, new_gap) {
                self.pair_in_turn(old_gap, new_gap);
            }
            (old, new) = (old_rest, new_rest);
        }
    }

    /// The last resort, for thousands of edited siblings: the nth of a name with the nth of that name.
    fn pair_in_turn(&mut self, old: &[usize], new: &[usize]) {
        let old_names = self.old.keyed(old, |print| print.name).filter(|&(old, _)| self.found.to_new[old].is_none());
        let new_names = self.new.keyed(new, |print| print.name).filter(|&(new, _)| self.found.to_old[new].is_none());
        for (old, new) in group_by_key(old_names, new_names) {
            old.iter().for_each(|&old| self.doubt(old));
            old.into_iter().zip(new).for_each(|(old, new)| _ = self.pair(old, new));
        }
    }
}
