//! How alike two entities are whose fingerprints differ, by their components and fields.
//!
//! These read the entities again, so they are asked only about a pair that cheaper evidence has singled out.

use foldhash::{HashMap, HashSet};

use super::matcher::{Fingerprinted, Matcher};
use super::unmatched::{Feature, Unmatched};
use crate::core::components::Transform;
use crate::core::{Component, SceneEntity};
use crate::scene::summary::{is_default, replace_at};
use crate::value::{fingerprint, hash};

/// An unknown component's defaults count as shared values, so it takes a limit on the changes too.
const MAX_CHANGES: usize = 3;
/// How many values two entities must share for each one in which they differ.
const MIN_SHARED_PER_CHANGE: usize = 3;

impl Matcher<'_> {
    /// Whether the two have the same components and Transform, and nearly all values but defaults in common.
    pub(super) fn are_alike(&self, old: usize, new: usize) -> bool {
        let before = &self.old.fingerprints[old];
        let after = &self.new.fingerprints[new];
        if before.kind != after.kind || before.transform != after.transform || !self.old.is_distinctive(old) {
            return false;
        }
        let old_values = self.old.set_values(old);
        let new_values = self.new.set_values(new);
        let shared = old_values.iter().filter(|&(field, value)| new_values.get(field) == Some(value)).count();
        let added = new_values.keys().filter(|field| !old_values.contains_key(field)).count();
        let changed = old_values.len() - shared + added;
        changed <= MAX_CHANGES && shared >= MIN_SHARED_PER_CHANGE * changed
    }

    /// Whether a pair's components suggest that only the name went from the one to the other: they have none in common,
    /// or some went to a new entity or came from a removed child, as when a group is made or dissolved.
    pub(super) fn may_share_only_the_name(&self, old: usize, new: usize, added: &Unmatched) -> bool {
        if self.old.fingerprints[old].kind == self.new.fingerprints[new].kind {
            return false;
        }
        let before = self.old.component_names(old);
        let after = self.new.component_names(new);
        let lost = &before - &after;
        let gained = &after - &before;
        let took_lost = |&child: &usize| {
            self.pairing.to_old[child].is_none() && !self.new.component_names(child).is_disjoint(&lost)
        };
        let gave_gained = |&child: &usize| {
            self.pairing.to_new[child].is_none() && !self.old.component_names(child).is_disjoint(&gained)
        };
        (!before.is_empty() && !after.is_empty() && before.is_disjoint(&after))
            || (!lost.is_empty() && added.has(Feature::Rest(self.old.fingerprints[old].rest)))
            || self.new.tree.children(Some(new)).iter().any(took_lost)
            || self.old.tree.children(Some(old)).iter().any(gave_gained)
    }
}

impl Fingerprinted<'_> {
    /// The hashes of their names, but for the Transform.
    fn component_names(self, entity: usize) -> HashSet<u64> {
        let names = self.tree.entities()[entity].components().map(|(name, _)| name);
        names.filter(|name| name != Transform::NAME).map(hash).collect()
    }

    /// The fingerprint of each value that is not its field's default, by field. The Transform is one value.
    fn set_values(self, entity: usize) -> HashMap<u64, u64> {
        let mut json = self.tree.entities()[entity].as_json().clone();
        for link in self.tree.summaries[entity].links.iter().filter(|link| link.is_declared) {
            replace_at(&mut json, &link.pointer, 0.into());
        }
        let mut values = HashMap::default();
        if self.tree.transform(entity) != Transform::default() {
            values.insert(hash(Transform::NAME), self.fingerprints[entity].transform);
        }
        for (name, data) in SceneEntity::from(json).components().filter(|(name, _)| name != Transform::NAME) {
            let fields = self.tree.registry.fields(&name).unwrap_or_default();
            for (key, value) in data.members() {
                if !is_default(&key, value, fields) {
                    values.insert(hash((&name, &key)), fingerprint(value));
                }
            }
        }
        values
    }
}
