//! Which conflicts a person has settled in the files, and so is not asked about again.
//!
//! Only a conflict that the merge by file showed can be one. Any other is still open, whatever file it lies in.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use awaken_assets::core::{Code, Context, Result};
use awaken_assets::folder::{FileMap, has_conflict_markers};
use awaken_diff::{Conflict, ConflictKind, MergeOptions, Merged, Side, Version};

use super::StoppedMerge;

impl StoppedMerge {
    /// The open conflicts of `last` that are settled in the files, by id, each with the side that the files are nearer to.
    pub(super) fn sides_by_hand(&self, last: &Merged<Version>, context: &Context) -> Result<BTreeMap<String, Side>> {
        if last.conflicts.is_empty() {
            return Ok(BTreeMap::new());
        }
        let mut settled = BTreeSet::new();
        let mut unmarked = Vec::new();
        for (path, file) in &self.conflicted {
            let is_marked = |files: &FileMap| files.get(path).map(|content| has_conflict_markers(content));
            if file.is_settled && is_marked(&self.present) != Some(true) {
                settled.insert(path.as_str());
            } else if is_marked(&self.merged) == Some(true) && is_marked(&self.present) == Some(false) {
                unmarked.push(path.as_str());
            }
        }
        if !unmarked.is_empty() {
            // Writing the last result takes markers out too.
            let written = self.split(&last.result, context)?;
            unmarked.retain(|&path| self.present.get(path) != written.get(path));
            settled.extend(unmarked.into_iter().filter(|&path| !self.is_a_side(path, self.present.get(path))));
        }
        let mut alone = BTreeMap::new();
        let mut sides = BTreeMap::new();
        for conflict in &last.conflicts {
            let Some(side) = self.side_by_hand(conflict, &settled) else { continue };
            // These kinds may take a second file to see, and then only happen to lie in one that had a conflict.
            let was_shown = !matches!(conflict.kind, ConflictKind::RemovedUsed | ConflictKind::Invalid)
                || self.files_of(conflict).into_iter().any(|path| {
                    let shown = alone.entry(path).or_insert_with(|| self.conflicts_alone(path, context));
                    shown.contains(&(conflict.kind, conflict.code))
                });
            if was_shown {
                sides.insert(conflict.id.clone(), side);
            }
        }
        Ok(sides)
    }

    /// What sorts of conflict the merge of one file by itself has.
    fn conflicts_alone(&self, path: &str, context: &Context) -> HashSet<(ConflictKind, Option<Code>)> {
        let merge = || {
            let file = self.conflicted.get(path)?;
            let [base, ours, theirs] = [&file.base, &file.ours, &file.theirs]
                .map(|content| Some(Version::decode(content.clone().unwrap_or_default(), context).ok()?.value));
            awaken_diff::merge(&base?, &ours?, &theirs?, &MergeOptions::default(), context).ok()
        };
        merge().iter().flat_map(|merged| &merged.value.conflicts).map(|it| (it.kind, it.code)).collect()
    }

    fn side_by_hand(&self, conflict: &Conflict, settled: &BTreeSet<&str>) -> Option<Side> {
        let mut shown = self.files_of(conflict);
        shown.retain(|&path| self.conflicted.contains_key(path));
        if shown.is_empty() || !shown.iter().all(|path| settled.contains(path)) {
            return None;
        }
        if let Some(places) = &self.places {
            // A piece that only one side changed was taken from that side, unseen.
            let mut pieces = places.pieces_of(conflict);
            pieces.retain(|&path| places.sides().windows(2).any(|pair| pair[0].get(path) != pair[1].get(path)));
            if pieces.iter().any(|&path| !self.conflicted.contains_key(path)) {
                let is_taken_whole = |files: &FileMap| {
                    pieces.iter().any(|path| shown.contains(path))
                        && pieces.iter().all(|&path| files.get(path) == self.present.get(path))
                };
                let side = places.sides().iter().position(is_taken_whole)?;
                return Some(if side == 0 { Side::Ours } else { Side::Theirs });
            }
        }
        let is_theirs = |path: &&str| {
            let (file, present) = (&self.conflicted[*path], self.present.get(*path));
            file.theirs.as_ref() == present || (file.ours.is_none() && present.is_some())
        };
        Some(if shown.iter().all(is_theirs) { Side::Theirs } else { Side::Ours })
    }
}
