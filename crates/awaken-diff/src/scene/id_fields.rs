//! Which fields of unknown meaning hold entity ids, judged by how they behaved when a side renumbered.

use foldhash::{HashMap, HashSet};

use super::facts::Link;
use super::matching::Matching;
use super::tree::Tree;

/// One value can follow a renumbering by chance, as a count that goes up by one does.
const VALUES_THAT_PROVE: usize = 2;

#[derive(Default)]
pub(super) struct IdFields {
    evidence: HashMap<u64, Evidence>,
    with_fractions: HashSet<u64>,
}

#[derive(Default)]
struct Evidence {
    /// The base's values that changed to their entity's new id.
    followed: HashSet<i64>,
    /// Whether a value seemed to do so, if only between entities whose pairing is in doubt.
    is_suspected: bool,
    /// Whether a value stayed although its entity got another id.
    is_contradicted: bool,
}

impl IdFields {
    pub(super) fn observe(&mut self, old: &Tree, new: &Tree, matching: &Matching) {
        self.with_fractions.extend([old, new].iter().flat_map(|tree| &tree.facts).flat_map(|facts| &facts.fractions));
        for (from, to) in matching.pairs() {
            for before in old.facts[from].links.iter().filter(|link| !link.is_declared) {
                let after = new.facts[to].link_at(&before.pointer).filter(|after| after.field == before.field);
                let Some((after, target)) = after.zip(old.target(before)) else { continue };
                let names_the_same = matching.to_new[target].is_some_and(|target| new.target(after) == Some(target));
                let is_sure = !matching.is_doubtful[from] && !matching.is_doubtful[target];
                let evidence = self.evidence.entry(before.field).or_default();
                if before.value == after.value {
                    evidence.is_contradicted |= is_sure && !names_the_same;
                } else if names_the_same {
                    evidence.is_suspected = true;
                    evidence.followed.extend(is_sure.then_some(before.value));
                }
            }
        }
    }

    pub(super) fn is_reference(&self, link: &Link) -> bool {
        let is_proof = |evidence: &Evidence| evidence.followed.len() >= VALUES_THAT_PROVE && !evidence.is_contradicted;
        link.is_declared || self.evidence(link).is_some_and(is_proof)
    }

    /// Whether it is neither known to be a reference nor known to be none.
    pub(super) fn is_unsure(&self, link: &Link) -> bool {
        !self.is_reference(link) && !self.with_fractions.contains(&link.field)
    }

    /// Whether its value may have changed only by renumbering, so that it says nothing about which entity holds it.
    pub(super) fn is_suspected(&self, link: &Link) -> bool {
        self.evidence(link).is_some_and(|evidence| evidence.is_suspected)
    }

    fn evidence(&self, link: &Link) -> Option<&Evidence> {
        self.evidence.get(&link.field).filter(|_| !self.with_fractions.contains(&link.field))
    }
}
