//! What an image, sound, video or font file is, by its content.
//!
//! Invariant: only a file's headers are read, so the work does not grow with its size.
//!
//! ```
//! use awaken_assets::media::{self, MediaKind};
//!
//! let found = media::sniff(b"RIFF\x04\0\0\0WAVE").unwrap();
//! assert_eq!((found.kind, found.mime, found.extension), (MediaKind::Sound, "audio/wav", "wav"));
//! ```

mod mp4;
mod mpeg;

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use memchr::memmem;

/// Enough for every signature, and for the list of tracks that opens an Ogg or WebM file.
const HEADER_BYTES: u64 = 16 << 10;

/// What a media file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MediaKind {
    /// A still or animated picture.
    Image,
    /// Audio with no video track.
    Sound,
    /// A video track, with or without audio.
    Video,
    /// One or more typefaces.
    Font,
}

/// One format of media file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MediaType {
    /// What its files hold.
    pub kind: MediaKind,
    /// Its media type, such as `audio/mpeg`.
    pub mime: &'static str,
    /// Its usual extension, without the dot.
    pub extension: &'static str,
    /// What messages call it, such as "an MP3 sound".
    pub description: &'static str,
}

macro_rules! media_types {
    ($($name:ident: $kind:ident, $mime:literal, $extension:literal, $description:literal;)*) => {
        impl MediaType {
            $(
                #[doc = concat!("`.", $extension, "`: ", $description, ".")]
                pub const $name: MediaType =
                    MediaType { kind: MediaKind::$kind, mime: $mime, extension: $extension, description: $description };
            )*

            const ALL: &[MediaType] = &[$(MediaType::$name),*];
        }
    };
}

media_types! {
    PNG: Image, "image/png", "png", "a PNG image";
    JPEG: Image, "image/jpeg", "jpg", "a JPEG image";
    WEBP: Image, "image/webp", "webp", "a WebP image";
    GIF: Image, "image/gif", "gif", "a GIF image";
    AVIF: Image, "image/avif", "avif", "an AVIF image";
    HEIC: Image, "image/heic", "heic", "a HEIC image";
    SVG: Image, "image/svg+xml", "svg", "an SVG image";
    ICO: Image, "image/x-icon", "ico", "an icon";
    OGG: Sound, "audio/ogg", "ogg", "an Ogg sound";
    OPUS: Sound, "audio/ogg", "opus", "an Opus sound";
    WAV: Sound, "audio/wav", "wav", "a WAV sound";
    FLAC: Sound, "audio/flac", "flac", "a FLAC sound";
    MP3: Sound, "audio/mpeg", "mp3", "an MP3 sound";
    AAC: Sound, "audio/aac", "aac", "an AAC sound";
    M4A: Sound, "audio/mp4", "m4a", "an MP4 sound";
    WEBM_SOUND: Sound, "audio/webm", "webm", "a WebM sound";
    MP4: Video, "video/mp4", "mp4", "an MP4 video";
    QUICKTIME: Video, "video/quicktime", "mov", "a QuickTime video";
    WEBM: Video, "video/webm", "webm", "a WebM video";
    MATROSKA: Video, "video/x-matroska", "mkv", "a Matroska video";
    OGG_VIDEO: Video, "video/ogg", "ogv", "an Ogg video";
    AVI: Video, "video/x-msvideo", "avi", "an AVI video";
    MPEG_STREAM: Video, "video/mp2t", "m2t", "an MPEG video stream";
    TRUETYPE: Font, "font/ttf", "ttf", "a TrueType font";
    OPENTYPE: Font, "font/otf", "otf", "an OpenType font";
    WOFF: Font, "font/woff", "woff", "a WOFF font";
    WOFF2: Font, "font/woff2", "woff2", "a WOFF2 font";
    FONT_COLLECTION: Font, "font/collection", "ttc", "a collection of fonts";
}

impl MediaType {
    /// The format that an extension promises, in any letter case. `webm` gives the sound.
    pub fn for_extension(extension: &str) -> Option<MediaType> {
        let extension = extension.to_ascii_lowercase();
        let usual = match extension.as_str() {
            "jpeg" => "jpg",
            "oga" => "ogg",
            "weba" => "webm",
            other => other,
        };
        MediaType::ALL.iter().copied().find(|known| known.extension == usual)
    }

