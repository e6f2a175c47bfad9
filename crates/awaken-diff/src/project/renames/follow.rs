//! Giving each renamed asset one id in all three versions of a merge.
//!
//! Invariant: no two assets end under one id, and none is dropped here. The loser of an id keeps its old one, or if it
//! is new, gets a number.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::apply::{NewIds, numbered, renamed};
use super::detect::{Purpose, Renames, find_renames, ids_in_both};
use crate::assets::edit::Renamed;
use crate::assets::graph::{Reference, ReferenceGraph, ReferenceKind, Referrer};
use crate::assets::{AssetId, ProjectBundle};
use crate::conflict::ConflictKind;
use crate::core::internal::parallel;
use crate::core::{Context, Json, Result};
use crate::project::records::locate_referrer;
use crate::project::removals::first_new;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};

/// What the rest of a merge needs to know of renames. Assets are named by their ids in the result.
#[derive(Default)]
pub(in crate::project) struct History {
    base_ids: HashMap<AssetId, String>,
    /// Each with the side on which the id may be another asset's.
    in_doubt: HashMap<AssetId, Side>,
}

impl History {
    /// If it was renamed.
    pub(in crate::project) fn id_in_base(&self, asset: &AssetId) -> Option<&str> {
        self.base_ids.get(asset).or_else(|| self.base_ids.get(&asset.owner()?)).map(String::as_str)
    }

    pub(in crate::project) fn doubtful_side(&self, asset: &AssetId) -> Option<Side> {
        self.in_doubt.get(asset).copied()
    }
}

/// The three versions with the same ids for the same assets.
pub(in crate::project) fn follow_renames(
    projects: Three<&ProjectBundle>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> (Three<ProjectBundle>, History) {
    let find = |side| find_renames(projects.base, side, Purpose::Merge, context);
    let (ours, theirs) = parallel::join(|| find(projects.ours), || find(projects.theirs));
    let mut naming = Naming::new(projects, Three { base: Renames::default(), ours, theirs }, context);
    let first_conflict = resolver.conflicts.len();
    naming.choose_ids(resolver);
    naming.settle_clashes(resolver);
    naming.settle_namesakes(resolver);

    let mut history = History::default();
    let versions = match naming.apply(resolver) {
        Ok(versions) => {
            let moved = naming.ids.iter().filter(|(asset, id)| asset.id != **id);
            history.base_ids = moved.map(|(asset, id)| (AssetId::new(asset.table, id), asset.id.clone())).collect();
            versions
        }
        // An id can also be taken by a script's name.
        Err(_) => {
            resolver.conflicts.truncate(first_conflict);
            naming.ids.clear();
            for side in Side::BOTH {
                let renames = naming.renames.side_mut(side);
                renames.in_doubt.extend(ids_in_both(&renames.new_ids, projects.base, projects.side(side)));
            }
            projects.map(ProjectBundle::clone)
        }
    };
    for side in Side::BOTH {
        for asset in &naming.renames.side(side).in_doubt {
            history.in_doubt.insert(AssetId::new(asset.table, naming.ids.get(asset).unwrap_or(&asset.id)), side);
        }
    }
    (versions, history)
}

/// Assets are named by their ids in the base.
struct Naming<'a> {
    projects: Three<&'a ProjectBundle>,
    renames: Three<Renames>,
    /// For each version, the asset that it has under each new id.
    origins: Three<HashMap<AssetId, AssetId>>,
    context: &'a Context,
    /// The id in the result of each asset that a side renamed.
    ids: NewIds,
    /// The added assets that must make way for another.
    displaced: BTreeSet<AssetId>,
    /// The assets over whose id there was a conflict.
    contested: HashSet<AssetId>,
}

