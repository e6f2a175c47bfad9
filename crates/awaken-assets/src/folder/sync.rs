//! Making a project file and its folder agree, whichever changed.

use std::path::Path;

use awaken_core::{Context, Outcome, Result};

use super::canonical::Unpackable;
use super::compare::{Comparison, State, compare};
use super::difference::Tidying;
use super::options::{Changes, Options};
use super::plan::{BackupKind, Cleanup};
use super::repair::repair;
use super::target::Target;
use super::wasm::StaleWasm;
use super::{codes, force, pack, unpack};
use crate::ProjectBundle;
use crate::files::unpacked::is_project_folder;
use crate::files::{Backup, Transaction};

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
        let written = unpack::unpack_in(transaction, file, root, options)?.report_to(&mut notes);
        return Ok(Outcome::new(Synced::from_one_side(State::File, written), notes));
    }
    if !file.exists() {
        let written = pack::pack_in(transaction, root, file, options)?.report_to(&mut notes);
        return Ok(Outcome::new(Synced::from_one_side(State::Folder, written), notes));
    }

    let Outcome { value: both, diagnostics } = compare(file, root, context)?;
    if !both.is_certain() {
        return Err(force::no_base(file, root, both.state == State::Both));
    }
    for source in [&both.file, &both.folder].into_iter().filter_map(ProjectBundle::source) {
        transaction.expect(source);
    }
    let written = match both.state {
        State::Folder => Some(pack::pack_in(transaction, root, file, options)?.report_to(&mut notes)),
        // When they agree this only records that they do, as the base of a later merge.
        State::Same | State::File => {
            let about_folder = [codes::STRAY_FILE, crate::codes::GIT];
            notes.extend(diagnostics.into_iter().filter(|note| about_folder.contains(&note.code)));
            Some(unpack::unpack_in(transaction, file, root, options)?.report_to(&mut notes))
        }
        State::Both => {
            notes.extend(diagnostics);
            let Some(base) = both.base(context)? else { return Err(force::no_base(file, root, true)) };
            match merge([&base, &both.file, &both.folder])? {
                Some(merged) => {
                    Some(write_both(transaction, &merged, &both, file, root, options)?.report_to(&mut notes))
                }
                None => None,
            }
        }
    };
    Ok(Outcome::new(Synced { state: both.state, files: both.files, written }, notes))
}

impl Synced {
    /// When the other side did not exist.
    fn from_one_side(state: State, written: Changes) -> Synced {
        Synced { state, files: written.written.clone(), written: Some(written) }
    }
}

/// Makes both `file` and the folder hold `merged`, and keeps a backup of each.
fn write_both(
    mut transaction: Transaction,
    merged: &ProjectBundle,
    before: &Comparison,
    file: &Path,
    root: &Path,
    options: &Options,
) -> Result<Outcome<Changes>> {
    let mut notes = pack::missing_references(merged, root, transaction.context());
    let stale = StaleWasm::find(Some(&before.file), merged, root);
    notes.extend(stale.warnings(merged, root));
    let project = Unpackable::of(merged, transaction.context())?;
    let target = Target::open(root, options, &mut transaction, &mut notes)?;
    // The file goes first: until the base follows, the two still count as both changed.
    let of_file = pack::write_file(&mut transaction, file, &project.bytes, Backup::Always, &mut notes)?;
    let cleanup = Cleanup {
        backup: BackupKind::Changes,
        tidying: Tidying { sweep: options.sweep.unwrap_or(false), lay_out: true },
    };
    let of_folder = target.stage(&project, Some(file), cleanup, &mut transaction, &mut notes)?;
    transaction.apply()?;
    if !transaction.is_dry_run()
        && let Err(error) = stale.record(root)
    {
        notes.push(pack::state_not_recorded(&error));
    }
    let backups = [of_file.backups, of_folder.backups].concat();
    Ok(Outcome::new(Changes { file_written: of_file.file_written, backups, ..of_folder }, notes))
}
