//! Image files to and from RGBA pixels. PNG is always read; JPEG and WebP need the features of those names.

mod decoders;
mod resample;

use awaken_core::{Error, Limits, Result, json};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder};

#[cfg(feature = "deferred-decoders")]
pub use self::decoders::{lacked_decoders, link_decoders};
pub use self::resample::{Averaging, Channels};
use crate::codec::{deflate, png};
use crate::codes;
use crate::media::{self, MediaType};

/// The formats that [`decode`] takes, given the features.
pub const FORMATS: [MediaType; 3] = [MediaType::PNG, MediaType::JPEG, MediaType::WEBP];

/// Pixels as 8-bit RGBA, row by row from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// The number of pixels in a row.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// Red, green, blue and alpha of each pixel, with no padding between rows.
    pub pixels: Vec<u8>,
}

impl Image {
    /// Its width times its height.
    pub fn pixel_count(&self) -> usize {
        self.pixels.len() / 4
    }
}

/// Which of the [`FORMATS`] a file has, by its first bytes.
pub fn format(file: &[u8]) -> Option<MediaType> {
    media::by_signature(file).filter(|found| FORMATS.contains(found))
}

/// Whether a PNG or WebP file has more frames than the one that [`decode`] gives.
pub fn is_animated(file: &[u8]) -> bool {
    const WEBP_ANIMATION: u8 = 2;
    if format(file) == Some(MediaType::WEBP) {
        return matches!(file.get(12..21), Some([b'V', b'P', b'8', b'X', .., flags]) if flags & WEBP_ANIMATION != 0);
    }
    png::chunks(file).any(|(kind, data)| kind == b"acTL" && !data.starts_with(&[0, 0, 0, 1]))
}

/// The width and height of an image file, from its header.
pub fn size(file: &[u8], limits: &Limits) -> Result<(u32, u32)> {
    Ok(decoder(file, limits)?.dimensions())
}

fn decoder<'a>(file: &'a [u8], limits: &Limits) -> Result<impl ImageDecoder + use<'a>> {
    json::check_real_content(file)?;
    let open = match format(file) {
        Some(MediaType::PNG) => decoders::open_png,
        Some(_) => decoders::open_other,
        None => {
            let error = Error::new(codes::BAD_IMAGE, "this is not a PNG, JPEG or WebP file");
            return Err(error.with_remedy("save the image as one"));
        }
    };
    let mut decoder_limits = image::Limits::no_limits();
    decoder_limits.max_alloc = Some(limits.asset_bytes);
    let decoder = open(file, decoder_limits).map_err(undecodable)?;
    let (width, height) = decoder.dimensions();
    limits.check_image(width, height)?;
    Ok(decoder)
}

/// Decodes an image file. No gamma is applied, and a 16-bit sample becomes round(v / 257).
///
/// The rows are as they are stored, whatever the EXIF orientation, because a model's UVs refer to those.
pub fn decode(file: &[u8], limits: &Limits) -> Result<Image> {
    decode_oriented(file, Orientation::NoTransforms, limits)
}

/// A PNG of the image as a viewer shows it, if its EXIF orientation says to rotate or mirror it.
pub fn upright_png(file: &[u8], limits: &Limits) -> Result<Option<Vec<u8>>> {
    // Viewers ignore EXIF data that they cannot read.
    let orientation = decoder(file, limits)?.orientation().unwrap_or(Orientation::NoTransforms);
    if orientation == Orientation::NoTransforms {
        return Ok(None);
    }
    let image = decode_oriented(file, orientation, limits)?;
    encode_png(image.width, image.height, &image.pixels).map(Some)
}

fn decode_oriented(file: &[u8], orientation: Orientation, limits: &Limits) -> Result<Image> {
    let decoder = decoder(file, limits)?;
    check_complete(file)?;
    let (width, height) = decoder.dimensions();
    png::check_stream(file)?;
    let converted =
        if decoder.color_type() == image::ColorType::Rgba8 { 0 } else { u64::from(width) * u64::from(height) * 4 };
    deflate::check_memory(usize::try_from(decoder.total_bytes() + converted).unwrap_or(usize::MAX))?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(undecodable)?;
    if orientation != Orientation::NoTransforms {
        // A quarter turn makes a copy.
        deflate::check_memory(image.as_bytes().len())?;
        image.apply_orientation(orientation);
    }
    Ok(Image { width: image.width(), height: image.height(), pixels: image.into_rgba8().into_raw() })
}

