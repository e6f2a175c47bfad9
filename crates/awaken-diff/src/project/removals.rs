//! Assets that one side removed, or may have put another in the place of, while the other still, or newly, needs them.

use foldhash::{HashMap, HashSet};

use super::new_references::{NewReferences, is_shared};
use crate::assets::graph::{ReferenceGraph, ReferenceKind};
use crate::assets::{AssetId, ProjectBundle};
use crate::conflict::{Conflict, ConflictKind};
use crate::core::{Context, Json, Result};
use crate::location::Location;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};

pub(super) struct Removals<'a> {
    projects: Three<&'a ProjectBundle>,
    new_references: NewReferences<'a>,
    newly_used: Vec<NewlyUsed>,
    /// The assets whose removal lost a conflict, each with the side that has it.
    kept: Vec<(AssetId, Side)>,
    /// The winner of each conflict over a removal, by each name that the asset has.
    pub(super) winners: HashMap<AssetId, Side>,
}

/// A removed asset that stays until the rest is merged. Only then is it known whether anything still refers to it: the
/// reference may seem new just because its entity was renamed, or its scene copied.
struct NewlyUsed {
    asset: AssetId,
    remover: Side,
    location: Location,
    reason: String,
}

impl<'a> Removals<'a> {
    pub(super) fn new(projects: Three<&'a ProjectBundle>, context: &'a Context) -> Removals<'a> {
        let new_references = NewReferences::new(projects, context);
        Removals { projects, new_references, newly_used: Vec::new(), kept: Vec::new(), winners: HashMap::default() }
    }

    /// The record that stays of an asset which `remover` removed and the other side did not change: none, unless that
    /// side renamed it and wins the conflict, or newly refers to it. [`settle_new_uses`](Self::settle_new_uses) decides
    /// the latter.
    pub(super) fn contest(
        &mut self,
        asset: &AssetId,
        remover: Side,
        is_renamed: bool,
        location: &Location,
        resolver: &mut ConflictResolver<'_>,
    ) -> Option<Json> {
        let keeper = remover.other();
        if is_renamed {
            let reason = format!("{remover} removed it and {keeper} renamed it");
            return self.decide(ConflictKind::RemovedChanged, asset, &reason, location, resolver);
        }
        let place = self.new_references.first_to(asset, keeper)?.place();
        let reason = format!("{remover} removed it and {keeper} newly refers to it ({place})");
        self.newly_used.push(NewlyUsed { asset: asset.clone(), remover, location: location.clone(), reason });
        self.projects.side(keeper).record(asset).map(Json::from)
    }

    /// A conflict for each newly used asset that `merged` refers to. Returns those that go after all.
    pub(super) fn settle_new_uses(
        &mut self,
        merged: &ProjectBundle,
        context: &Context,
        resolver: &mut ConflictResolver<'_>,
    ) -> HashSet<AssetId> {
        let mut removed = HashSet::default();
        if self.newly_used.is_empty() {
            return removed;
        }
        let graph = ReferenceGraph::of(merged, context);
        for NewlyUsed { asset, remover, location, mut reason } in std::mem::take(&mut self.newly_used) {
            let mut is_kept = false;
            if graph.references_to(&asset).any(is_shared) {
                let importers = self.changed_importers(&asset, remover, merged, &graph);
                if !importers.is_empty() {
                    reason += &format!("; the removal undoes the changes to {}", importers.join(", "));
                }
                is_kept = self.decide(ConflictKind::RemovedUsed, &asset, &reason, &location, resolver).is_some();
                self.note_contest(asset.clone(), remover, is_kept);
            }
            if !is_kept {
                removed.insert(asset);
            }
        }
        removed
    }

    /// The scripts whose whole source goes back to the remover's if `asset` goes.
    fn changed_importers(
        &self,
        asset: &AssetId,
        remover: Side,
        merged: &ProjectBundle,
        graph: &ReferenceGraph,
    ) -> Vec<String> {
        let mut importers = Vec::new();
        for import in graph.references_to(asset).filter(|it| it.kind == ReferenceKind::Import) {
            let Some(importer) = import.from.asset() else { continue };
            let sources = [merged, self.projects.side(remover)].map(|it| it.record(importer)?.get("source"));
            if sources[0] != sources[1] {
                importers.push(importer.to_string());
            }
        }
        importers.dedup();
        importers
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
            format!("newly refers to it ({})", self.new_references.first_to(asset, other)?.place())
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
            for needed in self.new_references.graph(side).reach(roots).assets() {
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
