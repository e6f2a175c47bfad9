//! Bringing the assets of new exports into a project.
//!
//! An asset keeps its id, so that scripts, hand-made entities and other branches still find it.
//!
//! Invariant: an asset changes in place only if every model that has it agrees. Otherwise each model that changed gets
//! an asset of its own, which starts from the tuned one.

mod joints;
mod owners;
mod record;
mod skeleton;
mod sweep;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

pub(super) use self::joints::tidy_skeletons;
pub(super) use self::owners::Owners;
use self::record::merge_record;
use self::skeleton::{map_dropped_joints, map_joints_onto, merge_skeleton};
pub(super) use self::sweep::Sweep;
use super::model::{Model, Version};
use super::undecided::UndecidedValue;
use crate::assets::equality::is_same_asset;
use crate::assets::graph::is_built_in;
use crate::assets::names::free_id;
use crate::assets::sources::{Link, Ownership, is_common_kind};
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::core::{Context, Json, Result};
use crate::resolver::ConflictResolver;
use crate::value::{fingerprint, hash};

/// Each table comes after those that its records refer to. The others follow.
const FIRST_TABLES: [Table; 8] = [
    Table::Textures,
    Table::Skeletons,
    Table::Meshes,
    Table::Materials,
    Table::Shaders,
    Table::MeshMaterials,
    Table::Skins,
    Table::Clips,
];

pub(super) struct AssetMerge<'a, 'r> {
    /// The project as it was, which `project` is a changed copy of.
    pub(super) before: &'a ProjectBundle,
    pub(super) project: &'a mut ProjectBundle,
    pub(super) owners: &'a Owners,
    pub(super) resolver: &'a mut ConflictResolver<'r>,
    pub(super) context: &'a Context,
}

/// What one model wants an asset of the project to be.
struct Claim {
    model: usize,
    /// By its id in the new export.
    asset: AssetId,
    ownership: Ownership,
    record: Json,
}

/// The merges that were made of common assets, so that a pack's one material has each of its conflicts once.
type Known = HashMap<u64, (Json, Vec<UndecidedValue>)>;

impl AssetMerge<'_, '_> {
    pub(super) fn run(&mut self, models: &mut [Model]) -> Result<()> {
        for model in models.iter_mut() {
            map_dropped_joints(model, self.before);
        }
        let others = Table::ALL.iter().filter(|table| !FIRST_TABLES.contains(table) && !table.holds_scenes());
        for &table in FIRST_TABLES.iter().chain(others) {
            let mut claims: BTreeMap<AssetId, Vec<Claim>> = BTreeMap::new();
            let mut unlinked = Vec::new();
            let mut known = Known::default();
            for (index, model) in models.iter_mut().enumerate() {
                let assets = model.new.snapshot.assets.keys().filter(|asset| asset.table == table);
                for asset in assets.cloned().collect::<Vec<_>>() {
                    match self.claim(index, model, &asset, &mut known)? {
                        Some((held, claim)) => claims.entry(held).or_default().push(claim),
                        None if model.links.contains_key(&asset) => {}
                        None => unlinked.push((index, asset)),
                    }
                }
            }
            for (held, claims) in claims {
                self.settle(&held, claims, models)?;
            }
            for (index, asset) in unlinked {
                self.add_unlinked(&mut models[index], &asset)?;
            }
        }
        Ok(())
    }

    /// `None` unless the project has the asset, and it is the model's to change.
    fn claim(
        &mut self,
        index: usize,
        model: &mut Model,
        asset: &AssetId,
        known: &mut Known,
    ) -> Result<Option<(AssetId, Claim)>> {
        let Some((old, link)) = model.old_link(asset).map(|(old, link)| (old.clone(), link.clone())) else {
            return Ok(None);
        };
        let held = AssetId::new(asset.table, &link.id);
        let is_there = self.project.contains(&held) || held.namesake().is_some_and(|it| self.project.contains(&it));
        if link.ownership == Ownership::Replaced && (is_there || is_built_in(held.table, &held.id)) {
            if asset.table == Table::Skeletons {
                map_joints_onto(model, asset, &old, &held, self.project)?;
            }
            model.link(asset, &link.id, link.ownership);
            return Ok(None);
        }
        if !self.project.contains(&held) {
            return Ok(None);
        }
        let record = if asset.table == Table::Skeletons {
            merge_skeleton(model, asset, &old, &held, self.project, self.resolver)?
        } else if is_common_kind(asset) {
            let outline = |version: &Version, asset: &AssetId| {
                fingerprint(version.ids.record(asset.table, version.snapshot.assets[asset].view()).view())
            };
            let key = hash((&held, outline(&model.old, &old), outline(&model.new, asset)));
            let count = model.undecided.values.len();
            if let Some((record, undecided)) = known.get(&key) {
                let as_own = |value: &UndecidedValue| UndecidedValue { asset: asset.to_string(), ..value.clone() };
                model.undecided.values.extend(undecided.iter().map(as_own));
                record.clone()
            } else {
                let record = self.merge(model, asset, &old, &held)?;
                known.insert(key, (record.clone(), model.undecided.values[count..].to_vec()));
                record
            }
        } else {
            self.merge(model, asset, &old, &held)?
        };
        Ok(Some((held, Claim { model: index, asset: asset.clone(), ownership: link.ownership, record })))
    }

