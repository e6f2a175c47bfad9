//! Whether the file or folder that a project came from is known to lack somebody's work.

use std::path::Path;

use awaken_core::codes::DUPLICATE_KEY;
use awaken_core::{Context, Diagnostic, Error, Result, Severity};

use super::base::Base;
use super::compare::{State, compare};
use super::form::Stored;
use super::{codes, default_file, default_folder, is_project_folder, pack, sync};
use crate::codes::TWO_OPEN_SCENES;
use crate::{ProjectBundle, git};

/// An error for each reason why `project` may not be the game as its team has it. One that is about a single asset has
/// that asset's pointer.
pub(crate) fn out_of_step(project: &ProjectBundle, context: &Context) -> Vec<Diagnostic> {
    let Some(path) = project.source().map(|source| source.path()) else { return Vec::new() };
    let is_folder = path.is_dir();
    let (file, root) =
        if is_folder { (default_file(path), path.to_owned()) } else { (path.to_owned(), default_folder(path)) };
    let (has_file, has_folder) = (file.is_file(), is_project_folder(&root));

    let mut found = Vec::new();
    for (side, is_there) in [(&file, has_file), (&root, has_folder)] {
        if is_there {
            found.extend(git::open_conflict(side));
        }
    }
    let other_side = if is_folder {
        // Each is left by an edit or a merge that did not get into the project whole.
        let is_sign = |note: &&Diagnostic| [codes::STRAY_FILE, DUPLICATE_KEY, TWO_OPEN_SCENES].contains(&note.code);
        found.extend(project.warnings().iter().filter(is_sign).cloned());
        check_folder(project, &file, &root, context, &mut found)
    } else if has_file && has_folder {
        check_against(State::File, &file, &root, context)
    } else {
        Ok(())
    };
    found.extend(other_side.err().map(Diagnostic::from));
    found.into_iter().map(|found| found.with_severity(Severity::Error)).collect()
}

fn check_folder(
    project: &ProjectBundle,
    file: &Path,
    root: &Path,
    context: &Context,
    found: &mut Vec<Diagnostic>,
) -> Result<()> {
    let base = Base::find(file, root);
    let stored = file.is_file().then(|| Stored::read(file, context)).transpose()?.map(|read| read.value);
    found.extend(pack::stale_wasm(stored.as_ref(), base.as_ref(), project, root, context));
    match (stored, base) {
        (None, _) => Ok(()),
        // The usual case, which needs no second reading of the folder.
        (Some(stored), Some(base)) if base.is_own && base.bytes == stored.saved => Ok(()),
        _ => check_against(State::Folder, file, root, context),
    }
}

/// Refuses unless the two agree, or only the side that ships has changed.
fn check_against(shipping: State, file: &Path, root: &Path, context: &Context) -> Result<()> {
    let both = compare(file, root, context)?.value;
    if both.state == State::Same || (both.state == shipping && both.has_base()) {
        return Ok(());
    }
    if !both.has_base() {
        return Err(sync::no_base(file, root));
    }
    let remedy = format!("run `awaken sync \"{}\"` first", file.display());
    Err(if shipping == State::File {
        let message = format!("the folder {} has changes that this file lacks; {remedy}", root.display());
        Error::new(codes::FILE_BEHIND, message).in_file(file)
    } else {
        let message = format!("{} has changes that this folder lacks; {remedy}", file.display());
        Error::new(codes::FOLDER_BEHIND, message).in_file(root)
    })
}
