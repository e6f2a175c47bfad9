//! Reading files, and the one path by which anything is written: a [`Transaction`].

pub(crate) mod backup;
mod lock;
mod replacement;
mod source;
mod stamp;
mod transaction;
mod undo;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use awaken_core::{Bytes, Context, Error, Result};
pub use backup::is_backup;
pub use source::Source;
pub(crate) use source::{Fingerprint, changed_meanwhile};
pub(crate) use transaction::Change;
pub use transaction::{Backup, Transaction};
pub(crate) use undo::UndoLog;

#[cfg(unix)]
const WORTH_A_THREAD: usize = 8 << 20;
const BUFFER_BYTES: usize = 256 << 10;
const MAX_LINKS_FOLLOWED: usize = 40;
/// Enough to tell a project, or a file that we wrote.
const START_BYTES: u64 = 1024;

/// A file's bytes. The error names the file.
pub fn read(path: impl AsRef<Path>) -> Result<Bytes> {
    read_whole(path.as_ref()).map(Bytes::from).map_err(|error| Error::from(error).in_file(path))
}

/// Most of the time goes into touching fresh memory, so a large file is read in two halves at once.
fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let length = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    let mut bytes = Vec::new();
    #[cfg(unix)]
    if length > WORTH_A_THREAD {
        use std::os::unix::fs::FileExt;
        bytes = zerocopy::FromZeros::new_vec_zeroed(length).map_err(|_| ErrorKind::OutOfMemory)?;
        let (front, back) = bytes.split_at_mut(length / 2);
        let halves = awaken_core::internal::parallel::join(
            || file.read_exact_at(front, 0),
            || file.read_exact_at(back, length as u64 / 2),
        );
        halves.0.and(halves.1)?;
        file.seek(io::SeekFrom::Start(length as u64))?;
    }
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first kilobyte of a regular file, which is enough to tell its kind; nothing if there is no such file.
pub fn read_start(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start));
    }
    start
}

/// How to save. Start from `default()` and change a field.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Only find out whether the file would change.
    pub dry_run: bool,
    /// Keep a backup of the old file even if the new one loses nothing of it.
    pub back_up: bool,
}

/// What a write did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// Whether the bytes differ from those that were there. If not, the file was left alone.
    pub changed: bool,
    /// Where the old file was kept.
    pub backup: Option<PathBuf>,
}

/// Writes one file in a [`Transaction`] of its own, and keeps a backup of what it replaces.
pub fn write(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Written> {
    let mut transaction = Transaction::new(&Context::default());
    let written = transaction.write(path, Backup::Always, bytes)?;
    transaction.commit()?;
    Ok(written)
}

/// Whether both paths lead to one file or folder, which need not exist yet.
pub fn is_same(a: &Path, b: &Path) -> bool {
    real_path(a) == real_path(b)
}

/// The absolute path without links: the same however it is spelt, and whether or not it exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let target = follow_links(path);
    match (folder_of(&target).canonicalize(), target.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => std::path::absolute(&target).unwrap_or(target),
    }
}

/// The file at the end of a chain of links, which need not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS_FOLLOWED {
        let Ok(next) = fs::read_link(&target) else { break };
        target = target.with_file_name("").join(next);
    }
    target
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A hidden file beside `target`. It is always the same one, so that the next run finds a leftover without a search.
fn hidden_beside(target: &Path, salt: &[u8], extension: &str) -> PathBuf {
    let name = target.file_name().unwrap_or_default().as_encoded_bytes();
    folder_of(target).join(format!(".awaken-{:08x}.{extension}", crc32fast::hash(&[name, salt].concat())))
}

/// Makes renames last through a power cut, on the systems that can.
pub(crate) fn sync_folder(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}

pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

pub(crate) fn in_file(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::from(error).in_file(path)
}
