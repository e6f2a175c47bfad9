//! What an item of a list is called in a field's path, as in `scripts[Mover]`.

use std::borrow::Cow;

use crate::JsonRef;

/// A string is its own name, and an object has its `id` or else its `name`. Any other item goes by its place, from 1.
pub fn item_name(item: JsonRef<'_>) -> Option<Cow<'_, str>> {
    item.as_str().or_else(|| ["id", "name"].into_iter().find_map(|key| item.get(key)?.as_str()))
}
