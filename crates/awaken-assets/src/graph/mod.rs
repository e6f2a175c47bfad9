//! Who refers to which asset: the one graph behind shipping, pruning, renaming, validation and packages.
//!
//! A *declared* reference is a field that is known to hold an asset's id. A *mention* is any other string that equals
//! an id: in unknown data, in a script's `params`, or in its source. Both keep their target; only the first can be
//! missing.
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
mod index;
mod literals;
mod reach;
mod reference;
pub(crate) mod stored;

use std::collections::BTreeMap;

use awaken_core::{Context, Diagnostic, did_you_mean};
pub(crate) use index::Index;
pub use index::is_built_in;
pub use reach::Reach;
pub use reference::{Reference, ReferenceKind, Referrer};

use crate::validate::codes;
use crate::{AssetId, Document, Table};

/// Every reference of a project or ship file, as it was when the graph was made.
#[derive(Clone, Debug)]
pub struct ReferenceGraph {
    by_referrer: BTreeMap<Referrer, Vec<Reference>>,
}

impl ReferenceGraph {
    /// Finds the references. The context's registry says which fields of components are declared ones.
    pub fn of(document: &Document, context: &Context) -> ReferenceGraph {
        let _phase = context.phase("Finding references", 0);
        let mut by_referrer: BTreeMap<Referrer, Vec<Reference>> = BTreeMap::new();
        for (referrer, mut references) in collect::references(document, &context.registry) {
            by_referrer.entry(referrer).or_default().append(&mut references);
        }
        ReferenceGraph { by_referrer }
    }

    /// Every reference, by referrer and then in document order.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.by_referrer.values().flatten()
    }

    /// What `referrer` refers to directly.
    pub fn references_from(&self, referrer: &Referrer) -> impl Iterator<Item = &Reference> + use<'_> {
        self.by_referrer.get(referrer).into_iter().flatten()
    }

    /// What refers to `asset` directly.
    pub fn references_to(&self, asset: &AssetId) -> impl Iterator<Item = &Reference> + use<'_> {
        let asset = asset.clone();
        self.references().filter(move |reference| reference.to == asset)
    }

    /// The declared references whose target is absent.
    pub fn missing(&self) -> impl Iterator<Item = &Reference> {
        self.references().filter(|reference| reference.is_missing)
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
    const MOST_HINTS: usize = 200;
    let mut hints: BTreeMap<&AssetId, String> = BTreeMap::new();
    missing.map(move |reference| {
        let AssetId { table, id } = &reference.to;
        let wants_hint = hints.len() < MOST_HINTS;
        let known = document.records(*table).map(|(id, _)| id).take_while(|_| wants_hint);
        let hint = hints.entry(&reference.to).or_insert_with(|| did_you_mean(id, known));
        let code = if *table == Table::Scenes { codes::MISSING_SCENE } else { codes::MISSING_ASSET };
        let message = format!("{reference}, which is not there; add it, or change the reference{hint}");
        Diagnostic::error(code, message).at(&reference.pointer)
    })
}
