//! Writing a folder.

use std::fs::File;
use std::path::Path;

use awaken_core::{Context, Diagnostic, Outcome, Result};

use super::base::{self, Base};
use super::compare::{self, State};
use super::form::{self, Stored, Unpackable};
use super::plan::{self, Care, Keep, Plan};
use super::reading::{self, Reading};
use super::wasm::StaleWasm;
use super::{Options, Written, codes, disk, force, journal, pack};
use crate::ProjectBundle;
use crate::files::{Backup, Transaction};

/// Makes `folder` hold exactly the project in `file`, and leaves alone each file that would not change.
///
/// It refuses a folder that holds something else. Unless forced, it also refuses one that is damaged, or that
/// changed along with the file. What it replaces is moved to `.sync/backups/`.
pub fn unpack(
    file: impl AsRef<Path>,
    folder: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Written>> {
    unpack_in(Transaction::new(context).dry_run(options.dry_run), file.as_ref(), folder.as_ref(), options)
}

pub(super) fn unpack_in(
    mut transaction: Transaction,
    file: &Path,
    root: &Path,
    options: &Options,
) -> Result<Outcome<Written>> {
    let context = &transaction.context().clone();
    // Before the file is read, or a pack in between would make the old file look like a new save.
    transaction.lock([root])?;
    let mut notes = Vec::new();
    let stored = Stored::read(file, context)?.report_to(&mut notes);
    notes.extend(stored.saved_first_note().map(|note| note.in_file(file)));
    let project = Unpackable::of_file(&stored).map_err(|error| error.in_file(file))?;
    let target = Target::open(root, options, &mut transaction, &mut notes)?;
    let keep = if options.back_up || target.is_vacant {
        Keep::Changes
    } else {
        worth_of_folder(file, &stored, &target.reading, options, context)?
    };
    let care = Care { keep, sweep: options.sweep.unwrap_or(true) };
    let written = target.stage(&project, Some(file), care, &mut transaction, &mut notes)?;
    transaction.commit()?;
    Ok(Outcome::new(written, notes))
}

/// Makes `folder` hold `project`, as an edit: its project file, if it has one, is then behind.
///
/// It refuses the same folders as [`unpack`], and keeps backups as [`ProjectBundle::save`] does.
pub fn save(
    project: &ProjectBundle,
    folder: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Written>> {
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
) -> Result<Outcome<Written>> {
    let root = folder.as_ref();
    let mut notes = Vec::new();
    let needs_backup = project.prepare_to_replace(root, transaction);
    let project = Unpackable::of(project, transaction.context())?;
    let target = Target::open(root, options, transaction, &mut notes)?;
    let is_damaged = target.reading.project.is_err();
    let keep = if options.back_up || needs_backup || is_damaged { Keep::Changes } else { Keep::Nothing };
    let care = Care { keep, sweep: options.sweep.unwrap_or(false) };
    let written = target.stage(&project, None, care, transaction, &mut notes)?;
    Ok(Outcome::new(written, notes))
}

/// Makes both `file` and the folder hold `project`, the result of merging them, and keeps a backup of each.
pub(super) fn write_both(
    mut transaction: Transaction,
    project: &ProjectBundle,
    in_file: &ProjectBundle,
    file: &Path,
    root: &Path,
    options: &Options,
) -> Result<Outcome<Written>> {
    let mut notes = pack::missing_references(project, root, transaction.context());
    let stale = StaleWasm::find(Some(in_file), project, root);
    notes.extend(stale.warnings(project, root));
    let project = Unpackable::of(project, transaction.context())?;
    let target = Target::open(root, options, &mut transaction, &mut notes)?;
    // The file goes first: until the base follows, the two still count as both changed.
    let of_file = pack::write_file(&mut transaction, file, &project.bytes, Backup::Always, &mut notes)?;
    let care = Care { keep: Keep::Changes, sweep: options.sweep.unwrap_or(false) };
    let of_folder = target.stage(&project, Some(file), care, &mut transaction, &mut notes)?;
    transaction.apply()?;
    if !transaction.is_dry_run() {
        notes.extend(stale.record(root).err().map(pack::no_base));
    }
    let backups = [of_file.backups, of_folder.backups].concat();
    Ok(Outcome::new(Written { file_written: of_file.file_written, backups, ..of_folder }, notes))
}

fn worth_of_folder(
    file: &Path,
    stored: &Stored,
    folder: &Reading,
    options: &Options,
    context: &Context,
) -> Result<Keep> {
    let root = folder.disk.root();
    let packed =
        folder.project.as_ref().ok().and_then(|project| form::encode_like(&stored.saved, project, context).ok());
    let base = Base::find(file, root);
    match compare::state(stored, folder, packed.as_ref(), base.as_ref()) {
        State::Both if !options.force => Err(force::both_changed(file, root)),
        State::Same => Ok(Keep::Nothing),
        // An editor that was open all along saves its old state, and that looks like any other save.
        State::File if base.is_some_and(|base| base.is_own) => Ok(Keep::Routine),
        _ => Ok(Keep::Changes),
    }
}

/// Locks a folder, and finishes a run that was interrupted in it, if there was one. The notes say so.
///
/// Every function that writes a folder starts with this. Call it before you [`open`](super::open) one to change it.
pub fn repair(folder: impl AsRef<Path>, transaction: &mut Transaction) -> Result<Vec<Diagnostic>> {
    let root = folder.as_ref();
    transaction.lock([root])?;
    let mut notes = Vec::new();
    if transaction.is_dry_run() {
        return Ok(notes);
    }
    let _lock = disk::lock(root);
    if let Some(kept) = journal::recover(root, transaction.context())? {
        notes.push(Diagnostic::info(codes::HALF_WRITTEN, "finished a run that had been interrupted").in_file(root));
        plan::report_kept(root, &kept, false, &mut notes);
    }
    Ok(notes)
}

/// A folder that may be written: locked, repaired and read.
struct Target {
    reading: Reading,
    is_vacant: bool,
    lock: Option<File>,
}

impl Target {
    fn open(
        root: &Path,
        options: &Options,
        transaction: &mut Transaction,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Target> {
        transaction.claim(root)?;
        notes.extend(repair(root, transaction)?);
        transaction.create_folder(root)?;
        let lock = disk::lock(root);
        journal::check_whole(root)?;
        let is_vacant = reading::is_vacant(root)?;
        let reading = Reading::of(root, transaction.context())?;
        match &reading.project {
            Err(damage) if !is_vacant && !reading.only_lacks_files && !options.force => {
                Err(force::unreadable(damage.clone()))
            }
            _ => Ok(Target { reading, is_vacant, lock }),
        }
    }

    /// With `file`, it also records that the two agree.
    fn stage(
        self,
        project: &Unpackable,
        file: Option<&Path>,
        care: Care,
        transaction: &mut Transaction,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Written> {
        let root = self.reading.disk.root();
        let files = project.verified_files(&self.reading.owners, transaction.context())?;
        let mut plan = Plan::new(&self.reading, &files, care)?;
        if let Some(file) = file.filter(|file| !base::is_recorded(file, root, &project.bytes)) {
            plan.record(base::path_for(file, root), project.bytes.clone());
        }
        plan.stage(transaction, self.lock, notes)
    }
}
