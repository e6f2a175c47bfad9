//! A folder or file in the middle of one of git's merges, for `resolve` and for the hook.

mod advice;
mod gather;
mod record;
mod write;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_assets::folder;
use awaken_diff::{Side, Version};
use awaken_toolkit::{ResumeOptions, StoppedMerge};

pub(crate) use record::{Origin, Record};

use crate::git::{Kind, Operation, Repository, Target};
use record::Attempt;

/// Where the files are read as they are now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Present {
    WorkTree,
    Index,
}

/// A target, and the merge that it is in.
pub(crate) struct Scope<'a> {
    pub(crate) repository: &'a Repository,
    pub(crate) target: Target,
    /// What messages call the target, and where it is from the current folder.
    pub(crate) shown: PathBuf,
    /// `None` where only the index tells of the merge.
    pub(crate) operation: Option<&'a Operation>,
}

/// The same, with its versions and files read.
pub(crate) struct Stopped<'a> {
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) merge: StoppedMerge,
    /// What the last run that wrote the target decided.
    pub(crate) record: Option<Record>,
    /// What that run wrote, if it left a conflict.
    written: Option<Version>,
    attempt: Attempt,
}

impl Scope<'_> {
    /// The record of this attempt, whatever has become of the files.
    pub(crate) fn record(&self) -> Result<Option<Record>> {
        Ok(Record::read(self.repository, &self.target.path, &self.attempt()?))
    }

    /// Lets the next commit of this merge pass the hook.
    pub(crate) fn accept(&self) -> Result<()> {
        let mut record = self.record()?.unwrap_or_default();
        record.is_accepted = true;
        record.write(self.repository, &self.target.path, &self.attempt()?)
    }

    /// Whether the work tree has all of the project, as a sparse checkout may not.
    pub(crate) fn is_checked_out(&self) -> Result<bool> {
        Ok(!self.target.left_out(self.repository)?.iter().any(|it| !self.target.is_folder || folder::may_be_part(it)))
    }

    /// The files that `resolve` wrote and that the index does not have so.
    pub(crate) fn unstaged_results(&self, record: &Record) -> Result<BTreeSet<String>> {
        let mut unstaged = self.target.unstaged(self.repository)?;
        unstaged.retain(|path| record.results.contains(path));
        Ok(unstaged)
    }

    fn attempt(&self) -> Result<Attempt> {
        Ok(match self.operation {
            Some(operation) => {
                let started = Some(operation.started.to_string()).filter(|_| operation.kind != Kind::Committed);
                Attempt { versions: operation.commits(), started }
            }
            None => Attempt { versions: self.target.unmerged(self.repository)?.hashes(), started: None },
        })
    }

    /// Where one of the target's files is, from the current folder.
    fn shown_file(&self, file: &str) -> PathBuf {
        if self.target.is_folder { self.shown.join(file) } else { self.shown.clone() }
    }
}

impl Stopped<'_> {
    /// Names the versions that are merged.
    pub(crate) fn versions(&self) -> &str {
        &self.attempt.versions
    }

    /// The choices so far.
    pub(crate) fn options(&self) -> ResumeOptions {
        let mut options = ResumeOptions::default();
        options.earlier = self.record.as_ref().map(Record::sides);
        options.written = self.written.clone();
        options.elsewhere = self.choices_in_counterparts();
        options
    }

    /// A repository may hold a project both as a file and as a folder, and the two have the same conflicts.
    fn choices_in_counterparts(&self) -> BTreeMap<String, Side> {
        let Scope { repository, target, .. } = self.scope;
        let record = |other: &Path| Record::read(repository, other.strip_prefix(repository.top()).ok()?, &self.attempt);
        let counterparts = folder::counterparts(&repository.top().join(&target.path));
        let choices = counterparts.iter().filter_map(|other| record(other)).flat_map(|record| record.choices);
        choices.filter(|(_, choice)| choice.origin != Origin::ByHand).map(|(id, choice)| (id, choice.side)).collect()
    }
}
