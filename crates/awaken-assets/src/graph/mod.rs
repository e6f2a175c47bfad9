//! Who refers to which asset: the one graph behind shipping, pruning, renaming, validation and packages.
//!
//! A *declared* reference is a field that is known to hold an asset's id, and an *import* is a path that a script
//! loads. A *mention* is any other string that equals an id: in unknown data, in a script's `params`, or in its source.
//! Every [kind](ReferenceKind) keeps its target; only the first two can be missing.
//!
//! ```
//! use awaken_assets::graph::ReferenceGraph;
//! use awaken_assets::records::Material;
//! use awaken_assets::{ProjectBundle, core::Context};
//!
//! let mut project = ProjectBundle::new();
//! project.insert("oak", &Material { albedo: "wood".into(), ..Material::default() })?;
//!
//! let graph = ReferenceGraph::of(&project, &Context::default());
//! let missing: Vec<String> = graph.missing().map(ToString::to_string).collect();
//! assert_eq!(missing, ["materials:oak, albedo needs textures:wood"]);
//! # Ok::<(), awaken_assets::Error>(())
//! ```

mod collect;
pub(crate) mod defaults;
mod groups;
mod index;
pub(crate) mod modules;
mod reach;
mod reference;
pub(crate) mod script;
pub(crate) mod stored;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::OnceLock;

use awaken_core::{Context, Diagnostic, did_you_mean};
pub(crate) use index::Index;
pub use index::is_built_in;
pub use reach::Reach;
pub(crate) use reference::ImportPath;
pub use reference::{Reference, ReferenceKind, Referrer};

use self::groups::{Groups, GroupsBuilder};
use crate::validate::codes;
use crate::{AssetId, Document, Table};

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
struct SeenGroups(HashSet<usize>);

impl ReferenceGraph {
    /// Finds the references. The context's registry says which fields of components are declared ones.
    pub fn of(document: &Document, context: &Context) -> ReferenceGraph {
        let _phase = context.phase("Finding references", 0);
        let (index, records) = (Index::of(document), stored::records(document));
        let mut collected = collect::references(document, &records, &index, &context.registry);
        collected.sort_by(|a, b| a.0.cmp(&b.0));

        let mut by_referrer: BTreeMap<Referrer, Vec<Edge>> = BTreeMap::new();
        let mut single = Vec::with_capacity(collected.iter().map(|(_, references)| references.len()).sum());
        let mut groups = GroupsBuilder::new(&index, &records);
        for (referrer, references) in collected {
            let edges = by_referrer.entry(referrer).or_default();
            for (reference, selector) in references {
                if let Some(selector) = selector {
                    edges.extend(groups.add_use(selector, reference).map(Edge::Group));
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

    /// The references whose kind [is certain](ReferenceKind::is_certain), in the same order.
    pub fn certain(&self) -> impl Iterator<Item = &Reference> {
        self.single.iter().filter(|reference| reference.kind.is_certain())
    }

    /// What `referrer` refers to directly.
    pub fn references_from(&self, referrer: &Referrer) -> impl Iterator<Item = &Reference> + use<'_> {
        self.by_referrer.get(referrer).into_iter().flatten().flat_map(|edge| self.references_of(*edge))
    }

    /// As [`references_from`](Self::references_from), without those through a group that the walk has seen.
    fn unseen_references_from(&self, referrer: &Referrer, seen: &mut SeenGroups) -> Vec<&Reference> {
        let mut references = Vec::new();
        for &edge in self.by_referrer.get(referrer).into_iter().flatten() {
            if !matches!(edge, Edge::Group(usage) if !seen.0.insert(self.groups.group_of(usage))) {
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

    /// The roots, and everything that they lead to.
    pub fn reach(&self, roots: impl IntoIterator<Item = impl Into<Referrer>>) -> Reach<'_> {
        self.reach_within(roots, |_| true)
    }

    /// As [`reach`](Self::reach), without entering the assets that `admits` refuses.
    pub fn reach_within(
        &self,
        roots: impl IntoIterator<Item = impl Into<Referrer>>,
        admits: impl Fn(&AssetId) -> bool,
    ) -> Reach<'_> {
        Reach::of(self, roots.into_iter().map(Into::into), admits)
    }

    /// The open scene, the settings and the unknown keys, as far as they can refer to something.
    pub(crate) fn referrers_outside_tables(&self) -> impl Iterator<Item = &Referrer> {
        self.by_referrer.keys().filter(|referrer| referrer.asset().is_none())
    }
}

/// An error for each of the `missing` references of `document`, with the nearest ids that it has.
pub(crate) fn report_missing<'a>(
    document: &Document,
    missing: impl Iterator<Item = &'a Reference>,
) -> impl Iterator<Item = Diagnostic> {
    /// Each is compared with every id of its table, and nobody reads more.
    const MAX_HINTS: usize = 200;
    let mut hints: BTreeMap<&AssetId, String> = BTreeMap::new();
    missing.map(move |reference| {
        let AssetId { table, id } = &reference.to;
        let wants_hint = hints.len() < MAX_HINTS;
        let known = document.records(*table).map(|(id, _)| id).take_while(|_| wants_hint);
        let hint = hints.entry(&reference.to).or_insert_with(|| did_you_mean(id, known));
        let code = if *table == Table::Scenes { codes::MISSING_SCENE } else { codes::MISSING_ASSET };
        let message = match reference.import.as_ref().map(|import| &import.obstacle) {
            Some(Some(obstacle)) => format!("{reference}, {obstacle}"),
            Some(None) => {
                let remedy = "add a script with that id, correct the path, or for types alone write `import type`";
                format!("{reference}, which is not there; {remedy}{hint}")
            }
            None => format!("{reference}, which is not there; add it, or change the reference{hint}"),
        };
        Diagnostic::error(code, message).at(&reference.pointer)
    })
}
