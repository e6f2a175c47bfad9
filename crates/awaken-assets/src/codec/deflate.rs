//! DEFLATE streams, which never expand past the size that their owner declares.

use awaken_core::{Error, Result};
use miniz_oxide::inflate::stream::InflateState;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit, decompress_to_vec_zlib_with_limit};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};

use crate::codes;

/// zlib's default.
const LEVEL: u8 = 6;
/// No DEFLATE stream expands by more.
const MOST_EXPANSION: usize = 1032;

/// Expands a zlib or raw stream to at most `declared_size` bytes.
pub(crate) fn inflate(stream: &[u8], declared_size: usize) -> Result<Vec<u8>> {
    check_memory(declared_size.min(stream.len().saturating_mul(MOST_EXPANSION)))?;
    let too_long = |status| status == TINFLStatus::HasMoreOutput;
    let inflated = match decompress_to_vec_zlib_with_limit(stream, declared_size) {
        Err(not_zlib) if !too_long(not_zlib.status) => decompress_to_vec_with_limit(stream, declared_size),
        zlib => zlib,
    };
    inflated.map_err(|error| if too_long(error.status) { past_declared_size(declared_size) } else { damaged(&error) })
}

/// Refuses a zlib stream, given in parts, that expands past `declared_size`. It keeps none of the output.
pub(crate) fn check_expansion<'a>(parts: impl Iterator<Item = &'a [u8]>, declared_size: usize) -> Result<()> {
    let (mut state, mut scratch, mut size) = (InflateState::new_boxed(DataFormat::Zlib), vec![0; 64 << 10], 0);
    for mut part in parts {
        while !part.is_empty() {
            let step = miniz_oxide::inflate::stream::inflate(&mut state, part, &mut scratch, MZFlush::None);
            (part, size) = (&part[step.bytes_consumed..], size + step.bytes_written);
            if size > declared_size {
                return Err(past_declared_size(declared_size));
            }
            if step.status != Ok(MZStatus::Ok) {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// The decoders abort when they cannot allocate, so we ask first.
pub(crate) fn check_memory(bytes: usize) -> Result<()> {
    Vec::<u8>::new().try_reserve_exact(bytes).map_err(|_| {
        let message =
            format!("decoding needs {bytes} bytes, past the limit of this machine's memory; use a smaller image");
        Error::new(awaken_core::codes::LIMIT, message)
    })
}

pub(crate) fn deflate(data: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(data, LEVEL)
}

fn past_declared_size(declared_size: usize) -> Error {
    let cause = format!("the compressed data expands past its limit, the declared size of {declared_size} bytes");
    Error::new(awaken_core::codes::LIMIT, format!("{cause}; restore the file from a copy, or import the asset again"))
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    Error::new(codes::BAD_IMAGE, format!("the DEFLATE stream is damaged ({cause}); import the asset again"))
}
