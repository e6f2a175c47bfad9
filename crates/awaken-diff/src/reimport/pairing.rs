//! Which part and which asset of a new export is which of the last.
//!
//! Ids do not say: a material's changes with its content, and a mesh's with the name of its node.

use std::collections::{BTreeMap, BTreeSet};

use super::ids::{Ids, marking_asset, references_of_entity, references_of_record};
use super::outline::DATA;
use super::snapshot::Snapshot;
use super::transform::matrix_of;
use crate::assets::{AssetId, Table};
use crate::core::components::Joint;
use crate::core::{Component, Json, JsonRef, Registry, Scene, SceneEntity, SceneTree};
use crate::scene::pair_entities;
use crate::sequence::{group_by_key, unique_pairs};
use crate::value::{fingerprint, hash};

/// Past this many pairs of namesakes, they are told apart by content and order alone.
const MAX_CHOICES: usize = 1 << 16;

/// Invariant: no part or asset is in two pairs.
#[derive(Default)]
pub(super) struct Pairs {
    /// For each part of the last export, its position in the new one.
    pub(super) new_parts: Vec<Option<usize>>,
    pub(super) old_parts: Vec<Option<usize>>,
    /// How many parts only the new export has.
    pub(super) added_parts: usize,
    /// For each asset of the new export that the last one had, its id there.
    pub(super) old_assets: BTreeMap<AssetId, AssetId>,
    paired: BTreeSet<AssetId>,
}

/// One export: the outlines of its assets, and its parts.
#[derive(Clone, Copy)]
pub(super) struct Export<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) tree: &'a SceneTree,
}

