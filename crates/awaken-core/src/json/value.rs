//! Making and changing a JSON value.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use super::encoding::decode_text;
use super::place::Place;
use super::source::{Mark, Source};
use super::text::Text;
use super::types::{Json, JsonRef, Kind, Node, Object, View};
use super::view::{Items, Members};
use crate::{Bytes, Error, Limits, Outcome, Result, codes};

impl Json {
    /// JSON's `null`.
    pub const NULL: Json = Json(Node::Null);

    /// Checks `text` and keeps it. For the bytes of a file that people edit, use [`parse_file`](super::parse_file).
    pub fn parse_with<'a>(text: impl Into<Cow<'a, str>>, limits: &Limits) -> Result<Outcome<Json>> {
        Json::parse_text(text.into(), limits)
    }

    /// As [`parse_with`](Self::parse_with), for bytes in any encoding that [`decode_text`] takes. It shares `bytes`
    /// where it can, in place of copying them.
    pub fn parse_shared(bytes: &Bytes, limits: &Limits) -> Result<Outcome<Json>> {
        let starts_as_utf8 = matches!(**bytes, [b'{' | b'[', 1..=u8::MAX, ..]);
        if starts_as_utf8 && let Some(text) = Text::shared(bytes.clone()) {
            return Json::parse_text(text, limits);
        }
        Json::parse_with(decode_text(bytes)?, limits)
    }

    fn parse_text(text: impl Deref<Target = str> + Into<Text>, limits: &Limits) -> Result<Outcome<Json>> {
        Ok(Source::parse(text, limits.json_depth)?.map(Json::of_source))
    }

    pub(super) fn of_source(source: Source) -> Json {
        let end = source.text.len();
        Json(Node::Text(Arc::new(source), Mark::default(), end))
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
        if !Place::is_pointer(pointer) {
            return None;
        }
        let mut json = self;
        for segment in Place::segments(pointer) {
            json = match json.kind() {
                Kind::Array => json.as_array_mut()?.get_mut(segment.parse::<usize>().ok()?)?,
                _ => json.get_mut(&segment)?,
            };
        }
        Some(json)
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
            Node::Array(items) => {
                for item in Arc::make_mut(items) {
                    item.for_each_bytes_mut(change);
                }
            }
            Node::Object(object) => {
                for (_, value) in Arc::make_mut(object).iter_mut() {
                    value.for_each_bytes_mut(change);
                }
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
