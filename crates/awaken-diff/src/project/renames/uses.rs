//! What became of the references to an asset.

use foldhash::{HashMap, HashSet};

use crate::assets::graph::{ReferenceGraph, Referrer};
use crate::assets::{AssetId, ProjectBundle};
use crate::core::Context;
use crate::core::json::Place;
use crate::member::is_personal;
use crate::value::hash;

/// Compares the places that both versions have.
#[derive(Default)]
pub(super) struct Uses {
    /// The assets that some place still names.
    stayed: HashSet<AssetId>,
    /// For each asset that some place no longer names, the ids that such places name newly.
    moved: HashMap<AssetId, HashSet<String>>,
}

impl Uses {
    pub(super) fn between(old: &ProjectBundle, new: &ProjectBundle, context: &Context) -> Uses {
        let mut uses = Uses::default();
        let after = targets_by_place(new, context);
        for (place, before) in targets_by_place(old, context) {
            let Some(after) = after.get(&place) else { continue };
            let arrived: Vec<_> = after.difference(&before).collect();
            for target in &before {
                if after.contains(target) {
                    uses.stayed.insert(target.clone());
                } else if !arrived.is_empty() {
                    uses.moved.entry(target.clone()).or_default().extend(arrived.iter().map(|new| new.id.clone()));
                }
            }
        }
        uses
    }

    pub(super) fn have_stayed(&self, asset: &AssetId) -> bool {
        self.stayed.contains(asset)
    }

    pub(super) fn have_moved(&self, asset: &AssetId) -> bool {
        self.moved.contains_key(asset)
    }

    pub(super) fn have_moved_to(&self, asset: &AssetId, id: &str) -> bool {
        self.moved.get(asset).is_some_and(|ids| ids.contains(id))
    }
}

/// A place is told by names alone, so that it survives renumbering. Namesakes, and the items of a list, share one.
fn targets_by_place(project: &ProjectBundle, context: &Context) -> HashMap<u64, HashSet<AssetId>> {
    let mut targets = HashMap::<_, HashSet<_>>::default();
    for reference in ReferenceGraph::of(project, context).certain() {
        if matches!(&reference.from, Referrer::Setting(key) if is_personal(key)) {
            continue;
        }
        let keys: Vec<_> = Place::segments(&reference.pointer).filter(|key| key.parse::<usize>().is_err()).collect();
        let place = hash((&reference.from, &reference.entity, keys, reference.to.table));
        targets.entry(place).or_default().insert(reference.to.clone());
    }
    targets
}
