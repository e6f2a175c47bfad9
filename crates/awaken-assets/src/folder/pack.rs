//! Writing a project file from its folder.

use std::path::{Path, PathBuf};

use awaken_core::{Bytes, Context, Diagnostic, Error, Outcome, Result, Severity};

use super::base::{self, Base};
use super::canonical::{self, ProjectFile};
use super::compare::{self, State};
use super::journal::Staging;
use super::loaded::LoadedFolder;
use super::options::{Changes, Options};
use super::repair::repair;
use super::wasm::StaleWasm;
use super::{codes, disk, force};
use crate::files::folder_backup::NextBackup;
use crate::files::{Backup, Transaction};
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
    pack_in(Transaction::new(context).dry_run(options.dry_run), folder.as_ref(), file.as_ref(), options)
}

pub(super) fn pack_in(
    mut transaction: Transaction,
    root: &Path,
    file: &Path,
    options: &Options,
) -> Result<Outcome<Changes>> {
    let context = &transaction.context().clone();
    transaction.lock([root, file])?;
    let mut notes = repair(root, &mut transaction)?;
    notes.extend(git::open_conflict(root));
    let _lock = disk::lock(root);
    let loaded = LoadedFolder::load(root, context)?;
    let project = loaded.checked_project(&mut notes)?;
    let packed = canonical::encode(project, context).map_err(|error| error.in_file(root))?;
    let base = Base::find(file, root);
    let old = read_old_file(file, root, options, context)?;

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
    let before = old.map(|old| old.project).or_else(|| base.as_ref()?.project(context));
    let stale = StaleWasm::find(before.as_deref(), project, root);
    notes.extend(stale.warnings(project, root));
    notes.extend(missing_references(project, root, context));
    // Each is as large as the project, and writing needs neither.
    drop(before);
    drop(base);

    let mut written = write_file(&mut transaction, file, &packed, backup, &mut notes)?;
    transaction.apply()?;
    if !transaction.is_dry_run() && file.is_file() {
        let keep_old = written.file_written && backup == Backup::NotNeeded;
        match stale.record(root).and_then(|()| record_base(file, root, &packed, keep_old)) {
            Ok(kept) => written.backups.extend(kept),
            Err(error) => notes.push(state_not_recorded(&error)),
        }
    }
    Ok(Outcome::new(written, notes))
}

/// `None` if there is no such file, or if it cannot be read and is to be overwritten by force.
fn read_old_file(file: &Path, root: &Path, options: &Options, context: &Context) -> Result<Option<ProjectFile>> {
    if !file.is_file() {
        return Ok(None);
    }
    match ProjectFile::read(file, root, context) {
        Ok(read) => Ok(Some(read.value)),
        Err(_) if options.force => Ok(None),
        Err(damage) => Err(force::unreadable(damage)),
    }
}

/// Stages the project file, with a warning if the old one is kept as a backup.
pub(super) fn write_file(
    transaction: &mut Transaction,
    file: &Path,
    bytes: &[u8],
    backup: Backup,
    notes: &mut Vec<Diagnostic>,
) -> Result<Changes> {
    let written = transaction.write(file, backup, bytes)?;
    let warning = |message: &str| Diagnostic::warning(codes::CHANGES_BACKED_UP, message).in_file(file);
    if let Some(kept) = &written.backup {
        notes.push(warning(&format!("a backup of the old file was kept as {}", kept.display())));
    } else if transaction.is_dry_run() && backup == Backup::Always && written.changed && file.is_file() {
        notes.push(warning("a backup of it would be kept"));
    }
    Ok(Changes { file_written: written.changed, backups: written.backup.into_iter().collect(), ..Changes::default() })
}

/// With `keep_old`, the old base is what the file held a moment ago. It becomes a backup, whose path is returned: the
/// folder may have been put back by git, and then nothing else has what the editor saved.
fn record_base(file: &Path, root: &Path, packed: &Bytes, keep_old: bool) -> Result<Option<PathBuf>> {
    if base::is_recorded(file, root, packed) {
        return Ok(None);
    }
    let slot = NextBackup::of(root).routine.slot;
    let kept = keep_old.then(|| slot.path.join(file.file_name().unwrap_or_default()));
    Staging::create(root)?.replace(&pairing::base_path(file, root), packed, kept.as_deref())?;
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
    let graph = ReferenceGraph::of(project, context);
    report_missing(project, graph.missing()).map(|found| found.with_severity(Severity::Warning).in_file(root)).collect()
}
