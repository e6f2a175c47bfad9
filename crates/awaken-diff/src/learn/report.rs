//! What learning found, and what it could not decide.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::assets::Table;
use crate::core::Json;

/// The result of [`Learner::describe`](super::Learner::describe).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The content of the description file: all that it had, in its order, and then what was learned.
    pub file: Json,
    /// The fields that were added to it.
    pub described: Vec<LearnedField>,
    /// The fields that may be references, and were left out.
    pub undecided: Vec<UndecidedField>,
}

/// A field whose meaning the evidence shows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LearnedField {
    /// Which field it is.
    #[serde(flatten)]
    pub path: FieldPath,
    /// What it holds.
    #[serde(flatten)]
    pub meaning: Meaning,
}

/// A field that a person must judge.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UndecidedField {
    /// Which field it is.
    #[serde(flatten)]
    pub path: FieldPath,
    /// Why the evidence is not enough.
    pub reason: String,
    /// The entry of `components` or `scripts` that would make it a reference, if one can.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Json>,
}

/// What the values of a field are. It serializes as the keys of a description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Meaning {
    /// Ids of entities.
    EntityRef {
        /// The number that stands for no entity, if any does.
        #[serde(skip_serializing_if = "Option::is_none")]
        none: Option<i64>,
    },
    /// Ids of assets.
    Asset {
        /// Their table.
        kind: Table,
    },
    /// Numbers that are no ids.
    Number,
}

/// What has fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Owner {
    /// The component of this name.
    Component(String),
    /// The `params` of the script entries with this name.
    Script(String),
}

/// Names a field, as in `Door.lever`, `Patrol.stops[].at`, `Door.sounds.*` or `script chase: target`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FieldPath {
    #[serde(flatten)]
    owner: Owner,
    #[serde(rename = "field", serialize_with = "serialize_steps")]
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Field(String),
    ListItem,
    MapValue,
}

impl FieldPath {
    pub(super) fn of(owner: &Owner) -> FieldPath {
        FieldPath { owner: owner.clone(), steps: Vec::new() }
    }

    /// The component or script that has the field.
    pub fn owner(&self) -> &Owner {
        &self.owner
    }

    pub(super) fn then(&self, step: Step) -> FieldPath {
        let mut path = self.clone();
        path.steps.push(step);
        path
    }

    pub(super) fn keys(&self) -> Vec<&str> {
        self.steps.iter().filter_map(|step| if let Step::Field(key) = step { Some(&**key) } else { None }).collect()
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.owner {
            Owner::Component(name) if self.steps.is_empty() => f.write_str(name),
            Owner::Component(name) => write!(f, "{name}.{}", dotted(&self.steps)),
            Owner::Script(name) => write!(f, "script {name}: {}", dotted(&self.steps)),
        }
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Meaning::EntityRef { none: None } => f.write_str("an entity"),
            Meaning::EntityRef { none: Some(none) } => write!(f, "an entity, or {none} for none"),
            Meaning::Asset { kind } => write!(f, "an asset in {kind}"),
            Meaning::Number => f.write_str("a number"),
        }
    }
}

fn dotted(steps: &[Step]) -> String {
    let mut text = String::new();
    for step in steps {
        match step {
            Step::Field(key) if text.is_empty() => text += key,
            Step::Field(key) => text += &format!(".{key}"),
            Step::ListItem => text += "[]",
            Step::MapValue => text += ".*",
        }
    }
    text
}

fn serialize_steps<S: Serializer>(steps: &[Step], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&dotted(steps))
}
