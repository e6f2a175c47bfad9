//! Recognising an unpacked project on disk.
//!
//! This is here, and not behind the `folder` feature, because every write must know when its target is a part of one.

use std::fs;
use std::path::{Path, PathBuf};

use awaken_core::json::{decode_text, parse_file};
use awaken_core::{JsonRef, Limits, Result};

use super::disk::{self, Entry, if_present, in_file};
use super::paths::real_path;
use crate::layout::{self, PROJECT_FILE, Part, VERSION_KEY};

/// The subfolder for this machine's state.
pub(crate) const SYNC: &str = ".sync";

/// Whether `folder` is an unpacked project, damaged or not. Another tool's `project.json` does not make it one.
pub fn is_project_folder(folder: impl AsRef<Path>) -> bool {
    let path = folder.as_ref().join(PROJECT_FILE);
    path.is_file() && fs::read(path).is_ok_and(|bytes| is_project_json(&bytes))
}

/// Whether `bytes` are the `project.json` of an unpacked project, damaged or not, and not another tool's.
pub fn is_project_json(bytes: &[u8]) -> bool {
    let text = decode_text(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes));
    text.contains(&format!("\"{VERSION_KEY}\""))
        || parse_file(bytes, &Limits::default()).is_ok_and(|top| names_a_part(top.value.view()))
}

/// Whether a `project.json` gives a JSON file for one of a project's keys, which tells ours even without a version.
pub(crate) fn names_a_part(top: JsonRef<'_>) -> bool {
    top.members().any(|(key, value)| {
        Part::of(&key).is_named_by_path() && value.as_str().is_some_and(|path| has_extension(&path, "json"))
    })
}

/// For a path with `/` between its parts, in any letter case.
pub(crate) fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, found)| found.eq_ignore_ascii_case(extension))
}

/// The unpacked project that `path` is, or lies in.
pub fn holding(path: &Path) -> Option<&Path> {
    folders_around(path).find(|folder| is_project_folder(folder))
}

/// `path`, and each folder above it.
pub(super) fn folders_around(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().map(|it| if it.as_os_str().is_empty() { Path::new(".") } else { it })
}

/// The unpacked project of which `file` is a part, and the file's path from there.
pub(super) fn root_of_part(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = real_path(file);
    let root = holding(&file)?;
    let inside = file.strip_prefix(root).ok()?;
    let first = inside.components().next()?.as_os_str().to_str()?;
    let is_part = first == PROJECT_FILE || layout::is_in_project_subfolder(&format!("{first}/"));
    is_part.then(|| (root.to_owned(), inside.to_owned()))
}

/// The first link or file that stands where `path` needs a folder. Writing through it could leave `root`.
pub(crate) fn obstacle(root: &Path, path: &str) -> Result<Option<PathBuf>> {
    for (end, _) in path.match_indices('/') {
        let folder = root.join(&path[..end]);
        let found = if_present(fs::symlink_metadata(&folder)).map_err(in_file(&folder))?;
        if found.is_some_and(|found| !found.is_dir()) {
            return Ok(Some(folder));
        }
    }
    Ok(None)
}

/// Whether `path` is known to have no [`obstacle`].
pub(crate) fn is_reachable(root: &Path, path: &str) -> bool {
    matches!(obstacle(root, path), Ok(None))
}

/// What is in a subfolder of `.sync/`. One that is behind a link, or cannot be read, holds nothing of ours.
pub(crate) fn list_state(root: &Path, subfolder: &str) -> Vec<Entry> {
    if !is_reachable(root, &format!("{subfolder}/")) {
        return Vec::new();
    }
    disk::list(&root.join(subfolder)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use awaken_core::Context;

    use crate::files::{Backup, Transaction};
    use crate::{ProjectBundle, codes};

    #[test]
    fn a_part_is_protected_with_any_features() {
        let root = tempfile::tempdir().unwrap();
        let part = root.path().join("project.json");
        std::fs::write(&part, r#"{"$version":15}"#).unwrap();
        assert_eq!(ProjectBundle::new().save(&part).unwrap_err().kind(), codes::FILE_EXISTS);

        let written = Transaction::new(&Context::default()).write(&part, Backup::Always, b"{}").unwrap();
        assert!(written.backup.unwrap().ends_with(".sync/backups/1/project.json"));
    }
}
