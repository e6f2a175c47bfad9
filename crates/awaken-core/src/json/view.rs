//! Reading a JSON value in place, whether it is still text or has been opened.

use std::borrow::Cow;
use std::sync::Arc;

use super::place::Place;
use super::skip::{end_of_ascii, end_of_string};
use super::source::{Mark, Source};
use super::string;
use super::types::{Entry, Json, JsonRef, Kind, Node, Object, View};
use crate::Bytes;

impl<'a> JsonRef<'a> {
    /// An owned value that shares this one's memory.
    pub fn to_json(self) -> Json {
        Json(match self.0 {
            View::Node(node) => node.clone(),
            View::Text { source, start, end } => Node::Text(Arc::clone(source), start, end),
        })
    }

    #[inline]
    pub(crate) fn text(self) -> Option<&'a str> {
        match self.0 {
            View::Node(_) => None,
            View::Text { source, start, end } => Some(&source.text[start.offset..end]),
        }
    }

    /// Which of JSON's types it has. Only the first byte of its text is read.
    #[inline]
    pub fn kind(self) -> Kind {
        match self.0 {
            View::Text { source, start, .. } => match source.text.as_bytes()[start.offset] {
                b'n' => Kind::Null,
                b't' | b'f' => Kind::Bool,
                b'"' => Kind::String,
                b'[' => Kind::Array,
                b'{' => Kind::Object,
                _ => Kind::Number,
            },
            View::Node(Node::Null | Node::Text(..)) => Kind::Null,
            View::Node(Node::Bool(_)) => Kind::Bool,
            View::Node(Node::Number(_)) => Kind::Number,
            View::Node(Node::String(_)) => Kind::String,
            View::Node(Node::Bytes(_)) => Kind::Bytes,
            View::Node(Node::Array(_)) => Kind::Array,
            View::Node(Node::Object(_)) => Kind::Object,
        }
    }

    /// Whether it is `null`.
    pub fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    /// The value, if it is `true` or `false`.
    pub fn as_bool(self) -> Option<bool> {
        match self.0 {
            View::Node(Node::Bool(value)) => Some(*value),
            _ => self.text()?.parse().ok(),
        }
    }

    /// The nearest `f64`, if it is a number. One such as `1e999` is infinite.
    #[inline]
    pub fn as_f64(self) -> Option<f64> {
        match self.0 {
            View::Node(Node::Number(value)) => Some(*value),
            _ => self.text()?.parse().ok(),
        }
    }

    /// Whether it is a number that an `f64` can hold. Only an exponent or 300 digits make one overflow.
    pub(crate) fn is_finite_number(self) -> bool {
        let is_plain = |text: &str| text.len() < 300 && !text.bytes().any(|byte| byte | 0x20 == b'e');
        self.kind() == Kind::Number && (self.text().is_some_and(is_plain) || self.as_f64().is_some_and(f64::is_finite))
    }

    /// The value, if it is a whole number that fits. `2.0` is one.
    pub fn as_i64(self) -> Option<i64> {
        const EXACT: f64 = (1_u64 << 53) as f64;
        if let Some(text) = self.text()
            && let Ok(integer) = text.parse()
        {
            return Some(integer);
        }
        let value = self.as_f64()?;
        if value.fract() == 0.0 && value.abs() <= EXACT { Some(value as i64) } else { None }
    }

    /// The text, if it is a string. See [`has_unpaired_surrogate`](super::has_unpaired_surrogate).
    #[inline]
    pub fn as_str(self) -> Option<Cow<'a, str>> {
        match self.0 {
            View::Node(Node::String(text)) => Some(Cow::Borrowed(text)),
            _ => self.text().filter(|text| text.starts_with('"')).map(string::decode),
        }
    }

    /// The data, if it is [`Bytes`].
    pub fn as_bytes(self) -> Option<&'a Bytes> {
        match self.0 {
            View::Node(Node::Bytes(bytes)) => Some(bytes),
            _ => None,
        }
    }

    /// An owned copy of the members, with their keys' spelling, if it is an object.
    pub fn to_object(self) -> Option<Object> {
        match self.0 {
            View::Node(Node::Object(object)) => Some(Object::clone(object)),
            _ => {
                let mut cursor = self.cursor(Kind::Object)?;
                Some(Object::from_quoted(std::iter::from_fn(|| cursor.quoted_member())))
            }
        }
    }

    /// A member of an object. Of duplicate keys the last counts.
    pub fn get(self, key: &str) -> Option<JsonRef<'a>> {
        match self.0 {
            View::Node(Node::Object(object)) => object.get(key).map(Json::view),
            View::Text { source, .. } if !source.has_duplicate_keys => {
                let mut cursor = self.cursor(Kind::Object)?;
                std::iter::from_fn(|| cursor.member()).find(|(name, _)| name == key).map(|(_, value)| value)
            }
            _ => self.members().find(|(name, _)| name == key).map(|(_, value)| value),
        }
    }

    /// The value that a JSON pointer names.
    pub fn pointer(self, pointer: &str) -> Option<JsonRef<'a>> {
        if !Place::is_pointer(pointer) {
            return None;
        }
        let mut json = self;
        for segment in Place::segments(pointer) {
            json = json.child(&segment)?;
        }
        Some(json)
    }

    /// The item or member that one segment of a pointer names.
    pub(super) fn child(self, segment: &str) -> Option<JsonRef<'a>> {
        match self.kind() {
            Kind::Array => self.items().nth(segment.parse().ok()?),
            _ => self.get(segment),
        }
    }

    /// An object's keys and values in order, each key once; nothing for any other value.
    #[inline]
    pub fn members(self) -> Members<'a> {
        Members(match (self.0, self.cursor(Kind::Object)) {
            (View::Node(Node::Object(object)), _) => MemberSource::Opened(object.0.iter()),
            (_, Some(cursor)) if cursor.source.has_duplicate_keys => cursor.distinct_members(),
            (_, Some(cursor)) => MemberSource::Text(cursor),
            _ => MemberSource::Listed(Vec::new().into_iter()),
        })
    }

    /// An array's items; nothing for any other value.
    #[inline]
    pub fn items(self) -> Items<'a> {
        Items(match (self.0, self.cursor(Kind::Array)) {
            (View::Node(Node::Array(items)), _) => ItemSource::Opened(items.iter()),
            (_, Some(cursor)) => ItemSource::Text(cursor),
            _ => ItemSource::Opened([].iter()),
        })
    }

    /// An array's items or an object's values.
    pub fn children(self) -> impl Iterator<Item = JsonRef<'a>> {
        self.items().chain(self.members().map(|(_, value)| value))
    }

    /// Calls `visit` on this value and, wherever it returns true, on what lies inside, in document order.
    pub fn descend(self, place: &Place<'_>, visit: &mut impl FnMut(JsonRef<'a>, &Place<'_>) -> bool) {
        if !visit(self, place) {
            return;
        }
        for (index, item) in self.items().enumerate() {
            item.descend(&place.index(index), visit);
        }
        for (key, value) in self.members() {
            value.descend(&place.key(&key), visit);
        }
    }

    /// Whether it is, or has anywhere inside, [`Bytes`]. Text never does, so this is quick.
    pub fn holds_bytes(self) -> bool {
        matches!(self.0, View::Node(_)) && (self.kind() == Kind::Bytes || self.children().any(JsonRef::holds_bytes))
    }

    /// Whether containers nest more than `limit` deep in it.
    pub fn nests_deeper_than(self, limit: usize) -> bool {
        if let View::Text { source, .. } = self.0
            && source.depth <= limit
        {
            return false;
        }
        if !matches!(self.kind(), Kind::Array | Kind::Object) {
            return false;
        }
        limit == 0 || self.children().any(|child| child.nests_deeper_than(limit - 1))
    }

    #[inline]
    fn cursor(self, kind: Kind) -> Option<Cursor<'a>> {
        match self.0 {
            View::Text { source, start, end } if self.kind() == kind => {
                let first = Mark { offset: start.offset + 1, containers: start.containers + 1 };
                Some(Cursor { source, text: &source.text, at: first, end: end - 1 })
            }
            _ => None,
        }
    }
}

