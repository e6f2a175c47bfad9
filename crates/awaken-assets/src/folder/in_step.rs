//! Whether the file or folder that a project came from is known to lack somebody's work.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use awaken_core::codes::DUPLICATE_KEY;
use awaken_core::{Context, Diagnostic, Error, Result, Severity};

use super::base::{self, Base};
use super::compare::{State, compare};
use super::form::Stored;
use super::wasm::StaleWasm;
use super::{codes, default_file, default_folder, force, is_project_folder, layout, pack};
use crate::codes::TWO_OPEN_SCENES;
use crate::files::{folder_of, real_path};
use crate::{ProjectBundle, git};

/// An error for each reason why `project` may not be the game as its team has it. One that is about a single asset has
/// that asset's pointer.
pub(crate) fn out_of_step(project: &ProjectBundle, context: &Context) -> Vec<Diagnostic> {
    let Some(path) = project.source().map(|source| source.path()) else { return Vec::new() };
    let mut found = Vec::from_iter(open_conflict(path));
    let mut results = Vec::new();
    if path.is_dir() {
        // Each is left by an edit or a merge that did not get into the project whole.
        let is_sign = |note: &&Diagnostic| [codes::STRAY_FILE, DUPLICATE_KEY, TWO_OPEN_SCENES].contains(&note.code);
        found.extend(project.warnings().iter().filter(is_sign).cloned());
        let base = Base::find(&default_file(path), path);
        found.extend(pack::stale_wasm(None, base.as_ref(), project, path, context).warnings(project, path));
        for file in files_of(path) {
            found.extend(open_conflict(&file));
            results.push(check_file_is_not_newer(&file, path, context));
        }
    } else {
        for root in folders_of(path) {
            found.extend(open_conflict(&root));
            found.extend(StaleWasm::find(None, project, &root).warnings(project, &root));
            // A base is kept under the name by which the file was synced, which is rarely that of a link.
            let file = if path.is_symlink() && !base::has_own(path, &root) { &real_path(path) } else { path };
            results.push(check_against(State::File, file, &root, context));
        }
    }
    found.extend(results.into_iter().filter_map(|result| result.err().map(Diagnostic::from)));
    found.into_iter().map(|found| found.with_severity(Severity::Error)).collect()
}

/// A warning if git has an open conflict in a project file, or in one of a folder's parts.
pub(super) fn open_conflict(path: &Path) -> Option<Diagnostic> {
    git::open_conflict(path, layout::may_be_part)
}

/// The unpacked folders of a project file, or the project files of a folder: what it should be in sync with.
pub fn counterparts(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { files_of(path) } else { folders_of(path) }
}

/// The project files of a folder: the one that is named for it, and any other near it that it has been in step with.
fn files_of(root: &Path) -> Vec<PathBuf> {
    let mut files = vec![default_file(root), default_file(real_path(root))];
    for near in [folder_of(&default_file(root)), root] {
        let is_project = |file: &PathBuf| file.extension().is_some_and(|end| end.eq_ignore_ascii_case("awaken"));
        files.extend(entries(near).filter(|file| is_project(file) && base::has_own(file, root)));
    }
    distinct(files, |file| file.is_file())
}

/// The folders of a project file. One of another name counts unless it has a file of its own, of which this is a copy.
fn folders_of(file: &Path) -> Vec<PathBuf> {
    let mut roots = vec![default_folder(file), default_folder(real_path(file))];
    let near = entries(folder_of(file)).chain([folder_of(file).to_owned()]);
    roots.extend(near.filter(|root| root.is_dir() && base::has_own(file, root) && !default_file(root).is_file()));
    distinct(roots, |root| is_project_folder(root))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let found: BTreeSet<PathBuf> = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    found.into_iter().map(|path| path.strip_prefix(".").map(Path::to_owned).unwrap_or(path))
}

fn distinct(mut paths: Vec<PathBuf>, exists: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut seen = BTreeSet::new();
    paths.retain(|path| exists(path) && seen.insert(real_path(path)));
    paths
}

fn check_file_is_not_newer(file: &Path, root: &Path, context: &Context) -> Result<()> {
    let stored = Stored::read(file, context)?.value;
    // The usual case, which needs no second reading of the folder.
    if Base::find(file, root).is_some_and(|base| base.bytes == stored.saved) {
        return Ok(());
    }
    check_against(State::Folder, file, root, context)
}

/// Refuses unless the two agree, or only the side that ships has changed.
fn check_against(shipping: State, file: &Path, root: &Path, context: &Context) -> Result<()> {
    let both = compare(file, root, context)?.value;
    if !both.is_certain() {
        let side = if shipping == State::File { file } else { root };
        return Err(force::no_base(file, root, both.state == State::Both).in_file(side));
    }
    if both.state == State::Same || both.state == shipping {
        return Ok(());
    }
    let error = if shipping == State::File {
        let cause = format!("the folder {} has changes that this file lacks", root.display());
        Error::new(codes::FILE_BEHIND, cause).in_file(file)
    } else {
        Error::new(codes::FOLDER_BEHIND, format!("{} has changes that this folder lacks", file.display())).in_file(root)
    };
    Err(error.with_remedy("sync them first"))
}
