//! Which project file and which unpacked folder belong together: by their names, or because they were synced.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::files::paths::{canonicalize, folder_of, real_path, with_listed_name};
use crate::files::unpacked::{SYNC, is_project_folder};

const PROJECT_EXTENSION: &str = "awaken";
/// How the name of each base in `.sync/` starts.
pub(crate) const BASE_PREFIX: &str = "base-";

/// The folder beside a project file: `game` for `game.awaken`, and `game.unpacked` for a file called `game`.
pub fn default_folder(file: impl AsRef<Path>) -> PathBuf {
    let file = file.as_ref();
    file.with_extension(if file.extension().is_some() { "" } else { "unpacked" })
}

/// The project file beside a folder: `game.awaken` for `game/`.
pub fn default_file(folder: impl AsRef<Path>) -> PathBuf {
    let mut folder = folder.as_ref().components().as_path().to_owned();
    // `.` and `..` say nothing of the folder's name.
    if folder.file_name().is_none()
        && let Ok(real) = canonicalize(&folder)
    {
        folder = real;
    }
    let file = folder.with_added_extension(PROJECT_EXTENSION);
    if file.exists() {
        return file;
    }
    // `GAME.AWAKEN` unpacks to `GAME`.
    let in_other_case = |other: &PathBuf| other.file_stem() == file.file_stem() && has_project_extension(other);
    match children(folder_of(&file)).into_iter().find(in_other_case) {
        Some(other) => file.with_file_name(other.file_name().unwrap_or_default()),
        None => file,
    }
}

/// The unpacked folders of a project file, or the project files of a folder: what it should be in sync with.
pub fn counterparts(path: &Path) -> Vec<PathBuf> {
    let mut found = if path.is_dir() { files_of(path) } else { folders_of(path) };
    let mut seen = BTreeSet::new();
    found.retain(|path| seen.insert(real_path(path)));
    found
}

/// The file that is named for a folder, and any other near it that it has been synced with.
fn files_of(root: &Path) -> Vec<PathBuf> {
    let mut files = vec![default_file(root), default_file(real_path(root))];
    for near in [folder_of(&default_file(root)), root] {
        files.extend(children(near).into_iter().filter(|file| has_project_extension(file) && has_base(file, root)));
    }
    files.retain(|file| file.is_file());
    files
}

/// A folder of another name counts unless it has a file of its own, of which this is a copy.
fn folders_of(file: &Path) -> Vec<PathBuf> {
    let mut roots = vec![default_folder(file), default_folder(real_path(file))];
    let mut near = children(folder_of(file));
    near.push(folder_of(file).to_owned());
    roots
        .extend(near.into_iter().filter(|root| root.is_dir() && has_base(file, root) && !default_file(root).is_file()));
    roots.retain(|root| is_project_folder(root));
    roots
}

/// Where the folder keeps the base of `file`. It depends on the path from folder to file, so the two can move together.
pub(crate) fn base_path(file: &Path, root: &Path) -> String {
    // A file that is a link keeps its own name.
    let file = real_path(folder_of(file)).join(with_listed_name(file).file_name().unwrap_or_default());
    let root = real_path(root);
    let shared = file.components().zip(root.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().skip(shared).map(|_| Component::ParentDir);
    let down = file.components().skip(shared);
    let relative: Vec<_> = up.chain(down).map(|part| part.as_os_str().to_string_lossy()).collect();
    format!("{SYNC}/{BASE_PREFIX}{:08x}.{PROJECT_EXTENSION}", crc32fast::hash(relative.join("/").as_bytes()))
}

/// Whether the folder has been synced with this very file.
pub(crate) fn has_base(file: &Path, root: &Path) -> bool {
    root.join(base_path(file, root)).is_file()
}

fn has_project_extension(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(PROJECT_EXTENSION))
}

/// Sorted, and without a leading `./`, since messages show them.
fn children(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let folder = folder.strip_prefix(".").unwrap_or(folder);
    let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| folder.join(entry.file_name())).collect();
    paths.sort();
    paths
}
