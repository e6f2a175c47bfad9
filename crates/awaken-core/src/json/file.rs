//! The bytes of a file that people edit, as editors and git leave them.

use std::borrow::Cow;

use super::source::solid_runs;
use super::view::View;
use super::{Json, Place};
use crate::internal::is_lfs_pointer;
use crate::{Diagnostic, Error, Limits, Outcome, Position, Result, codes};

/// Refuses what stands in for a file of any kind: nothing at all, or a Git LFS pointer.
pub fn check_real_content(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() {
        return Err(
            Error::new(codes::EMPTY_FILE, "the file is empty, or was cut short").with_remedy("restore it from a copy")
        );
    }
    if is_lfs_pointer(bytes) {
        return Err(
            Error::new(codes::LFS_POINTER, "found a Git LFS pointer, not the file").with_remedy("run `git lfs pull`")
        );
    }
    Ok(())
}

/// The text of a UTF-8 file, or of a UTF-16 one with a byte order mark, without that mark.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(encoding_error("the text is UTF-32", "")),
        [0xFF, 0xFE, rest @ ..] => decode_utf16(rest, u16::from_le_bytes).map(Cow::Owned),
        [0xFE, 0xFF, rest @ ..] => decode_utf16(rest, u16::from_be_bytes).map(Cow::Owned),
        [1..0x80, 0, 1..0x80, 0, ..] | [0, 1..0x80, 0, 1..0x80, ..] => {
            Err(encoding_error("the text is UTF-16 without a byte order mark", ""))
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => std::str::from_utf8(rest).map(Cow::Borrowed).map_err(|error| {
            let (sound, wrong) = rest.split_at(error.valid_up_to());
            encoding_error(&format!("found the non-UTF-8 byte 0x{:02X}", wrong[0]), &String::from_utf8_lossy(sound))
        }),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| encoding_error("the UTF-16 text has half a character", &text))?);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(encoding_error("the UTF-16 text ends in half a character", &text)) }
}

fn encoding_error(cause: &str, text_before: &str) -> Error {
    Error::new(codes::TEXT_ENCODING, cause)
        .with_remedy("save the file as UTF-8")
        .at_position(Position::in_text(text_before, text_before.len()))
}

/// Reads a JSON file in any encoding that [`decode_text`] takes, with any line ending and indentation.
///
/// A comment, trailing comma, curly quote or conflict marker is refused by that name, with line and column.
pub fn parse_file(bytes: &[u8], limits: &Limits) -> Result<Outcome<Json>> {
    check_real_content(bytes)?;
    let text = decode_text(bytes)?;
    check_real_content(text.trim().as_bytes())?;
    Json::parse_with(text, limits)
}

/// Gives each diagnostic that has no position the line and column of its pointer in the JSON `file`.
///
/// For a value that is absent, that is the place of what should hold it.
pub fn locate(file: &[u8], diagnostics: &mut [Diagnostic]) {
    /// Each one scans the text, and nobody reads more.
    const MOST_LOCATED: usize = 200;
    let mut unplaced = diagnostics.iter_mut().filter(|found| found.position.is_none()).take(MOST_LOCATED).peekable();
    if unplaced.peek().is_none() {
        return;
    }
    let Ok(text) = decode_text(file) else { return };
    let Ok(json) = text.parse::<Json>() else { return };
    for diagnostic in unplaced {
        let mut value = json.view();
        for segment in Place::segments(&diagnostic.pointer) {
            let Some(inner) = value.pointer(&Place::ROOT.key(&segment).to_string()) else { break };
            value = inner;
        }
        if let View::Text { start, .. } = value.0 {
            diagnostic.position =
                offset_with_white_space(&text, start.offset).map(|offset| Position::in_text(&text, offset));
        }
    }
}

/// [`locate`] for one error.
pub fn locate_error(file: &[u8], error: Error) -> Error {
    let mut diagnostic: Diagnostic = error.into();
    locate(file, std::slice::from_mut(&mut diagnostic));
    diagnostic.into()
}

fn offset_with_white_space(text: &str, mut compact_offset: usize) -> Option<usize> {
    for (offset, run) in solid_runs(text) {
        if compact_offset < run.len() {
            return Some(offset + compact_offset);
        }
        compact_offset -= run.len();
    }
    None
}
