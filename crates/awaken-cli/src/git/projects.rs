//! Finding the unpacked folders of a repository. Each is named from the top, which itself is empty.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_assets::folder;

use super::command::{entries, path_of, records};
use super::repository::Repository;

pub(super) const PROJECT_FILE: &str = "project.json";
const PATHSPEC: &str = ":(glob)**/project.json";

/// Those that the next commit will hold, checked out or not.
pub(crate) fn folders_in_index(repository: &Repository) -> Result<BTreeSet<PathBuf>> {
    Ok(folders_in(repository, &repository.git.bytes(&["ls-files", "-z", "--stage", PATHSPEC])?, 1))
}

pub(crate) fn folders_in_commit(repository: &Repository, commit: &str) -> Result<BTreeSet<PathBuf>> {
    Ok(folders_in(repository, &repository.git.bytes(&["ls-tree", "-r", "-z", commit])?, 2))
}

/// Those on disk that git tracks or could.
pub(crate) fn folders_in_work_tree(repository: &Repository) -> Result<BTreeSet<PathBuf>> {
    let listed = repository.git.bytes(&["ls-files", "-z", "--cached", "--others", "--exclude-standard", PATHSPEC])?;
    let folders = records(&listed).filter_map(|path| folder_of(&path_of(path)));
    Ok(folders.filter(|it| folder::is_project_folder(repository.top().join(it))).collect())
}

/// `hash_word` says which word of an entry is its hash.
fn folders_in(repository: &Repository, listed: &[u8], hash_word: usize) -> BTreeSet<PathBuf> {
    let folder = |(words, path): ([&str; 3], &[u8])| {
        let folder = folder_of(&path_of(path))?;
        let is_project = folder::is_project_folder(repository.top().join(&folder))
            || folder::is_project_json(&repository.git.bytes(&["cat-file", "blob", words[hash_word]]).ok()?);
        is_project.then_some(folder)
    };
    entries(listed).filter_map(folder).collect()
}

fn folder_of(file: &Path) -> Option<PathBuf> {
    file.parent().filter(|_| file.ends_with(PROJECT_FILE)).map(Path::to_owned)
}
