//! Which entity of one version of a scene is which entity of another.
//!
//! The matching is greedy, as GumTree's is: evidence is used strongest first, and no pair is undone.
//!
//! 1. [`unique`]: content that one entity of each version has and no other, and the parents that such pairs identify.
//! 2. [`siblings`]: the children of paired parents, from the top down.
//! 3. [`moved`] and [`renames`]: what was moved or renamed, among the rest.
//! 4. [`ambiguity`] and [`rows`] pair nothing. They look for other readings of the result.
//!
//! They go by fingerprints, and where those differ by [`likeness`].
//!
//! Every step takes time near linear in the entities, and none recurses.
//!
//! Invariant: an old entity whose fate another pairing would explain as well is flagged ambiguous, by the step that
//! chose or by the last. A merge builds on no ambiguous pair.

mod ambiguity;
mod likeness;
mod matcher;
mod moved;
mod renames;
mod rows;
mod siblings;
mod unique;
mod unmatched;

use self::matcher::Matcher;
use super::fingerprint::{Fingerprint, LinkMeaning, fingerprints_of};
use super::id_fields::IdFields;
use super::pairing::Pairing;
use super::summary::Link;
use super::tree::Tree;
use crate::core::internal::parallel;

/// Matches `base` with each of `sides`.
///
/// What a link means depends on the pairing and the pairing on what links mean, so there are two rounds: one that
/// ignores the links' values, and one that reads them by the first.
pub(super) fn match_versions<const N: usize>(base: &Tree, sides: [&Tree; N]) -> ([Pairing; N], IdFields) {
    let mut id_fields = IdFields::of(base, &sides);
    let rough = map_sides(|side| match_ignoring_links(base, sides[side]));
    if !base.has_links() && !sides.iter().any(|side| side.has_links()) {
        return (rough, id_fields);
    }
    for (side, pairing) in sides.iter().zip(&rough) {
        id_fields.observe(base, side, pairing);
    }
    let exact = map_sides(|side| match_reading_links(base, sides[side], &rough[side], &id_fields));
    (exact, id_fields)
}

/// `work` of each side's number, in parallel.
fn map_sides<const N: usize>(work: impl Fn(usize) -> Pairing + Send + Sync) -> [Pairing; N] {
    let sides: [usize; N] = std::array::from_fn(|side| side);
    let pairings = parallel::map(&sides, |&side| work(side));
    // There is one result for each side, but only an array's `map` can tell the compiler so.
    pairings.try_into().unwrap_or_else(|_| sides.map(work))
}

fn match_ignoring_links(old: &Tree, new: &Tree) -> Pairing {
    let fingerprints = |tree| fingerprints_of(tree, |_| LinkMeaning::Reference(0));
    let (old_fingerprints, new_fingerprints) = parallel::join(|| fingerprints(old), || fingerprints(new));
    match_trees(old, &old_fingerprints, new, new_fingerprints)
}

fn match_reading_links(old: &Tree, new: &Tree, rough: &Pairing, id_fields: &IdFields) -> Pairing {
    let if_certain = |old: usize| (rough.to_new[old].is_some() && !rough.is_ambiguous[old]).then_some(old);
    let (old_fingerprints, new_fingerprints) = parallel::join(
        || fingerprints_of(old, |link| meaning_of(link, old, id_fields, if_certain)),
        || fingerprints_of(new, |link| meaning_of(link, new, id_fields, |entity| if_certain(rough.to_old[entity]?))),
    );
    match_trees(old, &old_fingerprints, new, new_fingerprints)
}

/// A reference counts as the old entity that `identity` gives for its target, or else as the target's name.
fn meaning_of(
    link: &Link,
    tree: &Tree,
    id_fields: &IdFields,
    identity: impl Fn(usize) -> Option<usize>,
) -> LinkMeaning {
    match tree.target(link) {
        Some(target) if id_fields.is_reference(link) => {
            LinkMeaning::Reference(identity(target).map_or(tree.summaries[target].name, |old| old as u64))
        }
        Some(_) if id_fields.is_suspected(link) => LinkMeaning::Reference(0),
        _ => LinkMeaning::Number,
    }
}

fn match_trees(
    old: &Tree,
    old_fingerprints: &[Fingerprint],
    new: &Tree,
    new_fingerprints: Vec<Fingerprint>,
) -> Pairing {
    let mut matcher = Matcher::new(old, old_fingerprints, new, &new_fingerprints);
    let contested = matcher.pair_unique_content();
    matcher.pair_duplicates_by_children();
    matcher.pair_children(None, None);
    matcher.pair_descendants();
    matcher.pair_moved_and_renamed();
    matcher.flag_ambiguities(&contested);
    let pairing = matcher.pairing;
    Pairing { new_fingerprints, ..pairing }
}
