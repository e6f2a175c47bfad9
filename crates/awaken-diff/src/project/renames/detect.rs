//! Which assets of one version another has under a new id.
//!
//! Only the features that no other record of the base has count for a record, so that the copy of one is not taken for
//! its neighbour. Equal or close content is enough where nothing rivals it; less than that needs references that moved.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::apply::{NewIds, renamed};
use super::features::{Features, content_fingerprint};
use super::uses::Uses;
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::core::Context;
use crate::project::records::Records;

/// A record that names a renamed one is equal only once that rename is known. Each round sees one level more.
const MAX_ROUNDS: usize = 4;
/// Of more equal records than this, none is told from the others.
const MAX_TWINS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::project) enum Purpose {
    /// Two empty scenes are equal too, since nothing is moved from one to the other.
    Diff,
    Merge,
}

#[derive(Default)]
pub(in crate::project) struct Renames {
    pub(in crate::project) new_ids: NewIds,
    /// The ids that both versions have, but perhaps for different assets.
    pub(super) in_doubt: BTreeSet<AssetId>,
}

pub(in crate::project) fn find_renames(
    old: &ProjectBundle,
    new: &ProjectBundle,
    purpose: Purpose,
    context: &Context,
) -> Renames {
    let mut renames = Renames::default();
    let mut current = old.clone();
    for _ in 0..MAX_ROUNDS {
        let found = find_once(&current, new, purpose, context);
        let settled: HashSet<_> = renames.new_ids.iter().map(|(asset, id)| AssetId::new(asset.table, id)).collect();
        renames.in_doubt = found.in_doubt.into_iter().filter(|asset| !settled.contains(asset)).collect();
        let mut all = renames.new_ids.clone();
        all.extend(found.new_ids.into_iter().filter(|(asset, _)| !settled.contains(asset)));
        if all.len() == renames.new_ids.len() {
            break;
        }
        let Ok((next, _)) = renamed(old, &all, context) else {
            all.retain(|asset, _| !renames.new_ids.contains_key(asset));
            renames.in_doubt.extend(ids_in_both(&all, old, new));
            break;
        };
        (current, renames.new_ids) = (next, all);
    }
    renames
}

/// The ids that change hands in `new_ids`, and so would pass for edited if those renames were not followed.
pub(super) fn ids_in_both(new_ids: &NewIds, old: &ProjectBundle, new: &ProjectBundle) -> Vec<AssetId> {
    let involved = new_ids.iter().flat_map(|(asset, id)| [asset.clone(), AssetId::new(asset.table, id)]);
    involved.filter(|asset| old.contains(asset) && new.contains(asset)).collect()
}

fn find_once(old: &ProjectBundle, new: &ProjectBundle, purpose: Purpose, context: &Context) -> Renames {
    let uses = LazyCell::new(|| Uses::between(old, new, context));
    let mut renames = Renames::default();
    // A companion has the id of its owner, and is renamed only with that.
    for &table in Table::ALL.iter().filter(|table| !table.is_companion()) {
        let (Some(before), Some(after)) = (Records::of(old, table), Records::of(new, table)) else { continue };
        let candidates = candidates(&before, &after, purpose);
        if candidates.is_empty() {
            continue;
        }
        let new_ids = choose(&candidates, [&before, &after], &uses);
        // An asset that kept its users was copied and then edited. Little refers to a scene, so that proves nothing.
        let is_vacated = |id: &&str| table.holds_scenes() || !uses.have_stayed(&AssetId::new(table, *id));
        let involved = candidates.iter().map(|it| it.from).filter(is_vacated).chain(candidates.iter().map(|it| it.to));
        let in_both = involved.filter(|id| before.get(id).is_some() && after.get(id).is_some());
        renames.in_doubt.extend(in_both.filter(|id| !new_ids.contains_key(id)).map(|id| AssetId::new(table, id)));
        renames.new_ids.extend(new_ids.into_iter().map(|(from, to)| (AssetId::new(table, from), to.to_owned())));
    }
    renames
}

/// How much the content says that one record is another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// Enough for doubt.
    Faint,
    /// Enough if the references moved too.
    Alike,
    /// Enough unless something speaks against it.
    Close,
}

