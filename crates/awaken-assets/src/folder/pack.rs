//! Writing a project file from its folder.

use std::collections::HashMap;
use std::path::Path;

use awaken_core::{Bytes, Context, Diagnostic, Error, Field, Outcome, Result, Severity};

use super::base::{self, Base};
use super::compare::{self, State};
use super::form::{self, Stored};
use super::reading::Reading;
use super::{Options, Written, codes, disk, journal, unpack};
use crate::files::{self, WriteOptions};
use crate::graph::{ReferenceGraph, report_missing};
use crate::records::ScriptAsset;
use crate::{ProjectBundle, Table, decode_project_with};

/// Writes the project in `folder` to `file`, unless its bytes would not change.
///
/// A damaged folder is refused. Unless forced, so is a file that changed along with the folder, or that cannot be
/// read. A file with changes of its own, or of an older version, is first kept as `<file>.bak`.
pub fn pack(
    folder: impl AsRef<Path>,
    file: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Written>> {
    let (root, file) = (folder.as_ref(), file.as_ref());
    let _lock = disk::lock(root);
    let mut notes = Vec::new();
    if options.force && !options.dry_run {
        unpack::repair(root, context, &mut notes)?;
    }
    let reading = Reading::of(root, context)?;
    let project = reading.checked_project(&mut notes)?;
    let packed = form::encode(project, context).map_err(|error| error.in_file(root))?;
    let base = Base::find(file, root);

    let old = file.is_file().then(|| Stored::read(file, context).map(|read| read.value));
    let back_up = match &old {
        None => false,
        Some(Err(error)) if !options.force => return Err(unless_forced(error)),
        Some(Err(_)) => true,
        Some(Ok(old)) => match compare::state(old, &reading, Some(&packed), base.as_ref()) {
            State::Both if !options.force => return Err(compare::both_changed(file, root)),
            State::Folder if base.as_ref().is_some_and(|base| base.is_own) => !old.is_as_saved,
            _ => true,
        },
    };
    let from_base = || Some(decode_project_with(base?.bytes, context).ok()?.value);
    if let Some(before) = old.and_then(Result::ok).map(|old| old.project).or_else(from_base) {
        notes.extend(stale_wasm(&before, project, &reading));
    }

    notes.extend(missing_references(project, root, context));

    let written = write_file(file, &packed, back_up || options.back_up, options, &mut notes)?;
    if !options.dry_run && file.is_file() {
        notes.extend(record_base(file, root, &packed).err().map(no_base));
    }
    Ok(Outcome::new(written, notes))
}

pub(super) fn write_file(
    file: &Path,
    bytes: &[u8],
    back_up: bool,
    options: &Options,
    notes: &mut Vec<Diagnostic>,
) -> Result<Written> {
    let how = WriteOptions { dry_run: options.dry_run, back_up };
    let written = files::write_with(file, how, |out| Ok(out.write_all(bytes)?))?;
    let message = match &written.backup {
        Some(backup) => Some(format!("a backup of the old file was kept as {}", backup.display())),
        None => (options.dry_run && back_up && written.changed).then(|| "a backup of it would be kept".to_owned()),
    };
    notes.extend(message.map(|message| Diagnostic::warning(codes::CHANGES_BACKED_UP, message).in_file(file)));
    Ok(Written { file_written: written.changed, backups: written.backup.into_iter().collect(), ..Written::default() })
}

/// Adds the way out to the reason why a side that would be overwritten cannot be read.
pub(super) fn unless_forced(error: &Error) -> Error {
    let mut refusal = error.diagnostic().clone();
    refusal.message += " (or pass --force to overwrite it and keep a backup)";
    refusal.into()
}

fn record_base(file: &Path, root: &Path, packed: &Bytes) -> Result<()> {
    if !base::is_recorded(file, root, packed) {
        journal::replace(root, &base::path_for(file, root), packed)?;
        base::forget_oldest(root);
    }
    Ok(())
}

/// The file is written by now, and a folder that may only be read should still pack.
fn no_base(cause: Error) -> Diagnostic {
    let message = format!("the next check may not know which side changed, as .sync/ was not updated: {cause}");
    Diagnostic::warning(codes::NO_BASE, message)
}

/// Git merges each file alone, so one branch can remove an asset that the other has started to use.
pub(super) fn missing_references(project: &ProjectBundle, root: &Path, context: &Context) -> Vec<Diagnostic> {
    let graph = ReferenceGraph::of(project, context);
    report_missing(project, graph.missing()).map(|found| found.with_severity(Severity::Warning).in_file(root)).collect()
}

fn stale_wasm(before: &ProjectBundle, now: &ProjectBundle, folder: &Reading) -> Vec<Diagnostic> {
    let compiled = |project: &ProjectBundle| -> Vec<(String, ScriptAsset)> {
        let with_wasm = project.records(Table::Scripts).filter(|(_, record)| record.holds_bytes());
        with_wasm.filter_map(|(id, record)| Some((id.into_owned(), ScriptAsset::read(record).ok()?))).collect()
    };
    let before: HashMap<_, _> = compiled(before).into_iter().collect();
    let is_stale = |(id, new): &(String, ScriptAsset)| {
        before.get(id).is_some_and(|old| old.source != new.source && old.wasm.is_some() && old.wasm == new.wasm)
    };
    let warning = |(id, _): (String, ScriptAsset)| {
        let message =
            format!("the source of scripts:{id} changed and its wasm did not; compile it again in the editor");
        Diagnostic::warning(codes::STALE_WASM, message).in_file(folder.disk.root())
    };
    compiled(now).into_iter().filter(is_stale).map(warning).collect()
}
