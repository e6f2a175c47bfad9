//! Writing a project file from its folder.

use std::path::{Path, PathBuf};

use awaken_core::{Bytes, Context, Diagnostic, Error, Outcome, Result, Severity};

use super::backups::NextBackup;
use super::base::{self, Base};
use super::compare::{self, State};
use super::form::{self, Stored};
use super::journal::Staging;
use super::reading::Reading;
use super::wasm::StaleWasm;
use super::{Options, Written, codes, disk, force, in_step, unpack};
use crate::files::{Backup, Transaction};
use crate::graph::{ReferenceGraph, report_missing};
use crate::{ProjectBundle, decode_project_with};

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
) -> Result<Outcome<Written>> {
    pack_in(Transaction::new(context).dry_run(options.dry_run), folder.as_ref(), file.as_ref(), options)
}

pub(super) fn pack_in(
    mut transaction: Transaction,
    root: &Path,
    file: &Path,
    options: &Options,
) -> Result<Outcome<Written>> {
    let context = &transaction.context().clone();
    transaction.lock([root, file])?;
    let mut notes = unpack::repair(root, &mut transaction)?;
    notes.extend(in_step::open_conflict(root));
    let _lock = disk::lock(root);
    let reading = Reading::of(root, context)?;
    let project = reading.checked_project(&mut notes)?;
    let packed = form::encode(project, context).map_err(|error| error.in_file(root))?;
    let base = Base::find(file, root);

    let old = file.is_file().then(|| Stored::read(file, context).map(|read| read.value));
    let back_up = match &old {
        None => false,
        Some(Err(error)) if !options.force => return Err(force::unreadable(error.clone())),
        Some(Err(_)) => true,
        Some(Ok(old)) => match compare::state(old, &reading, Some(&packed), base.as_ref()) {
            State::Both if !options.force => return Err(force::both_changed(file, root)),
            State::Folder if base.as_ref().is_some_and(|base| base.is_own) => !old.is_as_saved,
            _ => true,
        },
    };
    let old = old.and_then(Result::ok);
    if let Some(source) = old.as_ref().and_then(|old| old.project.source()) {
        transaction.expect(source);
    }
    let stale = stale_wasm(old.as_ref(), base.as_ref(), project, root, context);
    notes.extend(stale.warnings(project, root));
    notes.extend(missing_references(project, root, context));

    // A file that was not there when we looked may be by now.
    let backup = if back_up || options.back_up || old.is_none() { Backup::Always } else { Backup::NotNeeded };
    // Each is as large as the project, and writing needs neither.
    drop((old, base));
    let mut written = write_file(&mut transaction, file, &packed, backup, &mut notes)?;
    transaction.apply()?;
    if !transaction.is_dry_run() && file.is_file() {
        let keep_old = written.file_written && backup == Backup::NotNeeded;
        match stale.record(root).and_then(|()| record_base(file, root, &packed, keep_old)) {
            Ok(kept) => written.backups.extend(kept),
            Err(error) => notes.push(no_base(error)),
        }
    }
    Ok(Outcome::new(written, notes))
}

pub(super) fn write_file(
    transaction: &mut Transaction,
    file: &Path,
    bytes: &[u8],
    backup: Backup,
    notes: &mut Vec<Diagnostic>,
) -> Result<Written> {
    let written = transaction.write(file, backup, bytes)?;
    let would_keep = transaction.is_dry_run() && backup == Backup::Always && written.changed && file.is_file();
    let message = match &written.backup {
        Some(backup) => Some(format!("a backup of the old file was kept as {}", backup.display())),
        None => would_keep.then(|| "a backup of it would be kept".to_owned()),
    };
    notes.extend(message.map(|message| Diagnostic::warning(codes::CHANGES_BACKED_UP, message).in_file(file)));
    Ok(Written { file_written: written.changed, backups: written.backup.into_iter().collect(), ..Written::default() })
}

/// With `keep_old`, the old base is what the file held a moment ago. It becomes a backup, whose path is returned: the
/// folder may have been put back by git, and then nothing else has what the editor saved.
fn record_base(file: &Path, root: &Path, packed: &Bytes, keep_old: bool) -> Result<Option<PathBuf>> {
    if base::is_recorded(file, root, packed) {
        return Ok(None);
    }
    let slot = NextBackup::of(root).routine_slot;
    let kept = keep_old.then(|| slot.path.join(file.file_name().unwrap_or_default()));
    Staging::create(root)?.replace(&base::path_for(file, root), packed, kept.as_deref())?;
    if keep_old {
        slot.remove_expiring();
    }
    base::forget_oldest(root);
    Ok(kept)
}

/// The file is written by now, and a folder that may only be read should still pack.
pub(super) fn no_base(cause: Error) -> Diagnostic {
    let message = format!("the next check may not know which side changed, as .sync/ was not updated: {cause}");
    Diagnostic::warning(codes::NO_BASE, message)
}

/// Git merges each file alone, so one branch can remove an asset that the other has started to use.
pub(super) fn missing_references(project: &ProjectBundle, root: &Path, context: &Context) -> Vec<Diagnostic> {
    let graph = ReferenceGraph::of(project, context);
    report_missing(project, graph.missing()).map(|found| found.with_severity(Severity::Warning).in_file(root)).collect()
}

/// The scripts whose source is not that of the file, or else of the base, while its `wasm` is.
pub(super) fn stale_wasm(
    file: Option<&Stored>,
    base: Option<&Base>,
    now: &ProjectBundle,
    root: &Path,
    context: &Context,
) -> StaleWasm {
    let from_base = || Some(decode_project_with(base?.bytes.clone(), context).ok()?.value);
    let before = file.map(|file| file.project.clone()).or_else(from_base);
    StaleWasm::find(before.as_deref(), now, root)
}
