//! What splitting and assembling share: the markers, and a walk that opens only what it changes.

use std::borrow::Cow;
use std::collections::HashSet;

use awaken_core::internal::RawText;
use awaken_core::json::{Kind, Place};
use awaken_core::{Json, JsonRef};

/// `{"$file": path}` stands for the content of a file.
pub(super) const FILE: &str = "$file";
/// `{"$literal": value}` stands for a value that would itself be taken for a marker or a path.
pub(super) const LITERAL: &str = "$literal";
/// `{"$base64": text}` stands for bytes that would be refused as a file.
pub(super) const BASE64: &str = "$base64";

pub(super) fn marker(name: &str, value: impl Into<Json>) -> Json {
    Json::object([(name, value.into())])
}

/// The name and value of a marker: an object whose only key is one of the three.
pub(super) fn as_marker(value: JsonRef<'_>) -> Option<(&'static str, JsonRef<'_>)> {
    let mut members = value.members();
    let (key, inner) = members.next()?;
    let name = [FILE, LITERAL, BASE64].into_iter().find(|name| *name == key)?;
    members.next().is_none().then_some((name, inner))
}

/// `false` is certain, and spares a walk.
pub(super) fn may_hold_marker(value: JsonRef<'_>) -> bool {
    value.may_contain("\"$") || value.may_contain("\"\\u0024")
}

/// Each child with its label: its key, or in a list its `id`, which outlasts a change of order.
pub(super) fn labelled(value: JsonRef<'_>) -> impl Iterator<Item = (Cow<'_, str>, JsonRef<'_>)> {
    let mut seen = HashSet::new();
    let items = value.items().enumerate().map(move |(index, item)| {
        if let Some(id) = item.get("id").and_then(JsonRef::as_str) {
            let is_first = seen.insert(id.clone());
            if is_first {
                return (id, item);
            }
        }
        (unnamed(index).into(), item)
    });
    items.chain(value.members())
}

/// The label of an item without an `id` of its own. It is no plain number, since ids often are.
pub(super) fn unnamed(index: usize) -> String {
    format!("#{index}")
}

/// A label as part of a file's name.
pub(super) fn readable(label: &str) -> &str {
    label.strip_prefix('#').filter(|index| index.parse::<usize>().is_ok()).unwrap_or(label)
}

/// Whether `document` has a value at a pointer made of labels.
pub(super) fn has_place(document: JsonRef<'_>, pointer: &str) -> bool {
    let child = |value, label: Cow<'_, str>| labelled(value).find(|(name, _)| *name == label).map(|(_, child)| child);
    Place::segments(pointer).try_fold(document, child).is_some()
}

/// `value` with each child for which `change` gives a new one replaced; `None` when it gave none.
pub(super) fn with_children(
    value: JsonRef<'_>,
    mut change: impl FnMut(&str, JsonRef<'_>) -> Option<Json>,
) -> Option<Json> {
    let changes: Vec<_> = labelled(value).map(|(label, child)| change(&label, child)).collect();
    if changes.iter().all(Option::is_none) {
        return None;
    }
    if value.kind() == Kind::Array {
        return Some(Json::array(value.items().zip(changes).map(|(old, new)| new.unwrap_or_else(|| old.to_json()))));
    }
    let mut object = value.to_object()?;
    for ((_, old), new) in object.iter_mut().zip(changes) {
        if let Some(new) = new {
            *old = new;
        }
    }
    Some(object.into())
}

/// Whether an object has a duplicate key, so that opening it would drop the first.
pub(super) fn has_duplicate_key(value: JsonRef<'_>) -> bool {
    !value.holds_bytes()
        && value.to_object().is_some_and(|opened| Json::from(opened).view().text_len() != value.text_len())
}
