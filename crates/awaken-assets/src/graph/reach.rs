//! What some roots lead to, and by which way.

use std::collections::BTreeMap;

use super::{Reference, ReferenceGraph, Referrer, SeenGroups};
use crate::AssetId;
use crate::round_trip::Places;

/// The part of a [`ReferenceGraph`] that its roots lead to.
#[derive(Clone, Debug)]
pub struct Reach<'a> {
    graph: &'a ReferenceGraph,
    /// The reference that first led to each referrer; none for a root.
    ways: BTreeMap<Referrer, Option<&'a Reference>>,
    /// The places whose references do not count.
    ignored: Places,
}

impl<'a> Reach<'a> {
    pub(super) fn of(
        graph: &'a ReferenceGraph,
        roots: impl Iterator<Item = Referrer>,
        admits: impl Fn(&AssetId) -> bool,
    ) -> Reach<'a> {
        Reach::without(graph, roots, admits, Places::default())
    }

    /// Breadth first, so that each way is a shortest one.
    pub(crate) fn without(
        graph: &'a ReferenceGraph,
        roots: impl Iterator<Item = Referrer>,
        admits: impl Fn(&AssetId) -> bool,
        ignored: Places,
    ) -> Reach<'a> {
        let mut ways = BTreeMap::new();
        let mut seen = SeenGroups::default();
        let mut level: Vec<(Referrer, Option<&Reference>)> = roots.map(|root| (root, None)).collect();
        while !level.is_empty() {
            for (referrer, way) in std::mem::take(&mut level) {
                if ways.contains_key(&referrer) || !referrer.asset().is_none_or(&admits) {
                    continue;
                }
                let onward = graph.unseen_references_from(&referrer, &mut seen).into_iter();
                let onward = onward.filter(|reference| !reference.is_missing && !ignored.covers(&reference.pointer));
                level.extend(onward.map(|reference| ((&reference.to).into(), Some(reference))));
                ways.insert(referrer, way);
            }
        }
        Reach { graph, ways, ignored }
    }

    /// Whether `asset` is a root, or a root leads to it.
    pub fn contains(&self, asset: &AssetId) -> bool {
        self.ways.contains_key(&asset.into())
    }

    /// The assets, roots included, by table and id.
    pub fn assets(&self) -> impl Iterator<Item = &AssetId> {
        self.ways.keys().filter_map(Referrer::asset)
    }

    /// Every reference that is held by something reached. Of the places that build the same name, or that may play the
    /// same clips, only the first is given.
    pub fn references(&self) -> impl Iterator<Item = &'a Reference> {
        let mut seen = SeenGroups::default();
        let held = self.ways.keys().flat_map(move |referrer| self.graph.unseen_references_from(referrer, &mut seen));
        held.filter(|reference| !self.ignored.covers(&reference.pointer))
    }

    /// Those of its [`references`](Self::references) whose target is absent.
    pub fn missing(&self) -> impl Iterator<Item = &'a Reference> {
        self.references().filter(|reference| reference.is_missing)
    }

    /// The end of [`chain`](Self::chain), without the cost of the rest.
    pub fn last_step(&self, asset: &AssetId) -> Option<&'a Reference> {
        *self.ways.get(&asset.into())?
    }

    /// A shortest way from a root to `asset`: empty for a root, and `None` when it is not reached.
    pub fn chain(&self, asset: &AssetId) -> Option<Vec<&'a Reference>> {
        let last = *self.ways.get(&asset.into())?;
        let mut chain: Vec<&Reference> = std::iter::successors(last, |step| *self.ways.get(&step.from)?).collect();
        chain.reverse();
        Some(chain)
    }
}
