//! Selecting entities by name or path.
//!
//! Invariant: the path that a diff or [`Selected::path`] gives selects that entity and no other.

mod growing;
mod names;
mod path;
mod search;
mod selected;
mod uses;

use awaken_core::{Context, Result, SceneTree, typo_hint};

pub(super) use self::growing::GrowingTree;
use self::search::Search;
pub use self::selected::{EntityName, Selected};
use self::uses::Uses;
use crate::hint::not_found;
use crate::{Document, Pattern, ReferenceGraph, SceneId};

/// Which entities are meant. Start from [`new`](Self::new) and change a field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selector {
    /// A name, which matches at any depth, or a path such as `Level 1/Meadow/Platform[2]`, with or without its scene.
    /// `*` stands for any text within a name, and `**` for any depth.
    pub path: String,
    /// More paths, each of which must match too. An edit takes them all at once, where one by one a path such as
    /// `Rock[2]` could come to mean another entity.
    pub more_paths: Vec<String>,
    /// Search this library scene, or `(open scene)`. Without this and `prefab`, every library scene is searched.
    pub scene: Option<String>,
    /// Search this prefab.
    pub prefab: Option<String>,
    /// Only entities that have each of these components.
    pub components: Vec<String>,
    /// Only entities that use an asset of each of these patterns, directly or through other assets.
    pub uses: Vec<Pattern>,
}

impl Selector {
    /// The entities with this name or path, in every library scene.
    pub fn new(path: impl Into<String>) -> Selector {
        Selector {
            path: path.into(),
            more_paths: Vec::new(),
            scene: None,
            prefab: None,
            components: Vec::new(),
            uses: Vec::new(),
        }
    }
}

impl Document {
    /// The entities that `selector` names, scene by scene. None at all is an error, which suggests the nearest names.
    pub fn select_entities(&self, selector: &Selector, context: &Context) -> Result<Vec<Selected>> {
        let _phase = context.phase("Selecting entities", 0);
        let mut selection = self.select_by_path(selector)?;
        for component in &selector.components {
            keep_with_component(&mut selection, component, &selector.path, context)?;
        }
        if !selector.uses.is_empty() {
            let graph = ReferenceGraph::of(self, context);
            for pattern in &selector.uses {
                let uses = Uses::of(pattern, self, &graph)?;
                for Selected { id, tree, entities, .. } in &mut selection {
                    uses.retain(id, tree, entities, &context.registry);
                }
                selection.retain(|selected| !selected.entities.is_empty());
                if selection.is_empty() {
                    return Err(not_found(format!("no selected entity uses {pattern}"), None));
                }
            }
        }
        Ok(selection)
    }

    fn select_by_path(&self, selector: &Selector) -> Result<Vec<Selected>> {
        let mut named = Vec::new();
        if let Some(name) = &selector.scene {
            named.push(self.find_scene(name)?);
        }
        if let Some(name) = &selector.prefab {
            self.prefab(name)?;
            named.push(SceneId::Prefab(name.clone()));
        }
        let is_narrowed = !named.is_empty();
        let ids = if is_narrowed { named } else { self.scene_ids() };
        let has_library = ids.iter().any(|id| matches!(id, SceneId::Library(_)));
        let mut search = Search::default();
        for id in ids {
            let is_searched = match id {
                SceneId::Library(_) => true,
                SceneId::Prefab(_) => is_narrowed,
                SceneId::Open => is_narrowed || !has_library,
            };
            search.add_scene(self.scene_by_id(&id)?, id, is_searched);
        }
        let found = search.run(&selector.path, &selector.more_paths)?;
        let mut selection = Vec::new();
        for ((id, scene, tree), entities) in search.into_scenes(found) {
            selection.push(Selected { id, scene, tree, entities });
        }
        Ok(selection)
    }
}

/// The position of the one entity that `path` names in `tree`, which is that of the scene `id`.
pub fn find_entity(id: &SceneId, tree: &SceneTree, path: &str) -> Result<usize> {
    search::find_one(id, tree, None, path)
}

fn keep_with_component(selection: &mut Vec<Selected>, component: &str, path: &str, context: &Context) -> Result<()> {
    let has_it = |tree: &SceneTree, entity: usize| tree.entities()[entity].component(component).is_some();
    if !selection.iter().any(|selected| selected.entities.iter().any(|&entity| has_it(&selected.tree, entity))) {
        let mut known: std::collections::BTreeSet<String> =
            context.registry.iter().map(|(name, _)| name.to_owned()).collect();
        known.extend(selection.iter().flat_map(|selected| selected.scene.unknown_components(&context.registry)));
        let hint = if known.contains(component) { None } else { typo_hint(component, known) };
        return Err(not_found(format!("no entity that \"{path}\" selects has the component {component:?}"), hint));
    }
    for Selected { tree, entities, .. } in selection.iter_mut() {
        entities.retain(|&entity| has_it(tree, entity));
    }
    selection.retain(|selected| !selected.entities.is_empty());
    Ok(())
}
