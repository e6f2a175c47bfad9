//! How many bytes a browser downloads, and what they are spent on.
//!
//! The file is gzipped once, in blocks that end where a kind or a large asset does. So the size of a block is that of
//! what it holds, and the sizes add up to the file's.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use awaken_core::{Error, Result};

use super::blocks::split_evenly;
use super::encoded::{Encoded, HEADER_KIND, Part};
use super::gzip::{self, Deflated};
use super::write::name_largest;
use super::{SceneFile, ShipFormat, codes};
use crate::AssetId;

/// Small enough that a game of a megabyte uses every core.
const MAX_BLOCK_BYTES: usize = 256 << 10;
/// A smaller kind or asset shares a block, since each block starts with Huffman codes of its own.
const MIN_BYTES_OF_KIND: usize = 8 << 10;
const MIN_BYTES_OF_ASSET: usize = 64 << 10;

/// The size of a ship file when it is gzipped.
///
/// Small kinds and assets are compressed together with their neighbours, and share those bytes by their length.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transfer {
    /// Exactly that of the `.gz` or the `.fg` that [`SceneFile::save_in`] writes as it measures.
    pub bytes: u64,
    /// By top-level key, the largest first. They add up to `bytes`: `header` has the version, title, entry and framing.
    pub by_kind: Vec<(String, u64)>,
    /// The largest first.
    pub by_asset: Vec<(AssetId, u64)>,
}

impl SceneFile {
    /// Measures a form of it as it is downloaded. A `.fg` is gzipped already, so it takes what the container does.
    pub fn transfer(&self, format: ShipFormat) -> Result<Transfer> {
        Ok(Gzipped::write(&format.without_gzip(self)?, &mut io::sink())?.transfer)
    }

    /// Writes the `.fg` that [`measure_transfer`](super::SaveOptions::measure_transfer) saves, as the command does when
    /// it optimizes. That is slower than [`write_to`](Self::write_to), and smaller.
    pub fn write_small_fg(&self, out: &mut dyn Write) -> Result<Transfer> {
        Ok(Gzipped::write(&ShipFormat::Gzip.without_gzip(self)?, out)?.transfer)
    }
}

impl Transfer {
    /// The bytes under one top-level key.
    pub fn of_kind(&self, kind: &str) -> u64 {
        self.by_kind.iter().find(|(other, _)| other == kind).map_or(0, |(_, bytes)| *bytes)
    }

    /// More than `max_bytes` is an error, which names what is largest.
    pub fn check(&self, max_bytes: u64) -> Result<()> {
        if self.bytes <= max_bytes {
            return Ok(());
        }
        let cause = format!("the download would be {} bytes gzipped, past the {max_bytes} allowed", self.bytes);
        let kinds = name_largest(&self.by_kind);
        let remedy = match name_largest(&self.by_asset) {
            assets if assets.is_empty() => format!("shrink {kinds}"),
            assets => format!("its largest kinds are {kinds}; shrink or exclude assets such as {assets}"),
        };
        Err(Error::new(codes::TOO_LARGE, cause).with_remedy(remedy))
    }
}

/// What is known of a form once it is gzipped.
pub(super) struct Gzipped {
    pub(super) transfer: Transfer,
    /// The length of each block before it was compressed, and what became of it.
    pub(super) blocks: Vec<(usize, Deflated)>,
}

impl Gzipped {
    pub(super) fn write(encoded: &Encoded, out: &mut dyn Write) -> Result<Gzipped> {
        let parts = with_lengths(encoded.parts(), encoded.file_length());
        let lengths = block_lengths(&parts);
        let deflated = gzip::write_blocks(&|out| encoded.write_to(out), &lengths, out)?;
        let blocks: Vec<(usize, Deflated)> = lengths.into_iter().zip(deflated).collect();
        Ok(Gzipped { transfer: share_out(&parts, &blocks), blocks })
    }
}

/// The parts that are not empty. Their lengths add up to `file_length`.
fn with_lengths(parts: Vec<Part<'_>>, file_length: usize) -> Vec<(Part<'_>, usize)> {
    let mut sized = Vec::with_capacity(parts.len());
    let mut end = file_length;
    for part in parts.into_iter().rev() {
        if part.start < end {
            let length = end - part.start;
            end = part.start;
            sized.push((part, length));
        }
    }
    sized.reverse();
    sized
}

fn block_lengths(parts: &[(Part<'_>, usize)]) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut offset = 0;
    for kind in parts.chunk_by(|a, b| a.0.kind == b.0.kind) {
        let kind_start = offset;
        for (_, length) in kind {
            if *length >= MIN_BYTES_OF_ASSET {
                ends.extend([offset, offset + length]);
            }
            offset += length;
        }
        if offset - kind_start >= MIN_BYTES_OF_KIND {
            ends.extend([kind_start, offset]);
        }
    }
    ends.extend([0, offset]);
    ends.sort_unstable();
    ends.windows(2).flat_map(|pair| split_evenly(pair[1] - pair[0], MAX_BLOCK_BYTES)).collect()
}

fn share_out(parts: &[(Part<'_>, usize)], blocks: &[(usize, Deflated)]) -> Transfer {
    let mut by_kind = BTreeMap::from([(HEADER_KIND, gzip::FRAME_BYTES as u64)]);
    let mut by_asset = BTreeMap::<&AssetId, u64>::new();
    let mut blocks = blocks.iter().map(|(length, deflated)| (*length as u64, deflated.length as u64));
    // What is left of the current block, before and after it was compressed.
    let (mut plain, mut compressed) = (0, 0);
    for (part, length) in parts {
        let mut share = 0;
        let mut rest = *length as u64;
        while rest > 0 {
            if plain == 0 {
                let Some(next) = blocks.next() else { break };
                (plain, compressed) = next;
            }
            let taken = rest.min(plain);
            let worth = compressed * taken / plain;
            share += worth;
            compressed -= worth;
            plain -= taken;
            rest -= taken;
        }
        *by_kind.entry(&part.kind).or_default() += share;
        if let Some(asset) = &part.asset {
            *by_asset.entry(asset).or_default() += share;
        }
    }
    Transfer { bytes: by_kind.values().sum(), by_kind: largest_first(by_kind), by_asset: largest_first(by_asset) }
}

fn largest_first<K: ToOwned + ?Sized>(sizes: BTreeMap<&K, u64>) -> Vec<(K::Owned, u64)> {
    let mut sizes: Vec<(K::Owned, u64)> = sizes.into_iter().map(|(key, bytes)| (key.to_owned(), bytes)).collect();
    sizes.sort_by_key(|(_, bytes)| Reverse(*bytes));
    sizes
}