struct Candidate<'a> {
    from: &'a str,
    to: &'a str,
    likeness: Likeness,
    /// Whether its content would hardly come about by editing another record.
    is_distinctive: bool,
}

/// The records of the older version, and which of them has each feature.
struct Originals {
    features: Vec<Features>,
    /// `None` for a feature that several have.
    owners: HashMap<u64, Option<usize>>,
    /// For each record, how many features it alone has.
    own_counts: Vec<usize>,
}

impl Originals {
    fn of(records: &Records<'_>) -> Originals {
        let features: Vec<_> =
            records.ids.iter().filter_map(|id| Some(Features::of(records.table, records.get(id)?))).collect();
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
        Originals { features, owners, own_counts }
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
fn candidates<'a>(old: &'a Records<'_>, new: &'a Records<'_>, purpose: Purpose) -> Vec<Candidate<'a>> {
    let has_changed = |id: &&str| old.get(id) != new.get(id);
    let [left, arrived] = [old, new].map(|it| Vec::from_iter(it.ids.iter().map(|id| &**id).filter(has_changed)));
    if left.is_empty() || arrived.is_empty() || (left.len() == 1 && left == arrived) {
        return Vec::new();
    }
    let originals = Originals::of(old);
    let positions: HashMap<_, _> = old.ids.iter().enumerate().map(|(position, id)| (&**id, position)).collect();
    let mut left = HashSet::from_iter(left);
    let mut newcomers = Vec::new();
    for id in arrived {
        let Some(record) = new.get(id).map(|record| Features::of(new.table, record)) else { continue };
        let (shared, _) = originals.shares(&record);
        let is_edit = positions.get(id).is_some_and(|position| {
            let count = shared.get(position).copied().unwrap_or(0);
            count > 0 && count * 2 >= originals.own_counts[*position] && shared.values().all(|&other| other <= count)
        });
        if is_edit {
            left.remove(id);
        } else {
            newcomers.push((id, record));
        }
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

/// The new id of each record that was certainly renamed.
fn choose<'a>(candidates: &[Candidate<'a>], [old, new]: [&Records<'_>; 2], uses: &Uses) -> HashMap<&'a str, &'a str> {
    let asset = |candidate: &Candidate<'_>| AssetId::new(old.table, candidate.from);
    let has_moved = |candidate: &Candidate<'_>| uses.have_moved_to(&asset(candidate), candidate.to);
    let likely: Vec<_> = candidates.iter().filter(|candidate| candidate.likeness > Likeness::Faint).collect();
    let mut chosen: Vec<_> = likely.iter().copied().filter(|candidate| has_moved(candidate)).collect();
    let is_unopposed = |it: &&Candidate<'_>| it.likeness == Likeness::Close && !uses.have_moved(&asset(it));
    chosen.extend(without_rivals(likely).into_iter().filter(is_unopposed));
    let mut chosen = without_rivals(chosen);
    loop {
        let (sources, targets): (HashSet<_>, HashSet<_>) = chosen.iter().map(|it| (it.from, it.to)).unzip();
        let count = chosen.len();
        chosen.retain(|candidate| {
            let is_free = old.get(candidate.to).is_none() || sources.contains(candidate.to);
            // Where the old id is still in use, the new record may be just a copy, made before an edit.
            let is_handed_on = has_moved(candidate) || (candidate.is_distinctive && targets.contains(candidate.from));
            is_free && (new.get(candidate.from).is_none() || (is_handed_on && !uses.have_stayed(&asset(candidate))))
        });
        if chosen.len() == count {
            return chosen.into_iter().map(|candidate| (candidate.from, candidate.to)).collect();
        }
    }
}

/// Those that share neither end with another.
fn without_rivals<'a, 'b>(mut candidates: Vec<&'a Candidate<'b>>) -> Vec<&'a Candidate<'b>> {
    let (mut from, mut to) = (HashMap::<_, usize>::default(), HashMap::<_, usize>::default());
    for candidate in &candidates {
        *from.entry(candidate.from).or_default() += 1;
        *to.entry(candidate.to).or_default() += 1;
    }
    candidates.retain(|candidate| from[candidate.from] == 1 && to[candidate.to] == 1);
    candidates
}
