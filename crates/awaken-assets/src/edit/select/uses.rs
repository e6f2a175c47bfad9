//! Which entities use an asset: those that name it, or name an asset that needs it, as a material needs its textures.

use std::collections::HashSet;

use awaken_core::json::Place;
use awaken_core::{Registry, Result, SceneTree};

use crate::graph::{Reference, ReferenceGraph, ReferenceKind, built_in_assets, default_material, is_built_in};
use crate::{AssetId, Document, Pattern, SceneId, Table};

pub(super) struct Uses<'a> {
    graph: &'a ReferenceGraph,
    /// The assets that were asked for, and those that need one of them.
    assets: HashSet<AssetId>,
}

impl<'a> Uses<'a> {
    /// The asset may be built in, or be referred to and missing.
    pub(super) fn of(pattern: &Pattern, document: &Document, graph: &'a ReferenceGraph) -> Result<Uses<'a>> {
        let text = pattern.as_str();
        let mut pending: Vec<AssetId> =
            graph.missing().map(|reference| &reference.to).filter(|asset| pattern.matches(asset)).cloned().collect();
        let mesh = text.strip_prefix("meshes:").unwrap_or(text);
        if is_built_in(Table::Meshes, mesh) {
            pending.push(AssetId::new(Table::Meshes, mesh));
        }
        match document.select(pattern) {
            Ok(assets) => pending.extend(assets),
            Err(error) if pending.is_empty() => return Err(error),
            Err(_) => {}
        }
        let mut assets = HashSet::new();
        while let Some(asset) = pending.pop() {
            if assets.insert(asset.clone()) && !asset.table.is_companion() {
                let needs = graph.references_to(&asset).filter(|reference| reference.kind.is_certain());
                let needers = needs.filter_map(|reference| reference.from.asset());
                pending.extend(needers.filter(|needer| !needer.table.holds_scenes()).cloned());
            }
        }
        Ok(Uses { graph, assets })
    }

    /// Keeps those of `entities` that use it.
    pub(super) fn retain(&self, scene: &SceneId, tree: &SceneTree, entities: &mut Vec<usize>, registry: &Registry) {
        let is_use = |reference: &&Reference| {
            matches!(reference.kind, ReferenceKind::Declared | ReferenceKind::Mention)
                && !reference.to.table.is_companion()
                && self.assets.contains(&reference.to)
        };
        let references = self.graph.references_from(&scene.into()).filter(is_use);
        let holders: HashSet<usize> = references.filter_map(holder).collect();
        entities.retain(|index| {
            let entity = &tree.entities()[*index];
            let is_wanted = |asset: AssetId| self.assets.contains(&asset);
            holders.contains(index)
                || default_material(entity).is_some_and(is_wanted)
                || built_in_assets(entity, registry).into_iter().any(is_wanted)
        });
    }
}

/// The position of the entity that holds a scene's reference.
fn holder(reference: &Reference) -> Option<usize> {
    reference.entity.as_ref()?;
    let to_list = if reference.from.asset().is_some() { 3 } else { 2 };
    Place::segments(&reference.pointer).nth(to_list)?.parse().ok()
}
