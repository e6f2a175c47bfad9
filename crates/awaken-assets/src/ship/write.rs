//! A ship file to bytes, in any of its three forms.

use std::io::{self, Write};
use std::path::Path;

use awaken_core::{Context, Error, Result, json};

use super::file::MAGIC;
use super::gzip::GzipWriter;
use super::{SCENE_FILE_VERSION, SceneFile, codes};
use crate::container;
use crate::files::{self, Backup, Transaction, Written};

/// The forms of a ship file, which all hold the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShipFormat {
    /// `scene.awaken.json`: binary data is base64.
    #[default]
    Json,
    /// An `.awks` file: the binary container.
    Container,
    /// A `.fg` file: the container, gzipped.
    Gzip,
}

impl ShipFormat {
    /// [`Gzip`](Self::Gzip) for a name that ends in `.fg`, [`Container`](Self::Container) for `.awks`, and
    /// [`Json`](Self::Json) for any other.
    pub fn for_path(path: impl AsRef<Path>) -> ShipFormat {
        match path.as_ref().extension() {
            Some(extension) if extension.eq_ignore_ascii_case("fg") => ShipFormat::Gzip,
            Some(extension) if extension.eq_ignore_ascii_case("awks") => ShipFormat::Container,
            _ => ShipFormat::Json,
        }
    }
}

/// The binary container of a ship file, not gzipped.
pub fn encode_scene_container(file: &SceneFile) -> Result<Vec<u8>> {
    file.encode(ShipFormat::Container)
}

impl SceneFile {
    /// The whole file in memory. The same export always gives the same.
    pub fn encode(&self, format: ShipFormat) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write_to(format, &mut bytes)?;
        Ok(bytes)
    }

    /// Saves it in the [form that the name asks for](ShipFormat::for_path), in a [`Transaction`] of its own.
    ///
    /// It replaces a ship file of ours, refuses a project or any other JSON file, and keeps a backup of anything else.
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
        let path = path.as_ref();
        transaction.lock([path])?;
        let mut size = 0;
        let written = transaction.write_with(path, backup_for(path)?, |out| {
            size = self.write_at_most(max_bytes, ShipFormat::for_path(path), out)?;
            Ok(())
        })?;
        Ok((written, size))
    }

    /// Writes it piece by piece, without holding the whole in memory.
    pub fn write_to(&self, format: ShipFormat, out: &mut dyn Write) -> Result<()> {
        match format {
            ShipFormat::Json => Ok(self.to_json_form()?.view().write_to(out)?),
            ShipFormat::Container => {
                container::write((MAGIC, SCENE_FILE_VERSION), &self.root, self.pinned.as_ref(), self.limits(), out)
            }
            ShipFormat::Gzip => {
                let mut gzip = GzipWriter::new(out)?;
                self.write_to(ShipFormat::Container, &mut gzip)?;
                Ok(gzip.finish()?)
            }
        }
    }

    /// As [`write_to`](Self::write_to), and returns the size. More than `max_bytes` is an error.
    pub fn write_at_most(&self, max_bytes: u64, format: ShipFormat, out: &mut dyn Write) -> Result<u64> {
        let mut capped = Capped { out, max_bytes, bytes: 0 };
        self.write_to(format, &mut capped)?;
        if capped.bytes <= max_bytes {
            return Ok(capped.bytes);
        }
        let largest: Vec<String> =
            self.sizes_by_asset().iter().take(3).map(|(asset, bytes)| format!("{asset} ({bytes} bytes)")).collect();
        let cause = format!("the ship file would be {} bytes, past the {max_bytes} allowed", capped.bytes);
        let remedy = format!("shrink or exclude assets such as {}", largest.join(", "));
        Err(Error::new(codes::TOO_LARGE, cause).with_remedy(remedy))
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

/// Counts every byte, and passes on none past the cap.
struct Capped<'a> {
    out: &'a mut dyn Write,
    max_bytes: u64,
    bytes: u64,
}

impl Write for Capped<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes += bytes.len() as u64;
        if self.bytes <= self.max_bytes {
            self.out.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
