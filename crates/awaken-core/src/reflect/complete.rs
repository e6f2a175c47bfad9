//! Records with their defaults written out, for a reader that does not know them.

use serde::{Serialize, Serializer, ser};

use super::record::counts_as_absent;
use super::{Field, FieldSpec, FieldType, Record};
use crate::{Color, Json, Quat, Result, Vec3};

/// Serializes a record with every field, where the record itself leaves out those that its file did.
///
/// A field without a value is null, a vector has every axis and a colour its alpha. Unknown fields stay.
///
/// ```
/// use awaken_core::components::Camera;
/// use awaken_core::reflect::Complete;
///
/// let camera: Camera = serde_json::from_str(r#"{"far":50}"#)?;
/// let json = serde_json::to_string(&Complete(camera))?;
/// assert_eq!(json, r#"{"far":50,"fovDeg":60,"near":0.1,"orthoHeight":null,"follow":null}"#);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Complete<T>(pub T);

impl<T: Record> Serialize for Complete<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = self.0.to_json().map_err(ser::Error::custom)?;
        complete_fields(T::fields(), &mut json);
        json.serialize(serializer)
    }
}

fn complete_fields(fields: &[FieldSpec], record: &mut Json) {
    let Some(members) = record.as_object_mut() else { return };
    for spec in fields {
        let stored = members.get(&spec.name).filter(|value| !counts_as_absent(spec, value.view()));
        let mut value = stored.unwrap_or(&spec.default).clone();
        complete(&spec.field_type, &mut value);
        members.insert(&spec.name, value);
    }
}

fn complete(field_type: &FieldType, value: &mut Json) {
    match field_type {
        FieldType::Record(fields) => complete_fields(fields, value),
        FieldType::Vec3 => complete_fields(Vec3::fields(), value),
        FieldType::Quat => complete_fields(Quat::fields(), value),
        FieldType::Color => {
            if let Ok(with_alpha) = Color::read(value.view()).and_then(|color| color.to_json()) {
                *value = with_alpha;
            }
        }
        FieldType::Optional(inner) => complete(inner, value),
        FieldType::List(item) | FieldType::Tuple(item, _) => {
            if let Some(items) = value.as_array_mut() {
                for value in items {
                    complete(item, value);
                }
            }
        }
        FieldType::Map(item) => {
            if let Some(members) = value.as_object_mut() {
                for (_, value) in members.iter_mut() {
                    complete(item, value);
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    crate::define_record! {
        struct Part {
            at: Vec3,
            tint: Color,
        }
    }

    crate::define_record! {
        struct Whole {
            sound: String = "hum".into() => asset("sounds"),
            range: Option<f64>,
            spare: Option<Part>,
            parts: Vec<Part>,
            named: BTreeMap<String, Part>,
        }
    }

    #[test]
    fn defaults_are_filled_in_at_every_depth_and_unknown_fields_stay() {
        let stored = r#"{"glow":1,"sound":null,"parts":[{"at":{"y":2},"tint":[1,0,0]}],"named":{"a":{}}}"#;
        let whole = Whole::read(stored.parse::<Json>().unwrap().view()).unwrap();
        let expected = r#"{"glow":1,"sound":"hum","range":null,"spare":null,
            "parts":[{"at":{"x":0,"y":2,"z":0},"tint":[1,0,0,1]}],
            "named":{"a":{"at":{"x":0,"y":0,"z":0},"tint":[1,1,1,1]}}}"#;
        assert_eq!(Json::from_serialize(&Complete(whole)).unwrap(), expected.parse().unwrap());
    }
}
