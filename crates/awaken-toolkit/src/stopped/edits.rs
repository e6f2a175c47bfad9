//! What a person has changed since a tool last wrote the files, carried over to the whole merge.

use std::collections::BTreeSet;

use awaken_assets::core::{Context, Result};
use awaken_assets::folder::{FileMap, has_conflict_markers};
use awaken_diff::{MergeOptions, Version};

use super::StoppedMerge;

pub(super) struct Edits {
    /// The whole merge with the edits; `None` if there are none, or none that can be told apart.
    pub(super) result: Option<Version>,
    pub(super) present: Result<Version>,
    pub(super) needs_backup: bool,
    /// The files whose content is a conflict on show, and no edit.
    pub(super) unfinished: Vec<String>,
}

impl StoppedMerge {
    /// `written` is the last result that was written over the files, and `whole` the merge before any new choice.
    pub(super) fn edits(&self, written: Option<&Version>, whole: &Version, context: &Context) -> Result<Edits> {
        let is_unknown = !self.is_exact && written.is_none();
        let unfinished = self.unfinished(is_unknown);
        let present = self.open(&self.present, context);
        let mut edits = Edits { result: None, present, needs_backup: false, unfinished };
        if self.is_exact && written.is_none() && self.present == self.merged {
            return Ok(edits);
        }

        let stand_ins = self.split(written.unwrap_or(whole), context)?;
        let is_only_here = |path: &String| {
            self.present.get(path).is_some_and(|it| !self.is_recorded(path, it) && stand_ins.get(path) != Some(it))
        };
        edits.needs_backup = edits.unfinished.iter().any(is_only_here);
        let present_files = self.mended(&self.present, &edits.unfinished, &stand_ins);
        let present = match &edits.present {
            Ok(present) if edits.unfinished.is_empty() => Ok(present.clone()),
            _ => self.open(&present_files, context),
        };
        let before = match written {
            Some(written) => Ok(written.clone()),
            None => self.open(&self.files_before(&edits.unfinished, &stand_ins), context),
        };
        let (before, present) = match (before, present) {
            (Ok(before), Ok(present)) => (before, present),
            // Mending one mistake is less work than redoing every edit.
            (Ok(_), Err(mistake)) if self.places.is_some() => return Err(mistake),
            _ => return Ok(Edits { needs_backup: true, ..edits }),
        };

        let bytes = present.encode()?;
        if bytes != before.encode()? {
            edits.result =
                Some(awaken_diff::merge(&before, &present, whole, &MergeOptions::default(), context)?.value.result);
            edits.needs_backup = true;
        }
        edits.needs_backup |= is_unknown && bytes != whole.encode()?;
        Ok(edits)
    }

    pub(super) fn anticipated(&self, whole: &Version, context: &Context) -> Result<Vec<String>> {
        if self.present == self.merged {
            return Ok(Vec::new());
        }
        let whole = self.split(whole, context)?;
        let paths: BTreeSet<&String> = whole.keys().chain(self.merged.keys()).collect();
        let is_anticipated = |path: &&String| {
            let is_part = whole.contains_key(*path) || self.has_part(path);
            is_part && [&whole, &self.present].iter().all(|files| files.get(*path) != self.merged.get(*path))
        };
        Ok(paths.into_iter().filter(is_anticipated).cloned().collect())
    }

    fn unfinished(&self, is_unknown: bool) -> Vec<String> {
        let is_unfinished = |path: &&String| {
            let content = self.present.get(*path);
            let is_open = self.conflicted.get(*path).is_some_and(|file| !file.is_settled);
            content.is_some_and(|it| has_conflict_markers(it))
                || (is_open && (is_unknown || self.is_a_side(path, content)))
        };
        self.present.keys().filter(is_unfinished).cloned().collect()
    }

    /// The files that the edits started from. Where that is not known, or no longer matters, it is the whole merge.
    fn files_before(&self, unfinished: &[String], stand_ins: &FileMap) -> FileMap {
        let is_unreadable = |path: &&String| {
            !self.is_exact || self.merged.get(*path).is_some_and(|content| has_conflict_markers(content))
        };
        let is_caught_up = |path: &&String| self.present.get(*path) == stand_ins.get(*path);
        let mut replaced = unfinished.to_vec();
        replaced.extend(self.conflicted.keys().filter(is_unreadable).cloned());
        replaced.extend(stand_ins.keys().filter(is_caught_up).cloned());
        self.mended(&self.merged, &replaced, stand_ins)
    }

    /// `files` with a stand-in for each of `replaced`, and for each file that an index may name and they lack.
    fn mended(&self, files: &FileMap, replaced: &[String], stand_ins: &FileMap) -> FileMap {
        let mut mended = stand_ins.clone();
        mended.extend(files.clone());
        for path in replaced {
            let a_side = || self.conflicted.get(path).and_then(|file| file.ours.as_ref().or(file.theirs.as_ref()));
            if let Some(content) = stand_ins.get(path).or_else(a_side) {
                mended.insert(path.clone(), content.clone());
            }
        }
        mended
    }
}
