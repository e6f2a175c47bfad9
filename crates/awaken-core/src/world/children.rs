//! The children of one entity, as a sorted slice that is cheap to change.
//!
//! Taking one out of the middle of a list shifts the rest, which makes emptying it quadratic. So only a change at
//! either end is made at once; the others are noted, and applied together when the list is next read.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::Entity;

#[derive(Clone, Debug, Default)]
pub(super) struct Children {
    /// Sorted. Those before `start` have been removed.
    list: Vec<Entity>,
    start: usize,
    /// For each entity that was added or removed since, whether it is a child now.
    pending: BTreeMap<Entity, bool>,
    /// `list` with `pending` applied, once that has been asked for.
    merged: OnceLock<Vec<Entity>>,
}

impl Children {
    pub(super) fn from_sorted(list: Vec<Entity>) -> Children {
        Children { list, ..Children::default() }
    }

    pub(super) fn as_slice(&self) -> &[Entity] {
        if self.pending.is_empty() { &self.list[self.start..] } else { self.merged.get_or_init(|| self.merge()) }
    }

    pub(super) fn insert(&mut self, child: Entity) {
        self.adopt_merged();
        if self.pending.is_empty() && self.list[self.start..].last().is_none_or(|&last| last < child) {
            self.list.push(child);
        } else {
            self.pending.insert(child, true);
        }
    }

    pub(super) fn remove(&mut self, child: Entity) {
        self.adopt_merged();
        match self.list[self.start..] {
            [first, ..] if self.pending.is_empty() && first == child => self.start += 1,
            [.., last] if self.pending.is_empty() && last == child => _ = self.list.pop(),
            _ => _ = self.pending.insert(child, false),
        }
    }

    fn adopt_merged(&mut self) {
        if let Some(merged) = self.merged.take() {
            *self = Children::from_sorted(merged);
        }
    }

    fn merge(&self) -> Vec<Entity> {
        let mut rest = &self.list[self.start..];
        let mut merged = Vec::with_capacity(rest.len());
        for (&entity, &is_child) in &self.pending {
            let (before, after) = rest.split_at(rest.partition_point(|&child| child < entity));
            merged.extend_from_slice(before);
            if is_child {
                merged.push(entity);
            }
            rest = after.strip_prefix(&[entity]).unwrap_or(after);
        }
        merged.extend_from_slice(rest);
        merged
    }
}
