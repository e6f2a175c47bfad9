//! The base of a merge whose sides have several newest common ancestors, as they do after each has merged the other.
//!
//! The ancestors are merged into one base. Where they conflict, no value is the base, since each side settled that
//! conflict itself. So both outcomes are kept, and a merge is clean only if it gives the same result from each.

use std::collections::BTreeMap;

use crate::change::{Change, DiffOptions};
use crate::conflict::{Conflict, ConflictKind, MergeOptions, Merged};
use crate::core::{Context, Outcome, Result};
use crate::location::Location;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};
use crate::version::{Version, diff, merge};

/// Says which side settles a conflict, if any does.
pub(crate) type Chooser<'a> = &'a dyn Fn(&Conflict) -> Option<Side>;

/// What two sides started from: one version, or two where their common ancestors conflict.
#[derive(Clone, Debug)]
pub struct MergeBase {
    first: Version,
    second: Option<Version>,
}

impl From<Version> for MergeBase {
    fn from(version: Version) -> MergeBase {
        MergeBase { first: version, second: None }
    }
}

impl MergeBase {
    /// A base that may be either version.
    pub fn either(first: Version, second: Version) -> MergeBase {
        MergeBase { first, second: Some(second) }
    }

    /// The base that two common ancestors make. `self` is what those two started from.
    pub fn merge_ancestors(&self, one: &MergeBase, other: &MergeBase, context: &Context) -> Result<MergeBase> {
        match (&one.first, &other.first) {
            (Version::Absent, _) => return Ok(other.clone()),
            (_, Version::Absent) => return Ok(one.clone()),
            _ => {}
        }
        let first = self.merge(&one.first, &other.first, &|_| None, context)?.value;
        if first.conflicts.is_empty() && one.second.is_none() && other.second.is_none() {
            return Ok(first.result.into());
        }
        let second = self.merge(one.last(), other.last(), &|_| Some(Side::Theirs), context)?.value;
        Ok(MergeBase::either(first.result, second.result))
    }

    /// Its one or two versions.
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        std::iter::once(&self.first).chain(&self.second)
    }

    fn last(&self) -> &Version {
        self.second.as_ref().unwrap_or(&self.first)
    }

    pub(crate) fn merge(
        &self,
        ours: &Version,
        theirs: &Version,
        choose: Chooser<'_>,
        context: &Context,
    ) -> Result<Outcome<Merged<Version>>> {
        let mut outcome = merge_choosing([&self.first, ours, theirs], choose, context)?;
        let Some(second) = &self.second else { return Ok(outcome) };
        let merged = &mut outcome.value;
        let open = merged.conflicts.iter().map(|conflict| (&*conflict.path, Side::Ours));
        let asked: BTreeMap<&str, Side> =
            open.chain(merged.settled.iter().map(|(it, side)| (&*it.path, *side))).collect();
        let changes = |old: &Version, new: &Version| -> Result<Vec<Change>> {
            let mut changes = diff(old, new, &DiffOptions::default(), context)?.value;
            changes.retain(|change| !is_asked(&change.path, &asked));
            Ok(changes)
        };
        let from_second = |side: Side| -> Result<Version> {
            let choose = |conflict: &Conflict| Some(asked.get(&*conflict.path).copied().unwrap_or(side));
            Ok(merge_choosing([second, ours, theirs], &choose, context)?.value.result)
        };
        let others = [from_second(Side::Ours)?, from_second(Side::Theirs)?];
        let mut disputed = changes(&merged.result, &others[0])?;
        disputed.extend(changes(&merged.result, &others[1])?);
        let Some(dispute) = disputed.first() else { return Ok(outcome) };

        // Where the results differ, one has our value and one has theirs. From their version as the base, ours is the change.
        let options = MergeOptions::default();
        let for_ours = merge(theirs, &merged.result, &others[0], &options, context)?.value.result;
        let for_theirs = merge(ours, &merged.result, &others[1], &options, context)?.value.result;
        let between = changes(&for_ours, &for_theirs)?;
        let conflict = conflict_over(between.first().unwrap_or(dispute), between.len().saturating_sub(1))?;
        let side = choose(&conflict);
        merged.result = side.unwrap_or(Side::Ours).pick(for_ours, for_theirs);
        match side {
            Some(side) => merged.settled.push((conflict, side)),
            None => merged.conflicts.push(conflict),
        }
        Ok(outcome)
    }
}

/// Whether a conflict is at `path`, or at a value that holds it.
fn is_asked(path: &str, asked: &BTreeMap<&str, Side>) -> bool {
    asked.contains_key(path) || path.match_indices('.').any(|(end, _)| asked.contains_key(&path[..end]))
}

fn conflict_over(change: &Change, more: usize) -> Result<Conflict> {
    let others = if more == 0 { String::new() } else { format!(" and {more} more") };
    let reason = format!("earlier merges settled it{others} differently on each side");
    let values = Three { base: None, ours: change.before.clone(), theirs: change.after.clone() };
    let location = Location::new(&*change.path, &change.pointer);
    let options = MergeOptions::default();
    let mut resolver = ConflictResolver::new(&options);
    resolver.decide(ConflictKind::Ambiguous, &location, &reason, values);
    let mut conflict = resolver.finish(())?.value.conflicts.remove(0);
    conflict.subject = change.subject.clone();
    Ok(conflict)
}

/// Merges again for as long as `choose` settles more, since one choice can bring up another conflict.
fn merge_choosing(
    [base, ours, theirs]: [&Version; 3],
    choose: Chooser<'_>,
    context: &Context,
) -> Result<Outcome<Merged<Version>>> {
    let mut options = MergeOptions::default();
    loop {
        let merged = merge(base, ours, theirs, &options, context)?;
        let known = options.earlier.len();
        options.earlier.extend(merged.value.conflicts.iter().filter_map(|it| Some((it.id.clone(), choose(it)?))));
        if options.earlier.len() == known {
            return Ok(merged);
        }
    }
}
