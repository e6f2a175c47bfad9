//! Which meshes and skins must number their vertices alike.
//!
//! Invariant: a mesh and a skin that the game may draw together are in one group, which changes whole or not at all.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::partition::Partition;
use super::usage::{Needs, Usage};
use crate::info::{MeshInfo, SkinInfo};
use crate::ship::steps::unknown::unknown_fields;
use crate::{AssetId, Document, Table};

#[derive(Default)]
pub(super) struct Group {
    pub(super) meshes: Vec<(AssetId, Needs)>,
    pub(super) skins: Vec<AssetId>,
}

/// The groups that may change.
pub(super) fn of(game: &Document, usage: &Usage) -> Vec<Group> {
    let mut assets = Vec::new();
    let mut fixed = Vec::new();
    let mut by_vertex_count: HashMap<usize, Vec<usize>> = HashMap::new();
    for table in [Table::Meshes, Table::Skins] {
        for (id, record) in game.records(table) {
            let asset = AssetId::new(table, id);
            let is_numbered = usage.needs.get(&asset).is_some_and(|needs| needs.vertex_numbers);
            if is_numbered || !table.recognises(record) || unknown_fields(record, table.fields()).next().is_some() {
                fixed.push(assets.len());
            }
            let vertex_count = match table {
                Table::Meshes => MeshInfo::new(record).vertex_count(),
                _ => SkinInfo::new(record).vertex_count(),
            };
            if let Some(count) = vertex_count {
                by_vertex_count.entry(count).or_default().push(assets.len());
            }
            assets.push(asset);
        }
    }

    let mut partition = Partition::new(assets.len());
    let positions: HashMap<&AssetId, usize> = assets.iter().zip(0..).collect();
    for (mesh, skin) in &usage.pairs {
        match (positions.get(mesh), positions.get(skin)) {
            (Some(&mesh), Some(&skin)) => partition.union(mesh, skin),
            // The other is built in, or comes from elsewhere.
            (mesh, skin) => fixed.extend(mesh.or(skin)),
        }
    }
    // A loose skin may go with any mesh that it fits, and a loose mesh with any skin.
    for fitting in by_vertex_count.into_values() {
        let (meshes, skins): (Vec<usize>, Vec<usize>) =
            fitting.iter().partition(|&&it| assets[it].table == Table::Meshes);
        for (one_side, other_side) in [(&meshes, &skins), (&skins, &meshes)] {
            let loose: Vec<&usize> = one_side.iter().filter(|&&it| usage.loose.contains(&assets[it])).collect();
            if let Some(&&first) = loose.first()
                && !other_side.is_empty()
            {
                for &member in loose.into_iter().chain(other_side) {
                    partition.union(first, member);
                }
            }
        }
    }

    let fixed: HashSet<usize> = fixed.into_iter().map(|member| partition.find(member)).collect();
    let mut groups: BTreeMap<usize, Group> = BTreeMap::new();
    for (member, asset) in assets.iter().enumerate() {
        let first = partition.find(member);
        if !fixed.contains(&first) {
            let group = groups.entry(first).or_default();
            match usage.needs.get(asset) {
                Some(&needs) => group.meshes.push((asset.clone(), needs)),
                None => group.skins.push(asset.clone()),
            }
        }
    }
    groups.into_values().collect()
}
