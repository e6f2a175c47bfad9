//! Whether a project file lacks work that is in its folder, or a folder work that is in its file.

use std::path::Path;

use awaken_core::codes::DUPLICATE_KEY;
use awaken_core::{Context, Diagnostic, Error, Result};

use super::base::Base;
use super::canonical::ProjectFile;
use super::compare::{State, compare};
use super::wasm::StaleWasm;
use super::{codes, force};
use crate::codes::TWO_OPEN_SCENES;
use crate::files::real_path;
use crate::pairing::{counterparts, default_file, has_base};
use crate::{ProjectBundle, git};

/// Each sign that `project`, which was read from `path`, lacks somebody's work. One that is about a single asset has
/// that asset's pointer.
pub(crate) fn check_in_sync(project: &ProjectBundle, path: &Path, context: &Context) -> Vec<Diagnostic> {
    if path.is_dir() { check_folder(project, path, context) } else { check_file(project, path, context) }
}

/// The warnings of opening a folder that an edit or a merge leaves when it does not get into the project whole.
pub(crate) fn signs_of_lost_work(project: &ProjectBundle) -> Vec<Diagnostic> {
    let signs = [codes::STRAY_FILE, DUPLICATE_KEY, TWO_OPEN_SCENES];
    project.warnings().iter().filter(|note| signs.contains(&note.code)).cloned().collect()
}

fn check_folder(project: &ProjectBundle, root: &Path, context: &Context) -> Vec<Diagnostic> {
    let mut findings = signs_of_lost_work(project);
    let before = Base::find(&default_file(root), root).and_then(|base| base.project(context).ok());
    findings.extend(StaleWasm::find(before.as_deref(), project, root).warnings(project, root));
    for file in counterparts(root) {
        findings.extend(git::open_conflict(&file));
        if let Err(error) = check_file_is_not_newer(&file, root, context) {
            findings.push(error.into());
        }
    }
    findings
}

fn check_file(project: &ProjectBundle, path: &Path, context: &Context) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for root in counterparts(path) {
        findings.extend(git::open_conflict(&root));
        findings.extend(StaleWasm::find(None, project, &root).warnings(project, &root));
        // A base is kept under the name by which the file was synced, which is rarely that of a link.
        let file = if path.is_symlink() && !has_base(path, &root) { &real_path(path) } else { path };
        if let Err(error) = check_only_changed(State::File, file, &root, context) {
            findings.push(error.into());
        }
    }
    findings
}

fn check_file_is_not_newer(file: &Path, root: &Path, context: &Context) -> Result<()> {
    let in_file = ProjectFile::read(file, root, context)?;
    // The usual case, which needs no second reading of the folder.
    if Base::find(file, root).is_some_and(|base| base.is(&in_file.saved)) {
        return Ok(());
    }
    check_only_changed(State::Folder, file, root, context)
}

/// Refuses unless the two agree, or only `side` has changed. The error is about that side.
fn check_only_changed(side: State, file: &Path, root: &Path, context: &Context) -> Result<()> {
    let both = compare(file, root, context)?.value;
    let path = if side == State::File { file } else { root };
    if !both.is_certain() {
        return Err(force::no_base(file, root, both.state == State::Both).in_file(path));
    }
    if both.state == State::Same || both.state == side {
        return Ok(());
    }
    let error = if side == State::File {
        Error::new(codes::FILE_BEHIND, format!("the folder {} has changes that this file lacks", root.display()))
    } else {
        Error::new(codes::FOLDER_BEHIND, format!("{} has changes that this folder lacks", file.display()))
    };
    Err(error.with_remedy("sync them first").in_file(path))
}
