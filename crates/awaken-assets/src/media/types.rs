//! The formats of media files, and their names.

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
    /// Decides which table a file of this format belongs in.
    pub kind: MediaKind,
    /// What a record's `mime` says, such as `audio/mpeg`.
    pub mime: &'static str,
    /// What a file of this format is given in an unpacked project, without the dot.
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
