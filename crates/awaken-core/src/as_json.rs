//! For `#[serde(with = "awaken_core::as_json")]`: puts any [`Field`] in a serde struct, in the form that files have.
//!
//! The built-in components and records need no attribute. Use this for those that you declare, and for a `Vec`,
//! `Option` or map of them. Fields that a record does not know survive, under the rules of
//! [`Json`](Json#with-serde). As with any `with`, an `Option` that may be absent needs `#[serde(default)]` too.
//!
//! ```
//! awaken_core::define_component! {
//!     struct Door {
//!         speed: f64 = 1.5,
//!     }
//! }
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Preset {
//!     #[serde(with = "awaken_core::as_json")]
//!     door: Door,
//! }
//!
//! let mut preset: Preset = serde_json::from_str(r#"{"door":{"glow":true}}"#)?;
//! preset.door.speed *= 2.0;
//! assert_eq!(serde_json::to_string(&preset)?, r#"{"door":{"glow":true,"speed":3}}"#);
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! A [`Scene`](crate::Scene) that is read this way stays at its version, as in [`Field::read`]. Its own
//! `Deserialize` migrates it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::json::Place;
use crate::reflect::{Found, walk};
use crate::{Bytes, Field, FieldType, Json};

/// Serializes what [`Field::to_json`] gives.
pub fn serialize<T: Field, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.to_json().map_err(ser::Error::custom)?.serialize(serializer)
}

/// Deserializes with [`Field::read`]. A field declared as [`Bytes`] is read from base64.
pub fn deserialize<'de, T: Field, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let mut json = Json::deserialize(deserializer)?;
    restore_bytes(&T::field_type(), &mut json);
    T::read(json.view()).map_err(de::Error::custom)
}

/// Decodes the base64 that stands where `field_type` has bytes. Any other string is left for the reader to refuse.
fn restore_bytes(field_type: &FieldType, json: &mut Json) {
    let mut decoded = Vec::new();
    walk(field_type, json.view(), &Place::ROOT, &mut |found, place| {
        if let Found::Mismatch { expected: FieldType::Bytes, value } = found
            && let Some(text) = value.as_str()
            && let Ok(bytes) = STANDARD.decode(text.as_bytes())
        {
            decoded.push((place.to_string(), Bytes::from(bytes)));
        }
    });
    for (pointer, bytes) in decoded {
        if let Some(value) = json.pointer_mut(&pointer) {
            *value = bytes.into();
        }
    }
}

/// Implements `Serialize` and `Deserialize` for these `Field` types, through [`as_json`](crate::as_json).
///
/// `define_record!` does not call it, because the impls would clash with those that an app writes for its own types.
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_as_json {
    ($($name:ty),* $(,)?) => {$(
        impl $crate::internal::serde::Serialize for $name {
            fn serialize<S>(&self, serializer: S) -> ::core::result::Result<S::Ok, S::Error>
            where
                S: $crate::internal::serde::Serializer,
            {
                $crate::as_json::serialize(self, serializer)
            }
        }

        impl<'de> $crate::internal::serde::Deserialize<'de> for $name {
            fn deserialize<D>(deserializer: D) -> ::core::result::Result<Self, D::Error>
            where
                D: $crate::internal::serde::Deserializer<'de>,
            {
                $crate::as_json::deserialize(deserializer)
            }
        }
    )*};
}
