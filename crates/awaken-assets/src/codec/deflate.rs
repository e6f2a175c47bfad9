//! DEFLATE streams, which never expand past the size that their owner declares.
//!
//! miniz_oxide compresses whole streams. The rest is on the hot paths of validating, upgrading and shipping, where
//! zlib-rs is faster.

use std::io;

use awaken_core::{Error, Result};
use zerocopy::FromZeros;
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateFlush, Status};

use crate::codes;

/// zlib's default.
const LEVEL: u8 = 6;
const WINDOW_BITS: u8 = 15;
/// Stays in the cache.
const PIECE_BYTES: usize = 256 << 10;
/// No DEFLATE stream expands by more.
pub(crate) const MAX_EXPANSION: usize = 1032;

/// Expands a zlib or raw stream to at most `declared_size` bytes.
pub(crate) fn inflate(stream: &[u8], declared_size: usize) -> Result<Vec<u8>> {
    // One byte more, to tell a stream that goes on.
    let room = declared_size.min(stream.len().saturating_mul(MAX_EXPANSION)).saturating_add(1);
    let mut data = u8::new_vec_zeroed(room).map_err(|_| out_of_memory(room))?;
    for has_zlib_header in [true, false] {
        let mut state = Inflate::new(has_zlib_header, WINDOW_BITS);
        let status = state.decompress(stream, &mut data, InflateFlush::Finish);
        if state.total_out() > declared_size as u64 {
            return Err(past_declared_size(declared_size));
        }
        if status == Ok(Status::StreamEnd) {
            data.truncate(state.total_out() as usize);
            return Ok(data);
        }
    }
    Err(Error::new(codes::BAD_IMAGE, "the DEFLATE stream is damaged or cut short")
        .with_remedy("import the asset again"))
}

/// Expands a zlib stream, given in parts, piece by piece while `take` accepts them. Says whether it reached a valid end
/// with nothing after it.
pub(crate) fn stream<'a>(parts: impl Iterator<Item = &'a [u8]>, mut take: impl FnMut(&[u8]) -> bool) -> bool {
    let mut state = Inflate::new(true, WINDOW_BITS);
    let mut piece = vec![0; PIECE_BYTES];
    let mut status = Ok(Status::Ok);
    for mut part in parts {
        while !part.is_empty() {
            if status != Ok(Status::Ok) {
                return false;
            }
            let read = state.total_in();
            let made = state.total_out();
            status = state.decompress(part, &mut piece, InflateFlush::NoFlush);
            part = &part[(state.total_in() - read) as usize..];
            if !take(&piece[..(state.total_out() - made) as usize]) {
                return false;
            }
        }
    }
    status == Ok(Status::StreamEnd)
}

/// Refuses a zlib stream, given in parts, that expands past `declared_size`. It keeps none of the output.
pub(crate) fn check_expansion<'a>(parts: impl Iterator<Item = &'a [u8]>, declared_size: usize) -> Result<()> {
    let mut size = 0;
    stream(parts, |piece| {
        size += piece.len();
        size <= declared_size
    });
    if size > declared_size { Err(past_declared_size(declared_size)) } else { Ok(()) }
}

/// The image decoders abort when they cannot allocate, so we ask first.
pub(crate) fn check_memory(bytes: usize) -> Result<()> {
    Vec::<u8>::new().try_reserve_exact(bytes).map_err(|cause| out_of_memory(bytes).caused_by(cause))
}

/// A whole zlib stream.
pub(crate) fn deflate(data: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(data, LEVEL)
}

/// A part of a raw stream. It ends on a byte, so that parts which were compressed apart can follow each other.
pub(crate) fn deflate_part(data: &[u8], level: i32, is_last: bool) -> io::Result<Vec<u8>> {
    let flush = if is_last { DeflateFlush::Finish } else { DeflateFlush::SyncFlush };
    compress_at_once(Deflate::new(level, false, WINDOW_BITS), data, flush)
}

/// As [`deflate_part`] for a part that is not the last, and that may refer to the `history` just before it.
pub(crate) fn deflate_after(history: &[u8], data: &[u8], config: DeflateConfig) -> io::Result<Vec<u8>> {
    let mut state = Deflate::new_with_config(DeflateConfig { window_bits: -i32::from(WINDOW_BITS), ..config });
    if !history.is_empty() {
        state.set_dictionary(history).map_err(|cause| io::Error::other(cause.as_str()))?;
    }
    compress_at_once(state, data, DeflateFlush::SyncFlush)
}

fn compress_at_once(mut state: Deflate, data: &[u8], flush: DeflateFlush) -> io::Result<Vec<u8>> {
    /// More than the empty block that ends a part.
    const SPARE: usize = 16;
    let mut out = vec![0; zlib_rs::compress_bound(data.len()) + SPARE];
    let status = state.compress(data, &mut out, flush);
    if status.is_err() || state.total_in() != data.len() as u64 || state.total_out() >= out.len() as u64 {
        return Err(io::Error::other(format!("{} bytes cannot be compressed at once", data.len())));
    }
    out.truncate(state.total_out() as usize);
    out.shrink_to_fit();
    Ok(out)
}

fn out_of_memory(bytes: usize) -> Error {
    let message = format!("decoding needs {bytes} bytes, past the limit of this machine's memory");
    Error::new(awaken_core::codes::LIMIT, message).with_remedy("use a smaller image")
}

fn past_declared_size(declared_size: usize) -> Error {
    let cause = format!("the compressed data expands past its limit, the declared size of {declared_size} bytes");
    Error::new(awaken_core::codes::LIMIT, cause).with_remedy("restore the file from a copy, or import the asset again")
}