/// A position between the brackets of a container that is still text.
#[derive(Clone)]
struct Cursor<'a> {
    source: &'a Arc<Source>,
    text: &'a str,
    at: Mark,
    end: usize,
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    fn value(&mut self) -> Option<JsonRef<'a>> {
        let start = self.at;
        if start.offset >= self.end {
            return None;
        }
        let after = self.source.after_value_in(self.text.as_bytes(), start);
        self.at = Mark { offset: after.offset + 1, ..after };
        Some(JsonRef(View::Text { source: self.source, start, end: after.offset }))
    }

    #[inline]
    fn member(&mut self) -> Option<(Cow<'a, str>, JsonRef<'a>)> {
        if self.at.offset >= self.end {
            return None;
        }
        let text = self.text;
        let start = self.at.offset + 1;
        let end = end_of_ascii(text.as_bytes(), start);
        // Nearly every key is its own text, which finding its end has shown.
        if text.as_bytes()[end] != b'"' {
            return self.quoted_member().map(|(key, value)| (string::decode(key), value));
        }
        self.at.offset = end + "\":".len();
        Some((text[start..end].into(), self.value()?))
    }

    /// The next key, still quoted, and its value.
    #[inline(never)]
    fn quoted_member(&mut self) -> Option<(&'a str, JsonRef<'a>)> {
        let start = self.at.offset;
        if start >= self.end {
            return None;
        }
        let end = end_of_string(self.text.as_bytes(), start);
        self.at.offset = end + 1;
        Some((&self.text[start..end], self.value()?))
    }

    #[cold]
    fn distinct_members(mut self) -> MemberSource<'a> {
        let distinct: indexmap::IndexMap<_, _> = std::iter::from_fn(|| self.member()).collect();
        MemberSource::Listed(distinct.into_iter().collect::<Vec<_>>().into_iter())
    }
}

