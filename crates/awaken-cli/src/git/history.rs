//! An unpacked folder or a single file, as the commits of a merge hold it.

use awaken_assets::ProjectBundle;
use awaken_assets::codes::GIT;
use awaken_assets::core::{Context, Diagnostic, Error, Result};
use awaken_assets::folder::codes::MISSING_PART;
use awaken_assets::folder::{self, FileMap};
use awaken_diff::{MergeBase, MergePlan, Version};
use awaken_toolkit::StoppedMerge;

use super::listing::{Listing, Target};
use super::moves::earlier_path;
use super::operation::{Kind, Operation, Step, merge_bases};
use super::projects::PROJECT_FILE;
use super::repository::Repository;
use super::store::Store;

pub(crate) struct History<'a> {
    repository: &'a Repository,
    target: &'a Target,
    pub(crate) store: Store<'a>,
}

impl<'a> History<'a> {
    pub(crate) fn of(repository: &'a Repository, target: &'a Target) -> History<'a> {
        History { repository, target, store: Store::new(&repository.git) }
    }

    /// Whether more than one side has changed the target.
    pub(crate) fn has_diverged(&self, operation: &Operation) -> Result<bool> {
        let ours = self.parts(self.listing(&operation.ours)?);
        let mut changed_sides = 0;
        for step in &operation.steps {
            let theirs = self.parts(self.listing(&step.theirs)?);
            let bases =
                step.bases.iter().map(|base| Ok(self.parts(self.listing(base)?))).collect::<Result<Vec<_>>>()?;
            let is_changed = |side: &Listing| bases.is_empty() || bases.iter().any(|base| base != side);
            if !theirs.is_empty() && is_changed(&theirs) {
                changed_sides += 1 + usize::from(is_changed(&ours));
            }
        }
        Ok(changed_sides > 1 && !ours.is_empty())
    }

    /// Whether the index has just one side's version of the target.
    pub(crate) fn is_one_side_staged(&self, operation: &Operation) -> Result<bool> {
        let staged = self.parts(self.target.staged(self.repository)?);
        for side in operation.sides() {
            if self.parts(self.listing(side)?) == staged {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether this is a squash of which nothing is staged any more. Git has no command to abort one, and after
    /// `git restore` its message is still there.
    pub(crate) fn is_abandoned_squash(&self, operation: &Operation) -> Result<bool> {
        if operation.kind != Kind::Squash {
            return Ok(false);
        }
        let Some(by_file) = operation.merged_by_file(&self.repository.git) else { return Ok(false) };
        let merged = self.target.in_tree(self.repository, &by_file.tree)?;
        let (ours, staged) =
            (self.target.in_tree(self.repository, &operation.ours)?, self.target.staged(self.repository)?);
        let mut changed = merged.keys().chain(ours.keys()).filter(|&path| merged.get(path) != ours.get(path));
        Ok(merged != ours && changed.all(|path| staged.get(path) == ours.get(path)))
    }

    fn parts(&self, mut listing: Listing) -> Listing {
        listing.retain(|path, _| !self.target.is_folder || folder::may_be_part(path));
        listing
    }

    /// The merge of the whole target. `untracked` are files that their side has, but that git did not record.
    pub(crate) fn merge(
        &mut self,
        operation: &Operation,
        untracked: &FileMap,
        context: &Context,
    ) -> Result<StoppedMerge> {
        if operation.is_base_unknown {
            let error = Error::new(GIT, "a merge commit was picked, and git does not say from which of its parents");
            return Err(error.with_remedy("settle the merge with git"));
        }
        let (ours, files) = self.side(&operation.ours, &FileMap::new(), context)?;
        let (mut plan, mut sides) = (MergePlan::new(ours), vec![files]);
        for Step { bases, theirs } in &operation.steps {
            let base = self.base(bases, context)?;
            let is_new = base.versions().all(|version| matches!(version, Version::Absent));
            // A branch that is older than the project has nothing to add to it.
            if !is_new || !self.listing(theirs)?.is_empty() {
                let (theirs, files) = self.side(theirs, untracked, context)?;
                plan = plan.and(base, theirs);
                sides.push(files);
            }
        }
        Ok(if self.target.is_folder {
            StoppedMerge::of_folder(plan, sides, context)
        } else {
            StoppedMerge::of_file(plan)
        })
    }

    /// The target in a commit, or with `None` in the index.
    pub(crate) fn version_in(&mut self, commit: Option<&str>, context: &Context) -> Result<Version> {
        let listing = commit.map_or_else(|| self.target.staged(self.repository), |commit| self.listing(commit))?;
        Ok(self.open(&listing, &FileMap::new(), context)?.0)
    }

    /// Several common ancestors are merged into one base, as git does it.
    fn base(&mut self, ancestors: &[String], context: &Context) -> Result<MergeBase> {
        let Some(first) = ancestors.first() else { return Ok(Version::Absent.into()) };
        let mut base = MergeBase::from(self.version(first, &FileMap::new(), context)?.0);
        let mut is_only_first = true;
        for (index, next) in ancestors.iter().enumerate().skip(1) {
            if is_only_first && self.listing(next)? == self.listing(first)? {
                continue;
            }
            is_only_first = false;
            let older = self.base(&merge_bases(&self.repository.git, &ancestors[..index], next), context)?;
            base = older.merge_ancestors(&base, &self.version(next, &FileMap::new(), context)?.0.into(), context)?;
        }
        Ok(base)
    }

    fn side(&mut self, commit: &str, untracked: &FileMap, context: &Context) -> Result<(Version, FileMap)> {
        match self.version(commit, untracked, context)? {
            (Version::Absent, _) => Err(Error::new(GIT, format!("commit {commit:.10} does not have it"))
                .with_remedy("settle the merge with git")),
            found => Ok(found),
        }
    }

    fn version(&mut self, commit: &str, untracked: &FileMap, context: &Context) -> Result<(Version, FileMap)> {
        self.open(&self.listing(commit)?, untracked, context).map_err(|error| in_commit(error, commit))
    }

    fn open(&mut self, listing: &Listing, untracked: &FileMap, context: &Context) -> Result<(Version, FileMap)> {
        if listing.is_empty() {
            Ok((Version::Absent, FileMap::new()))
        } else if self.target.is_folder {
            // The folder may hold much else, above all at the top of a repository. But an index may name any file.
            match self.project(listing, folder::may_be_part, untracked, context) {
                Err(error) if error.kind() == MISSING_PART => self.project(listing, |_| true, untracked, context),
                read => read,
            }
        } else {
            self.store.read(listing, |_| true).and_then(|files| {
                let file = files.get(StoppedMerge::SINGLE_FILE).cloned().unwrap_or_default();
                Ok((Version::decode(file, context)?.value, files))
            })
        }
    }

    fn project(
        &mut self,
        listing: &Listing,
        is_wanted: fn(&str) -> bool,
        untracked: &FileMap,
        context: &Context,
    ) -> Result<(Version, FileMap)> {
        let mut files = untracked.clone();
        files.extend(self.store.read(listing, is_wanted)?);
        let project = ProjectBundle::from_json(folder::assemble(&files, context)?.value, context)?.value;
        Ok((Version::Project(project), files))
    }

    /// Empty if the commit does not have the target.
    fn listing(&self, commit: &str) -> Result<Listing> {
        let listing = self.target.in_tree(self.repository, commit)?;
        if !self.target.is_folder || listing.contains_key(PROJECT_FILE) {
            return Ok(listing);
        }
        match earlier_path(self.repository, commit, &self.target.path)? {
            Some(path) => Target::folder(&path).in_tree(self.repository, commit),
            None => Ok(Listing::new()),
        }
    }
}

/// The error's file and line are those of the commit and not of the work tree, so they become part of the message.
fn in_commit(error: Error, commit: &str) -> Error {
    let mut cause = error.diagnostic().clone();
    let remedy = cause.remedy.take();
    let mut found = Diagnostic::error(cause.code, format!("in commit {commit:.10}: {cause}"));
    found.remedy = remedy;
    error.map_diagnostic(|_| found)
}
