//! What a diff finds.

use std::fmt;

use serde::Serialize;

use crate::core::internal::{one_line, serialize_as};
use crate::core::{Entity, Json};
use crate::display::brief_pair;
use crate::location::Location;
use crate::subject::{Subject, SubjectJson};

/// What a diff ignores, besides how a file is stored.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// Numbers that differ by no more than this are equal.
    pub tolerance: f64,
}

/// What a [`Change`] does.
///
/// It prints, and serializes, as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Op {
    /// An entity with its subtree, an asset or a value is new.
    Add,
    /// An entity with its subtree, an asset or a value is gone.
    Remove,
    /// A value was edited in place.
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
        self.serialize(f)
    }
}

/// What a [`Change`] is made to.
///
/// It prints, and serializes, as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// A whole record, which may be a scene or prefab; or a whole file.
    Asset,
    /// A whole top-level value of a project.
    Setting,
    /// An entity's existence, name or place.
    Entity,
    /// A whole component.
    Component,
    /// A value inside any of those.
    Field,
}

impl ChangeKind {
    fn of(location: &Location, subject: &Subject) -> ChangeKind {
        if subject.field.is_some() {
            ChangeKind::Field
        } else if subject.component.is_some() {
            ChangeKind::Component
        } else if location.is_in_entity() {
            ChangeKind::Entity
        } else if subject.setting.is_some() {
            ChangeKind::Setting
        } else {
            ChangeKind::Asset
        }
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One thing that a person did. It prints as `Meadow/Platform[2]: Transform.position.y 1.4 → 2`.
///
/// It serializes as a map of `op`, `kind`, `path` and `pointer`, and where it has them of the parts of its subject, with
/// `scene`, and of `before`, `after`, `detail` and `removedEntity`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Decides how it prints, and what `before` and `after` hold: values, paths, names or places.
    pub op: Op,
    /// What sort of thing it was done to.
    pub kind: ChangeKind,
    /// Where, for programs.
    pub subject: Subject,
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
    /// Of an entity that was removed, the id in the older version.
    pub removed_entity: Option<Entity>,
}

impl Change {
    pub(crate) fn new(op: Op, location: &Location, before: Option<Json>, after: Option<Json>) -> Change {
        let subject = location.subject();
        let kind = ChangeKind::of(location, &subject);
        Change {
            op,
            kind,
            subject,
            path: location.to_string(),
            pointer: location.pointer.clone(),
            before,
            after,
            detail: None,
            removed_entity: None,
        }
    }

    pub(crate) fn with_detail(self, detail: Option<String>) -> Change {
        Change { detail, ..self }
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Json> {
        self.before.iter_mut().chain(&mut self.after)
    }
}

serialize_as!(Change => ChangeJson);

/// One thing that a person did.
#[derive(Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename = "Change")]
struct ChangeJson<'a> {
    /// Decides what `before` and `after` hold: values, paths, names or places.
    op: Op,
    /// What sort of thing it was done to.
    kind: ChangeKind,
    /// Where, for people. Siblings of one name are counted from 1.
    path: &'a str,
    /// Where, as a JSON pointer into the newer version; into the older one for what was removed.
    pointer: &'a str,
    #[serde(flatten)]
    subject: SubjectJson<'a>,
    /// The old value. A reference to an entity is given as that entity's path, and binary data as its size.
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<&'a Json>,
    /// The new value, in the same form.
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<&'a Json>,
    /// Words that say it better than the values do: a mesh's counts, or the changed lines of a script.
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    /// Of an entity that was removed, the id in the older version.
    #[serde(rename = "removedEntity", skip_serializing_if = "Option::is_none")]
    removed_entity: Option<Entity>,
}

impl<'a> ChangeJson<'a> {
    fn new(change: &'a Change) -> Self {
        ChangeJson {
            op: change.op,
            kind: change.kind,
            path: &change.path,
            pointer: &change.pointer,
            subject: SubjectJson::new(&change.subject),
            before: change.before.as_ref(),
            after: change.after.as_ref(),
            detail: change.detail.as_deref(),
            removed_entity: change.removed_entity,
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = one_line(&self.path);
        let [before, after] = brief_pair([self.before.as_ref(), self.after.as_ref()]);
        match (self.op, self.detail.as_deref()) {
            (Op::Add, detail) => write!(f, "{path} added ({})", one_line(detail.unwrap_or(&after))),
            (Op::Remove, detail) => write!(f, "{path} removed ({})", one_line(detail.unwrap_or(&before))),
            (Op::Change, Some(lines)) if lines.contains('\n') => {
                write!(f, "{path} changed")?;
                for line in lines.lines() {
                    write!(f, "\n    {line}")?;
                }
                Ok(())
            }
            (Op::Change, Some(detail)) => write!(f, "{path} changed ({detail})"),
            (Op::Change, None) => write!(f, "{path} {before} → {after}"),
            (Op::Move, _) => write!(f, "{path} moved from {before}"),
            (Op::Rename, _) => write!(f, "{path} renamed from {before}"),
            (Op::Reorder, _) => write!(f, "{path} reordered from place {before} to {after}"),
        }
    }
}
