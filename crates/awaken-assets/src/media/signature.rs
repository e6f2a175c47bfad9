//! The one table of magic bytes.

use memchr::memmem;

use super::types::MediaType;

/// Enough for every signature, and for the list of tracks that opens an Ogg or WebM file.
pub(super) const HEADER_BYTES: u64 = 16 << 10;
pub(crate) const PNG_SIGNATURE: &[u8; 8] = b"\x89PNG\r\n\x1a\n";

/// The formats that the start of a file settles.
pub(crate) fn by_signature(start: &[u8]) -> Option<MediaType> {
    let has = |offset: usize, mark: &[u8]| start.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    // The tag of a font's first table tells it from a buffer of small numbers.
    let has_table = start.get(12..16).is_some_and(|tag| tag.iter().all(|byte| matches!(byte, b' '..=b'~')));
    Some(match start {
        _ if has(0, PNG_SIGNATURE) => MediaType::PNG,
        [0xFF, 0xD8, 0xFF, ..] => MediaType::JPEG,
        _ if has(0, b"RIFF") && has(8, b"WEBP") => MediaType::WEBP,
        _ if has(0, b"GIF87a") || has(0, b"GIF89a") => MediaType::GIF,
        _ if has(0, b"<svg") => MediaType::SVG,
        _ if (has(0, b"RIFF") || has(0, b"RF64")) && has(8, b"WAVE") => MediaType::WAV,
        _ if has(0, b"RIFF") && has(8, b"AVI ") => MediaType::AVI,
        _ if has(0, b"fLaC") => MediaType::FLAC,
        _ if has(0, b"OggS\0") && contains(start, b"\x80theora") => MediaType::OGG_VIDEO,
        _ if has(0, b"OggS\0") && has(28, b"OpusHead") => MediaType::OPUS,
        _ if has(0, b"OggS\0") => MediaType::OGG,
        [0x1A, 0x45, 0xDF, 0xA3, ..] => return matroska(start),
        _ if (has(0, b"\0\x01\0\0\0") || has(0, b"true\0")) && has_table => MediaType::TRUETYPE,
        _ if has(0, b"OTTO\0") => MediaType::OPENTYPE,
        _ if has(0, b"wOFF") => MediaType::WOFF,
        _ if has(0, b"wOF2") => MediaType::WOFF2,
        _ if has(0, b"ttcf") => MediaType::FONT_COLLECTION,
        [0, 0, 1, 0, directory @ ..] if is_icon_directory(directory) => MediaType::ICO,
        _ => return None,
    })
}

/// An icon's signature is also how a buffer of indices or an MP4 file may start. An image follows its list of images.
fn is_icon_directory(directory: &[u8]) -> bool {
    let Some((&count, entries)) = directory.split_first_chunk() else { return false };
    let count = u16::from_le_bytes(count);
    let end = 6 + 16 * u32::from(count);
    entries.as_chunks::<16>().0.iter().take(count.into()).any(|entry| entry.ends_with(&end.to_le_bytes()))
}

/// WebM is a subset of Matroska. Both name the codec of each track near the start.
fn matroska(start: &[u8]) -> Option<MediaType> {
    const VIDEO_CODECS: [&[u8]; 7] = [b"V_VP8", b"V_VP9", b"V_AV1", b"V_MPEG", b"V_MS/", b"V_THEORA", b"V_PRORES"];
    let is_webm = !contains(&start[..start.len().min(64)], b"matroska");
    match (VIDEO_CODECS.iter().any(|codec| contains(start, codec)), is_webm) {
        (true, true) => Some(MediaType::WEBM),
        (true, false) => Some(MediaType::MATROSKA),
        (false, true) => Some(MediaType::WEBM_SOUND),
        (false, false) => None,
    }
}

fn contains(start: &[u8], mark: &[u8]) -> bool {
    memmem::find(&start[..start.len().min(HEADER_BYTES as usize)], mark).is_some()
}