/// The iterator of [`JsonRef::members`].
#[derive(Clone)]
pub struct Members<'a>(MemberSource<'a>);

#[derive(Clone)]
enum MemberSource<'a> {
    Text(Cursor<'a>),
    Opened(indexmap::map::Iter<'a, Box<str>, Entry>),
    Listed(std::vec::IntoIter<(Cow<'a, str>, JsonRef<'a>)>),
}

impl<'a> Iterator for Members<'a> {
    type Item = (Cow<'a, str>, JsonRef<'a>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            MemberSource::Text(cursor) => cursor.member(),
            MemberSource::Opened(entries) => entries.next().map(|(key, entry)| ((&**key).into(), entry.value.view())),
            MemberSource::Listed(members) => members.next(),
        }
    }
}

/// The iterator of [`JsonRef::items`].
#[derive(Clone)]
pub struct Items<'a>(ItemSource<'a>);

#[derive(Clone)]
enum ItemSource<'a> {
    Text(Cursor<'a>),
    Opened(std::slice::Iter<'a, Json>),
}

impl<'a> Iterator for Items<'a> {
    type Item = JsonRef<'a>;

    #[inline]
    fn next(&mut self) -> Option<JsonRef<'a>> {
        match &mut self.0 {
            ItemSource::Text(cursor) => cursor.value(),
            ItemSource::Opened(items) => items.next().map(Json::view),
        }
    }

    fn nth(&mut self, index: usize) -> Option<JsonRef<'a>> {
        match &mut self.0 {
            ItemSource::Text(cursor) => std::iter::from_fn(|| cursor.value()).nth(index),
            ItemSource::Opened(items) => items.nth(index).map(Json::view),
        }
    }
}
