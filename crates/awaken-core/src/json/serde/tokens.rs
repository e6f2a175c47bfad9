//! The names that have a meaning of their own to a serializer.

/// The newtype struct around a `Json`, by which `Json::from_serialize` knows a value that it can copy to the letter.
pub(super) const JSON: &str = "AwakenJson";

/// The struct that holds a number's text, when an app turns on `serde_json`'s `arbitrary_precision`.
pub(super) const SERDE_JSON_NUMBER: &str = "$serde_json::private::Number";

/// The struct that holds the text of `serde_json`'s `RawValue`.
pub(super) const SERDE_JSON_RAW_VALUE: &str = "$serde_json::private::RawValue";
