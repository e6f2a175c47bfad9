//! Which entity of one version of a scene is which entity of another.
//!
//! Evidence is used strongest first: [`unique`] content, then [`siblings`] under paired parents, then [`leftovers`].
//! Every step takes time near linear in the entities, and none recurses.
//!
//! Invariant: an old entity whose fate another pairing would explain as well is marked doubtful, by the step that chose
//! or by [`doubts`]. A merge builds on no doubtful pair.

mod doubts;
mod leftovers;
mod prints;
mod rows;
mod siblings;
mod unique;

use prints::{Print, Reading, prints_of};

use super::facts::Link;
use super::id_fields::IdFields;
use super::tree::Tree;
use crate::core::internal::parallel;
use crate::sequence::in_order;

pub(super) struct Matching {
    pub(super) to_new: Vec<Option<usize>>,
    pub(super) to_old: Vec<Option<usize>>,
    /// For each old entity.
    pub(super) is_doubtful: Vec<bool>,
    pub(super) new_prints: Vec<Print>,
}

impl Matching {
    pub(super) fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.to_new.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)))
    }

    /// What an old parent became; the scene itself stays the scene.
    fn new_parent(&self, parent: Option<usize>) -> Option<Option<usize>> {
        parent.map_or(Some(None), |parent| self.to_new[parent].map(Some))
    }

    pub(super) fn keeps_parent(&self, trees: [&Tree; 2], (old, new): (usize, usize)) -> bool {
        self.new_parent(trees[0].parent(old)) == Some(trees[1].parent(new))
    }

    /// The children that stayed under an old parent, each with its partner and whether it kept its order.
    pub(super) fn staying_children(&self, trees: [&Tree; 2], parent: Option<usize>) -> Vec<(usize, usize, bool)> {
        let pairs = trees[0].children(parent).iter().filter_map(|&old| Some((old, self.to_new[old]?)));
        let (old, new): (Vec<_>, Vec<_>) = pairs.filter(|&pair| self.keeps_parent(trees, pair)).unzip();
        in_order(&new).into_iter().enumerate().map(|(nth, kept)| (old[nth], new[nth], kept)).collect()
    }
}

/// Matches `base` with each of `sides`.
///
/// What a link means depends on the matching and the matching on what links mean, so there are two rounds: one that
/// ignores the links' values, and one that reads them by the first.
pub(super) fn match_versions<const N: usize>(base: &Tree, sides: [&Tree; N]) -> ([Matching; N], IdFields) {
    let blind = |tree| prints_of(tree, |_| Reading::Reference(0));
    let rough = for_each_side(|side| Matcher::run([base, sides[side]], [blind(base), blind(sides[side])]));
    let mut id_fields = IdFields::default();
    if sides.iter().chain([&base]).flat_map(|tree| &tree.facts).all(|facts| facts.links.is_empty()) {
        return (rough, id_fields);
    }
    sides.iter().zip(&rough).for_each(|(side, matching)| id_fields.observe(base, side, matching));

    let exact = for_each_side(|side| {
        let (new, rough) = (sides[side], &rough[side]);
        let sure = |old: usize| Some(old).filter(|&old| rough.to_new[old].is_some() && !rough.is_doubtful[old]);
        let old_prints = prints_of(base, |link| read(link, base, &id_fields, sure));
        let new_prints = prints_of(new, |link| read(link, new, &id_fields, |new| sure(rough.to_old[new]?)));
        Matcher::run([base, new], [old_prints, new_prints])
    });
    (exact, id_fields)
}

fn for_each_side<const N: usize>(work: impl Fn(usize) -> Matching + Send + Sync) -> [Matching; N] {
    let mut done = parallel::map(&std::array::from_fn::<_, N, _>(|side| side), |&side| work(side)).into_iter();
    std::array::from_fn(|side| done.next().unwrap_or_else(|| work(side)))
}

fn read(link: &Link, tree: &Tree, id_fields: &IdFields, identity: impl Fn(usize) -> Option<usize>) -> Reading {
    match tree.target(link) {
        Some(target) if id_fields.is_reference(link) => {
            Reading::Reference(identity(target).map_or(tree.facts[target].name, |old| old as u64))
        }
        Some(_) if id_fields.is_suspected(link) => Reading::Reference(0),
        _ => Reading::Number,
    }
}

/// One of the two versions, while it is matched.
#[derive(Clone, Copy)]
struct Version<'a> {
    tree: &'a Tree,
    prints: &'a [Print],
}

struct Matcher<'a> {
    old: Version<'a>,
    new: Version<'a>,
    found: Matching,
    /// The old entities paired by unique content, which hold whatever became of their parents.
    is_anchor: Vec<bool>,
    /// Paired old entities whose children have not been aligned.
    pending: Vec<usize>,
}

impl<'a> Matcher<'a> {
    fn run([old, new]: [&Tree; 2], [old_prints, new_prints]: [Vec<Print>; 2]) -> Matching {
        let mut matcher = Matcher {
            old: Version { tree: old, prints: &old_prints },
            new: Version { tree: new, prints: &new_prints },
            found: Matching {
                to_new: vec![None; old.len()],
                to_old: vec![None; new.len()],
                is_doubtful: vec![false; old.len()],
                new_prints: Vec::new(),
            },
            is_anchor: vec![false; old.len()],
            pending: Vec::new(),
        };
        let contested = matcher.pair_unique_content();
        matcher.pair_twins_by_children();
        matcher.pair_children(None, None);
        matcher.descend();
        matcher.pair_leftovers();
        matcher.raise_doubts(&contested);
        let found = matcher.found;
        Matching { new_prints, ..found }
    }

    fn trees(&self) -> [&'a Tree; 2] {
        [self.old.tree, self.new.tree]
    }

    fn are_free(&self, old: usize, new: usize) -> bool {
        self.found.to_new[old].is_none() && self.found.to_old[new].is_none()
    }

    /// Pairs two entities, unless one of them has a partner already.
    fn pair(&mut self, old: usize, new: usize) -> bool {
        let are_free = self.are_free(old, new);
        if are_free {
            (self.found.to_new[old], self.found.to_old[new]) = (Some(new), Some(old));
            self.pending.push(old);
        }
        are_free
    }

    fn doubt(&mut self, old: usize) {
        self.found.is_doubtful[old] = true;
    }

    /// Pairs what can be paired below the pairs made since the last call.
    fn descend(&mut self) {
        while let Some(old) = self.pending.pop() {
            self.pair_children(Some(old), self.found.to_new[old]);
        }
    }

    /// The old and the new entities that have no partner, from the top down.
    fn unpaired(&self) -> [Vec<usize>; 2] {
        [(self.old, &self.found.to_new), (self.new, &self.found.to_old)].map(|(version, partners)| {
            version.tree.top_down.iter().copied().filter(|&entity| partners[entity].is_none()).collect()
        })
    }
}

impl Version<'_> {
    /// Each of `entities` with its key.
    fn keyed(self, entities: &[usize], key: impl Fn(&Print) -> u64) -> impl Iterator<Item = (usize, u64)> {
        entities.iter().map(move |&entity| (entity, key(&self.prints[entity])))
    }

    /// Whether it holds enough to be recognised under another name.
    fn is_distinctive(self, entity: usize) -> bool {
        !self.tree.facts[entity].is_default
    }
}
