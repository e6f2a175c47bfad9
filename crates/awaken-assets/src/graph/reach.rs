//! What some roots lead to, and by which path.

use std::collections::{BTreeMap, VecDeque};

use super::edges::{ReferenceGraph, SeenGroups};
use super::reference::{Reference, Referrer};
use crate::round_trip::RoundTripData;
use crate::{AssetId, Document};

/// The part of a [`ReferenceGraph`] that its roots lead to.
#[derive(Clone, Debug)]
pub struct Reach<'a> {
    graph: &'a ReferenceGraph,
    /// The reference that first led to each referrer; none for a root.
    last_steps: BTreeMap<Referrer, Option<&'a Reference>>,
    /// The places whose references do not count.
    ignored: RoundTripData,
}

impl ReferenceGraph {
    /// All of `document`. A reach goes through each set of assets once, however many places refer to it.
    pub(crate) fn reach_all(&self, document: &Document) -> Reach<'_> {
        self.reach(document.assets().map(Referrer::from).chain(self.referrers_outside_tables().cloned()))
    }

    /// The roots, and everything that they lead to.
    pub fn reach(&self, roots: impl IntoIterator<Item = impl Into<Referrer>>) -> Reach<'_> {
        Reach::search(self, roots.into_iter().map(Into::into), |_| true, RoundTripData::default())
    }
}

impl<'a> Reach<'a> {
    /// Breadth first, so that each path is a shortest one. It does not enter the assets that `admits` refuses.
    pub(crate) fn search(
        graph: &'a ReferenceGraph,
        roots: impl Iterator<Item = Referrer>,
        admits: impl Fn(&AssetId) -> bool,
        ignored: RoundTripData,
    ) -> Reach<'a> {
        let mut last_steps = BTreeMap::new();
        let mut seen = SeenGroups::default();
        let mut queue: VecDeque<(Referrer, Option<&Reference>)> = roots.map(|root| (root, None)).collect();
        while let Some((referrer, last_step)) = queue.pop_front() {
            if last_steps.contains_key(&referrer) || referrer.asset().is_some_and(|asset| !admits(asset)) {
                continue;
            }
            for reference in graph.unseen_references_from(&referrer, &mut seen) {
                if !reference.is_missing && !ignored.covers(&reference.pointer) {
                    queue.push_back(((&reference.to).into(), Some(reference)));
                }
            }
            last_steps.insert(referrer, last_step);
        }
        Reach { graph, last_steps, ignored }
    }

    pub(crate) fn graph(&self) -> &'a ReferenceGraph {
        self.graph
    }

    /// Whether `asset` is a root, or a root leads to it.
    pub fn contains(&self, asset: &AssetId) -> bool {
        self.last_steps.contains_key(&asset.into())
    }

    /// The assets, roots included, by table and id.
    pub fn assets(&self) -> impl Iterator<Item = &AssetId> {
        self.last_steps.keys().filter_map(Referrer::asset)
    }

    /// Every reference that is held by something reached. Of the places that build the same name, or that may play the
    /// same clips, only the first is given.
    pub fn references(&self) -> impl Iterator<Item = &'a Reference> {
        let mut seen = SeenGroups::default();
        let held =
            self.last_steps.keys().flat_map(move |referrer| self.graph.unseen_references_from(referrer, &mut seen));
        held.filter(|reference| !self.ignored.covers(&reference.pointer))
    }

    /// Those of its [`references`](Self::references) whose target is absent.
    pub fn missing(&self) -> impl Iterator<Item = &'a Reference> {
        self.references().filter(|reference| reference.is_missing)
    }

    /// The end of [`chain`](Self::chain), without the cost of the rest.
    pub fn last_step(&self, asset: &AssetId) -> Option<&'a Reference> {
        *self.last_steps.get(&asset.into())?
    }

    /// A shortest path from a root to `asset`: empty for a root, and `None` when it is not reached.
    pub fn chain(&self, asset: &AssetId) -> Option<Vec<&'a Reference>> {
        let last = *self.last_steps.get(&asset.into())?;
        let mut chain: Vec<&Reference> =
            std::iter::successors(last, |step| *self.last_steps.get(&step.from)?).collect();
        chain.reverse();
        Some(chain)
    }
}
