//! The merge that git is in the middle of, whichever command began it.
//!
//! Invariant: an operation is found only while its result is uncommitted. `REBASE_HEAD` outlasts that commit, and a
//! clean revert or fixup has no ref at all, so the sign is the message that git has prepared, which the commit removes.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::UNIX_EPOCH;

use super::command::{Git, records};
use super::listing::Target;
use super::rebase::Pick;
use super::repository::Repository;

/// `git merge` sets this variable for each head, followed by its hash.
const MERGE_VARIABLE: &str = "GITHEAD_";
/// How many of the newest stashes may be the one that was applied.
const MAX_STASHES: &str = "--max-count=20";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Merge,
    Squash,
    CherryPick,
    Revert,
    Rebase,
    /// `git am`, or a rebase that uses it.
    Patch,
    Stash,
    /// The merge that the last commit is.
    Committed,
}

pub(crate) struct Operation {
    pub(crate) kind: Kind,
    pub(crate) ours: String,
    /// More than one in an octopus merge.
    pub(crate) steps: Vec<Step>,
    /// A merge commit was picked, and the bases are its parents, of which git used one.
    pub(super) is_base_unknown: bool,
    /// Differs between two attempts at the same merge.
    pub(crate) started: u128,
    by_file: OnceCell<Option<MergedByFile>>,
}

pub(crate) struct Step {
    /// In the order in which git merges them. There is none if the two have no commit in common.
    pub(super) bases: Vec<String>,
    pub(crate) theirs: String,
}

/// What git made of the merge, before anybody edited that.
pub(crate) struct MergedByFile {
    pub(crate) tree: String,
    /// The unmerged files as the index would list them, where the merge was done again to find the tree.
    pub(crate) conflicts: Vec<u8>,
}

impl Operation {
    /// The one whose result the next commit is.
    pub(crate) fn in_progress(repository: &Repository) -> Option<Operation> {
        let git = &repository.git;
        let (sign, operation) = if let Some(heads) = repository.state("MERGE_HEAD") {
            ("MERGE_HEAD", Operation::merge(git, Kind::Merge, "HEAD", heads.lines()))
        } else if let Some(message) = repository.state("MERGE_MSG")
            && let Some(operation) = Operation::of_sequencer(repository, &message)
        {
            ("MERGE_MSG", Some(operation))
        } else if let Some(message) = repository.state("SQUASH_MSG") {
            ("SQUASH_MSG", Operation::merge(git, Kind::Squash, "HEAD", squashed_heads(git, &message)?.iter()))
        } else {
            ("rebase-apply/next", Operation::pick(git, Kind::Patch, &patch_commit(repository)?))
        };
        let modified = std::fs::metadata(repository.state_file(sign)).and_then(|file| file.modified());
        let started = modified.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        Some(Operation { started: started.as_nanos(), ..operation? })
    }

    /// The applying of a stash, such as an autostash, if the unmerged files come from one.
    pub(crate) fn of_stash(repository: &Repository) -> Option<Operation> {
        let (git, everything) = (&repository.git, Target::folder(Path::new("")));
        let unmerged = everything.unmerged(repository).ok()?;
        let paths = Some(unmerged.paths()).filter(|paths| !paths.is_empty())?;
        let has_its_blobs = |commit: &str, version: &super::listing::Listing| {
            let Ok(files) = everything.in_tree(repository, commit) else { return false };
            paths.iter().all(|&path| files.get(path) == version.get(path))
        };
        let stashes = git.text(&["rev-list", "--walk-reflogs", MAX_STASHES, "refs/stash", "--"]).ok()?;
        let is_applied = |stash: &&str| {
            has_its_blobs(stash, &unmerged.theirs) && has_its_blobs(&format!("{stash}^"), &unmerged.base)
        };
        let stash = stashes.lines().find(is_applied)?;
        Operation::single(git, Kind::Stash, vec![git.hash_of(&format!("{stash}^"))?], stash)
    }

    /// The merge that `HEAD` is.
    pub(crate) fn of_last_commit(git: &Git) -> Option<Operation> {
        let parents = parents(git, "HEAD");
        let (ours, theirs) = parents.split_first()?;
        Operation::merge(git, Kind::Committed, ours, theirs.iter())
    }

    /// Whether git can still commit it or abort it.
    pub(crate) fn awaits_commit(&self) -> bool {
        !matches!(self.kind, Kind::Committed | Kind::Stash)
    }