impl Pairs {
    pub(super) fn of(old: Export<'_>, new: Export<'_>, registry: &Registry) -> Pairs {
        let mut pairs = Pairs::default();
        pairs.pair_parts(old, new, registry);
        pairs.added_parts = pairs.old_parts.iter().filter(|old| old.is_none()).count();
        let mut uses = Vec::new();
        for (before, after) in pairs.new_parts.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))) {
            let references = |export: Export<'_>, part| references_of_entity(&export.tree.entities()[part], registry);
            uses.extend(same_places(references(old, before), references(new, after)));
        }
        // A mesh goes with its part, whose name or number may since have passed to another.
        let (of_geometry, uses) =
            uses.into_iter().partition(|(it, _)| matches!(it.table, Table::Meshes | Table::Skins));
        pairs.pair_by_use(old, new, of_geometry);
        for asset in new.snapshot.assets.keys().filter(|asset| old.snapshot.assets.contains_key(asset)) {
            pairs.pair(asset, asset);
        }
        pairs.pair_unique(old, new, |asset, outline| match outline.get("name") {
            _ if asset.table.holds_scenes() => Some(0),
            Some(name) if name.as_str().is_some_and(|name| !name.is_empty()) => Some(fingerprint(name)),
            _ => None,
        });
        pairs.pair_by_use(old, new, uses);
        // What a part drew and draws no more is not one of the meshes that it was split into.
        let kept_parts = old.tree.entities().iter().zip(&pairs.new_parts).filter(|(_, new)| new.is_some());
        let of_kept_parts: BTreeSet<AssetId> = kept_parts.filter_map(|(part, _)| marking_asset(part)).collect();
        pairs.pair_unique(old, new, |asset, outline| {
            outline.get(DATA).filter(|_| !of_kept_parts.contains(asset)).map(fingerprint)
        });
        for (entry, mesh) in new.snapshot.assets.keys().filter_map(|asset| Some((asset, asset.owner()?))) {
            let old_entry = pairs.old_assets.get(&mesh).and_then(AssetId::companion);
            if let Some(old_entry) = old_entry.filter(|it| old.snapshot.assets.contains_key(it)) {
                pairs.pair(&old_entry, entry);
            }
        }
        // A mesh leads to its default material, and a material to its textures.
        for table in [Table::MeshMaterials, Table::Skins, Table::Materials] {
            let mut uses = Vec::new();
            for (after, before) in pairs.old_assets.iter().filter(|(asset, _)| asset.table == table) {
                let references =
                    |export: Export<'_>, asset| references_of_record(table, export.snapshot.assets[asset].view());
                uses.extend(same_places(references(old, before), references(new, after)));
            }
            pairs.pair_by_use(old, new, uses);
        }
        pairs
    }

    /// Whether the new export still has this asset of the last.
    pub(super) fn keeps(&self, old: &AssetId) -> bool {
        self.paired.contains(old)
    }

    fn pair_parts(&mut self, old: Export<'_>, new: Export<'_>, registry: &Registry) {
        self.new_parts = pair_entities(&comparable(old, registry), &comparable(new, registry), registry);
        self.old_parts = vec![None; new.tree.entities().len()];
        for (before, after) in self.new_parts.iter().enumerate() {
            if let Some(after) = *after {
                self.old_parts[after] = Some(before);
            }
        }
        // An artist's names count for more than content: a part whose mesh went to a new child is still that part.
        let names = |export: Export<'_>| {
            Vec::from_iter(
                export
                    .tree
                    .entities()
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| is_named(it))
                    .map(|(part, it)| (part, hash(it.name()))),
            )
        };
        for (before, after) in unique_pairs(names(old), names(new)) {
            self.pair_part(before, after);
        }
        self.pair_namesakes_by_place(old.tree, new.tree);
        // A model of one piece is the same model, whatever was done to it.
        if let (&[before], &[after]) = (old.tree.children(None), new.tree.children(None))
            && self.new_parts[before].is_none()
            && self.old_parts[after].is_none()
        {
            self.pair_part(before, after);
        }
    }

    /// Siblings of one name may come in any order, so each is paired with the nearest.
    fn pair_namesakes_by_place(&mut self, old: &SceneTree, new: &SceneTree) {
        let mut pending = vec![(None, None, false)];
        while let Some((before, after, is_repaired)) = pending.pop() {
            let names = |tree: &SceneTree, parent| {
                let named = tree.children(parent).iter().filter(|&&it| is_named(&tree.entities()[it]));
                Vec::from_iter(named.map(|&it| (it, hash(tree.entities()[it].name()))))
            };
            let mut repaired = BTreeSet::new();
            for (ones, others) in group_by_key(names(old, before), names(new, after)) {
                let choices = ones.len().saturating_mul(others.len());
                if (choices > 1 || is_repaired) && choices <= MAX_CHOICES {
                    for (one, other) in nearest_pairs([old, new], [&ones, &others], &self.new_parts) {
                        if self.new_parts[one] != Some(other) {
                            self.pair_part(one, other);
                            repaired.insert(one);
                        }
                    }
                }
            }
            for &child in old.children(before) {
                if let Some(partner) = self.new_parts[child] {
                    pending.push((Some(child), Some(partner), repaired.contains(&child)));
                }
            }
        }
    }

    /// Undoes any pair that either was in.
    fn pair_part(&mut self, old: usize, new: usize) {
        if let Some(other) = self.new_parts[old].replace(new) {
            self.old_parts[other] = None;
        }
        if let Some(other) = self.old_parts[new].replace(old) {
            self.new_parts[other] = None;
        }
    }

    fn pair(&mut self, old: &AssetId, new: &AssetId) {
        if old.table == new.table && !self.old_assets.contains_key(new) && self.paired.insert(old.clone()) {
            self.old_assets.insert(new.clone(), old.clone());
        }
    }

    /// Pairs those of the rest that alone in their table have a key.
    fn pair_unique(&mut self, old: Export<'_>, new: Export<'_>, key: impl Fn(&AssetId, &Json) -> Option<u64>) {
        let before: Vec<_> = old.snapshot.assets.iter().filter(|(it, _)| !self.paired.contains(it)).collect();
        let after: Vec<_> = new.snapshot.assets.iter().filter(|(it, _)| !self.old_assets.contains_key(it)).collect();
        let keys = |assets: &[(&AssetId, &Json)]| -> Vec<(usize, u64)> {
            let keyed = assets.iter().enumerate();
            keyed.filter_map(|(index, (it, outline))| Some((index, hash((it.table, key(it, outline)?))))).collect()
        };
        for (one, other) in unique_pairs(keys(&before), keys(&after)) {
            self.pair(before[one].0, after[other].0);
        }
    }

    /// Pairs the assets that stand in the same places: first those of one id, then those that do so most often.
    fn pair_by_use(&mut self, old: Export<'_>, new: Export<'_>, uses: Vec<(AssetId, AssetId)>) {
        let mut counts: BTreeMap<(AssetId, AssetId), usize> = BTreeMap::new();
        for (before, after) in uses {
            // A built-in mesh is no asset of the model.
            if old.snapshot.assets.contains_key(&before) && new.snapshot.assets.contains_key(&after) {
                *counts.entry((before, after)).or_default() += 1;
            }
        }
        let mut ranked: Vec<_> = counts.into_iter().collect();
        ranked.sort_by_key(|((before, after), count)| (before != after, std::cmp::Reverse(*count)));
        for ((before, after), _) in ranked {
            self.pair(&before, &after);
        }
    }
}

