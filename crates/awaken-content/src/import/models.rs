//! What is particular to a model that is imported for the first time.
//!
//! Invariant: a model is never drawn with an asset that only has the id of one of its own.

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::core::{Context, Result};
use awaken_assets::names::free_id;
use awaken_assets::sources::{Link, Ownership, is_common_kind, is_named_by_content};
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::batch::{Batch, NewIds};

/// What a project's remembered sources say of its assets.
#[derive(Default)]
pub(super) struct KnownAssets {
    linked: BTreeSet<AssetId>,
    /// The models' own assets, but for those named by content: one of those differs only because it was tuned, and a
    /// new model is to share that.
    pub(super) own: BTreeSet<AssetId>,
    /// For each id that is a digest of content, the id of that content in the project. Importing again changes an
    /// asset in place, so the two need not be equal.
    by_content: BTreeMap<AssetId, String>,
}

impl KnownAssets {
    pub(super) fn of(project: &ProjectBundle) -> KnownAssets {
        let mut known = KnownAssets::default();
        // A damaged entry is reported where it is needed, and does not stop the import of a sound.
        for source in project.import_sources().unwrap_or_default().values() {
            for (asset, link) in source.links.iter().filter(|(_, link)| link.ownership != Ownership::Replaced) {
                known.linked.insert(AssetId::new(asset.table, &link.id));
                if link.ownership == Ownership::Own && !is_named_by_content(asset) {
                    known.own.insert(AssetId::new(asset.table, &link.id));
                }
                if is_named_by_content(asset) && source.prefix.is_empty() {
                    known.by_content.entry(asset.clone()).or_insert_with(|| link.id.clone());
                }
            }
        }
        known
    }

    /// Gives a model's textures and materials the ids that the project has for their content, and moves one away from
    /// an id whose content has changed since.
    pub(super) fn follow(&self, batch: &mut Batch, project: &ProjectBundle, context: &Context) -> Result<()> {
        let mut away = NewIds::new();
        let mut known = NewIds::new();
        let mut taken = BTreeSet::new();
        for asset in batch.bundle.assets().filter(is_named_by_content) {
            let there = |id: &str| AssetId::new(asset.table, id);
            match self.by_content.get(&asset).filter(|id| project.contains(&there(id))) {
                Some(id) if *id == asset.id => {}
                Some(id) if taken.insert(there(id)) => known.push((asset, id.clone())),
                _ if self.linked.contains(&asset) => {
                    let free = free_id(&asset.id, |id| self.linked.contains(&there(id)));
                    away.push((asset, free));
                }
                _ => {}
            }
        }
        away.append(&mut known);
        let refused: BTreeSet<AssetId> = batch.bundle.refused_renames(&away).into_iter().map(|it| it.0).collect();
        away.retain(|(asset, _)| !refused.contains(asset));
        batch.rename(&away, context)?;
        Ok(())
    }

    /// The link to an asset that the project had before, and that stays. `None` if it is not the model's: the model is
    /// then not remembered, so that the clash is met again.
    pub(super) fn link_to_existing(
        &self,
        asset: &AssetId,
        original: &AssetId,
        is_equal: bool,
        had_prefab: bool,
    ) -> Option<Link> {
        // A material or a texture may be that of other models, whose sources are not known.
        let is_own = !is_common_kind(asset) || had_prefab || self.linked.contains(asset);
        let ownership = if is_own { Ownership::Own } else { Ownership::Shared };
        (is_equal || is_named_by_content(original)).then(|| Link { id: asset.id.clone(), ownership })
    }

    /// Whether a model with these links has a prefab, a scene or a clip that is no other source's.
    pub(super) fn is_new_source(&self, links: &BTreeMap<AssetId, Link>) -> bool {
        let mut main = links.iter().filter(|(asset, _)| asset.table.holds_scenes() || asset.table == Table::Clips);
        main.any(|(asset, link)| !self.linked.contains(&AssetId::new(asset.table, &link.id)))
    }
}

/// Whether the rest of a model is of no use with another asset in the place of this one.
pub(super) fn is_essential(asset: &AssetId, model: &ProjectBundle) -> bool {
    match asset.table {
        Table::Meshes => model.records(Table::Skins).next().is_some(),
        table => table.holds_scenes() || table == Table::Skeletons || table == Table::Skins,
    }
}
