//! Merging the scene that is open in the editor.
//!
//! Which library scene is open is a preference, and never conflicts. A copy under `scene` is work that exists nowhere
//! else. It is merged with the other side's version of the scene that it was made from.

use foldhash::HashSet;

use super::renames::entity_fingerprints;
use super::settings::{locate_setting, set_or_remove};
use crate::assets::{AssetId, ProjectBundle, Setting, Table};
use crate::core::{Context, Json, JsonRef};
use crate::member::{OPEN_SCENE, OPEN_SCENE_NAME, merge_member};
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};
use crate::value::merge_whole;

/// Sets `scene` to the merged `copy`, or else `sceneRef`, in `document`, whose library is merged already.
pub(super) fn set_open_scene(projects: Three<&ProjectBundle>, document: &mut Json, copy: Option<Json>) {
    let name = if copy.is_some() { None } else { choose_name(projects, document) };
    // The one key takes the other's place in the file.
    if let Some(members) = document.as_object_mut() {
        let had_copy = members.contains_key(OPEN_SCENE);
        if copy.is_some() && !had_copy {
            members.rename(OPEN_SCENE_NAME, OPEN_SCENE);
        } else if copy.is_none() && had_copy {
            members.rename(OPEN_SCENE, OPEN_SCENE_NAME);
        }
    }
    set_or_remove(document, OPEN_SCENE, copy);
    set_or_remove(document, OPEN_SCENE_NAME, name);
}

/// `None` if the result has no copy.
pub(super) fn merge_open_copies(
    projects: Three<&ProjectBundle>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> Option<Json> {
    let location = locate_setting(OPEN_SCENE);
    let mut copies = projects.map(|project| project.setting(OPEN_SCENE));
    let edited = Side::BOTH.map(|side| copies.side(side).filter(|&copy| Some(copy) != copies.base));
    let mut origins: Vec<_> = edited.into_iter().flatten().map(|copy| origin(copy, projects.base)).collect();
    origins.dedup();
    match origins.as_slice() {
        [Some(library_scene)] => {
            copies = Three {
                base: projects.base.record(library_scene),
                ours: edited[0].or(projects.ours.record(library_scene)).or(projects.base.record(library_scene)),
                theirs: edited[1].or(projects.theirs.record(library_scene)).or(projects.base.record(library_scene)),
            }
        }
        [_, _] => return merge_whole(&location, copies, resolver),
        _ => {}
    }
    merge_member(&location, copies, context, resolver)
}

/// The library scene of the base that `copy` has most in common with; `None` for the base's own copy, or for nothing.
fn origin(copy: JsonRef<'_>, base: &ProjectBundle) -> Option<AssetId> {
    let mut library = base.records(Table::Scenes).peekable();
    library.peek()?;
    let own: HashSet<u64> = fingerprints(copy).collect();
    let open = base.open_scene_name();
    let score = |scene: JsonRef<'_>| fingerprints(scene).filter(|it| own.contains(it)).collect::<HashSet<_>>().len();
    let (shared, _, name) = library.map(|(name, scene)| (score(scene), Some(&name) == open.as_ref(), name)).max()?;
    (shared > base.setting(OPEN_SCENE).map_or(0, score)).then(|| AssetId::new(Table::Scenes, name))
}

fn fingerprints(scene: JsonRef<'_>) -> impl Iterator<Item = u64> {
    scene.get("entities").into_iter().flat_map(JsonRef::items).flat_map(entity_fingerprints)
}

/// The name that the side which changed it gave, or ours; failing that, any that the merged library still has.
fn choose_name(projects: Three<&ProjectBundle>, document: &Json) -> Option<Json> {
    let names = projects.map(|project| project.setting(OPEN_SCENE_NAME));
    let (side, wanted) = match names.trivial_merge() {
        Some(side) => (side, (*names.side(side))?),
        None => (Side::Ours, names.ours.or(names.theirs)?),
    };
    let library = document.get(Table::Scenes.key())?;
    let is_there = |name: &JsonRef<'_>| {
        name.as_str().is_some_and(|text| library.get(&text).is_some())
            || library.items().any(|it| it.get("id") == Some(*name))
    };
    let candidates = [Some(wanted), *names.side(side.other()), document.get(Setting::Entry.key())];
    let known = candidates.into_iter().flatten().find(is_there).map(JsonRef::to_json);
    known.or_else(|| library.members().next().map(|(name, _)| Json::from(&*name)))
}
