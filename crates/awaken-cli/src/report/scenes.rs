//! Each scene's tree, in the columns that `tree.js` reads.

use std::collections::HashMap;

use awaken_assets::Document;
use awaken_assets::core::json::Place;
use awaken_assets::core::{Context, Hierarchy, Json, Scene, SceneEntity};

pub(super) fn columns(project: &Document, context: &Context) -> Json {
    let _phase = context.phase("Listing entities", 0);
    Json::array(project.all_scenes().map(|(pointer, scene)| columns_of(label(&pointer), &scene)))
}

/// `table:id`, as assets are named everywhere.
fn label(pointer: &str) -> String {
    match &Vec::from_iter(Place::segments(pointer))[..] {
        [table, id] => format!("{table}:{id}"),
        _ => "the open scene".to_owned(),
    }
}

fn columns_of(label: String, scene: &Scene) -> Json {
    let entities: Vec<SceneEntity> = scene.entities().collect();
    let (mut names, mut depths, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
    let (mut kind_names, mut kind_numbers) = (Vec::new(), HashMap::new());
    for (index, depth) in Hierarchy::of(&entities).value.depth_first() {
        let Some(entity) = entities.get(index) else { continue };
        names.push(Json::from(&*entity.name()));
        depths.push(depth);
        kinds.push(*kind_numbers.entry(kind_of(entity)).or_insert_with_key(|kind| {
            kind_names.push(kind.clone());
            kind_names.len() - 1
        }));
    }
    let columns = [
        ("label", label.into()),
        ("names", names.into()),
        ("depths", Json::array(depths)),
        ("kinds", Json::array(kinds)),
        ("kindNames", Json::array(kind_names)),
    ];
    Json::object(columns).compacted()
}

/// Its components, but for the one that nearly all have.
fn kind_of(entity: &SceneEntity) -> String {
    let components = entity.components().map(|(name, _)| name).filter(|name| name != "Transform");
    let state = (!entity.is_active()).then_some("inactive".into());
    Vec::from_iter(state.into_iter().chain(components)).join(", ")
}
