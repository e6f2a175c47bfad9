//! Which file ships for an image: the smallest lossless one, or a lossy one that is close enough and worth its loss.

use awaken_core::{Bytes, Limits, Result};

use super::difference::Difference;
use super::drawing::is_drawing;
use super::webp;
use crate::image::{self, Image};

/// Qualities with the VP8 quantizer that libwebp gives each. Those between are interpolated.
const QUANTIZERS: [(u32, u32); 7] = [(1, 103), (10, 75), (25, 57), (50, 39), (75, 26), (90, 9), (100, 0)];
/// The quality that the floors below are for.
const USUAL_QUALITY: f64 = 80.0;
/// How far the floors move with each step of quality, in decibels.
const FLOOR_PER_QUALITY: f64 = 0.25;
/// For the colour of a photograph, in decibels. The eye forgives the fine colour noise that lossy WebP drops.
const MIN_COLOUR_PSNR: f64 = 26.0;
/// For each channel of a normal or data map, which lossy WebP mixes with the other two. At this, an edge in one
/// leaves a faint line of one texel in the others.
const MIN_DATA_PSNR: f64 = 27.0;
/// For each channel of a drawing, whose errors no grain hides.
const MIN_DRAWING_PSNR: f64 = 40.0;
/// How far below its floor the worst tile of an image may be.
const MAX_TILE_DEFICIT: f64 = 10.0;

/// How many times the size of a lossy photograph the lossless one must be.
const MIN_PHOTOGRAPH_GAIN: f64 = 1.25;
/// The same for a drawing.
const MIN_DRAWING_GAIN: f64 = 8.0;
/// No loss is worth fewer bytes. This keeps tiny palettes and ramps exact, whatever they look like.
const MIN_SAVED_BYTES: usize = 4096;
/// A lossy file hardly gets smaller than this, so there is no need to try.
const MAX_PIXELS_PER_LOSSY_BYTE: usize = 128;

/// What a texture may lose.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub(super) quality: u8,
    pub(super) is_data: bool,
}

pub(super) struct Encoded {
    pub(super) file: Bytes,
    /// `None` if it is exact.
    pub(super) psnr: Option<f64>,
}

/// Never larger than `stored`, a file of these very pixels, or without one than their PNG.
pub(super) fn smallest(
    image: &Image,
    stored: Option<Bytes>,
    png_only: bool,
    tolerance: Option<Tolerance>,
    limits: &Limits,
) -> Result<Encoded> {
    let png = || image::encode_png(image.width, image.height, &image.pixels).map(Bytes::from);
    if png_only {
        let png = png()?;
        return Ok(Encoded { file: stored.filter(|stored| stored.len() <= png.len()).unwrap_or(png), psnr: None });
    }
    let given = stored.map_or_else(png, Ok)?;
    let is_drawing = is_drawing(image);
    let mut lossless = Vec::from_iter(webp::lossless(image));
    if is_drawing {
        lossless.extend(webp::lossless_drawing(image));
    }
    lossless.retain(|file| file.len() < given.len());
    lossless.sort_by_key(Vec::len);

    let lossless_bytes = lossless.first().map_or(given.len(), Vec::len);
    if let Some(lossy) = tolerance.and_then(|tolerance| lossy(image, tolerance, is_drawing, lossless_bytes, limits)) {
        return Ok(lossy);
    }
    let exact = lossless.into_iter().find(|file| image::decode(file, limits).is_ok_and(|decoded| decoded == *image));
    Ok(Encoded { file: exact.map_or(given, Bytes::from), psnr: None })
}

/// The first of ever finer encodings that is close enough, unless they grow too large before that.
fn lossy(
    image: &Image,
    tolerance: Tolerance,
    is_drawing: bool,
    lossless_bytes: usize,
    limits: &Limits,
) -> Option<Encoded> {
    let gain = if is_drawing { MIN_DRAWING_GAIN } else { MIN_PHOTOGRAPH_GAIN };
    let max_bytes = lossless_bytes.checked_sub(MIN_SAVED_BYTES)?.min((lossless_bytes as f64 / gain) as usize);
    if max_bytes < image.pixel_count() / MAX_PIXELS_PER_LOSSY_BYTE {
        return None;
    }
    let quantizer = tolerance.quantizer();
    let encodings: [&dyn Fn() -> Option<Vec<u8>>; 3] = [
        &|| webp::lossy(image, quantizer),
        &|| webp::lossy(image, quantizer / 2),
        // No quantizer brings back what halving the resolution of colour loses.
        &|| near_lossless(image),
    ];
    for encode in encodings {
        let Some(file) = encode() else { continue };
        if file.len() > max_bytes {
            return None;
        }
        let difference = image::decode(&file, limits).ok().and_then(|decoded| Difference::between(image, &decoded));
        if let Some(difference) = difference
            && tolerance.allows(difference, is_drawing)
        {
            return Some(Encoded { file: file.into(), psnr: Some(difference.whole).filter(|psnr| psnr.is_finite()) });
        }
    }
    None
}

/// A lossless file with each colour sample at the nearest multiple of 4, or 255, which is two bits less of noise.
fn near_lossless(image: &Image) -> Option<Vec<u8>> {
    let mut rounded = image.clone();
    for pixel in rounded.pixels.as_chunks_mut::<4>().0 {
        for sample in &mut pixel[..3] {
            // A tie goes to the even multiple, so that the image gets no brighter.
            let tie = (*sample >> 2) & 1;
            *sample = sample.checked_add(1 + tie).map_or(u8::MAX, |raised| raised & !3);
        }
    }
    // WebP codes red and blue relative to green, so PNG is smaller where the channels are unrelated.
    let png = image::encode_png(image.width, image.height, &rounded.pixels).ok();
    [webp::lossless(&rounded), png].into_iter().flatten().min_by_key(Vec::len)
}

impl Tolerance {
    fn quantizer(self) -> u8 {
        let quality = u32::from(self.quality);
        let mut quantizer = 0;
        for &[(low, coarse), (high, fine)] in QUANTIZERS.array_windows() {
            if (low..high).contains(&quality) {
                quantizer = coarse - (coarse - fine) * (quality - low) / (high - low);
            }
        }
        // Lighting magnifies the errors of data.
        (if self.is_data { quantizer * 7 / 8 } else { quantizer }) as u8
    }

    fn allows(self, difference: Difference, is_drawing: bool) -> bool {
        let (psnr, usual_floor) = if is_drawing {
            (difference.worst_channel, MIN_DRAWING_PSNR)
        } else if self.is_data {
            (difference.worst_channel, MIN_DATA_PSNR)
        } else {
            (difference.whole, MIN_COLOUR_PSNR)
        };
        let floor = usual_floor + (f64::from(self.quality) - USUAL_QUALITY) * FLOOR_PER_QUALITY;
        psnr >= floor && difference.outline >= floor && difference.worst_tile >= floor - MAX_TILE_DEFICIT
    }
}
