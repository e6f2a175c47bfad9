//! Image files without what they say of their making: paths, names, dates and places.

use awaken_core::Bytes;
use image::metadata::Orientation;
use img_parts::ImageEXIF;
use img_parts::jpeg::{Jpeg, markers};
use img_parts::webp::{CHUNK_VP8X, WebP};

use crate::codec::png;
use crate::media::MediaType;

/// What makes a PNG's pixels. Nothing else may change how a texture looks, or it would differ from its WebP form.
const PIXEL_CHUNKS: &[&[u8; 4]] = &[b"IHDR", b"PLTE", b"tRNS", b"IDAT"];
/// What a browser also shows of an image: its colour space and its animation.
const DISPLAY_CHUNKS: &[&[u8; 4]] =
    &[b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"sBIT", b"acTL", b"fcTL", b"fdAT"];
const WEBP_CHUNKS: &[&[u8; 4]] = &[b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP"];
/// The offset after `RIFF`, the size and `WEBP`.
const WEBP_FIRST_CHUNK: usize = 12;
/// The bytes of a chunk's name and size.
const WEBP_CHUNK_HEADER: usize = 8;
/// In a WebP file's `VP8X` chunk, the flags for EXIF and XMP.
const WEBP_METADATA_FLAGS: u8 = 0b1100;

/// A texture's file, with its pixels alone.
pub(super) fn texture(file: &Bytes) -> Bytes {
    png::with_chunks(file, |kind| PIXEL_CHUNKS.contains(&kind)).map_or_else(|| image(file), Bytes::from)
}

/// An image that a browser shows as before. One of another format, or that cannot be taken apart, stays as it is.
pub(super) fn image(file: &Bytes) -> Bytes {
    let stripped = match crate::image::format(file) {
        Some(MediaType::PNG) => {
            png::with_chunks(file, |kind| PIXEL_CHUNKS.contains(&kind) || DISPLAY_CHUNKS.contains(&kind))
        }
        Some(MediaType::JPEG) => jpeg(file),
        Some(MediaType::WEBP) => webp(file),
        _ => None,
    };
    stripped.map_or_else(|| file.clone(), Bytes::from)
}

fn jpeg(file: &[u8]) -> Option<Vec<u8>> {
    // A phone appends further images, each with metadata of its own.
    let first_image = &file[..crate::image::jpeg_end(file)?];
    let mut jpeg = Jpeg::from_bytes(first_image.to_vec().into()).ok()?;
    let orientation = jpeg.exif().and_then(|exif| Orientation::from_exif_chunk(&exif));
    let count = jpeg.segments().len();
    jpeg.segments_mut().retain(|segment| match segment.marker() {
        markers::APP0 => segment.contents().starts_with(b"JFIF\0"),
        markers::APP2 => segment.contents().starts_with(b"ICC_PROFILE\0"),
        // It says how the colours are coded.
        markers::APP14 => true,
        marker => !(markers::APP0..=markers::APP15).contains(&marker) && marker != markers::COM,
    });
    if jpeg.segments().len() == count {
        return if first_image.len() < file.len() { Some(first_image.to_vec()) } else { None };
    }
    if let Some(turned) = orientation.filter(|&orientation| orientation != Orientation::NoTransforms) {
        // A TIFF header, and one directory whose one entry is the orientation.
        let exif =
            [&b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..], &[turned.to_exif()], &[0; 6]].concat();
        let after_jfif = usize::from(jpeg.segments().first()?.marker() == markers::APP0);
        let segment = img_parts::jpeg::JpegSegment::new_with_contents(markers::APP1, exif.into());
        jpeg.segments_mut().insert(after_jfif, segment);
    }
    Some(jpeg.encoder().bytes().to_vec())
}

fn webp(file: &[u8]) -> Option<Vec<u8>> {
    let mut webp = WebP::from_bytes(file.to_vec().into()).ok()?;
    webp.chunks_mut().retain(|chunk| WEBP_CHUNKS.contains(&&chunk.id()));
    let mut stripped = webp.encoder().bytes().to_vec();
    if stripped.get(WEBP_FIRST_CHUNK..).is_some_and(|chunk| chunk.starts_with(&CHUNK_VP8X))
        && let Some(flags) = stripped.get_mut(WEBP_FIRST_CHUNK + WEBP_CHUNK_HEADER)
    {
        *flags &= !WEBP_METADATA_FLAGS;
    }
    Some(stripped)
}
