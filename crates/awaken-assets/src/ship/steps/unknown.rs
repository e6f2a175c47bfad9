//! What a game has that we do not know, and that may depend on what a step would change.

use std::borrow::Cow;

use awaken_core::{FieldSpec, JsonRef, Registry};

use crate::round_trip::GLTF;
use crate::{Document, Table};

/// Whether the game has a script, a plugin, or a component or top-level key that is not the engine's. Any of them may
/// give a renderer another material, or change the one that it has.
///
/// Of a described component we know the types, not what it does. glTF's custom properties do nothing by themselves.
pub(super) fn has_unknown_code(game: &Document) -> bool {
    game.as_json().get(Table::Scripts.key()).is_some()
        || game.plugins().next().is_some()
        || game.unknown_keys().next().is_some()
        || game.unknown_components(&Registry::default()).iter().any(|name| name != GLTF)
}

/// The members of a record that are not among its `fields`, besides its id and a display name.
pub(super) fn unknown_fields<'a>(
    record: JsonRef<'a>,
    fields: &[FieldSpec],
) -> impl Iterator<Item = (Cow<'a, str>, JsonRef<'a>)> {
    let is_known = |key: &str| matches!(key, "id" | "name") || fields.iter().any(|spec| spec.name == key);
    record.members().filter(move |(key, _)| !is_known(key))
}
