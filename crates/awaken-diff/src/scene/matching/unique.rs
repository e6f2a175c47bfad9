//! The first step: content that one entity of each version has and no other, as in Heckel's diff, and then from the
//! bottom up the parents that such pairs identify.
//!
//! Invariant: an anchor's content is the same in both versions, is no other entity's, and is more than the defaults.

use foldhash::HashMap;

use super::matcher::{Fingerprinted, Matcher};
use crate::sequence::unique_pairs;

/// Where an entity stands, as far as can be told before anything is paired: a name under a parent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Slot {
    name: u64,
    parent: SlotParent,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SlotParent {
    Scene,
    /// One with unique content, by its position in the old version.
    Identified(usize),
    /// Any other, by its name.
    Named(u64),
}

/// The slots of one version.
struct Slots<'a> {
    version: Fingerprinted<'a>,
    /// For each entity with unique content, its position in the old version.
    identity: Vec<Option<usize>>,
}

impl<'a> Slots<'a> {
    fn new(version: Fingerprinted<'a>) -> Slots<'a> {
        Slots { version, identity: vec![None; version.tree.len()] }
    }

    fn of(&self, entity: usize) -> Slot {
        let parent = match self.version.tree.parent(entity) {
            None => SlotParent::Scene,
            Some(parent) => match self.identity[parent] {
                Some(old) => SlotParent::Identified(old),
                None => SlotParent::Named(self.version.fingerprints[parent].name),
            },
        };
        Slot { name: self.version.fingerprints[entity].name, parent }
    }

    fn all(&self) -> impl Iterator<Item = Slot> {
        (0..self.identity.len()).map(|entity| self.of(entity))
    }
}

impl Matcher<'_> {
    /// Returns the candidates that are contested: the content turned up in another entity's slot, so that it is as
    /// likely that the other was edited. Two doors of which one was opened and one closed have not changed places.
    pub(super) fn pair_unique_content(&mut self) -> Vec<(usize, usize)> {
        let mut candidates = unique_pairs(
            self.old.keyed(&self.old.tree.top_down, |it| it.content),
            self.new.keyed(&self.new.tree.top_down, |it| it.content),
        );
        candidates.retain(|&(old, new)| self.old.is_distinctive(old) && !self.may_be_wrapper(old, new));

        let mut old_slots = Slots::new(self.old);
        let mut new_slots = Slots::new(self.new);
        for &(old, new) in &candidates {
            old_slots.identity[old] = Some(old);
            new_slots.identity[new] = Some(old);
        }
        let growth = growth_of_slots(&candidates, &old_slots, &new_slots);

        let mut contested = Vec::new();
        for (old, new) in candidates {
            let left = old_slots.of(old);
            let entered = new_slots.of(new);
            let is_contested = left != entered && growth[&entered] <= 0;
            if is_contested {
                contested.push((old, new));
            }
            if !is_contested || growth[&left] < 0 {
                self.is_anchor[old] = self.pair(old, new);
            }
        }
        contested
    }

    /// Whether one of the two has a child with the other's name. A group that is made around an entity takes its
    /// Transform, and gives it back when it is dissolved.
    fn may_be_wrapper(&self, old: usize, new: usize) -> bool {
        let has_child_named = |version: Fingerprinted<'_>, entity: usize, name: u64| {
            version.tree.children(Some(entity)).iter().any(|&child| version.fingerprints[child].name == name)
        };
        let old_name = self.old.fingerprints[old].name;
        let new_name = self.new.fingerprints[new].name;
        old_name != new_name && (has_child_named(self.new, new, old_name) || has_child_named(self.old, old, new_name))
    }

    /// Tells entities of equal name and content apart by their children, also where one was moved with them.
    pub(super) fn pair_duplicates_by_children(&mut self) {
        for &old in self.old.tree.top_down.iter().rev() {
            if self.pairing.to_new[old].is_some() {
                continue;
            }
            let Some(new) = self.majority_parent(old) else { continue };
            let before = &self.old.fingerprints[old];
            let after = &self.new.fingerprints[new];
            if before.name != after.name || before.rest != after.rest {
                continue;
            }
            let children = self.old.tree.children(Some(old)).len().max(self.new.tree.children(Some(new)).len());
            if 2 * self.shared_children(old, new) <= children {
                continue;
            }
            if before.content == after.content {
                self.pair(old, new);
            } else if self.is_reparented_in_place(old, new) {
                self.is_anchor[old] = self.pair(old, new);
            }
        }
    }
}

/// For each slot that a candidate left or entered, how many more entities it holds in the new version than in the old.
fn growth_of_slots(
    candidates: &[(usize, usize)],
    old_slots: &Slots<'_>,
    new_slots: &Slots<'_>,
) -> HashMap<Slot, isize> {
    let mut growth = HashMap::default();
    for &(old, new) in candidates {
        let left = old_slots.of(old);
        let entered = new_slots.of(new);
        if left != entered {
            growth.insert(left, 0);
            growth.insert(entered, 0);
        }
    }
    if growth.is_empty() {
        return growth;
    }
    for (slots, change) in [(old_slots, -1), (new_slots, 1)] {
        for slot in slots.all() {
            if let Some(count) = growth.get_mut(&slot) {
                *count += change;
            }
        }
    }
    growth
}
