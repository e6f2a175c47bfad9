//! Merging the scene that is open in the editor.
//!
//! Which library scene is open is a preference, and never conflicts. A copy under `scene` is work that exists nowhere
//! else. It is merged with the other side's version of the scene that it was made from.

use foldhash::HashSet;

use super::merge::set;
use super::{OPEN_SCENE, OPEN_SCENE_NAME, locate_setting};
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::conflict::{Referee, Side, Three};
use crate::core::json::Object;
use crate::core::{Context, Json, JsonRef};
use crate::loose::merge_member;
use crate::value::{fingerprint, hash, merge_whole};

/// Sets `scene` or `sceneRef` in `document`, whose library is merged already.
pub(super) fn merge(
    projects: Three<&ProjectBundle>,
    document: &mut Object,
    context: &Context,
    referee: &mut Referee<'_>,
) {
    let copy = merge_copies(projects, context, referee);
    let name = if copy.is_some() { None } else { choose_name(projects, document) };
    if document.contains_key(OPEN_SCENE) != copy.is_some() {
        let (from, to) = if copy.is_some() { (OPEN_SCENE_NAME, OPEN_SCENE) } else { (OPEN_SCENE, OPEN_SCENE_NAME) };
        document.rename(from, to);
    }
    set(document, OPEN_SCENE, copy);
    set(document, OPEN_SCENE_NAME, name);
}

fn merge_copies(projects: Three<&ProjectBundle>, context: &Context, referee: &mut Referee<'_>) -> Option<Json> {
    let (mut copies, location) = (projects.map(|project| project.setting(OPEN_SCENE)), locate_setting(OPEN_SCENE));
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
        [_, _] => return merge_whole(&location, copies, referee),
        _ => {}
    }
    merge_member(&location, copies, context, referee)
}

/// The library scene of the base that `copy` has most in common with; `None` for the base's own copy, or for nothing.
fn origin(copy: JsonRef<'_>, base: &ProjectBundle) -> Option<AssetId> {
    base.records(Table::Scenes).next()?;
    let own: HashSet<u64> = entity_prints(copy).collect();
    let open = base.open_scene_name();
    let score =
        |scene: JsonRef<'_>| entity_prints(scene).filter(|print| own.contains(print)).collect::<HashSet<_>>().len();
    let library = base.records(Table::Scenes).map(|(name, scene)| (score(scene), Some(&name) == open.as_ref(), name));
    let (shared, _, name) = library.max()?;
    (shared > base.setting(OPEN_SCENE).map_or(0, score)).then(|| AssetId::new(Table::Scenes, name))
}

/// Two for each entity, so that one that was edited still counts by its name.
fn entity_prints(scene: JsonRef<'_>) -> impl Iterator<Item = u64> {
    scene.get("entities").into_iter().flat_map(JsonRef::items).flat_map(|entity| {
        let name = entity.get("name").map(fingerprint);
        [hash(name), hash((name, entity.get("components").map(JsonRef::to_text)))]
    })
}

/// The name that the side which changed it gave, or ours; failing that, any that the merged library still has.
fn choose_name(projects: Three<&ProjectBundle>, document: &Object) -> Option<Json> {
    let names = projects.map(|project| project.setting(OPEN_SCENE_NAME));
    let side = names.obvious().unwrap_or(Side::Ours);
    let wanted = names.side(side).or(names.side(side.other()).filter(|_| names.obvious().is_none()))?;
    let library = document.get(Table::Scenes.key())?;
    let is_there = |name: &JsonRef<'_>| {
        name.as_str().is_some_and(|text| library.get(&text).is_some())
            || library.items().any(|it| it.get("id") == Some(*name))
    };
    let fallbacks = [*names.side(side.other()), document.get("entry").map(Json::view)].into_iter().flatten();
    let known = [wanted].into_iter().chain(fallbacks).find(is_there).map(JsonRef::to_json);
    known.or_else(|| library.members().next().map(|(name, _)| Json::from(&*name)))
}
