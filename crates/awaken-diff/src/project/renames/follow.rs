//! Giving each renamed asset one id in all three versions of a merge.
//!
//! Invariant: no two assets end under one id, and none is dropped here. The loser of an id keeps its old one, or if it
//! is new, gets a number.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::apply::{NewIds, Refused, numbered, renamed};
use super::candidates::Purpose;
use super::detect::{Renames, find_renames};
use crate::assets::edit::Renamed;
use crate::assets::edit::codes::BAD_NEW_ID;
use crate::assets::graph::{Index, Reference, ReferenceKind, Referrer};
use crate::assets::{AssetId, ProjectBundle};
use crate::conflict::ConflictKind;
use crate::core::internal::parallel;
use crate::core::{Context, Error, Json, Result};
use crate::project::new_references::NewReferences;
use crate::project::records::locate_referrer;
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
) -> Result<(Three<ProjectBundle>, History)> {
    let find = |side| find_renames(projects.base, side, Purpose::Merge, context);
    let (ours, theirs) = parallel::join(|| find(projects.ours), || find(projects.theirs));
    let mut renames = Three { base: Renames::default(), ours, theirs };
    drop_common_replacements(projects, &mut renames);
    let new_references = NewReferences::new(projects, context);
    let first_conflict = resolver.conflicts.len();
    loop {
        let mut naming = Naming::new(projects, &renames, context);
        naming.choose_ids(&new_references, resolver);
        naming.settle_clashes(resolver);
        naming.settle_namesakes(resolver);
        let refused = match naming.apply(resolver) {
            Ok(versions) => return Ok((versions, naming.history())),
            Err(Refused(assets)) => assets,
        };
        // Those count as a removal and an addition, which may change what is to be asked about the rest.
        resolver.forget_from(first_conflict);
        let mut has_dropped = false;
        for side in Side::BOTH {
            let renames = renames.side_mut(side);
            for asset in &refused {
                if let Some(id) = renames.new_ids.remove(asset) {
                    renames.doubt(asset.clone(), &id, projects.base, projects.side(side));
                    has_dropped = true;
                }
            }
        }
        if !has_dropped {
            let ids: Vec<_> = refused.iter().map(AssetId::to_string).collect();
            let cause = format!("{} cannot make way for the other side's asset of that id", ids.join(", "));
            return Err(Error::new(BAD_NEW_ID, cause).with_remedy("rename one of the two first"));
        }
    }
}

/// Where both sides have the new id in place of the old, they added it alike or conflict over it anyway. So a rename
/// that was found on only one of them need not be followed.
fn drop_common_replacements(projects: Three<&ProjectBundle>, renames: &mut Three<Renames>) {
    for side in Side::BOTH {
        let others = renames.side(side.other()).new_ids.clone();
        let taken: HashSet<_> = others.iter().map(|(asset, id)| AssetId::new(asset.table, id)).collect();
        renames.side_mut(side).new_ids.retain(|asset, id| {
            let new = AssetId::new(asset.table, &*id);
            let is_replaced = |it: &ProjectBundle| it.contains(&new) && !it.contains(asset);
            let is_common = is_replaced(projects.ours) && is_replaced(projects.theirs) && !projects.base.contains(&new);
            !is_common || others.contains_key(asset) || taken.contains(&new)
        });
    }
}

/// Assets are named by their ids in the base.
struct Naming<'a> {
    projects: Three<&'a ProjectBundle>,
    renames: &'a Three<Renames>,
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
    fn new(projects: Three<&'a ProjectBundle>, renames: &'a Three<Renames>, context: &'a Context) -> Naming<'a> {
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

    fn choose_ids(&mut self, new_references: &NewReferences<'_>, resolver: &mut ConflictResolver<'_>) {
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
            } else if let Some(place) = self.new_mention(&asset, renamer.other(), new_references) {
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
    fn new_mention(&self, asset: &AssetId, side: Side, new_references: &NewReferences<'_>) -> Option<String> {
        let is_left =
            |it: &Reference| !it.kind.is_certain() && it.kind != ReferenceKind::Playable && it.import_path().is_none();
        let in_base = |holder: &Referrer| match holder.asset().and_then(|it| self.origins.side(side).get(it)) {
            Some(origin) => origin.into(),
            None => holder.clone(),
        };
        new_references.first_among(asset, side, is_left, in_base).map(Reference::place)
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
    fn apply(&self, resolver: &mut ConflictResolver<'_>) -> Result<Three<ProjectBundle>, Refused> {
        let indexes = LazyCell::new(|| self.projects.all().map(|project| Index::of(project)));
        let is_in_use = |id: &AssetId| indexes.iter().any(|index| index.resolve(id.table, &id.id).is_some());
        let is_taken = |id: &AssetId| is_in_use(id) || id.namesake().is_some_and(|namesake| is_in_use(&namesake));
        let mut stale = Renamed::default();
        let mut rename_side = |side: Side| {
            let mut numbers = NewIds::new();
            for asset in self.displaced.iter().filter(|asset| self.has_added(side, asset)) {
                numbers.insert(asset.clone(), numbered(asset, is_taken));
            }
            let (project, mentions) = renamed(self.projects.side(side), &numbers, self.context)?;
            stale.mentions.extend(mentions);

            let mut new_ids = NewIds::new();
            for (asset, id) in &self.ids {
                if let Some(own) = self.id_on(side, asset).filter(|own| own != id) {
                    new_ids.insert(AssetId::new(asset.table, own), id.clone());
                }
            }
            let in_base = |own: &AssetId| self.origins.side(side).get(own).unwrap_or(own).clone();
            let (project, mentions) = renamed(&project, &new_ids, self.context)
                .map_err(|Refused(assets)| Refused(assets.iter().map(in_base).collect()))?;
            stale.mentions.extend(mentions.into_iter().filter(|it| self.contested.contains(&in_base(&it.to))));
            Ok(project)
        };
        let (ours, theirs) = (rename_side(Side::Ours)?, rename_side(Side::Theirs)?);
        let mut in_base = self.ids.clone();
        in_base.retain(|asset, id| asset.id != *id);
        let (base, _) = renamed(self.projects.base, &in_base, self.context)?;
        resolver.warnings.extend(stale.warnings());
        Ok(Three { base, ours, theirs })
    }

    fn history(&self) -> History {
        let mut history = History::default();
        for (asset, id) in self.ids.iter().filter(|(asset, id)| asset.id != **id) {
            history.base_ids.insert(AssetId::new(asset.table, id), asset.id.clone());
        }
        for side in Side::BOTH {
            for asset in &self.renames.side(side).in_doubt {
                history.in_doubt.insert(AssetId::new(asset.table, self.ids.get(asset).unwrap_or(&asset.id)), side);
            }
        }
        history
    }
}
