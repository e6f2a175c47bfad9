//! Writing a folder.

use std::path::Path;

use awaken_core::internal::parallel;
use awaken_core::{Context, Outcome, Result};

use super::agreement::{self, Agreed};
use super::base::Base;
use super::canonical::{self, ProjectFile, Unpackable};
use super::compare::{self, State};
use super::difference::Tidying;
use super::file_tree::FileMap;
use super::force;
use super::loaded::LoadedFolder;
use super::options::{Changes, Options};
use super::plan::{BackupKind, Cleanup};
use super::target::Target;
use crate::ProjectBundle;
use crate::files::Transaction;
use crate::files::fingerprint::Fingerprint;

/// Makes `folder` hold exactly the project in `file`, and leaves alone each file that would not change.
///
/// It refuses a folder that holds something else. Unless forced, it also refuses one that is damaged, or that
/// changed along with the file. What it replaces is moved to `.sync/backups/`.
pub fn unpack(
    file: impl AsRef<Path>,
    folder: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Changes>> {
    let file = file.as_ref();
    let root = folder.as_ref();
    let mut transaction = Transaction::new(context).dry_run(options.dry_run);
    // Before the file is read, or a pack in between would make the old file look like a new save.
    transaction.lock([root])?;
    if agreement::confirm(file, root, &transaction) {
        return Ok(Changes::default().into());
    }
    unpack_in(transaction, file, &ProjectFile::read(file, root, context)?, root, options)
}

/// `in_file` was read from `file` while `transaction` held the folder's lock.
pub(super) fn unpack_in(
    mut transaction: Transaction,
    file: &Path,
    in_file: &ProjectFile,
    root: &Path,
    options: &Options,
) -> Result<Outcome<Changes>> {
    let context = &transaction.context().clone();
    let mut notes = in_file.notes.clone();
    notes.extend(in_file.saved_first_note().map(|note| note.in_file(file)));
    let project = Unpackable::of_file(in_file).map_err(|error| error.in_file(file))?;
    let mut target = Target::open(root, &project, options, &mut transaction, &mut notes)?;
    let backup = if target.is_empty {
        BackupKind::Changes
    } else {
        backup_for_folder(file, in_file, &target.loaded, options, context)?
    };
    let cleanup = Cleanup { backup, tidying: Tidying { sweep: options.sweep.unwrap_or(true), lay_out: true } };
    let files = project.verified_files(&target.loaded, context)?;
    let written = target.stage(&files, Some((file, &in_file.saved)), cleanup, &mut transaction, &mut notes)?;
    transaction.apply()?;
    if !transaction.is_dry_run() {
        remember(file, in_file, &files, &target.loaded, &transaction);
    }
    Ok(Outcome::new(written, notes))
}

fn remember(file: &Path, in_file: &ProjectFile, files: &FileMap, before: &LoadedFolder, transaction: &Transaction) {
    let files = Vec::from_iter(files);
    let (as_read, parts) = parallel::join(
        || in_file.observation(),
        || parallel::map(&files, |&(path, content)| (path.clone(), Fingerprint::of(content))),
    );
    let agreed = as_read.filter(|_| in_file.notes.is_empty()).map(|seen| Agreed {
        file: seen.content,
        base: if in_file.is_as_saved { seen.content } else { Fingerprint::of(&in_file.saved) },
        parts: parts.into_iter().collect(),
        is_laid_out: in_file.is_as_saved,
    });
    agreement::remember(file, as_read, before, agreed, transaction);
}

/// Makes `folder` hold `project`, as an edit: its project file, if it has one, is then behind.
///
/// It refuses the same folders as [`unpack`], and keeps backups as [`ProjectBundle::save`] does.
pub fn save(
    project: &ProjectBundle,
    folder: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Changes>> {
    let mut transaction = Transaction::new(context).dry_run(options.dry_run);
    let written = save_in(&mut transaction, project, folder, options)?;
    transaction.commit()?;
    Ok(written)
}

/// [`save`], as a part of `transaction`, which also says whether it is a dry run.
pub fn save_in(
    transaction: &mut Transaction,
    project: &ProjectBundle,
    folder: impl AsRef<Path>,
    options: &Options,
) -> Result<Outcome<Changes>> {
    let root = folder.as_ref();
    let mut notes = Vec::new();
    let needs_backup = project.prepare_to_replace(root, transaction);
    let project = Unpackable::of(project, transaction.context())?;
    let mut target = Target::open(root, &project, options, transaction, &mut notes)?;
    let is_damaged = target.loaded.project.is_err();
    let backup =
        if options.back_up || needs_backup || is_damaged { BackupKind::Changes } else { BackupKind::NotNeeded };
    let cleanup =
        Cleanup { backup, tidying: Tidying { sweep: options.sweep.unwrap_or(false), lay_out: options.lay_out } };
    let files = project.verified_files(&target.loaded, transaction.context())?;
    let written = target.stage(&files, None, cleanup, transaction, &mut notes)?;
    Ok(Outcome::new(written, notes))
}

/// Refuses if both sides changed, unless forced.
fn backup_for_folder(
    file: &Path,
    in_file: &ProjectFile,
    folder: &LoadedFolder,
    options: &Options,
    context: &Context,
) -> Result<BackupKind> {
    let root = folder.tree.root();
    let packed = folder.project.as_ref().ok().and_then(|project| canonical::lay_out(project, context).ok());
    let base = Base::find(file, root);
    match compare::state(in_file, folder, packed.as_ref(), base.as_ref()) {
        State::Both if !options.force => Err(force::both_changed(file, root)),
        _ if options.back_up => Ok(BackupKind::Changes),
        State::Same => Ok(BackupKind::NotNeeded),
        // An editor that was open all along saves its old state, and that looks like any other save.
        State::File if base.is_some_and(|base| base.is_own) => Ok(BackupKind::Routine),
        _ => Ok(BackupKind::Changes),
    }
}
