//! What a merge cannot decide, and how a person decides it.
//!
//! Invariant: a conflict's id comes from its place and reason alone, so it is the same in every run on the same three
//! versions, whatever is chosen for the other conflicts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use foldhash::HashMap;

use crate::codes;
use crate::core::{Diagnostic, Error, Json, Outcome, Result, did_you_mean};
use crate::location::{Location, one_line};
use crate::value::{brief, describe_bytes};

/// One of the two versions that are merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The version that is merged into.
    Ours,
    /// The version that is merged in.
    Theirs,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::Ours, Side::Theirs];

    pub(crate) fn other(self) -> Side {
        self.pick(Side::Theirs, Side::Ours)
    }

    pub(crate) fn pick<T>(self, ours: T, theirs: T) -> T {
        match self {
            Side::Ours => ours,
            Side::Theirs => theirs,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick("ours", "theirs"))
    }
}

/// How to settle conflicts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeOptions {
    /// The side that settles every conflict which `take` does not name.
    pub prefer: Option<Side>,
    /// The side that settles a conflict, by [`Conflict::id`]. An id that no conflict has is an error.
    pub take: BTreeMap<String, Side>,
}

/// A place where the two sides disagree, or where it is not sure what one of them meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// Names it in [`MergeOptions::take`].
    pub id: String,
    /// Where, for people.
    pub path: String,
    /// Where, as a JSON pointer into the base; into the side that added it for what the base lacks.
    pub pointer: String,
    /// Why it could not be merged.
    pub reason: String,
    /// The value in the base. A reference to an entity is given as that entity's path, and binary data as its size.
    pub base: Option<Json>,
    /// Our value.
    pub ours: Option<Json>,
    /// Their value.
    pub theirs: Option<Json>,
}

impl Conflict {
    /// The conflict on several lines, with these names for our side and theirs, such as those of two branches.
    pub fn describe(&self, ours: &str, theirs: &str) -> String {
        let rows = [("base", &self.base), (ours, &self.ours), (theirs, &self.theirs)];
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or_default();
        let rows = rows.map(|(name, value)| format!("\n    {name:width$}  {}", brief(value.as_ref())));
        format!("[{}] {}: {}{}", self.id, one_line(&self.path), one_line(&self.reason), rows.concat())
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Json> {
        [&mut self.base, &mut self.ours, &mut self.theirs].into_iter().flatten()
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe("ours", "theirs"))
    }
}

/// The result of a merge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged<T> {
    /// Everything that could be merged, and our side wherever there is a conflict.
    pub result: T,
    /// The conflicts that the options did not settle. The merge is clean when there are none.
    pub conflicts: Vec<Conflict>,
    /// The conflicts that the options settled, and for which side.
    pub settled: Vec<(Conflict, Side)>,
}

impl<T> Merged<T> {
    /// The same merge with its result in another form.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Merged<U> {
        Merged { result: change(self.result), conflicts: self.conflicts, settled: self.settled }
    }
}

/// The base's, our and their version of something.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Three<T> {
    pub(crate) base: T,
    pub(crate) ours: T,
    pub(crate) theirs: T,
}

impl<T> Three<T> {
    pub(crate) fn map<U>(self, mut change: impl FnMut(T) -> U) -> Three<U> {
        Three { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub(crate) fn as_ref(&self) -> Three<&T> {
        Three { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub(crate) fn all(self) -> [T; 3] {
        [self.base, self.ours, self.theirs]
    }

    pub(crate) fn side(&self, side: Side) -> &T {
        side.pick(&self.ours, &self.theirs)
    }

    pub(crate) fn side_mut(&mut self, side: Side) -> &mut T {
        side.pick(&mut self.ours, &mut self.theirs)
    }

    /// The side that holds the merge, unless both changed it, each in its own way.
    pub(crate) fn obvious_by(&self, mut same: impl FnMut(&T, &T) -> bool) -> Option<Side> {
        if same(&self.base, &self.theirs) || same(&self.ours, &self.theirs) {
            return Some(Side::Ours);
        }
        same(&self.base, &self.ours).then_some(Side::Theirs)
    }
}

impl<T: PartialEq> Three<T> {
    pub(crate) fn obvious(&self) -> Option<Side> {
        self.obvious_by(T::eq)
    }
}

impl<T> Three<Option<T>> {
    pub(crate) fn transpose(self) -> Option<Three<T>> {
        Some(Three { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

/// Notes each conflict of one merge, and says which side stands there.
pub(crate) struct Referee<'a> {
    options: &'a MergeOptions,
    pub(crate) conflicts: Vec<Conflict>,
    pub(crate) warnings: Vec<Diagnostic>,
    uses_of_id: HashMap<String, usize>,
}

impl<'a> Referee<'a> {
    pub(crate) fn new(options: &'a MergeOptions) -> Referee<'a> {
        Referee { options, conflicts: Vec::new(), warnings: Vec::new(), uses_of_id: HashMap::default() }
    }

    pub(crate) fn decide(&mut self, location: &Location, reason: &str, values: Three<Option<Json>>) -> Side {
        let (path, pointer) = (location.to_string(), location.pointer.clone());
        let id = self.new_id(&format!("{path}\n{pointer}\n{reason}"));
        let side = self.choice(&id).unwrap_or(Side::Ours);
        let Three { base, ours, theirs } = values;
        self.conflicts.push(Conflict { id, path, pointer, reason: reason.to_owned(), base, ours, theirs });
        side
    }

    fn choice(&self, id: &str) -> Option<Side> {
        self.options.take.get(id).copied().or(self.options.prefer)
    }

    fn new_id(&mut self, description: &str) -> String {
        let id = format!("{:06x}", crc32fast::hash(description.as_bytes()) >> 8);
        let uses = self.uses_of_id.entry(id.clone()).or_default();
        *uses += 1;
        if *uses == 1 { id } else { format!("{id}-{uses}") }
    }

    pub(crate) fn finish<T>(mut self, result: T) -> Result<Outcome<Merged<T>>> {
        let ids: BTreeSet<_> = self.conflicts.iter().map(|conflict| &conflict.id).collect();
        if let Some(id) = self.options.take.keys().find(|id| !ids.contains(id)) {
            let hint = did_you_mean(id, ids);
            let message = format!("no conflict has the id {id:?}; list the conflicts again to see their ids{hint}");
            return Err(Error::new(codes::UNKNOWN_CONFLICT, message));
        }
        let mut merged = Merged { result, conflicts: Vec::new(), settled: Vec::new() };
        for mut conflict in std::mem::take(&mut self.conflicts) {
            conflict.values_mut().for_each(describe_bytes);
            match self.choice(&conflict.id) {
                Some(side) => merged.settled.push((conflict, side)),
                None => merged.conflicts.push(conflict),
            }
        }
        Ok(Outcome::new(merged, self.warnings))
    }
}
