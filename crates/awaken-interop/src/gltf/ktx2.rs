//! The images of `KHR_texture_basisu`: KTX2 files that hold ETC1S or UASTC.
//!
//! The transcoder trusts the header's offsets and lengths, so they are checked here first.

use awaken_assets::core::{Bytes, Error, Limits, Result};
use awaken_assets::image;
use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};

use super::problems::damaged;

pub(super) const MAGIC: &[u8] = b"\xabKTX 20\xbb\r\n\x1a\n";
const UASTC_BLOCK_BYTES: u64 = 16;

// Offsets in the header.
const GPU_FORMAT: usize = 12;
const LAYERS: usize = 32;
const FACES: usize = 36;
const SUPERCOMPRESSION: usize = 44;
const FORMAT_DESCRIPTOR: usize = 48;
const METADATA_BYTES: usize = 60;
const GLOBAL_DATA: usize = 64;
const FIRST_LEVEL: usize = 80;
const FIRST_LEVEL_INFLATED_BYTES: usize = 96;

/// The largest level as a PNG file; `None` for a kind of KTX2 that the extension does not allow.
pub(super) fn to_png(file: &[u8], limits: &Limits) -> Result<Option<Bytes>> {
    if word(file, GPU_FORMAT)? != 0 || word(file, LAYERS)? > 1 || word(file, FACES)? > 1 {
        return Ok(None);
    }
    check_ranges(file)?;
    // Damaged metadata can make the transcoder panic, and a still image needs none.
    let mut bare = file.to_vec();
    bare[METADATA_BYTES..][..4].fill(0);
    let transcoder = Transcoder::new(&bare).map_err(|_| undecodable())?;
    if !matches!(transcoder.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr) {
        return Ok(None);
    }
    let (width, height) = transcoder.base_dimensions();
    limits.check_image(width, height)?;
    let blocks = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
    if long(file, FIRST_LEVEL_INFLATED_BYTES)? > blocks * UASTC_BLOCK_BYTES {
        return Err(undecodable());
    }
    limits.spend_on_image(width, height, file.len() as u64)?;
    let pixels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(|_| undecodable())?;
    Ok(Some(image::encode_png(width, height, &pixels)?.into()))
}

fn check_ranges(file: &[u8]) -> Result<()> {
    const BASIS_LZ: u64 = 1;
    let check = |start: u64, length: u64| match start.checked_add(length) {
        Some(end) if end <= file.len() as u64 => Ok(()),
        _ => Err(undecodable()),
    };
    check(word(file, FORMAT_DESCRIPTOR)?, word(file, FORMAT_DESCRIPTOR + 4)?)?;
    for at in [GLOBAL_DATA, FIRST_LEVEL] {
        check(long(file, at)?, long(file, at + 8)?)?;
    }
    if word(file, SUPERCOMPRESSION)? == BASIS_LZ {
        // The lengths of the two palettes and the tables, then the first image's colours and alpha.
        let start = long(file, GLOBAL_DATA)? as usize;
        check(0, word(file, start + 4)? + word(file, start + 8)? + word(file, start + 12)?)?;
        for at in [start + 24, start + 32] {
            check(word(file, at)?, word(file, at + 4)?)?;
        }
    }
    Ok(())
}

fn word(file: &[u8], offset: usize) -> Result<u64> {
    let bytes = file.get(offset..).and_then(<[u8]>::first_chunk).ok_or_else(undecodable)?;
    Ok(u32::from_le_bytes(*bytes).into())
}

fn long(file: &[u8], offset: usize) -> Result<u64> {
    Ok(word(file, offset)? | word(file, offset + 4)? << 32)
}

fn undecodable() -> Error {
    damaged("this KTX2 image is damaged or cut short")
}
