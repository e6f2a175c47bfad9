//! Fingerprints of whole entities and subtrees, in which a link counts as what it points at.

use crate::scene::facts::Link;
use crate::scene::tree::Tree;
use crate::value::hash;

#[derive(Clone, Copy, Default)]
pub(in crate::scene) struct Print {
    pub(super) name: u64,
    pub(super) transform: u64,
    /// The content, Transform aside.
    pub(super) rest: u64,
    /// Everything but the name and the children.
    pub(super) content: u64,
    /// The content and the children.
    pub(super) body: u64,
    /// The name, the content and the children.
    pub(in crate::scene) subtree: u64,
    /// Who refers to it; 0 for nobody.
    pub(super) referrers: u64,
    /// Whether anything refers to it or to one of its descendants.
    pub(super) is_referred_into: bool,
}

/// How a link counts.
pub(super) enum Reading {
    /// As this, whatever its number, and as a reference to its target.
    Reference(u64),
    Number,
}

pub(super) fn prints_of(tree: &Tree, read: impl Fn(&Link) -> Reading) -> Vec<Print> {
    let mut prints = vec![Print::default(); tree.len()];
    for &entity in tree.top_down.iter().rev() {
        let facts = &tree.facts[entity];
        let mut rest = facts.rest;
        for link in &facts.links {
            let Reading::Reference(meaning) = read(link) else {
                rest = hash((rest, link.value));
                continue;
            };
            rest = hash((rest, meaning, true));
            if let Some(target) = tree.target(link) {
                prints[target].referrers = prints[target].referrers.wrapping_add(hash((facts.name, link.field)));
            }
        }
        let content = hash((facts.transform, rest));
        let body = tree.children(Some(entity)).iter().fold(content, |body, &child| hash((body, prints[child].subtree)));
        let (name, transform) = (facts.name, facts.transform);
        prints[entity] = Print { name, transform, rest, content, body, subtree: hash((name, body)), ..prints[entity] };
    }
    for &entity in tree.top_down.iter().rev() {
        let below = tree.children(Some(entity)).iter().any(|&child| prints[child].is_referred_into);
        prints[entity].is_referred_into = below || prints[entity].referrers != 0;
    }
    prints
}
