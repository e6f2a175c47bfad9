//! The types of a JSON tree. They contain each other, so they are declared together; the files beside this one add
//! the methods.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use super::source::{Mark, Source};
use crate::Bytes;

/// Any JSON value.
///
/// It keeps its spelling, and may hold [`Bytes`] where a file has a span.
///
/// Cloning is cheap at any size. `==` compares meaning: key order and spelling do not count.
/// `Display` gives compact text, with bytes as base64.
///
/// ```
/// # use awaken_core::Json;
/// let mut json: Json = r#"{"b": 1e-7, "a": 1.50}"#.parse()?;
/// json.set("c", true);
/// assert_eq!(json.to_string(), r#"{"b":1e-7,"a":1.50,"c":true}"#);
/// # Ok::<(), awaken_core::Error>(())
/// ```
///
/// # With serde
///
/// A human-readable format gets the value's structure, with every key in its order. serde has no place for spelling,
/// so to keep that, store the text.
///
/// | In the `Json` | In a human-readable format |
/// |---|---|
/// | A whole number that fits 64 bits, such as `1` or `1.0` | An integer. `-0` is `0`, as in `JSON.stringify` |
/// | Any other number | The nearest `f64`. One past that range, such as `1e999`, is an error |
/// | An unpaired surrogate | Its [stand-in](super::has_unpaired_surrogate), which is read back as the surrogate |
/// | [`Bytes`] | A base64 string. Only a record's field that is declared as bytes is read back as bytes |
/// | A duplicate key | The last value, in the place of the first; reading does the same |
///
/// A binary format gets the compact text as bytes. That keeps the spelling too, and works in formats that do not
/// describe themselves, such as postcard.
///
/// With `#[serde(flatten)]`, a `Json`, scene or record takes every key that the struct's other fields leave. So flatten
/// only one into a struct: a second would keep a copy of the first one's keys, and write that over your changes.
///
/// Reading refuses NaN, infinity and more than 256 levels; `serde_json` itself stops at 128. It gives the same values
/// whichever features of `serde_json` an app turns on, and keeps more digits with `arbitrary_precision`.
#[derive(Clone, Default)]
#[cfg_attr(
    feature = "ts",
    derive(ts_rs::TS),
    ts(type = "null | boolean | number | string | Json[] | { [key: string]: Json }")
)]
pub struct Json(pub(super) Node);

#[derive(Clone, Default)]
pub(super) enum Node {
    #[default]
    Null,
    Bool(bool),
    /// Always finite.
    Number(f64),
    String(Arc<str>),
    Bytes(Bytes),
    Array(Arc<Vec<Json>>),
    Object(Arc<Object>),
    /// From the mark up to the offset.
    Text(Arc<Source>, Mark, usize),
}

/// The members of a JSON object, in order, for changing many at once; see [`Json::as_object_mut`].
#[derive(Clone, Default)]
pub struct Object(pub(super) IndexMap<Box<str>, Entry, foldhash::fast::RandomState>);

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) value: Json,
    /// The key between its quotes as it was read, where that held an escape.
    pub(super) spelling: Option<Box<str>>,
}

/// The type of a [`Json`] value. It prints as words for a message: "a list".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Bytes,
    Array,
    Object,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Null => "null",
            Kind::Bool => "true or false",
            Kind::Number => "a number",
            Kind::String => "a string",
            Kind::Bytes => "binary data",
            Kind::Array => "a list",
            Kind::Object => "an object",
        })
    }
}

/// A borrowed [`Json`] value.
///
/// Looking up a key or index in a value that is still text scans that one level, so iterate to read many.
#[derive(Clone, Copy)]
pub struct JsonRef<'a>(pub(super) View<'a>);

#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    /// Never `Node::Text`.
    Node(&'a Node),
    Text {
        source: &'a Arc<Source>,
        start: Mark,
        end: usize,
    },
}
