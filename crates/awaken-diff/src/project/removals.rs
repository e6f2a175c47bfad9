//! Assets that one side removed while the other still, or newly, needs them.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::assets::graph::{Reference, ReferenceGraph, Referrer};
use crate::assets::{AssetId, ProjectBundle};
use crate::conflict::ConflictKind;
use crate::core::{Context, Json, Result};
use crate::location::Location;
use crate::member::is_personal;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};

pub(super) struct Removals<'a> {
    projects: Three<&'a ProjectBundle>,
    context: &'a Context,
    /// Each is made only if a removal asks for it.
    graphs: Three<OnceCell<ReferenceGraph>>,
    /// The assets whose removal lost a conflict, each with the side that has it.
    kept: Vec<(AssetId, Side)>,
    /// The winner of each conflict over a removal, by each name that the asset has.
    pub(super) winners: HashMap<AssetId, Side>,
}

impl<'a> Removals<'a> {
    pub(super) fn new(projects: Three<&'a ProjectBundle>, context: &'a Context) -> Removals<'a> {
        Removals { projects, context, graphs: Three::default(), kept: Vec::new(), winners: HashMap::default() }
    }

    fn graph(&self, side: Side) -> &ReferenceGraph {
        self.graphs.side(side).get_or_init(|| ReferenceGraph::of(self.projects.side(side), self.context))
    }

    /// The record that stays of an asset which `remover` removed and the other side did not change: none, unless that
    /// side newly refers to it and wins the conflict.
    pub(super) fn contest(
        &self,
        asset: &AssetId,
        remover: Side,
        location: &Location,
        resolver: &mut ConflictResolver<'_>,
    ) -> Option<Json> {
        let keeper = remover.other();
        let place = self.new_reference(asset, keeper)?.place();
        let records = self.projects.map(|project| project.record(asset).map(Json::from));
        let reason = format!("{remover} removed it and {keeper} newly refers to it ({place})");
        let winner = resolver.decide(ConflictKind::RemovedUsed, location, &reason, records.clone());
        records.side(winner).clone()
    }

    /// The first reference to `asset` on `side` beyond as many as its holder had in the base.
    fn new_reference(&self, asset: &AssetId, side: Side) -> Option<&Reference> {
        let counts = |it: &&Reference| !matches!(&it.from, Referrer::Setting(key) if is_personal(key));
        let references: Vec<_> = self.graph(side).references_to(asset).filter(counts).collect();
        if references.is_empty() {
            return None;
        }
        let base = self.graphs.base.get_or_init(|| ReferenceGraph::of(self.projects.base, self.context));
        let mut in_base = HashMap::<_, usize>::default();
        for known in base.references_to(asset) {
            *in_base.entry((&known.from, &known.entity)).or_default() += 1;
        }
        for reference in references {
            match in_base.get_mut(&(&reference.from, &reference.entity)) {
                Some(left) if *left > 0 => *left -= 1,
                _ => return Some(reference),
            }
        }
        None
    }

    /// Notes the outcome of a conflict over an asset that `remover` removed.
    pub(super) fn note_contest(&mut self, asset: AssetId, remover: Side, is_kept: bool) {
        let keeper = remover.other();
        let winner = if is_kept { keeper } else { remover };
        let alias = self.projects.side(keeper).record(&asset).and_then(|record| asset.alias(record));
        for name in alias.into_iter().chain(asset.owner()) {
            self.winners.entry(name).or_insert(winner);
        }
        self.winners.insert(asset.clone(), winner);
        if is_kept {
            self.kept.push((asset, keeper));
        }
    }

    /// Brings back what the kept assets need and went with them, as a material's textures do.
    pub(super) fn restore_dependencies(&self, merged: &mut ProjectBundle) -> Result<()> {
        for side in Side::BOTH {
            let roots: Vec<_> =
                self.kept.iter().filter(|(_, keeper)| *keeper == side).map(|(asset, _)| asset).collect();
            if roots.is_empty() {
                continue;
            }
            for needed in self.graph(side).reach(roots).assets() {
                if !merged.contains(needed)
                    && let Some(record) = self.projects.side(side).record(needed)
                {
                    merged.set_record(needed, record.to_json())?;
                }
            }
        }
        Ok(())
    }
}