    fn merge(&mut self, model: &mut Model, asset: &AssetId, old: &AssetId, held: &AssetId) -> Result<Json> {
        merge_record(model, [old, held, asset], [self.before, self.project], self.resolver, self.context)
    }

    fn settle(&mut self, held: &AssetId, claims: Vec<Claim>, models: &mut [Model]) -> Result<()> {
        let ours = self.project.require(held)?.to_json();
        let owners: BTreeSet<&str> = claims.iter().map(|claim| models[claim.model].key.as_str()).collect();
        let in_place = claims.iter().all(|claim| claim.ownership == Ownership::Own && claim.record == claims[0].record)
            && claims
                .iter()
                .all(|claim| new_mesh_id(&models[claim.model], &claim.asset).is_none_or(|it| it == held.id))
            && (claims[0].record == ours || self.owners.are_all_among(held, &owners, self.before));
        let dropped_joints = |claim: &Claim| models[claim.model].dropped_joints.get(&claim.asset);
        let can_drop_joints = held.table == Table::Skeletons
            && claims
                .iter()
                .all(|it| it.ownership == Ownership::Own && dropped_joints(it) == dropped_joints(&claims[0]))
            && self.owners.are_all_among(held, &owners, self.before);
        for Claim { model, asset, ownership, record } in claims {
            let model = &mut models[model];
            let follows_mesh = new_mesh_id(model, &asset).is_some_and(|id| id != held.id);
            if in_place || (record == ours && !follows_mesh) {
                model.link(&asset, &held.id, ownership);
                // Another model still has them.
                if let Some(joints) = model.dropped_joints.get_mut(&asset).filter(|_| !can_drop_joints) {
                    joints.clear();
                }
                if record != ours && self.project.record(held) != Some(record.view()) {
                    self.project.set_record(held, record)?;
                }
            } else {
                self.add(model, &asset, record)?;
            }
        }
        Ok(())
    }

    /// An asset that is new in the export, or that was removed from the project. If nothing comes to need it, it is
    /// swept away at the end. Nothing needs a clip, so a removed one is not brought back.
    fn add_unlinked(&mut self, model: &mut Model, asset: &AssetId) -> Result<()> {
        let was_removed = model.pairs.old_assets.contains_key(asset) && !model.restores;
        if was_removed && matches!(asset.table, Table::Clips | Table::RigClips) {
            return Ok(());
        }
        // As in a first import, a pack's material is the one that the project has, however that was tuned.
        let is_there = |id: &&str| self.project.contains(&AssetId::new(asset.table, *id));
        if let Some(id) = self.owners.known_as(asset).filter(is_there) {
            model.link(asset, id, Ownership::Own);
            return Ok(());
        }
        let record = model.new.ids.record(asset.table, model.bundle.require(asset)?);
        self.add(model, asset, record)
    }

    /// Links `asset` to an equal one that another model brought, or else adds it under the first free id.
    fn add(&mut self, model: &mut Model, asset: &AssetId, record: Json) -> Result<()> {
        if let Some(mesh) = asset.owner() {
            if let Some(Link { id, ownership: Ownership::Own }) = model.links.get(&mesh).cloned() {
                self.project.set_record(&AssetId::new(asset.table, &id), record)?;
                model.link(asset, &id, Ownership::Own);
            }
            return Ok(());
        }
        let wanted = format!("{}{}", model.source.prefix, asset.id);
        let is_taken = |id: &str| {
            let there = AssetId::new(asset.table, id);
            match self.project.record(&there) {
                Some(found) => !is_same_asset(asset.table, id, [found, record.view()], &self.context.limits),
                None => is_built_in(there.table, id) || there.namesake().is_some_and(|it| self.project.contains(&it)),
            }
        };
        let known = self.owners.known_as(asset).filter(|id| !is_taken(id));
        let there = AssetId::new(asset.table, known.map_or_else(|| free_id(&wanted, is_taken), str::to_owned));
        let is_own = !self.before.contains(&there)
            || self.owners.has(&there)
            || model.old.snapshot.undecided.assets.contains(&there.to_string());
        model.link(asset, &there.id, if is_own { Ownership::Own } else { Ownership::Shared });
        if !self.project.contains(&there) {
            self.project.set_record(&there, record)?;
        }
        Ok(())
    }
}

/// For a mesh's default material, the id that the mesh has now.
fn new_mesh_id(model: &Model, asset: &AssetId) -> Option<String> {
    let mesh = asset.owner()?;
    Some(model.new.ids.assets.get(&mesh).cloned().unwrap_or(mesh.id))
}
