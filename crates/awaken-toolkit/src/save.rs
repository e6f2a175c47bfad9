//! Writing to a place that may be a file or an unpacked folder.

use std::io::Write;
use std::path::Path;

use awaken_assets::core::internal::pipe;
use awaken_assets::core::{Context, Error, Outcome, Result};
use awaken_assets::files::{self, Backup, Transaction, Written};
use awaken_assets::{ProjectBundle, folder, is_project};
use awaken_diff::Version;

use crate::codes;
use crate::formats::Format;

/// A transaction that holds the locks of `targets`. Take it before reading what will be saved again, so that two
/// programs take turns. A write to a folder that was interrupted is finished first, and the diagnostics say so.
pub fn begin_writing(targets: &[&Path], dry_run: bool, context: &Context) -> Result<Outcome<Transaction>> {
    let mut transaction = Transaction::new(context).dry_run(dry_run);
    transaction.lock(targets)?;
    let mut notes = Vec::new();
    for target in targets {
        if target.is_dir() {
            notes.extend(folder::repair(target, &mut transaction)?);
        }
    }
    Ok(Outcome::new(transaction, notes))
}

/// Refuses, for a project file, a name that promises another format. A project that has such a name may keep it.
pub fn check_project_name(target: &Path) -> Result<()> {
    let Some(format) = Format::of_name(target).filter(|&format| format != Format::Project) else { return Ok(()) };
    if files::read(target).is_ok_and(|file| is_project(&file)) {
        return Ok(());
    }
    let command = if format == Format::Ship { "ship" } else { "convert" };
    let cause = format!("this would be a project, but its name promises another format ({format})");
    let remedy = format!("end the name in .awaken; another format is made with `awaken {command}`");
    Err(Error::new(codes::USAGE, cause).with_remedy(remedy).in_file(target))
}

/// Saves a project over the folder at `target` if there is one, and otherwise as a file.
pub fn save_project_in(
    transaction: &mut Transaction,
    project: &ProjectBundle,
    target: impl AsRef<Path>,
) -> Result<Outcome<Written>> {
    let target = target.as_ref();
    if target.is_dir() {
        save_folder_in(transaction, project, target, &folder::Options::default())
    } else {
        check_project_name(target)?;
        Ok(project.save_in(transaction, target)?.into())
    }
}

/// Saves a project as a folder, and answers as a save to a file does: whether anything changed, and where the backup is.
pub fn save_folder_in(
    transaction: &mut Transaction,
    project: &ProjectBundle,
    target: impl AsRef<Path>,
    options: &folder::Options,
) -> Result<Outcome<Written>> {
    let saved = folder::save_in(transaction, project, target.as_ref(), options)?;
    Ok(saved.map(|saved| {
        let mut written = Written::default();
        written.changed = !saved.written.is_empty() || !saved.removed.is_empty();
        if !transaction.is_dry_run() {
            written.backup = saved.backups.into_iter().next();
        }
        written
    }))
}

/// Saves the result of a merge: as a folder if there are `folder_options`, and otherwise as a file with `backup`.
pub fn save_version_in(
    transaction: &mut Transaction,
    version: &Version,
    target: &Path,
    folder_options: Option<&folder::Options>,
    backup: Backup,
) -> Result<Outcome<Written>> {
    match (version, folder_options) {
        (Version::Project(project), Some(options)) => save_folder_in(transaction, project, target, options),
        (_, Some(_)) => {
            Err(Error::new(codes::USAGE, "only a project can be written to a folder").with_remedy("name a file"))
        }
        (Version::Project(project), None) => {
            check_project_name(target)?;
            Ok(transaction.write_with(target, backup, |out| project.write_to(out))?.into())
        }
        (Version::Json(json), None) => {
            let write = |out: &mut dyn Write| Ok(pipe(&|out| json.view().write_pretty_to(out), out)?);
            Ok(transaction.write_with(target, backup, write)?.into())
        }
        (_, None) => Ok(transaction.write(target, backup, &version.encode()?)?.into()),
    }
}
