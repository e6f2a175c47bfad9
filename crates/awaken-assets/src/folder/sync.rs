//! Making a project file and its folder agree, whichever changed.

use std::path::Path;

use awaken_core::{Context, Outcome, Result};

use super::canonical::{self, ProjectFile, Unpackable};
use super::compare::{Sides, State};
use super::difference::Tidying;
use super::journal::Staging;
use super::options::{Changes, Options};
use super::plan::{BackupKind, Cleanup};
use super::repair::repair;
use super::target::Target;
use super::wasm::StaleWasm;
use super::{agreement, codes, force, pack, unpack};
use crate::files::unpacked::is_project_folder;
use crate::files::{Backup, Transaction};
use crate::{ProjectBundle, git};

/// What [`sync`] found and did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Synced {
    /// Which side had changed.
    pub state: State,
    /// The folder's files that differed.
    pub files: Vec<String>,
    /// `None` if the merge gave no result, so that nothing was written.
    pub written: Option<Changes>,
}

/// Packs or unpacks, by which side changed. When both did, it writes to both what `merge` makes of the base, the file's
/// project and the folder's, and keeps a backup of each.
///
/// Two sides that differ and have no base of their own, as in a fresh clone, are refused: nothing says which is newer.
pub fn sync(
    file: impl AsRef<Path>,
    folder: impl AsRef<Path>,
    options: &Options,
    context: &Context,
    merge: impl FnOnce([&ProjectBundle; 3]) -> Result<Option<ProjectBundle>>,
) -> Result<Outcome<Synced>> {
    let file = file.as_ref();
    let root = folder.as_ref();
    // A file that no index names yet may be work in progress.
    let options = &Options { sweep: options.sweep.or(Some(false)), ..options.clone() };
    let mut transaction = Transaction::new(context).dry_run(options.dry_run);
    transaction.lock([file, root])?;
    let mut notes = repair(root, &mut transaction)?;

    if !is_project_folder(root) {
        let in_file = ProjectFile::read(file, root, context)?;
        let written = unpack::unpack_in(transaction, file, &in_file, root, options)?.report_to(&mut notes);
        return Ok(Outcome::new(Synced::of_written(State::File, written), notes));
    }
    if !file.exists() {
        let written = pack::pack_in(transaction, root, file, None, options)?.report_to(&mut notes);
        return Ok(Outcome::new(Synced::of_written(State::Folder, written), notes));
    }
    if agreement::confirm(file, root, &transaction) {
        notes.extend(git::open_conflict(root));
        return Ok(Outcome::new(Synced::of_written(State::Same, Changes::default()), notes));
    }

    let Outcome { value: both, diagnostics } = Sides::read(file, root, context)?;
    let state = both.comparison.state;
    let files = both.comparison.files.clone();
    if !both.comparison.is_certain() {
        return Err(force::no_base(file, root, state == State::Both));
    }
    for source in [&both.file.project, &both.folder].into_iter().filter_map(ProjectBundle::source) {
        transaction.expect(source);
    }
    let written = match state {
        State::Folder => {
            drop(both.folder);
            Some(pack::pack_in(transaction, root, file, Some(both.file), options)?.report_to(&mut notes))
        }
        // When they agree this only records that they do, as the base of a later merge.
        State::Same | State::File => {
            let about_folder = [codes::STRAY_FILE, crate::codes::GIT];
            notes.extend(diagnostics.into_iter().filter(|note| about_folder.contains(&note.code)));
            drop(both.folder);
            Some(unpack::unpack_in(transaction, file, &both.file, root, options)?.report_to(&mut notes))
        }
        State::Both => {
            notes.extend(diagnostics);
            let Some(base) = &both.base else { return Err(force::no_base(file, root, true)) };
            match merge([&base.project(context)?, &both.file.project, &both.folder])? {
                Some(merged) => Some(
                    write_both(transaction, &merged, &both.file.project, file, root, options)?.report_to(&mut notes),
                ),
                None => None,
            }
        }
    };
    Ok(Outcome::new(Synced { state, files, written }, notes))
}

impl Synced {
    /// When the files that differed are just those that were written.
    fn of_written(state: State, written: Changes) -> Synced {
        Synced { state, files: written.written.clone(), written: Some(written) }
    }
}

/// Makes both `file` and the folder hold `merged`, and keeps a backup of each.
fn write_both(
    mut transaction: Transaction,
    merged: &ProjectBundle,
    in_file: &ProjectBundle,
    file: &Path,
    root: &Path,
    options: &Options,
) -> Result<Outcome<Changes>> {
    let mut notes = pack::missing_references(merged, root, transaction.context());
    let stale = StaleWasm::find(Some(in_file), merged, root);
    notes.extend(stale.warnings(merged, root));
    let project = Unpackable::of(merged, transaction.context())?;
    let mut target = Target::open(root, &project, options, &mut transaction, &mut notes)?;
    // The file goes first: until the base follows, the two still count as both changed.
    let of_file = pack::write_file(&mut transaction, file, &project.packed, Backup::Always, &mut notes)?;
    let cleanup = Cleanup {
        backup: BackupKind::Changes,
        tidying: Tidying { sweep: options.sweep.unwrap_or(false), lay_out: true },
    };
    let files = project.verified_files(&target.loaded, transaction.context())?;
    let base = canonical::encode(&project.packed)?;
    let of_folder = target.stage(&files, Some((file, &base)), cleanup, &mut transaction, &mut notes)?;
    transaction.apply()?;
    if !transaction.is_dry_run()
        && let Err(error) = stale.record(root, &mut Staging::of(root))
    {
        notes.push(pack::state_not_recorded(&error));
    }
    let backups = [of_file.backups, of_folder.backups].concat();
    Ok(Outcome::new(Changes { file_written: of_file.file_written, backups, ..of_folder }, notes))
}
