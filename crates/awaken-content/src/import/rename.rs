//! Finding free ids for the incoming assets that clash.
//!
//! Invariant: an asset is compared as it will be stored, with its references already rewritten. A second import
//! therefore finds the copies that the first one made.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::core::{Context, Json, Outcome, Result};
use awaken_assets::graph::{ReferenceGraph, ReferenceKind};
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::batch::{Batch, NewIds, material_entry, namesake, set_reference};
use super::cycles;
use super::incoming::providers;

/// Gives each asset that clashes the first of `id-2`, `id-3`, … that does not.
pub(super) fn rename_clashes(batch: &mut Batch, project: &ProjectBundle, context: &Context) -> Result<Outcome<NewIds>> {
    let graph = ReferenceGraph::of(&batch.bundle, context);
    let assets: Vec<AssetId> = batch.bundle.assets().collect();
    let numbers: HashMap<&AssetId, usize> = assets.iter().zip(0..).collect();
    let needs = |asset: &AssetId| {
        let declared = graph.references_from(&asset.into()).filter(|it| it.kind == ReferenceKind::Declared);
        declared.filter_map(|reference| numbers.get(&reference.to).copied()).collect()
    };
    let edges: Vec<Vec<usize>> = assets.iter().map(needs).collect();
    let mut plan = Plan { batch, project, graph: &graph, ours: providers(&batch.bundle), new_ids: BTreeMap::new() };
    // Renaming an asset changes those that need it, so they come later. Those that need each other move together.
    for group in cycles::groups(&edges) {
        let members = group.into_iter().map(|number| &assets[number]);
        let members: Vec<&AssetId> = members.filter(|asset| asset.table != Table::MeshMaterials).collect();
        let mut suffix = 1_u64;
        while members.iter().any(|asset| plan.clashes(asset)) {
            suffix += 1;
            plan.new_ids.extend(members.iter().map(|&asset| (asset.clone(), format!("{}-{suffix}", asset.id))));
        }
    }
    let new_ids: NewIds = plan.new_ids.into_iter().collect();
    let warnings = batch.rename(&new_ids, context)?;
    Ok(Outcome::new(new_ids, warnings))
}

struct Plan<'a> {
    batch: &'a Batch,
    project: &'a ProjectBundle,
    graph: &'a ReferenceGraph,
    /// What the batch itself answers to.
    ours: HashMap<AssetId, AssetId>,
    new_ids: BTreeMap<AssetId, String>,
}

impl Plan<'_> {
    /// Whether the id that `asset` has in the plan is taken by something else.
    fn clashes(&self, asset: &AssetId) -> bool {
        let there = AssetId::new(asset.table, self.new_ids.get(asset).unwrap_or(&asset.id));
        let is_ours = |id: &AssetId| self.ours.get(id).is_some_and(|owner| owner != asset);
        if there != *asset && (is_ours(&there) || namesake(&there).is_some_and(|other| is_ours(&other))) {
            return true;
        }
        let Some(old) = self.project.record(&there) else {
            return namesake(&there).is_some_and(|other| self.project.contains(&other));
        };
        // A mesh is also the material that it is drawn with.
        let our_material = material_entry(asset).and_then(|entry| self.rewritten(&entry));
        let their_material = material_entry(&there).and_then(|entry| self.project.record(&entry));
        if our_material.zip(their_material).is_some_and(|(ours, theirs)| ours.view() != theirs) {
            return true;
        }
        !self.rewritten(asset).is_some_and(|new| self.batch.matches(asset, new.view(), old))
    }

    /// An asset's record, with the new ids in its references.
    fn rewritten(&self, asset: &AssetId) -> Option<Json> {
        let mut record = self.batch.bundle.record(asset)?.to_json();
        let start = self.batch.bundle.pointer_to(asset);
        for reference in self.graph.references_from(&asset.into()).filter(|it| it.kind == ReferenceKind::Declared) {
            if let Some(id) = self.new_ids.get(&reference.to) {
                set_reference(&mut record, &start, reference, id);
            }
        }
        Some(record)
    }
}
