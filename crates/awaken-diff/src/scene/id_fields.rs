//! Which fields of unknown meaning hold entity ids, judged by how they behaved when a side renumbered.
//!
//! Invariant: a field counts as a reference only if two distinct values followed their entities, none stayed behind,
//! and no entity holds a fraction there.

use foldhash::{HashMap, HashSet};

use super::pairing::Pairing;
use super::summary::Link;
use super::tree::Tree;

/// One value can follow a renumbering by chance, as a count that goes up by one does.
const MIN_FOLLOWED_VALUES: usize = 2;

#[derive(Default)]
pub(super) struct IdFields {
    evidence: HashMap<u64, Evidence>,
    with_fractions: HashSet<u64>,
}

#[derive(Default)]
struct Evidence {
    /// The base's values that changed to their entity's new id.
    followed: HashSet<i64>,
    /// Whether a value seemed to do so, if only between entities whose pairing is ambiguous.
    is_suspected: bool,
    /// Whether a value stayed although its entity got another id.
    is_contradicted: bool,
}

impl IdFields {
    pub(super) fn observe(&mut self, old: &Tree, new: &Tree, pairing: &Pairing) {
        for summary in old.summaries.iter().chain(&new.summaries) {
            self.with_fractions.extend(&summary.fractional_fields);
        }
        for (from, to) in pairing.pairs() {
            for before in old.summaries[from].links.iter().filter(|link| !link.is_declared) {
                let after = new.summaries[to].link_at(&before.pointer).filter(|after| after.field == before.field);
                let Some((after, target)) = after.zip(old.target(before)) else { continue };
                let names_the_same = pairing.to_new[target].is_some_and(|target| new.target(after) == Some(target));
                let is_certain = !pairing.is_ambiguous[from] && !pairing.is_ambiguous[target];
                let evidence = self.evidence.entry(before.field).or_default();
                if before.value == after.value {
                    evidence.is_contradicted |= is_certain && !names_the_same;
                } else if names_the_same {
                    evidence.is_suspected = true;
                    if is_certain {
                        evidence.followed.insert(before.value);
                    }
                }
            }
        }
    }

    pub(super) fn is_reference(&self, link: &Link) -> bool {
        let is_proof =
            |evidence: &Evidence| evidence.followed.len() >= MIN_FOLLOWED_VALUES && !evidence.is_contradicted;
        link.is_declared || self.evidence(link).is_some_and(is_proof)
    }

    /// Whether it is neither known to be a reference nor known to be none.
    pub(super) fn is_possible_id(&self, link: &Link) -> bool {
        !self.is_reference(link) && !self.with_fractions.contains(&link.field)
    }

    /// Whether its value may have changed only by renumbering, so that it says nothing about which entity holds it.
    pub(super) fn is_suspected(&self, link: &Link) -> bool {
        self.evidence(link).is_some_and(|evidence| evidence.is_suspected)
    }

    fn evidence(&self, link: &Link) -> Option<&Evidence> {
        if self.with_fractions.contains(&link.field) {
            return None;
        }
        self.evidence.get(&link.field)
    }
}