    /// The commits that are merged, ours first.
    pub(crate) fn sides(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.ours).chain(self.steps.iter().map(|step| &step.theirs))
    }

    /// Names the commits that are merged, and their bases.
    pub(crate) fn commits(&self) -> String {
        let others = self.steps.iter().flat_map(|step| step.bases.iter().chain([&step.theirs]));
        others.chain([&self.ours]).map(String::as_str).collect::<Vec<_>>().join(" ")
    }

    /// The command that makes the commit and goes on.
    pub(crate) fn next_command(&self, repository: &Repository) -> Option<&'static str> {
        Some(match self.kind {
            Kind::Stash => return None,
            // Without the commit, a rebase drops a merge whose result is our side.
            Kind::Merge if repository.has_state("rebase-merge") => "git commit && git rebase --continue",
            Kind::Patch if repository.has_state("rebase-apply/applying") => "git am --continue",
            Kind::Rebase | Kind::Patch => "git rebase --continue",
            Kind::CherryPick => "git cherry-pick --continue",
            Kind::Revert if repository.has_state("sequencer") => "git commit && git revert --continue",
            Kind::Merge | Kind::Squash | Kind::Revert | Kind::Committed => "git commit",
        })
    }

    /// `None` for a way of merging that leaves no record, which mostly is one that asks no driver, and before git 2.38.
    pub(crate) fn merged_by_file(&self, git: &Git) -> Option<&MergedByFile> {
        let find = || match (self.kind, &self.steps[..]) {
            (Kind::Merge | Kind::CherryPick | Kind::Rebase, [_]) => {
                Some(MergedByFile { tree: git.hash_of("AUTO_MERGE")?, conflicts: Vec::new() })
            }
            (Kind::Squash | Kind::Committed, [step]) => merge_tree(git, None, &self.ours, &step.theirs),
            // These may have begun with staged changes, which AUTO_MERGE would hold too.
            (Kind::Revert | Kind::Stash, [step]) => merge_tree(git, step.bases.first(), &self.ours, &step.theirs),
            _ => None,
        };
        self.by_file.get_or_init(find).as_ref()
    }

    fn of_sequencer(repository: &Repository, message: &str) -> Option<Operation> {
        let git = &repository.git;
        let rebased = Pick::current(repository).map(|pick| pick.commit);
        if let Some(picked) = git.hash_of("CHERRY_PICK_HEAD").filter(|picked| Some(picked) != rebased.as_ref()) {
            return Operation::pick(git, Kind::CherryPick, &picked);
        }
        let reverted = git.hash_of("REVERT_HEAD");
        if let Some(picked) = rebased.filter(|_| reverted.is_none()) {
            return Operation::pick(git, Kind::Rebase, &picked);
        }
        let reverted = reverted.or_else(|| commit_after(git, message, "This reverts commit "))?;
        let parent = commit_after(git, message, "changes made to ").filter(|it| parents(git, &reverted).contains(it));
        let parent = parent.unwrap_or_else(|| format!("{reverted}^"));
        Operation::single(git, Kind::Revert, vec![reverted], &parent)
    }

    fn merge(git: &Git, kind: Kind, ours: &str, heads: impl Iterator<Item = impl AsRef<str>>) -> Option<Operation> {
        let mut merged = vec![git.hash_of(ours)?];
        let mut steps = Vec::new();
        for head in heads {
            // It may be a tag.
            let theirs = git.hash_of(&format!("{}^{{commit}}", head.as_ref()))?;
            steps.push(Step { bases: merge_bases(git, &merged, &theirs), theirs: theirs.clone() });
            merged.push(theirs);
        }
        (!steps.is_empty()).then(|| Operation::new(kind, merged.swap_remove(0), steps))
    }

    fn pick(git: &Git, kind: Kind, picked: &str) -> Option<Operation> {
        let mut bases = parents(git, picked);
        if bases.len() > 1
            && let Some(mainline) = mainline(git, &bases, picked)
        {
            bases = vec![mainline];
        }
        Some(Operation { is_base_unknown: bases.len() > 1, ..Operation::single(git, kind, bases, picked)? })
    }

    fn single(git: &Git, kind: Kind, bases: Vec<String>, theirs: &str) -> Option<Operation> {
        Some(Operation::new(kind, git.hash_of("HEAD")?, vec![Step { bases, theirs: git.hash_of(theirs)? }]))
    }

    fn new(kind: Kind, ours: String, steps: Vec<Step>) -> Operation {
        Operation { kind, ours, steps, is_base_unknown: false, started: 0, by_file: OnceCell::new() }
    }
}

