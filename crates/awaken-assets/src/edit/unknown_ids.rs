//! The integers in a project's entities that may be references which nothing describes.

use awaken_core::internal::{PossibleId, possible_ids};
use awaken_core::{Context, SceneEntity};

use crate::round_trip;

/// What a converter keeps is left out: its numbers count the parts of its own file.
pub(super) fn unknown_ids(entities: &[SceneEntity], context: &Context) -> Vec<PossibleId> {
    let largest_id = entities.iter().filter_map(SceneEntity::id).max().unwrap_or_default();
    let mut possible = possible_ids(entities, largest_id.id(), &context.registry);
    possible.retain(|found| !round_trip::is_kept_in(&entities[found.holder], &found.pointer));
    possible
}
