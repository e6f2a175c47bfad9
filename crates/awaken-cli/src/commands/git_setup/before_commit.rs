//! What the hooks run. Git merges a folder file by file, so before such a merge is committed, it is compared with the
//! merge of the whole project.

use std::path::{Path, PathBuf};

use awaken_assets::core::internal::list_some_with;
use awaken_assets::core::{Context, Diagnostic, Result};
use awaken_diff::DiffOptions;
use awaken_toolkit::{COMPONENTS_FILE, Resumed};

use super::attributes::is_never_merged_as_text;
use super::in_step::file_out_of_step;
use crate::codes::MERGED_BY_FILE;
use crate::git::{self, History, Kind, Operation, Repository, Store, Target, rebase};
use crate::reply::Reply;
use crate::shell::Shell;
use crate::stopped::{Present, Record, Scope, Stopped};
use crate::text::shell_word;
use crate::write_args::DryRun;

const MAX_LISTED: usize = 10;

/// Why the commit must wait.
struct Stop {
    cause: String,
    remedy: String,
    details: Vec<String>,
}

/// Has findings if the commit must not be made.
pub(super) fn check(shell: &mut Shell) -> Result<Reply> {
    let repository = Repository::around(Path::new("."))?;
    let mut reply = Reply::default();
    let Some(operation) = Operation::in_progress(&repository) else {
        Record::discard_written(&repository);
        return Ok(reply);
    };
    // After a squash that git has stopped itself.
    if !repository.unmerged()?.is_empty() {
        return Ok(reply);
    }
    for target in targets(&repository, &operation)? {
        // Git starts a hook at the top of the work tree.
        let shown = if target.path.as_os_str().is_empty() { PathBuf::from(".") } else { target.path.clone() };
        let scope = Scope { repository: &repository, target, shown, operation: Some(&operation) };
        let stop = reason_to_stop(&scope, &operation, shell).unwrap_or_else(|error| {
            let remedy = format!("look it over, and run `awaken resolve {} --as-is`", shell_word(&scope.shown));
            Some(Stop { cause: "its merge cannot be checked".to_owned(), remedy, details: vec![error.to_string()] })
        });
        if let Some(Stop { cause, mut remedy, details }) = stop {
            if !details.is_empty() {
                remedy += &format!("\n  {}", list_some_with(details, MAX_LISTED, "\n  ", "\n  "));
            }
            shell.warn([Diagnostic::error(MERGED_BY_FILE, cause).with_remedy(remedy).in_file(&scope.shown)]);
            reply.has_findings = true;
        }
    }
    // A person may be committing by hand the pick that was refused before.
    if !reply.has_findings && operation.kind == Kind::Rebase {
        rebase::stop_as_at_a_conflict(&repository)?;
    }
    Ok(reply)
}

/// Every folder, and the single files too where git may have asked no driver.
fn targets(repository: &Repository, operation: &Operation) -> Result<Vec<Target>> {
    let mut targets: Vec<Target> = git::folders_in_index(repository)?.iter().map(|it| Target::folder(it)).collect();
    let changed = repository.git.bytes(&["diff-index", "--cached", "-z", "--name-only", "HEAD", "--"])?;
    let mut files = git::records(&changed).map(git::path_of).filter(|path| is_never_merged_as_text(path)).peekable();
    if files.peek().is_some() && operation.merged_by_file(&repository.git).is_none() {
        for file in files.map(|path| Target::file(&path)) {
            if file.settled(repository)?.paths().is_empty() {
                targets.push(file);
            }
        }
    }
    Ok(targets)
}

