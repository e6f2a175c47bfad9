//! An owned JSON value, and how it is changed.

use std::borrow::Cow;
use std::sync::Arc;

use super::source::{Mark, Source};
use super::text::Text;
use super::view::View;
use super::{Items, JsonRef, Kind, Members, Object, Place, decode_text};
use crate::{Bytes, Error, Limits, Outcome, Result, codes};

/// A JSON value that keeps its spelling, and that may hold [`Bytes`] where a file has a span.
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
/// Reading refuses NaN, infinity and more than 256 levels; `serde_json` itself stops at 128. It gives the same values
/// whichever features of `serde_json` an app turns on, and keeps more digits with `arbitrary_precision`.
#[derive(Clone, Default)]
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

impl Json {
    /// JSON's `null`.
    pub const NULL: Json = Json(Node::Null);

    /// Checks `text` and keeps it. For the bytes of a file that people edit, use [`parse_file`](super::parse_file).
    pub fn parse_with<'a>(text: impl Into<Cow<'a, str>>, limits: &Limits) -> Result<Outcome<Json>> {
        Json::parse_text(Text::Own(text.into().into_owned()), limits)
    }

    /// As [`parse_with`](Self::parse_with), for bytes in any encoding that [`decode_text`] takes. It shares `bytes`
    /// where it can, in place of copying them.
    pub fn parse_shared(bytes: &Bytes, limits: &Limits) -> Result<Outcome<Json>> {
        let starts_as_utf8 = matches!(**bytes, [b'{' | b'[', 1..=u8::MAX, ..]);
        match starts_as_utf8.then(|| Text::shared(bytes.clone())).flatten() {
            Some(text) => Json::parse_text(text, limits),
            None => Json::parse_with(decode_text(bytes)?, limits),
        }
    }

    fn parse_text(text: Text, limits: &Limits) -> Result<Outcome<Json>> {
        Ok(Source::parse(text, limits.json_depth)?.map(|source| {
            let end = source.text.len();
            Json(Node::Text(Arc::new(source), Mark::default(), end))
        }))
    }

    /// A number, which will be spelled as JavaScript spells it. NaN and infinity are an error.
    pub fn number(value: f64) -> Result<Json> {
        if !value.is_finite() {
            return Err(
                Error::new(codes::NOT_FINITE, format!("JSON cannot hold {value}")).with_remedy("give a finite number")
            );
        }
        Ok(Json(Node::Number(value)))
    }

    /// An object of these members, in this order.
    pub fn object<K: AsRef<str>>(members: impl IntoIterator<Item = (K, Json)>) -> Json {
        Object::from_iter(members).into()
    }

    /// An array of these items.
    pub fn array<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Json {
        Json(Node::Array(Arc::new(items.into_iter().map(Into::into).collect())))
    }

    /// The value for reading. The most used readers are also here on `Json`.
    #[inline]
    pub fn view(&self) -> JsonRef<'_> {
        JsonRef(match &self.0 {
            &Node::Text(ref source, start, end) => View::Text { source, start, end },
            node => View::Node(node),
        })
    }

    /// See [`JsonRef::kind`].
    pub fn kind(&self) -> Kind {
        self.view().kind()
    }

    /// See [`JsonRef::get`].
    pub fn get(&self, key: &str) -> Option<JsonRef<'_>> {
        self.view().get(key)
    }

    /// See [`JsonRef::pointer`].
    pub fn pointer(&self, pointer: &str) -> Option<JsonRef<'_>> {
        self.view().pointer(pointer)
    }

    /// See [`JsonRef::members`].
    pub fn members(&self) -> Members<'_> {
        self.view().members()
    }

    /// See [`JsonRef::items`].
    pub fn items(&self) -> Items<'_> {
        self.view().items()
    }

    /// See [`JsonRef::as_str`].
    pub fn as_str(&self) -> Option<Cow<'_, str>> {
        self.view().as_str()
    }

    /// The members, for changing; `None` unless this is an object.
    pub fn as_object_mut(&mut self) -> Option<&mut Object> {
        if matches!(self.0, Node::Text(..)) {
            *self = self.view().to_object()?.into();
        }
        match &mut self.0 {
            Node::Object(object) => Some(Arc::make_mut(object)),
            _ => None,
        }
    }

    /// The items, for changing; `None` unless this is an array.
    pub fn as_array_mut(&mut self) -> Option<&mut Vec<Json>> {
        if matches!(self.0, Node::Text(..)) && self.kind() == Kind::Array {
            *self = Json::array(self.items());
        }
        match &mut self.0 {
            Node::Array(items) => Some(Arc::make_mut(items)),
            _ => None,
        }
    }

    /// One member, for changing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        self.as_object_mut()?.get_mut(key)
    }

    /// The value that a JSON pointer names, for changing.
    pub fn pointer_mut(&mut self, pointer: &str) -> Option<&mut Json> {
        Place::segments(pointer).try_fold(Place::is_pointer(pointer).then_some(self)?, |json, segment| {
            match json.kind() {
                Kind::Array => json.as_array_mut()?.get_mut(segment.parse::<usize>().ok()?),
                _ => json.get_mut(&segment),
            }
        })
    }

    /// Sets a member, in its old place or else last. A value that is no object is replaced by one.
    pub fn set(&mut self, key: &str, value: impl Into<Json>) {
        match self.as_object_mut() {
            Some(object) => _ = object.insert(key, value),
            None => *self = Json::object([(key, value.into())]),
        }
    }

    /// Takes a member out, keeping the order of the rest.
    pub fn remove(&mut self, key: &str) -> Option<Json> {
        self.as_object_mut()?.remove(key)
    }

    /// The same value held as one piece of text, which takes a fraction of the memory of an opened one.
    ///
    /// Bytes become base64.
    #[must_use]
    pub fn compacted(&self) -> Json {
        if matches!(self.0, Node::Text(..)) {
            return self.clone();
        }
        // Text of more than 4 GiB does not parse, and stays opened.
        Json::parse_any_depth(self.view().to_text().into_owned()).unwrap_or_else(|_| self.clone())
    }

    /// Text that we wrote ourselves, which may be of any depth.
    pub(super) fn parse_any_depth(text: String) -> Result<Json> {
        let any_depth = Limits { json_depth: usize::MAX, ..Limits::default() };
        Ok(Json::parse_text(Text::Own(text), &any_depth)?.value)
    }

    /// Calls `change` on each value that is [`Bytes`], in document order.
    pub fn for_each_bytes_mut(&mut self, change: &mut impl FnMut(&mut Json)) {
        if !self.view().holds_bytes() {
            return;
        }
        match &mut self.0 {
            Node::Array(items) => Arc::make_mut(items).iter_mut().for_each(|item| item.for_each_bytes_mut(change)),
            Node::Object(object) => {
                Arc::make_mut(object).iter_mut().for_each(|(_, value)| value.for_each_bytes_mut(change));
            }
            _ => change(self),
        }
    }
}

impl std::str::FromStr for Json {
    type Err = Error;

    fn from_str(text: &str) -> Result<Json> {
        Ok(Json::parse_with(text, &Limits::default())?.value)
    }
}
