//! Which records of a table are like which of an older version, by their content alone.
//!
//! Only the features that no other record of the base has count for a record, so that the copy of one is not taken for
//! its neighbour.

use foldhash::{HashMap, HashSet};

use super::features::{Features, content_fingerprint};
use crate::assets::Table;
use crate::project::records::Records;

/// So many entities usually show that a scene is still itself, which saves reading all of every scene.
const SAMPLE_SIZE: usize = 256;
/// Of more equal records than this, none is told from the others.
const MAX_TWINS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::project) enum Purpose {
    /// Two empty scenes are equal too, since nothing is moved from one to the other.
    Diff,
    Merge,
}

/// How much the content says that one record is another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// Enough for doubt.
    Faint,
    /// Enough if the references moved too.
    Alike,
    /// Enough unless something speaks against it.
    Close,
}

pub(super) struct Candidate<'a> {
    pub(super) from: &'a str,
    pub(super) to: &'a str,
    pub(super) likeness: Likeness,
    /// Whether its content would hardly come about by editing another record.
    pub(super) is_distinctive: bool,
}

/// The records of the older version, and which of them has each feature.
struct Originals<'a> {
    positions: HashMap<&'a str, usize>,
    max_entities: usize,
    features: Vec<Features>,
    /// `None` for a feature that several have.
    owners: HashMap<u64, Option<usize>>,
    /// For each record, how many features it alone has.
    own_counts: Vec<usize>,
}

impl<'a> Originals<'a> {
    fn of(records: &'a Records<'_>, max_entities: usize) -> Originals<'a> {
        let positions = records.ids.iter().enumerate().map(|(position, id)| (&**id, position)).collect();
        let features: Vec<_> = records
            .ids
            .iter()
            .filter_map(|id| Some(Features::of(records.table, records.get(id)?, max_entities)))
            .collect();
        let mut owners = HashMap::default();
        for (position, record) in features.iter().enumerate() {
            for &part in &record.parts {
                owners.entry(part).and_modify(|owner| *owner = None).or_insert(Some(position));
            }
        }
        let mut own_counts = vec![0; features.len()];
        for &owner in owners.values().flatten() {
            own_counts[owner] += 1;
        }
        Originals { positions, max_entities, features, owners, own_counts }
    }

    /// Of the records `ids` of `new`, those that are the original of their id with edits, and the others.
    fn split<'i>(&self, new: &Records<'_>, ids: &[&'i str]) -> (Vec<&'i str>, Vec<(&'i str, Features)>) {
        let (mut edited, mut newcomers) = (Vec::new(), Vec::new());
        for &id in ids {
            let Some(record) = new.get(id) else { continue };
            let features = Features::of(new.table, record, self.max_entities);
            let (shared, _) = self.shares(&features);
            let is_edit = self.positions.get(id).is_some_and(|position| {
                let count = shared.get(position).copied().unwrap_or(0);
                count > 0 && count * 2 >= self.own_counts[*position] && shared.values().all(|&other| other <= count)
            });
            if is_edit {
                edited.push(id);
            } else {
                newcomers.push((id, features));
            }
        }
        (edited, newcomers)
    }

    /// For each original, how many of its own features `record` has; and how many it has that no original had.
    fn shares(&self, record: &Features) -> (HashMap<usize, usize>, usize) {
        let (mut shared, mut novel) = (HashMap::default(), 0);
        for part in &record.parts {
            match self.owners.get(part) {
                Some(Some(owner)) => *shared.entry(*owner).or_default() += 1,
                Some(None) => {}
                None => novel += 1,
            }
        }
        (shared, novel)
    }

    /// The originals that `record` may be, given those whose content is `equal` to its own.
    fn like(&self, record: &Features, equal: &[usize], table: Table, purpose: Purpose) -> HashMap<usize, Likeness> {
        let mut found = HashMap::default();
        let (shared, novel) = self.shares(record);
        for (&position, &count) in &shared {
            let (original, own) = (&self.features[position], self.own_counts[position]);
            let has_its_name = record.name.is_some_and(|name| self.owners.get(&name) == Some(&Some(position)));
            let is_mostly_it = count >= novel && shared.len() == 1;
            if count >= 3 && count * 4 >= own * 3 && is_mostly_it {
                found.insert(position, Likeness::Close);
            } else if table.holds_scenes() {
                // `entry` moves to a scene's replacement as well, so it cannot make up for content.
                found.extend((count * 2 >= own).then_some((position, Likeness::Faint)));
            } else if has_its_name || (count >= 2 && count * 2 > own && is_mostly_it && record.name == original.name) {
                found.insert(position, Likeness::Alike);
            } else if count * 2 >= own {
                found.insert(position, Likeness::Faint);
            }
        }
        let is_same = |position: usize| record.is_binary || self.features[position].name == record.name;
        let equal = if equal.len() > MAX_TWINS { &[] } else { equal };
        let is_unique = equal.iter().filter(|&&position| is_same(position)).count() == 1;
        for &position in equal {
            let likeness = if is_same(position) && is_unique && (!record.parts.is_empty() || purpose == Purpose::Diff) {
                Likeness::Close
            } else if is_same(position) || record.has_content() {
                Likeness::Alike
            } else {
                continue;
            };
            found.entry(position).and_modify(|known| *known = likeness.max(*known)).or_insert(likeness);
        }
        found
    }
}

/// Each pair of a record that is no longer under its id, and one under another id that is like it.
pub(super) fn candidates<'a>(old: &'a Records<'_>, new: &'a Records<'_>, purpose: Purpose) -> Vec<Candidate<'a>> {
    let mut left: HashSet<&str> = old.ids.iter().map(|id| &**id).filter(|id| old.get(id) != new.get(id)).collect();
    let has_arrived = |id: &&str| left.contains(id) || old.get(id).is_none();
    let arrived: Vec<&str> = new.ids.iter().map(|id| &**id).filter(has_arrived).collect();
    let is_one_edit = left.len() == 1 && arrived.len() == 1 && left.contains(arrived[0]);
    if left.is_empty() || arrived.is_empty() || is_one_edit {
        return Vec::new();
    }
    if new.table.holds_scenes() {
        let edited = Originals::of(old, SAMPLE_SIZE).split(new, &arrived).0.len();
        if edited == left.len() || edited == arrived.len() {
            return Vec::new();
        }
    }
    let originals = Originals::of(old, usize::MAX);
    let (edited, newcomers) = originals.split(new, &arrived);
    for id in edited {
        left.remove(id);
    }
    let mut candidates = Vec::new();
    if left.is_empty() || newcomers.is_empty() {
        return candidates;
    }
    let content = |records: &Records<'_>, id: &str| records.get(id).map(content_fingerprint);
    let mut by_content = HashMap::<_, Vec<_>>::default();
    for (position, id) in old.ids.iter().enumerate() {
        by_content.entry(content(old, id)).or_default().push(position);
    }
    for (to, record) in newcomers {
        let equal = by_content.get(&content(new, to)).map_or(&[][..], Vec::as_slice);
        let is_distinctive = record.is_binary || record.name.is_some() || new.table.holds_scenes();
        for (position, likeness) in originals.like(&record, equal, new.table, purpose) {
            let from = &*old.ids[position];
            if from != to && left.contains(from) {
                candidates.push(Candidate { from, to, likeness, is_distinctive });
            }
        }
    }
    candidates
}
