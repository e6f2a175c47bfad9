//! How the decoded assets give their large fields to serde, by the rules that hold for a record's.

use awaken_core::{Bytes, as_json};
use serde::{Deserializer, Serialize, Serializer, ser};

/// A field that is an array of floats, however they are grouped.
pub(super) trait Floats: Serialize {
    fn floats(&self) -> &[f32];
}

impl Floats for Vec<f32> {
    fn floats(&self) -> &[f32] {
        self
    }
}

impl<const N: usize> Floats for Vec<[f32; N]>
where
    [f32; N]: Serialize,
{
    fn floats(&self) -> &[f32] {
        self.as_flattened()
    }
}

impl<T: Floats> Floats for Option<T> {
    fn floats(&self) -> &[f32] {
        self.as_ref().map_or(&[], T::floats)
    }
}

/// Refuses NaN and infinity in a human-readable format: `serde_json` would write null, which cannot be read back.
pub(super) fn serialize_floats<T: Floats, S: Serializer>(field: &T, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable()
        && let Some(value) = field.floats().iter().find(|value| !value.is_finite())
    {
        return Err(ser::Error::custom(format_args!("text cannot hold {value}; give a finite number")));
    }
    field.serialize(serializer)
}

/// As base64, and not as a list of numbers.
pub(super) fn serialize_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    as_json::serialize(&Bytes::from(bytes), serializer)
}

pub(super) fn deserialize_bytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    as_json::deserialize::<Bytes, D>(deserializer).map(Vec::from)
}
