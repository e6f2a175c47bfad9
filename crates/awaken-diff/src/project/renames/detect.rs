//! Which assets of one version another has under a new id.
//!
//! Equal or close content is enough where nothing rivals it; less than that needs references that moved.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::apply::{NewIds, Refused, renamed};
use super::candidates::{Candidate, Likeness, Purpose, candidates};
use super::uses::Uses;
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::core::Context;
use crate::project::records::Records;

/// A record that names a renamed one is equal only once that rename is known. Each round sees one level more.
const MAX_ROUNDS: usize = 4;

#[derive(Default)]
pub(in crate::project) struct Renames {
    pub(in crate::project) new_ids: NewIds,
    /// The ids that both versions have, but perhaps for different assets.
    pub(super) in_doubt: BTreeSet<AssetId>,
}

impl Renames {
    /// For a rename that is not followed: where either id changed hands, it would pass for edited.
    pub(super) fn doubt(&mut self, asset: AssetId, id: &str, old: &ProjectBundle, new: &ProjectBundle) {
        for involved in [AssetId::new(asset.table, id), asset] {
            if old.contains(&involved) && new.contains(&involved) {
                self.in_doubt.insert(involved);
            }
        }
    }
}

pub(in crate::project) fn find_renames(
    old: &ProjectBundle,
    new: &ProjectBundle,
    purpose: Purpose,
    context: &Context,
) -> Renames {
    let mut renames = Renames::default();
    let mut refused = NewIds::new();
    let mut current = old.clone();
    for _ in 0..MAX_ROUNDS {
        let found = find_once(&current, new, purpose, context);
        let settled: HashSet<_> = renames.new_ids.iter().map(|(asset, id)| AssetId::new(asset.table, id)).collect();
        renames.in_doubt = found.in_doubt.into_iter().filter(|asset| !settled.contains(asset)).collect();
        let known = renames.new_ids.len();
        let is_new = |asset: &AssetId| !settled.contains(asset) && !refused.contains_key(asset);
        renames.new_ids.extend(found.new_ids.into_iter().filter(|(asset, _)| is_new(asset)));
        if renames.new_ids.len() == known {
            break;
        }
        current = loop {
            match renamed(old, &renames.new_ids, context) {
                Ok((next, _)) => break next,
                Err(Refused(assets)) => refused.extend(assets.iter().filter_map(|it| renames.new_ids.remove_entry(it))),
            }
        };
    }
    for (asset, id) in refused {
        renames.doubt(asset, &id, old, new);
    }
    renames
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

/// The new id of each record that was certainly renamed.
fn choose<'a>(candidates: &[Candidate<'a>], [old, new]: [&Records<'_>; 2], uses: &Uses) -> HashMap<&'a str, &'a str> {
    let asset = |candidate: &Candidate<'_>| AssetId::new(old.table, candidate.from);
    let has_moved = |candidate: &Candidate<'_>| uses.have_moved_to(&asset(candidate), candidate.to);
    let likely: Vec<_> = candidates.iter().filter(|candidate| candidate.likeness > Likeness::Faint).collect();
    let mut chosen: Vec<_> = likely.iter().copied().filter(|candidate| has_moved(candidate)).collect();
    let is_unopposed = |it: &&Candidate<'_>| it.likeness == Likeness::Close && !uses.have_moved(&asset(it));
    chosen.extend(without_rivals(likely).into_iter().filter(is_unopposed));
    let chosen = without_rivals(chosen);
    let mut by_source: HashMap<_, _> = chosen.iter().map(|&it| (it.from, it)).collect();
    let mut by_target: HashMap<_, _> = chosen.iter().map(|&it| (it.to, it)).collect();
    let mut unchecked = chosen;
    while let Some(candidate) = unchecked.pop() {
        let Candidate { from, to, .. } = *candidate;
        let is_free = old.get(to).is_none() || by_source.contains_key(to);
        // Where the old id is still in use, the new record may be just a copy, made before an edit.
        let is_handed_on = has_moved(candidate) || (candidate.is_distinctive && by_target.contains_key(from));
        let is_vacated = new.get(from).is_none() || (is_handed_on && !uses.have_stayed(&asset(candidate)));
        if !(is_free && is_vacated) && by_source.remove(from).is_some() {
            by_target.remove(to);
            // Its neighbours in a chain of renames relied on it.
            unchecked.extend(by_source.get(to).into_iter().chain(by_target.get(from)));
        }
    }
    by_source.into_iter().map(|(from, candidate)| (from, candidate.to)).collect()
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
