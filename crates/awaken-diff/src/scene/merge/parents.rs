//! What each entity of the result hangs from.
//!
//! Each parent is merged as a value, and then the cycles that this made are broken. Invariant: afterwards the nodes that
//! exist form a forest.

use super::state::SceneMerge;
use crate::conflict::ConflictKind;
use crate::core::components::Transform;
use crate::core::{Component, Json};
use crate::resolver::ConflictResolver;
use crate::scene::nodes::marker;
use crate::three_way::{Side, Three};

impl SceneMerge<'_> {
    pub(super) fn decide_parents(&mut self, resolver: &mut ConflictResolver<'_>) {
        self.drop_additions_under_removals();
        for node in 0..self.exists.len() {
            if self.exists[node] {
                let side = self.side_that_places(node, resolver);
                self.place(node, side);
            }
        }
        loop {
            let cycles = cycles_in(&self.parents);
            if cycles.is_empty() {
                break;
            }
            for cycle in cycles {
                self.break_cycle(&cycle, resolver);
            }
        }
    }

    /// What was added under an entity whose removal won a conflict goes with it.
    fn drop_additions_under_removals(&mut self) {
        for side in Side::BOTH {
            let version = self.versions.side(side);
            for &entity in &version.tree.top_down {
                let node = version.nodes[entity];
                let has_lost_parent = version.parent(node).flatten().is_some_and(|parent| !self.exists[parent]);
                if has_lost_parent && !self.versions.base.has(node) {
                    self.exists[node] = false;
                }
            }
        }
    }

    fn side_that_places(&mut self, node: usize, resolver: &mut ConflictResolver<'_>) -> Side {
        if let Some(side) = self.only_holder(node) {
            return side;
        }
        let parents = self.versions.as_ref().map(|version| version.parent(node));
        match (self.taken_from.get(&node).copied(), parents.trivial_merge()) {
            // Our side of an ambiguity is our entity as it is; their side is their change, applied to ours.
            (Some(Side::Ours), _) => Side::Ours,
            (_, Some(side)) | (Some(side), None) => side,
            (None, None) => {
                let reason = "both sides moved it";
                let winner =
                    resolver.decide(ConflictKind::BothMoved, &self.locate(node), reason, self.placements(node));
                self.placed_by.insert(node, winner);
                winner
            }
        }
    }

    /// Hangs the node where `side` has it, or as near to that as the entities that exist allow.
    fn place(&mut self, node: usize, side: Side) {
        if let Some(parent) = self.surviving_parent(node, side) {
            self.parents[node] = parent;
        } else if let Some(parent) = self.surviving_parent(node, side.other()) {
            self.placed_by.insert(node, side.other());
            self.parents[node] = parent;
        } else {
            let above = |&node: &usize| self.versions.side(side).parent(node).flatten();
            let nearest = std::iter::successors(above(&node), above).find(|&ancestor| self.exists[ancestor]);
            self.parents[node] = nearest;
        }
    }

    /// The node's parent on `side`, if that side has the node and the result has the parent.
    fn surviving_parent(&self, node: usize, side: Side) -> Option<Option<usize>> {
        self.versions.side(side).parent(node).filter(|parent| parent.is_none_or(|parent| self.exists[parent]))
    }

    /// The node's parent and Transform in each version, as a conflict shows them.
    fn placements(&self, node: usize) -> Three<Option<Json>> {
        self.versions.as_ref().map(|version| {
            let mut placement = Json::object([("parent", version.parent(node)?.map(marker).into())]);
            if let Some(transform) = version.tree.entities()[version.entity(node)?].component(Transform::NAME) {
                placement.set(Transform::NAME, transform);
            }
            Some(placement)
        })
    }

    /// Undoes the losing side's moves. Each node gives way once at most, so this ends.
    fn break_cycle(&mut self, cycle: &[usize], resolver: &mut ConflictResolver<'_>) {
        let is_moved = |node: usize| self.versions.base.parent(node).is_some_and(|old| old != self.parents[node]);
        let Some(&first) = cycle.iter().min_by_key(|&&node| (!is_moved(node), node)) else { return };
        let reason = "the two sides' moves would together make it its own ancestor";
        let winner = resolver.decide(ConflictKind::Cycle, &self.locate(first), reason, self.placements(first));
        let gives_way = |&node: &usize| {
            let differs = self.versions.side(winner).parent(node).is_some_and(|parent| parent != self.parents[node]);
            differs && !self.placed_by.contains_key(&node)
        };
        let losers: Vec<_> = cycle.iter().copied().filter(gives_way).collect();
        if losers.is_empty() {
            self.parents[first] = None;
        }
        for node in losers {
            self.placed_by.insert(node, winner);
            self.place(node, winner);
        }
    }
}

/// The nodes of each cycle. Every node is climbed through once.
fn cycles_in(parents: &[Option<usize>]) -> Vec<Vec<usize>> {
    let mut climbed_from = vec![None; parents.len()];
    let mut cycles = Vec::new();
    for start in 0..parents.len() {
        let mut node = start;
        while climbed_from[node].is_none() {
            climbed_from[node] = Some(start);
            let Some(parent) = parents[node] else { break };
            if climbed_from[parent] == Some(start) {
                let others = std::iter::successors(Some(parent), |&next| parents[next]).take_while(|&it| it != node);
                cycles.push(std::iter::once(node).chain(others).collect());
            }
            node = parent;
        }
    }
    cycles
}
