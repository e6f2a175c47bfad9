//! Making a project file and its folder agree, whichever changed.

use std::path::Path;

use awaken_core::{Context, Outcome, Result};

use super::compare::{State, compare};
use super::{Options, Written, codes, force, is_project_folder, pack, unpack};
use crate::ProjectBundle;
use crate::files::Transaction;

/// What [`sync`] found and did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Synced {
    /// Which side had changed.
    pub state: State,
    /// The folder's files that differed.
    pub files: Vec<String>,
    /// `None` if the merge gave no result, so that nothing was written.
    pub written: Option<Written>,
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
    let (file, root) = (file.as_ref(), folder.as_ref());
    // A file that no index names yet may be work in progress.
    let options = &Options { sweep: options.sweep.or(Some(false)), ..options.clone() };
    let mut transaction = Transaction::new(context).dry_run(options.dry_run);
    transaction.lock([file, root])?;
    let mut notes = unpack::repair(root, &mut transaction)?;

    let has_folder = is_project_folder(root);
    if !has_folder || !file.exists() {
        let (state, written) = if has_folder {
            (State::Folder, pack::pack_in(transaction, root, file, options)?)
        } else {
            (State::File, unpack::unpack_in(transaction, file, root, options)?)
        };
        let written = written.report_to(&mut notes);
        return Ok(Outcome::new(Synced { state, files: written.written.clone(), written: Some(written) }, notes));
    }

    let Outcome { value: both, diagnostics } = compare(file, root, context)?;
    if !both.is_certain() {
        return Err(force::no_base(file, root, both.state == State::Both));
    }
    for source in [&both.file, &both.folder].into_iter().filter_map(ProjectBundle::source) {
        transaction.expect(source);
    }
    let written = match both.state {
        State::Folder => Some(pack::pack_in(transaction, root, file, options)?),
        // When they agree this only records that they do, as the base of a later merge.
        State::Same | State::File => {
            let is_about_folder = |code| [codes::STRAY_FILE, crate::codes::GIT].contains(code);
            notes.extend(diagnostics.iter().filter(|note| is_about_folder(&note.code)).cloned());
            Some(unpack::unpack_in(transaction, file, root, options)?)
        }
        State::Both => {
            notes.extend(diagnostics);
            let base = both.base(context)?.unwrap_or_default();
            let merged = merge([&base, &both.file, &both.folder])?;
            merged
                .map(|merged| unpack::write_both(transaction, &merged, &both.file, file, root, options))
                .transpose()?
        }
    };
    let written = written.map(|written| written.report_to(&mut notes));
    Ok(Outcome::new(Synced { state: both.state, files: both.files, written }, notes))
}
