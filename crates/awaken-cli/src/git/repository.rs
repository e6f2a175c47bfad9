//! A work tree, and the files in which git keeps its state for it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use awaken_assets::core::Result;

use super::command::{Git, entries, path_of};

pub(crate) struct Repository {
    /// Started at the top of the work tree, by its absolute path.
    pub(crate) git: Git,
    state_folder: PathBuf,
}

impl Repository {
    /// Fails outside a git work tree.
    pub(crate) fn around(folder: &Path) -> Result<Repository> {
        let git = Git::in_folder(folder);
        let top = git.path(&["rev-parse", "--show-toplevel"])?;
        Ok(Repository { state_folder: git.path(&["rev-parse", "--absolute-git-dir"])?, git: Git::in_folder(&top) })
    }

    pub(crate) fn top(&self) -> &Path {
        &self.git.folder
    }

    /// Where this work tree has a file such as `MERGE_HEAD`.
    pub(crate) fn state_file(&self, name: &str) -> PathBuf {
        self.state_folder.join(name)
    }

    pub(super) fn has_state(&self, name: &str) -> bool {
        self.state_file(name).exists()
    }

    pub(super) fn state(&self, name: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&std::fs::read(self.state_file(name)).ok()?).into_owned())
    }

    /// What a command prints about the files at or below `path`, which is taken literally and from the top.
    pub(super) fn about(&self, path: &Path, args: &[&str]) -> Result<Vec<u8>> {
        let mut all: Vec<&OsStr> = ["--literal-pathspecs"].iter().chain(args).map(OsStr::new).collect();
        if !path.as_os_str().is_empty() {
            all.extend([OsStr::new("--"), path.as_os_str()]);
        }
        self.git.bytes(&all)
    }

    /// The files that git could not merge and that nobody has added since, from the top.
    pub(crate) fn unmerged(&self) -> Result<Vec<PathBuf>> {
        let listed = self.git.bytes(&["ls-files", "-z", "--unmerged"])?;
        let mut paths: Vec<PathBuf> = entries(&listed).map(|(_, path)| path_of(path)).collect();
        paths.dedup();
        Ok(paths)
    }
}
