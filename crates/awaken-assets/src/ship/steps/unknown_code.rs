//! Whether a game can use an asset in ways that its data does not show.

use awaken_core::Registry;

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
