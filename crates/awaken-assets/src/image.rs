//! Image files to and from RGBA pixels. PNG is always read; JPEG and WebP need the features of those names.

use std::io::Cursor;

use awaken_core::{Error, Limits, Result, json};
use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::codec::{deflate, png};
use crate::codes;

/// Pixels as 8-bit RGBA, row by row from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Four bytes for each.
    pub pixels: Vec<u8>,
}

/// The media type of a PNG, JPEG or WebP file, by its first bytes.
pub fn sniff(file: &[u8]) -> Option<&'static str> {
    match file {
        _ if file.starts_with(png::SIGNATURE) => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

/// The width and height of an image file, from its header.
pub fn size(file: &[u8], limits: &Limits) -> Result<(u32, u32)> {
    Ok(decoder(file, limits)?.dimensions())
}

fn decoder<'a>(file: &'a [u8], limits: &Limits) -> Result<impl ImageDecoder + use<'a>> {
    json::check_real_content(file)?;
    if sniff(file).is_none() {
        return Err(Error::new(codes::BAD_IMAGE, "this is not a PNG, JPEG or WebP file; save the image as one"));
    }
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    let mut decoder_limits = image::Limits::no_limits();
    decoder_limits.max_alloc = Some(limits.asset_bytes);
    reader.limits(decoder_limits);
    let decoder = reader.into_decoder().map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    limits.check_image(width, height)?;
    Ok(decoder)
}

/// Decodes an image file. No gamma is applied, and a 16-bit sample becomes round(v / 257).
pub fn decode(file: &[u8], limits: &Limits) -> Result<Image> {
    let decoder = decoder(file, limits)?;
    let (width, height) = decoder.dimensions();
    png::check_stream(file)?;
    let converted =
        if decoder.color_type() == image::ColorType::Rgba8 { 0 } else { u64::from(width) * u64::from(height) * 4 };
    deflate::check_memory(usize::try_from(decoder.total_bytes() + converted).unwrap_or(usize::MAX))?;
    let pixels = DynamicImage::from_decoder(decoder).map_err(undecodable)?.into_rgba8().into_raw();
    Ok(Image { width, height, pixels })
}

fn undecodable(cause: image::ImageError) -> Error {
    Error::new(codes::BAD_IMAGE, format!("the image cannot be decoded ({cause}); save it again from an image editor"))
}

/// The PNG file that a project would hold for these pixels.
pub fn encode_png(width: u32, height: u32, pixels: &[u8]) -> Result<Vec<u8>> {
    if pixels.is_empty() || pixels.len() as u128 != u128::from(width) * u128::from(height) * 4 {
        let cause = format!("found {} bytes of pixels for a size of {width} x {height}", pixels.len());
        return Err(Error::new(codes::TEXTURE_SIZE, format!("{cause}; give at least one pixel, of four bytes each")));
    }
    png::encode(width, height, pixels)
}

/// Whether a project can hold this file unchanged: a PNG of 8 bits a sample, not interlaced.
pub fn is_storable_png(file: &[u8]) -> bool {
    const BIT_DEPTH: usize = 24;
    const INTERLACE: usize = 28;
    file.starts_with(png::SIGNATURE) && file.get(BIT_DEPTH) == Some(&8) && file.get(INTERLACE) == Some(&0)
}
