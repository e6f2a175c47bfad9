//! `Deserialize` for JSON values.

use std::fmt;
use std::sync::LazyLock;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::tokens;
use crate::json::types::{Json, Kind, Object};
use crate::{Bytes, Limit, Limits};

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Json, D::Error> {
        let visitor = JsonVisitor { is_unwrapped: false, depth: 0, max_depth: Limits::default().json_depth };
        deserializer.deserialize_newtype_struct(tokens::JSON, visitor)
    }
}

#[derive(Clone, Copy)]
struct JsonVisitor {
    /// Whether the value's own newtype struct is behind us. Some deserializers leave it out.
    is_unwrapped: bool,
    /// How many containers and wrappers are open. Counting both bounds the recursion, whatever the format allows.
    depth: usize,
    max_depth: usize,
}

impl JsonVisitor {
    fn nested<E: de::Error>(self) -> Result<JsonVisitor, E> {
        if self.depth >= self.max_depth {
            return Err(E::custom(Limit::JsonDepth.exceeded("the JSON nests too deep", self.max_depth)));
        }
        Ok(JsonVisitor { is_unwrapped: true, depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for JsonVisitor {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::NULL)
    }

    fn visit_none<E>(self) -> Result<Json, E> {
        Ok(Json::NULL)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        deserializer.deserialize_any(self.nested()?)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        if self.is_unwrapped {
            return deserializer.deserialize_any(self.nested()?);
        }
        let visitor = JsonVisitor { is_unwrapped: true, ..self };
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(visitor)
        } else {
            deserializer.deserialize_byte_buf(visitor)
        }
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Json, E> {
        value.to_string().parse().map_err(E::custom)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Json, E> {
        value.to_string().parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Json, E> {
        Json::number(value).map_err(E::custom)
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(text.into())
    }

    /// A whole value that arrives as bytes is its compact text.
    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Json, E> {
        if self.depth > 0 {
            return Ok(Bytes::from(bytes).into());
        }
        str::from_utf8(bytes).map_err(E::custom)?.parse().map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let nested = self.nested()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(nested)? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        let mut next_key = access.next_key::<String>()?;
        if next_key.as_deref() == Some(tokens::SERDE_JSON_NUMBER) && *HAS_ARBITRARY_PRECISION {
            return parse_number(&access.next_value::<String>()?);
        }
        let nested = self.nested()?;
        let mut object = Object::new();
        while let Some(key) = next_key {
            object.insert(&key, access.next_value_seed(nested)?);
            next_key = access.next_key()?;
        }
        Ok(object.into())
    }
}

/// Any crate of an app can turn the feature on for all, so only a trial tells.
static HAS_ARBITRARY_PRECISION: LazyLock<bool> = LazyLock::new(|| "1e999".parse::<serde_json::Number>().is_ok());

fn parse_number<E: de::Error>(text: &str) -> Result<Json, E> {
    match text.parse::<Json>() {
        Ok(number) if number.kind() == Kind::Number => Ok(number),
        _ => Err(E::invalid_value(de::Unexpected::Str(text), &"a number")),
    }
}
