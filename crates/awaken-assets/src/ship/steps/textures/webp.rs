//! WebP files from two encoders: `image-webp`, which is fast and best at lossless photographs, and `webp-rust`.
//!
//! Each function gives `None` for an image that the format cannot hold. What they give is not checked here.

use img_parts::riff::{RiffChunk, RiffContent};
use img_parts::webp::{CHUNK_ALPH, CHUNK_VP8, CHUNK_VP8L, CHUNK_VP8X, WebP};
use webp_rust::encoder::{encode_lossless_rgba_to_webp_with_config, encode_lossy_rgba_to_vp8_with_config};
use webp_rust::{LosslessEncodingConfig, LossyEncodingConfig};

use crate::image::{self, Image};

/// A lossless file has room for one more, but readers such as libvips refuse that.
const MAX_SIDE: u32 = 16_383;
/// The side of a macroblock.
const BLOCK: usize = 16;
/// The search for palettes and repeats takes too much memory for a larger image.
const MAX_SEARCHED_PIXELS: usize = 2048 * 2048;
/// In a larger image, the modes of 4 x 4 prediction take long, and may not fit the 512 KiB that VP8 has for them.
const MAX_FINELY_PREDICTED_PIXELS: usize = 2048 * 2048;
/// Where a VP8 frame states its height, in two bytes.
const VP8_HEIGHT: usize = 8;
/// The signature, size and flags of a lossless stream, which one for alpha goes without.
const VP8L_HEADER: usize = 5;
/// Starts an `ALPH` chunk that is a lossless stream, not filtered.
const ALPHA_IS_COMPRESSED: u8 = 1;
/// In a `VP8X` chunk.
const HAS_ALPHA: u32 = 0x10;

/// Lossless, with prediction and runs.
pub(super) fn lossless(image: &Image) -> Option<Vec<u8>> {
    if !fits(image) {
        return None;
    }
    image::encode_webp(image.width, image.height, &image.pixels).ok()
}

/// Lossless, with palettes and repeats, which drawings have.
pub(super) fn lossless_drawing(image: &Image) -> Option<Vec<u8>> {
    if !fits(image) || image.pixel_count() > MAX_SEARCHED_PIXELS {
        return None;
    }
    // Higher levels are five times as slow, and choose by the platform's logarithm.
    let config = LosslessEncodingConfig { z_level: 1 };
    encode_lossless_rgba_to_webp_with_config(image.width as usize, image.height as usize, &image.pixels, &config).ok()
}

/// Lossy colour with lossless alpha. The `quantizer` is VP8's, from 0, the finest, to 127.
pub(super) fn lossy(image: &Image, quantizer: u8) -> Option<Vec<u8>> {
    let mut chunks = vec![chunk(CHUNK_VP8, vp8_frame(image, quantizer)?)];
    let alphas = image.pixels.as_chunks().0.iter().map(|&[_, _, _, alpha]| alpha);
    if alphas.clone().any(|alpha| alpha != u8::MAX) {
        let grey = Image { pixels: alphas.flat_map(|alpha| [alpha, alpha, alpha, u8::MAX]).collect(), ..*image };
        let sides = [image.width, image.height].map(|side| (side - 1).to_le_bytes());
        let header = [&HAS_ALPHA.to_le_bytes(), &sides[0][..3], &sides[1][..3]].concat();
        chunks.splice(0..0, [chunk(CHUNK_VP8X, header), chunk(CHUNK_ALPH, alpha_stream(&grey)?)]);
    }
    let riff = RiffChunk::new(*b"RIFF", RiffContent::List { kind: Some(*b"WEBP"), subchunks: chunks });
    Some(riff.encoder().bytes().to_vec())
}

fn fits(image: &Image) -> bool {
    image.width.max(image.height) <= MAX_SIDE
}

fn chunk(id: [u8; 4], data: Vec<u8>) -> RiffChunk {
    RiffChunk::new(id, RiffContent::Data(data.into()))
}

/// The encoder's own takes its slow lossless level.
fn alpha_stream(grey: &Image) -> Option<Vec<u8>> {
    let file = [lossless(grey), lossless_drawing(grey)].into_iter().flatten().min_by_key(Vec::len)?;
    let file = WebP::from_bytes(file.into()).ok()?;
    let stream = file.chunk_by_id(CHUNK_VP8L)?.content().data()?;
    Some([&[ALPHA_IS_COMPRESSED], stream.get(VP8L_HEADER..)?].concat())
}

fn vp8_frame(image: &Image, quantizer: u8) -> Option<Vec<u8>> {
    let config = LossyEncodingConfig {
        quality: 100.0 - f32::from(quantizer) * 100.0 / 127.0,
        method: if image.pixel_count() <= MAX_FINELY_PREDICTED_PIXELS { 4 } else { 2 },
        segments: 1,
        filter_strength: quantizer.min(100),
        // Keeps the colour of transparent pixels.
        exact: true,
        ..LossyEncodingConfig::default()
    };
    // webp-rust 0.3.2 leaves out the coefficients of an empty macroblock, but marks it as skipped only if more than about
    // 2% of them are empty; otherwise the stream is corrupt. Flat rows below the image make sure of that share. The frame
    // then states the true height, so no decoder reaches them.
    let width = image.width as usize;
    let block_rows = (image.height as usize).div_ceil(BLOCK);
    let height = (block_rows + block_rows / 32 + 4) * BLOCK;
    let mut padded = Vec::with_capacity(width * height * 4);
    padded.extend(&image.pixels);
    while padded.len() < width * block_rows * BLOCK * 4 {
        padded.extend_from_within(padded.len() - width * 4..);
    }
    padded.resize(width * height * 4, 128);

    let mut frame = encode_lossy_rgba_to_vp8_with_config(width, height, &padded, &config).ok()?;
    frame.get_mut(VP8_HEIGHT..VP8_HEIGHT + 2)?.copy_from_slice(&u16::try_from(image.height).ok()?.to_le_bytes());
    Some(frame)
}
