//! A ship file to the disk, within its budgets and with its compressed copies.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use awaken_core::{Context, Diagnostic, Error, Outcome, Result, json};

use super::blocks::Content;
use super::copies::{self, CompressedCopy, ContentEncoding};
use super::gzip::{self, Deflated};
use super::transfer::{Gzipped, Transfer};
use super::{SceneFile, ShipFormat, codes};
use crate::files::paths::folder_of;
use crate::files::{self, Backup, Transaction, Written};

/// How to save a ship file. Start from `default()` and change a field.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SaveOptions {
    /// A larger file is an error.
    pub max_bytes: Option<u64>,
    /// Whether to find its [`Transfer`]. A `.fg` is then compressed more slowly, and is smaller.
    pub measure_transfer: bool,
    /// A larger transfer is an error. It implies `measure_transfer`.
    pub max_transfer: Option<u64>,
    /// Whether to write a `.gz` and a `.br` beside it. It implies `measure_transfer`, and needs the feature `brotli`.
    pub precompress: bool,
}

/// What saving a ship file did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved {
    /// What became of the file.
    pub written: Written,
    /// Its size.
    pub bytes: u64,
    /// Its size as a download, if that was measured.
    pub transfer: Option<Transfer>,
    /// Those that [`precompress`](SaveOptions::precompress) asked for.
    pub copies: Vec<CompressedCopy>,
    /// The `.gz` and `.br` that were removed, since a server would have sent them in place of the new file.
    pub removed: Vec<(PathBuf, Written)>,
}

impl SceneFile {
    /// Saves it in the [form that the name asks for](ShipFormat::for_path), in a [`Transaction`] of its own.
    ///
    /// It replaces a ship file of ours, refuses a project or any other JSON file, and keeps a backup of anything else.
    /// A `.gz` or `.br` beside it that would hold something else is removed, with a backup unless it holds a ship file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Written> {
        let mut transaction = Transaction::new(&Context::default());
        let (written, _) = self.save_in(&mut transaction, path, u64::MAX)?;
        transaction.commit()?;
        Ok(written)
    }

    /// [`save`](Self::save) as a part of `transaction`, with the file's size. More than `max_bytes` is an error.
    pub fn save_in(
        &self,
        transaction: &mut Transaction,
        path: impl AsRef<Path>,
        max_bytes: u64,
    ) -> Result<(Written, u64)> {
        let options = SaveOptions { max_bytes: Some(max_bytes), ..SaveOptions::default() };
        let saved = self.save_with(transaction, path, &options)?.value;
        Ok((saved.written, saved.bytes))
    }

    /// As [`save_in`](Self::save_in), with more choices. After an error, drop the transaction.
    pub fn save_with(
        &self,
        transaction: &mut Transaction,
        path: impl AsRef<Path>,
        options: &SaveOptions,
    ) -> Result<Outcome<Saved>> {
        let path = path.as_ref();
        let format = ShipFormat::for_path(path);
        let is_fg = format == ShipFormat::Gzip;
        if options.precompress {
            check_can_have_copies(path)?;
        }
        transaction.lock([path])?;
        let backup = backup_for(path)?;
        let encoded = format.without_gzip(self)?;

        let mut gzip_file = Vec::new();
        let mut gzipped = None;
        if options.measure_transfer || options.max_transfer.is_some() || options.precompress {
            let _phase = transaction.context().phase("Compressing with gzip", 0);
            let out: &mut dyn Write = if is_fg || options.precompress { &mut gzip_file } else { &mut io::sink() };
            let measured = gzipped.insert(Gzipped::write(&encoded, out)?);
            measured.transfer.check(options.max_transfer.unwrap_or(u64::MAX))?;
        }

        let is_in_memory = is_fg && gzipped.is_some();
        let content =
            |out: &mut dyn Write| if is_in_memory { out.write_all(&gzip_file) } else { format.write(&encoded, out) };
        let mut bytes = 0;
        let written = transaction.write_with(path, backup, |out| {
            bytes = self.write_capped(options.max_bytes.unwrap_or(u64::MAX), &content, out)?;
            Ok(())
        })?;

        let mut notes = Vec::new();
        let mut saved = Saved { written, bytes, transfer: None, copies: Vec::new(), removed: Vec::new() };
        match &gzipped {
            Some(_) if options.precompress && is_fg => {
                // A server undoes the copy's compression, so the copy must hold the gzip that a player expects.
                let mut twice_gzipped = Vec::new();
                gzip::write(&content, &mut twice_gzipped)?;
                let blocks = [(gzip_file.len(), Deflated { length: twice_gzipped.len(), is_dense: true })];
                saved.copies = write_copies(transaction, path, &content, &twice_gzipped, &blocks)?;
                notes.push(compressed_twice().in_file(path));
            }
            Some(gzipped) if options.precompress => {
                saved.copies = write_copies(transaction, path, &content, &gzip_file, &gzipped.blocks)?;
            }
            _ => saved.removed = copies::remove_stale(transaction, path, &saved.written)?,
        }
        saved.transfer = gzipped.map(|gzipped| gzipped.transfer);
        Ok(Outcome::new(saved, notes))
    }
}

