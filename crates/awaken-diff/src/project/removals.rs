//! Assets that one side removed, or may have put another in the place of, while the other still, or newly, needs them.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::assets::graph::{Reference, ReferenceGraph, Referrer};
use crate::assets::{AssetId, ProjectBundle};
use crate::conflict::{Conflict, ConflictKind};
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
    /// side renamed it or newly refers to it, and wins the conflict.
    pub(super) fn contest(
        &self,
        asset: &AssetId,
        remover: Side,
        is_renamed: bool,
        location: &Location,
        resolver: &mut ConflictResolver<'_>,
    ) -> Option<Json> {
        let keeper = remover.other();
        let (kind, action) = if is_renamed {
            (ConflictKind::RemovedChanged, "renamed it".to_owned())
        } else {
            (ConflictKind::RemovedUsed, format!("newly refers to it ({})", self.new_reference(asset, keeper)?.place()))
        };
        let reason = format!("{remover} removed it and {keeper} {action}");
        self.decide(kind, asset, &reason, location, resolver)
    }

    /// The record under an id that on `side` may be another asset's, if the other side edited it or newly refers to it.
    pub(super) fn contest_identity(
        &self,
        asset: &AssetId,
        side: Side,
        location: &Location,
        resolver: &mut ConflictResolver<'_>,
    ) -> Option<Json> {
        let other = side.other();
        let records = self.projects.map(|project| project.record(asset)).transpose()?;
        let action = if records.ours == records.theirs {
            return None;
        } else if *records.side(other) == records.base {
            format!("newly refers to it ({})", self.new_reference(asset, other)?.place())
        } else {
            "changed it".to_owned()
        };
        let reason = format!("{other} {action}, and in {side} its id may be another asset's");
        self.decide(ConflictKind::Ambiguous, asset, &reason, location, resolver)
    }

    /// The winner's record. The conflict's id does not depend on the reason, which may name a renamed asset.
    fn decide(
        &self,
        kind: ConflictKind,
        asset: &AssetId,
        reason: &str,
        location: &Location,
        resolver: &mut ConflictResolver<'_>,
    ) -> Option<Json> {
        let records = self.projects.map(|project| project.record(asset).map(Json::from));
        let conflict = Conflict::new(kind, location, reason, records.clone());
        let winner = resolver.decide_as(&format!("{location}\n{kind}"), conflict);
        records.side(winner).clone()
    }

    /// The first reference to `asset` on `side` that the base lacks.
    fn new_reference(&self, asset: &AssetId, side: Side) -> Option<&Reference> {
        let counts = |it: &&Reference| !matches!(&it.from, Referrer::Setting(key) if is_personal(key));
        let references: Vec<_> = self.graph(side).references_to(asset).filter(counts).collect();
        if references.is_empty() {
            return None;
        }
        let base = self.graphs.base.get_or_init(|| ReferenceGraph::of(self.projects.base, self.context));
        first_new(references.into_iter(), base.references_to(asset), Referrer::clone)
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

/// The first of `references` beyond as many as its holder has among those `in_base`.
pub(super) fn first_new<'a, 'b>(
    mut references: impl Iterator<Item = &'a Reference>,
    in_base: impl Iterator<Item = &'b Reference>,
    holder_in_base: impl Fn(&Referrer) -> Referrer,
) -> Option<&'a Reference> {
    let mut known = HashMap::<_, usize>::default();
    for reference in in_base {
        *known.entry((reference.from.clone(), reference.entity.clone())).or_default() += 1;
    }
    references.find(|reference| match known.get_mut(&(holder_in_base(&reference.from), reference.entity.clone())) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    })
}
