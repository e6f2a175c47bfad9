//! The one place where single files are read and written.
//!
//! Invariant: a file that we write is at every moment the old one or the new one, whole. The new one grows under
//! a temporary name beside it, which is locked: that keeps two writers apart, and tells a dead one's leftover.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use awaken_core::{Bytes, Error, Result};

use crate::codes;

const BUFFER_BYTES: usize = 256 << 10;
#[cfg(unix)]
const WORTH_A_THREAD: usize = 8 << 20;
const MOST_LINKS_FOLLOWED: usize = 40;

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
        let halves = awaken_core::parallel::join(
            || file.read_exact_at(front, 0),
            || file.read_exact_at(back, length as u64 / 2),
        );
        halves.0.and(halves.1)?;
        file.seek(io::SeekFrom::Start(length as u64))?;
    }
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// How to write a file.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Only find out whether the file would change.
    pub dry_run: bool,
    /// Keep the old file as `<file>.bak`, or `<file>.bak.1` and so on, never over another.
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

/// [`write_with`] of bytes in memory, with the default options.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Written> {
    write_with(path, WriteOptions::default(), |out| Ok(out.write_all(bytes)?))
}

/// Replaces a file with what `produce` writes, all at once or not at all.
///
/// It keeps the file's mode, writes through a symbolic link, refuses a read-only file, and leaves alone a file whose
/// bytes would not change. The output may be the file that the data was read from.
pub fn write_with(
    path: impl AsRef<Path>,
    options: WriteOptions,
    produce: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<Written> {
    let path = path.as_ref();
    let named = |error: Error| match error.kind() {
        awaken_core::codes::IO | codes::READ_ONLY => error.in_file(path),
        _ => error,
    };
    replace(path, options, produce).map_err(named)
}

fn replace(path: &Path, options: WriteOptions, produce: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Written> {
    let old = match fs::metadata(path) {
        Ok(old) if old.is_dir() => return Err(io::Error::from(ErrorKind::IsADirectory).into()),
        Ok(old) if !old.is_file() => return write_to_device(path, options, produce),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
        Err(_) if !folder_of(path).exists() => {
            let message = format!("the folder {} does not exist; make it first", folder_of(path).display());
            return Err(Error::new(awaken_core::codes::IO, message));
        }
        old => old.ok(),
    };
    let target = follow_links(path);
    let is_read_only = old.as_ref().is_some_and(|old| old.permissions().readonly());
    let reader = old.as_ref().map(|_| File::open(&target)).transpose()?;
    let mut out = BufWriter::with_capacity(
        BUFFER_BYTES,
        Replacement {
            target: &target,
            old: reader.map(|file| BufReader::with_capacity(BUFFER_BYTES, file)),
            equal_bytes: 0,
            discard: options.dry_run || is_read_only,
            state: State::EqualSoFar,
        },
    );
    produce(&mut out)?;
    let state = out.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
    match state {
        State::EqualSoFar => {
            if !options.dry_run {
                // Only tidying: a folder that we may not write to is no error when nothing changes.
                _ = Temporary::remove_if_abandoned(&Temporary::path_for(&target));
            }
            Ok(Written::default())
        }
        _ if is_read_only => {
            Err(Error::new(codes::READ_ONLY, "the file is read-only; make it writable, or write elsewhere"))
        }
        State::Discarding => Ok(Written { changed: true, backup: None }),
        State::Writing(temporary) => {
            if let Some(old) = &old {
                temporary.file.set_permissions(old.permissions())?;
            }
            temporary.file.sync_all()?;
            let backup = (options.back_up && old.is_some()).then(|| keep_as_backup(path, &target, true)).transpose()?;
            temporary.rename_to(&target)?;
            Ok(Written { changed: true, backup })
        }
    }
}

/// A pipe or a device such as `/dev/stdout` cannot be replaced, only written to.
fn write_to_device(
    path: &Path,
    options: WriteOptions,
    produce: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<Written> {
    let device: Box<dyn Write> = if options.dry_run { Box::new(io::sink()) } else { Box::new(File::create(path)?) };
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, device);
    produce(&mut out)?;
    out.flush()?;
    Ok(Written { changed: true, backup: None })
}

/// The file at the end of a chain of links, which need not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS_FOLLOWED).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Copies a file to `<file>.bak`, or `<file>.bak.1` and so on, never over another, and returns the copy's path.
pub fn back_up(path: impl AsRef<Path>) -> Result<PathBuf> {
    let path = path.as_ref();
    keep_as_backup(path, path, false).map_err(|error| Error::from(error).in_file(path))
}

/// A file that is about to be replaced needs no copy: a second name keeps it.
fn keep_as_backup(name: &Path, content: &Path, is_being_replaced: bool) -> io::Result<PathBuf> {
    let numbered = |number: usize| {
        let mut backup = OsString::from(name);
        backup.push(if number == 0 { ".bak".to_owned() } else { format!(".bak.{number}") });
        PathBuf::from(backup)
    };
    let backup = (0..).map(numbered).find(|backup| fs::symlink_metadata(backup).is_err()).unwrap_or_default();
    if !is_being_replaced || fs::hard_link(content, &backup).is_err() {
        let mut temporary = Temporary::create(&backup)?;
        io::copy(&mut File::open(content)?, &mut temporary.file)?;
        temporary.file.set_permissions(fs::metadata(content)?.permissions())?;
        temporary.file.sync_all()?;
        temporary.rename_to(&backup)?;
    }
    Ok(backup)
}

/// Compares what is written with the old file, and starts the new one only at the first difference.
struct Replacement<'a> {
    target: &'a Path,
    old: Option<BufReader<File>>,
    equal_bytes: u64,
    discard: bool,
    state: State,
}

enum State {
    EqualSoFar,
    Discarding,
    Writing(Temporary),
}

impl Replacement<'_> {
    fn diverge(&mut self) -> io::Result<()> {
        if self.discard {
            self.state = State::Discarding;
            return fs::metadata(folder_of(self.target)).map(drop);
        }
        let mut temporary = Temporary::create(self.target)?;
        if let Some(mut old) = self.old.take().map(BufReader::into_inner) {
            old.rewind()?;
            if io::copy(&mut old.take(self.equal_bytes), &mut temporary.file)? != self.equal_bytes {
                return Err(io::Error::other("another program changed the file meanwhile; try again"));
            }
        }
        self.state = State::Writing(temporary);
        Ok(())
    }

    fn finish(mut self) -> io::Result<State> {
        if matches!(self.state, State::EqualSoFar)
            && self.old.as_mut().map_or(Ok(true), |old| old.fill_buf().map(|rest| !rest.is_empty()))?
        {
            self.diverge()?;
        }
        Ok(self.state)
    }
}

