//! A ship file to bytes, in any of its three forms.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use awaken_core::internal::pipe;
use awaken_core::{Error, Result};

use super::blocks::Content;
use super::encoded::Encoded;
use super::{SceneFile, codes, gzip};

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

    /// `file` in this form, or in the one that this form gzips.
    pub(super) fn without_gzip(self, file: &SceneFile) -> Result<Encoded> {
        match self {
            ShipFormat::Json => Encoded::json(file),
            ShipFormat::Container | ShipFormat::Gzip => Encoded::container(file),
        }
    }

    /// Writes what [`without_gzip`](Self::without_gzip) gave.
    pub(super) fn write(self, encoded: &Encoded, out: &mut dyn Write) -> io::Result<()> {
        match self {
            ShipFormat::Json => pipe(&|out| encoded.write_to(out), out),
            ShipFormat::Container => encoded.write_to(out),
            ShipFormat::Gzip => gzip::write(&|out| encoded.write_to(out), out),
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

    /// Writes it piece by piece, without holding the whole in memory.
    pub fn write_to(&self, format: ShipFormat, out: &mut dyn Write) -> Result<()> {
        Ok(format.write(&format.without_gzip(self)?, out)?)
    }

    /// Writes `content`, which is a form of it, and returns the size. More than `max_bytes` is an error.
    pub(super) fn write_capped(&self, max_bytes: u64, content: Content<'_>, out: &mut dyn Write) -> Result<u64> {
        let mut capped = Capped { out, max_bytes, bytes: 0 };
        content(&mut capped)?;
        if capped.bytes <= max_bytes {
            return Ok(capped.bytes);
        }
        let cause = format!("the ship file would be {} bytes, past the {max_bytes} allowed", capped.bytes);
        let remedy = format!("shrink or exclude assets such as {}", name_largest(&self.sizes_by_asset()));
        Err(Error::new(codes::TOO_LARGE, cause).with_remedy(remedy))
    }
}

/// The first few of `sizes`, for a message.
pub(super) fn name_largest(sizes: &[(impl Display, u64)]) -> String {
    let named: Vec<String> = sizes.iter().take(3).map(|(name, bytes)| format!("{name} ({bytes} bytes)")).collect();
    named.join(", ")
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
