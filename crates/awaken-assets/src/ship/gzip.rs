//! The gzip wrapper of a `.fg` file.
//!
//! Blocks of a fixed size are compressed apart, so on any number of cores, and join into one DEFLATE stream.

use std::io::{self, Read, Write};

use awaken_core::{Error, Limits, Result, codes, parallel};
use flate2::bufread::MultiGzDecoder;

use crate::codec::deflate::deflate_part;

/// DEFLATE, with no name, no time and no system, so that the bytes depend on the content alone.
const HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];
/// An empty block that says it is the last.
const END_OF_STREAM: [u8; 2] = [3, 0];
const STORED: i32 = 0;
const LEVEL: i32 = 6;
const BLOCK: usize = 1 << 20;
const BATCH: usize = 32 * BLOCK;

pub(super) struct GzipWriter<'a> {
    out: &'a mut dyn Write,
    pending: Vec<u8>,
    checksum: flate2::Crc,
}

impl<'a> GzipWriter<'a> {
    pub(super) fn new(out: &'a mut dyn Write) -> io::Result<GzipWriter<'a>> {
        out.write_all(&HEADER)?;
        Ok(GzipWriter { out, pending: Vec::new(), checksum: flate2::Crc::new() })
    }

    fn compress_pending(&mut self) -> io::Result<()> {
        self.checksum.update(&self.pending);
        let blocks = parallel::map(&self.pending.chunks(BLOCK).collect::<Vec<_>>(), |block| compress(block));
        self.pending.clear();
        blocks.into_iter().try_for_each(|block| self.out.write_all(&block?))
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.compress_pending()?;
        self.out.write_all(&END_OF_STREAM)?;
        self.out.write_all(&self.checksum.sum().to_le_bytes())?;
        self.out.write_all(&self.checksum.amount().to_le_bytes())
    }
}

impl Write for GzipWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pending.len() == BATCH {
            self.compress_pending()?;
        }
        let taken = bytes.len().min(BATCH - self.pending.len());
        self.pending.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    /// Does not end a block early, which would change the bytes.
    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Most of a large game is PNGs and sounds, which take long to compress again and gain nothing. Samples tell.
fn compress(block: &[u8]) -> io::Result<Vec<u8>> {
    const SAMPLE: usize = 2 << 10;
    let samples: Vec<u8> = block.chunks(BLOCK / 16).flat_map(|part| part.iter().take(SAMPLE)).copied().collect();
    let is_compressed = block.len() == BLOCK && deflate_part(&samples, LEVEL, false)?.len() * 100 > samples.len() * 98;
    deflate_part(block, if is_compressed { STORED } else { LEVEL }, false)
}

/// Whether `file` starts with gzip's magic, or is cut short within it.
pub(super) fn is_gzip(file: &[u8]) -> bool {
    file.starts_with(&HEADER[..2]) || file == &HEADER[..1]
}

/// The first bytes of the content, as far as they can be read.
pub(super) fn peek(file: &[u8], length: u64) -> Vec<u8> {
    let mut start = Vec::new();
    _ = MultiGzDecoder::new(file).take(length).read_to_end(&mut start);
    start
}

/// The content, which counts as one asset for the limits.
pub(super) fn expand(file: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    /// The size at the end of a file is only that of its last member, so a usual ratio is allowed whatever it says.
    const USUAL_RATIO: u64 = 32;
    let declared = file.last_chunk().map_or(0, |size| u32::from_le_bytes(*size));
    let most = u64::from(declared).max(USUAL_RATIO.saturating_mul(file.len() as u64)).min(limits.asset_bytes);
    let mut content = Vec::new();
    match MultiGzDecoder::new(file).take(most.saturating_add(1)).read_to_end(&mut content).map(|size| size as u64) {
        Ok(size) if size <= most => Ok(content),
        Ok(size) if size > limits.asset_bytes => {
            Err(Limits::exceeded("the gzip stream goes on expanding", "asset_bytes", limits.asset_bytes))
        }
        Ok(_) => {
            let cause =
                format!("the gzip stream is cut short, or past its limit, the declared size of {declared} bytes");
            Err(Error::new(codes::LIMIT, format!("{cause}; export the game again")))
        }
        Err(cause) if cause.kind() == io::ErrorKind::OutOfMemory => {
            Err(Error::new(codes::LIMIT, "the gzip stream expands past the limit of this machine's memory"))
        }
        Err(cause) => {
            let message = format!("the gzip stream is cut short or damaged ({cause}); export the game again");
            Err(Error::new(codes::CUT_SHORT, message))
        }
    }
}
