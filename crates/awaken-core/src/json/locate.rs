//! From a JSON pointer to a line and column.

use super::encoding::decode_text;
use super::place::Place;
use super::skip::non_whitespace_spans;
use super::types::{Json, JsonRef, View};
use crate::{Diagnostic, Error, Position};

/// Each one scans the text, and nobody reads more.
const MAX_LOCATED: usize = 200;

/// Gives each diagnostic that has no position the line and column of its pointer in the JSON `file`.
///
/// For a value that is absent, that is the place of what should hold it.
pub fn locate(file: &[u8], diagnostics: &mut [Diagnostic]) {
    if diagnostics.iter().all(|found| found.position.is_some()) {
        return;
    }
    let Ok(text) = decode_text(file) else { return };
    let Ok(json) = text.parse::<Json>() else { return };
    for diagnostic in diagnostics.iter_mut().filter(|found| found.position.is_none()).take(MAX_LOCATED) {
        if let View::Text { start, .. } = nearest_value(json.view(), &diagnostic.pointer).0
            && let Some(offset) = offset_with_whitespace(&text, start.offset)
        {
            diagnostic.position = Some(Position::in_text(&text, offset));
        }
    }
}

/// [`locate`] for one error.
pub fn locate_error(file: &[u8], error: Error) -> Error {
    error.map_diagnostic(|mut diagnostic| {
        locate(file, std::slice::from_mut(&mut diagnostic));
        diagnostic
    })
}

/// Follows `pointer` as far as there are values.
fn nearest_value<'a>(mut value: JsonRef<'a>, pointer: &str) -> JsonRef<'a> {
    for segment in Place::segments(pointer) {
        let Some(child) = value.child(&segment) else { break };
        value = child;
    }
    value
}

fn offset_with_whitespace(text: &str, mut compact_offset: usize) -> Option<usize> {
    for (offset, span) in non_whitespace_spans(text) {
        if compact_offset < span.len() {
            return Some(offset + compact_offset);
        }
        compact_offset -= span.len();
    }
    None
}
