//! DEFLATE streams, which never expand past the size that their owner declares.

use awaken_core::{Error, Result};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit, decompress_to_vec_zlib_with_limit};

use crate::codes;

/// zlib's default.
const LEVEL: u8 = 6;

/// Expands a zlib or raw stream to at most `declared_size` bytes.
pub(crate) fn inflate(stream: &[u8], declared_size: usize) -> Result<Vec<u8>> {
    let too_long = |status| status == TINFLStatus::HasMoreOutput;
    decompress_to_vec_zlib_with_limit(stream, declared_size)
        .or_else(
            |zlib| if too_long(zlib.status) { Err(zlib) } else { decompress_to_vec_with_limit(stream, declared_size) },
        )
        .map_err(|error| if too_long(error.status) { past_declared_size(declared_size) } else { damaged(&error) })
}

pub(crate) fn deflate(data: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(data, LEVEL)
}

pub(crate) fn past_declared_size(declared_size: usize) -> Error {
    let cause = format!("the compressed data expands past its limit, the declared size of {declared_size} bytes");
    Error::new(awaken_core::codes::LIMIT, format!("{cause}; restore the file from a copy, or import the asset again"))
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    Error::new(codes::BAD_IMAGE, format!("the DEFLATE stream is damaged ({cause}); import the asset again"))
}
