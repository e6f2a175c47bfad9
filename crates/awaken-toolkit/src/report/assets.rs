//! Each asset's size, whether it ships and why, and the assets that are missing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use awaken_assets::graph::{Reference, ReferenceGraph};
use awaken_assets::ship::{self, ShipOptions};
use awaken_assets::{AssetId, Document, Setting, Table};
use serde::Serialize;

use super::entities::{Entities, EntityRow};
use crate::describe::AssetSize;
use crate::outline::EntityPointer;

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
    /// The entity that needs it, where that is why it ships.
    pub entity: Option<EntityRow>,
}

/// An asset that the project refers to and lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MissingAsset {
    /// It serializes as `table:id`.
    pub id: AssetId,
    /// Every reference to it.
    pub users: Vec<AssetUser>,
}

/// Where a reference stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AssetUser {
    /// The entity that holds it, if one does.
    pub entity: Option<EntityRow>,
    /// For people: that entity's field, as in `MeshRenderer.mesh`, or else the whole place, as in `scripts:door, line 9`.
    pub place: String,
}

pub(super) fn rows(
    project: &Document,
    graph: &ReferenceGraph,
    sizes: Vec<AssetSize>,
    entities: &Entities,
) -> Vec<AssetRow> {
    let options = ShipOptions::default();
    let shipped = ship::reach(project, graph, &options);
    let unused: HashSet<AssetId> = ship::left_out(project, &shipped).into_iter().collect();
    let positions: HashMap<&AssetId, usize> = sizes.iter().map(|size| &size.id).zip(0..).collect();
    let mut rows = Vec::with_capacity(sizes.len());
    for AssetSize { id, bytes } in &sizes {
        let verdict = ship::explain(project, &shipped, &options, id);
        let step = shipped.last_step(id);
        rows.push(AssetRow {
            id: id.clone(),
            bytes: *bytes,
            ships: verdict.ships(),
            unused: unused.contains(id),
            reason: verdict.to_string(),
            via: step.and_then(|step| positions.get(step.from.asset()?)).copied(),
            entity: step.and_then(|step| entities.at(&step.pointer)),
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

pub(super) fn missing(graph: &ReferenceGraph, entities: &Entities) -> Vec<MissingAsset> {
    let mut by_asset: BTreeMap<&AssetId, Vec<AssetUser>> = BTreeMap::new();
    for reference in graph.missing() {
        by_asset.entry(&reference.to).or_default().push(AssetUser::of(reference, entities));
    }
    by_asset.into_iter().map(|(asset, users)| MissingAsset { id: asset.clone(), users }).collect()
}

impl AssetUser {
    fn of(reference: &Reference, entities: &Entities) -> AssetUser {
        let entity = entities.at(&reference.pointer);
        let field = entity.and(EntityPointer::parse(&reference.pointer)).map(|pointer| pointer.field());
        AssetUser { entity, place: field.unwrap_or_else(|| reference.place()) }
    }
}
