//! The settings with which DEFLATE makes one block smallest.
//!
//! No one setting is as good as `gzip -6` on all that a ship file holds, so a sample of the block decides.

use std::io;

use zlib_rs::{DeflateConfig, Strategy};

use super::blocks::Block;
use crate::codec::deflate::deflate_after;

/// Up to this size, a block is compressed in every way.
const MAX_BYTES_TRIED_WHOLE: usize = 32 << 10;

#[derive(Clone, Copy)]
struct Settings {
    level: i32,
    strategy: Strategy,
    /// A lower one renews the Huffman codes sooner, which suits a run of unlike assets.
    mem_level: i32,
}

/// For PNGs and sounds, as they are or in base64, where a match is chance and costs more than it saves.
const NO_MATCHES: Settings = Settings { level: 1, strategy: Strategy::HuffmanOnly, mem_level: 9 };
const TEXT: Settings = Settings { level: 7, strategy: Strategy::Default, mem_level: 7 };
/// For lists of numbers, which are better off without short matches.
const DIGITS: Settings = Settings { strategy: Strategy::Filtered, ..TEXT };
/// Only this level finds the matches of three bytes that meshes are full of.
const BINARY: Settings = Settings { level: 9, ..TEXT };
const MIXED: Settings = Settings { mem_level: 5, ..BINARY };

pub(super) struct Compressed {
    /// A part of a raw DEFLATE stream.
    pub(super) bytes: Vec<u8>,
    /// Whether the block had nothing that repeats.
    pub(super) is_dense: bool,
}

impl Settings {
    fn compress(self, history: &[u8], bytes: &[u8]) -> io::Result<Vec<u8>> {
        let Settings { level, strategy, mem_level } = self;
        deflate_after(history, bytes, DeflateConfig { level, strategy, mem_level, ..DeflateConfig::default() })
    }
}

pub(super) fn compress(block: &Block<'_>) -> io::Result<Compressed> {
    let Block { history, bytes, .. } = *block;
    if bytes.len() <= MAX_BYTES_TRIED_WHOLE {
        let (_, bytes) = smallest(&[NO_MATCHES, TEXT, DIGITS, BINARY, MIXED], history, bytes)?;
        return Ok(Compressed { bytes, is_dense: false });
    }
    let sample = sample(bytes);
    // Compact JSON has no control characters.
    let is_text = sample.iter().all(|&byte| byte >= b' ');
    let (settings, matched) = smallest(if is_text { &[TEXT, DIGITS] } else { &[BINARY] }, &[], &sample)?;
    let unmatched = NO_MATCHES.compress(&[], &sample)?;
    if unmatched.len() <= matched.len() + matched.len() / 1000 && !has_long_matches(block) {
        return Ok(Compressed { bytes: NO_MATCHES.compress(&[], bytes)?, is_dense: true });
    }
    Ok(Compressed { bytes: settings.compress(history, bytes)?, is_dense: false })
}

fn smallest(choices: &[Settings], history: &[u8], bytes: &[u8]) -> io::Result<(Settings, Vec<u8>)> {
    let mut best = (choices[0], choices[0].compress(history, bytes)?);
    for &settings in &choices[1..] {
        let compressed = settings.compress(history, bytes)?;
        if compressed.len() < best.1.len() {
            best = (settings, compressed);
        }
    }
    Ok(best)
}

/// The middle of each quarter.
fn sample(bytes: &[u8]) -> Vec<u8> {
    const MAX_PIECE_BYTES: usize = 4 << 10;
    let mut sample = Vec::new();
    for quarter in bytes.chunks(bytes.len().div_ceil(4)) {
        let length = (quarter.len() / 8).min(MAX_PIECE_BYTES);
        sample.extend_from_slice(&quarter[(quarter.len() - length) / 2..][..length]);
    }
    sample
}

/// Whether about a hundredth of the block repeats, perhaps farther apart than a sample shows, as similar images do.
///
/// It looks at the words whose hash is small, so at the same places in each copy.
fn has_long_matches(block: &Block<'_>) -> bool {
    const ONE_IN: u64 = 64;
    const SLOTS: usize = 1 << 11;
    let mut seen = vec![0_u64; SLOTS];
    let mut count_repeats = |bytes: &[u8]| {
        let mut repeats = 0;
        let mut word = 0_u64;
        for &byte in bytes {
            word = (word << 8) | u64::from(byte);
            let hash = word.wrapping_mul(0x9E37_79B9_7F4A_7C15);
            if hash < u64::MAX / ONE_IN {
                repeats += u64::from(std::mem::replace(&mut seen[(hash >> 40) as usize % SLOTS], word) == word);
            }
        }
        repeats
    };
    count_repeats(block.history);
    count_repeats(block.bytes) * ONE_IN * 100 > block.bytes.len() as u64
}
