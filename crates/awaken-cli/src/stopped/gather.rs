//! Reading the versions of a merge from git, and the files as they are now.

use std::collections::BTreeSet;

use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Error, Result};
use awaken_assets::files;
use awaken_assets::folder::{self, FileMap};
use awaken_diff::{MergePlan, Version};
use awaken_toolkit::{ConflictedFile, StoppedMerge};

use super::{Present, Record, Scope, Stopped};
use crate::git::{Conflicted, History, Kind, Store, virtual_base};

impl<'a> Scope<'a> {
    pub(crate) fn read(&'a self, present: Present, context: &Context) -> Result<Stopped<'a>> {
        let Scope { repository, target, operation, .. } = self;
        let mut history = History::of(repository, target);
        let unmerged = target.unmerged(repository)?;
        let mut merge = match operation {
            // The index has a file's versions across renames too, but knows of only one other side.
            Some(operation) if target.is_folder || operation.steps.len() > 1 || unmerged.paths().is_empty() => {
                history.merge(operation, &self.left_out_of_stash()?, context)?
            }
            _ => self.merge_of_stages(&unmerged, &mut history.store, context)?,
        };

        let (store, staged) = (&mut history.store, target.staged(repository)?);
        let is_wanted = |path: &str| merge.may_have_part(path);
        let by_file = operation.and_then(|operation| operation.merged_by_file(&repository.git));
        let merged = match by_file {
            Some(by_file) => store.read(&target.in_tree(repository, &by_file.tree)?, is_wanted)?,
            None => store.read(&staged, is_wanted)?,
        };
        let files = match present {
            Present::Index => store.read(&staged, is_wanted)?,
            Present::WorkTree => self.work_tree(is_wanted)?,
        };
        let settled = match by_file {
            Some(by_file) if operation.is_some_and(|it| it.kind == Kind::Committed) => {
                target.conflicted_in(&by_file.conflicts)
            }
            _ => target.settled(repository)?,
        };
        let mut conflicted = Vec::new();
        for (versions, is_settled) in [(&settled, true), (&unmerged, false)] {
            let base = store.read(&versions.base, is_wanted)?;
            let (ours, theirs) = (store.read(&versions.ours, is_wanted)?, store.read(&versions.theirs, is_wanted)?);
            for path in versions.paths().into_iter().filter(|path| is_wanted(path)) {
                let mut file = ConflictedFile::default();
                file.base = base.get(path).cloned();
                file.ours = ours.get(path).cloned();
                file.theirs = theirs.get(path).cloned();
                file.is_settled = is_settled;
                conflicted.push((path.clone(), file));
            }
        }
        merge.conflicted.extend(conflicted);
        merge.is_exact = by_file.is_some();
        merge.merged = merged;
        merge.present = files;

        let record = self.record()?.filter(|record| !record.is_undone(&merge.present));
        // Accepting the files does not make them the merge's result.
        let record = record.filter(|it| !it.is_accepted || !it.choices.is_empty() || !it.results.is_empty());
        let written = record.as_ref().and_then(|_| Record::read_written(repository, &target.path, context));
        Ok(Stopped { scope: self, merge, record, written, attempt: self.attempt()? })
    }

    /// The wanted files on disk.
    pub(super) fn work_tree(&self, is_wanted: impl Fn(&str) -> bool) -> Result<FileMap> {
        let Scope { repository, target, .. } = self;
        let mut paths: BTreeSet<String> = target.unstaged(repository)?;
        paths.extend(target.staged(repository)?.into_keys());
        paths.extend(target.unmerged(repository)?.paths().into_iter().cloned());
        self.read_files(paths.into_iter().filter(|path| is_wanted(path)))
    }

    fn read_files(&self, paths: impl Iterator<Item = String>) -> Result<FileMap> {
        let mut files = FileMap::new();
        for path in paths {
            let file = self.shown_file(&path);
            if file.is_file() {
                files.insert(path, files::read(file)?);
            }
        }
        Ok(files)
    }

    /// A stash lacks the files of new assets, which its indexes name.
    fn left_out_of_stash(&self) -> Result<FileMap> {
        if self.operation.is_none_or(|operation| operation.kind != Kind::Stash) {
            return Ok(FileMap::new());
        }
        self.read_files(self.target.unstaged(self.repository)?.into_iter().filter(|path| folder::may_be_part(path)))
    }

    fn merge_of_stages(&self, stages: &Conflicted, store: &mut Store<'_>, context: &Context) -> Result<StoppedMerge> {
        let mut read = |stage| Ok::<_, Error>(store.read(stage, |_| true)?.remove(StoppedMerge::SINGLE_FILE));
        let (base, ours, theirs) = (read(&stages.base)?, read(&stages.ours)?, read(&stages.theirs)?);
        let Some((ours, theirs)) = ours.zip(theirs) else {
            let error = Error::new(GIT, "one side deleted this file");
            return Err(error.with_remedy("keep it with `git add`, or delete it with `git rm`"));
        };
        let base = virtual_base::decode(&self.repository.git, base.unwrap_or_default(), context)?.value;
        let (ours, theirs) = (Version::decode(ours, context)?.value, Version::decode(theirs, context)?.value);
        Ok(StoppedMerge::of_file(MergePlan::new(ours).and(base, theirs)))
    }
}
