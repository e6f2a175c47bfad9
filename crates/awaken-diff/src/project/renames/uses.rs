//! What became of the references to an asset.

use foldhash::{HashMap, HashSet};

use crate::assets::graph::ReferenceGraph;
use crate::assets::{AssetId, ProjectBundle};
use crate::core::Context;
use crate::core::json::Place;
use crate::project::new_references::is_shared;
use crate::value::hash;

/// Compares the places that both versions have.
#[derive(Default)]
pub(super) struct Uses {
    /// The assets that some place still names.
    stayed: HashSet<AssetId>,
    /// For each asset that some place no longer names, those of such places that name something newly.
    left: HashMap<AssetId, HashSet<u64>>,
    /// For each id, the places that name it newly.
    arrived: HashMap<String, HashSet<u64>>,
}

impl Uses {
    pub(super) fn between(old: &ProjectBundle, new: &ProjectBundle, context: &Context) -> Uses {
        let mut uses = Uses::default();
        let after = targets_by_place(new, context);
        for (place, before) in targets_by_place(old, context) {
            let Some(after) = after.get(&place) else { continue };
            for target in after.difference(&before) {
                uses.arrived.entry(target.id.clone()).or_default().insert(place);
            }
            let has_arrivals = !after.is_subset(&before);
            for target in &before {
                if after.contains(target) {
                    uses.stayed.insert(target.clone());
                } else if has_arrivals {
                    uses.left.entry(target.clone()).or_default().insert(place);
                }
            }
        }
        uses
    }

    pub(super) fn have_stayed(&self, asset: &AssetId) -> bool {
        self.stayed.contains(asset)
    }

    pub(super) fn have_moved(&self, asset: &AssetId) -> bool {
        self.left.contains_key(asset)
    }

    pub(super) fn have_moved_to(&self, asset: &AssetId, id: &str) -> bool {
        self.left.get(asset).zip(self.arrived.get(id)).is_some_and(|(left, arrived)| !left.is_disjoint(arrived))
    }
}

/// A place is told by names alone, so that it survives renumbering. Namesakes, and the items of a list, share one.
fn targets_by_place(project: &ProjectBundle, context: &Context) -> HashMap<u64, HashSet<AssetId>> {
    let mut targets = HashMap::<_, HashSet<_>>::default();
    for reference in ReferenceGraph::of(project, context).certain().filter(|it| is_shared(it)) {
        let keys: Vec<_> = Place::segments(&reference.pointer).filter(|key| key.parse::<usize>().is_err()).collect();
        let place = hash((&reference.from, &reference.entity, keys, reference.to.table));
        targets.entry(place).or_default().insert(reference.to.clone());
    }
    targets
}
