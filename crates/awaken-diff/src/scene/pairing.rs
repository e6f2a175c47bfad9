//! The result of matching two versions of a scene.
//!
//! Invariant: `to_new` and `to_old` are each other's inverse.

use super::fingerprint::Fingerprint;
use super::tree::Tree;
use crate::sequence::longest_increasing;

pub(super) struct Pairing {
    /// For each old entity, its partner; `None` if it was removed.
    pub(super) to_new: Vec<Option<usize>>,
    /// For each new entity, its partner; `None` if it was added.
    pub(super) to_old: Vec<Option<usize>>,
    /// For each old entity, whether another pairing would explain what became of it as well.
    pub(super) is_ambiguous: Vec<bool>,
    /// For each old entity, whether the only such pairing has it renamed, and its partner a new namesake.
    pub(super) is_only_possibly_renamed: Vec<bool>,
    /// For each new entity. A merge finds by these what both sides added.
    pub(super) new_fingerprints: Vec<Fingerprint>,
}

/// A paired entity whose parent is the same in both versions.
#[derive(Clone, Copy)]
pub(super) struct KeptChild {
    pub(super) old: usize,
    pub(super) new: usize,
    /// False for the fewest siblings whose moves explain the new order.
    pub(super) is_in_order: bool,
}

impl Pairing {
    /// Each old entity that has a partner, with that partner.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.to_new.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
    }

    /// What an old parent became, if it has a partner. The scene itself, `None`, stays the scene.
    pub(super) fn new_parent(&self, parent: Option<usize>) -> Option<Option<usize>> {
        match parent {
            Some(parent) => self.to_new[parent].map(Some),
            None => Some(None),
        }
    }

    /// The inverse of [`new_parent`](Self::new_parent).
    pub(super) fn old_parent(&self, parent: Option<usize>) -> Option<Option<usize>> {
        match parent {
            Some(parent) => self.to_old[parent].map(Some),
            None => Some(None),
        }
    }

    pub(super) fn keeps_parent(&self, [old_tree, new_tree]: [&Tree; 2], old: usize, new: usize) -> bool {
        self.new_parent(old_tree.parent(old)) == Some(new_tree.parent(new))
    }

    /// The children of an old parent that are still its children, in their old order.
    pub(super) fn kept_children(&self, trees: [&Tree; 2], parent: Option<usize>) -> Vec<KeptChild> {
        let pairs = trees[0].children(parent).iter().filter_map(|&old| Some((old, self.to_new[old]?)));
        let (old, new): (Vec<_>, Vec<_>) = pairs.filter(|&(old, new)| self.keeps_parent(trees, old, new)).unzip();
        let in_order = longest_increasing(&new);
        (0..old.len()).map(|nth| KeptChild { old: old[nth], new: new[nth], is_in_order: in_order[nth] }).collect()
    }
}
