//! Writes RGBA pixels as the PNG that a version 15 project holds, and checks the size of a PNG's stream.
//!
//! Bands of rows are compressed apart, so on any number of cores, and join into one zlib stream. Their height depends
//! on the image alone, so the bytes do too.

use awaken_core::internal::parallel;
use awaken_core::{Error, Result};
use zlib_rs::adler32::{adler32, adler32_combine};

use super::{deflate, huffman};
use crate::media::PNG_SIGNATURE;

const ZLIB_HEADER: [u8; 2] = [0x78, 0x5E];
const BAND_BYTES: usize = 1 << 20;
const PIXEL: usize = 4;
/// A chunk's length, kind and checksum.
const FRAME: usize = 12;

#[derive(Clone, Copy)]
enum Method {
    /// At zlib level 4: best for flat colours.
    Unfiltered,
    /// At zlib level 2: best for smooth shading.
    Paeth,
    /// With Huffman codes alone. A photograph has grain, in which searching for repeats is slow and finds next to none.
    PaethWithoutRepeats,
}

/// How an image is compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compression {
    /// As the engine's documentation says. A folder's converted PNG is compared by these bytes, so they must not change.
    Documented,
    /// The same, but for a large photograph.
    Quick,
}

/// Some rows, filtered and compressed. The checksum and length are of what went in.
struct Band {
    compressed: Vec<u8>,
    checksum: u32,
    length: u64,
}

struct Rows<'a> {
    pixels: &'a [u8],
    stride: usize,
}

/// `pixels` must be `width` by `height`, and not empty.
pub(crate) fn encode(width: u32, height: u32, pixels: &[u8], compression: Compression) -> Result<Vec<u8>> {
    let rows = Rows { pixels, stride: width as usize * PIXEL };
    let height_in_rows = height as usize;
    let method = rows.best_method(compression)?;

    let band_height = BAND_BYTES.div_ceil(rows.stride);
    let tops: Vec<usize> = (0..height_in_rows).step_by(band_height).collect();
    let bands = parallel::map(&tops, |&top| {
        let bottom = height_in_rows.min(top + band_height);
        let filtered = rows.filter(top..bottom, method);
        let compressed = compress(&filtered, method, bottom == height_in_rows)?;
        Ok(Band { compressed, checksum: adler32(1, &filtered), length: filtered.len() as u64 })
    });
    let bands: Vec<Band> = bands.into_iter().collect::<Result<_>>()?;

    let checksum = bands.iter().fold(1, |sum, band| adler32_combine(sum, band.checksum, band.length)).to_be_bytes();
    let mut stream: Vec<&[u8]> = vec![&ZLIB_HEADER];
    stream.extend(bands.iter().map(|band| band.compressed.as_slice()));
    stream.push(&checksum);
    let mut file = Vec::with_capacity(64 + stream.iter().map(|part| part.len()).sum::<usize>());
    file.extend(PNG_SIGNATURE);
    push_chunk(&mut file, b"IHDR", &[&width.to_be_bytes(), &height.to_be_bytes(), &[8, 6, 0, 0, 0]]);
    push_chunk(&mut file, b"IDAT", &stream);
    push_chunk(&mut file, b"IEND", &[]);
    Ok(file)
}

impl Rows<'_> {
    /// The engine's documented choice, by a sample of the rows, or else its filter with a quicker compression.
    fn best_method(&self, compression: Compression) -> Result<Method> {
        /// The quickest may be larger by one part in so many.
        const TOLERANCE: usize = 50;
        let sample = (0..self.pixels.len() / self.stride).filter(|y| y % 128 < 8);
        let size = |method| compress(&self.filter(sample.clone(), method), method, true).map(|stream| stream.len());
        let may_be_quick = compression == Compression::Quick && self.pixels.len() > BAND_BYTES;
        let (unfiltered, (paeth, quickest)) = parallel::join(
            || size(Method::Unfiltered),
            || parallel::join(|| size(Method::Paeth), || may_be_quick.then(|| size(Method::PaethWithoutRepeats))),
        );
        let paeth = paeth?;
        if unfiltered? < paeth {
            return Ok(Method::Unfiltered);
        }
        let is_as_small = quickest.transpose()?.is_some_and(|quickest| quickest <= paeth + paeth / TOLERANCE);
        Ok(if is_as_small { Method::PaethWithoutRepeats } else { Method::Paeth })
    }

    fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.stride..][..self.stride]
    }

    fn filter(&self, rows: impl Iterator<Item = usize>, method: Method) -> Vec<u8> {
        let blank = vec![0; self.stride];
        let mut out = Vec::with_capacity(rows.size_hint().0 * (self.stride + 1));
        for y in rows {
            let row = self.row(y);
            if matches!(method, Method::Unfiltered) {
                out.push(0);
                out.extend(row);
                continue;
            }
            let above = y.checked_sub(1).map_or(blank.as_slice(), |y| self.row(y));
            out.push(4);
            out.extend(row[..PIXEL].iter().zip(above).map(|(value, up)| value.wrapping_sub(*up)));
            let neighbours = row.iter().zip(&above[PIXEL..]).zip(above);
            out.extend(
                row[PIXEL..]
                    .iter()
                    .zip(neighbours)
                    .map(|(value, ((&left, &up), &corner))| value.wrapping_sub(paeth(left, up, corner))),
            );
        }
        out
    }
}

#[inline]
fn paeth(left: u8, up: u8, corner: u8) -> u8 {
    let from_up = i16::from(up) - i16::from(corner);
    let from_left = i16::from(left) - i16::from(corner);
    let to_left = from_up.abs();
    let to_up = from_left.abs();
    let to_corner = (from_up + from_left).abs();
    let up_or_corner = if to_up <= to_corner { up } else { corner };
    if to_left <= to_up.min(to_corner) { left } else { up_or_corner }
}

