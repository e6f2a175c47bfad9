//! A ship file to the disk, within its budgets and with its compressed copies.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use awaken_core::{Context, Error, Outcome, Result, json};

use super::copies::{self, CompressedCopy};
use super::transfer::{Gzipped, Transfer};
use super::{SceneFile, ShipFormat};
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
        let saved = self.save_in(&mut transaction, path, &SaveOptions::default())?.value;
        transaction.commit()?;
        Ok(saved.written)
    }

    /// [`save`](Self::save) as a part of `transaction`, with more choices. After an error, drop the transaction.
    pub fn save_in(
        &self,
        transaction: &mut Transaction,
        path: impl AsRef<Path>,
        options: &SaveOptions,
    ) -> Result<Outcome<Saved>> {
        let path = path.as_ref();
        let format = ShipFormat::for_path(path);
        let is_fg = format == ShipFormat::Gzip;
        if options.precompress {
            copies::check_place(path)?;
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

        let mut copies = Vec::new();
        let mut notes = Vec::new();
        if options.precompress && is_fg {
            copies = copies::write_of_gzip(transaction, path, &gzip_file)?;
            notes.push(copies::compressed_twice().in_file(path));
        } else if let Some(gzipped) = gzipped.as_ref().filter(|_| options.precompress) {
            copies = copies::write_both(transaction, path, &content, &gzip_file, &gzipped.blocks)?;
        }
        let removed = copies::remove_stale(transaction, path, &written, &copies)?;
        let transfer = gzipped.map(|gzipped| gzipped.transfer);
        Ok(Outcome::new(Saved { written, bytes, transfer, copies, removed }, notes))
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
