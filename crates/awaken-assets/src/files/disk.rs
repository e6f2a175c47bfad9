//! Single calls to the file system, with errors that name the file.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use awaken_core::{Bytes, Error, Result};

use super::windows;
use crate::codes;

pub(super) const BUFFER_BYTES: usize = 256 << 10;
/// Enough to tell a project, or a file that we wrote.
const START_BYTES: u64 = 1024;

/// A file's bytes. The error names the file.
pub fn read(path: impl AsRef<Path>) -> Result<Bytes> {
    let path = path.as_ref();
    read_whole(path).map(Bytes::from).map_err(in_file(path))
}

/// Most of the time goes into touching fresh memory, so a large file is read in two halves at once.
#[cfg(unix)]
fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    use std::io::{Seek, SeekFrom};
    use std::os::unix::fs::FileExt;

    const MAX_BYTES_ON_ONE_THREAD: usize = 8 << 20;
    let mut file = File::open(path)?;
    let length = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    let mut bytes = Vec::new();
    if length > MAX_BYTES_ON_ONE_THREAD {
        bytes = zerocopy::FromZeros::new_vec_zeroed(length).map_err(|_| ErrorKind::OutOfMemory)?;
        let (front, back) = bytes.split_at_mut(length / 2);
        let (front_read, back_read) = awaken_core::internal::parallel::join(
            || file.read_exact_at(front, 0),
            || file.read_exact_at(back, length as u64 / 2),
        );
        front_read?;
        back_read?;
        file.seek(SeekFrom::Start(length as u64))?;
    }
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(not(unix))]
fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    // Windows would say that access is denied.
    if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { fs::read(path) }
}

/// The first kilobyte of a regular file, which is enough to tell its kind; nothing if there is no such file.
pub fn read_start(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        _ = file.take(START_BYTES).read_to_end(&mut start);
    }
    start
}

/// One name in a folder.
pub(crate) struct Entry {
    pub(crate) name: String,
    /// A link to a folder is not one.
    pub(crate) is_folder: bool,
}

/// What is in a folder; nothing if it does not exist. A name that is not Unicode is nothing of ours.
pub(crate) fn list(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let Some(listing) = if_present(fs::read_dir(folder)).map_err(in_file(folder))? else { return Ok(entries) };
    for entry in listing {
        let entry = entry.map_err(in_file(folder))?;
        if let Ok(name) = entry.file_name().into_string() {
            entries.push(Entry { name, is_folder: entry.file_type().map_err(in_file(folder))?.is_dir() });
        }
    }
    Ok(entries)
}

/// Whether anything stands at `path`, be it a link that leads nowhere.
pub(crate) fn is_occupied(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// Readies a new file to be renamed over `old`: it takes that one's mode, and its content reaches the disk first.
pub(crate) fn finish_new_file(file: &File, old: Option<&Metadata>) -> io::Result<()> {
    if let Some(old) = old {
        file.set_permissions(old.permissions())?;
    }
    file.sync_all()
}

/// Moves a file, over any that is at `to`.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if cfg!(windows) { windows::retry_while_in_use(|| fs::rename(from, to)) } else { fs::rename(from, to) }
}

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    if cfg!(windows) { windows::retry_while_in_use(|| fs::remove_file(path)) } else { fs::remove_file(path) }
}

/// Makes renames last through a power cut, on the systems that can.
pub(crate) fn sync_folder(folder: &Path) {
    if let Ok(folder) = open_to_sync(folder) {
        _ = folder.sync_all();
    }
}

#[cfg(not(windows))]
fn open_to_sync(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows opens a folder only with this flag, and flushes only what is open for writing.
#[cfg(windows)]
fn open_to_sync(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_FLAG_BACKUP_SEMANTICS: u32 = 0x0200_0000;
    File::options().write(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(folder)
}

/// Turns the error of a missing file into `None`.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

/// For `map_err`.
pub(crate) fn in_file(path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| {
        let may_be_in_use = cfg!(windows) && windows::is_in_use(&error);
        let error = Error::from(error).in_file(path);
        if may_be_in_use {
            error.with_remedy("close any program that has it open, or check its permissions")
        } else {
            error
        }
    }
}

pub(crate) fn changed_meanwhile() -> Error {
    Error::new(codes::CHANGED_MEANWHILE, "another program changed it after it was read, so nothing was written")
        .with_remedy("do the job again")
}
