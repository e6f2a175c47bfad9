//! Shipping equal assets once.
//!
//! Invariant: whatever the game could find by a name, it still finds by that name, and nothing that it could change
//! about one material shows on another.

use std::cell::LazyCell;
use std::collections::HashSet;

use awaken_core::{Json, JsonRef, Result};

use super::change::Change;
use super::game::Game;
use super::step::{Prepared, Step};
use super::unknown::has_unknown_code;
use crate::edit::dedupe::{Plan, Policy, TABLES};
use crate::graph::ReferenceGraph;
use crate::info::ClipInfo;
use crate::{AssetId, Document, Table};

/// Ships one of the assets that differ only in id and display name, as [`dedupe`](crate::ProjectBundle::dedupe) finds them.
///
/// An asset stays if it is to be kept, if anything mentions its id or its display name, or if it is a clip that an
/// Animator without a graph may play. So does the skeleton of such a clip. In a game with scripts all materials stay,
/// since tinting one must not tint another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MergeEqual {
    tables: &'static [Table],
}

impl Default for MergeEqual {
    fn default() -> MergeEqual {
        MergeEqual { tables: &TABLES }
    }
}

impl MergeEqual {
    /// For the meshes and skins that are equal only once they are welded and ordered.
    #[cfg(feature = "optimize")]
    pub(super) fn meshes_only() -> MergeEqual {
        MergeEqual { tables: &[Table::Meshes, Table::Skins] }
    }
}

impl Step for MergeEqual {
    fn name(&self) -> &'static str {
        "Merging equal assets"
    }

    fn tables(&self) -> &[Table] {
        self.tables
    }

    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>> {
        let graph = game.references();
        let policy = LazyCell::new(|| Pinned::of(game));
        let mut plan = Plan::new(game, &graph, &policy);
        for &table in self.tables {
            plan.add_table(table);
        }
        let merged = plan.deduped.merged;
        Ok(Box::new(move |asset, _| {
            Ok(Change { same_as: merged.get(asset).map(|survivor| survivor.id.clone()), ..Change::default() })
        }))
    }
}

/// The assets whose identity may matter to the game.
struct Pinned {
    /// Those that it may ask for by a name.
    named: HashSet<AssetId>,
    /// Those that must not stand for another either.
    isolated: HashSet<AssetId>,
}

impl Pinned {
    fn of(game: &Game<'_>) -> Pinned {
        let mentioned = mentioned_names(game);
        let may_tint = has_unknown_code(game);
        let mut pinned = Pinned { named: HashSet::new(), isolated: HashSet::new() };
        for table in named_tables() {
            for (id, record) in game.records(table) {
                let asset = AssetId::new(table, id);
                let is_named = game.is_kept(&asset)
                    || mentioned.contains(&asset)
                    || by_display_name(table, record).is_some_and(|name| mentioned.contains(&name));
                match table {
                    Table::Materials if is_named || may_tint => {
                        pinned.isolated.insert(asset.clone());
                    }
                    // A name picks among the clips of one skeleton, and another's may have the same names.
                    Table::Clips | Table::RigClips if is_named => {
                        let skeleton = ClipInfo::new(record).skeleton();
                        pinned.isolated.extend(skeleton.map(|id| AssetId::new(Table::Skeletons, id)));
                    }
                    _ => {}
                }
                if is_named {
                    pinned.named.insert(asset);
                }
            }
        }
        pinned
    }
}

/// Most games have no equal assets, and never need to know.
impl<F: FnOnce() -> Pinned> Policy for LazyCell<Pinned, F> {
    fn keeps(&self, asset: &AssetId) -> bool {
        self.named.contains(asset)
    }

    fn isolates(&self, asset: &AssetId) -> bool {
        self.isolated.contains(asset)
    }
}

/// What the game would mention or could play, if each display name were an id too.
fn mentioned_names(game: &Game<'_>) -> HashSet<AssetId> {
    let mut with_names = Document::clone(game);
    for table in named_tables() {
        for name in game.records(table).filter_map(|(_, record)| by_display_name(table, record)) {
            if !with_names.contains(&name) {
                // A table that has records takes another object.
                with_names.put_record(&name, Json::object([("name", Json::from(name.id.as_str()))])).ok();
            }
        }
    }
    let graph = ReferenceGraph::of(&with_names, game.context());
    let reach = graph.reach_all(&with_names);
    reach.references().filter(|reference| !reference.kind.is_certain()).map(|reference| reference.to.clone()).collect()
}

/// Rig clips are never merged, but a name of one pins its skeleton.
fn named_tables() -> impl Iterator<Item = Table> {
    TABLES.into_iter().chain([Table::RigClips])
}

fn by_display_name(table: Table, record: JsonRef<'_>) -> Option<AssetId> {
    let name = record.get("name")?.as_str().filter(|name| !name.is_empty())?;
    Some(AssetId::new(table, name))
}
