//! JSON that may be a scene or hold one at its top level: a record, a content file, or one file of an unpacked folder.

use crate::change::{Change, DiffOptions};
use crate::conflict::{Referee, Side, Three};
use crate::core::json::{Kind, Object};
use crate::core::{Context, Json, JsonRef, Outcome, Scene};
use crate::location::Location;
use crate::project::{OPEN_SCENE, OPEN_SCENE_NAME, PERSONAL_KEYS};
use crate::scene::{compare_scenes, merge_scene};
use crate::value::{ValueDiff, is_binary_asset, keys_of, merge_value, merge_whole};

/// The first key of an unpacked folder's `project.json`.
const FOLDER_VERSION: &str = "$version";

pub(crate) fn as_scene(value: Option<JsonRef<'_>>) -> Option<Scene> {
    Scene::from_json(value?.to_json()).ok()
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

pub(crate) fn diff_files(
    files: [Option<JsonRef<'_>>; 2],
    options: &DiffOptions,
    context: &Context,
) -> Outcome<Vec<Change>> {
    let (mut diff, top) = (ValueDiff::new(options), Location::default());
    if files.into_iter().flatten().all(has_parts) {
        for key in keys_of(Three { base: None, ours: files[1], theirs: files[0] }) {
            compare_member(&locate(&key, &files), files.map(|file| file?.get(&key)), context, &mut diff);
        }
    } else {
        compare_member(&top, files, context, &mut diff);
    }
    diff.finish()
}

pub(crate) fn merge_member(
    location: &Location,
    values: Three<Option<JsonRef<'_>>>,
    context: &Context,
    referee: &mut Referee<'_>,
) -> Option<Json> {
    match values.map(as_scene).transpose() {
        Some(scenes) => Some(merge_scene(location, scenes.as_ref(), context, referee).into()),
        None => merge_value(location, values, referee),
    }
}

/// One top-level value of a project.
pub(crate) fn merge_setting(
    location: &Location,
    key: &str,
    values: Three<Option<JsonRef<'_>>>,
    context: &Context,
    referee: &mut Referee<'_>,
) -> Option<Json> {
    if PERSONAL_KEYS.contains(&key) {
        return values.side(values.obvious().unwrap_or(Side::Ours)).map(JsonRef::to_json);
    }
    // Settings that are absent are settings with nothing set.
    let empty = Json::from(Object::new());
    let is_begun_twice = [values.ours, values.theirs].iter().all(|side| side.is_some_and(has_parts));
    merge_member(
        location,
        Three { base: values.base.or(is_begun_twice.then(|| empty.view())), ..values },
        context,
        referee,
    )
}

/// The base is `None` for a file that both sides added.
pub(crate) fn merge_files(
    files: Three<Option<JsonRef<'_>>>,
    context: &Context,
    referee: &mut Referee<'_>,
) -> Option<Json> {
    let (top, all) = (Location::default(), files.all());
    let is_project = files.ours.is_some_and(|file| file.get(FOLDER_VERSION).is_some());
    if files.obvious().is_some() || !all.into_iter().flatten().all(has_parts) {
        return merge_member(&top, files, context, referee);
    }
    let is_one_value = !is_project && all.into_iter().flatten().any(is_binary_asset);
    let Some(mut merged) = files.theirs.and(files.ours).and_then(JsonRef::to_object).filter(|_| !is_one_value) else {
        return merge_whole(&top, files, referee);
    };
    for key in keys_of(files) {
        let (location, values) = (locate(&key, &all), files.map(|file| file?.get(&key)));
        let member = match is_project {
            true => merge_setting(&location, &key, values, context, referee),
            false => merge_member(&location, values, context, referee),
        };
        match member {
            Some(member) => merged.insert(&key, member),
            None => merged.remove(&key),
        };
    }
    if is_project && merged.contains_key(OPEN_SCENE) {
        merged.remove(OPEN_SCENE_NAME);
    }
    Some(merged.into())
}

fn has_parts(value: JsonRef<'_>) -> bool {
    value.kind() == Kind::Object && as_scene(Some(value)).is_none()
}

/// The entities of a prefab file are named without the key that holds them.
fn locate(key: &str, files: &[Option<JsonRef<'_>>]) -> Location {
    let member = Location::default().member(key);
    let holds_scene = files.iter().flatten().any(|file| as_scene(file.get(key)).is_some());
    if holds_scene { Location::new("", member.pointer) } else { member }
}
