//! Assets that one side removed while the other still, or newly, needs them.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::PERSONAL_KEYS;
use crate::assets::graph::{Reference, ReferenceGraph, Referrer};
use crate::assets::{AssetId, ProjectBundle};
use crate::conflict::{Referee, Side, Three};
use crate::core::{Context, Json, Result};
use crate::location::Location;

pub(super) struct Removals<'a> {
    projects: Three<&'a ProjectBundle>,
    context: &'a Context,
    /// Each is made only if a removal asks for it.
    graphs: Three<OnceCell<ReferenceGraph>>,
    /// The assets whose removal lost a conflict, each with the side that has it.
    kept: Vec<(AssetId, Side)>,
}

impl<'a> Removals<'a> {
    pub(super) fn new(projects: Three<&'a ProjectBundle>, context: &'a Context) -> Removals<'a> {
        Removals { projects, context, graphs: Three::default(), kept: Vec::new() }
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
        referee: &mut Referee<'_>,
    ) -> Option<Json> {
        let keeper = remover.other();
        let place = self.new_reference(asset, keeper)?.place();
        let records = self.projects.map(|project| project.record(asset).map(Json::from));
        let reason = format!("{remover} removed it and {keeper} newly refers to it ({place})");
        records.side(referee.decide(location, &reason, records.clone())).clone()
    }

    fn new_reference(&self, asset: &AssetId, side: Side) -> Option<&Reference> {
        let is_personal = |from: &Referrer| matches!(from, Referrer::Setting(key) if PERSONAL_KEYS.contains(&&**key));
        let mut references = self.graph(side).references_to(asset).filter(|it| !is_personal(&it.from)).peekable();
        references.peek()?;
        let base = self.graphs.base.get_or_init(|| ReferenceGraph::of(self.projects.base, self.context));
        let mut old = HashMap::<_, isize>::default();
        base.references_to(asset).for_each(|known| *old.entry((&known.from, &known.entity)).or_default() += 1);
        references
            .find(|found| *old.entry((&found.from, &found.entity)).and_modify(|left| *left -= 1).or_insert(-1) < 0)
    }

    pub(super) fn note_kept(&mut self, asset: AssetId, keeper: Side) {
        self.kept.push((asset, keeper));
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
                if let Some(record) = self.projects.side(side).record(needed).filter(|_| !merged.contains(needed)) {
                    merged.set_record(needed, record.to_json())?;
                }
            }
        }
        Ok(())
    }
}