fn compress(data: &[u8], method: Method, is_last: bool) -> Result<Vec<u8>> {
    let level = match method {
        Method::Unfiltered => 4,
        Method::Paeth => 2,
        Method::PaethWithoutRepeats => return Ok(huffman::deflate_part(data, is_last)),
    };
    deflate::deflate_part(data, level, is_last).map_err(|cause| Error::from(cause).with_remedy("use a smaller image"))
}

fn push_chunk(file: &mut Vec<u8>, kind: &[u8; 4], parts: &[&[u8]]) {
    file.extend((parts.iter().map(|part| part.len()).sum::<usize>() as u32).to_be_bytes());
    let start = file.len();
    file.extend(kind);
    for part in parts {
        file.extend_from_slice(part);
    }
    file.extend(crc32fast::hash(&file[start..]).to_be_bytes());
}

/// The kind and data of each whole chunk of a PNG file.
pub(crate) fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> + Clone {
    let mut rest = file.strip_prefix(PNG_SIGNATURE).unwrap_or_default();
    std::iter::from_fn(move || {
        let (length, after_length) = rest.split_first_chunk()?;
        let (kind, after_kind) = after_length.split_first_chunk()?;
        let (data, after_data) = after_kind.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        rest = after_data.get(4..)?;
        Some((kind, data))
    })
}

/// Each whole chunk up to the end of the image, as it stands in the file: its length, kind, data and checksum.
fn framed_chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    let mut start = PNG_SIGNATURE.len();
    let mut has_ended = false;
    chunks(file).map_while(move |(kind, data)| {
        if has_ended {
            return None;
        }
        let framed = file.get(start..start + FRAME + data.len())?;
        start += framed.len();
        has_ended = kind == b"IEND";
        Some((kind, framed))
    })
}

/// Whether a PNG has image data and an end, and every chunk has the right checksum.
pub(crate) fn is_intact(file: &[u8]) -> bool {
    let mut has_data = false;
    let mut has_end = false;
    for (kind, framed) in framed_chunks(file) {
        let (covered, checksum) = framed[4..].split_at(framed.len() - 8);
        if crc32fast::hash(covered).to_be_bytes() != checksum {
            return false;
        }
        has_data |= kind == b"IDAT";
        has_end |= kind == b"IEND";
    }
    has_data && has_end
}

/// A PNG with only the chunks that `keeps` accepts, and a proper end; `None` if that is the file itself, or it is no PNG.
pub(crate) fn with_chunks(file: &[u8], keeps: impl Fn(&[u8; 4]) -> bool) -> Option<Vec<u8>> {
    const END: &[u8] = b"\0\0\0\0IEND\xAE\x42\x60\x82";
    let mut parts = vec![file.get(..PNG_SIGNATURE.len()).filter(|start| start == PNG_SIGNATURE)?];
    parts.extend(framed_chunks(file).filter(|(kind, _)| *kind != b"IEND" && keeps(kind)).map(|(_, framed)| framed));
    parts.push(END);
    let length: usize = parts.iter().map(|part| part.len()).sum();
    (length != file.len() || !file.ends_with(END)).then(|| parts.concat())
}

/// Refuses a PNG whose data expands past what its header declares, which our decoder would pass over and a player's
/// might not. Any other file is fine.
pub(crate) fn check_stream(file: &[u8]) -> Result<()> {
    /// A file that is compressed less than this is a photograph, which is slow to expand twice.
    const WELL_COMPRESSED: usize = 4;
    let Some((b"IHDR", &[w0, w1, w2, w3, h0, h1, h2, h3, depth, colour_type, _, _, interlace])) = chunks(file).next()
    else {
        return Ok(());
    };
    let [width, height] = [[w0, w1, w2, w3], [h0, h1, h2, h3]].map(|side| u32::from_be_bytes(side) as usize);
    let samples = [1, 0, 3, 1, 2, 0, 4].get(usize::from(colour_type)).copied().unwrap_or(4);
    // Each row starts with its filter. The passes of an interlaced image add less than two rows' worth of waste.
    let row = width.saturating_mul(samples * usize::from(depth)).div_ceil(8) + if interlace == 0 { 1 } else { 8 };
    let declared_size = row.saturating_mul(height + if interlace == 0 { 0 } else { 8 });
    if (declared_size / WELL_COMPRESSED..=declared_size).contains(&file.len()) && file.len() > BAND_BYTES / 2 {
        return Ok(());
    }
    deflate::check_expansion(chunks(file).filter(|(kind, _)| *kind == b"IDAT").map(|(_, data)| data), declared_size)
}

#[cfg(test)]
mod tests {
    use awaken_core::Limits;

    use super::*;

    #[test]
    fn only_quick_compression_of_a_grainy_image_searches_for_no_repeats() {
        let mut seed = 1_u32;
        let mut grain = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 29) as u8
        };
        let smooth: Vec<u8> =
            (0..600 * 500).flat_map(|at| [(at % 600 / 3) as u8, (at / 1200) as u8, 99, 255]).collect();
        let grainy: Vec<u8> = smooth.iter().map(|sample| sample.wrapping_add(grain())).collect();
        for (pixels, has_grain) in [(smooth, false), (grainy, true)] {
            let rows = Rows { pixels: &pixels, stride: 600 * PIXEL };
            let is_quick = |compression| matches!(rows.best_method(compression).unwrap(), Method::PaethWithoutRepeats);
            assert_eq!([Compression::Documented, Compression::Quick].map(is_quick), [false, has_grain]);
            let file = encode(600, 500, &pixels, Compression::Quick).unwrap();
            assert!(crate::image::decode(&file, &Limits::default()).unwrap().pixels == pixels);
        }
    }
}
