//! The last step: looking over a finished pairing for entities that another reading would explain as well.
//!
//! Each rule is one pass that looks an entity's [`Feature`]s up among the [`Unmatched`]. Invariant: a rule only flags.
//! None changes a pair, and none but the last reads a flag, so their order does not matter.

use foldhash::{HashMap, HashSet};

use super::matcher::Matcher;
use super::unmatched::{Feature, Unmatched};
use crate::scene::fingerprint::Fingerprint;
use crate::scene::pairing::KeptChild;

/// A name under a parent of the new version.
type Slot = (Option<usize>, u64);

impl Matcher<'_> {
    /// `contested` is what [`pair_unique_content`](Self::pair_unique_content) returned.
    pub(super) fn flag_ambiguities(&mut self, contested: &[(usize, usize)]) {
        let mut removed = Unmatched::default();
        for old in self.unmatched_old() {
            removed.add(old, &self.old.fingerprints[old], Some(self.old.tree.parent(old)));
        }
        let mut added = Unmatched::default();
        for new in self.unmatched_new() {
            added.add(new, &self.new.fingerprints[new], self.pairing.old_parent(self.new.tree.parent(new)));
        }

        self.flag_contested(contested, &removed);
        self.flag_possible_edits(&added);
        self.flag_weak_pairs(&removed, &added);
        self.flag_possible_copies(&added);
        self.flag_possible_renames(&added);
        self.flag_possible_replacements();
        for parent in self.old.tree.parents() {
            self.flag_shuffled_namesakes(parent);
            self.flag_slid_rows(parent);
        }
        self.flag_descendants();
    }

    /// Content that turned up in another's slot may be that of its old holder, or of any entity that had the slot.
    fn flag_contested(&mut self, contested: &[(usize, usize)], removed: &Unmatched) {
        let mut names = HashSet::default();
        for &(old, new) in contested {
            self.flag_ambiguous(old);
            if let Some(partner) = self.pairing.to_old[new] {
                self.flag_ambiguous(partner);
            }
            names.insert(Feature::Name(self.new.fingerprints[new].name));
        }
        self.flag_removed_with(names, removed);
    }

    fn flag_removed_with(&mut self, features: HashSet<Feature>, removed: &Unmatched) {
        for feature in features {
            for &old in removed.with(feature) {
                self.flag_ambiguous(old);
            }
        }
    }

    /// A removed entity may be one of the added ones, changed too much to be paired.
    fn flag_possible_edits(&mut self, added: &Unmatched) {
        for old in self.unmatched_old() {
            let Fingerprint { name, transform, rest, .. } = self.old.fingerprints[old];
            let parent = self.old.tree.parent(old);
            let has_close_match = added.has(Feature::Name(name)) || added.has(Feature::RestUnder(parent, rest));
            let has_loose_match =
                added.has(Feature::Rest(rest)) || added.has(Feature::TransformUnder(parent, transform));
            if has_close_match || (has_loose_match && self.old.is_distinctive(old)) {
                self.flag_ambiguous(old);
            }
        }
    }

    /// A pair that is no anchor is ambiguous if an unmatched entity fits one of the two better, or took the children.
    /// So is a removed entity that fits better.
    fn flag_weak_pairs(&mut self, removed: &Unmatched, added: &Unmatched) {
        let mut rival_features = HashSet::default();
        for old in 0..self.old.tree.len() {
            let Some(new) = self.pairing.to_new[old] else { continue };
            if self.is_anchor[old] {
                continue;
            }
            let before = &self.old.fingerprints[old];
            let after = &self.new.fingerprints[new];
            let parent = self.old.tree.parent(old);

            let mut has_rival = better_matches(before, after, parent).into_iter().any(|feature| added.has(feature));
            for feature in better_matches(after, before, parent) {
                if removed.has(feature) {
                    has_rival = true;
                    rival_features.insert(feature);
                }
            }
            // A duplicate that came from elsewhere, or went there, would shift all of its like here by one.
            let may_have_come = removed.has(Feature::NameAndContent(after.name, after.content))
                && added.has(Feature::NameUnder(parent, after.name));
            let may_have_gone = added.has(Feature::NameAndContent(before.name, before.content))
                && removed.has(Feature::NameUnder(parent, before.name));

            if has_rival || may_have_come || may_have_gone || self.lost_children_to_duplicate(old, new) {
                self.flag_ambiguous(old);
            }
        }
        self.flag_removed_with(rival_features, removed);
    }

    /// Whether most children of `old` went to another entity than its partner `new`, which `old` may be instead.
    fn lost_children_to_duplicate(&self, old: usize, new: usize) -> bool {
        let Some(other) = self.majority_parent(old) else { return false };
        if other == new || self.new.tree.parent(other) == Some(new) {
            return false;
        }
        let before = &self.old.fingerprints[old];
        let duplicate = &self.new.fingerprints[other];
        duplicate.content == before.content && (self.pairing.to_old[other].is_none() || duplicate.name == before.name)
    }

    /// A copy under another name that stands before its original may be the original, renamed to make room.
    fn flag_possible_copies(&mut self, added: &Unmatched) {
        // For the content of each added entity, how many old entities have it.
        let mut holders: HashMap<u64, usize> =
            self.unmatched_new().into_iter().map(|new| (self.new.fingerprints[new].content, 0)).collect();
        for fingerprint in self.old.fingerprints {
            if let Some(count) = holders.get_mut(&fingerprint.content) {
                *count += 1;
            }
        }
        for (old, original) in self.old.fingerprints.iter().enumerate() {
            let Some(new) = self.pairing.to_new[old] else { continue };
            if holders.get(&original.content) != Some(&1) || !self.old.is_distinctive(old) {
                continue;
            }
            let copies = added.with(Feature::ContentUnder(self.old.tree.parent(old), original.content));
            if copies.iter().any(|&copy| copy < new && self.new.fingerprints[copy].name != original.name) {
                self.flag_ambiguous(old);
            }
        }
    }

    /// An edited entity may have been renamed too, if a new sibling has all that it had but its name and Transform.
    fn flag_possible_renames(&mut self, added: &Unmatched) {
        // Many siblings may ask the same question, and each answer takes a pass over them all.
        let mut answers: HashMap<Feature, bool> = HashMap::default();
        for (old, before) in self.old.fingerprints.iter().enumerate() {
            let Some(new) = self.pairing.to_new[old] else { continue };
            if before.content == self.new.fingerprints[new].content || !self.old.is_distinctive(old) {
                continue;
            }
            let parent = self.old.tree.parent(old);
            let feature = Feature::RestUnder(parent, before.rest);
            let alike = added.with(feature);
            if alike.is_empty() {
                continue;
            }
            let has_new_name = *answers.entry(feature).or_insert_with(|| self.any_has_new_name(alike, parent));
            if has_new_name {
                self.flag_ambiguous(old);
            }
        }
    }

    /// Whether one of the `new` entities has a name that no child of `old_parent` had.
    fn any_has_new_name(&self, new: &[usize], old_parent: Option<usize>) -> bool {
        let children = self.old.tree.children(old_parent);
        let old_names: HashSet<_> = children.iter().map(|&old| self.old.fingerprints[old].name).collect();
        new.iter().any(|&new| !old_names.contains(&self.new.fingerprints[new].name))
    }

    /// An entity that seems to have moved may have stayed, if one of its name took its slot or left the one it took.
    fn flag_possible_replacements(&mut self) {
        let has_moved =
            |&(old, new): &(usize, usize)| !self.is_anchor[old] && !self.pairing.keeps_parent(self.trees(), old, new);
        let moved: Vec<_> = self.pairing.pairs().filter(has_moved).collect();
        if moved.is_empty() {
            return;
        }
        let departed = self.unmatched_old().into_iter().chain(moved.iter().map(|&(old, _)| old));
        let vacated: HashSet<Slot> = departed.filter_map(|old| self.old_slot(old)).collect();
        let arrived = self.unmatched_new().into_iter().chain(moved.iter().map(|&(_, new)| new));
        let entered: HashSet<Slot> = arrived.map(|new| self.new_slot(new)).collect();

        let mut ambiguous_slots = HashSet::default();
        for (old, new) in moved {
            let from = self.old_slot(old);
            let to = self.new_slot(new);
            if vacated.contains(&to) || from.is_some_and(|from| entered.contains(&from)) {
                self.flag_ambiguous(old);
                ambiguous_slots.insert(to);
                if let Some(from) = from {
                    ambiguous_slots.insert(from);
                }
            }
        }
        for old in 0..self.old.tree.len() {
            if !self.is_anchor[old] && self.old_slot(old).is_some_and(|slot| ambiguous_slots.contains(&slot)) {
                self.flag_ambiguous(old);
            }
        }
    }

    /// `None` when its parent has no partner.
    fn old_slot(&self, old: usize) -> Option<Slot> {
        Some((self.pairing.new_parent(self.old.tree.parent(old))?, self.old.fingerprints[old].name))
    }

    fn new_slot(&self, new: usize) -> Slot {
        (self.new.tree.parent(new), self.new.fingerprints[new].name)
    }

    /// Siblings of one name that seem to have changed places may instead have been edited where they stood.
    fn flag_shuffled_namesakes(&mut self, parent: Option<usize>) {
        if self.old.tree.children(parent).len() < 2 {
            return;
        }
        let mut children = self.pairing.kept_children(self.trees(), parent);
        children.retain(|child| !self.is_anchor[child.old]);
        let mut last_of_name = HashMap::default();
        let mut shuffled_names = HashSet::default();
        for &KeptChild { old, new, is_in_order } in &children {
            let name = self.old.fingerprints[old].name;
            let previous = last_of_name.insert(name, new);
            let has_overtaken = previous.is_some_and(|previous| previous > new);
            if has_overtaken || (!is_in_order && self.old.tree.has_namesake_sibling(old)) {
                shuffled_names.insert(name);
            }
        }
        for child in children {
            if shuffled_names.contains(&self.old.fingerprints[child.old].name) {
                self.flag_ambiguous(child.old);
            }
        }
    }

    /// What was paired by its parent is as ambiguous as that.
    fn flag_descendants(&mut self) {
        for &old in &self.old.tree.top_down {
            let has_ambiguous_parent =
                self.old.tree.parent(old).is_some_and(|parent| self.pairing.is_ambiguous[parent]);
            if has_ambiguous_parent && !self.is_anchor[old] {
                self.flag_ambiguous(old);
            }
        }
    }
}

/// The features that would make an unmatched entity a better partner for `entity` than `partner` is.
fn better_matches(entity: &Fingerprint, partner: &Fingerprint, parent: Option<usize>) -> Vec<Feature> {
    let mut features = Vec::new();
    if entity.content != partner.content {
        features.push(Feature::NameAndContent(entity.name, entity.content));
        features.push(Feature::ContentUnder(parent, entity.content));
    }
    if entity.transform != partner.transform && entity.rest != partner.rest {
        features.push(Feature::TransformUnder(parent, entity.transform));
        features.push(Feature::RestUnder(parent, entity.rest));
    }
    features
}
