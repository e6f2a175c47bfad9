//! The last step: looking over a finished pairing for entities that another reading would explain as well.
//!
//! Each rule is one pass that looks an entity's [`Feature`]s up among the [`Unmatched`]. Invariant: a rule only flags.
//! None changes a pair, and only the last two read a flag, so the order of the others does not matter.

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
        self.flag_possible_copies();
        self.flag_names_that_went_elsewhere();
        self.flag_possible_replacements();
        for parent in self.old.tree.parents() {
            self.flag_shuffled_namesakes(parent);
            self.flag_slid_rows(parent);
        }
        self.flag_descendants();
        self.flag_possible_renames();
    }

    fn flag_possible_renames(&mut self) {
        let renamed = self.possibly_renamed();
        if !renamed.is_empty() {
            let has_other_reading = self.pairing.is_ambiguous.clone();
            for old in renamed {
                self.flag_ambiguous(old);
            }
            self.flag_descendants();
            for (old, has_other_reading) in has_other_reading.into_iter().enumerate() {
                self.pairing.is_only_possibly_renamed[old] = self.pairing.is_ambiguous[old] && !has_other_reading;
            }
        }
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

            let may_be_another =
                self.may_share_only_the_name(old, new, added) || self.lost_children_to_duplicate(old, new);
            if has_rival || may_have_come || may_have_gone || may_be_another {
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
        if !self.pairing.is_ambiguous.contains(&true) {
            return;
        }
        let unique_names: HashSet<_> = self.unique_names().into_iter().collect();
        for &old in &self.old.tree.top_down {
            if self.is_anchor[old] || !self.old.tree.parent(old).is_some_and(|it| self.pairing.is_ambiguous[it]) {
                continue;
            }
            let is_known_anywhere = |new: usize| unique_names.contains(&(old, new)) && self.are_alike(old, new);
            if !self.pairing.to_new[old].is_some_and(is_known_anywhere) {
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
    if entity.name != partner.name {
        features.push(Feature::Name(entity.name));
    }
    if entity.kind != partner.kind {
        features.push(Feature::NameAndKind(entity.name, entity.kind));
    }
    if entity.transform != partner.transform && entity.rest != partner.rest {
        features.push(Feature::TransformUnder(parent, entity.transform));
        features.push(Feature::RestUnder(parent, entity.rest));
    }
    features
}