    /// The format that a media type names. Parameters are ignored, and `audio/mp3` and the like are understood.
    pub fn for_mime(mime: &str) -> Option<MediaType> {
        let essence = mime.split(';').next()?.trim();
        let exact = MediaType::ALL.iter().copied().find(|known| known.mime.eq_ignore_ascii_case(essence));
        exact.or_else(|| MediaType::for_extension(essence.split_once('/')?.1))
    }
}

/// The format of a file in memory.
pub fn sniff(file: &[u8]) -> Option<MediaType> {
    sniff_reader(&mut Cursor::new(file)).ok()?
}

/// The format of an open file, which is left at any position.
pub fn sniff_reader(file: &mut (impl Read + Seek)) -> io::Result<Option<MediaType>> {
    let start = read_at(file, 0, HEADER_BYTES)?;
    if let Some(found) = by_signature(&start) {
        return Ok(Some(found));
    }
    match start.as_slice() {
        [_, _, _, _, b'f', b't', b'y', b'p', brand @ ..] => mp4::sniff(brand, file).map(Some),
        _ => mpeg::sniff(&start, file),
    }
}

/// The formats that the start of a file settles.
pub(crate) fn by_signature(start: &[u8]) -> Option<MediaType> {
    let has = |offset: usize, mark: &[u8]| start.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    // The tag of a font's first table tells it from a buffer of small numbers.
    let has_table = start.get(12..16).is_some_and(|tag| tag.iter().all(|byte| matches!(byte, b' '..=b'~')));
    Some(match start {
        _ if has(0, crate::codec::png::SIGNATURE) => MediaType::PNG,
        [0xFF, 0xD8, 0xFF, ..] => MediaType::JPEG,
        _ if has(0, b"RIFF") && has(8, b"WEBP") => MediaType::WEBP,
        _ if has(0, b"GIF87a") || has(0, b"GIF89a") => MediaType::GIF,
        _ if has(0, b"<svg") => MediaType::SVG,
        _ if (has(0, b"RIFF") || has(0, b"RF64")) && has(8, b"WAVE") => MediaType::WAV,
        _ if has(0, b"RIFF") && has(8, b"AVI ") => MediaType::AVI,
        _ if has(0, b"fLaC") => MediaType::FLAC,
        _ if has(0, b"OggS\0") && mentions(start, b"\x80theora") => MediaType::OGG_VIDEO,
        _ if has(0, b"OggS\0") && has(28, b"OpusHead") => MediaType::OPUS,
        _ if has(0, b"OggS\0") => MediaType::OGG,
        [0x1A, 0x45, 0xDF, 0xA3, ..] => return matroska(start),
        _ if (has(0, b"\0\x01\0\0\0") || has(0, b"true\0")) && has_table => MediaType::TRUETYPE,
        _ if has(0, b"OTTO\0") => MediaType::OPENTYPE,
        _ if has(0, b"wOFF") => MediaType::WOFF,
        _ if has(0, b"wOF2") => MediaType::WOFF2,
        _ if has(0, b"ttcf") => MediaType::FONT_COLLECTION,
        // An MP4 file opens with a length, which may look like an icon's signature.
        [0, 0, 1, 0, ..] if !has(4, b"ftyp") => MediaType::ICO,
        _ => return None,
    })
}

/// WebM is a subset of Matroska. Both name the codec of each track near the start.
fn matroska(start: &[u8]) -> Option<MediaType> {
    const VIDEO_CODECS: [&[u8]; 7] = [b"V_VP8", b"V_VP9", b"V_AV1", b"V_MPEG", b"V_MS/", b"V_THEORA", b"V_PRORES"];
    let is_webm = !mentions(&start[..start.len().min(64)], b"matroska");
    match (VIDEO_CODECS.iter().any(|codec| mentions(start, codec)), is_webm) {
        (true, true) => Some(MediaType::WEBM),
        (true, false) => Some(MediaType::MATROSKA),
        (false, true) => Some(MediaType::WEBM_SOUND),
        (false, false) => None,
    }
}

fn mentions(start: &[u8], mark: &[u8]) -> bool {
    memmem::find(&start[..start.len().min(HEADER_BYTES as usize)], mark).is_some()
}

/// Up to `length` bytes; fewer at the end of the file.
fn read_at(file: &mut (impl Read + Seek), offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
