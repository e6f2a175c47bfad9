//! Removing the assets that a new export has left without a use.
//!
//! Invariant: only what a model brought is removed, and only when nothing refers to it or mentions it.

use std::collections::{BTreeMap, BTreeSet};

use crate::assets::edit::RemoveOptions;
use crate::assets::graph::{Reference, ReferenceKind};
use crate::assets::sources::{ImportSource, Ownership, is_common_kind};
use crate::assets::{AssetId, ProjectBundle, ReferenceGraph, Table};
use crate::conflict::{Conflict, ConflictKind};
use crate::core::{Context, Result};
use crate::reimport::fields::{ask, locate_asset};
use crate::reimport::model::Model;
use crate::resolver::ConflictResolver;
use crate::three_way::Three;

/// The assets that may go, and what is known of them.
pub(in crate::reimport) struct Sweep {
    /// Each with the model that no longer has it; `None` for one that was only added, or left for another.
    candidates: BTreeMap<AssetId, Option<usize>>,
}

impl Sweep {
    /// `others` are the sources that are not imported again.
    pub(in crate::reimport) fn plan<'a>(
        models: &[Model],
        others: impl Iterator<Item = &'a ImportSource>,
        [before, project]: [&ProjectBundle; 2],
    ) -> Result<Sweep> {
        let mut linked: BTreeSet<AssetId> = others.flat_map(ImportSource::linked).map(|(asset, _)| asset).collect();
        let mut candidates = BTreeMap::new();
        for (index, model) in models.iter().enumerate() {
            let own = model.source.linked().filter(|(_, link)| link.ownership == Ownership::Own);
            for (asset, _) in own {
                candidates.entry(asset).or_insert(None);
            }
            candidates.extend(model.dropped().map(|asset| (asset, Some(index))));
            for asset in &model.old.snapshot.undecided.assets {
                candidates.insert(ImportSource::parse_asset(asset)?, Some(index));
            }
        }
        let mut added = Vec::new();
        for (asset, link) in models.iter().flat_map(|model| &model.links) {
            let asset = AssetId::new(asset.table, &link.id);
            let is_only_for_parts = is_common_kind(&asset) || matches!(asset.table, Table::Meshes | Table::Skins);
            if is_only_for_parts && !before.contains(&asset) {
                added.push((asset.clone(), None));
            }
            linked.insert(asset);
        }
        candidates.retain(|asset, _| !linked.contains(asset) && !asset.table.holds_scenes() && project.contains(asset));
        candidates.extend(added);
        Ok(Sweep { candidates })
    }

    /// Removes those that nothing uses. One that the source dropped and that is still drawn or played is a conflict,
    /// unless it is `spoken_for`.
    pub(in crate::reimport) fn run(
        self,
        models: &mut [Model],
        spoken_for: &BTreeSet<AssetId>,
        project: &mut ProjectBundle,
        resolver: &mut ConflictResolver<'_>,
        context: &Context,
    ) -> Result<()> {
        if self.candidates.is_empty() {
            return Ok(());
        }
        let graph = ReferenceGraph::of(project, context);
        let used = self.used(&graph);
        for (asset, model) in self.candidates.iter().filter(|(asset, _)| used.contains(asset)) {
            // A material or a texture is still right where it was chosen by hand.
            let Some(model) = model.filter(|_| !is_common_kind(asset) && !asset.table.is_companion()) else { continue };
            let is_sure = |it: &&Reference| {
                let is_by_another = it.from.asset().is_none_or(|holder| !self.candidates.contains_key(holder));
                is_by_another && (it.kind.is_certain() || (asset.table == Table::Clips && counts(it)))
            };
            let model = &mut models[model];
            let is_undecided = match graph.references_to(asset).find(is_sure) {
                _ if spoken_for.contains(asset) => !model.undecided.parts.is_empty(),
                Some(user) => {
                    let reason = format!("the source no longer has it, but {} still uses it", user.place());
                    let id = Some(asset.id.as_str().into());
                    let values = Three { base: id.clone(), ours: id, theirs: None };
                    let mut conflict =
                        Conflict::new(ConflictKind::RemovedUsed, &locate_asset(project, asset), &reason, values);
                    conflict.remedy = Some("use another there, or choose either side to keep it".to_owned());
                    ask(resolver, conflict).is_none()
                }
                None => !model.undecided.is_empty(),
            };
            if is_undecided {
                model.undecided.assets.push(asset.to_string());
            }
        }
        let mut unused: Vec<AssetId> = self.candidates.keys().filter(|asset| !used.contains(asset)).cloned().collect();
        unused.retain(|asset| !asset.table.is_companion() || asset.owner().is_some_and(|it| project.contains(&it)));
        let mut options = RemoveOptions::default();
        options.force = true;
        project.remove_assets(&unused, &options, context)?;
        Ok(())
    }

    fn used(&self, graph: &ReferenceGraph) -> BTreeSet<&AssetId> {
        let is_used_by_another = |asset: &&AssetId| {
            let mut users = graph.references_to(asset).filter(|it| counts(it));
            users.any(|it| it.from.asset().is_none_or(|holder| !self.candidates.contains_key(holder)))
        };
        let mut pending: Vec<&AssetId> = self.candidates.keys().filter(is_used_by_another).collect();
        let mut used = BTreeSet::new();
        while let Some(asset) = pending.pop() {
            if used.insert(asset) {
                let needed = graph.references_from(&asset.into()).filter(|it| counts(it));
                pending.extend(needed.filter_map(|it| Some(self.candidates.get_key_value(&it.to)?.0)));
            }
        }
        used
    }
}

/// That an Animator could play a clip is no reason to keep one that the artist deleted.
fn counts(reference: &Reference) -> bool {
    reference.kind != ReferenceKind::Playable
}
