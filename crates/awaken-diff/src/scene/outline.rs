//! A scene's entities without their ids, for an outline.

use super::id_fields::IdFields;
use super::nodes::{Numbered, resolve_markers};
use super::tree::Tree;
use crate::core::{Context, Json, Scene, migrate_scene};

/// The scene without its entities, and each entity's plain path and body, in which a reference is a path too.
pub(crate) fn entity_bodies(scene: &Scene, context: &Context) -> Option<(Json, Vec<(String, Json)>)> {
    let scene = migrate_scene(scene).value;
    let tree = Tree::of(&scene, &context.registry)?.value;
    let id_fields = IdFields::default();
    let numbered = Numbered::base(&tree, &id_fields);
    let mut entities = Vec::with_capacity(tree.len());
    for &entity in &tree.top_down {
        let mut body = numbered.body_of_entity(entity);
        resolve_markers(&mut body, |target| tree.path(target).into());
        entities.push((tree.plain_path(entity), body));
    }
    let mut header = Json::from(scene);
    header.remove("entities");
    Some((header, entities))
}
