//! The changes between two values.

use foldhash::HashMap;

use super::list::{is_item_list, pair_items};
use crate::change::{Change, DiffOptions, Op};
use crate::comparison::ComparedScene;
use crate::core::internal::is_vector;
use crate::core::internal::item_name;
use crate::core::json::Kind;
use crate::core::{Diagnostic, JsonRef, Outcome};
use crate::display::describe_bytes;
use crate::import_sources;
use crate::location::Location;
use crate::sequence::{longest_increasing, unified_diff};

/// Collects the changes of one diff.
pub(crate) struct ValueDiff<'a> {
    options: &'a DiffOptions,
    pub(crate) changes: Vec<Change>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// `None` unless they are wanted.
    pub(crate) scenes: Option<Vec<ComparedScene>>,
}

impl<'a> ValueDiff<'a> {
    pub(crate) fn new(options: &'a DiffOptions) -> ValueDiff<'a> {
        ValueDiff { options, changes: Vec::new(), warnings: Vec::new(), scenes: None }
    }

    pub(crate) fn finish(mut self) -> Outcome<Vec<Change>> {
        for value in self.changes.iter_mut().flat_map(Change::values_mut) {
            describe_bytes(value);
        }
        for change in &mut self.changes {
            import_sources::describe(change);
        }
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
            _ if is_item_list(location, old) && is_item_list(location, new) => {
                self.compare_items(location, old, new);
            }
            _ if self.is_within_tolerance(old, new) => {}
            _ => {
                let mut change = Change::new(Op::Change, location, Some(old.to_json()), Some(new.to_json()));
                if location.is_source_code()
                    && let (Some(old), Some(new)) = (old.as_str(), new.as_str())
                {
                    change.detail = Some(unified_diff(&old, &new));
                }
                self.changes.push(change);
            }
        }
    }

    fn is_within_tolerance(&self, old: JsonRef<'_>, new: JsonRef<'_>) -> bool {
        let tolerance = self.options.tolerance;
        match (old.as_f64(), new.as_f64()) {
            (Some(old), Some(new)) => tolerance > 0.0 && (old - new).abs() <= tolerance,
            _ if old.kind() == Kind::Array && new.kind() == Kind::Array => {
                old.items().count() == new.items().count()
                    && old.items().zip(new.items()).all(|(old, new)| self.is_within_tolerance(old, new))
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
        let old: Vec<_> = old.items().collect();
        let new: Vec<_> = new.items().collect();
        let at = |index: usize, item| location.item(index, item_name(item).as_deref());
        let partners = pair_items(&old, &new).partners;
        let new_places: Vec<_> = partners.iter().copied().flatten().collect();
        let mut kept_order = longest_increasing(&new_places).into_iter();
        let mut is_added = vec![true; new.len()];
        for (from, (&item, partner)) in old.iter().zip(partners).enumerate() {
            let Some(to) = partner else {
                self.note(Op::Remove, &at(from, item), Some(item), None);
                continue;
            };
            is_added[to] = false;
            if kept_order.next() == Some(false) {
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