impl<'a> Naming<'a> {
    fn new(projects: Three<&'a ProjectBundle>, mut renames: Three<Renames>, context: &'a Context) -> Naming<'a> {
        // Where both sides have the new id in place of the old, they added it alike or conflict over it anyway.
        for side in Side::BOTH {
            let mut own = std::mem::take(&mut renames.side_mut(side).new_ids);
            own.retain(|asset, id| {
                let new = AssetId::new(asset.table, &*id);
                let is_replaced = |it: &ProjectBundle| it.contains(&new) && !it.contains(asset);
                let others = &renames.side(side.other()).new_ids;
                !(is_replaced(projects.ours) && is_replaced(projects.theirs))
                    || projects.base.contains(&new)
                    || others.contains_key(asset)
                    || others.iter().any(|(other, taken)| other.table == asset.table && taken == id)
            });
            renames.side_mut(side).new_ids = own;
        }
        let origins = renames.as_ref().map(|renames| {
            renames.new_ids.iter().map(|(asset, id)| (AssetId::new(asset.table, id), asset.clone())).collect()
        });
        let (ids, displaced, contested) = Default::default();
        Naming { projects, renames, origins, context, ids, displaced, contested }
    }

    /// `None` if that side removed it.
    fn id_on<'s>(&'s self, side: Side, asset: &'s AssetId) -> Option<&'s str> {
        let kept = || self.projects.side(side).contains(asset).then_some(&asset.id);
        self.renames.side(side).new_ids.get(asset).or_else(kept).map(String::as_str)
    }

    /// Whether `side` has an asset under this id that the base has under none.
    fn has_added(&self, side: Side, id: &AssetId) -> bool {
        let is_vacant = !self.projects.base.contains(id) || self.renames.side(side).new_ids.contains_key(id);
        is_vacant && self.projects.side(side).contains(id) && !self.origins.side(side).contains_key(id)
    }

    fn decide(
        &mut self,
        kind: ConflictKind,
        asset: &AssetId,
        reason: &str,
        resolver: &mut ConflictResolver<'_>,
    ) -> Side {
        let [ours, theirs] = Side::BOTH.map(|side| self.id_on(side, asset).map(Json::from));
        let location = locate_referrer(self.projects.base, &asset.into());
        self.contested.insert(asset.clone());
        resolver.decide(kind, &location, reason, Three { base: Some(asset.id.as_str().into()), ours, theirs })
    }

    fn choose_ids(&mut self, resolver: &mut ConflictResolver<'_>) {
        let graphs = Three::<OnceCell<ReferenceGraph>>::default();
        let mut all = self.renames.theirs.new_ids.clone();
        all.extend(self.renames.ours.new_ids.clone());
        let mut undone = Vec::new();
        for (asset, mut id) in all {
            let new_ids = Side::BOTH.map(|side| self.renames.side(side).new_ids.get(&asset).cloned());
            let renamer = if new_ids[0].is_some() { Side::Ours } else { Side::Theirs };
            if let [Some(ours), Some(theirs)] = new_ids {
                if ours != theirs {
                    let reason = "both sides renamed it, differently";
                    id = self.decide(ConflictKind::BothRenamed, &asset, reason, resolver).pick(ours, theirs);
                }
            } else if let Some(place) = self.new_mention(&asset, renamer.other(), &graphs) {
                let reason =
                    format!("{renamer} renamed it and {} newly mentions the old id ({place})", renamer.other());
                if self.decide(ConflictKind::RenamedUsed, &asset, &reason, resolver) != renamer {
                    undone.push(asset.clone());
                }
            }
            self.ids.insert(asset, id);
        }
        for asset in undone {
            self.keep_old_id(asset);
        }
    }

    /// Where `side` newly names the asset in text that may mean something else, and so is not rewritten.
    fn new_mention(&self, asset: &AssetId, side: Side, graphs: &Three<OnceCell<ReferenceGraph>>) -> Option<String> {
        let is_left =
            |it: &&Reference| !it.kind.is_certain() && it.kind != ReferenceKind::Playable && it.import_path().is_none();
        let graph = graphs.side(side).get_or_init(|| ReferenceGraph::of(self.projects.side(side), self.context));
        let mut mentions = graph.references_to(asset).filter(is_left).peekable();
        mentions.peek()?;
        let base = graphs.base.get_or_init(|| ReferenceGraph::of(self.projects.base, self.context));
        let in_base = |holder: &Referrer| match holder.asset().and_then(|it| self.origins.side(side).get(it)) {
            Some(origin) => origin.into(),
            None => holder.clone(),
        };
        first_new(mentions, base.references_to(asset).filter(is_left), in_base).map(Reference::place)
    }

    /// A conflict for each id that one side renamed an asset to, and that the other gave to another asset.
    fn settle_clashes(&mut self, resolver: &mut ConflictResolver<'_>) {
        for (asset, id) in self.ids.clone() {
            if id == asset.id || self.ids.get(&asset) != Some(&id) {
                continue;
            }
            let new = AssetId::new(asset.table, &id);
            let renamer = if self.origins.ours.get(&new) == Some(&asset) { Side::Ours } else { Side::Theirs };
            let other = renamer.other();
            let (mut rival, mut addition) = (None, None);
            for id in std::iter::once(new.clone()).chain(new.namesake()) {
                let is_rival = |it: &&AssetId| **it != asset && self.ids.get(it) == Some(&id.id);
                rival = rival.or(self.origins.side(other).get(&id).filter(is_rival).cloned());
                addition = addition.or(self.has_added(other, &id).then_some(id));
            }
            let what = match (&rival, &addition) {
                (Some(rival), _) => format!("renamed {rival} to that"),
                (None, Some(addition)) => format!("added {addition}"),
                (None, None) => continue,
            };
            let reason = format!("{renamer} renamed it to {id:?} and {other} {what}");
            match (self.decide(ConflictKind::IdTaken, &asset, &reason, resolver) == renamer, rival) {
                (true, Some(rival)) => self.keep_old_id(rival),
                (true, None) => self.displaced.extend(addition),
                (false, _) => self.keep_old_id(asset),
            }
        }
    }

    /// A conflict for each material and shader that the sides added under one id, which only one can answer to.
    fn settle_namesakes(&mut self, resolver: &mut ConflictResolver<'_>) {
        let Three { ours, theirs, .. } = self.projects;
        for asset in ours.assets() {
            let Some(namesake) = asset.namesake().filter(|it| !ours.contains(it) && !theirs.contains(&asset)) else {
                continue;
            };
            if self.has_added(Side::Ours, &asset) && self.has_added(Side::Theirs, &namesake) {
                let reason = format!("ours added it and theirs added {namesake}");
                let [own, other] = [ours.record(&asset), theirs.record(&namesake)].map(|it| it.map(Json::from));
                let location = locate_referrer(ours, &(&asset).into());
                let shown = Three { base: None, ours: own, theirs: other };
                let winner = resolver.decide(ConflictKind::IdTaken, &location, &reason, shown);
                self.displaced.insert(winner.pick(namesake, asset));
            }
        }
    }

    /// Takes a rename back, and so also those that took the id which it gave up.
    fn keep_old_id(&mut self, asset: AssetId) {
        let mut pending = vec![asset];
        while let Some(asset) = pending.pop() {
            let takers = Side::BOTH.into_iter().filter_map(|side| self.origins.side(side).get(&asset));
            pending.extend(takers.filter(|taker| self.ids.get(taker) == Some(&asset.id)).cloned());
            self.ids.insert(asset.clone(), asset.id.clone());
            self.contested.insert(asset.clone());
            self.displaced.insert(asset);
        }
    }

    /// Warns of the mentions that a conflict's outcome left behind.
    fn apply(&self, resolver: &mut ConflictResolver<'_>) -> Result<Three<ProjectBundle>> {
        let has = |id: &AssetId| self.projects.all().iter().any(|project| project.contains(id));
        let is_taken = |id: &AssetId| has(id) || id.namesake().is_some_and(|namesake| has(&namesake));
        let numbers: BTreeMap<_, _> = self.displaced.iter().map(|asset| (asset, numbered(asset, is_taken))).collect();
        let mut stale = Renamed::default();
        let mut rename_side = |side: Side| -> Result<ProjectBundle> {
            let mut new_ids = NewIds::new();
            let mut contested = HashSet::default();
            for (asset, id) in &self.ids {
                let Some(own) = self.id_on(side, asset).filter(|own| own != id) else { continue };
                new_ids.insert(AssetId::new(asset.table, own), id.clone());
                contested.extend(self.contested.contains(asset).then(|| AssetId::new(asset.table, own)));
            }
            let own_numbers = numbers.iter().filter(|(asset, _)| self.has_added(side, asset));
            let own_numbers = own_numbers.map(|(&asset, id)| (asset.clone(), id.clone())).collect();
            let (project, mentions) = renamed(self.projects.side(side), &own_numbers, self.context)?;
            stale.mentions.extend(mentions);
            let (project, mentions) = renamed(&project, &new_ids, self.context)?;
            stale.mentions.extend(mentions.into_iter().filter(|mention| contested.contains(&mention.to)));
            Ok(project)
        };
        let (ours, theirs) = (rename_side(Side::Ours)?, rename_side(Side::Theirs)?);
        let mut in_base = self.ids.clone();
        in_base.retain(|asset, id| asset.id != *id);
        let (base, _) = renamed(self.projects.base, &in_base, self.context)?;
        resolver.warnings.extend(stale.warnings());
        Ok(Three { base, ours, theirs })
    }
}
