//! One top-level member of a file, or one record of a table: a scene if it is one, and plain data otherwise.

use crate::assets::Setting;
use crate::core::json::{Kind, Object};
use crate::core::{Context, Json, JsonRef, Scene};
use crate::location::Location;
use crate::resolver::ConflictResolver;
use crate::scene::{compare_scenes, merge_scene};
use crate::three_way::{Side, Three};
use crate::value::{ValueDiff, merge_value};

/// The top-level key of an open scene that differs from the library.
pub(crate) const OPEN_SCENE: &str = Setting::Scene.key();
/// The top-level key that names the library scene which is open.
pub(crate) const OPEN_SCENE_NAME: &str = Setting::SceneRef.key();

/// Whether a top-level key says only how one person left the editor, and so never conflicts.
pub(crate) fn is_personal(key: &str) -> bool {
    Setting::from_key(key).is_some_and(Setting::is_personal)
}

pub(crate) fn as_scene(value: Option<JsonRef<'_>>) -> Option<Scene> {
    Scene::from_json(value?.to_json()).ok()
}

/// Whether it is an object that is compared key by key, as a scene is not.
pub(crate) fn is_plain_object(value: JsonRef<'_>) -> bool {
    value.kind() == Kind::Object && as_scene(Some(value)).is_none()
}

pub(crate) fn compare_member(
    location: &Location,
    [old, new]: [Option<JsonRef<'_>>; 2],
    context: &Context,
    diff: &mut ValueDiff<'_>,
) {
    match (as_scene(old), as_scene(new)) {
        (Some(old), Some(new)) => compare_scenes(location, [&old, &new], context, diff),
        (None, Some(new)) if old.is_none() => compare_scenes(location, [&new.with_entities([]), &new], context, diff),
        (Some(old), None) if new.is_none() => compare_scenes(location, [&old, &old.with_entities([])], context, diff),
        _ => diff.compare(location, old, new),
    }
}

pub(crate) fn merge_member(
    location: &Location,
    values: Three<Option<JsonRef<'_>>>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> Option<Json> {
    match values.map(as_scene).transpose() {
        Some(scenes) => Some(merge_scene(location, scenes.as_ref(), context, resolver).into()),
        None => merge_value(location, values, resolver),
    }
}

/// [`merge_member`], for the top-level value `key` of a project.
pub(crate) fn merge_setting(
    location: &Location,
    key: &str,
    values: Three<Option<JsonRef<'_>>>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> Option<Json> {
    if is_personal(key) {
        let side = values.trivial_merge().unwrap_or(Side::Ours);
        return values.side(side).map(JsonRef::to_json);
    }
    // Settings that are absent are settings with nothing set.
    if values.base.is_none() && values.ours.is_some_and(is_plain_object) && values.theirs.is_some_and(is_plain_object) {
        let empty = Json::from(Object::new());
        return merge_member(location, Three { base: Some(empty.view()), ..values }, context, resolver);
    }
    merge_member(location, values, context, resolver)
}
