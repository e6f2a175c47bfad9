//! Which entities the result has: removals, and the conflicts that come of removals and of doubtful pairs.

use foldhash::{HashMap, HashSet};

use super::SceneMerge;
use crate::conflict::{Referee, Side, Three};
use crate::core::Json;
use crate::core::internal::parallel;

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
    pub(super) fn decide_existence(&mut self, referee: &mut Referee<'_>) {
        let (ours, theirs) = parallel::join(|| self.touches(Side::Ours), || self.touches(Side::Theirs));
        let touches = Three { base: &[][..], ours: &ours, theirs: &theirs };
        for node in 0..self.versions.base.tree.len() {
            self.exists[node] = self.versions.ours.has(node) && self.versions.theirs.has(node);
        }
        let mut contested = HashSet::default();
        for remover in Side::BOTH {
            self.contest_removals(remover, touches.side(remover.other()), &mut contested, referee);
        }
        self.contest_doubts(touches, &contested, referee);
    }

    fn touches(&self, side: Side) -> Vec<Option<Touch>> {
        let (base, version) = (&self.versions.base, self.versions.side(side));
        let own = |node| match version.parent(node) {
            None => Some(Touch::Removed),
            parent if parent != base.parent(node) => Some(Touch::Moved),
            _ => (!base.has_same_body(version, node)).then_some(Touch::Edited),
        };
        let mut touches: Vec<_> = (0..base.tree.len()).map(own).collect();
        let mut note = |node: usize, touch| _ = touches.get_mut(node).map(|known| known.get_or_insert(touch));
        for &node in &version.nodes {
            if let Some(Some(parent)) = version.parent(node).filter(|&parent| Some(parent) != base.parent(node)) {
                note(parent, Touch::GaveChild(node));
            }
            let before: HashSet<_> = base.references(node).map(|(link, target)| (link.field, target)).collect();
            for (_, target) in version.references(node).filter(|(link, to)| !before.contains(&(link.field, *to))) {
                note(target, Touch::ReferredFrom(node));
            }
        }
        touches
    }

    /// One conflict for each subtree that `remover` removed and the other side touched. It goes or stays as a whole.
    fn contest_removals(
        &mut self,
        remover: Side,
        touches: &[Option<Touch>],
        contested: &mut HashSet<usize>,
        referee: &mut Referee<'_>,
    ) {
        let (base, keeper) = (self.versions.base.tree, remover.other());
        let is_disputed = |node| !self.versions.side(remover).has(node) && self.versions.side(keeper).has(node);
        let removed: Vec<usize> = base.top_down.iter().copied().filter(|&node| is_disputed(node)).collect();
        let (mut top_of, mut winners) = (HashMap::default(), HashMap::default());
        for &node in &removed {
            let top = base.parent(node).and_then(|parent| top_of.get(&parent).copied()).unwrap_or(node);
            top_of.insert(node, top);
            if let Some(touch) = touches[node] {
                winners.entry(top).or_insert_with(|| {
                    let object = if node == top { "it".to_owned() } else { self.path(node) };
                    let reason = format!("{remover} removed it and {keeper} {}", self.describe(touch, &object));
                    referee.decide(&self.locate(top), &reason, self.shown(node))
                });
            }
        }
        for node in removed {
            if let Some(&winner) = winners.get(&top_of[&node]) {
                self.exists[node] = winner == keeper;
                contested.insert(node);
            }
        }
    }

    /// A conflict for each entity that one side touched while it is not sure what the other made of it.
    fn contest_doubts(
        &mut self,
        touches: Three<&[Option<Touch>]>,
        contested: &HashSet<usize>,
        referee: &mut Referee<'_>,
    ) {
        let base = self.versions.base.tree;
        let mut troubled_parents: HashSet<_> = contested.iter().map(|&node| base.parent(node)).collect();
        for &node in base.top_down.iter().filter(|node| !contested.contains(node)) {
            let clash =
                |side: Side| Some((side, touches.side(side.other())[node].filter(|_| self.is_doubtful(side, node))?));
            let Some((side, touch)) = Side::BOTH.into_iter().find_map(clash) else { continue };
            troubled_parents.insert(base.parent(node));
            let parent_is_gone = |parent: usize| !self.exists[parent] && self.is_doubtful(side, parent);
            let went_with_parent = !self.versions.ours.has(node)
                && !self.versions.theirs.has(node)
                && base.parent(node).is_some_and(parent_is_gone);
            if !went_with_parent {
                let deed = self.describe(touch, "it");
                let reason = format!("{} {deed}, and it is not sure which entity it is in {side}", side.other());
                self.award(node, &reason, referee);
            }
        }
        // Each side's change may have been put down to an entity that the other left alone, and yet be to this one.
        let matchings = self.matchings;
        let doubted_twice = |node: usize| matchings.iter().all(|matching| matching.is_doubtful[node]);
        for &node in base.top_down.iter().filter(|&&node| doubted_twice(node)) {
            if !base.parent(node).is_some_and(doubted_twice) && troubled_parents.insert(base.parent(node)) {
                self.award(node, "both sides changed entities like it, and it is not sure which are which", referee);
            }
        }
    }

    fn award(&mut self, node: usize, reason: &str, referee: &mut Referee<'_>) {
        let winner = referee.decide(&self.locate(node), reason, self.shown(node));
        self.exists[node] = self.versions.side(winner).has(node);
        self.awarded.insert(node, winner);
    }

    fn describe(&self, touch: Touch, object: &str) -> String {
        match touch {
            Touch::Removed => format!("removed {object}"),
            Touch::Edited => format!("edited {object}"),
            Touch::Moved => format!("moved {object}"),
            Touch::GaveChild(child) => format!("put {} under {object}", self.name(child)),
            Touch::ReferredFrom(holder) => format!("made {} refer to {object}", self.path(holder)),
        }
    }

    fn name(&self, node: usize) -> String {
        self.origin(node).map(|(tree, entity)| tree.label(entity)).unwrap_or_default()
    }

    fn shown(&self, node: usize) -> Three<Option<Json>> {
        self.versions.as_ref().map(|version| version.body(node))
    }
}
