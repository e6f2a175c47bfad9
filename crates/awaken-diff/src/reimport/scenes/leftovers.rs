//! The entities of dropped parts that a run left undecided, and finding them in the next.

use foldhash::HashMap;

use super::draft::{Draft, Dropped};
use crate::assets::SceneId;
use crate::core::{SceneEntity, SceneTree};
use crate::reimport::ids::marking_asset;
use crate::reimport::undecided::UndecidedPart;

/// How a snapshot names a scene.
pub(super) fn scene_key(id: &SceneId) -> String {
    id.asset().map(|asset| asset.to_string()).unwrap_or_default()
}

fn name_and_mesh(entity: &SceneEntity) -> (String, String) {
    (entity.name().into_owned(), marking_asset(entity).map(|asset| asset.id).unwrap_or_default())
}

pub(super) fn leave(id: &SceneId, tree: &SceneTree, entity: usize, dropped: &Dropped) -> UndecidedPart {
    let (name, mesh) = name_and_mesh(&tree.entities()[entity]);
    let base = dropped.base.as_ref().map(|base| base.as_json().clone());
    UndecidedPart { scene: scene_key(id), path: tree.path(entity), name, mesh, base, ..Default::default() }
}

/// Marks the entity of each of `left`, which come with their models, as dropped. It is the free one at its path, or
/// else, as after its copy was renamed, one with its name and mesh.
pub(super) fn find_again(left: &[(usize, &UndecidedPart)], is_free: impl Fn(usize) -> bool, draft: &mut Draft<'_>) {
    if left.is_empty() {
        return;
    }
    let tree = draft.tree;
    let dropped = |&(model, part): &(usize, &UndecidedPart)| Dropped { model, base: part.base.clone().map(Into::into) };
    let mut by_path: HashMap<&str, _> = left.iter().map(|it| (it.1.path.as_str(), it)).collect();
    let mut others: HashMap<(String, String), Vec<usize>> = HashMap::default();
    for entity in (0..tree.entities().len()).rev().filter(|&entity| is_free(entity)) {
        let (path, looks) = (tree.path(entity), name_and_mesh(&tree.entities()[entity]));
        match by_path.get(path.as_str()).filter(|(_, part)| part.mesh == looks.1) {
            Some(found) => {
                draft.dropped.insert(entity, dropped(found));
                by_path.remove(path.as_str());
            }
            None => others.entry(looks).or_default().push(entity),
        }
    }
    for lost in left.iter().filter(|(_, part)| by_path.contains_key(part.path.as_str())) {
        if let Some(entity) = others.get_mut(&(lost.1.name.clone(), lost.1.mesh.clone())).and_then(Vec::pop) {
            // Since that is a guess, it does not go unasked.
            draft.dropped.insert(entity, Dropped { model: lost.0, base: None });
        }
    }
}
