//! Each scene's tree, in columns, which take far less room than a record for each entity.

mod pointer;
mod uses;

use std::collections::BTreeMap;

use awaken_assets::core::{Context, Entity, Registry, SceneEntity, SceneTree};
use awaken_assets::{AssetId, Document, ReferenceGraph, SceneId};
use indexmap::IndexSet;
pub(crate) use pointer::EntityPointer;
use serde::Serialize;
use uses::Uses;

/// The entities of a scene or prefab, each parent just before its children. A *row* is a position in that order, and
/// `ids`, `names`, `steps`, `depths`, `kinds` and `uses` have an item for each.
///
/// An entity's path is `label`, then the steps from its root down to it, joined by `/`. Where it has an elision, that
/// takes the place of all but the last `maxSteps` steps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SceneOutline {
    /// Which scene it is.
    #[serde(skip)]
    pub id: SceneId,
    /// The first step of its entities' paths: `Level 1`, `prefabs:Coin` or `(open scene)`.
    pub label: String,
    /// Where each entity stands in the scene's stored list.
    #[serde(skip)]
    pub positions: Vec<usize>,
    /// The id that the file gives each entity, if that is a valid one.
    pub ids: Vec<Option<Entity>>,
    /// They need not be unique.
    pub names: Vec<String>,
    /// The last step of each path, such as `Platform[2]`; empty where that is just the name.
    pub steps: Vec<String>,
    /// By row, what stands for the first steps of a path that is cut short: `…`, or `…[2]`.
    pub elisions: BTreeMap<usize, String>,
    /// How many steps the longest path spells out.
    pub max_steps: usize,
    /// How many ancestors each entity has.
    pub depths: Vec<usize>,
    /// Positions in `kindNames`.
    pub kinds: Vec<usize>,
    /// Each distinct list of components, such as `inactive, Transform, MeshRenderer`.
    pub kind_names: Vec<String>,
    /// Positions in `useLists`.
    pub uses: Vec<usize>,
    /// Each distinct list of the assets that an entity uses directly, as positions in `assetIds`.
    pub use_lists: Vec<Vec<usize>>,
    /// What the entities use, directly or through other assets. Some may be built in, or missing.
    pub asset_ids: Vec<AssetId>,
    /// For each of `assetIds`, the positions of those that it needs, as a material needs its textures.
    pub asset_needs: Vec<Vec<usize>>,
}

impl SceneOutline {
    /// Every library scene, then the open scene where that is no copy of one, then every prefab.
    pub fn all(document: &Document, context: &Context) -> Vec<SceneOutline> {
        SceneOutline::with_graph(document, &ReferenceGraph::of(document, context), context)
    }

    pub(crate) fn with_graph(document: &Document, graph: &ReferenceGraph, context: &Context) -> Vec<SceneOutline> {
        let _phase = context.phase("Listing entities", 0);
        let uses = Uses::of(document, graph);
        let mut outlines = Vec::new();
        for id in document.scene_ids() {
            if let Ok(scene) = document.scene_by_id(&id) {
                outlines.push(SceneOutline::new(id, &SceneTree::of(&scene).value, &uses, &context.registry));
            }
        }
        outlines
    }

    fn new(id: SceneId, tree: &SceneTree, uses: &Uses<'_>, registry: &Registry) -> SceneOutline {
        let (positions, depths): (Vec<usize>, Vec<usize>) = tree.hierarchy().depth_first().unzip();
        let entities = || positions.iter().map(|&position| &tree.entities()[position]);
        let names: Vec<String> = entities().map(|entity| entity.name().into_owned()).collect();

        let mut steps = Vec::with_capacity(names.len());
        let mut elisions = BTreeMap::new();
        let mut spelled = BTreeMap::new();
        let mut max_steps = 0;
        for (row, &position) in positions.iter().enumerate() {
            let step = tree.label(position);
            steps.push(if step == names[row] { String::new() } else { step });
            if !tree.is_elided(position) {
                max_steps = max_steps.max(depths[row] + 1);
                continue;
            }
            // A path is slow to spell, and its elision depends on this number alone.
            let elision = spelled.entry(tree.elided_ordinal(position)).or_insert_with(|| first_step(tree, position));
            elisions.insert(row, elision.clone());
        }

        let mut kind_names = IndexSet::new();
        let kinds = entities().map(|entity| kind_names.insert_full(kind_name(entity)).0).collect();
        let used = uses.in_scene(&id, tree, registry);
        SceneOutline {
            label: id.to_string(),
            id,
            ids: entities().map(SceneEntity::id).collect(),
            names,
            steps,
            elisions,
            max_steps,
            depths,
            kinds,
            kind_names: kind_names.into_iter().collect(),
            uses: positions.iter().map(|&position| used.list_by_position[position]).collect(),
            use_lists: used.lists.into_iter().collect(),
            asset_ids: used.assets.into_iter().collect(),
            asset_needs: used.needs,
            positions,
        }
    }
}

fn first_step(tree: &SceneTree, entity: usize) -> String {
    tree.path(entity).chars().take_while(|&character| character != '/').collect()
}

fn kind_name(entity: &SceneEntity) -> String {
    let mut words: Vec<_> = entity.components().map(|(name, _)| name).collect();
    if !entity.is_active() {
        words.insert(0, "inactive".into());
    }
    words.join(", ")
}
