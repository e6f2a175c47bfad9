//! The gzip wrapper of a `.fg` file, and of the `.gz` beside a ship file.
//!
//! Blocks are compressed apart, so on any number of cores, and join into one DEFLATE stream.

use std::io::{self, Read, Write};

use awaken_core::{Error, Field, Json, JsonRef, Limit, Limits, Result, Scene, codes, format_size};
use flate2::bufread::MultiGzDecoder;

use super::blocks::{Block, Content, compress_blocks};
use super::deflate_settings::{self, Compressed};
use super::file::MAGIC;
use crate::codec::deflate::{MAX_EXPANSION, deflate_part};
use crate::container::Header;
use crate::{Setting, Table};

/// DEFLATE, with no name, no time and no system, so that the bytes depend on the content alone.
const HEADER: [u8; 10] = [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF];
/// An empty block that says it is the last.
const END_OF_STREAM: [u8; 2] = [3, 0];
const STORED: i32 = 0;
const LEVEL: i32 = 6;
const BLOCK: usize = 1 << 20;
/// The bytes of a gzip file that are of no block.
pub(super) const FRAME_BYTES: usize = HEADER.len() + END_OF_STREAM.len() + 8;

/// What [`write_blocks`] made of one block.
pub(super) struct Deflated {
    /// Its length in the stream.
    pub(super) length: usize,
    /// Whether it had nothing that repeats, as data that is compressed already has not.
    #[cfg_attr(not(feature = "brotli"), expect(dead_code))]
    pub(super) is_dense: bool,
}

/// Writes a gzip file, quickly.
pub(super) fn write(content: Content<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_with(content, &mut std::iter::repeat(BLOCK), &|block| compress(block.bytes), &mut |_| {}, out)
}

/// Writes a gzip file of blocks of `lengths`, each as small as we can make it in good time.
pub(super) fn write_blocks(content: Content<'_>, lengths: &[usize], out: &mut dyn Write) -> io::Result<Vec<Deflated>> {
    let mut blocks = Vec::new();
    let mut note = |block: &Compressed| blocks.push(Deflated { length: block.bytes.len(), is_dense: block.is_dense });
    write_with(content, &mut lengths.iter().copied(), &deflate_settings::compress, &mut note, out)?;
    Ok(blocks)
}

