//! What a merge cannot decide, and how a person decides it.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::core::internal::{one_line, serialize_as};
use crate::core::{Code, Diagnostic, Json};
use crate::display::{brief, brief_pair};
use crate::location::Location;
use crate::subject::{Subject, SubjectJson};
use crate::three_way::{Side, Three};

/// How to settle conflicts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct MergeOptions {
    /// The side that settles every conflict which is not named below.
    pub prefer: Option<Side>,
    /// The side that settles a conflict, by [`Conflict::id`]. An id is an error unless its conflict is there, or
    /// another choice made it go away.
    pub take: BTreeMap<String, Side>,
    /// Choices kept from an earlier run. They count after `take`, and one whose conflict is gone is ignored.
    pub earlier: BTreeMap<String, Side>,
}

impl MergeOptions {
    /// The side that is chosen for this very conflict, now or earlier.
    pub(crate) fn side_named_for(&self, id: &str) -> Option<Side> {
        self.take.get(id).or(self.earlier.get(id)).copied()
    }
}

/// Why a [`Conflict`] is one.
///
/// It prints, and serializes, as its name in kebab case, such as `both-changed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ConflictKind {
    /// The sides gave one value, or the same lines of a source, different content.
    BothChanged,
    /// The sides added different things under one name.
    BothAdded,
    /// The sides gave one entity different parents.
    BothMoved,
    /// The sides gave one asset different ids.
    BothRenamed,
    /// The sides put the same siblings or items in different orders.
    BothReordered,
    /// One side removed what the other edited, moved, renamed or gave a child.
    RemovedChanged,
    /// One side removed what the other newly refers to.
    RemovedUsed,
    /// One side renamed an asset, and the other newly mentions its old id in text that cannot be rewritten.
    RenamedUsed,
    /// One side renamed an asset to an id that the other gave to another, or they added a material and a shader of one id.
    IdTaken,
    /// The two sides' moves would together make an entity its own ancestor.
    Cycle,
    /// It is not certain what one side made of something that the other touched.
    Ambiguous,
    /// A number may be the id of an entity which the merge renumbers.
    PossibleId,
    /// The changes together give a finding of validation that neither side has. [`Conflict::code`] is its code.
    Invalid,
}

impl fmt::Display for ConflictKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A place where the two sides disagree, or where it is not sure what one of them meant.
///
/// It serializes as a map of `id`, `kind`, `path`, `pointer` and `reason` (with the remedy after it, as it prints), and
/// where it has them of the parts of its subject, with `scene`, and of `code`, `base`, `ours` and `theirs`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// Names it in [`MergeOptions::take`]. It is the same in every merge of the same three versions.
    pub id: String,
    /// Why it could not be merged, for programs.
    pub kind: ConflictKind,
    /// Where, for programs.
    pub subject: Subject,
    /// Where, for people.
    pub path: String,
    /// Where, as a JSON pointer into the base; into the side that added it for what the base lacks; into the result for
    /// an invalid link between two assets.
    pub pointer: String,
    /// Why it could not be merged, for people.
    pub reason: String,
    /// What would prevent such a conflict, if anything but choosing a side does.
    pub remedy: Option<String>,
    /// For an [invalid](ConflictKind::Invalid) one, the finding's code. Also set where an application may have a
    /// remedy of its own; so far that is [`POSSIBLE_ENTITY_ID`](crate::core::codes::POSSIBLE_ENTITY_ID).
    pub code: Option<Code>,
    /// The value in the base. A reference to an entity is given as that entity's path, and binary data as its size.
    pub base: Option<Json>,
    /// What the result holds if our side is taken, in the same form; `None` if we have no such value.
    pub ours: Option<Json>,
    /// The same for their side.
    pub theirs: Option<Json>,
}

impl Conflict {
    /// Its id is left for the resolver to give.
    pub(crate) fn new(kind: ConflictKind, location: &Location, reason: &str, values: Three<Option<Json>>) -> Conflict {
        Conflict {
            id: String::new(),
            kind,
            subject: location.subject(),
            path: location.to_string(),
            pointer: location.pointer.clone(),
            reason: reason.to_owned(),
            remedy: None,
            code: None,
            base: values.base,
            ours: values.ours,
            theirs: values.theirs,
        }
    }

    pub(crate) fn invalid(location: &Location, finding: &Diagnostic, values: Three<Option<Json>>) -> Conflict {
        let reason = format!("the two sides' changes are invalid together: {}", finding.message);
        Conflict { code: Some(finding.code), ..Conflict::new(ConflictKind::Invalid, location, &reason, values) }
    }

    /// The conflict on several lines, with these names for our side and theirs, such as those of two branches.
    pub fn describe(&self, ours: &str, theirs: &str) -> String {
        let [our_value, their_value] = brief_pair([self.ours.as_ref(), self.theirs.as_ref()]);
        let rows = [("base", brief(self.base.as_ref())), (ours, our_value), (theirs, their_value)];
        let width = rows.iter().map(|(name, _)| name.chars().count()).fold(0, usize::max);
        let mut text = format!("[{}] {}: {}", self.id, one_line(&self.path), one_line(self.reason_and_remedy()));
        for (name, value) in rows {
            text += &format!("\n    {name:width$}  {value}");
        }
        text
    }

    fn reason_and_remedy(&self) -> String {
        match &self.remedy {
            Some(remedy) => format!("{}; {remedy}", self.reason),
            None => self.reason.clone(),
        }
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Json> {
        [&mut self.base, &mut self.ours, &mut self.theirs].into_iter().flatten()
    }
}

serialize_as!(Conflict => ConflictJson);

/// A place where the two sides disagree, or where it is not sure what one of them meant.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename = "Conflict")]
struct ConflictJson<'a> {
    /// Names it when a side is chosen. It is the same in every merge of the same three versions.
    id: &'a str,
    /// Why it could not be merged, for programs.
    kind: ConflictKind,
    /// Where, for people.
    path: &'a str,
    /// Where, as a JSON pointer into the base; into the side that added it for what the base lacks; into the result for
    /// an invalid link between two assets.
    pointer: &'a str,
    #[serde(flatten)]
    subject: SubjectJson<'a>,
    /// Why it could not be merged, for people, and after a semicolon what would prevent that.
    reason: String,
    /// For an `invalid` one, the finding's code.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Code>,
    /// The value in the base. A reference to an entity is given as that entity's path, and binary data as its size.
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<&'a Json>,
    /// What the result holds if our side is taken, in the same form; absent if we have no such value.
    #[serde(skip_serializing_if = "Option::is_none")]
    ours: Option<&'a Json>,
    /// The same for their side.
    #[serde(skip_serializing_if = "Option::is_none")]
    theirs: Option<&'a Json>,
}

impl<'a> ConflictJson<'a> {
    fn new(conflict: &'a Conflict) -> Self {
        ConflictJson {
            id: &conflict.id,
            kind: conflict.kind,
            path: &conflict.path,
            pointer: &conflict.pointer,
            subject: SubjectJson::new(&conflict.subject),
            reason: conflict.reason_and_remedy(),
            code: conflict.code.filter(|_| conflict.kind == ConflictKind::Invalid),
            base: conflict.base.as_ref(),
            ours: conflict.ours.as_ref(),
            theirs: conflict.theirs.as_ref(),
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe("ours", "theirs"))
    }
}

/// A merge that ran to its end. Its result is valid even where there are conflicts.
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