/// A ship file cannot stand in for what it was made from. A scene with a syntax error is still a scene.
fn backup_for(path: &Path) -> Result<Backup> {
    let start = files::read_start(path);
    if start.is_empty() || SceneFile::has_magic(&start) {
        return Ok(Backup::NotNeeded);
    }
    let old = files::read(path)?;
    let is_json = json::decode_text(&old).is_ok_and(|text| text.trim_start().starts_with('{'));
    if is_json && !SceneFile::sniff(&old) {
        let cause = "this may be a scene or a part of a project, which a ship file must not replace";
        return Err(Error::new(crate::codes::FILE_EXISTS, cause).with_remedy("choose another output").in_file(path));
    }
    Ok(Backup::Always)
}

fn check_can_have_copies(path: &Path) -> Result<()> {
    // `/dev/stdout` is a link to a plain file when the output is redirected.
    let folder = files::real_path(folder_of(path));
    let is_descriptor = path.is_symlink() && (folder == Path::new("/dev") || folder.starts_with("/proc"));
    if is_descriptor || files::is_device(path) {
        let error = Error::new(codes::NOT_PRECOMPRESSED, "a pipe or a device cannot have compressed copies beside it");
        return Err(error.with_remedy("write to a file").in_file(path));
    }
    Ok(())
}

fn compressed_twice() -> Diagnostic {
    Diagnostic::warning(codes::NOT_PRECOMPRESSED, "a .fg is gzipped already, so its copies gain little or nothing")
        .with_remedy("end the name in .awks, which is the same container without gzip")
}

fn write_copies(
    transaction: &mut Transaction,
    path: &Path,
    content: Content<'_>,
    gzip_file: &[u8],
    blocks: &[(usize, Deflated)],
) -> Result<Vec<CompressedCopy>> {
    let gzip_copy = copies::write(transaction, path, ContentEncoding::Gzip, gzip_file)?;
    let phase = transaction.context().phase("Compressing with brotli", 0);
    let brotli_file = compress_with_brotli(content, blocks)?;
    drop(phase);
    Ok(vec![gzip_copy, copies::write(transaction, path, ContentEncoding::Brotli, &brotli_file)?])
}

/// No command reads a `.br`, so a fault in joining its blocks would first show in a browser. Decoding is quick.
#[cfg(feature = "brotli")]
fn compress_with_brotli(content: Content<'_>, blocks: &[(usize, Deflated)]) -> Result<Vec<u8>> {
    let stream = super::brotli::compress(content, blocks)?;
    if !copies::reads_as(super::brotli::decoder(&*stream), content) {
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
