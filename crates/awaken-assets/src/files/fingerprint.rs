//! A short stand-in for a file's content.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::disk::BUFFER_BYTES;

/// Tells contents apart. Times cannot: two saves may fall in one tick of the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub(crate) length: u64,
    hash: u128,
}

impl Fingerprint {
    pub(crate) fn of(bytes: &[u8]) -> Fingerprint {
        Fingerprint { length: bytes.len() as u64, hash: XxHash3_128::oneshot(bytes) }
    }

    /// It does not hold the file in memory.
    pub(crate) fn of_file(path: &Path) -> io::Result<Fingerprint> {
        let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
        let mut hasher = Hasher::default();
        io::copy(&mut file, &mut hasher)?;
        Ok(hasher.finish())
    }
}

/// Makes the [`Fingerprint`] of what is written to it.
#[derive(Default)]
pub(crate) struct Hasher {
    length: u64,
    state: XxHash3_128,
}

impl Hasher {
    pub(crate) fn finish(&self) -> Fingerprint {
        Fingerprint { length: self.length, hash: self.state.finish_128() }
    }
}

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.state.write(bytes);
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
