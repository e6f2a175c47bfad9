//! The compressed copies beside a ship file, which a web server sends in its place.
//!
//! Invariant: once a ship file is saved, each copy beside it decodes to exactly that file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use awaken_core::Result;
use flate2::read::MultiGzDecoder;

use super::SceneFile;
use super::blocks::Content;
use crate::files::{Backup, Transaction, Written};

/// A `Content-Encoding` of HTTP.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ContentEncoding {
    /// The copy's name ends in `.gz`.
    Gzip,
    /// The copy's name ends in `.br`.
    Brotli,
}

/// A file that holds a ship file, compressed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompressedCopy {
    /// The ship file's path, with one more extension.
    pub path: PathBuf,
    /// How it is compressed.
    pub encoding: ContentEncoding,
    /// Its size.
    pub bytes: u64,
    /// What became of the file that had this name.
    pub written: Written,
}

impl ContentEncoding {
    pub(super) const ALL: [ContentEncoding; 2] = [ContentEncoding::Gzip, ContentEncoding::Brotli];

    pub(super) fn path_beside(self, ship_file: &Path) -> PathBuf {
        ship_file.with_added_extension(match self {
            ContentEncoding::Gzip => "gz",
            ContentEncoding::Brotli => "br",
        })
    }

    /// `None` if the file cannot be opened, or this build cannot decode it.
    fn open(self, path: &Path) -> Option<Box<dyn Read>> {
        let file = File::open(path).ok()?;
        match self {
            ContentEncoding::Gzip => Some(Box::new(MultiGzDecoder::new(file))),
            #[cfg(feature = "brotli")]
            ContentEncoding::Brotli => Some(Box::new(super::brotli::decoder(file))),
            #[cfg(not(feature = "brotli"))]
            ContentEncoding::Brotli => None,
        }
    }

    /// A copy of a ship file of ours can be made again.
    fn backup_for(self, path: &Path) -> Backup {
        const START_BYTES: u64 = 1024;
        let mut start = Vec::new();
        if path.is_file()
            && let Some(decoder) = self.open(path)
        {
            _ = decoder.take(START_BYTES).read_to_end(&mut start);
        }
        if SceneFile::has_magic(&start) { Backup::NotNeeded } else { Backup::Always }
    }
}

pub(super) fn write(
    transaction: &mut Transaction,
    ship_file: &Path,
    encoding: ContentEncoding,
    bytes: &[u8],
) -> Result<CompressedCopy> {
    let path = encoding.path_beside(ship_file);
    let written = transaction.write(&path, encoding.backup_for(&path), bytes)?;
    Ok(CompressedCopy { path, encoding, bytes: bytes.len() as u64, written })
}

/// Removes each copy that would not hold what `ship_file` does once it is `written`.
pub(super) fn remove_stale(
    transaction: &mut Transaction,
    ship_file: &Path,
    written: &Written,
) -> Result<Vec<(PathBuf, Written)>> {
    let mut removed = Vec::new();
    for encoding in ContentEncoding::ALL {
        let path = encoding.path_beside(ship_file);
        if !path.is_file() {
            continue;
        }
        let on_disk = |out: &mut dyn Write| io::copy(&mut File::open(ship_file)?, out).map(drop);
        if written.changed || !encoding.open(&path).is_some_and(|decoder| reads_as(decoder, &on_disk)) {
            let written = transaction.remove(&path, encoding.backup_for(&path))?;
            removed.push((path, written));
        }
    }
    Ok(removed)
}

/// Whether `reader` gives just the bytes of `content`. It stops at the first difference.
pub(super) fn reads_as(reader: impl Read, content: Content<'_>) -> bool {
    let mut expected = Expected(BufReader::new(reader));
    content(&mut expected).is_ok() && expected.0.read(&mut [0]).is_ok_and(|more| more == 0)
}

/// Refuses any bytes but those that come next.
struct Expected<R>(BufReader<R>);

impl<R: Read> Write for Expected<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let ahead = self.0.fill_buf()?;
        let length = ahead.len().min(bytes.len());
        if ahead[..length] != bytes[..length] {
            return Err(io::ErrorKind::InvalidData.into());
        }
        self.0.consume(length);
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
