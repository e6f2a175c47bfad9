//! Fingerprints of whole entities and subtrees, in which a link counts as what it points at.
//!
//! They are Merkle hashes, made from the leaves up. Invariant: renumbering a scene changes none of them, provided that
//! each id is read as a [`LinkMeaning::Reference`].

use super::summary::Link;
use super::tree::Tree;
use crate::value::hash;

#[derive(Clone, Copy, Default)]
pub(super) struct Fingerprint {
    pub(super) name: u64,
    /// Which components it has.
    pub(super) kind: u64,
    pub(super) transform: u64,
    /// Everything but the name, the Transform and the children.
    pub(super) rest: u64,
    /// `transform` and `rest`.
    pub(super) content: u64,
    /// `content` and the children's subtrees.
    pub(super) unnamed_subtree: u64,
    /// `name` and `unnamed_subtree`.
    pub(super) subtree: u64,
    /// The names and fields of the entities that refer to it; 0 for none.
    pub(super) referrers: u64,
    /// Whether anything refers to it or to one of its descendants.
    pub(super) is_referred_into: bool,
}

/// How a link counts in a fingerprint.
pub(super) enum LinkMeaning {
    /// As a reference to what this key stands for, whatever its number.
    Reference(u64),
    /// As the integer that it is.
    Number,
}

/// One for each entity of `tree`.
pub(super) fn fingerprints_of(tree: &Tree, meaning_of: impl Fn(&Link) -> LinkMeaning) -> Vec<Fingerprint> {
    let mut all = vec![Fingerprint::default(); tree.len()];
    for &entity in tree.top_down.iter().rev() {
        let summary = &tree.summaries[entity];
        let mut rest = summary.rest;
        for link in &summary.links {
            match meaning_of(link) {
                LinkMeaning::Number => rest = hash((rest, link.value)),
                LinkMeaning::Reference(key) => {
                    rest = hash((rest, key, true));
                    if let Some(target) = tree.target(link) {
                        all[target].referrers = all[target].referrers.wrapping_add(hash((summary.name, link.field)));
                    }
                }
            }
        }
        let content = hash((summary.transform, rest));
        let mut unnamed_subtree = content;
        for &child in tree.children(Some(entity)) {
            unnamed_subtree = hash((unnamed_subtree, all[child].subtree));
        }
        all[entity] = Fingerprint {
            name: summary.name,
            kind: summary.kind,
            transform: summary.transform,
            rest,
            content,
            unnamed_subtree,
            subtree: hash((summary.name, unnamed_subtree)),
            ..all[entity]
        };
    }
    for &entity in tree.top_down.iter().rev() {
        let below = tree.children(Some(entity)).iter().any(|&child| all[child].is_referred_into);
        all[entity].is_referred_into = below || all[entity].referrers != 0;
    }
    all
}
