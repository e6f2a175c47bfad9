//! What a file or folder held when it was read, so that a save notices a change made meanwhile.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use awaken_core::{Bytes, Result};

use super::change::ChangedFile;
use super::disk::{changed_meanwhile, if_present, in_file};
use super::equal::file_holds;
use super::fingerprint::Fingerprint;
use super::paths::real_path;
use super::stamp::Stamp;

/// What one file is expected to hold.
#[derive(Debug)]
struct Expected {
    content: Content,
    /// While the file has this stamp, it is known to hold that, and need not be read again.
    verified: Option<Stamp>,
}

#[derive(Debug)]
enum Content {
    /// A project shares the bytes of its file anyway, so keeping them costs less than a checksum of them.
    Bytes(Bytes),
    Fingerprint(Fingerprint),
}

impl Expected {
    fn new(content: Content) -> Expected {
        Expected { content, verified: None }
    }

    fn is_in(&mut self, path: &Path) -> io::Result<bool> {
        let stamp = Stamp::of(&fs::metadata(path)?);
        if self.verified == Some(stamp) {
            return Ok(true);
        }
        let is_settled = stamp.is_settled();
        let is_equal = match &self.content {
            Content::Bytes(bytes) => file_holds(path, |out| out.write_all(bytes))?,
            Content::Fingerprint(expected) => Fingerprint::of_file(path)? == *expected,
        };
        self.verified = if is_equal && is_settled { Some(stamp) } else { None };
        Ok(is_equal)
    }
}

/// A file or folder as it was read. Give it to [`Transaction::expect`](super::Transaction::expect).
///
/// Its clones are one: a commit brings them all up to date.
#[derive(Clone, Debug)]
pub struct Source(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    path: PathBuf,
    real_path: PathBuf,
    /// By real path.
    files: Mutex<BTreeMap<PathBuf, Expected>>,
}

impl Source {
    /// The file at `path`, from which `bytes` were read. A pipe cannot be read again, so it never counts as changed.
    pub fn of_file(path: impl AsRef<Path>, bytes: &Bytes) -> Source {
        let path = path.as_ref();
        let mut files = BTreeMap::new();
        if path.is_file() {
            files.insert(real_path(path), Expected::new(Content::Bytes(bytes.clone())));
        }
        Source::new(path, files)
    }

    /// Spares reading its file again while that keeps `stamp`, which was settled before the file was read.
    #[cfg(feature = "folder")]
    pub(crate) fn verified_by(&self, stamp: Stamp) {
        for expected in self.files().values_mut() {
            expected.verified = Some(stamp);
        }
    }

    /// The folder at `path`, from which the files with these real paths were read.
    pub(crate) fn of_folder(path: &Path, files: impl Iterator<Item = (PathBuf, Fingerprint)>) -> Source {
        Source::new(path, files.map(|(path, read)| (path, Expected::new(Content::Fingerprint(read)))).collect())
    }

    fn new(path: &Path, files: BTreeMap<PathBuf, Expected>) -> Source {
        Source(Arc::new(Shared { path: path.to_owned(), real_path: real_path(path), files: Mutex::new(files) }))
    }

    /// The path to show and to save to: as it was given, unless the working directory has changed since.
    pub fn path(&self) -> &Path {
        if self.is_at(&self.0.path) { &self.0.path } else { &self.0.real_path }
    }

    /// Whether a write to `path` would replace it, however that path is spelt.
    pub fn is_at(&self, path: &Path) -> bool {
        real_path(path) == self.0.real_path
    }

    /// Refuses if a file no longer holds what was read. When the whole is gone, a save can lose nothing.
    pub(super) fn check(&self) -> Result<()> {
        if !self.0.real_path.exists() {
            return Ok(());
        }
        for (path, expected) in self.files().iter_mut() {
            if if_present(expected.is_in(path)).map_err(in_file(path))? != Some(true) {
                let inside = path.strip_prefix(&self.0.real_path).unwrap_or(path);
                let named: PathBuf = self.path().components().chain(inside.components()).collect();
                return Err(changed_meanwhile().in_file(named));
            }
        }
        Ok(())
    }

    /// Takes note of the files that a commit wrote or removed.
    pub(super) fn update(&self, changes: &[ChangedFile]) {
        let mut files = self.files();
        for change in changes.iter().filter(|change| change.real_path.starts_with(&self.0.real_path)) {
            match change.content {
                Some(content) => files.insert(change.real_path.clone(), Expected::new(Content::Fingerprint(content))),
                None => files.remove(&change.real_path),
            };
        }
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Expected>> {
        self.0.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
