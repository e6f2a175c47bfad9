//! The brotli stream of the `.br` beside a ship file.
//!
//! Blocks are compressed apart and join into one stream. The best quality takes over a second for a megabyte, so it is
//! spent only on the start of what can gain from it.

use std::io::{self, Read};

use ::brotli::enc::BrotliEncoderParams;

use super::blocks::{Block, Content, compress_blocks, split_evenly};
use super::gzip::Deflated;

/// 4 MiB. A browser takes up to 24.
const WINDOW_BITS: i32 = 22;
const MAX_BLOCK_BYTES: usize = 1 << WINDOW_BITS;
/// An empty meta-block that says it is the last.
const END_OF_STREAM: u8 = 3;

const BEST: i32 = 11;
const MAX_BYTES_AT_BEST: usize = 8 << 20;
/// Fifteen times as fast.
const GOOD: i32 = 9;
/// For data that is compressed already, in which only whole copies are to be found.
const QUICK: i32 = 4;
/// Less of such data stays with its neighbours, which then can refer to each other.
const MIN_DENSE_BYTES: usize = 256 << 10;

/// `gzipped` has the blocks in which `content` was gzipped, with their lengths. They tell what is worth the time.
pub(super) fn compress(content: Content<'_>, gzipped: &[(usize, Deflated)]) -> io::Result<Vec<u8>> {
    let plan = plan(gzipped);
    let compress = |block: Block<'_>| {
        let is_first = block.index == 0;
        let params = BrotliEncoderParams {
            quality: plan.get(block.index).map_or(GOOD, |&(_, quality)| quality),
            lgwin: WINDOW_BITS,
            size_hint: block.bytes.len(),
            // No end, and after the first block no header and nothing that depends on the place in the stream.
            bare_stream: true,
            appendable: true,
            catable: !is_first,
            use_dictionary: is_first,
            ..BrotliEncoderParams::default()
        };
        let mut compressed = Vec::new();
        ::brotli::BrotliCompress(&mut &*block.bytes, &mut compressed, &params)?;
        Ok(compressed)
    };
    let mut stream = Vec::new();
    compress_blocks(content, &mut plan.iter().map(|&(length, _)| length), &compress, &mut |block| {
        stream.extend(block);
        Ok(())
    })?;
    stream.push(END_OF_STREAM);
    Ok(stream)
}

/// The length and the quality of each block.
fn plan(gzipped: &[(usize, Deflated)]) -> Vec<(usize, i32)> {
    let mut runs: Vec<(usize, bool)> = Vec::new();
    for run in gzipped.chunk_by(|a, b| a.1.is_dense == b.1.is_dense) {
        let length: usize = run.iter().map(|(length, _)| length).sum();
        let is_dense = run[0].1.is_dense && length >= MIN_DENSE_BYTES;
        match runs.last_mut() {
            Some((before, false)) if !is_dense => *before += length,
            _ => runs.push((length, is_dense)),
        }
    }
    let mut plan = Vec::new();
    let mut left_at_best = MAX_BYTES_AT_BEST;
    for (run, is_dense) in runs {
        for length in split_evenly(run, MAX_BLOCK_BYTES) {
            if is_dense {
                plan.push((length, QUICK));
            } else if length <= left_at_best {
                left_at_best -= length;
                plan.push((length, BEST));
            } else {
                plan.push((length, GOOD));
            }
        }
    }
    plan
}

pub(super) fn decoder(stream: impl Read) -> impl Read {
    const BUFFER_BYTES: usize = 64 << 10;
    ::brotli::Decompressor::new(stream, BUFFER_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_quality_is_spent_on_a_bounded_part_that_can_gain() {
        const MB: usize = 1 << 20;
        let blocks = [(MB, false), (1000, true), (MB, false), (140 * MB, true), (40 * MB, false)];
        let plan = plan(&blocks.map(|(length, is_dense)| (length, Deflated { length: 0, is_dense })));
        let bytes_at = |quality| plan.iter().filter(|block| block.1 == quality).map(|block| block.0).sum::<usize>();
        assert_eq!(plan[0], (2 * MB + 1000, BEST));
        assert_eq!([BEST, GOOD, QUICK].map(bytes_at), [6 * MB + 1000, 36 * MB, 140 * MB]);
    }
}
