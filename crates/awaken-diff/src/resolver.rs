//! Collecting the conflicts of one merge, and settling those that the options name.
//!
//! Invariant: a conflict's id comes from its place and reason alone, so it is the same in every run on the same three
//! versions, whatever is chosen for the other conflicts. A choice can still bring one up or make one go away.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::codes;
use crate::conflict::{Conflict, ConflictKind, MergeOptions, Merged};
use crate::core::{Diagnostic, Error, Json, Outcome, Result, typo_hint};
use crate::display::describe_bytes;
use crate::location::Location;
use crate::three_way::{Side, Three};

pub(crate) struct ConflictResolver<'a> {
    options: &'a MergeOptions,
    pub(crate) conflicts: Vec<Conflict>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// For fields of unknown meaning, whether the whole project shows that they hold entity ids or that they do not.
    pub(crate) id_fields: HashMap<u64, bool>,
    uses_of_id: HashMap<String, usize>,
}

impl<'a> ConflictResolver<'a> {
    pub(crate) fn new(options: &'a MergeOptions) -> ConflictResolver<'a> {
        ConflictResolver {
            options,
            conflicts: Vec::new(),
            warnings: Vec::new(),
            id_fields: HashMap::default(),
            uses_of_id: HashMap::default(),
        }
    }

    /// Forgets what it has met, for a merge that starts over knowing more.
    pub(crate) fn restart(&mut self, id_fields: HashMap<u64, bool>) {
        *self = ConflictResolver { id_fields, ..ConflictResolver::new(self.options) };
    }

    /// Forgets the conflicts from this position on, so that they get the same ids if they are met again.
    pub(crate) fn forget_from(&mut self, position: usize) {
        for conflict in self.conflicts.drain(position..) {
            if let Some(uses) = conflict.id.split('-').next().and_then(|id| self.uses_of_id.get_mut(id)) {
                *uses -= 1;
            }
        }
    }

    /// Does a merge. If `options` takes a side in a conflict that is not met, the merge is repeated as a person would
    /// have gone through it, to see whether only their other choices made that conflict go away.
    pub(crate) fn run<T>(
        options: &MergeOptions,
        merge: impl Fn(&mut ConflictResolver<'_>) -> Result<T>,
    ) -> Result<Outcome<Merged<T>>> {
        let mut resolver = ConflictResolver::new(options);
        let result = merge(&mut resolver)?;
        let mut unmet = options.take.clone();
        for conflict in &resolver.conflicts {
            unmet.remove(&conflict.id);
        }
        let mut so_far = MergeOptions::default();
        while !unmet.is_empty() {
            let mut replay = ConflictResolver::new(&so_far);
            merge(&mut replay)?;
            let ids: Vec<_> = replay.conflicts.into_iter().map(|conflict| conflict.id).collect();
            let known = so_far.earlier.len();
            for id in ids {
                unmet.remove(&id);
                so_far.earlier.extend(resolver.choice(&id).map(|side| (id, side)));
            }
            if so_far.earlier.len() == known {
                break;
            }
        }
        resolver.finish_knowing(result, |id| !unmet.contains_key(id))
    }

    /// Records a conflict, and returns the side that the result takes there: the one chosen, or else ours.
    pub(crate) fn decide(
        &mut self,
        kind: ConflictKind,
        location: &Location,
        reason: &str,
        values: Three<Option<Json>>,
    ) -> Side {
        let name = format!("{location}\n{}\n{reason}", location.pointer);
        self.decide_as(&name, Conflict::new(kind, location, reason, values))
    }

    /// [`decide`](Self::decide), for a conflict whose place or reason depends on what is chosen for others. Its id
    /// comes from `name`, which does not.
    pub(crate) fn decide_as(&mut self, name: &str, conflict: Conflict) -> Side {
        self.ask(name, conflict).unwrap_or(Side::Ours)
    }

    /// [`decide_as`](Self::decide_as), which is `None` where no side is chosen.
    pub(crate) fn ask(&mut self, name: &str, mut conflict: Conflict) -> Option<Side> {
        conflict.id = self.new_id(name);
        let side = self.choice(&conflict.id);
        self.conflicts.push(conflict);
        side
    }

    fn choice(&self, id: &str) -> Option<Side> {
        self.options.side_named_for(id).or(self.options.prefer)
    }

    fn new_id(&mut self, name: &str) -> String {
        let checksum = crc32fast::hash(name.as_bytes());
        let id = format!("{:06x}", checksum >> 8);
        let uses = self.uses_of_id.entry(id.clone()).or_default();
        *uses += 1;
        if *uses == 1 { id } else { format!("{id}-{uses}") }
    }

    /// Fails if the options name a conflict that the merge did not meet.
    pub(crate) fn finish<T>(self, result: T) -> Result<Outcome<Merged<T>>> {
        self.finish_knowing(result, |_| false)
    }

    /// [`finish`](Self::finish), which also accepts the ids that `was_met` in another run.
    pub(crate) fn finish_knowing<T>(mut self, result: T, was_met: impl Fn(&str) -> bool) -> Result<Outcome<Merged<T>>> {
        let ids: BTreeSet<_> = self.conflicts.iter().map(|conflict| &conflict.id).collect();
        if let Some(id) = self.options.take.keys().find(|id| !ids.contains(id) && !was_met(id)) {
            let mut remedy = "list the conflicts again to see their ids".to_owned();
            if let Some(hint) = typo_hint(id, ids) {
                remedy += &format!("; {hint}");
            }
            return Err(
                Error::new(codes::UNKNOWN_CONFLICT, format!("no conflict has the id {id:?}")).with_remedy(remedy)
            );
        }
        let mut merged = Merged { result, conflicts: Vec::new(), settled: Vec::new() };
        for mut conflict in std::mem::take(&mut self.conflicts) {
            for value in conflict.values_mut() {
                describe_bytes(value);
            }
            match self.choice(&conflict.id) {
                Some(side) => merged.settled.push((conflict, side)),
                None => merged.conflicts.push(conflict),
            }
        }
        Ok(Outcome::new(merged, self.warnings))
    }
}
