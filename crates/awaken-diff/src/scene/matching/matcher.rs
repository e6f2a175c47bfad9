//! The state that the steps of a matching share.
//!
//! Invariant: only [`Matcher::pair`] makes a pair, and only of two entities that have no partner.

use crate::scene::fingerprint::Fingerprint;
use crate::scene::pairing::Pairing;
use crate::scene::tree::Tree;

/// How far two positions may lie apart, in metres, and still be one position that went through a reparenting.
const POSITION_TOLERANCE: f64 = 1e-3;

/// One of the two versions, while it is matched.
#[derive(Clone, Copy)]
pub(super) struct Fingerprinted<'a> {
    pub(super) tree: &'a Tree,
    pub(super) fingerprints: &'a [Fingerprint],
}

impl Fingerprinted<'_> {
    /// Each of `entities` with its key.
    pub(super) fn keyed(
        self,
        entities: &[usize],
        key: impl Fn(&Fingerprint) -> u64,
    ) -> impl Iterator<Item = (usize, u64)> {
        entities.iter().map(move |&entity| (entity, key(&self.fingerprints[entity])))
    }

    /// Whether the entity holds enough to be recognised under another name.
    pub(super) fn is_distinctive(self, entity: usize) -> bool {
        !self.tree.summaries[entity].is_default
    }
}

pub(super) struct Matcher<'a> {
    pub(super) old: Fingerprinted<'a>,
    pub(super) new: Fingerprinted<'a>,
    pub(super) pairing: Pairing,
    /// For each old entity, whether it was paired by unique content, its own or its children's. Such a pair holds
    /// whatever became of its parent.
    pub(super) is_anchor: Vec<bool>,
    /// Paired old entities whose children have not been aligned.
    pub(super) pending: Vec<usize>,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(
        old: &'a Tree,
        old_fingerprints: &'a [Fingerprint],
        new: &'a Tree,
        new_fingerprints: &'a [Fingerprint],
    ) -> Matcher<'a> {
        Matcher {
            old: Fingerprinted { tree: old, fingerprints: old_fingerprints },
            new: Fingerprinted { tree: new, fingerprints: new_fingerprints },
            pairing: Pairing {
                to_new: vec![None; old.len()],
                to_old: vec![None; new.len()],
                is_ambiguous: vec![false; old.len()],
                is_only_possibly_renamed: vec![false; old.len()],
                new_fingerprints: Vec::new(),
            },
            is_anchor: vec![false; old.len()],
            pending: Vec::new(),
        }
    }

    pub(super) fn trees(&self) -> [&'a Tree; 2] {
        [self.old.tree, self.new.tree]
    }

    pub(super) fn are_unmatched(&self, old: usize, new: usize) -> bool {
        self.pairing.to_new[old].is_none() && self.pairing.to_old[new].is_none()
    }

    /// Pairs two entities, unless one of them has a partner already. Returns whether it did.
    pub(super) fn pair(&mut self, old: usize, new: usize) -> bool {
        if !self.are_unmatched(old, new) {
            return false;
        }
        self.pairing.to_new[old] = Some(new);
        self.pairing.to_old[new] = Some(old);
        self.pending.push(old);
        true
    }

    pub(super) fn flag_ambiguous(&mut self, old: usize) {
        self.pairing.is_ambiguous[old] = true;
    }

    /// The old entities that have no partner, from the top down.
    pub(super) fn unmatched_old(&self) -> Vec<usize> {
        self.old.tree.top_down.iter().copied().filter(|&old| self.pairing.to_new[old].is_none()).collect()
    }

    /// The new entities that have no partner, from the top down.
    pub(super) fn unmatched_new(&self) -> Vec<usize> {
        self.new.tree.top_down.iter().copied().filter(|&new| self.pairing.to_old[new].is_none()).collect()
    }

    /// The new entity that has more than half of those children of `old` that have a partner.
    pub(super) fn majority_parent(&self, old: usize) -> Option<usize> {
        let mut parents: Vec<_> = self.new_parents_of_children(old).collect();
        // A value that has the majority is also the median.
        parents.sort_unstable();
        let median = parents.get(parents.len() / 2).copied().flatten()?;
        (2 * self.shared_children(old, median) > parents.len()).then_some(median)
    }

    pub(super) fn has_same_world_position(&self, old: usize, new: usize) -> bool {
        let old = self.old.tree.world_matrix(old).translation();
        let new = self.new.tree.world_matrix(new).translation();
        [old.x - new.x, old.y - new.y, old.z - new.z].iter().all(|distance| distance.abs() <= POSITION_TOLERANCE)
    }

    /// Whether it was given another parent as an editor does it, with the Transform that keeps it where it stood.
    pub(super) fn is_reparented_in_place(&self, old: usize, new: usize) -> bool {
        let before = &self.old.fingerprints[old];
        let after = &self.new.fingerprints[new];
        let has_only_new_transform =
            before.name == after.name && before.rest == after.rest && before.transform != after.transform;
        has_only_new_transform
            && !self.pairing.keeps_parent(self.trees(), old, new)
            && self.has_same_world_position(old, new)
    }

    /// How many children of `old` have a partner that is a child of `new`.
    pub(super) fn shared_children(&self, old: usize, new: usize) -> usize {
        self.new_parents_of_children(old).filter(|&parent| parent == Some(new)).count()
    }

    fn new_parents_of_children(&self, old: usize) -> impl Iterator<Item = Option<usize>> {
        let partners = self.old.tree.children(Some(old)).iter().filter_map(|&child| self.pairing.to_new[child]);
        partners.map(|child| self.new.tree.parent(child))
    }
}