fn write_with(
    content: Content<'_>,
    lengths: &mut dyn Iterator<Item = usize>,
    compress: &(dyn Fn(&Block<'_>) -> io::Result<Compressed> + Sync),
    note: &mut dyn FnMut(&Compressed),
    out: &mut dyn Write,
) -> io::Result<()> {
    out.write_all(&HEADER)?;
    let with_checksum = |block: Block<'_>| {
        let mut checksum = flate2::Crc::new();
        checksum.update(block.bytes);
        Ok((compress(&block)?, checksum))
    };
    let mut checksum = flate2::Crc::new();
    compress_blocks(content, lengths, &with_checksum, &mut |(block, of_block)| {
        checksum.combine(&of_block);
        note(&block);
        out.write_all(&block.bytes)
    })?;
    out.write_all(&END_OF_STREAM)?;
    out.write_all(&checksum.sum().to_le_bytes())?;
    out.write_all(&checksum.amount().to_le_bytes())
}

/// Most of a large game is PNGs and sounds, which take long to compress again and gain nothing. Samples tell.
fn compress(block: &[u8]) -> io::Result<Compressed> {
    const SAMPLE: usize = 2 << 10;
    let samples: Vec<u8> = block.chunks(BLOCK / 16).flat_map(|part| part.iter().take(SAMPLE)).copied().collect();
    let is_dense = block.len() == BLOCK && deflate_part(&samples, LEVEL, false)?.len() * 100 > samples.len() * 98;
    Ok(Compressed { bytes: deflate_part(block, if is_dense { STORED } else { LEVEL }, false)?, is_dense })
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

/// The content, which counts as one asset for the limits, and is paid for from the job's budget.
pub(super) fn expand(file: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    /// The size at the end of a file is only that of its last member, so a usual ratio is allowed whatever it says.
    const USUAL_RATIO: u64 = 32;
    let limits = job(file.len(), limits);
    let declared = file.last_chunk().map_or(0, |size| u32::from_le_bytes(*size));
    let max = u64::from(declared).max(USUAL_RATIO.saturating_mul(file.len() as u64)).min(limits.asset_bytes);
    let mut content = Vec::new();
    // Only a guess, since a file that is cut short ends in any four bytes.
    _ = content.try_reserve_exact((declared as usize).min(file.len().saturating_mul(MAX_EXPANSION)).min(max as usize));
    let mut decoder = MultiGzDecoder::new(file).take(max.saturating_add(1));
    let mut piece = vec![0; BLOCK];
    loop {
        let length = decoder.read(&mut piece).map_err(|cause| {
            let error = Error::new(codes::CUT_SHORT, format!("the gzip stream is cut short or damaged ({cause})"));
            error.with_remedy("export the game again").caused_by(cause)
        })?;
        if length == 0 {
            break;
        }
        // It doubles, but not past what may be read.
        let room = content
            .len()
            .max(length)
            .min((max.saturating_add(1) - content.len() as u64).try_into().unwrap_or(usize::MAX));
        if content.capacity() - content.len() < length
            && let Err(source) = content.try_reserve_exact(room)
        {
            let size = format_size(content.len() as u64);
            let cause = format!("the gzip stream expands to more than {size}, past the limit of this machine's memory");
            return Err(Error::new(codes::LIMIT, cause).with_remedy("ship fewer or smaller assets").caused_by(source));
        }
        content.extend_from_slice(&piece[..length]);
        limits.spend(cost(&content, length), "expanding the next part of the gzip stream")?;
    }
    if content.len() as u64 > limits.asset_bytes {
        return Err(Limit::AssetBytes.exceeded("the gzip stream goes on expanding", limits.asset_bytes));
    }
    if content.len() as u64 > max {
        let cause = format!("the gzip stream is cut short, or past its limit, the declared size of {declared} bytes");
        return Err(Error::new(codes::LIMIT, cause).with_remedy("export the game again"));
    }
    Ok(content)
}

/// A generated level shrinks to three bytes an entity, so compressed input allows more than plain input does.
fn job(file_bytes: usize, limits: &Limits) -> Limits {
    let mut limits = limits.without_job();
    limits.budget_ratio = limits.budget_ratio.saturating_mul(4);
    limits.job(file_bytes as u64)
}

/// What the last `length` bytes of `content` will take once they are parsed.
///
/// A container's blob is free: it is only sliced, and a flat terrain or a silent sound shrinks a thousandfold.
fn cost(content: &[u8], length: usize) -> u128 {
    /// What the parser and its callers keep for an object or array.
    const CONTAINER_BYTES: usize = 32;
    let json_end = match Header::read(&content[..content.len().min(Header::SIZE)]) {
        Ok(header) if Header::has_magic(content, MAGIC) => header.json_end().min(content.len() as u64) as usize,
        _ => content.len(),
    };
    let json = content.get(content.len() - length..json_end).unwrap_or_default();
    (json.len() + CONTAINER_BYTES * memchr::memchr2_iter(b'{', b'[', json).count()) as u128
}

/// Pays for the records and entities that came out of a gzip file of `file_bytes`, since each is opened and checked.
pub(super) fn spend_on_items(root: &Json, file_bytes: usize, limits: &Limits) -> Result<()> {
    const ITEM_BYTES: u128 = 384;
    let entities = |scene: JsonRef<'_>| Scene::read(scene).map_or(0, |scene| scene.entity_count());
    let mut count = root.get(Setting::Scene.key()).map_or(0, entities);
    for table in Table::ALL {
        for record in root.get(table.key()).into_iter().flat_map(JsonRef::children) {
            count += 1 + if table.holds_scenes() { entities(record) } else { 0 };
        }
    }
    job(file_bytes, limits).spend(count as u128 * ITEM_BYTES, format_args!("{count} records and entities"))
}
