//! The graph itself: references by their referrers and by their targets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use awaken_core::Context;

use super::collect;
use super::groups::{Groups, GroupsBuilder};
use super::index::Index;
use super::reference::{Reference, Referrer};
use crate::{AssetId, Document, located};

/// Every reference of a project or ship file, as it was when the graph was made.
#[derive(Clone, Debug)]
pub struct ReferenceGraph {
    by_referrer: BTreeMap<Referrer, Vec<Edge>>,
    /// The references to one asset each, by referrer and then in document order.
    single: Vec<Reference>,
    /// Positions in `single`.
    by_target: OnceLock<HashMap<AssetId, Vec<usize>>>,
    groups: Groups,
}

#[derive(Clone, Copy, Debug)]
enum Edge {
    /// A position in `single`.
    Single(usize),
    /// The number of a use of a group.
    Group(usize),
}

/// The groups whose references one walk of the graph has been given.
#[derive(Default)]
pub(super) struct SeenGroups(HashSet<usize>);

impl ReferenceGraph {
    /// Finds the references. The context's registry says which fields of components are declared ones.
    pub fn of(document: &Document, context: &Context) -> ReferenceGraph {
        ReferenceGraph::with_only(|_| true, document, context)
    }

    /// What [`missing`](Self::missing) gives, without the memory of a whole graph.
    #[cfg(feature = "folder")]
    pub(crate) fn missing_in(document: &Document, context: &Context) -> Vec<Reference> {
        ReferenceGraph::with_only(|reference| reference.is_missing, document, context).missing().cloned().collect()
    }

    fn with_only(wanted: fn(&Reference) -> bool, document: &Document, context: &Context) -> ReferenceGraph {
        let _phase = context.phase("Finding references", 0);
        let index = Index::of(document);
        let records = located::records(document);
        let mut collected = collect::references(document, &records, &index, &context.registry, wanted);
        collected.sort_by(|a, b| a.0.cmp(&b.0));

        let mut by_referrer: BTreeMap<Referrer, Vec<Edge>> = BTreeMap::new();
        let mut single = Vec::with_capacity(collected.iter().map(|(_, references)| references.len()).sum());
        let mut groups = GroupsBuilder::new(&index, &records);
        for (referrer, references) in collected {
            let edges = by_referrer.entry(referrer).or_default();
            for (reference, selector) in references {
                if let Some(selector) = selector {
                    if let Some(usage) = groups.add_use(selector, reference) {
                        edges.push(Edge::Group(usage));
                    }
                } else {
                    edges.push(Edge::Single(single.len()));
                    single.push(reference);
                }
            }
        }
        ReferenceGraph { by_referrer, single, by_target: OnceLock::new(), groups: groups.built }
    }

    /// Every reference, by referrer and then in document order.
    ///
    /// A built name or an Animator gives one for each asset that it may mean, so there can be far more of them than the
    /// project has strings. The other methods do not go through them all.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.by_referrer.values().flatten().flat_map(|edge| self.references_of(*edge))
    }

    /// The references whose kind [is certain](super::ReferenceKind::is_certain), in the same order.
    pub fn certain(&self) -> impl Iterator<Item = &Reference> {
        self.single.iter().filter(|reference| reference.kind.is_certain())
    }

    /// What `referrer` refers to directly.
    pub fn references_from(&self, referrer: &Referrer) -> impl Iterator<Item = &Reference> + use<'_> {
        self.by_referrer.get(referrer).into_iter().flatten().flat_map(|edge| self.references_of(*edge))
    }

    /// As [`references_from`](Self::references_from), without those through a group that the walk has seen.
    pub(super) fn unseen_references_from(&self, referrer: &Referrer, seen: &mut SeenGroups) -> Vec<&Reference> {
        let mut references = Vec::new();
        for &edge in self.by_referrer.get(referrer).into_iter().flatten() {
            let is_new = match edge {
                Edge::Single(_) => true,
                Edge::Group(usage) => seen.0.insert(self.groups.group_of(usage)),
            };
            if is_new {
                references.extend(self.references_of(edge));
            }
        }
        references
    }

    fn references_of(&self, edge: Edge) -> &[Reference] {
        match edge {
            Edge::Single(position) => std::slice::from_ref(&self.single[position]),
            Edge::Group(usage) => self.groups.references_of(usage),
        }
    }

    /// What refers to `asset` directly: first what names it in full.
    pub fn references_to(&self, asset: &AssetId) -> impl Iterator<Item = &Reference> + use<'_> {
        let by_target = self.by_target.get_or_init(|| {
            let mut by_target: HashMap<AssetId, Vec<usize>> = HashMap::new();
            for (position, reference) in self.single.iter().enumerate() {
                by_target.entry(reference.to.clone()).or_default().push(position);
            }
            by_target
        });
        let single = by_target.get(asset).into_iter().flatten().map(|&position| &self.single[position]);
        single.chain(self.groups.references_to(asset))
    }

    /// The declared references whose target is absent, and the imports that load nothing.
    pub fn missing(&self) -> impl Iterator<Item = &Reference> {
        self.single.iter().filter(|reference| reference.is_missing)
    }

    /// The imports that lead to a script, those that only name types included.
    pub(crate) fn imports(&self) -> impl Iterator<Item = &Reference> {
        self.single.iter().filter(|reference| reference.import.is_some() && !reference.is_missing)
    }

    /// The open scene, the settings and the unknown keys, as far as they can refer to something.
    pub(crate) fn referrers_outside_tables(&self) -> impl Iterator<Item = &Referrer> {
        self.by_referrer.keys().filter(|referrer| referrer.asset().is_none())
    }
}
