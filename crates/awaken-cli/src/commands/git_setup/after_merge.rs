//! What the hooks run. Git merges a folder file by file, so each such merge is compared with that of the whole project.

use std::path::Path;

use awaken_assets::core::internal::list_some_with;
use awaken_assets::core::{Context, Diagnostic, Result};
use awaken_assets::graph::ReferenceGraph;
use awaken_assets::validate::codes::MISSING_ASSET;
use awaken_diff::{DiffOptions, MergeOptions, diff_projects, merge_projects};

use crate::codes;
use crate::git::{self, FolderHistory, Git, Revisions};
use crate::opened::Opened;
use crate::shell::Shell;

const MAX_LISTED: usize = 10;

/// A commit that git made with no help.
struct Automatic {
    commit: String,
    from: Revisions,
    is_rebased: bool,
}

/// `rewritten` is what git gives a post-rewrite hook: on each line, a commit and the one that took its place.
pub(super) fn check(git: &Git, folders: &[Vec<u8>], rewritten: Option<&str>, shell: &mut Shell) -> Result<()> {
    let merges = rewritten.map_or_else(|| last_merge(git).into_iter().collect(), |lines| picks(git, lines));
    for folder in folders {
        // Git starts a hook at the top of the work tree.
        let folder = &git::path_of(folder.strip_suffix(b"/").unwrap_or(b"."));
        let Opened { project, context, .. } = Opened::open(folder, shell)?;
        shell.warn(ReferenceGraph::of(&project, &context).missing().map(|missing| {
            let warning = Diagnostic::warning(MISSING_ASSET, missing.to_string());
            warning.with_remedy("restore it, or change the reference").at(&missing.pointer).in_file(folder)
        }));
        let mut history = FolderHistory::of(folder, &context);
        for merge in &merges {
            let faults = faults(merge, &mut history, &context).map_err(|error| error.in_file(folder))?;
            if !faults.is_empty() {
                shell.warn([warning(merge, folder, &faults)]);
            }
        }
    }
    Ok(())
}

/// A fast-forward can end on a merge that somebody else settled by hand, which is not for us to question.
fn last_merge(git: &Git) -> Option<Automatic> {
    if !git.text(&["reflog", "-1", "--format=%gs"]).ok()?.contains("Merge made by") {
        return None;
    }
    Some(Automatic { commit: git.hash_of("HEAD")?, from: Revisions::of_last_merge(git)?, is_rebased: false })
}

fn picks(git: &Git, rewritten: &str) -> Vec<Automatic> {
    // A commit at which the rebase stopped is logged as "(continue)".
    let log = git.text(&["reflog", "-1000", "--format=%H %gs"]).unwrap_or_default();
    let pick = |line: &str| {
        let mut hashes = line.split(' ');
        let old = hashes.next()?;
        let new = hashes.next()?;
        if !log.lines().any(|entry| entry.starts_with(new) && entry.contains(" (pick): ")) {
            return None;
        }
        Some(Automatic {
            commit: new.to_owned(),
            from: Revisions::of_pick(git, &format!("{new}^"), old)?,
            is_rebased: true,
        })
    };
    rewritten.lines().filter_map(pick).collect()
}

/// The conflicts that git could not see or, if there are none, the changes that its result lacks.
fn faults(merge: &Automatic, history: &mut FolderHistory<'_>, context: &Context) -> Result<Vec<String>> {
    if !history.has_diverged(&merge.from) {
        return Ok(Vec::new());
    }
    let [base, ours, theirs] = history.projects(&merge.from)?;
    let whole = merge_projects(&base, &ours, &theirs, &MergeOptions::default(), context)?.value;
    if !whole.conflicts.is_empty() {
        return Ok(whole.conflicts.iter().map(|conflict| format!("{}: {}", conflict.path, conflict.reason)).collect());
    }
    let by_git = history.project(&merge.commit)?.unwrap_or_default();
    let changes = diff_projects(&by_git, &whole.result, &DiffOptions::default(), context).value;
    Ok(changes.iter().map(ToString::to_string).collect())
}

fn warning(merge: &Automatic, folder: &Path, faults: &[String]) -> Diagnostic {
    let remedy = if merge.is_rebased {
        "settle it by hand".to_owned()
    } else {
        format!("run `awaken resolve \"{}\"`, and commit", folder.display())
    };
    let message = format!("git merged commit {:.10} file by file, and missed this", merge.commit);
    let listed = list_some_with(faults, MAX_LISTED, "\n  ", "\n  ");
    Diagnostic::warning(codes::MERGED_BY_FILE, message).with_remedy(format!("{remedy}\n  {listed}")).in_file(folder)
}
