//! Which entities the result has: removals, and the conflicts that come of removals and of ambiguous pairs.
//!
//! Invariant: where one side touched an entity that the other removed, or may have mistaken for another, there is a
//! conflict.

use foldhash::{HashMap, HashSet};

use super::state::SceneMerge;
use crate::conflict::ConflictKind;
use crate::core::Json;
use crate::core::internal::parallel;
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};

/// What a side did that depends on which entity of the base this is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Touch {
    Removed,
    Edited,
    Moved,
    GaveChild(usize),
    ReferredFrom(usize),
}

impl SceneMerge<'_> {
    pub(super) fn decide_existence(&mut self, resolver: &mut ConflictResolver<'_>) {
        let (ours, theirs) = parallel::join(|| self.touches(Side::Ours), || self.touches(Side::Theirs));
        let touches = Three { base: &[][..], ours: &ours, theirs: &theirs };
        for node in 0..self.versions.base.tree.len() {
            self.exists[node] = self.versions.ours.has(node) && self.versions.theirs.has(node);
        }
        let mut contested = HashSet::default();
        for remover in Side::BOTH {
            contested.extend(self.contest_removals(remover, touches.side(remover.other()), resolver));
        }
        let mut parents_with_conflict = contested.iter().map(|&node| self.versions.base.tree.parent(node)).collect();
        self.contest_ambiguous_touches(touches, &contested, &mut parents_with_conflict, resolver);
        self.contest_double_ambiguities(parents_with_conflict, resolver);
    }

    /// For each node of the base, the first thing that `side` did to it.
    fn touches(&self, side: Side) -> Vec<Option<Touch>> {
        let base = &self.versions.base;
        let version = self.versions.side(side);
        let direct = |node| match version.parent(node) {
            None => Some(Touch::Removed),
            parent if parent != base.parent(node) => Some(Touch::Moved),
            _ if !base.has_same_body(version, node) => Some(Touch::Edited),
            _ => None,
        };
        let mut touches: Vec<_> = (0..base.tree.len()).map(direct).collect();
        let mut note = |node: usize, touch: Touch| {
            if let Some(untouched @ None) = touches.get_mut(node) {
                *untouched = Some(touch);
            }
        };
        for &node in &version.nodes {
            if let Some(Some(parent)) = version.parent(node)
                && base.parent(node) != Some(Some(parent))
            {
                note(parent, Touch::GaveChild(node));
            }
            let before: HashSet<_> = base.references(node).map(|(link, target)| (link.field, target)).collect();
            for (link, target) in version.references(node) {
                if !before.contains(&(link.field, target)) {
                    note(target, Touch::ReferredFrom(node));
                }
            }
        }
        touches
    }

    /// One conflict for each subtree that `remover` removed and the other side touched. It goes or stays as a whole.
    /// Returns the nodes of those subtrees.
    fn contest_removals(
        &mut self,
        remover: Side,
        touches: &[Option<Touch>],
        resolver: &mut ConflictResolver<'_>,
    ) -> Vec<usize> {
        let base = self.versions.base.tree;
        let keeper = remover.other();
        let is_removed = |&node: &usize| !self.versions.side(remover).has(node) && self.versions.side(keeper).has(node);
        let removed: Vec<usize> = base.top_down.iter().copied().filter(is_removed).collect();
        let mut top_of = HashMap::default();
        let mut winners = HashMap::default();
        for &node in &removed {
            let top = base.parent(node).and_then(|parent| top_of.get(&parent).copied()).unwrap_or(node);
            top_of.insert(node, top);
            if let Some(touch) = touches[node]
                && !winners.contains_key(&top)
            {
                let object = if node == top { "it".to_owned() } else { self.path(node) };
                let reason = format!("{remover} removed it and {keeper} {}", self.describe(touch, &object));
                let kind = match touch {
                    Touch::ReferredFrom(_) => ConflictKind::RemovedUsed,
                    _ => ConflictKind::RemovedChanged,
                };
                winners.insert(top, resolver.decide(kind, &self.locate(top), &reason, self.bodies(node)));
            }
        }
        let mut contested = Vec::new();
        for node in removed {
            if let Some(&winner) = winners.get(&top_of[&node]) {
                self.exists[node] = winner == keeper;
                contested.push(node);
            }
        }
        contested
    }

    /// A conflict for each entity that one side touched while it is not certain what the other made of it.
    fn contest_ambiguous_touches(
        &mut self,
        touches: Three<&[Option<Touch>]>,
        contested: &HashSet<usize>,
        parents_with_conflict: &mut HashSet<Option<usize>>,
        resolver: &mut ConflictResolver<'_>,
    ) {
        let base = self.versions.base.tree;
        for &node in base.top_down.iter().filter(|node| !contested.contains(node)) {
            for side in Side::BOTH {
                let Some(touch) = touches.side(side.other())[node] else { continue };
                if !self.is_ambiguous(side, node) {
                    continue;
                }
                parents_with_conflict.insert(base.parent(node));
                let parent_is_gone = |parent: usize| !self.exists[parent] && self.is_ambiguous(side, parent);
                let went_with_parent = !self.versions.ours.has(node)
                    && !self.versions.theirs.has(node)
                    && base.parent(node).is_some_and(parent_is_gone);
                if !went_with_parent {
                    let action = self.describe(touch, "it");
                    let reason = format!("{} {action}, and it is not sure which entity it is in {side}", side.other());
                    self.contest_entity(node, &reason, resolver);
                    break;
                }
            }
        }
    }

    /// Each side's change may have been put down to an entity that the other left alone, and yet be to the same one.
    /// One conflict under each parent says so.
    fn contest_double_ambiguities(
        &mut self,
        mut parents_with_conflict: HashSet<Option<usize>>,
        resolver: &mut ConflictResolver<'_>,
    ) {
        let base = self.versions.base.tree;
        for &node in &base.top_down {
            let is_ambiguous_on_both = |node: usize| Side::BOTH.into_iter().all(|side| self.is_ambiguous(side, node));
            if !is_ambiguous_on_both(node) || base.parent(node).is_some_and(is_ambiguous_on_both) {
                continue;
            }
            if parents_with_conflict.insert(base.parent(node)) {
                let reason = "both sides changed entities like it, and it is not sure which are which";
                self.contest_entity(node, reason, resolver);
            }
        }
    }

    /// A conflict whose winner gets the entity as a whole.
    fn contest_entity(&mut self, node: usize, reason: &str, resolver: &mut ConflictResolver<'_>) {
        let winner = resolver.decide(ConflictKind::Ambiguous, &self.locate(node), reason, self.bodies(node));
        self.exists[node] = self.versions.side(winner).has(node);
        self.taken_from.insert(node, winner);
    }

    fn describe(&self, touch: Touch, object: &str) -> String {
        match touch {
            Touch::Removed => format!("removed {object}"),
            Touch::Edited => format!("edited {object}"),
            Touch::Moved => format!("moved {object}"),
            Touch::GaveChild(child) => format!("put {} under {object}", self.label(child)),
            Touch::ReferredFrom(holder) => format!("made {} refer to {object}", self.path(holder)),
        }
    }

    fn bodies(&self, node: usize) -> Three<Option<Json>> {
        self.versions.as_ref().map(|version| version.body(node))
    }
}
