//! Changing the members of an opened JSON object.

use std::borrow::Cow;

use super::string;
use super::types::{Entry, Json, JsonRef, Object};

impl Object {
    /// An object with no members.
    pub fn new() -> Object {
        Object::default()
    }

    pub(super) fn from_quoted<'a>(members: impl Iterator<Item = (&'a str, JsonRef<'a>)>) -> Object {
        let mut object = Object::new();
        for (quoted, value) in members {
            let key = string::decode(quoted);
            let spelling = match key {
                Cow::Borrowed(_) => None,
                Cow::Owned(_) => Some(quoted[1..quoted.len() - 1].into()),
            };
            object.0.insert(key.into(), Entry { value: value.to_json(), spelling });
        }
        object
    }

    /// How many members it has.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has this member.
    pub fn contains_key(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// A member's value, found by hashing its key.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.0.get(key).map(|entry| &entry.value)
    }

    /// A member's value, for changing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Json> {
        self.0.get_mut(key).map(|entry| &mut entry.value)
    }

    /// Where a member stands, counting from 0.
    pub fn position(&self, key: &str) -> Option<usize> {
        self.0.get_index_of(key)
    }

    /// Sets a member, in its old place or else last, and returns its old value.
    pub fn insert(&mut self, key: &str, value: impl Into<Json>) -> Option<Json> {
        if let Some(old) = self.get_mut(key) {
            return Some(std::mem::replace(old, value.into()));
        }
        self.0.insert(key.into(), Entry { value: value.into(), spelling: None });
        None
    }

    /// Sets a member and moves it to `position`, or last when there are fewer members.
    pub fn insert_at(&mut self, position: usize, key: &str, value: impl Into<Json>) {
        self.insert(key, value);
        if let Some(from) = self.position(key) {
            self.0.move_index(from, position.min(self.len() - 1));
        }
    }

    /// Takes a member out, keeping the order of the rest.
    pub fn remove(&mut self, key: &str) -> Option<Json> {
        self.0.shift_remove(key).map(|entry| entry.value)
    }

    /// Gives a member another key, in its place. Does nothing, and returns false, if `from` is absent or `to` is taken.
    pub fn rename(&mut self, from: &str, to: &str) -> bool {
        let Some(position) = self.position(from) else { return false };
        if self.contains_key(to) {
            return false;
        }
        self.0[position].spelling = None;
        self.0.replace_index(position, to.into()).is_ok()
    }

    /// Keeps the members for which `keep` returns true.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, &mut Json) -> bool) {
        self.0.retain(|key, entry| keep(key, &mut entry.value));
    }

    /// The keys and values, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.0.iter().map(|(key, entry)| (&**key, &entry.value))
    }

    /// The keys and values, in order, for changing.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Json)> {
        self.0.iter_mut().map(|(key, entry)| (&**key, &mut entry.value))
    }
}

impl<K: AsRef<str>> FromIterator<(K, Json)> for Object {
    fn from_iter<I: IntoIterator<Item = (K, Json)>>(members: I) -> Object {
        Object(members.into_iter().map(|(key, value)| (key.as_ref().into(), Entry { value, spelling: None })).collect())
    }
}

impl std::fmt::Debug for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
