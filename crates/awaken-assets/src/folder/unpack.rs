//! Writing a folder.

use std::fs::{self, File};
use std::path::Path;

use awaken_core::{Context, Diagnostic, Outcome, Result};

use super::base::{self, Base};
use super::compare::{self, State};
use super::form::{self, Stored, Unpackable};
use super::plan::{self, Care, Plan};
use super::reading::{self, Reading};
use super::{Options, Written, codes, disk, journal, pack};
use crate::ProjectBundle;

/// Makes `folder` hold exactly the project in `file`, and leaves alone each file that would not change.
///
/// It refuses a folder that holds something else. Unless forced, it also refuses one that is damaged, or that
/// changed along with the file. Changes in the folder are first moved to `.sync/backups/`.
pub fn unpack(
    file: impl AsRef<Path>,
    folder: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Written>> {
    let (file, root) = (file.as_ref(), folder.as_ref());
    let mut notes = Vec::new();
    let stored = Stored::read(file, context)?.report_to(&mut notes);
    notes.extend(stored.saved_first_note().map(|note| note.in_file(file)));
    let project = Unpackable::of_file(&stored).map_err(|error| error.in_file(file))?;
    let target = Target::open(root, options, context, &mut notes)?;
    let back_up =
        options.back_up || !target.is_vacant && holds_edits(file, &stored, &target.reading, options, context)?;
    let plan = target.plan(&project, Some(file), Care { back_up, sweep: options.sweep.unwrap_or(true) }, context)?;
    target.apply(plan, options, context, notes)
}

/// Makes `folder` hold `project`, as an edit: its project file, if it has one, is then behind.
///
/// It refuses the same folders as [`unpack`].
pub fn save(
    project: &ProjectBundle,
    folder: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Written>> {
    let mut notes = Vec::new();
    let project = Unpackable::of(project, context)?;
    let target = Target::open(folder.as_ref(), options, context, &mut notes)?;
    let back_up = options.back_up || target.reading.project.is_err();
    let plan = target.plan(&project, None, Care { back_up, sweep: options.sweep.unwrap_or(false) }, context)?;
    target.apply(plan, options, context, notes)
}

/// Makes both `file` and `folder` hold `project`, such as the result of merging them. Each is backed up first.
///
/// Like [`pack`](super::pack()), it warns of each reference to an absent asset.
pub fn write_both(
    project: &ProjectBundle,
    file: impl AsRef<Path>,
    folder: impl AsRef<Path>,
    options: &Options,
    context: &Context,
) -> Result<Outcome<Written>> {
    let (file, root) = (file.as_ref(), folder.as_ref());
    let mut notes = pack::missing_references(project, root, context);
    let project = Unpackable::of(project, context)?;
    let target = Target::open(root, options, context, &mut notes)?;
    let plan =
        target.plan(&project, Some(file), Care { back_up: true, sweep: options.sweep.unwrap_or(false) }, context)?;
    // The file goes first: until the base follows, the two still count as both changed.
    let of_file = pack::write_file(file, &project.bytes, true, options, &mut notes)?;
    let outcome = target.apply(plan, options, context, notes)?;
    Ok(outcome.map(|of_folder| {
        let backups = [of_file.backups, of_folder.backups].concat();
        Written { file_written: of_file.file_written, backups, ..of_folder }
    }))
}

/// Whether the folder may hold something that the file never had.
fn holds_edits(file: &Path, stored: &Stored, folder: &Reading, options: &Options, context: &Context) -> Result<bool> {
    let root = folder.disk.root();
    let packed =
        folder.project.as_ref().ok().and_then(|project| form::encode_like(&stored.saved, project, context).ok());
    let base = Base::find(file, root);
    match compare::state(stored, folder, packed.as_ref(), base.as_ref()) {
        State::Both if !options.force => Err(compare::both_changed(file, root)),
        State::Same => Ok(false),
        State::File => Ok(!base.is_some_and(|base| base.is_own)),
        State::Folder | State::Both => Ok(true),
    }
}

/// Finishes an interrupted run, if there was one, and says so.
pub(super) fn repair(root: &Path, context: &Context, notes: &mut Vec<Diagnostic>) -> Result<()> {
    if let Some(kept) = journal::recover(root, context)? {
        notes.push(Diagnostic::info(codes::HALF_WRITTEN, "finished a run that had been interrupted").in_file(root));
        plan::report_kept(root, &kept, false, notes);
    }
    Ok(())
}

/// A folder that may be written: locked, repaired and read.
struct Target<'a> {
    root: &'a Path,
    reading: Reading,
    is_vacant: bool,
    is_created: bool,
    _lock: Option<File>,
}

impl<'a> Target<'a> {
    fn open(root: &'a Path, options: &Options, context: &Context, notes: &mut Vec<Diagnostic>) -> Result<Target<'a>> {
        let is_created = !options.dry_run && !root.exists();
        if is_created {
            fs::create_dir_all(root).map_err(disk::in_file(root))?;
        }
        let _lock = disk::lock(root);
        if !options.dry_run {
            repair(root, context, notes)?;
        }
        journal::check_whole(root)?;
        let is_vacant = reading::is_vacant(root)?;
        let reading = Reading::of(root, context)?;
        match &reading.project {
            Err(damage) if !is_vacant && !reading.only_lacks_files && !options.force => {
                Err(pack::unless_forced(damage))
            }
            _ => Ok(Target { root, reading, is_vacant, is_created, _lock }),
        }
    }

    /// With `file`, the plan also records that the two agree.
    fn plan(&self, project: &Unpackable, file: Option<&Path>, care: Care, context: &Context) -> Result<Plan<'_>> {
        let mut plan = Plan::new(&self.reading, &project.verified_files(&self.reading.owners, context)?, care)?;
        if let Some(file) = file.filter(|file| !base::is_recorded(file, self.root, &project.bytes)) {
            plan.record(base::path_for(file, self.root), project.bytes.clone());
        }
        Ok(plan)
    }

    fn apply(
        &self,
        plan: Plan<'_>,
        options: &Options,
        context: &Context,
        mut notes: Vec<Diagnostic>,
    ) -> Result<Outcome<Written>> {
        let written = plan.apply(options.dry_run, context, &mut notes)?;
        if !options.dry_run {
            base::forget_oldest(self.root);
        }
        Ok(Outcome::new(written, notes))
    }
}

impl Drop for Target<'_> {
    /// A run that failed leaves no empty folder behind. One that holds anything is not removed.
    fn drop(&mut self) {
        if self.is_created {
            _ = fs::remove_dir(self.root);
        }
    }
}
