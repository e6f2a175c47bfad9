//! Each scene's tree, in columns, which take far less room than a record for each entity.

use awaken_assets::Document;
use awaken_assets::core::json::Place;
use awaken_assets::core::{Component, Context, Scene, components::Transform};
use indexmap::IndexSet;
use serde::Serialize;

use crate::describe::TreeRow;

/// The entities of a scene or prefab, each parent just before its children. `names`, `depths` and `kinds` have an item
/// for each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SceneTree {
    /// `table:id`, or `the open scene`.
    pub label: String,
    /// They need not be unique.
    pub names: Vec<String>,
    /// How many ancestors each entity has.
    pub depths: Vec<usize>,
    /// Positions in `kind_names`.
    pub kinds: Vec<usize>,
    /// Each distinct list of components, such as `inactive, MeshRenderer`.
    pub kind_names: Vec<String>,
}

pub(super) fn trees(project: &Document, context: &Context) -> Vec<SceneTree> {
    let _phase = context.phase("Listing entities", 0);
    project.all_scenes().map(|(pointer, scene)| tree(label(&pointer), &scene)).collect()
}

fn label(pointer: &str) -> String {
    match &Vec::from_iter(Place::segments(pointer))[..] {
        [table, id] => format!("{table}:{id}"),
        _ => "the open scene".to_owned(),
    }
}

fn tree(label: String, scene: &Scene) -> SceneTree {
    let mut tree = SceneTree { label, ..SceneTree::default() };
    let mut kinds = IndexSet::new();
    for mut row in TreeRow::all(scene) {
        // Nearly all have one.
        row.components.retain(|name| name != Transform::NAME);
        if !row.is_active {
            row.components.insert(0, "inactive".to_owned());
        }
        let (kind, _) = kinds.insert_full(row.components.join(", "));
        tree.names.push(row.name);
        tree.depths.push(row.depth);
        tree.kinds.push(kind);
    }
    tree.kind_names = kinds.into_iter().collect();
    tree
}
