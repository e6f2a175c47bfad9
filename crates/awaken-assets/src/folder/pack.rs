//! Writing a project file from its folder.

use std::path::{Path, PathBuf};

use awaken_core::internal::parallel;
use awaken_core::{Context, Diagnostic, Error, Outcome, Result, Severity};

use super::agreement::{self, Agreed};
use super::base::{self, Base};
use super::canonical::{self, ProjectFile};
use super::compare::{self, State};
use super::difference::{Difference, Tidying};
use super::journal::{Prepared, Staging};
use super::loaded::LoadedFolder;
use super::options::{Changes, Options};
use super::repair::repair;
use super::wasm::StaleWasm;
use super::{codes, disk, force};
use crate::container::LaidOut;
use crate::files::fingerprint::Hasher;
use crate::files::folder_backup::NextBackup;
use crate::files::{Backup, Transaction, is_device};
use crate::graph::{ReferenceGraph, report_missing};
use crate::{ProjectBundle, git, pairing};

/// Writes the project in `folder` to `file`, unless its bytes would not change.
///
/// A damaged folder is refused. Unless forced, so is a file that changed along with the folder, or that cannot be
/// read. A file with changes of its own, or of an older version, is kept as `<file>.bak`, and any other in
/// `.sync/backups/`.
pub fn pack(
    folder: impl AsRef<Path>,
    file: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Changes>> {
    pack_in(Transaction::new(context).dry_run(options.dry_run), folder.as_ref(), file.as_ref(), None, options)
}

/// `already_read` is `file`, if the caller has it.
pub(super) fn pack_in(
    mut transaction: Transaction,
    root: &Path,
    file: &Path,
    already_read: Option<ProjectFile>,
    options: &Options,
) -> Result<Outcome<Changes>> {
    let context = &transaction.context().clone();
    transaction.lock([root, file])?;
    let mut notes = repair(root, &mut transaction)?;
    notes.extend(git::open_conflict(root));
    let _lock = disk::lock(root);
    let old = if already_read.is_some() { Ok(already_read) } else { read_old_file(file, root, options, context) };
    let in_file = old.as_ref().ok().and_then(Option::as_ref);
    let base = Base::find(file, root);
    let before = in_file.map(|old| old.project.clone()).or_else(|| base.as_ref()?.project(context).ok());
    // Reading the folder is mostly one core's work, so another compares file and base ahead.
    let loaded = parallel::alongside(
        || _ = base.as_ref().zip(in_file).map(|(base, old)| base.is(&old.saved)),
        || LoadedFolder::load(root, before.as_ref().map(|before| before.as_json()), context),
    )?;
    let earlier_notes = notes.len();
    let project = loaded.checked_project(&mut notes)?;
    let packed = canonical::lay_out(project, context).map_err(|error| error.in_file(root))?;
    let reads_quietly = notes.len() == earlier_notes && packed.is_exact();
    let old = old?;

    // A file that cannot be read is kept, and so is one that was not there when we looked and may be by now.
    let mut backup = Backup::Always;
    if let Some(old) = &old {
        let state = compare::state(old, &loaded, Some(&packed), base.as_ref());
        if state == State::Both && !options.force {
            return Err(force::both_changed(file, root));
        }
        let equals_own_base = state == State::Folder && old.is_as_saved && base.as_ref().is_some_and(|it| it.is_own);
        if equals_own_base && !options.back_up {
            backup = Backup::NotNeeded;
        }
        if let Some(source) = old.project.source() {
            transaction.expect(source);
        }
    }
    let stale = StaleWasm::find(before.as_deref(), project, root);
    notes.extend(stale.warnings(project, root));

    let records_state = !transaction.is_dry_run() && !is_device(file);
    let mut staging = Staging::of(root);
    let (mut missing, mut new_base, mut agreed) = (Vec::new(), Ok(None), None);
    let meanwhile = || {
        let stage_base = || if records_state { prepare_base(file, root, &packed, &mut staging) } else { Ok(None) };
        let agree =
            || if records_state && reads_quietly { as_agreed(&loaded, project, &packed, context) } else { None };
        (new_base, (missing, agreed)) =
            parallel::join(stage_base, || parallel::join(|| missing_references(project, root, context), agree));
    };
    let mut about_file = Vec::new();
    let mut written = parallel::alongside(meanwhile, || {
        let written = write_file(&mut transaction, file, &packed, backup, &mut about_file)?;
        transaction.apply().map(|()| written)
    })?;
    notes.extend([missing, about_file].concat());
    if records_state {
        let keep_old = written.file_written && backup == Backup::NotNeeded;
        let recorded = stale.record(root, &mut staging).and(new_base);
        match recorded.and_then(|new| new.map_or(Ok(None), |new| put_base(new, file, root, keep_old, &mut staging))) {
            Ok(kept) => written.backups.extend(kept),
            Err(error) => {
                agreed = None;
                notes.push(state_not_recorded(&error));
            }
        }
        drop(staging);
        agreement::remember(file, None, &loaded, agreed, &transaction);
    }
    Ok(Outcome::new(written, notes))
}

/// What file, base and folder hold once `project`, which is the folder's, has been written as `packed`.
fn as_agreed(folder: &LoadedFolder, project: &ProjectBundle, packed: &LaidOut, context: &Context) -> Option<Agreed> {
    let mut hasher = Hasher::default();
    packed.write_to(&mut hasher).ok()?;
    let parts = folder.paths.values().map(|path| Some((path.clone(), folder.tree.fingerprint(path)?)));
    let files = folder.split(&project.to_saved_json().ok()?, context);
    let tidying = Tidying { sweep: true, lay_out: true };
    let to_unpack =
        Difference::between(folder, &files, tidying, |path| folder.tree.through_link(path), &context.limits);
    Some(Agreed {
        file: hasher.finish(),
        base: hasher.finish(),
        parts: parts.collect::<Option<_>>()?,
        is_laid_out: to_unpack.written.is_empty() && to_unpack.leaving.is_empty(),
    })
}

/// `None` if there is no such file, or if it cannot be read and is to be overwritten by force.
fn read_old_file(file: &Path, root: &Path, options: &Options, context: &Context) -> Result<Option<ProjectFile>> {
    if !file.is_file() {
        return Ok(None);
    }
    match ProjectFile::read(file, root, context) {
        Ok(read) => Ok(Some(read)),
        Err(_) if options.force => Ok(None),
        Err(damage) => Err(force::unreadable(damage)),
    }
}

/// Stages the project file, with a warning if the old one is kept as a backup.
pub(super) fn write_file(
    transaction: &mut Transaction,
    file: &Path,
    packed: &LaidOut,
    backup: Backup,
    notes: &mut Vec<Diagnostic>,
) -> Result<Changes> {
    let written = transaction.write_with(file, backup, |out| Ok(packed.write_to(out)?))?;
    let warning = |message: &str| Diagnostic::warning(codes::CHANGES_BACKED_UP, message).in_file(file);
    if let Some(kept) = &written.backup {
        notes.push(warning(&format!("a backup of the old file was kept as {}", kept.display())));
    } else if transaction.is_dry_run() && backup == Backup::Always && written.changed && file.is_file() {
        notes.push(warning("a backup of it would be kept"));
    }
    Ok(Changes { file_written: written.changed, backups: written.backup.into_iter().collect(), ..Changes::default() })
}

/// `None` if the base is that already.
fn prepare_base(file: &Path, root: &Path, packed: &LaidOut, staging: &mut Staging) -> Result<Option<Prepared>> {
    if base::is_recorded(file, root, |out| packed.write_to(out)) {
        return Ok(None);
    }
    staging.prepare(&pairing::base_path(file, root), |out| packed.write_to(out)).map(Some)
}

/// With `keep_old`, the old base is what the file held a moment ago. It becomes a backup, whose path is returned: the
/// folder may have been put back by git, and then nothing else has what the editor saved.
fn put_base(new: Prepared, file: &Path, root: &Path, keep_old: bool, staging: &mut Staging) -> Result<Option<PathBuf>> {
    let slot = NextBackup::of(root).routine.slot;
    let kept = keep_old.then(|| slot.path.join(file.file_name().unwrap_or_default()));
    staging.put(new, kept.as_deref())?;
    if keep_old {
        slot.remove_expiring();
    }
    base::forget_oldest(root);
    Ok(kept)
}

/// The file is written by now, and a folder that may only be read should still pack.
pub(super) fn state_not_recorded(cause: &Error) -> Diagnostic {
    let message = format!("the next check may not know which side changed, as .sync/ was not updated: {cause}");
    Diagnostic::warning(codes::NO_BASE, message)
}

/// Git merges each file alone, so one branch can remove an asset that the other has started to use.
pub(super) fn missing_references(project: &ProjectBundle, root: &Path, context: &Context) -> Vec<Diagnostic> {
    let missing = ReferenceGraph::missing_in(project, context);
    report_missing(project, missing.iter()).map(|found| found.with_severity(Severity::Warning).in_file(root)).collect()
}
