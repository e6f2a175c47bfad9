//! Checks a PNG of the kind that projects hold, without making its pixels.
//!
//! In 8-bit RGBA any bytes are pixels, so undoing the filters can find nothing, and that and the memory for the result
//! are half of what decoding costs.
//!
//! Invariant: what passes here decodes. What does not pass is not judged; the real decoder does that.

use crate::codec::deflate;
use crate::codec::png::{chunks, is_intact};

const LAST_FILTER: u8 = 4;
/// Eight bits a sample, RGBA, DEFLATE, adaptive filters, not interlaced.
const PLAIN: [u8; 5] = [8, 6, 0, 0, 0];

/// Whether `file` is nothing but the header, the whole data and the end of a plain PNG of this size.
pub(crate) fn is_valid(file: &[u8], width: u32, height: u32) -> bool {
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &PLAIN].concat();
    let all: Vec<_> = chunks(file).collect();
    let [(b"IHDR", stated), data @ .., (b"IEND", [])] = all.as_slice() else { return false };
    let is_plain = *stated == header && width.min(height) > 0 && data.iter().all(|(kind, _)| *kind == b"IDAT");
    let rows = Rows { length: 1 + 4 * u64::from(width), count: height.into(), bytes_seen: 0 };
    is_plain && is_intact(file) && rows.are_in(data.iter().map(|(_, part)| *part))
}

struct Rows {
    length: u64,
    count: u64,
    bytes_seen: u64,
}

impl Rows {
    /// Whether the zlib stream in `parts` holds exactly these rows, each with a filter that exists.
    fn are_in<'a>(mut self, parts: impl Iterator<Item = &'a [u8]>) -> bool {
        let is_whole = deflate::stream(parts, |piece| self.take(piece));
        is_whole && self.length.checked_mul(self.count) == Some(self.bytes_seen)
    }

    /// Whether the next bytes can belong to the rows.
    fn take(&mut self, bytes: &[u8]) -> bool {
        let to_next_row = self.bytes_seen.next_multiple_of(self.length) - self.bytes_seen;
        let mut starts = (to_next_row..bytes.len() as u64).step_by(usize::try_from(self.length).unwrap_or(usize::MAX));
        self.bytes_seen += bytes.len() as u64;
        self.bytes_seen.div_ceil(self.length) <= self.count && starts.all(|start| bytes[start as usize] <= LAST_FILTER)
    }
}

#[cfg(test)]
mod tests {
    use awaken_core::Limits;

    use super::*;
    use crate::codec::deflate::deflate;
    use crate::image;
    use crate::media::PNG_SIGNATURE;

    /// A file with right checksums around any `stream`, in parts of 1000 bytes.
    fn png(width: u32, height: u32, stream: &[u8]) -> Vec<u8> {
        let chunk = |kind: &[u8], content: &[u8]| {
            let covered = [kind, content].concat();
            [&(content.len() as u32).to_be_bytes()[..], &covered, &crc32fast::hash(&covered).to_be_bytes()].concat()
        };
        let header = chunk(b"IHDR", &[&width.to_be_bytes()[..], &height.to_be_bytes(), &PLAIN].concat());
        let data: Vec<u8> = stream.chunks(1000).flat_map(|part| chunk(b"IDAT", part)).collect();
        [&PNG_SIGNATURE[..], &header, &data, &chunk(b"IEND", &[])].concat()
    }

    fn rows(width: usize, height: usize) -> Vec<u8> {
        let row = |y: usize| [(y % 5) as u8].into_iter().chain((0..width * 4).map(move |x| (x * y % 251) as u8));
        (0..height).flat_map(row).collect()
    }

    #[test]
    fn rows_are_followed_across_pieces_and_chunks() {
        let mut rows = rows(300, 500);
        assert!(is_valid(&png(300, 500, &deflate(&rows)), 300, 500));
        for height in [499, 501] {
            assert!(!is_valid(&png(300, height, &deflate(&rows)), 300, height));
        }
        rows[1201 * 480] = LAST_FILTER + 1;
        assert!(!is_valid(&png(300, 500, &deflate(&rows)), 300, 500));
    }

    #[test]
    fn whatever_passes_decodes() {
        let stream = deflate(&rows(6, 9));
        let file = png(6, 9, &stream);
        assert!(is_valid(&file, 6, 9) && !is_valid(&file, 9, 6));
        let variants = |bytes: &[u8]| {
            let flipped = |bit: usize| {
                let mut bytes = bytes.to_vec();
                bytes[bit / 8] ^= 1 << (bit % 8);
                bytes
            };
            let cut = (0..bytes.len()).map(|length| bytes[..length].to_vec());
            cut.chain((0..bytes.len() * 8).map(flipped)).collect::<Vec<_>>()
        };
        assert!(!variants(&file).iter().any(|file| is_valid(file, 6, 9)));
        for file in variants(&stream).iter().map(|stream| png(6, 9, stream)).filter(|file| is_valid(file, 6, 9)) {
            assert!(image::decode(&file, &Limits::default()).is_ok());
        }
    }
}
