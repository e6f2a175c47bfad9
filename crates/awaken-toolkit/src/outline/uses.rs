//! Which assets each entity uses.
//!
//! Invariant: an entity reaches an asset here exactly when a selector's `uses` finds it by that asset.

use std::collections::HashMap;

use awaken_assets::core::{Registry, SceneTree};
use awaken_assets::graph::{Reference, ReferenceGraph, ReferenceKind, Referrer, built_in_assets, default_material};
use awaken_assets::{AssetId, Document, SceneId};
use indexmap::IndexSet;

use super::pointer::EntityPointer;

/// The references of a project that name one asset in full, by what holds them.
pub(super) struct Uses<'a> {
    by_referrer: HashMap<&'a Referrer, Vec<&'a Reference>>,
}

/// What the entities of one scene use. An asset is a position in `assets`.
#[derive(Default)]
pub(super) struct Used {
    pub(super) list_by_position: Vec<usize>,
    pub(super) lists: IndexSet<Vec<usize>>,
    pub(super) assets: IndexSet<AssetId>,
    pub(super) needs: Vec<Vec<usize>>,
}

impl<'a> Uses<'a> {
    pub(super) fn of(document: &Document, graph: &'a ReferenceGraph) -> Uses<'a> {
        // These come first. The rest can be as many as the entities times the clips.
        let is_in_full =
            |reference: &&Reference| reference.kind.is_certain() || reference.kind == ReferenceKind::Mention;
        let present = document.assets().flat_map(|asset| graph.references_to(&asset).take_while(is_in_full));
        let mut by_referrer: HashMap<_, Vec<_>> = HashMap::new();
        for reference in present.chain(graph.missing()) {
            by_referrer.entry(&reference.from).or_default().push(reference);
        }
        Uses { by_referrer }
    }

    fn held_by(&self, referrer: &Referrer) -> &[&'a Reference] {
        self.by_referrer.get(referrer).map_or(&[], Vec::as_slice)
    }

    pub(super) fn in_scene(&self, scene: &SceneId, tree: &SceneTree, registry: &Registry) -> Used {
        let mut used = Used::default();
        let mut named: Vec<Vec<&AssetId>> = vec![Vec::new(); tree.entities().len()];
        for reference in self.held_by(&scene.into()).iter().filter(|reference| !reference.to.table.is_companion()) {
            if let Some(assets) = EntityPointer::parse(&reference.pointer).and_then(|at| named.get_mut(at.position)) {
                assets.push(&reference.to);
            }
        }
        for (entity, named) in tree.entities().iter().zip(named) {
            let mut others = built_in_assets(entity, registry);
            others.extend(default_material(entity).filter(|material| !self.held_by(&material.into()).is_empty()));
            let mut list: Vec<usize> = others.iter().chain(named).map(|asset| used.number(asset)).collect();
            list.sort_unstable();
            list.dedup();
            used.list_by_position.push(used.lists.insert_full(list).0);
        }
        // Numbering what an asset needs adds to `assets`, so this reaches everything.
        while let Some(asset) = used.assets.get_index(used.needs.len()) {
            let references = if asset.table.holds_scenes() { &[] } else { self.held_by(&asset.into()) };
            let needed = references.iter().filter(|it| it.kind.is_certain() && !it.to.table.is_companion());
            let mut needs: Vec<usize> = needed.map(|reference| used.number(&reference.to)).collect();
            needs.dedup();
            used.needs.push(needs);
        }
        used
    }
}

impl Used {
    fn number(&mut self, asset: &AssetId) -> usize {
        self.assets.get_index_of(asset).unwrap_or_else(|| self.assets.insert_full(asset.clone()).0)
    }
}
