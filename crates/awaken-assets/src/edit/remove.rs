//! Removing assets: those that nothing reaches, or those that the caller names.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use awaken_core::internal::{list_some_with, one_line};
use awaken_core::{Context, Diagnostic, Error, Outcome, Result};

use super::codes;
use crate::graph::{Reference, ReferenceGraph, Referrer};
use crate::{AssetId, Pattern, ProjectBundle, Setting, Table};

/// How to [`prune`](ProjectBundle::prune). Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PruneOptions {
    /// Assets that stay, with what they need, although nothing reaches them.
    pub keep: Vec<Pattern>,
}

impl PruneOptions {
    /// Whether a pattern to keep matches `asset`.
    pub fn keeps(&self, asset: &AssetId) -> bool {
        self.keep.iter().any(|pattern| pattern.matches(asset))
    }
}

/// How to [`remove_assets`](ProjectBundle::remove_assets). Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RemoveOptions {
    /// Whether to remove what is still referred to.
    pub force: bool,
}

/// What [`ProjectBundle::remove_assets`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Removed {
    /// The assets that are gone.
    pub assets: Vec<AssetId>,
    /// What still refers to them.
    pub unresolved: Vec<Reference>,
}

impl Removed {
    /// A warning for each of the [`unresolved`](Self::unresolved) references.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.unresolved.iter().map(|reference| {
            let warning = Diagnostic::warning(codes::STILL_USED, format!("{reference}, which was removed"));
            warning.with_remedy("change the reference").at(&reference.pointer)
        })
    }
}

impl ProjectBundle {
    /// Removes the assets that nothing reaches and that can be imported again, such as meshes, textures, materials,
    /// clips and sounds, and returns them.
    ///
    /// Everything else is a root: the open scene, every scene, prefab, script and graph, the settings and unknown keys.
    /// A pattern to keep that selects nothing is an error, since a typo in it would cost the assets that it meant.
    pub fn prune(&mut self, options: &PruneOptions, context: &Context) -> Result<Outcome<Vec<AssetId>>> {
        if self.is_package() {
            let cause = "this is a package, whose assets need no scene to use them";
            return Err(Error::new(awaken_core::codes::WRONG_KIND, cause).with_remedy("remove assets by name instead"));
        }
        for pattern in &options.keep {
            self.check_selects(pattern)?;
        }
        let is_kept = |asset: &AssetId| options.keeps(asset);
        let graph = ReferenceGraph::of(self, context);
        let rooted = self.assets().filter(|asset| !asset.table.is_prunable() || is_kept(asset)).map(Referrer::from);
        let reach = graph.reach(rooted.chain(graph.referrers_outside_tables().cloned()));

        let mut unreached: Vec<AssetId> = self.assets().filter(|asset| !reach.contains(asset)).collect();
        let companions: BTreeSet<AssetId> = unreached.iter().filter_map(AssetId::companion).collect();
        self.remove_all(unreached.iter().chain(&companions));
        unreached.retain(|asset| !companions.contains(asset));

        let mut notes = Vec::new();
        if self.pinned().is_some() && !unreached.is_empty() {
            let cause = "the blob is pinned, so the removed bytes stay in the file";
            notes.push(Diagnostic::info(crate::codes::PINNED_BLOB, cause).with_remedy("save it once in the editor"));
        }
        Ok(Outcome::new(unreached, notes))
    }

    /// Removes assets, unless something that stays refers to one or mentions it.
    ///
    /// A mesh takes its entry in `meshMaterials` along. An open scene stays open, as a copy.
    pub fn remove_assets(&mut self, assets: &[AssetId], options: &RemoveOptions, context: &Context) -> Result<Removed> {
        for asset in assets {
            self.check_contains(asset)?;
        }
        let companions: BTreeSet<AssetId> = assets.iter().filter_map(AssetId::companion).collect();
        let going: BTreeSet<&AssetId> = assets.iter().chain(&companions).collect();
        let open = self.open_scene_name().map(|name| AssetId::new(Table::Scenes, name));
        let stays = |referrer: &Referrer| match referrer {
            Referrer::Asset(asset) => !going.contains(asset) || Some(asset) == open.as_ref(),
            Referrer::Setting(key) => key != Setting::SceneRef.key(),
            Referrer::OpenScene => true,
        };
        let breaks = |reference: &&Reference| !reference.to.table.is_companion() && stays(&reference.from);
        let graph = ReferenceGraph::of(self, context);
        let unresolved: Vec<Reference> =
            going.iter().flat_map(|asset| graph.references_to(asset)).filter(breaks).cloned().collect();
        if !options.force && !unresolved.is_empty() {
            return Err(still_used(&unresolved));
        }
        self.remove_all(going.iter().copied());
        let assets = going.into_iter().filter(|asset| !companions.contains(asset)).cloned().collect();
        Ok(Removed { assets, unresolved })
    }

    /// One pass over each table, since removing a record shifts all that follow it.
    pub(super) fn remove_all<'a>(&mut self, assets: impl Iterator<Item = &'a AssetId>) {
        let mut ids: BTreeMap<Table, HashSet<&str>> = BTreeMap::new();
        for asset in assets {
            if asset.table == Table::Scenes && self.open_scene_name().is_some_and(|name| name == asset.id) {
                // This keeps a copy of it open.
                self.remove_record(asset);
            }
            ids.entry(asset.table).or_default().insert(&asset.id);
        }
        for (table, ids) in ids {
            self.remove_records(table, &ids);
        }
        self.drop_dead_links();
    }
}

fn still_used(references: &[Reference]) -> Error {
    const MAX_LISTED: usize = 5;
    let lines = references.iter().map(|reference| one_line(format_args!("{reference} ({})", reference.pointer)));
    let listed = list_some_with(lines, MAX_LISTED, "\n  ", "\n  ");
    Error::new(codes::STILL_USED, "nothing was removed, because it is still referred to")
        .with_remedy(format!("change these first, or force the removal:\n  {listed}"))
}
