//! Each asset's size, whether it ships and why, and the assets that are missing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use awaken_assets::graph::{Reference, ReferenceGraph};
use awaken_assets::ship::{self, ShipOptions};
use awaken_assets::{AssetId, Document, Setting, Table};
use serde::Serialize;

use crate::describe::AssetSize;

const MAX_USERS_LISTED: usize = 5;

/// The bytes of one table, of the open scene, or of all settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// A table's key, `the open scene` or `settings`.
    pub name: &'static str,
    /// A table's number of assets.
    pub count: Option<usize>,
    /// As stored in the project.
    pub bytes: u64,
    /// How many of a table's bytes belong to assets that ship.
    pub shipped: Option<u64>,
}

/// One asset, and whether the default ship file has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AssetRow {
    /// It serializes as `table:id`.
    pub id: AssetId,
    /// As stored in the project.
    pub bytes: u64,
    /// Whether it is in the ship file.
    pub ships: bool,
    /// Whether shipping lists it as left out, which it does not for a mesh's default material.
    pub unused: bool,
    /// Why it ships or does not, for people.
    pub reason: String,
    /// The row of the asset that needs it. Following these gives the whole chain, which no row has to repeat.
    pub via: Option<usize>,
}

/// An asset that the project refers to and lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MissingAsset {
    /// It serializes as `table:id`.
    pub id: AssetId,
    /// How many references lead to it.
    pub count: usize,
    /// The first five of them, for people.
    pub users: Vec<String>,
}

pub(super) fn rows(project: &Document, graph: &ReferenceGraph, sizes: Vec<AssetSize>) -> Vec<AssetRow> {
    let options = ShipOptions::default();
    let shipped = ship::reach(project, graph, &options);
    let unused: HashSet<AssetId> = ship::left_out(project, &shipped).into_iter().collect();
    let positions: HashMap<&AssetId, usize> = sizes.iter().map(|size| &size.id).zip(0..).collect();
    let mut rows = Vec::with_capacity(sizes.len());
    for AssetSize { id, bytes } in &sizes {
        let verdict = ship::explain(project, &shipped, &options, id);
        let needed_by = shipped.last_step(id).and_then(|step| step.from.asset());
        rows.push(AssetRow {
            id: id.clone(),
            bytes: *bytes,
            ships: verdict.ships(),
            unused: unused.contains(id),
            reason: verdict.to_string(),
            via: needed_by.and_then(|asset| positions.get(asset)).copied(),
        });
    }
    rows
}

pub(super) fn shares(project: &Document, assets: &[AssetRow]) -> Vec<Share> {
    let mut by_table: BTreeMap<&'static str, Vec<&AssetRow>> = BTreeMap::new();
    for asset in assets {
        by_table.entry(asset.id.table.key()).or_default().push(asset);
    }
    let mut shares = Vec::new();
    for (name, assets) in by_table {
        let bytes = assets.iter().map(|asset| asset.bytes).sum();
        let shipped = assets.iter().filter(|asset| asset.ships).map(|asset| asset.bytes).sum();
        shares.push(Share { name, count: Some(assets.len()), bytes, shipped: Some(shipped) });
    }

    let mut open_scene = Share { name: "the open scene", ..Share::default() };
    let mut settings = Share { name: "settings", ..Share::default() };
    for (key, bytes) in project.sizes_by_key() {
        if key == Setting::Scene.key() {
            open_scene.bytes += bytes;
        } else if Table::from_key(&key).is_none() {
            settings.bytes += bytes;
        }
    }
    shares.extend([open_scene, settings]);
    shares.retain(|share| share.bytes > 0);
    shares.sort_by_key(|share| Reverse(share.bytes));
    shares
}

pub(super) fn missing(graph: &ReferenceGraph) -> Vec<MissingAsset> {
    let mut by_asset: BTreeMap<&AssetId, Vec<&Reference>> = BTreeMap::new();
    for reference in graph.missing() {
        by_asset.entry(&reference.to).or_default().push(reference);
    }
    let mut missing = Vec::new();
    for (asset, references) in by_asset {
        let users = references.iter().take(MAX_USERS_LISTED).map(|reference| reference.as_reason()).collect();
        missing.push(MissingAsset { id: asset.clone(), count: references.len(), users });
    }
    missing
}
