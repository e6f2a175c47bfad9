//! The two JSON forms of a table: a map by id, or a list of records that each have `id`.

use std::borrow::Cow;

use awaken_core::json::Kind;
use awaken_core::{Json, JsonRef};

/// An array's items or an object's values, for changing.
pub(crate) fn children_mut(json: &mut Json) -> Vec<&mut Json> {
    if json.kind() == Kind::Array {
        return json.as_array_mut().into_iter().flatten().collect();
    }
    match json.as_object_mut() {
        Some(object) => object.iter_mut().map(|(_, value)| value).collect(),
        None => Vec::new(),
    }
}

/// Whether a value has one of the forms of a table. Null is an empty one.
pub(crate) fn is_table(value: JsonRef<'_>) -> bool {
    matches!(value.kind(), Kind::Null | Kind::Array | Kind::Object)
}

/// Whether a table or setting says nothing.
pub(crate) fn is_empty(value: JsonRef<'_>) -> bool {
    is_table(value) && value.children().next().is_none()
}

/// The id of a record in a list. A number counts, as its text.
pub(crate) fn id_in_list(record: JsonRef<'_>) -> Option<Cow<'_, str>> {
    let id = record.get("id")?;
    if id.kind() == Kind::Number { Some(id.to_text()) } else { id.as_str() }
}

/// The `id` that a record repeats in a field. In a map it is the key that counts.
pub(crate) fn stated_id(record: JsonRef<'_>) -> Option<JsonRef<'_>> {
    record.get("id")
}
