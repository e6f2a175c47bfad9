//! Telling a renamed entity from a new one, by its place among its siblings.
//!
//! Renaming or editing an entity leaves it where it stood in the list. So of two readings, the one in which it kept its
//! place is taken; if that one needs more edits, the entity is flagged.

use foldhash::{HashMap, HashSet};

use super::matcher::Matcher;
use crate::scene::fingerprint::Fingerprint;
use crate::scene::pairing::KeptChild;
use crate::sequence::unique_pairs;
use crate::value::hash;

/// The children of one parent that kept their order, which are the marks that a place is told by.
struct Marks(Vec<KeptChild>);

impl Marks {
    /// How many stand before an old child.
    fn before_old(&self, old: usize) -> usize {
        self.0.partition_point(|mark| mark.old < old)
    }

    fn before_new(&self, new: usize) -> usize {
        self.0.partition_point(|mark| mark.new < new)
    }

    fn has(&self, old: usize) -> bool {
        self.0.get(self.before_old(old)).is_some_and(|mark| mark.old == old)
    }
}

impl Matcher<'_> {
    fn marks(&self, parent: Option<usize>) -> Marks {
        let mut kept = self.pairing.kept_children(self.trees(), parent);
        kept.retain(|child| child.is_in_order);
        Marks(kept)
    }

    /// The added children of what an old parent became.
    fn added_children(&self, parent: Option<usize>) -> Vec<usize> {
        let children = self.pairing.new_parent(parent).map_or(&[][..], |parent| self.new.tree.children(parent));
        children.iter().copied().filter(|&new| self.pairing.to_old[new].is_none()).collect()
    }

    /// Pairs an entity that was both renamed and edited with the only one like it that stands where it stood.
    pub(super) fn pair_renamed_in_place(&mut self) {
        for parent in self.old.tree.parents() {
            let mut removed = self.old.tree.children(parent).to_vec();
            removed.retain(|&old| self.pairing.to_new[old].is_none());
            let added = if removed.is_empty() { Vec::new() } else { self.added_children(parent) };
            if added.is_empty() {
                continue;
            }
            let marks = self.marks(parent);
            let key = |place: usize, it: &Fingerprint| hash((place, it.kind, it.transform));
            for (old, new) in unique_pairs(
                removed.iter().map(|&old| (old, key(marks.before_old(old), &self.old.fingerprints[old]))),
                added.iter().map(|&new| (new, key(marks.before_new(new), &self.new.fingerprints[new]))),
            ) {
                if self.majority_parent(old).is_none_or(|other| other == new) && self.are_alike(old, new) {
                    self.pair(old, new);
                    self.pair_descendants();
                }
            }
        }
    }

    /// Content that turned up under another name or parent may be a copy, if a new namesake has the original's place.
    pub(super) fn flag_possible_copies(&mut self) {
        for parent in self.old.tree.parents() {
            // For each name, the first added child that has it.
            let mut namesakes = HashMap::default();
            for new in self.added_children(parent) {
                namesakes.entry(self.new.fingerprints[new].name).or_insert(new);
            }
            if namesakes.is_empty() {
                continue;
            }
            let marks = self.marks(parent);
            for &old in self.old.tree.children(parent) {
                let name = self.old.fingerprints[old].name;
                let Some((new, &namesake)) = self.pairing.to_new[old].zip(namesakes.get(&name)) else { continue };
                let is_possible = if self.pairing.keeps_parent(self.trees(), old, new) {
                    name != self.new.fingerprints[new].name && (namesake < new || !marks.has(old))
                } else {
                    !self.is_reparented_in_place(old, new)
                };
                if is_possible {
                    self.flag_ambiguous(old);
                }
            }
        }
    }

    /// An entity that seems renamed may be a copy, if the only one of its name is now a new one under another parent.
    pub(super) fn flag_names_that_went_elsewhere(&mut self) {
        let is_renamed =
            |(old, new): (usize, usize)| self.old.fingerprints[old].name != self.new.fingerprints[new].name;
        if !self.pairing.pairs().any(is_renamed) {
            return;
        }
        for (old, namesake) in self.unique_names() {
            let is_new = self.pairing.to_old[namesake].is_none();
            if is_new && !self.pairing.keeps_parent(self.trees(), old, namesake) {
                self.flag_ambiguous(old);
            }
        }
    }

    /// The entities that kept their name, but may instead have been renamed to make room for a new namesake: a sibling
    /// like them, under a name that no child had, stands where they stood.
    pub(super) fn possibly_renamed(&self) -> Vec<usize> {
        // For each content, how many old entities have it. It is counted when first needed.
        let mut holders = HashMap::<u64, usize>::default();
        let mut found = Vec::new();
        for parent in self.old.tree.parents() {
            let added = self.added_children(parent);
            if added.is_empty() {
                continue;
            }
            if holders.is_empty() {
                for fingerprint in self.old.fingerprints {
                    *holders.entry(fingerprint.content).or_default() += 1;
                }
            }
            let marks = self.marks(parent);
            let newcomers = self.newcomers(parent, &added, &marks);
            for &old in self.old.tree.children(parent) {
                let Some(new) = self.pairing.to_new[old] else { continue };
                let before = &self.old.fingerprints[old];
                let after = &self.new.fingerprints[new];
                let stands_there = |look: u64| newcomers.contains(&(marks.before_old(old), look));
                let is_possible = if before.content == after.content && marks.has(old) {
                    holders[&before.content] == 1 && stands_there(before.content)
                } else if marks.has(old) {
                    stands_there(before.rest)
                } else {
                    before.name == after.name && stands_there(before.kind) && !self.is_reparented_in_place(old, new)
                };
                if is_possible && self.old.is_distinctive(old) {
                    found.push(old);
                }
            }
        }
        found
    }

    /// The place and the looks of each of the `added` children whose name no child had.
    fn newcomers(&self, parent: Option<usize>, added: &[usize], marks: &Marks) -> HashSet<(usize, u64)> {
        let children = self.old.tree.children(parent);
        let old_names: HashSet<_> = children.iter().map(|&old| self.old.fingerprints[old].name).collect();
        let mut newcomers = HashSet::default();
        for &new in added {
            let Fingerprint { name, content, rest, kind, .. } = self.new.fingerprints[new];
            if !old_names.contains(&name) {
                newcomers.extend([content, rest, kind].map(|look| (marks.before_new(new), look)));
            }
        }
        newcomers
    }
}
