//! What a field is: its name, type and default.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::{Error, Json, JsonRef, codes};

/// The type of a field's value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldType {
    /// `true` or `false`.
    Bool,
    /// A finite number.
    Number,
    /// A whole number in a range.
    Integer(RangeInclusive<i64>),
    /// Text.
    String,
    /// One of these strings. Another string is kept.
    Enum(Vec<String>),
    /// `{x, y, z}`.
    Vec3,
    /// `{x, y, z, w}`.
    Quat,
    /// `[r, g, b, a]`, linear; alpha may be absent.
    Color,
    /// The id of an asset in the table of this name. `""` and `null` are no reference.
    Asset(String),
    /// An entity's id, or `null`. An `entityRefMap` is a [`Map`](Self::Map) of these, and each entry of a
    /// `scriptList` has such a map.
    EntityRef,
    /// An [`EntityRef`](Self::EntityRef) in which this [sentinel](crate::Entity::is_sentinel) stands for no entity.
    EntityRefOr(i64),
    /// Binary data: a span in a container.
    Bytes,
    /// Any JSON.
    Json,
    /// Any JSON, in a field that is described by its name alone. A later description may give it a type.
    Unknown,
    /// A value of this type, or `null`.
    Optional(Box<FieldType>),
    /// Any number of values of this type.
    List(Box<FieldType>),
    /// Exactly this many values of this type.
    Tuple(Box<FieldType>, usize),
    /// Values of this type, by name.
    Map(Box<FieldType>),
    /// An object with these fields.
    Record(Arc<[FieldSpec]>),
}

impl FieldType {
    /// The error for finding `found` where a value of this type belongs.
    pub fn mismatch(&self, found: JsonRef<'_>) -> Error {
        Error::new(codes::WRONG_TYPE, format!("expected {self}, found {}", found.summary()))
            .with_remedy("correct the value")
    }

    /// The type of its values other than `null`.
    pub fn without_null(&self) -> &FieldType {
        match self {
            FieldType::Optional(inner) => inner.without_null(),
            other => other,
        }
    }

    /// Whether a value of this type can hold an entity reference.
    pub(crate) fn holds_entities(&self) -> bool {
        match self {
            FieldType::EntityRef | FieldType::EntityRefOr(_) => true,
            FieldType::Optional(inner)
            | FieldType::List(inner)
            | FieldType::Tuple(inner, _)
            | FieldType::Map(inner) => inner.holds_entities(),
            FieldType::Record(fields) => fields.iter().any(|spec| spec.field_type.holds_entities()),
            _ => false,
        }
    }

    fn name_assets_of(&mut self, table: &str) {
        match self {
            FieldType::String => *self = FieldType::Asset(table.to_owned()),
            FieldType::Optional(inner)
            | FieldType::List(inner)
            | FieldType::Tuple(inner, _)
            | FieldType::Map(inner) => inner.name_assets_of(table),
            _ => {}
        }
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FieldType::Bool => f.write_str("true or false"),
            FieldType::Number => f.write_str("a finite number"),
            FieldType::Integer(range) if *range.start() == i64::MIN => f.write_str("a whole number"),
            FieldType::Integer(range) => write!(f, "a whole number from {} to {}", range.start(), range.end()),
            FieldType::String => f.write_str("a string"),
            FieldType::Enum(choices) => write!(f, "one of {}", choices.join(", ")),
            FieldType::Vec3 => f.write_str("an object with x, y and z"),
            FieldType::Quat => f.write_str("an object with x, y, z and w"),
            FieldType::Color => f.write_str("a colour as [r, g, b, a]"),
            FieldType::Asset(table) => write!(f, "an id in {table}"),
            FieldType::EntityRef => f.write_str("an entity's id or null"),
            FieldType::EntityRefOr(none) => write!(f, "an entity's id or {none}"),
            FieldType::Bytes => f.write_str("a span of binary data"),
            FieldType::Json | FieldType::Unknown => f.write_str("any JSON"),
            FieldType::Optional(inner) => inner.fmt(f),
            FieldType::List(_) => f.write_str("a list"),
            FieldType::Tuple(_, length) => write!(f, "a list of {length} values"),
            FieldType::Map(_) | FieldType::Record(_) => f.write_str("an object"),
        }
    }
}

/// One field of a component or record.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldSpec {
    /// Its key in JSON.
    pub name: String,
    /// What validation holds the value to, and whether it is a reference.
    pub field_type: FieldType,
    /// What it reads as when absent.
    pub default: Json,
    /// Whether its absence is an error.
    pub required: bool,
    /// The description that a JSON Schema shows in an editor.
    pub doc: String,
}

impl FieldSpec {
    /// A field that may be absent.
    pub fn new(name: impl Into<String>, field_type: FieldType, default: Json) -> FieldSpec {
        FieldSpec { name: name.into(), field_type, default, required: false, doc: String::new() }
    }

    /// Makes its absence an error.
    #[must_use]
    pub fn required(self) -> FieldSpec {
        FieldSpec { required: true, ..self }
    }

    /// Makes its strings references to assets in `table`.
    #[must_use]
    pub fn asset(mut self, table: &str) -> FieldSpec {
        self.field_type.name_assets_of(table);
        self
    }

    /// Sets the description that a JSON Schema shows in an editor.
    #[must_use]
    pub fn with_doc(self, doc: &str) -> FieldSpec {
        FieldSpec { doc: doc.trim().to_owned(), ..self }
    }

    /// The error for its absence.
    pub fn absence(&self) -> Error {
        Error::new(codes::MISSING_FIELD, format!("the field {:?} is missing", self.name))
            .with_remedy(format!("add it as {}", self.field_type))
    }
}
