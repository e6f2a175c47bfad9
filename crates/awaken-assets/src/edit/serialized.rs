//! The JSON of what an edit did, with the keys of the command's `--json`.

use std::collections::BTreeSet;

use awaken_core::internal::serialize_as;
use serde::Serialize;

use super::dedupe::Deduped;
use super::place::Placed;
use super::remove::Removed;
use super::rename::Renamed;
use super::replace::Replaced;
use super::select::EntityName;
use crate::AssetId;
use crate::graph::Reference;

serialize_as!(Renamed => RenamedJson);
serialize_as!(Removed => RemovedJson);
serialize_as!(Replaced => ReplacedJson);
serialize_as!(Deduped => DedupedJson);
serialize_as!(Placed => PlacedJson);

/// What the JSON of every edit of a project's assets has.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AssetChanges {
    /// The ids that are new to the project.
    pub added: Vec<AssetId>,
    /// The assets that others replaced.
    pub replaced: Vec<AssetId>,
    /// The assets that might have gone, and stay.
    pub kept: Vec<AssetId>,
    /// The ids that are gone.
    pub removed: Vec<AssetId>,
    /// The assets whose references or mentions are left for a person to look at.
    pub unresolved: Vec<AssetId>,
}

/// An id that became another.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NewId {
    /// The id before.
    pub from: AssetId,
    /// The id after.
    pub to: AssetId,
}

impl NewId {
    /// Copies both ids.
    pub fn new(from: &AssetId, to: &AssetId) -> NewId {
        NewId { from: from.clone(), to: to.clone() }
    }
}

/// What a rename did, and what it could not do.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "Renamed")]
struct RenamedJson<'a> {
    #[serde(flatten)]
    assets: AssetChanges,
    /// The mentions of the old id. They may mean something else, so they are left for a person to change.
    mentions: &'a [Reference],
}

impl<'a> RenamedJson<'a> {
    fn new(Renamed { ids, mentions, .. }: &'a Renamed) -> Self {
        let (removed, added) = ids.iter().cloned().unzip();
        let assets = AssetChanges { added, removed, unresolved: targets(mentions), ..AssetChanges::default() };
        RenamedJson { assets, mentions }
    }
}

/// What a removal of assets did.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "Removed")]
struct RemovedJson<'a> {
    #[serde(flatten)]
    assets: AssetChanges,
    /// What still refers to the assets that are gone.
    references: &'a [Reference],
}

impl<'a> RemovedJson<'a> {
    fn new(Removed { assets, unresolved: references }: &'a Removed) -> Self {
        let unresolved = targets(references);
        let assets = AssetChanges { removed: assets.clone(), unresolved, ..AssetChanges::default() };
        RemovedJson { assets, references }
    }
}

/// What replacing an asset did, and what it could not do.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "Replaced")]
struct ReplacedJson<'a> {
    #[serde(flatten)]
    assets: AssetChanges,
    /// What still leads to the old asset: its mentions, and what the new asset itself needs of it.
    mentions: &'a [Reference],
}

impl<'a> ReplacedJson<'a> {
    fn new(Replaced { old, is_kept, is_removed, mentions, .. }: &'a Replaced) -> Self {
        let old_if = |applies: bool| old.iter().filter(|_| applies).cloned().collect();
        let assets = AssetChanges {
            added: Vec::new(),
            replaced: old_if(true),
            kept: old_if(*is_kept),
            removed: old_if(*is_removed),
            unresolved: targets(mentions),
        };
        ReplacedJson { assets, mentions }
    }
}

/// What making equal assets one did, and what it could not do.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "Deduped")]
struct DedupedJson<'a> {
    #[serde(flatten)]
    assets: AssetChanges,
    /// Each asset that is gone, with the one that took its place.
    merged: Vec<NewId>,
    /// The mentions for which an asset stays. Of the places that build one name, only the first is given.
    mentions: &'a [Reference],
}

impl<'a> DedupedJson<'a> {
    fn new(Deduped { merged, kept, mentions, .. }: &'a Deduped) -> Self {
        let assets = AssetChanges {
            kept: each_once(merged.values().chain(kept)),
            removed: merged.keys().cloned().collect(),
            unresolved: targets(mentions),
            ..AssetChanges::default()
        };
        DedupedJson { assets, merged: merged.iter().map(|(from, to)| NewId::new(from, to)).collect(), mentions }
    }
}

/// What was added to scenes.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename = "Placed")]
struct PlacedJson<'a> {
    /// The root of each placement, in their order.
    placed: &'a [EntityName],
}

impl<'a> PlacedJson<'a> {
    fn new(placed: &'a Placed) -> Self {
        PlacedJson { placed: &placed.roots }
    }
}

fn targets(references: &[Reference]) -> Vec<AssetId> {
    each_once(references.iter().map(|reference| &reference.to))
}

fn each_once<'a>(assets: impl Iterator<Item = &'a AssetId>) -> Vec<AssetId> {
    assets.collect::<BTreeSet<_>>().into_iter().cloned().collect()
}
