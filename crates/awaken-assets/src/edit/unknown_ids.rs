//! The integers in a project's entities that may be references which nothing describes.

use awaken_core::internal::{PossibleId, possible_ids};
use awaken_core::{Context, SceneEntity};

use crate::round_trip;

/// What a converter keeps is left out: its numbers count the parts of its own file.
pub(super) fn unknown_ids(entities: &[SceneEntity], largest_id: i64, context: &Context) -> Vec<PossibleId> {
    let mut possible = possible_ids(entities, largest_id, &context.registry);
    possible.retain(|found| !round_trip::is_kept_in(&entities[found.holder], &found.pointer));
    possible
}
