//! What a file or folder held when it was read, so that a save notices a change made meanwhile.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use awaken_core::{Error, Result};

use super::{if_present, in_file, real_path};
use crate::codes;

const BUFFER_BYTES: usize = 256 << 10;

/// Tells contents apart. Times cannot: two saves may fall in one tick of the clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint {
    length: u64,
    pub(crate) checksum: u32,
}

/// By real path.
pub(crate) type Fingerprints = BTreeMap<PathBuf, Fingerprint>;

impl Fingerprint {
    pub(crate) fn of(bytes: &[u8]) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        fingerprint.append(bytes);
        fingerprint
    }

    pub(super) fn append(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(bytes);
        self.checksum = hasher.finalize();
        self.length += bytes.len() as u64;
    }

    fn of_file(path: &Path, buffer: &mut [u8]) -> io::Result<Fingerprint> {
        let mut file = File::open(path)?;
        let mut fingerprint = Fingerprint::default();
        loop {
            match file.read(buffer)? {
                0 => return Ok(fingerprint),
                length => fingerprint.append(&buffer[..length]),
            }
        }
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
    files: Mutex<Fingerprints>,
}

impl Source {
    /// The file at `path`, from which `bytes` were read. A pipe cannot be read again, so it never counts as changed.
    pub fn of_file(path: impl AsRef<Path>, bytes: &[u8]) -> Source {
        let path = path.as_ref();
        let mut files = Fingerprints::new();
        if path.is_file() {
            files.insert(real_path(path), Fingerprint::of(bytes));
        }
        Source::of_files(path, files)
    }

    pub(crate) fn of_files(path: &Path, files: Fingerprints) -> Source {
        Source(Arc::new(Shared { path: path.to_owned(), real_path: real_path(path), files: Mutex::new(files) }))
    }

    /// Its path as it was given, unless the working directory has changed since.
    pub fn path(&self) -> &Path {
        if self.is_at(&self.0.path) { &self.0.path } else { &self.0.real_path }
    }

    /// Whether `path` leads to it.
    pub fn is_at(&self, path: &Path) -> bool {
        real_path(path) == self.0.real_path
    }

    /// Refuses if a file no longer holds what was read. When the whole is gone, a save can lose nothing.
    pub(super) fn check(&self) -> Result<()> {
        if !self.0.real_path.exists() {
            return Ok(());
        }
        let mut buffer = vec![0; BUFFER_BYTES];
        for (path, expected) in self.files().iter() {
            if if_present(Fingerprint::of_file(path, &mut buffer)).map_err(in_file(path))? != Some(*expected) {
                let inside = path.strip_prefix(&self.0.real_path).unwrap_or(path);
                let named: PathBuf = self.path().components().chain(inside.components()).collect();
                return Err(changed_meanwhile().in_file(named));
            }
        }
        Ok(())
    }

    /// Takes note of files that we wrote or, with no fingerprint, removed.
    pub(super) fn update(&self, changes: &[(PathBuf, Option<Fingerprint>)]) {
        let mut files = self.files();
        for (path, fingerprint) in changes.iter().filter(|(path, _)| path.starts_with(&self.0.real_path)) {
            match fingerprint {
                Some(fingerprint) => files.insert(path.clone(), *fingerprint),
                None => files.remove(path),
            };
        }
    }

    fn files(&self) -> MutexGuard<'_, Fingerprints> {
        self.0.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn changed_meanwhile() -> Error {
    let message = "another program changed it after it was read, so nothing was written; do the job again";
    Error::new(codes::CHANGED_MEANWHILE, message)
}
