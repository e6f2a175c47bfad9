//! The one walk of JSON beside its description, which references, renumbering and type checks all use.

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
    match (expected, value.kind()) {
        (FieldType::Json, _) => visit(Found::Untyped(value), place),
        (FieldType::Optional(_) | FieldType::Asset(_) | FieldType::EntityRef, Kind::Null) => {}
        (FieldType::Optional(inner), _) => walk(inner, value, place, visit),
        (FieldType::Asset(table), Kind::String) => {
            if let Some(id) = value.as_str().filter(|id| !id.is_empty()) {
                visit(Found::Asset { table, id: &id }, place);
            }
        }
        (FieldType::EntityRef, _) if let Some(id) = value.as_i64() => visit(Found::Entity(Entity::from_id(id)), place),
        (FieldType::Tuple(_, length), _) if value.items().count() != *length => {
            visit(Found::Mismatch { expected, value }, place);
        }
        (FieldType::List(item) | FieldType::Tuple(item, _), Kind::Array) => {
            for (index, value) in value.items().enumerate() {
                walk(item, value, &place.index(index), visit);
            }
        }
        (FieldType::Map(item), Kind::Object) => {
            for (key, value) in value.members() {
                walk(item, value, &place.key(&key), visit);
            }
        }
        (FieldType::Record(fields), _) => walk_fields(fields, value, place, visit),
        (FieldType::Vec3, Kind::Object) => walk_fields(Vec3::fields(), value, place, visit),
        (FieldType::Quat, Kind::Object) => walk_fields(Quat::fields(), value, place, visit),
        _ if is_plain_value_of(expected, value) => {}
        _ => visit(Found::Mismatch { expected, value }, place),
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

/// Walks `value`, which stands at `place`, as an object with these fields.
pub fn walk_fields(
    fields: &[FieldSpec],
    value: JsonRef<'_>,
    place: &Place<'_>,
    visit: &mut dyn FnMut(Found<'_>, &Place<'_>),
) {
    if value.kind() != Kind::Object {
        return visit(Found::Mismatch { expected: &FieldType::Record(fields.into()), value }, place);
    }
    for (key, member) in value.members() {
        match fields.iter().find(|spec| spec.name == key) {
            Some(spec) => walk(&spec.field_type, member, &place.key(&key), visit),
            None => visit(Found::Unknown { key: &key, value: member, known: fields }, &place.key(&key)),
        }
    }
    for spec in fields.iter().filter(|spec| spec.required && value.get(&spec.name).is_none()) {
        visit(Found::Absent(spec), place);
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
