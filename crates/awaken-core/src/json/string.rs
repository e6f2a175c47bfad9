//! JSON strings to and from Rust's.
//!
//! Invariant: `encode(decode(text))` is the same JSON value as `text`. A JSON string may hold an unpaired
//! surrogate and a Rust string may not, so each has a private-use character that stands in for it.

use std::borrow::Cow;
use std::fmt::Write;

/// The surrogate U+Dxxx is held as U+10Dxxx.
const STAND_IN_OFFSET: u32 = 0x10_0000;
/// The first UTF-8 byte of every stand-in.
const STAND_IN_LEAD: u8 = 0xF4;

fn surrogate_of(character: char) -> Option<u32> {
    u32::from(character).checked_sub(STAND_IN_OFFSET).filter(|unit| (0xD800..0xE000).contains(unit))
}

fn stand_in_for(unit: u16) -> char {
    char::from_u32(STAND_IN_OFFSET + u32::from(unit)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Whether text read from JSON held an unpaired surrogate, so that no UTF-8 file can hold it exactly.
///
/// Such a surrogate is read as a character from U+10D800 to U+10DFFF, and is written to JSON as itself again.
pub fn has_unpaired_surrogate(text: &str) -> bool {
    text.as_bytes().contains(&STAND_IN_LEAD) && text.chars().any(|character| surrogate_of(character).is_some())
}

/// The text of a valid, quoted JSON string.
#[inline]
pub(super) fn decode(quoted: &str) -> Cow<'_, str> {
    let inner = &quoted[1..quoted.len() - 1];
    if is_plain(inner) { inner.into() } else { unescape(inner).into() }
}

/// Whether `text` between quotes decodes to itself.
#[inline]
fn is_plain(text: &str) -> bool {
    !text.bytes().any(|byte| byte == b'\\' || byte == STAND_IN_LEAD)
}

fn unescape(inner: &str) -> String {
    let mut units = Vec::with_capacity(inner.len());
    let mut rest = inner;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (unit, length) = match escape.as_bytes()[0] {
            b'b' => (0x08, 1),
            b'f' => (0x0C, 1),
            b'n' => (0x0A, 1),
            b'r' => (0x0D, 1),
            b't' => (0x09, 1),
            b'u' => (hex_value(&escape.as_bytes()[1..5]), 5),
            itself => (u16::from(itself), 1),
        };
        units.push(unit);
        rest = &escape[length..];
    }
    units.extend(rest.encode_utf16());

    let mut text = String::with_capacity(inner.len());
    for decoded in char::decode_utf16(units) {
        match decoded {
            // A real character in the stand-ins' range is held as the two surrogates that spell it.
            Ok(character) if surrogate_of(character).is_some() => {
                text.extend(character.encode_utf16(&mut [0; 2]).iter().map(|&unit| stand_in_for(unit)));
            }
            Ok(character) => text.push(character),
            Err(unpaired) => text.push(stand_in_for(unpaired.unpaired_surrogate())),
        }
    }
    text
}

/// The value of four digits that the syntax check found to be hexadecimal.
fn hex_value(digits: &[u8]) -> u16 {
    let mut value = 0;
    for &digit in digits {
        let nibble = if digit.is_ascii_digit() { digit - b'0' } else { digit.to_ascii_lowercase() - b'a' + 10 };
        value = value * 16 + u16::from(nibble);
    }
    value
}

/// What stands between the quotes, escaped as `JSON.stringify` does it.
pub(super) fn escape(text: &str) -> Cow<'_, str> {
    if !text.bytes().any(|byte| matches!(byte, ..0x20 | b'"' | b'\\' | STAND_IN_LEAD)) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        match character {
            '"' => escaped.push_str("\\\""),
            '\\' => escaped.push_str("\\\\"),
            '\u{8}' => escaped.push_str("\\b"),
            '\u{C}' => escaped.push_str("\\f"),
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\t' => escaped.push_str("\\t"),
            ..' ' => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
            _ => match surrogate_of(character) {
                Some(unit) => _ = write!(escaped, "\\u{unit:04x}"),
                None => escaped.push(character),
            },
        }
    }
    escaped.into()
}
