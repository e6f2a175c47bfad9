//! Finding the pairs of whole numbers in a document.

use awaken_core::JsonRef;
use awaken_core::internal::RawText;
use awaken_core::json::Place;

use super::span::{ALIGNMENT, Pair, Span};
use crate::{Table, tables};

pub(super) fn as_pair(value: JsonRef<'_>) -> Option<Pair> {
    let mut items = value.items();
    let offset = items.next()?;
    let length = items.next()?;
    if items.next().is_some() {
        return None;
    }
    let size = |number: JsonRef<'_>| u64::try_from(number.as_i64()?).ok();
    Some(Pair { offset: size(offset)?, length: size(length)? })
}

/// Visits every pair outside scenes that could be a span with bytes in it.
pub(super) fn for_each_pair(root: JsonRef<'_>, visit: &mut dyn FnMut(Pair, &Place<'_>)) {
    for (key, value) in root.members().filter(|(key, _)| !tables::holds_scenes(key)) {
        let is_meshes = key == Table::Meshes.key();
        let is_uv_bound = |place: &Place<'_>| is_meshes && matches!(place.last_key(), Some("uvMin" | "uvMax"));
        value.descend(&Place::ROOT.key(&key), &mut |value, place| {
            let Some(pair) = as_pair(value) else { return may_hold_pair(value) };
            if pair.length > 0 && pair.offset.is_multiple_of(ALIGNMENT) && !is_uv_bound(place) {
                visit(pair, place);
            }
            false
        });
    }
}

/// Spares the walk of text in which no list of two numbers stands.
fn may_hold_pair(value: JsonRef<'_>) -> bool {
    let Some(text) = value.unopened_text().map(str::as_bytes) else { return true };
    memchr::memchr_iter(b'[', text).any(|start| {
        after_number(&text[start + 1..]).strip_prefix(b",").is_some_and(|rest| after_number(rest).starts_with(b"]"))
    })
}

fn after_number(text: &[u8]) -> &[u8] {
    let length = text.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-')).count();
    &text[length..]
}

/// Where `pair` first stands in a scene. Only one at offset 0 is looked for, since only that looks like a range.
pub(super) fn find_in_scenes(root: JsonRef<'_>, pair: Pair) -> Option<Span> {
    if pair.offset != 0 {
        return None;
    }
    let text = format!("[0,{}]", pair.length);
    let mut found = None;
    for (key, scenes) in root.members().filter(|(key, _)| tables::holds_scenes(key)) {
        scenes.descend(&Place::ROOT.key(&key), &mut |value, place| {
            if found.is_none() && as_pair(value) == Some(pair) {
                found = Some(Span { pointer: place.to_string(), pair });
            }
            found.is_none() && value.may_contain(&text)
        });
    }
    found
}
