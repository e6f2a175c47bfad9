//! The compressed copies beside a ship file, which a web server sends in its place.
//!
//! Invariant: once a ship file is saved, each copy beside it decodes to exactly that file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use awaken_core::{Diagnostic, Error, Result};
use flate2::read::MultiGzDecoder;

use super::blocks::Content;
use super::gzip::{self, Deflated};
use super::{SceneFile, codes};
use crate::files::paths::folder_of;
use crate::files::{self, Backup, Transaction, Written};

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
    const ALL: [ContentEncoding; 2] = [ContentEncoding::Gzip, ContentEncoding::Brotli];

    fn path_beside(self, ship_file: &Path) -> PathBuf {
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

/// Refuses a ship file that cannot have copies beside it.
pub(super) fn check_place(ship_file: &Path) -> Result<()> {
    // `/dev/stdout` is a link to a plain file when the output is redirected.
    let folder = files::real_path(folder_of(ship_file));
    let is_descriptor = ship_file.is_symlink() && (folder == Path::new("/dev") || folder.starts_with("/proc"));
    let [gzip, brotli] = ContentEncoding::ALL.map(|encoding| encoding.path_beside(ship_file));
    match [ship_file, &gzip, &brotli].into_iter().find(|path| is_descriptor || files::is_device(path)) {
        Some(device) => {
            let cause = "a ship file and its compressed copies cannot be pipes or devices";
            Err(Error::new(codes::NOT_PRECOMPRESSED, cause).with_remedy("write to a file").in_file(device))
        }
        None => Ok(()),
    }
}

/// Writes the copies of `content`, given its `gzip_file` and the blocks of that.
pub(super) fn write_both(
    transaction: &mut Transaction,
    ship_file: &Path,
    content: Content<'_>,
    gzip_file: &[u8],
    blocks: &[(usize, Deflated)],
) -> Result<Vec<CompressedCopy>> {
    let gzip_copy = write(transaction, ship_file, ContentEncoding::Gzip, gzip_file)?;
    let phase = transaction.context().phase("Compressing with brotli", 0);
    let brotli_file = compress_with_brotli(content, blocks)?;
    drop(phase);
    Ok(vec![gzip_copy, write(transaction, ship_file, ContentEncoding::Brotli, &brotli_file)?])
}

/// Writes the copies of a `.fg`. A browser undoes a copy's compression, so it must hold the gzip that a player expects.
pub(super) fn write_of_gzip(transaction: &mut Transaction, ship_file: &Path, fg: &[u8]) -> Result<Vec<CompressedCopy>> {
    let content = |out: &mut dyn Write| out.write_all(fg);
    let mut gzip_file = Vec::new();
    gzip::write(&content, &mut gzip_file)?;
    let blocks = [(fg.len(), Deflated { length: gzip_file.len(), is_dense: true })];
    write_both(transaction, ship_file, &content, &gzip_file, &blocks)
}

pub(super) fn compressed_twice() -> Diagnostic {
    Diagnostic::info(codes::NOT_PRECOMPRESSED, "a .fg is gzipped already, so its copies gain little or nothing")
        .with_remedy("end the name in .awks, which is the same container without gzip")
}

/// No command reads a `.br`, so a fault in joining its blocks would first show in a browser. Decoding is quick.
#[cfg(feature = "brotli")]
fn compress_with_brotli(content: Content<'_>, blocks: &[(usize, Deflated)]) -> Result<Vec<u8>> {
    let stream = super::brotli::compress(content, blocks)?;
    if !reads_as(super::brotli::decoder(&*stream), content) {
        let error = Error::new(codes::NOT_PRECOMPRESSED, "the brotli stream does not decode to the ship file");
        return Err(error.with_remedy("compress the file with another tool, and report this"));
    }
    Ok(stream)
}

#[cfg(not(feature = "brotli"))]
fn compress_with_brotli(_: Content<'_>, _: &[(usize, Deflated)]) -> Result<Vec<u8>> {
    Err(Error::new(codes::NOT_PRECOMPRESSED, "this build cannot write brotli")
        .with_remedy("turn on the feature `brotli`"))
}

fn write(
    transaction: &mut Transaction,
    ship_file: &Path,
    encoding: ContentEncoding,
    bytes: &[u8],
) -> Result<CompressedCopy> {
    let path = encoding.path_beside(ship_file);
    let written = transaction.write(&path, encoding.backup_for(&path), bytes)?;
    Ok(CompressedCopy { path, encoding, bytes: bytes.len() as u64, written })
}

/// Removes each copy but the `fresh` ones that would not hold what `ship_file` does once it is `written`. If that is a
/// link, a server may as well send the copies beside its target.
pub(super) fn remove_stale(
    transaction: &mut Transaction,
    ship_file: &Path,
    written: &Written,
    fresh: &[CompressedCopy],
) -> Result<Vec<(PathBuf, Written)>> {
    let target = if ship_file.is_symlink() { Some(files::real_path(ship_file)) } else { None };
    let mut handled: Vec<PathBuf> = fresh.iter().map(|copy| files::real_path(&copy.path)).collect();
    let mut removed = Vec::new();
    for original in [Some(ship_file), target.as_deref()].into_iter().flatten() {
        for encoding in ContentEncoding::ALL {
            let path = encoding.path_beside(original);
            if !path.is_file() || handled.contains(&files::real_path(&path)) {
                continue;
            }
            handled.push(files::real_path(&path));
            let on_disk = |out: &mut dyn Write| io::copy(&mut File::open(ship_file)?, out).map(drop);
            if written.changed || !encoding.open(&path).is_some_and(|decoder| reads_as(decoder, &on_disk)) {
                let written = transaction.remove(&path, encoding.backup_for(&path)).map_err(cannot_remove)?;
                removed.push((path, written));
            }
        }
    }
    Ok(removed)
}

fn cannot_remove(error: Error) -> Error {
    error.map_diagnostic(|mut found| {
        found.message = format!(
            "a server would send this in place of the new ship file, and it cannot be removed: {}",
            found.message
        );
        found.with_remedy("move it away")
    })
}

/// Whether `reader` gives just the bytes of `content`. It stops at the first difference.
fn reads_as(reader: impl Read, content: Content<'_>) -> bool {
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