impl Write for Replacement<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.state {
            State::Writing(temporary) => return temporary.file.write(bytes),
            State::Discarding => return Ok(bytes.len()),
            State::EqualSoFar => {}
        }
        if let Some(old) = &mut self.old {
            let ahead = old.fill_buf()?;
            let length = ahead.len().min(bytes.len());
            if (length > 0 || bytes.is_empty()) && ahead[..length] == bytes[..length] {
                old.consume(length);
                self.equal_bytes += length as u64;
                return Ok(length);
            }
        }
        self.diverge()?;
        self.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A locked file that is removed again unless it is renamed.
struct Temporary {
    file: File,
    path: Option<PathBuf>,
}

impl Temporary {
    /// Always the same for one target, so that the next run finds a leftover without a search.
    fn path_for(target: &Path) -> PathBuf {
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        folder_of(target).join(format!(".awaken-{:08x}.tmp", crc32fast::hash(name)))
    }

    fn create(target: &Path) -> io::Result<Temporary> {
        let path = Temporary::path_for(target);
        loop {
            match File::create_new(&path) {
                Ok(file) if holds(&file, &path) => return Ok(Temporary { file, path: Some(path) }),
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Temporary::remove_if_abandoned(&path)?,
                Err(error) => return Err(error),
            }
        }
    }

    /// Waits for a living writer, after which the name is free; a dead one's file is still there.
    fn remove_if_abandoned(path: &Path) -> io::Result<()> {
        let removal = fs::symlink_metadata(path).and_then(|found| {
            let file = found.is_file().then(|| File::open(path)).transpose()?;
            if file.as_ref().is_none_or(|file| holds(file, path)) { fs::remove_file(path) } else { Ok(()) }
        });
        removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }

    fn rename_to(mut self, target: &Path) -> io::Result<()> {
        self.path.iter().try_for_each(|path| fs::rename(path, target))?;
        self.path = None;
        // Makes the rename durable. Some file systems cannot, and the data is safe either way.
        #[cfg(unix)]
        let _ = File::open(folder_of(target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        _ = self.path.as_ref().map(fs::remove_file);
    }
}

/// Locks `file`, and says whether `path` still names it. Where there are no locks, only that is checked.
fn holds(file: &File, path: &Path) -> bool {
    _ = file.lock();
    let (Ok(held), Ok(named)) = (file.metadata(), fs::symlink_metadata(path)) else { return false };
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::ino(&held) == std::os::unix::fs::MetadataExt::ino(&named);
    #[cfg(not(unix))]
    return held.created().ok() == named.created().ok();
}
