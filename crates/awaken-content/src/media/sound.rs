//! Which sort of sound a file holds. A sound is stored as it is, and never decoded.

/// The media type of a sound that browsers play, by its first bytes.
pub(super) fn mime(bytes: &[u8], extension: &str) -> Option<&'static str> {
    let has = |offset: usize, mark: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    Some(match bytes {
        [b'O', b'g', b'g', b'S', 0, ..] if extension != "ogv" => "audio/ogg",
        [b'R', b'I', b'F', b'F', ..] if has(8, b"WAVE") => "audio/wav",
        [b'f', b'L', b'a', b'C', ..] => "audio/flac",
        // Layer III only: the frame mark of layer I is also the byte order mark of UTF-16.
        [b'I', b'D', b'3', 2..=4, ..] | [0xFF, 0xE2 | 0xE3 | 0xF2 | 0xF3 | 0xFA | 0xFB, ..] => "audio/mpeg",
        [0xFF, 0xF0 | 0xF1 | 0xF8 | 0xF9, ..] => "audio/aac",
        // These two containers hold films as well, which only the name tells apart.
        _ if has(4, b"ftypM4A") || (has(4, b"ftyp") && extension == "m4a") => "audio/mp4",
        [0x1A, 0x45, 0xDF, 0xA3, ..] if matches!(extension, "weba" | "webm") => "audio/webm",
        _ => return None,
    })
}