/// For a driver, which runs before git has noted anything: whether the hook will know this merge at its commit. That of
/// a stash or of `cherry-pick -n` it will not. `their_label` is git's name for their side.
pub(crate) fn will_be_known(git: &Git, their_label: &str) -> bool {
    let is_merge = std::env::vars_os().any(|(name, _)| name.as_encoded_bytes().starts_with(MERGE_VARIABLE.as_bytes()));
    let is_rebase = || git.own_file("rebase-merge").is_ok_and(|folder| folder.exists());
    !their_label.starts_with("Stashed changes") && (is_merge || is_rebase())
}

/// The newest common ancestors of `next` and a merge of `merged`, oldest first.
pub(super) fn merge_bases(git: &Git, merged: &[String], next: &str) -> Vec<String> {
    let mut args = vec!["merge-base", "--all"];
    match merged {
        // Among ancestors of one date, the order depends on that of the arguments.
        [only] => args.extend([only, next]),
        _ => args.extend([next].into_iter().chain(merged.iter().map(String::as_str))),
    }
    git.text(&args).unwrap_or_default().lines().rev().map(str::to_owned).collect()
}

fn parents(git: &Git, commit: &str) -> Vec<String> {
    git.text(&["rev-parse", &format!("{commit}^@")]).unwrap_or_default().lines().map(str::to_owned).collect()
}

/// The commit whose hash follows `words` at the start of a line.
fn commit_after(git: &Git, text: &str, words: &str) -> Option<String> {
    let rest = text.lines().find_map(|line| line.strip_prefix(words))?;
    let hash = rest.split(|it: char| !it.is_ascii_hexdigit()).next().filter(|hash| !hash.is_empty())?;
    git.hash_of(&format!("{hash}^{{commit}}"))
}

/// A squash's message lists every commit that it takes in. The heads are those that are no parent of another.
fn squashed_heads(git: &Git, message: &str) -> Option<Vec<String>> {
    let hashes = message.lines().filter_map(|line| line.strip_prefix("commit ")?.split(' ').next());
    let request: String = hashes.map(|hash| format!("{hash}\n")).collect();
    let listed =
        String::from_utf8(git.answer(&["rev-list", "--no-walk", "--parents", "--stdin"], request).ok()?).ok()?;
    let parents: BTreeSet<&str> = listed.lines().flat_map(|line| line.split(' ').skip(1)).collect();
    let commits = listed.lines().filter_map(|line| line.split(' ').next());
    Some(commits.filter(|commit| !parents.contains(commit)).map(str::to_owned).collect())
}

/// The commit that the current patch was made from, if this repository has it and the patch is not committed yet.
fn patch_commit(repository: &Repository) -> Option<String> {
    let git = &repository.git;
    let number: u32 = repository.state("rebase-apply/next")?.trim().parse().ok()?;
    if repository.state("rebase-apply/abort-safety")?.trim() != git.hash_of("HEAD")? {
        return None;
    }
    commit_after(git, repository.state(&format!("rebase-apply/{number:04}"))?.lines().next()?, "From ")
}

/// Git does not record which parent `cherry-pick -m` named. It is the one that gives the tree nearest to git's own.
fn mainline(git: &Git, parents: &[String], picked: &str) -> Option<String> {
    let mut tried = Vec::new();
    for parent in parents {
        let tree = merge_tree(git, Some(parent), "HEAD", picked)?.tree;
        let differing = git.bytes(&["diff-tree", "-r", "-z", "--name-only", &tree, "AUTO_MERGE", "--"]).ok()?;
        tried.push((records(&differing).count(), parent));
    }
    tried.sort();
    let [(nearest, parent), (next, _), ..] = tried[..] else { return None };
    (nearest == 0 || nearest < next).then(|| parent.clone())
}

/// Merges as `git merge` would, without touching the index or the work tree.
fn merge_tree(git: &Git, base: Option<&String>, ours: &str, theirs: &str) -> Option<MergedByFile> {
    let option = base.map_or("--allow-unrelated-histories".to_owned(), |base| format!("--merge-base={base}"));
    let mut command = git.command(&["merge-tree", "--write-tree", "-z", "--no-messages", &option, ours, theirs]);
    if base.is_none() {
        // The drivers must do as they did under `git merge`.
        command.env(format!("{MERGE_VARIABLE}{theirs}"), theirs);
    }
    let output = command.output().ok()?;
    // A driver may have printed before the tree's hash.
    let end =
        output.stdout.iter().position(|&byte| byte == 0).filter(|_| matches!(output.status.code(), Some(0 | 1)))?;
    let tree = String::from_utf8_lossy(&output.stdout[..end]).lines().next_back()?.to_owned();
    Some(MergedByFile { tree, conflicts: output.stdout[end..].to_vec() })
}
