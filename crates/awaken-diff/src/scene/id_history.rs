//! The evidence of many edits, weighed for a description that lasts.
//!
//! Each edit is judged as [`id_fields`](super::id_fields) judges a side of a merge. But a merge judges anew each time
//! and a description is never asked again, and a long history has its slips. So one id that leads nowhere does not make
//! a field a number here, and many edits outweigh one that disagrees.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::id_fields::{MIN_WITNESSES, Verdict};
use super::matching::match_versions;
use super::pairing::Pairing;
use super::tree::Tree;
use crate::core::internal::NO_ENTITY;
use crate::core::json::Place;
use crate::core::{Registry, Scene};

/// How many edits in which a field followed outweigh one that left it stale.
const EDITS_PER_SLIP: usize = 10;
/// How many edits in which a field stayed outweigh one in which a single value followed, as a count may by going up.
const EDITS_PER_CHANCE: usize = 3;

/// The integers of unknown meaning in one version of a scene.
pub(crate) struct SceneLinks(Option<Tree>);

#[derive(Clone, Copy)]
pub(crate) struct PossibleId {
    pub(crate) field: u64,
    pub(crate) names_entity: bool,
}

impl SceneLinks {
    pub(crate) fn of(scene: &Scene) -> SceneLinks {
        SceneLinks(Tree::of(scene, &Registry::default()).map(|tree| tree.value))
    }

    /// The integer at `place` in the entity at this position, if it could be an id.
    pub(crate) fn at(&self, entity: usize, place: &Place<'_>) -> Option<PossibleId> {
        let tree = self.0.as_ref()?;
        let link = tree.summaries[entity].link_at(&place.to_string())?;
        Some(PossibleId { field: link.field, names_entity: tree.target(link).is_some() })
    }
}

#[derive(Default)]
pub(crate) struct IdHistory {
    fields: HashMap<u64, Record>,
    largest_id: u64,
}

#[derive(Default)]
struct Record {
    has_fraction: bool,
    has_named_entity: bool,
    /// Of the values that named no entity, the few that are farthest from any id.
    strays: BTreeSet<u64>,
    /// A few of the changes of a value to its entity's new id.
    followed: BTreeSet<(i64, i64)>,
    /// In how many edits a value followed its entity, or seemed to.
    edits_followed: usize,
    stayed: usize,
    edits_stayed: usize,
    /// A 0 that stays may stand for no entity, and the first entity is too seldom renumbered for counts to show it.
    has_zero_stayed: bool,
}

impl IdHistory {
    /// Adds what one version shows by itself.
    pub(crate) fn observe_version(&mut self, scene: &SceneLinks) {
        let Some(tree) = &scene.0 else { return };
        for (entity, summary) in tree.entities().iter().zip(&tree.summaries) {
            self.largest_id = self.largest_id.max(entity.id().map_or(0, |id| id.id().unsigned_abs()));
            for &field in &summary.fractional_fields {
                self.fields.entry(field).or_default().has_fraction = true;
            }
            for link in summary.links.iter().filter(|link| !link.is_declared) {
                let record = self.fields.entry(link.field).or_default();
                if tree.target(link).is_some() {
                    record.has_named_entity = true;
                } else if !NO_ENTITY.contains(&link.value) {
                    // A negative value comes after every other.
                    record.strays.insert(link.value.cast_unsigned());
                    if record.strays.len() > MIN_WITNESSES {
                        record.strays.pop_first();
                    }
                }
            }
        }
    }

    /// Adds what one edit shows.
    pub(crate) fn observe_change(&mut self, old: &SceneLinks, new: &SceneLinks) {
        self.observe_version(old);
        self.observe_version(new);
        let (Some(old), Some(new)) = (&old.0, &new.0) else { return };
        if !old.has_links() {
            return;
        }
        let ([pairing], id_fields) = match_versions(old, [new]);
        if !is_same_scene(old, new, &pairing) {
            return;
        }
        for (field, evidence) in id_fields.iter() {
            let record = self.fields.entry(field).or_default();
            record.followed.extend(&evidence.followed);
            while record.followed.len() > MIN_WITNESSES {
                record.followed.pop_last();
            }
            record.edits_followed += usize::from(evidence.is_suspected);
            record.stayed += evidence.stayed;
            record.edits_stayed += usize::from(evidence.stayed > 0);
            record.has_zero_stayed |= evidence.has_zero_stayed;
        }
    }

    /// The verdict on several fields that are to be described as one, such as the members of a map.
    pub(crate) fn verdict(&self, fields: &BTreeSet<u64>) -> Verdict {
        let records: Vec<&Record> = self.records(fields).collect();
        let witnesses: BTreeSet<_> = records.iter().flat_map(|record| &record.followed).collect();
        if !records.is_empty() && records.iter().all(|record| record.is_number(self.largest_id)) {
            Verdict::Number
        } else if witnesses.len() >= MIN_WITNESSES && records.iter().all(|record| record.follows()) {
            Verdict::Reference
        } else {
            Verdict::Unknown
        }
    }

    /// The smallest id that a value was seen to follow from.
    pub(crate) fn smallest_followed(&self, fields: &BTreeSet<u64>) -> Option<i64> {
        self.records(fields).filter_map(|record| Some(record.followed.first()?.0)).min()
    }

    /// Why the verdict is unknown.
    pub(crate) fn doubt(&self, fields: &BTreeSet<u64>) -> &'static str {
        let has_followed = self.records(fields).any(|record| record.edits_followed > 0);
        let has_stayed = self.records(fields).any(|record| record.stayed > 0 || record.has_fraction);
        match (has_followed, has_stayed) {
            (true, true) => "some of its values followed a renumbered entity, and some did not",
            (true, false) => "it followed a renumbered entity, but too seldom to be sure",
            (false, true) => "it stayed when an entity was renumbered, but too seldom to be sure",
            (false, false) => "it could hold entity ids, and no renumbering was seen that would tell",
        }
    }

    fn records(&self, fields: &BTreeSet<u64>) -> impl Iterator<Item = &Record> {
        fields.iter().filter_map(|field| self.fields.get(field))
    }
}

impl Record {
    fn follows(&self) -> bool {
        let outweighs = self.edits_followed >= self.edits_stayed * EDITS_PER_SLIP;
        !self.followed.is_empty() && outweighs && !self.has_zero_stayed && !self.has_fraction
    }

    fn is_number(&self, largest_id: u64) -> bool {
        if self.followed.len() >= MIN_WITNESSES {
            return false;
        }
        // An id that was left behind in a scene that has shrunk is not far above the others.
        let far = self.strays.iter().filter(|&&stray| stray / 2 > largest_id).count();
        let is_shown = far + self.stayed >= MIN_WITNESSES || (far > 0 && !self.has_named_entity);
        self.has_fraction || (is_shown && self.edits_stayed >= self.edits_followed * EDITS_PER_CHANCE)
    }
}

/// One file can hold one level and then another, whose entities are paired by chance.
fn is_same_scene(old: &Tree, new: &Tree, pairing: &Pairing) -> bool {
    let namesakes = pairing.pairs().filter(|&(from, to)| old.summaries[from].name == new.summaries[to].name);
    2 * namesakes.count() > old.len().min(new.len())
}
