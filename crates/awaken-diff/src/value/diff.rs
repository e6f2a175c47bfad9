//! The changes between two values.

use foldhash::HashMap;

use super::list::{is_list_of_things, name_of, pair_items};
use super::{describe_bytes, is_vector};
use crate::change::{Change, DiffOptions, Op};
use crate::core::json::Kind;
use crate::core::{Diagnostic, JsonRef, Outcome};
use crate::location::Location;
use crate::sequence::{in_order, line_diff};

/// Collects the changes of one diff.
pub(crate) struct ValueDiff<'a> {
    options: &'a DiffOptions,
    pub(crate) changes: Vec<Change>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl<'a> ValueDiff<'a> {
    pub(crate) fn new(options: &'a DiffOptions) -> ValueDiff<'a> {
        ValueDiff { options, changes: Vec::new(), warnings: Vec::new() }
    }

    pub(crate) fn finish(mut self) -> Outcome<Vec<Change>> {
        self.changes.iter_mut().flat_map(Change::values_mut).for_each(describe_bytes);
        Outcome::new(self.changes, self.warnings)
    }

    pub(crate) fn compare(&mut self, location: &Location, old: Option<JsonRef<'_>>, new: Option<JsonRef<'_>>) {
        match (old, new) {
            _ if old == new => {}
            (Some(old), Some(new)) => self.compare_present(location, old, new),
            (None, _) => self.note(Op::Add, location, old, new),
            (_, None) => self.note(Op::Remove, location, old, new),
        }
    }

    fn note(&mut self, op: Op, location: &Location, old: Option<JsonRef<'_>>, new: Option<JsonRef<'_>>) {
        self.changes.push(Change::new(op, location, old.map(JsonRef::to_json), new.map(JsonRef::to_json)));
    }

    fn compare_present(&mut self, location: &Location, old: JsonRef<'_>, new: JsonRef<'_>) {
        match (old.kind(), new.kind()) {
            (Kind::Object, Kind::Object) => {
                let first = self.changes.len();
                self.compare_members(location, old, new);
                if self.changes.len() > first + 1 && is_vector(old) && is_vector(new) {
                    self.changes.truncate(first);
                    self.note(Op::Change, location, Some(old), Some(new));
                }
            }
            _ if is_list_of_things(location, old) && is_list_of_things(location, new) => {
                self.compare_items(location, old, new);
            }
            _ if self.is_noise(old, new) => {}
            _ => {
                let texts = old.as_str().zip(new.as_str()).filter(|_| location.is_source_code());
                let change = Change::new(Op::Change, location, Some(old.to_json()), Some(new.to_json()));
                self.changes.push(change.with_detail(texts.map(|(old, new)| line_diff(&old, &new))));
            }
        }
    }

    fn is_noise(&self, old: JsonRef<'_>, new: JsonRef<'_>) -> bool {
        let tolerance = self.options.tolerance;
        match (old.as_f64(), new.as_f64()) {
            (Some(old), Some(new)) => tolerance > 0.0 && (old - new).abs() <= tolerance,
            _ if old.kind() == Kind::Array && new.kind() == Kind::Array => {
                old.items().count() == new.items().count()
                    && old.items().zip(new.items()).all(|(old, new)| self.is_noise(old, new))
            }
            _ => old == new,
        }
    }

    fn compare_members(&mut self, location: &Location, old: JsonRef<'_>, new: JsonRef<'_>) {
        let mut unseen: HashMap<_, _> = old.members().collect();
        for (key, after) in new.members() {
            let before = unseen.remove(&key);
            if before != Some(after) {
                self.compare(&location.member(&key), before, Some(after));
            }
        }
        for (key, before) in old.members().filter(|(key, _)| unseen.contains_key(key)) {
            self.compare(&location.member(&key), Some(before), None);
        }
    }

    fn compare_items(&mut self, location: &Location, old: JsonRef<'_>, new: JsonRef<'_>) {
        let (old, new): (Vec<_>, Vec<_>) = (old.items().collect(), new.items().collect());
        let at = |index: usize, item| location.item(index, name_of(item).as_deref());
        let partners = pair_items(&old, &new).partners;
        let mut stayed = in_order(&partners.iter().copied().flatten().collect::<Vec<_>>()).into_iter();
        let mut is_added = vec![true; new.len()];
        for (from, (&item, partner)) in old.iter().zip(partners).enumerate() {
            let Some(to) = partner else {
                self.note(Op::Remove, &at(from, item), Some(item), None);
                continue;
            };
            is_added[to] = false;
            if stayed.next() == Some(false) {
                let [before, after] = [from, to].map(|index| Some((index + 1).into()));
                self.changes.push(Change::new(Op::Reorder, &at(to, item), before, after));
            }
            self.compare(&at(to, item), Some(item), Some(new[to]));
        }
        for (to, &item) in new.iter().enumerate().filter(|&(to, _)| is_added[to]) {
            self.note(Op::Add, &at(to, item), None, Some(item));
        }
    }
}
