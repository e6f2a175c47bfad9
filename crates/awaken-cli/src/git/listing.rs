//! Which files git has in one folder, in a commit or in its index.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use awaken_assets::core::Result;
use awaken_toolkit::StoppedMerge;

use super::command::{entries, path_of, records};
use super::repository::Repository;
use crate::windows::with_slashes;

/// An unpacked folder, or a single file.
#[derive(Clone)]
pub(crate) struct Target {
    /// From the top of the work tree, and empty for the top itself.
    pub(crate) path: PathBuf,
    pub(crate) is_folder: bool,
}

/// Each file by its path from the target, which for a single file is [`StoppedMerge::SINGLE_FILE`].
pub(crate) type Listing = BTreeMap<String, Blob>;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Blob {
    pub(super) hash: String,
    pub(super) is_link: bool,
}

/// The versions of the files that git could not merge. A version lacks the files that it does not have.
#[derive(Default)]
pub(crate) struct Conflicted {
    pub(crate) base: Listing,
    pub(crate) ours: Listing,
    pub(crate) theirs: Listing,
}

impl Conflicted {
    pub(crate) fn paths(&self) -> BTreeSet<&String> {
        self.base.keys().chain(self.ours.keys()).chain(self.theirs.keys()).collect()
    }

    /// Names these versions.
    pub(crate) fn hashes(&self) -> String {
        let blobs = [&self.base, &self.ours, &self.theirs].into_iter().flat_map(Listing::values);
        blobs.map(|blob| &*blob.hash).collect::<Vec<_>>().join(" ")
    }
}

impl Target {
    pub(crate) fn folder(path: &Path) -> Target {
        Target { path: path.to_owned(), is_folder: true }
    }

    pub(crate) fn file(path: &Path) -> Target {
        Target { path: path.to_owned(), is_folder: false }
    }

    /// Where one of its files is, from the top.
    pub(crate) fn path_of(&self, file: &str) -> PathBuf {
        if self.is_folder { self.path.join(file) } else { self.path.clone() }
    }

    /// Its files in a commit or tree.
    pub(crate) fn in_tree(&self, repository: &Repository, tree: &str) -> Result<Listing> {
        let listed = repository.about(&self.path, &["ls-tree", "-r", "-z", "--full-tree", tree])?;
        Ok(self.entries(&listed).map(|(path, [mode, _, hash])| (path, Blob::new(mode, hash))).collect())
    }

    /// Its files in the index, but for the unmerged ones.
    pub(crate) fn staged(&self, repository: &Repository) -> Result<Listing> {
        let listed = repository.about(&self.path, &["ls-files", "-z", "--stage"])?;
        let merged = self.entries(&listed).filter(|(_, [_, _, stage])| *stage == "0");
        Ok(merged.map(|(path, [mode, hash, _])| (path, Blob::new(mode, hash))).collect())
    }

    pub(crate) fn unmerged(&self, repository: &Repository) -> Result<Conflicted> {
        Ok(self.conflicted_in(&repository.about(&self.path, &["ls-files", "-z", "--unmerged"])?))
    }

    /// The files that were unmerged until somebody added or removed them.
    pub(crate) fn settled(&self, repository: &Repository) -> Result<Conflicted> {
        Ok(self.conflicted_in(&repository.about(&self.path, &["ls-files", "-z", "--resolve-undo"])?))
    }

    /// Its files in a list whose entries are a mode, a hash, a stage and a path.
    pub(crate) fn conflicted_in(&self, listed: &[u8]) -> Conflicted {
        let mut conflicted = Conflicted::default();
        for (path, [mode, hash, stage]) in self.entries(listed) {
            let version = match stage {
                "1" => &mut conflicted.base,
                "2" => &mut conflicted.ours,
                _ => &mut conflicted.theirs,
            };
            version.insert(path, Blob::new(mode, hash));
        }
        conflicted
    }

    /// The files that are new, changed or gone in the work tree, and not so in the index.
    pub(crate) fn unstaged(&self, repository: &Repository) -> Result<BTreeSet<String>> {
        let listed =
            repository.about(&self.path, &["ls-files", "-z", "--modified", "--others", "--exclude-standard"])?;
        Ok(records(&listed).filter_map(|path| self.inner_path(path)).collect())
    }

    /// Makes the index have these of its files as the work tree does.
    pub(crate) fn stage(&self, repository: &Repository, files: &BTreeSet<String>) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let mut paths = Vec::new();
        for file in files {
            paths.extend(with_slashes(&self.path_of(file)).as_os_str().as_encoded_bytes());
            paths.push(0);
        }
        repository.git.answer(&["update-index", "--add", "--remove", "-z", "--stdin"], paths).map(drop)
    }

    /// The files that a sparse checkout leaves out of the work tree.
    pub(crate) fn left_out(&self, repository: &Repository) -> Result<Vec<String>> {
        let listed = repository.about(&self.path, &["ls-files", "-z", "-t"])?;
        Ok(records(&listed).filter_map(|entry| self.inner_path(entry.strip_prefix(b"S ")?)).collect())
    }

    /// Those of its own files.
    fn entries<'a>(&self, listed: &'a [u8]) -> impl Iterator<Item = (String, [&'a str; 3])> {
        const SUBMODULE: &str = "160000";
        let files = entries(listed).filter(|([mode, ..], _)| *mode != SUBMODULE);
        files.filter_map(|(words, path)| Some((self.inner_path(path)?, words)))
    }

    fn inner_path(&self, printed: &[u8]) -> Option<String> {
        let path = path_of(printed);
        if !self.is_folder {
            return (path == self.path).then(|| StoppedMerge::SINGLE_FILE.to_owned());
        }
        Some(path.strip_prefix(&self.path).ok()?.to_str()?.to_owned())
    }
}

impl Blob {
    fn new(mode: &str, hash: &str) -> Blob {
        Blob { hash: hash.to_owned(), is_link: mode == "120000" }
    }
}
