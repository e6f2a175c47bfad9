//! What a diff finds.

use std::fmt;

use crate::core::Json;
use crate::location::{Location, one_line};
use crate::value::brief;

/// How to compare.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Numbers that differ by no more than this are equal.
    pub tolerance: f64,
}

/// What sort of thing was done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Op {
    /// An entity with its subtree, an asset or a value is new.
    Add,
    /// An entity with its subtree, an asset or a value is gone.
    Remove,
    /// A value is another.
    Change,
    /// An entity has another parent.
    Move,
    /// An entity or asset has another name.
    Rename,
    /// An entity or list item has another place among its siblings.
    Reorder,
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Op::Add => "add",
            Op::Remove => "remove",
            Op::Change => "change",
            Op::Move => "move",
            Op::Rename => "rename",
            Op::Reorder => "reorder",
        })
    }
}

/// One thing that a person did. It prints as `Meadow/Platform[2]: Transform.position.y 1.4 → 2`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What was done.
    pub op: Op,
    /// Where, for people. Siblings of one name are counted from 1.
    pub path: String,
    /// Where, as a JSON pointer into the newer version; into the older one for what was removed.
    pub pointer: String,
    /// The old value. A reference to an entity is given as that entity's path, and binary data as its size.
    pub before: Option<Json>,
    /// The new value, in the same form.
    pub after: Option<Json>,
    /// Words that say it better than the values do: a mesh's counts, or the changed lines of a script.
    pub detail: Option<String>,
}

impl Change {
    pub(crate) fn new(op: Op, location: &Location, before: Option<Json>, after: Option<Json>) -> Change {
        Change { op, path: location.to_string(), pointer: location.pointer.clone(), before, after, detail: None }
    }

    pub(crate) fn with_detail(self, detail: Option<String>) -> Change {
        Change { detail, ..self }
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Json> {
        self.before.iter_mut().chain(&mut self.after)
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, before, after) = (one_line(&self.path), brief(self.before.as_ref()), brief(self.after.as_ref()));
        match (self.op, self.detail.as_deref()) {
            (Op::Add, detail) => write!(f, "{path} added ({})", one_line(detail.unwrap_or(&after))),
            (Op::Remove, detail) => write!(f, "{path} removed ({})", one_line(detail.unwrap_or(&before))),
            (Op::Change, Some(lines)) if lines.contains('\n') => {
                write!(f, "{path} changed")?;
                lines.lines().try_for_each(|line| write!(f, "\n    {line}"))
            }
            (Op::Change, Some(detail)) => write!(f, "{path} changed ({detail})"),
            (Op::Change, None) => write!(f, "{path} {before} → {after}"),
            (Op::Move, _) => write!(f, "{path} moved from {before}"),
            (Op::Rename, _) => write!(f, "{path} renamed from {before}"),
            (Op::Reorder, _) => write!(f, "{path} reordered from place {before} to {after}"),
        }
    }
}