fn reason_to_stop(scope: &Scope<'_>, operation: &Operation, shell: &mut Shell) -> Result<Option<Stop>> {
    let next = operation.next_command(scope.repository).unwrap_or_default();
    let record = scope.record()?;
    if let Some(record) = &record {
        if record.is_accepted {
            return Ok(None);
        }
        if let Some(add) = scope.add_command(&scope.unstaged_results(record)?)? {
            let cause = "what `awaken resolve` wrote is not staged".to_owned();
            return Ok(Some(Stop { cause, remedy: format!("run `{add}`, then `{next}`"), details: Vec::new() }));
        }
    }
    // To take one side whole is a choice. But what `resolve` writes while a conflict is open may look the same.
    let history = History::of(scope.repository, &scope.target);
    if history.has_diverged(operation)?
        && (record.is_some() || !(history.is_one_side_staged(operation)? || history.is_abandoned_squash(operation)?))
        && let Some(stop) = compare_with_whole_merge(scope, operation, shell)?
    {
        return Ok(Some(stop));
    }
    let Some(file) = file_out_of_step(scope, operation, shell)? else { return Ok(None) };
    let cause = format!("it and {} were one project on each side, and are settled differently", file.display());
    let (folder, file) = (shell_word(&scope.shown), shell_word(&file));
    let remedy = format!(
        "to keep the folder, run `awaken pack {folder} {file} --force && git add {file}`, then `{next}`\n  \
         to keep the file, unpack it with --force and add the folder"
    );
    Ok(Some(Stop { cause, remedy, details: Vec::new() }))
}

fn compare_with_whole_merge(scope: &Scope<'_>, operation: &Operation, shell: &mut Shell) -> Result<Option<Stop>> {
    let context = context_of(scope, shell)?;
    let stopped = scope.read(Present::Index, &context)?;
    let resumed = stopped.merge.resume(&stopped.options(), &context)?.value;
    let how = if scope.target.is_folder { "file by file" } else { "line by line" };
    let resolve = format!("run `awaken resolve {}`", shell_word(&scope.shown));
    if !resumed.merged.conflicts.is_empty() {
        let details = resumed.merged.conflicts.iter().map(|it| format!("{}: {}", it.path, it.reason)).collect();
        let cause = format!("git merged it {how}, and as a whole it has conflicts");
        return Ok(Some(Stop { cause, remedy: resolve, details }));
    }
    let details = match &resumed.present {
        // What a person does after `resolve` is on purpose.
        Ok(_) if stopped.record.is_some() && !resumed.is_outdated => return Ok(None),
        Ok(staged) => {
            let missed = awaken_diff::diff(staged, &resumed.merged.result, &DiffOptions::default(), &context)?.value;
            missed.iter().map(ToString::to_string).collect()
        }
        Err(error) => vec![error.to_string()],
    };
    if details.is_empty() {
        return Ok(None);
    }
    let mut stop = Stop { cause: format!("git merged it {how}, and missed what follows"), remedy: resolve, details };
    if may_mend(&stopped, &resumed, operation)? {
        mend(&stopped, &resumed, &context, shell)?;
        let next = operation.next_command(scope.repository).unwrap_or_default();
        stop.remedy = format!("that is now mended and staged, so run `{next}`");
    }
    Ok(Some(stop))
}

/// Whether the right result can be staged with nobody's work in the way. Git takes its tree before it runs the hook,
/// so the commit must be made again even then. And a rebase can go on only after `resolve`.
fn may_mend(stopped: &Stopped<'_>, resumed: &Resumed, operation: &Operation) -> Result<bool> {
    let Scope { repository, target, .. } = stopped.scope;
    // `git commit -a` has a temporary one.
    let has_real_index = std::env::var_os("GIT_INDEX_FILE").is_none_or(|file| Path::new(&file).ends_with("index"));
    Ok(operation.kind != Kind::Rebase
        && target.is_folder
        && has_real_index
        && !resumed.needs_backup
        && stopped.scope.is_checked_out()?
        && !target.unstaged(repository)?.iter().any(|it| stopped.merge.may_have_part(it)))
}

fn mend(stopped: &Stopped<'_>, resumed: &Resumed, context: &Context, shell: &mut Shell) -> Result<()> {
    let scope = stopped.scope;
    let transaction = DryRun { dry_run: false }.begin(&[&scope.shown], context, shell)?;
    let mut record = stopped.record.clone().unwrap_or_default();
    record.note_choices(resumed, &stopped.options());
    stopped.write(resumed, &mut record, transaction, context, shell).map(drop)
}

fn context_of(scope: &Scope<'_>, shell: &Shell) -> Result<Context> {
    let mut context = shell.context_for(&scope.shown)?;
    if scope.target.left_out(scope.repository)?.iter().any(|file| file == COMPONENTS_FILE) {
        let staged = scope.target.staged(scope.repository)?;
        for file in Store::new(&scope.repository.git).read(&staged, |file| file == COMPONENTS_FILE)?.values() {
            context.registry.register_described(file)?;
        }
    }
    Ok(context)
}
