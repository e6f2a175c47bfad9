//! The top-level keys of a project.

use std::borrow::Cow;

use crate::assets::{ProjectBundle, SceneId};
use crate::core::Json;
use crate::core::json::Place;
use crate::location::Location;
use crate::member::{OPEN_SCENE, OPEN_SCENE_NAME};
use crate::value::union_of_keys;

/// The keys of `first`, and then those that only `second` has. The two of the open scene, which are taken together,
/// are left out.
pub(super) fn keys_but_open_scene<'a>(first: &'a ProjectBundle, second: &'a ProjectBundle) -> Vec<Cow<'a, str>> {
    let mut keys = union_of_keys(Some(first.as_json().view()), Some(second.as_json().view()));
    keys.retain(|key| key != OPEN_SCENE && key != OPEN_SCENE_NAME);
    keys
}

pub(super) fn locate_setting(key: &str) -> Location {
    Location::new(if key == OPEN_SCENE { SceneId::Open.to_string() } else { key.to_owned() }, Place::ROOT.key(key))
        .of_setting(key)
}

pub(super) fn set_or_remove(document: &mut Json, key: &str, value: Option<Json>) {
    if let Some(value) = value {
        document.set(key, value);
    } else {
        document.remove(key);
    }
}