/// Refuses a JPEG or WebP file that is cut short, without decoding it. A JPEG decoder would fill the rest with grey.
fn check_complete(file: &[u8]) -> Result<()> {
    let is_complete = match (format(file), file) {
        (Some(MediaType::JPEG), _) => jpeg_end(file).is_some(),
        (Some(MediaType::WEBP), &[_, _, _, _, a, b, c, d, ref rest @ ..]) => {
            rest.len() as u64 >= u64::from(u32::from_le_bytes([a, b, c, d]))
        }
        _ => true,
    };
    if is_complete {
        return Ok(());
    }
    Err(Error::new(codes::BAD_IMAGE, "the image is cut short").with_remedy("restore it from a copy"))
}

/// The offset after a JPEG's end marker. Segments are skipped whole, since a thumbnail in one has its own.
pub(crate) fn jpeg_end(file: &[u8]) -> Option<usize> {
    let mut offset = 2;
    loop {
        offset += memchr::memchr(0xFF, file.get(offset..)?)? + 1;
        match *file.get(offset..)? {
            [0xD9, ..] => return Some(offset + 1),
            // A stuffed byte, a marker without a segment, or padding.
            [0x00 | 0x01 | 0xD0..=0xD8 | 0xFF, ..] => {}
            [_, high, low, ..] => offset += 1 + usize::from(u16::from_be_bytes([high, low])),
            _ => return None,
        }
    }
}

fn undecodable(cause: image::ImageError) -> Error {
    Error::new(codes::BAD_IMAGE, format!("the image cannot be decoded ({cause})"))
        .with_remedy("save it again from an image editor")
        .caused_by(cause)
}

/// The PNG file that a project would hold for these pixels.
pub fn encode_png(width: u32, height: u32, pixels: &[u8]) -> Result<Vec<u8>> {
    encode_png_with(width, height, pixels, png::Compression::Documented)
}

pub(crate) fn encode_png_with(
    width: u32,
    height: u32,
    pixels: &[u8],
    compression: png::Compression,
) -> Result<Vec<u8>> {
    check_pixel_count(width, height, pixels)?;
    png::encode(width, height, pixels, compression)
}

/// A lossless WebP file of these pixels.
#[cfg(feature = "webp")]
pub(crate) fn encode_webp(width: u32, height: u32, pixels: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let encoder = image::codecs::webp::WebPEncoder::new_lossless(&mut file);
    encoder.encode(pixels, width, height, image::ExtendedColorType::Rgba8).map_err(|cause| {
        Error::new(codes::BAD_IMAGE, format!("the texture has no WebP form ({cause})"))
            .with_remedy("ship the textures as PNG")
            .caused_by(cause)
    })?;
    Ok(file)
}

/// The image made small enough for a square of `max_side`, in the same shape. It is never enlarged.
///
/// Each new pixel is the average of those that it covers, weighted by their alpha.
pub fn downscale(width: u32, height: u32, pixels: &[u8], max_side: u32) -> Result<Image> {
    downscale_with(width, height, pixels, max_side, Averaging { channels: Channels::Linear, by_alpha: true })
}

/// [`downscale`] for pixels that must be averaged in another way, such as sRGB colours or normals.
pub fn downscale_with(width: u32, height: u32, pixels: &[u8], max_side: u32, averaging: Averaging) -> Result<Image> {
    check_pixel_count(width, height, pixels)?;
    if max_side == 0 {
        return Err(
            Error::new(codes::TEXTURE_SIZE, "no image fits a side of 0").with_remedy("allow at least one pixel")
        );
    }
    let longest = width.max(height).max(max_side);
    let scaled = |side: u32| (u64::from(side) * u64::from(max_side)).div_ceil(longest.into()) as u32;
    let size = (scaled(width), scaled(height));
    Ok(Image { width: size.0, height: size.1, pixels: resample::shrink(pixels, (width, height), size, averaging) })
}

fn check_pixel_count(width: u32, height: u32, pixels: &[u8]) -> Result<()> {
    if pixels.is_empty() || pixels.len() as u128 != u128::from(width) * u128::from(height) * 4 {
        let cause = format!("found {} bytes of pixels for a size of {width} x {height}", pixels.len());
        return Err(Error::new(codes::TEXTURE_SIZE, cause).with_remedy("give at least one pixel, of four bytes each"));
    }
    Ok(())
}

/// Whether a project can hold this file unchanged: a PNG of 8 bits a sample, not interlaced.
pub fn is_storable_png(file: &[u8]) -> bool {
    const BIT_DEPTH: usize = 24;
    const INTERLACE: usize = 28;
    format(file) == Some(MediaType::PNG) && file.get(BIT_DEPTH) == Some(&8) && file.get(INTERLACE) == Some(&0)
}
