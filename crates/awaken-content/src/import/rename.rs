//! Finding free ids for the incoming assets that clash.
//!
//! Invariant: an asset is compared as it will be stored, with its references already rewritten. A second import
//! therefore finds the copies that the first one made.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::core::{Context, Json, Outcome, Result};
use awaken_assets::graph::{Reference, ReferenceGraph, ReferenceKind};
use awaken_assets::records::ScriptAsset;
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::batch::{Batch, NewIds};
use super::cycles;
use super::providers::providers;
use super::rewrite::set_field;

/// Gives each asset that clashes the first of `id-2`, `id-3`, … that does not.
pub(super) fn rename_clashes(batch: &mut Batch, project: &ProjectBundle, context: &Context) -> Result<Outcome<NewIds>> {
    let graph = ReferenceGraph::of(&batch.bundle, context);
    let assets: Vec<AssetId> = batch.bundle.assets().collect();
    let numbers: HashMap<&AssetId, usize> = assets.iter().zip(0..).collect();
    let mut references = vec![Vec::new(); assets.len()];
    let mut edges = vec![Vec::new(); assets.len()];
    let fields = graph.certain().filter(|reference| reference.kind == ReferenceKind::Declared);
    let to_scripts = assets.iter().filter(|it| it.table == Table::Scripts).flat_map(|it| graph.references_to(it));
    for reference in fields.chain(to_scripts.filter(|it| it.import_path().is_some() && !it.is_missing)) {
        if let Some(&from) = reference.from.asset().and_then(|from| numbers.get(from))
            && let Some(&to) = numbers.get(&reference.to)
        {
            references[from].push(reference);
            edges[from].push(to);
        }
    }
    let references = assets.iter().zip(references).collect();
    let mut plan = Plan { batch, project, references, ours: providers(&batch.bundle), new_ids: BTreeMap::new() };
    // Renaming an asset changes those that need it, so they come later. Those that need each other move together.
    for group in cycles::strongly_connected(&edges) {
        let members = group.into_iter().map(|number| &assets[number]);
        let members: Vec<&AssetId> = members.filter(|asset| !asset.table.is_companion()).collect();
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
    /// The references of each asset that a rename rewrites.
    references: HashMap<&'a AssetId, Vec<&'a Reference>>,
    /// What the batch itself answers to.
    ours: HashMap<AssetId, AssetId>,
    new_ids: BTreeMap<AssetId, String>,
}

impl Plan<'_> {
    /// Whether the id that `asset` has in the plan is taken by something else.
    fn clashes(&self, asset: &AssetId) -> bool {
        let there = AssetId::new(asset.table, self.new_ids.get(asset).unwrap_or(&asset.id));
        let is_ours = |id: &AssetId| self.ours.get(id).is_some_and(|owner| owner != asset);
        if there != *asset && (is_ours(&there) || there.namesake().is_some_and(|other| is_ours(&other))) {
            return true;
        }
        let Some(old) = self.project.record(&there) else {
            return there.namesake().is_some_and(|other| self.project.contains(&other));
        };
        // A mesh is also the material that it is drawn with.
        let our_material = asset.companion().and_then(|entry| self.rewritten(&entry));
        let their_material = there.companion().and_then(|entry| self.project.record(&entry));
        if our_material.zip(their_material).is_some_and(|(ours, theirs)| ours.view() != theirs) {
            return true;
        }
        !self.rewritten(asset).is_some_and(|new| self.batch.matches(asset, new.view(), old))
    }

    /// An asset's record, with the new ids in its references.
    fn rewritten(&self, asset: &AssetId) -> Option<Json> {
        let mut record = self.batch.bundle.record(asset)?.to_json();
        let mut imports = Vec::new();
        for &reference in self.references.get(asset)? {
            match self.new_ids.get(&reference.to) {
                Some(id) if reference.kind == ReferenceKind::Declared => set_field(&mut record, reference, id),
                Some(id) => imports.push((reference, id.as_str())),
                None => {}
            }
        }
        if imports.is_empty() {
            return Some(record);
        }
        // How a path is spelled depends on which scripts there are.
        let mut scripts = ProjectBundle::new();
        for (_, id) in &imports {
            scripts.insert(id, &ScriptAsset::default()).ok()?;
        }
        scripts.set_record(asset, record).ok()?;
        scripts.redirect_imports(&imports).ok()?;
        scripts.record(asset).map(Json::from)
    }
}
