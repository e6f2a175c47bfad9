//! Which fields of unknown meaning hold entity ids, judged by what they hold and by how they behaved in a renumbering.
//!
//! Whatever saves a scene gives each reference its target's new id. So the values of a reference field name an entity
//! each and follow it, and those of any other field do neither. Invariant: no single value decides a field by following
//! or by staying, since one edit can look like either.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::pairing::Pairing;
use super::summary::Link;
use super::tree::Tree;
use crate::core::internal::NO_ENTITY;

/// A count that goes up by one can seem to follow its entity, and a reference that is pointed at a neighbour to stay.
pub(super) const MIN_WITNESSES: usize = 2;

/// What the integers of one field are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Reference,
    Number,
    Unknown,
}

#[derive(Default)]
pub(super) struct IdFields {
    evidence: HashMap<u64, Evidence>,
}

#[derive(Default)]
pub(super) struct Evidence {
    has_fraction: bool,
    /// Whether a value was the id of no entity, and not for the reason that a side removed some.
    names_nothing: bool,
    /// Each change of a value to its entity's new id, as the old and the new value.
    pub(super) followed: HashSet<(i64, i64)>,
    /// Whether a value seemed to do so, if only between entities whose pairing is ambiguous.
    pub(super) is_suspected: bool,
    /// How many values stayed although their entity got another id.
    pub(super) stayed: usize,
    pub(super) has_zero_stayed: bool,
    /// Whether it holds ids, if the other scenes of the project show that.
    holds_ids_elsewhere: Option<bool>,
}

impl Evidence {
    fn verdict(&self) -> Verdict {
        let follows = self.followed.len() >= MIN_WITNESSES || self.holds_ids_elsewhere == Some(true);
        let stays = self.stayed >= MIN_WITNESSES || self.holds_ids_elsewhere == Some(false);
        if self.has_fraction {
            Verdict::Number
        } else if follows && self.stayed == 0 {
            Verdict::Reference
        } else if !self.is_suspected && (self.names_nothing || stays) {
            Verdict::Number
        } else {
            Verdict::Unknown
        }
    }
}

impl IdFields {
    /// What the versions show by their values alone.
    pub(super) fn of(base: &Tree, sides: &[&Tree]) -> IdFields {
        let mut fields = IdFields::default();
        for tree in [&base].into_iter().chain(sides) {
            for summary in &tree.summaries {
                for &field in &summary.fractional_fields {
                    fields.evidence.entry(field).or_default().has_fraction = true;
                }
                for link in summary.links.iter().filter(|link| !link.is_declared && !NO_ENTITY.contains(&link.value)) {
                    if tree.target(link).is_none() && base.target(link).is_none() {
                        fields.evidence.entry(link.field).or_default().names_nothing = true;
                    }
                }
            }
        }
        fields
    }

    /// Adds what became of each value from one version to another.
    pub(super) fn observe(&mut self, old: &Tree, new: &Tree, pairing: &Pairing) {
        for (from, to) in pairing.pairs() {
            let named_now = LazyCell::new(|| named_by(to, new));
            for before in old.summaries[from].links.iter().filter(|link| !link.is_declared) {
                let after = new.summaries[to].counterpart(before);
                let Some((after, old_target)) = after.zip(old.target(before)) else { continue };
                let Some(target) = pairing.to_new[old_target] else { continue };
                let named = new.target(after);
                let is_certain = !pairing.is_ambiguous[from] && !pairing.is_ambiguous[old_target];
                if before.value != after.value && named == Some(target) {
                    let evidence = self.evidence.entry(before.field).or_default();
                    evidence.is_suspected = true;
                    if is_certain {
                        evidence.followed.insert((before.value, after.value));
                    }
                } else if before.value == after.value && named != Some(target) && is_certain {
                    // In a list of neighbours, an insertion moves each id to the index of the next.
                    let has_moved_in_list = named_now.contains(&(before.field, target));
                    if !has_moved_in_list && !named.is_some_and(|named| may_succeed(named, target, new, pairing)) {
                        let evidence = self.evidence.entry(before.field).or_default();
                        evidence.stayed += 1;
                        evidence.has_zero_stayed |= before.value == 0;
                    }
                }
            }
        }
    }

    /// Adds the evidence of another scene.
    pub(super) fn add(&mut self, other: IdFields) {
        for (field, more) in other.evidence {
            let evidence = self.evidence.entry(field).or_default();
            evidence.has_fraction |= more.has_fraction;
            evidence.names_nothing |= more.names_nothing;
            evidence.followed.extend(more.followed);
            evidence.is_suspected |= more.is_suspected;
            evidence.stayed += more.stayed;
        }
    }

    /// Takes the project's word on whether a field of these versions holds ids, unless they speak against it.
    pub(super) fn adopt(&mut self, holds_ids: &HashMap<u64, bool>, versions: [&Tree; 3]) {
        if holds_ids.is_empty() {
            return;
        }
        for link in versions.iter().flat_map(|tree| &tree.summaries).flat_map(|summary| &summary.links) {
            if let Some(&holds_ids) = holds_ids.get(&link.field) {
                self.evidence.entry(link.field).or_default().holds_ids_elsewhere = Some(holds_ids);
            }
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (u64, &Evidence)> {
        self.evidence.iter().map(|(&field, evidence)| (field, evidence))
    }

    pub(super) fn verdict(&self, field: u64) -> Verdict {
        self.evidence.get(&field).map_or(Verdict::Unknown, Evidence::verdict)
    }

    pub(super) fn is_reference(&self, link: &Link) -> bool {
        link.is_declared || self.verdict(link.field) == Verdict::Reference
    }

    /// Whether it is neither known to be a reference nor known to be none.
    pub(super) fn is_possible_id(&self, link: &Link) -> bool {
        !link.is_declared && self.verdict(link.field) == Verdict::Unknown
    }

    /// Whether its value may have changed only by renumbering, so that it says nothing about which entity holds it.
    pub(super) fn is_suspected(&self, link: &Link) -> bool {
        self.evidence.get(&link.field).is_some_and(|evidence| evidence.is_suspected && !evidence.has_fraction)
    }
}

/// Each entity that one of the integers of `entity` could name, with that one's field.
fn named_by(entity: usize, tree: &Tree) -> HashSet<(u64, usize)> {
    tree.summaries[entity].links.iter().filter_map(|link| Some((link.field, tree.target(link)?))).collect()
}

/// Whether `entity` is a new parent for `target`, or a new twin just before it. Such a one takes over the target's id,
/// and often the references to it too.
fn may_succeed(entity: usize, target: usize, tree: &Tree, pairing: &Pairing) -> bool {
    let is_twin = || {
        let is_just_before = tree.parent(entity) == tree.parent(target) && tree.place(entity) + 1 == tree.place(target);
        is_just_before && tree.summaries[entity].kind == tree.summaries[target].kind
    };
    pairing.to_old[entity].is_none() && (tree.parent(target) == Some(entity) || is_twin())
}
