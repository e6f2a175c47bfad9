//! The entities of one scene that a path names.
//!
//! Invariant: each step visits an entity at most once, so a path takes time linear in the scene.

use std::borrow::Cow;

use awaken_core::SceneTree;
use awaken_core::internal::{PathStep, split_path};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::names::NameIndex;
use crate::pattern::matches_parts;

/// How names are compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Exact,
    /// An `é` matches whether it is one code point or two.
    Normalized,
}

impl Spelling {
    pub(super) fn apply(self, text: &str) -> Cow<'_, str> {
        if self == Spelling::Exact || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
    }
}

/// Steps that start at the top of a scene.
pub(super) struct PathPattern {
    steps: Vec<PathStep>,
    spelling: Spelling,
}

impl PathPattern {
    /// A name alone matches at any depth. A leading `/` holds it to the top.
    pub(super) fn new(text: &str, spelling: Spelling) -> PathPattern {
        if let Some(from_top) = text.strip_prefix('/') {
            return PathPattern::from_top(from_top, spelling);
        }
        let mut pattern = PathPattern::from_top(text, spelling);
        if let [PathStep::Name { .. }] = pattern.steps[..] {
            pattern = pattern.at_any_depth();
        }
        pattern
    }

    pub(super) fn from_top(text: &str, spelling: Spelling) -> PathPattern {
        PathPattern { steps: split_path(&spelling.apply(text)), spelling }
    }

    /// Every entity with exactly this name, in which nothing has a special meaning.
    pub(super) fn named(name: &str, spelling: Spelling) -> PathPattern {
        let step = PathStep::Name { parts: vec![spelling.apply(name).into_owned()], ordinal: None };
        PathPattern { steps: vec![step], spelling }.at_any_depth()
    }

    pub(super) fn at_any_depth(mut self) -> PathPattern {
        self.steps.insert(0, PathStep::AnyDepth);
        self
    }

    /// In list order. `names` only spares scanning.
    pub(super) fn matches(&self, tree: &SceneTree, names: Option<&NameIndex>) -> Vec<usize> {
        let names = names.filter(|_| self.spelling == Spelling::Exact);
        // `None` is the scene itself, whose children are the roots.
        let mut reached = vec![None];
        let mut steps = &self.steps[..];
        if let [PathStep::AnyDepth | PathStep::Elided(_), PathStep::Name { parts, ordinal }, rest @ ..] = steps
            && let Some(found) = names.and_then(|names| names.anywhere(parts, *ordinal))
        {
            reached = found.into_iter().map(Some).collect();
            steps = rest;
        }
        for (position, step) in steps.iter().enumerate() {
            let is_last = position + 1 == steps.len();
            reached = match step {
                PathStep::Name { parts, ordinal }
                    if let Some(found) = names.and_then(|names| names.under(&reached, parts, *ordinal)) =>
                {
                    found.into_iter().map(Some).collect()
                }
                PathStep::Name { parts, ordinal } => {
                    let is_named = |&child: &usize| {
                        matches_parts(parts, &self.spelling.apply(&tree.entities()[child].name()))
                            && ordinal.is_none_or(|ordinal| tree.ordinal(child).unwrap_or(1) == ordinal)
                    };
                    children(tree, &reached).filter(is_named).map(Some).collect()
                }
                PathStep::AnyDepth if !is_last => with_descendants(tree, reached),
                PathStep::AnyDepth | PathStep::Elided(_) => {
                    with_descendants(tree, children(tree, &reached).map(Some).collect())
                }
            };
        }
        let mut entities: Vec<usize> = reached.into_iter().flatten().collect();
        if let Some(PathStep::Elided(ordinal)) = self.steps.first() {
            let is_meant = |entity| ordinal.is_none_or(|ordinal| tree.elided_ordinal(entity).unwrap_or(1) == ordinal);
            entities.retain(|&entity| tree.is_elided(entity) && is_meant(entity));
        }
        entities.sort_unstable();
        entities
    }
}

fn children<'a>(tree: &'a SceneTree, parents: &'a [Option<usize>]) -> impl Iterator<Item = usize> {
    parents.iter().flat_map(|&parent| tree.children(parent)).copied()
}

fn with_descendants(tree: &SceneTree, mut reached: Vec<Option<usize>>) -> Vec<Option<usize>> {
    let mut is_reached = vec![false; tree.entities().len()];
    for &entity in reached.iter().flatten() {
        is_reached[entity] = true;
    }
    let mut next = 0;
    while let Some(&parent) = reached.get(next) {
        // Only its parent leads to a child, so it comes twice only if it was there at the start.
        reached.extend(tree.children(parent).iter().filter(|&&child| !is_reached[child]).map(|&child| Some(child)));
        next += 1;
    }
    reached
}
