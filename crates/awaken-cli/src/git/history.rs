//! The commits of a merge, and an unpacked folder as each of them holds it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use awaken_assets::codes::GIT;
use awaken_assets::core::internal::is_lfs_pointer;
use awaken_assets::core::{Bytes, Context, Diagnostic, Error, Result};
use awaken_assets::{ProjectBundle, folder};

use super::command::Git;

/// The hashes of the three commits that git merges.
pub(crate) struct Revisions {
    /// `None` when the two have no commit in common.
    pub(crate) base: Option<String>,
    pub(crate) ours: String,
    pub(crate) theirs: String,
}

impl Revisions {
    /// Those of the merge, rebase, cherry-pick or revert that has stopped.
    pub(crate) fn in_progress(git: &Git) -> Option<Revisions> {
        let is_rebasing =
            ["rebase-merge", "rebase-apply"].iter().any(|it| git.own_file(it).is_ok_and(|it| it.exists()));
        Revisions::of_merge(git, "HEAD", "MERGE_HEAD")
            .or_else(|| Revisions::of_pick(git, "HEAD", "CHERRY_PICK_HEAD"))
            .or_else(|| if is_rebasing { Revisions::of_pick(git, "HEAD", "REBASE_HEAD") } else { None })
            .or_else(|| Revisions::named(git, git.hash_of("REVERT_HEAD"), "HEAD", "REVERT_HEAD^"))
    }

    /// Those that `HEAD` was made from, if it is a merge.
    pub(crate) fn of_last_merge(git: &Git) -> Option<Revisions> {
        Revisions::of_merge(git, "HEAD^1", "HEAD^2")
    }

    /// Those of applying the commit `picked` on top of `onto`.
    pub(crate) fn of_pick(git: &Git, onto: &str, picked: &str) -> Option<Revisions> {
        Revisions::named(git, git.hash_of(&format!("{picked}^")), onto, picked)
    }

    fn of_merge(git: &Git, ours: &str, theirs: &str) -> Option<Revisions> {
        Revisions::named(git, git.text(&["merge-base", ours, theirs]).ok(), ours, theirs)
    }

    fn named(git: &Git, base: Option<String>, ours: &str, theirs: &str) -> Option<Revisions> {
        Some(Revisions { base, ours: git.hash_of(ours)?, theirs: git.hash_of(theirs)? })
    }
}

/// Reads one unpacked folder at any commit.
pub(crate) struct FolderHistory<'a> {
    git: Git,
    context: &'a Context,
    /// By hash, since the versions share most of their files.
    blobs: HashMap<String, Bytes>,
}

impl<'a> FolderHistory<'a> {
    pub(crate) fn of(folder: &Path, context: &'a Context) -> FolderHistory<'a> {
        FolderHistory { git: Git::in_folder(folder), context, blobs: HashMap::new() }
    }

    /// Whether each side changed the folder in a way of its own. If not, git took one side whole.
    pub(crate) fn has_diverged(&self, Revisions { base, ours, theirs }: &Revisions) -> bool {
        let tree = |commit: &String| self.git.hash_of(&format!("{commit}:./"));
        let base = base.as_ref().and_then(tree);
        let ours = tree(ours);
        let theirs = tree(theirs);
        base != ours && base != theirs && ours != theirs
    }

    /// The base, ours and theirs.
    pub(crate) fn projects(&mut self, Revisions { base, ours, theirs }: &Revisions) -> Result<[ProjectBundle; 3]> {
        let base = base.as_ref().map(|base| self.project(base)).transpose()?.flatten().unwrap_or_default();
        let mut side = |commit: &str| {
            let message = format!("commit {commit:.10} has no project in this folder");
            self.project(commit)?.ok_or_else(|| Error::new(GIT, message).with_remedy("settle the merge with git"))
        };
        Ok([base, side(ours)?, side(theirs)?])
    }

    /// `None` if the commit has no project here.
    pub(crate) fn project(&mut self, commit: &str) -> Result<Option<ProjectBundle>> {
        let files = self.files(commit)?;
        if !files.contains_key("project.json") {
            return Ok(None);
        }
        let project =
            folder::assemble(&files, self.context).and_then(|it| ProjectBundle::from_json(it.value, self.context));
        Ok(Some(project.map_err(|error| in_commit(error, commit))?.value))
    }

    fn files(&mut self, commit: &str) -> Result<folder::FileMap> {
        let listed = self.git.text(&["ls-tree", "-r", "-z", commit])?;
        let entries: Vec<(&str, &str)> = listed.split('\0').filter_map(hash_and_path).collect();
        self.fetch(entries.iter().map(|&(hash, _)| hash).filter(|hash| !self.blobs.contains_key(*hash)).collect())?;
        let mut files = folder::FileMap::new();
        for (hash, path) in entries {
            let Some(blob) = self.blobs.get_mut(hash) else { continue };
            if is_lfs_pointer(blob) {
                *blob = self.git.bytes(&["cat-file", "--filters", &format!("{commit}:./{path}")])?.into();
            }
            files.insert(path.to_owned(), blob.clone());
        }
        Ok(files)
    }

    fn fetch(&mut self, hashes: BTreeSet<&str>) -> Result<()> {
        let request: String = hashes.iter().map(|hash| format!("{hash}\n")).collect();
        let mut rest = Bytes::from(self.git.answer(&["cat-file", "--batch=%(objectsize)"], &request)?);
        for hash in hashes {
            let Some(blob) = take_blob(&mut rest) else {
                let missing = Error::new(GIT, format!("git does not have the object {hash}"));
                return Err(missing.with_remedy("fetch it, or run `git fsck`"));
            };
            self.blobs.insert(hash.to_owned(), blob);
        }
        Ok(())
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

/// An entry is a mode, a type and a hash, and after a tab the path.
fn hash_and_path(entry: &str) -> Option<(&str, &str)> {
    let (object, path) = entry.split_once('\t')?;
    Some((object.split_once(" blob ")?.1, path))
}

/// Each blob is its size, a line end, its content and a line end.
fn take_blob(rest: &mut Bytes) -> Option<Bytes> {
    let start = rest.iter().position(|&byte| byte == b'\n')? + 1;
    let end = start.checked_add(str::from_utf8(&rest[..start - 1]).ok()?.parse().ok()?)?;
    let blob = rest.slice(start..end)?;
    *rest = rest.slice(end + 1..rest.len())?;
    Some(blob)
}
