//! Removing assets: those that nothing reaches, or those that the caller names.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use awaken_core::{Context, Diagnostic, Error, JsonRef, Outcome, Result};

use super::codes;
use crate::graph::{Reference, ReferenceGraph, Referrer};
use crate::{AssetId, Pattern, ProjectBundle, Table};

/// How to [`prune`](ProjectBundle::prune). Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PruneOptions {
    /// Assets that stay, with what they need, although nothing reaches them.
    pub keep: Vec<Pattern>,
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
            let message = format!("{reference}, which was removed; change the reference");
            Diagnostic::warning(codes::STILL_USED, message).at(&reference.pointer)
        })
    }
}

impl ProjectBundle {
    /// Removes the [imported assets](Table::is_prunable) that nothing else reaches, and returns them.
    ///
    /// Everything else is a root: the open scene, every scene, prefab, script and graph, the settings and unknown keys.
    /// A pattern to keep that selects nothing is an error, since a slip in it would cost the assets that it meant.
    pub fn prune(&mut self, options: &PruneOptions, context: &Context) -> Result<Outcome<Vec<AssetId>>> {
        if self.setting("package").and_then(JsonRef::as_bool) == Some(true) {
            let message = "this is a package, whose assets need no scene to use them; remove assets by name instead";
            return Err(Error::new(awaken_core::codes::WRONG_KIND, message));
        }
        let is_kept = |asset: &AssetId| options.keep.iter().any(|pattern| pattern.matches(asset));
        for pattern in options.keep.iter().filter(|pattern| !self.assets().any(|asset| pattern.matches(&asset))) {
            self.select(pattern)?;
        }
        let graph = ReferenceGraph::of(self, context);
        let rooted = self.assets().filter(|asset| !asset.table.is_prunable() || is_kept(asset)).map(Referrer::from);
        let reach = graph.reach(rooted.chain(graph.referrers_outside_tables().cloned()));

        let mut unreached: Vec<AssetId> = self.assets().filter(|asset| !reach.contains(asset)).collect();
        let meshes: BTreeSet<AssetId> = unreached.iter().filter_map(default_material_of).collect();
        self.remove_all(unreached.iter().chain(&meshes));
        unreached.retain(|asset| !meshes.contains(asset));
        let notes = Vec::from_iter(self.pinned_note().filter(|_| !unreached.is_empty()));
        Ok(Outcome::new(unreached, notes))
    }

    /// Removes assets, unless something that stays refers to one or mentions it.
    ///
    /// A mesh takes its entry in `meshMaterials` along. An open scene stays open, as a copy.
    pub fn remove_assets(&mut self, assets: &[AssetId], options: &RemoveOptions, context: &Context) -> Result<Removed> {
        assets.iter().try_for_each(|asset| self.require(asset).map(drop))?;
        let with_meshes: BTreeSet<AssetId> = assets.iter().filter_map(default_material_of).collect();
        let going: BTreeSet<&AssetId> = assets.iter().chain(&with_meshes).collect();
        let open = self.open_scene_name().map(|name| AssetId::new(Table::Scenes, name));
        let stays = |referrer: &Referrer| match referrer {
            Referrer::Asset(asset) => !going.contains(asset) || Some(asset) == open.as_ref(),
            Referrer::Setting(key) => key != "sceneRef",
            Referrer::OpenScene => true,
        };
        let breaks = |reference: &&Reference| reference.to.table != Table::MeshMaterials && stays(&reference.from);
        let graph = ReferenceGraph::of(self, context);
        let unresolved: Vec<Reference> =
            going.iter().flat_map(|asset| graph.references_to(asset)).filter(breaks).cloned().collect();
        if !options.force && !unresolved.is_empty() {
            return Err(still_used(&unresolved));
        }
        self.remove_all(going.iter().copied());
        let assets = going.into_iter().filter(|asset| !with_meshes.contains(asset)).cloned().collect();
        Ok(Removed { assets, unresolved })
    }

    /// One pass over each table, since removing a record shifts all that follow it.
    fn remove_all<'a>(&mut self, assets: impl Iterator<Item = &'a AssetId>) {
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
    }

    fn pinned_note(&self) -> Option<Diagnostic> {
        let message = "the blob is pinned, so the removed bytes stay in the file; save it once in the editor";
        self.pinned().map(|_| Diagnostic::info(crate::codes::PINNED_BLOB, message))
    }
}

fn default_material_of(asset: &AssetId) -> Option<AssetId> {
    (asset.table == Table::Meshes).then(|| AssetId::new(Table::MeshMaterials, &asset.id))
}

fn still_used(references: &[Reference]) -> Error {
    const MOST_LISTED: usize = 5;
    let line =
        |reference: &Reference| format!("\n  {}", format!("{reference} ({})", reference.pointer).replace('\n', r"\n"));
    let mut listed: String = references.iter().take(MOST_LISTED).map(line).collect();
    if let more @ 1.. = references.len().saturating_sub(MOST_LISTED) {
        listed += &format!("\n  and {more} more");
    }
    let cause = "nothing was removed, because it is still referred to; change these first, or force the removal:";
    Error::new(codes::STILL_USED, format!("{cause}{listed}"))
}
