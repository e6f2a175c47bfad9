//! The text encodings that editors save in.

use std::borrow::Cow;

use crate::{Error, Position, Result, codes};

/// The text of a UTF-8 file, or of a UTF-16 one with a byte order mark, without that mark.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(encoding_error("the text is UTF-32", "")),
        [0xFF, 0xFE, rest @ ..] => decode_utf16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xFE, 0xFF, rest @ ..] => decode_utf16(rest, u16::from_be_bytes).map(Cow::Owned),
        [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] => {
            Err(encoding_error("the text is UTF-16 without a byte order mark", ""))
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => decode_utf8(rest).map(Cow::Borrowed),
    }
}

fn decode_utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|cause| {
        let (valid, invalid) = bytes.split_at(cause.valid_up_to());
        let message = format!("found the non-UTF-8 byte 0x{:02X}", invalid[0]);
        encoding_error(&message, &String::from_utf8_lossy(valid)).caused_by(cause)
    })
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match decoded {
            Ok(character) => text.push(character),
            Err(cause) => {
                return Err(encoding_error("the UTF-16 text has an unpaired surrogate", &text).caused_by(cause));
            }
        }
    }
    if !odd_byte.is_empty() {
        return Err(encoding_error("the UTF-16 text ends in the middle of a character", &text));
    }
    Ok(text)
}

fn encoding_error(message: &str, text_before: &str) -> Error {
    Error::new(codes::TEXT_ENCODING, message)
        .with_remedy("save the file as UTF-8")
        .at_position(Position::in_text(text_before, text_before.len()))
}
