//! Which script a reference means, remembered while assets are renamed and placed.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::graph::{Reference, ReferenceGraph, Referrer};
use awaken_assets::{AssetId, Table};

use super::rewrite::pointer_in_holder;

/// A certain reference to a script, which is still recognised after its holder has moved or been rewritten.
#[derive(Clone, Debug)]
pub(super) struct Binding {
    pub(super) reference: Reference,
    /// How many such references come before it in the same string, which is a source.
    ordinal: usize,
}

impl Binding {
    /// Every such reference of the graph, even one whose script is missing.
    pub(super) fn all(graph: &ReferenceGraph) -> Vec<Binding> {
        let mut bindings: Vec<Binding> = Vec::new();
        for reference in graph.certain().filter(|reference| reference.to.table == Table::Scripts) {
            let previous = bindings.last().filter(|last| last.reference.pointer == reference.pointer);
            bindings.push(Binding { reference: reference.clone(), ordinal: previous.map_or(0, |it| it.ordinal + 1) });
        }
        bindings
    }

    fn site(&self) -> (&Referrer, &str, usize) {
        (&self.reference.from, pointer_in_holder(&self.reference), self.ordinal)
    }

    pub(super) fn user(&self) -> Option<&AssetId> {
        self.reference.from.asset()
    }

    /// Follows the script, and the asset that holds the reference, to their new ids.
    pub(super) fn follow(&mut self, new_ids: &BTreeMap<&AssetId, &String>) {
        if let Some(&id) = new_ids.get(&self.reference.to) {
            self.reference.to.id.clone_from(id);
        }
        if let Referrer::Asset(user) = &mut self.reference.from
            && let Some(&id) = new_ids.get(&*user)
        {
            user.id.clone_from(id);
        }
    }
}

/// Each of the `found` references that does not lead where one of the `expected` at its site does, with that script.
pub(super) fn misdirected<'a>(expected: &'a [Binding], found: &'a [Binding]) -> Vec<(&'a Reference, &'a AssetId)> {
    let targets: HashMap<_, _> = expected.iter().map(|binding| (binding.site(), &binding.reference.to)).collect();
    let pairs = found.iter().filter_map(|binding| Some((&binding.reference, *targets.get(&binding.site())?)));
    pairs.filter(|(reference, target)| reference.is_missing || reference.to != **target).collect()
}
