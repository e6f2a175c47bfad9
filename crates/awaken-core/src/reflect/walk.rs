//! The one walk of JSON beside its description, which references, renumbering and type checks all use.

use super::script_params::ScriptParams;
use super::{Field, FieldSpec, FieldType};
use crate::json::{Kind, Place};
use crate::{Color, Diagnostic, Entity, JsonRef, Quat, Record, Vec3, codes};

/// What a walk reports. Plain values of the right type are passed over.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Found<'a> {
    /// A reference to an asset.
    Asset {
        /// The name of the asset's table.
        table: &'a str,
        /// Its id, never empty.
        id: &'a str,
    },
    /// A reference to an entity.
    Entity(Entity),
    /// The value of a field that may hold any JSON.
    Untyped(JsonRef<'a>),
    /// A member that no field describes.
    Unknown {
        /// Often a misspelling of one of `known`.
        key: &'a str,
        /// Kept as it is, and not walked.
        value: JsonRef<'a>,
        /// The fields that are described beside it.
        known: &'a [FieldSpec],
    },
    /// A value that is not of its type, or a string that is not among an enum's.
    Mismatch {
        /// What the description asks for.
        expected: &'a FieldType,
        /// What stands there instead; it is not walked.
        value: JsonRef<'a>,
    },
    /// A required field that the object at this place lacks.
    Absent(&'a FieldSpec),
}

impl<'a> Found<'a> {
    /// The value, if it is one whose meaning is not known.
    pub fn opaque_value(self) -> Option<JsonRef<'a>> {
        match self {
            Found::Untyped(value) | Found::Unknown { value, .. } | Found::Mismatch { value, .. } => Some(value),
            _ => None,
        }
    }

    /// What is wrong here, if anything. An unknown choice of an enum is a warning; the rest are errors.
    pub fn problem(self) -> Option<Diagnostic> {
        match self {
            Found::Mismatch { expected: expected @ FieldType::Enum(_), value } if value.kind() == Kind::String => {
                let message = format!("expected {expected}, found {}", value.summary());
                Some(Diagnostic::warning(codes::UNKNOWN_VALUE, message).with_remedy("check its spelling"))
            }
            Found::Mismatch { expected, value } => Some(expected.mismatch(value).into()),
            Found::Absent(spec) => Some(spec.absence().into()),
            _ => None,
        }
    }
}

/// Walks `value`, which stands at `place`, as a value of `expected`.
pub fn walk(expected: &FieldType, value: JsonRef<'_>, place: &Place<'_>, visit: &mut dyn FnMut(Found<'_>, &Place<'_>)) {
    Walker { scripts: &ScriptParams::NONE, visit }.value(expected, value, place);
}

/// Walks `value`, which stands at `place`, as an object with these fields.
pub fn walk_fields(
    fields: &[FieldSpec],
    value: JsonRef<'_>,
    place: &Place<'_>,
    visit: &mut dyn FnMut(Found<'_>, &Place<'_>),
) {
    Walker { scripts: &ScriptParams::NONE, visit }.record(fields, value, place);
}

pub(super) struct Walker<'a> {
    pub(super) scripts: &'a ScriptParams,
    pub(super) visit: &'a mut dyn FnMut(Found<'_>, &Place<'_>),
}

impl Walker<'_> {
    fn value(&mut self, expected: &FieldType, value: JsonRef<'_>, place: &Place<'_>) {
        match (expected, value.kind()) {
            (FieldType::Json | FieldType::Unknown, _) => (self.visit)(Found::Untyped(value), place),
            (
                FieldType::Optional(_) | FieldType::Asset(_) | FieldType::EntityRef | FieldType::EntityRefOr(_),
                Kind::Null,
            ) => {}
            (FieldType::Optional(inner), _) => self.value(inner, value, place),
            (FieldType::Asset(table), Kind::String) => {
                if let Some(id) = value.as_str().filter(|id| !id.is_empty()) {
                    (self.visit)(Found::Asset { table, id: &id }, place);
                }
            }
            (FieldType::EntityRefOr(none), _) if value.as_i64() == Some(*none) => {}
            (FieldType::EntityRef | FieldType::EntityRefOr(_), _) if let Some(id) = value.as_i64() => {
                (self.visit)(Found::Entity(Entity::from_id(id)), place);
            }
            (FieldType::Tuple(_, length), _) if value.items().count() != *length => {
                (self.visit)(Found::Mismatch { expected, value }, place);
            }
            (FieldType::List(item) | FieldType::Tuple(item, _), Kind::Array) => {
                for (index, value) in value.items().enumerate() {
                    self.value(item, value, &place.index(index));
                }
            }
            (FieldType::Map(item), Kind::Object) => {
                for (key, value) in value.members() {
                    self.value(item, value, &place.key(&key));
                }
            }
            (FieldType::Record(fields), _) => self.record(fields, value, place),
            (FieldType::Vec3, Kind::Object) => self.record(Vec3::fields(), value, place),
            (FieldType::Quat, Kind::Object) => self.record(Quat::fields(), value, place),
            _ if is_plain_value_of(expected, value) => {}
            _ => (self.visit)(Found::Mismatch { expected, value }, place),
        }
    }

    pub(super) fn record(&mut self, fields: &[FieldSpec], value: JsonRef<'_>, place: &Place<'_>) {
        if value.kind() != Kind::Object {
            return (self.visit)(Found::Mismatch { expected: &FieldType::Record(fields.into()), value }, place);
        }
        for (key, member) in value.members() {
            match fields.iter().find(|spec| spec.name == key) {
                Some(spec) => self.value(self.scripts.type_of(spec, fields, value), member, &place.key(&key)),
                None => (self.visit)(Found::Unknown { key: &key, value: member, known: fields }, &place.key(&key)),
            }
        }
        for spec in fields.iter().filter(|spec| spec.required && value.get(&spec.name).is_none()) {
            (self.visit)(Found::Absent(spec), place);
        }
    }
}

fn is_plain_value_of(expected: &FieldType, value: JsonRef<'_>) -> bool {
    match expected {
        FieldType::Bool => value.kind() == Kind::Bool,
        FieldType::Number => value.is_finite_number(),
        FieldType::Integer(range) => value.as_i64().is_some_and(|integer| range.contains(&integer)),
        FieldType::String => value.kind() == Kind::String,
        FieldType::Enum(choices) => value.as_str().is_some_and(|text| choices.iter().any(|choice| *choice == text)),
        FieldType::Color => Color::read(value).is_ok(),
        FieldType::Bytes => value.kind() == Kind::Bytes,
        _ => false,
    }
}

/// Every [problem](Found::problem) of `value` as an object with these fields.
pub fn check_fields(fields: &[FieldSpec], value: JsonRef<'_>, place: &Place<'_>) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    walk_fields(fields, value, place, &mut |found, place| {
        if let Some(problem) = found.problem() {
            problems.push(problem.at(place));
        }
    });
    problems
}
