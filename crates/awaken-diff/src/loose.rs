//! A JSON file that may be a scene or hold one at its top level: a content file, or one file of an unpacked folder.

use crate::core::{Context, Json, JsonRef};
use crate::location::Location;
use crate::member::{
    OPEN_SCENE, OPEN_SCENE_NAME, as_scene, compare_member, is_plain_object, merge_member, merge_setting,
};
use crate::resolver::ConflictResolver;
use crate::three_way::Three;
use crate::validity::{check_file, keep_valid};
use crate::value::{ValueDiff, is_binary_asset, merge_whole, union_of_keys};

/// The first key of an unpacked folder's `project.json`.
const FOLDER_VERSION: &str = "$version";

pub(crate) fn compare_files(files: [Option<JsonRef<'_>>; 2], context: &Context, diff: &mut ValueDiff<'_>) {
    let [old, new] = files;
    if files.into_iter().flatten().all(is_plain_object) {
        for key in union_of_keys(new, old) {
            compare_member(&locate(&key, &files), files.map(|file| file?.get(&key)), context, diff);
        }
    } else {
        compare_member(&Location::default(), files, context, diff);
    }
}

/// The base is `None` for a file that both sides added.
pub(crate) fn merge_files(
    files: Three<Option<JsonRef<'_>>>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> Option<Json> {
    let top = Location::default();
    let all = files.all();
    if files.trivial_merge().is_some() || !all.into_iter().flatten().all(is_plain_object) {
        return merge_member(&top, files, context, resolver);
    }
    let is_project = files.ours.is_some_and(|file| file.get(FOLDER_VERSION).is_some());
    let is_indivisible = !is_project && all.into_iter().flatten().any(is_binary_asset);
    let mut merged = match files.ours.and_then(JsonRef::to_object) {
        Some(ours) if files.theirs.is_some() && !is_indivisible => ours,
        _ => return merge_whole(&top, files, resolver),
    };
    for key in union_of_keys(files.ours, files.theirs) {
        let location = locate(&key, &all);
        let values = files.map(|file| file?.get(&key));
        let member = if is_project {
            merge_setting(&location, &key, values, context, resolver)
        } else {
            merge_member(&location, values, context, resolver)
        };
        match member {
            Some(member) => merged.insert(&key, member),
            None => merged.remove(&key),
        };
    }
    if is_project && merged.contains_key(OPEN_SCENE) {
        merged.remove(OPEN_SCENE_NAME);
    }
    let check = check_file([files.ours?, files.theirs?], context);
    Some(keep_valid(&top, files, merged.into(), check, resolver))
}

/// The entities of a prefab file are named without the key that holds them.
fn locate(key: &str, files: &[Option<JsonRef<'_>>]) -> Location {
    let member = Location::default().member(key);
    let holds_scene = files.iter().flatten().any(|file| as_scene(file.get(key)).is_some());
    if holds_scene { Location::new("", member.pointer) } else { member }
}
