//! The values that lie between a side's and the merged one, each with some of the differences between the two.
//!
//! The search is delta debugging: a run of differences is tried as a whole, and halved if it fails. So `k` bad ones among
//! `n` cost about `k log n` trials.

use std::collections::VecDeque;

use crate::core::internal::is_vector;
use crate::core::internal::item_name;
use crate::core::json::Kind;
use crate::core::{Json, JsonRef};
use crate::location::Location;
use crate::sequence::line_runs;
use crate::value::{is_binary_asset, is_item_list, is_unindexed, pair_items, union_of_keys};

/// Each trial validates the whole value. After this many, the differences not yet tried stay as the side has them.
const MAX_TRIALS: usize = 1000;

pub(super) struct Blend {
    side: Json,
    root: Piece,
    differences: usize,
}

enum Piece {
    Same(Option<Json>),
    Different { number: usize, side: Option<Json>, merged: Option<Json> },
    Object(Vec<(String, Piece)>),
    List(Vec<Piece>),
    Text(Vec<Piece>),
}

impl Blend {
    pub(super) fn of(location: &Location, side: JsonRef<'_>, merged: JsonRef<'_>) -> Blend {
        let mut splitter = Splitter { differences: 0 };
        let root = splitter.split(location, Some(side), Some(merged));
        Blend { side: side.to_json(), root, differences: splitter.differences }
    }

    /// The side's value, which must be valid, with differences added until no other can be.
    pub(super) fn most_that(self, is_valid: impl Fn(JsonRef<'_>) -> bool) -> Json {
        let mut best = self.side;
        let mut is_taken = vec![false; self.differences];
        let mut runs = VecDeque::new();
        runs.push_back(0..self.differences);
        let mut refused = Vec::new();
        let mut may_retry = false;
        for _ in 0..MAX_TRIALS {
            // One difference may need a later one, as a state's removal needs that of its transitions.
            if runs.is_empty() && std::mem::take(&mut may_retry) {
                runs.extend(refused.drain(..));
            }
            let Some(run) = runs.pop_front() else { break };
            is_taken[run.clone()].fill(true);
            if let Some(value) = self.root.build(&is_taken).filter(|value| is_valid(value.view())) {
                best = value;
                may_retry = true;
                continue;
            }
            is_taken[run.clone()].fill(false);
            if run.len() > 1 {
                let middle = run.start.midpoint(run.end);
                runs.extend([run.start..middle, middle..run.end]);
            } else {
                refused.push(run);
            }
        }
        best
    }
}

impl Piece {
    fn build(&self, is_taken: &[bool]) -> Option<Json> {
        let build = |piece: &Piece| piece.build(is_taken);
        match self {
            Piece::Same(value) => value.clone(),
            Piece::Different { number, side, merged } => if is_taken[*number] { merged } else { side }.clone(),
            Piece::Object(members) => {
                Some(Json::object(members.iter().filter_map(|(key, it)| Some((key, build(it)?)))))
            }
            Piece::List(items) => Some(Json::array(items.iter().filter_map(build))),
            Piece::Text(runs) => {
                let runs: Vec<Json> = runs.iter().filter_map(build).collect();
                Some(runs.iter().filter_map(Json::as_str).collect::<String>().into())
            }
        }
    }
}

/// Takes values apart no further than a merge does.
struct Splitter {
    differences: usize,
}

impl Splitter {
    fn split(&mut self, location: &Location, side: Option<JsonRef<'_>>, merged: Option<JsonRef<'_>>) -> Piece {
        if let (Some(side), Some(merged)) = (side, merged)
            && side != merged
            && let Some(parts) = self.parts(location, side, merged)
        {
            return parts;
        }
        self.whole(side, merged)
    }

    fn whole(&mut self, side: Option<JsonRef<'_>>, merged: Option<JsonRef<'_>>) -> Piece {
        if side == merged {
            return Piece::Same(merged.map(JsonRef::to_json));
        }
        self.differences += 1;
        let [side, merged] = [side, merged].map(|value| value.map(JsonRef::to_json));
        Piece::Different { number: self.differences - 1, side, merged }
    }

    fn parts(&mut self, location: &Location, side: JsonRef<'_>, merged: JsonRef<'_>) -> Option<Piece> {
        let has_members = |value: JsonRef<'_>| {
            value.kind() == Kind::Object && !is_vector(value) && (location.is_in_entity() || !is_binary_asset(value))
        };
        if has_members(side) && has_members(merged) {
            let objects = [side.to_object()?, merged.to_object()?];
            let mut members = Vec::new();
            for key in union_of_keys(Some(merged), Some(side)) {
                let [side, merged] = objects.each_ref().map(|object| object.get(&key).map(Json::view));
                members.push((key.to_string(), self.split(&location.member(&key), side, merged)));
            }
            Some(Piece::Object(members))
        } else if is_item_list(location, side) && is_item_list(location, merged) {
            self.items(location, &Vec::from_iter(side.items()), &Vec::from_iter(merged.items()))
        } else if location.is_source_code() {
            let runs = line_runs(&side.as_str()?, &merged.as_str()?).into_iter().map(|run| run.map(Json::from));
            Some(Piece::Text(runs.map(|[side, merged]| self.whole(Some(side.view()), Some(merged.view()))).collect()))
        } else {
            None
        }
    }

    /// `None` if the items are in another order, or if indices into the list would shift.
    fn items(&mut self, location: &Location, side: &[JsonRef<'_>], merged: &[JsonRef<'_>]) -> Option<Piece> {
        let partners = pair_items(side, merged).partners;
        let keeps_indices =
            side.len() == merged.len() && partners.iter().enumerate().all(|(from, &to)| to == Some(from));
        let may_shift = is_unindexed(location) && partners.iter().flatten().is_sorted();
        if !keeps_indices && !may_shift {
            return None;
        }
        let mut pieces = Vec::new();
        let mut next = 0;
        for (index, (&item, partner)) in side.iter().zip(partners).enumerate() {
            let Some(partner) = partner else {
                pieces.push(self.whole(Some(item), None));
                continue;
            };
            pieces.extend(merged[next..partner].iter().map(|&added| self.whole(None, Some(added))));
            next = partner + 1;
            // Half of one transition and half of another would be a third that nobody made.
            let may_be_another = is_unindexed(location) && item_name(item).is_none();
            pieces.push(match may_be_another {
                true => self.whole(Some(item), Some(merged[partner])),
                false => self.split(&location.item(index, None), Some(item), Some(merged[partner])),
            });
        }
        pieces.extend(merged[next..].iter().map(|&added| self.whole(None, Some(added))));
        Some(Piece::List(pieces))
    }
}
