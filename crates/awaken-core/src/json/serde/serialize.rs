//! `Serialize` for JSON values.

use serde::ser::{Error as _, Serialize, SerializeMap, SerializeSeq, Serializer};

use super::tokens;
use crate::json::types::{Json, JsonRef, Kind};

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.view().serialize(serializer)
    }
}

impl Serialize for JsonRef<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(tokens::JSON, &EitherForm(*self))
    }
}

struct EitherForm<'a>(JsonRef<'a>);

impl Serialize for EitherForm<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Structure(self.0).serialize(serializer);
        }
        // Not a string: inside a tagged or flattened type, serde hides the format from `Deserialize`, which must
        // still tell this form from a JSON string.
        serializer.serialize_bytes(self.0.to_text().as_bytes())
    }
}

struct Structure<'a>(JsonRef<'a>);

impl Serialize for Structure<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = self.0;
        if let Some(text) = json.as_str() {
            return serializer.serialize_str(&text);
        }
        if let Some(value) = json.as_bool() {
            return serializer.serialize_bool(value);
        }
        match json.kind() {
            Kind::Number => serialize_number(json, serializer),
            Kind::Bytes => serializer.serialize_str(json.to_text().trim_matches('"')),
            Kind::Array => {
                let mut array = serializer.serialize_seq(Some(json.items().count()))?;
                for item in json.items() {
                    array.serialize_element(&Structure(item))?;
                }
                array.end()
            }
            Kind::Object => {
                let mut object = serializer.serialize_map(Some(json.members().count()))?;
                for (key, value) in json.members() {
                    object.serialize_entry(&key, &Structure(value))?;
                }
                object.end()
            }
            _ => serializer.serialize_unit(),
        }
    }
}

/// Not by `Number`'s own impl, which with `arbitrary_precision` gives a struct that only `serde_json` understands.
fn serialize_number<S: Serializer>(json: JsonRef<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    if let Some(number) = json.to_number() {
        if let Some(integer) = number.as_i64() {
            return serializer.serialize_i64(integer);
        }
        if let Some(integer) = number.as_u64() {
            return serializer.serialize_u64(integer);
        }
        if let Some(nearest) = number.as_f64() {
            return serializer.serialize_f64(nearest);
        }
    }
    Err(S::Error::custom(format_args!("the number {json} is too large for an f64; give a finite number")))
}