fn nearest_pairs(
    [old, new]: [&SceneTree; 2],
    [ones, others]: [&[usize]; 2],
    partners: &[Option<usize>],
) -> Vec<(usize, usize)> {
    let places = |tree: &SceneTree, parts: &[usize]| {
        Vec::from_iter(parts.iter().map(|&it| matrix_of(&tree.entities()[it]).translation()))
    };
    let mut choices = Vec::new();
    let other_places = places(new, others);
    for (one, place) in places(old, ones).into_iter().enumerate() {
        choices.extend(other_places.iter().enumerate().map(|(other, &it)| (place.distance(it), one, other)));
    }
    // Parts whose places are in their vertices all stand at one point, and keep the pairs that their content gave them.
    let is_new = |&(_, one, other): &(f64, usize, usize)| partners[ones[one]] != Some(others[other]);
    choices.sort_by(|one, other| one.0.total_cmp(&other.0).then(is_new(one).cmp(&is_new(other))));
    let mut is_taken = [vec![false; ones.len()], vec![false; others.len()]];
    let mut pairs = Vec::new();
    for (_, one, other) in choices {
        if !is_taken[0][one] && !is_taken[1][other] {
            is_taken[0][one] = true;
            is_taken[1][other] = true;
            pairs.push((ones[one], others[other]));
        }
    }
    pairs
}

/// A node without a name is called after its number in the file, which says nothing of it in the next export.
fn is_named(part: &SceneEntity) -> bool {
    part.name().strip_prefix("Node ").is_none_or(|rest| !rest.starts_with(|it: char| it.is_ascii_digit()))
}

fn same_places(old: Vec<(String, AssetId)>, new: Vec<(String, AssetId)>) -> Vec<(AssetId, AssetId)> {
    let mut by_pointer: BTreeMap<String, AssetId> = old.into_iter().collect();
    new.into_iter().filter_map(|(pointer, after)| Some((by_pointer.remove(&pointer)?, after))).collect()
}

/// The parts with the data or the name of each asset in place of its id, and without joint numbers.
fn comparable(export: Export<'_>, registry: &Registry) -> Scene {
    let mut ids = Ids::default();
    for (asset, outline) in &export.snapshot.assets {
        let label = outline.get(DATA).filter(|_| asset.table == Table::Meshes).or(outline.get("name"));
        ids.assets.insert(asset.clone(), label.and_then(JsonRef::as_str).unwrap_or_default().into_owned());
    }
    let comparable = |entity: &SceneEntity| {
        let mut entity = ids.entity(entity, registry);
        if !is_named(&entity) {
            entity.set_name("");
        }
        if entity.component(Joint::NAME).is_some() {
            entity.set_component(Joint::NAME, Json::NULL);
        }
        entity
    };
    Scene::new(export.tree.entities().iter().map(comparable))
}
