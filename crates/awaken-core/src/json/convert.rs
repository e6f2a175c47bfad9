//! Rust's values, and `serde_json`'s, as JSON.

use std::sync::Arc;

use serde_json::{Number, Value};

use super::types::{Json, JsonRef, Kind, Node, Object};
use crate::Bytes;

impl From<bool> for Json {
    fn from(value: bool) -> Json {
        Json(Node::Bool(value))
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Json {
            fn from(value: $integer) -> Json {
                let nearest = value as f64;
                if nearest.abs() < (1_u64 << 53) as f64 {
                    return Json(Node::Number(nearest));
                }
                // Only text holds every digit.
                value.to_string().parse().unwrap_or(Json(Node::Number(nearest)))
            }
        }
    )*};
}

from_integers!(u8, u16, u32, u64, usize, i32, i64);

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json(Node::String(text.into()))
    }
}

impl From<String> for Json {
    fn from(text: String) -> Json {
        text.as_str().into()
    }
}

impl From<Bytes> for Json {
    fn from(bytes: Bytes) -> Json {
        Json(Node::Bytes(bytes))
    }
}

impl From<Vec<Json>> for Json {
    fn from(items: Vec<Json>) -> Json {
        Json(Node::Array(Arc::new(items)))
    }
}

impl From<Object> for Json {
    fn from(object: Object) -> Json {
        Json(Node::Object(Arc::new(object)))
    }
}

impl From<JsonRef<'_>> for Json {
    fn from(json: JsonRef<'_>) -> Json {
        json.to_json()
    }
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Json {
        value.map_or(Json::NULL, Into::into)
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Json {
        match value {
            Value::Null => Json::NULL,
            Value::Bool(value) => value.into(),
            Value::Number(number) => from_number(&number),
            Value::String(text) => text.into(),
            Value::Array(items) => Json::array(items),
            Value::Object(members) => Json::object(members.into_iter().map(|(key, value)| (key, value.into()))),
        }
    }
}

fn from_number(number: &Number) -> Json {
    if let Some(integer) = number.as_i64() {
        return integer.into();
    }
    if let Some(integer) = number.as_u64() {
        return integer.into();
    }
    match number.as_f64().map(Json::number) {
        Some(Ok(nearest)) => nearest,
        // With `arbitrary_precision`, a number may be past the range of an `f64`. Its text is always JSON.
        _ => number.to_string().parse().unwrap_or(Json::NULL),
    }
}

impl JsonRef<'_> {
    /// The value as `serde_json` holds it, which forgets key order and spelling. Bytes become base64.
    pub fn to_value(self) -> Value {
        match self.kind() {
            Kind::Null => Value::Null,
            Kind::Bool => self.as_bool().into(),
            Kind::Number => self.to_number().into(),
            Kind::String => self.as_str().into(),
            Kind::Bytes => self.to_text().trim_matches('"').into(),
            Kind::Array => self.items().map(JsonRef::to_value).collect(),
            Kind::Object => self.members().map(|(key, value)| (key, value.to_value())).collect(),
        }
    }

    /// An integer if the number is one that fits 64 bits, and otherwise the nearest `f64`. `None` past that range.
    pub(super) fn to_number(self) -> Option<Number> {
        if let Some(integer) = self.as_i64() {
            return Some(integer.into());
        }
        // Past 2^53 a number counts as an integer if it is spelled as one.
        let text = self.to_text();
        if let Ok(integer) = text.parse::<i64>() {
            return Some(integer.into());
        }
        if let Ok(integer) = text.parse::<u64>() {
            return Some(integer.into());
        }
        Number::from_f64(self.as_f64()?)
    }
}
