//! What each entity of the result hangs from, and where it stands in the list.
//!
//! Invariant: afterwards the nodes that exist form a forest.

use super::SceneMerge;
use crate::conflict::{Referee, Side, Three};
use crate::core::components::Transform;
use crate::core::{Component, Json};
use crate::scene::nodes::{Numbered, marker};
use crate::sequence::merge_order;

impl SceneMerge<'_> {
    pub(super) fn decide_parents(&mut self, referee: &mut Referee<'_>) {
        self.drop_additions_to_the_removed();
        for node in 0..self.exists.len() {
            if self.exists[node] {
                let side = self.side_that_places(node, referee);
                self.place(node, side);
            }
        }
        loop {
            let cycles = self.cycles();
            if cycles.is_empty() {
                break;
            }
            cycles.iter().for_each(|cycle| self.break_cycle(cycle, referee));
        }
    }

    /// What was added under an entity whose removal won a conflict goes with it.
    fn drop_additions_to_the_removed(&mut self) {
        for version in Side::BOTH.map(|side| self.versions.side(side)) {
            for node in version.tree.top_down.iter().map(|&entity| version.nodes[entity]) {
                if !self.versions.base.has(node) && version.parent(node).flatten().is_some_and(|it| !self.exists[it]) {
                    self.exists[node] = false;
                }
            }
        }
    }

    fn side_that_places(&mut self, node: usize, referee: &mut Referee<'_>) -> Side {
        let parents = self.versions.as_ref().map(|version| version.parent(node));
        let only_holder = Side::BOTH.into_iter().find(|side| parents.side(side.other()).is_none());
        let winner = self.awarded.get(&node).copied();
        only_holder.or(parents.obvious().filter(|_| winner != Some(Side::Ours))).or(winner).unwrap_or_else(|| {
            let winner = referee.decide(&self.locate(node), "both sides moved it", self.placements(node));
            self.placed_by.insert(node, winner);
            winner
        })
    }

    /// Hangs the node where `side` has it, or as near to that as the entities that exist allow.
    fn place(&mut self, node: usize, side: Side) {
        let exists = |parent: &Option<usize>| parent.is_none_or(|parent| self.exists[parent]);
        let [wanted, other] = [side, side.other()].map(|side| self.versions.side(side).parent(node).filter(exists));
        if wanted.is_none() && other.is_some() {
            self.placed_by.insert(node, side.other());
        }
        let above = |&node: &usize| self.versions.side(side).parent(node).flatten();
        let nearest = || std::iter::successors(above(&node), above).find(|&ancestor| self.exists[ancestor]);
        self.parents[node] = wanted.or(other).unwrap_or_else(nearest);
    }

    fn placements(&self, node: usize) -> Three<Option<Json>> {
        self.versions.as_ref().map(|version| {
            let mut placement = Json::object([("parent", version.parent(node)?.map(marker).into())]);
            let transform = version.tree.entities[version.entity(node)?].component(Transform::NAME);
            transform.inspect(|&transform| placement.set(Transform::NAME, transform));
            Some(placement)
        })
    }

    fn cycles(&self) -> Vec<Vec<usize>> {
        let (mut climbed_from, mut cycles) = (vec![None; self.parents.len()], Vec::new());
        let line = |start: usize| std::iter::successors(Some(start), |&node| self.parents[node]);
        for start in 0..self.parents.len() {
            let met = line(start).find(|&node| {
                *climbed_from[node].get_or_insert(start) != start || {
                    self.parents[node].is_some_and(|parent| climbed_from[parent] == Some(start))
                }
            });
            if let Some(last) = met.filter(|&node| climbed_from[node] == Some(start)) {
                cycles.push([last].into_iter().chain(line(last).skip(1).take_while(|&node| node != last)).collect());
            }
        }
        cycles
    }

    /// Undoes the losing side's moves. Each node gives way once at most, so this ends.
    fn break_cycle(&mut self, cycle: &[usize], referee: &mut Referee<'_>) {
        let is_moved = |node: usize| self.versions.base.parent(node).is_some_and(|old| old != self.parents[node]);
        let Some(&first) = cycle.iter().min_by_key(|&&node| (!is_moved(node), node)) else { return };
        let reason = "the two sides' moves would together make it its own ancestor";
        let winner = referee.decide(&self.locate(first), reason, self.placements(first));
        let differs = |node: usize| self.versions.side(winner).parent(node).is_some_and(|it| it != self.parents[node]);
        let losers: Vec<_> =
            cycle.iter().copied().filter(|&it| differs(it) && !self.placed_by.contains_key(&it)).collect();
        if losers.is_empty() {
            self.parents[first] = None;
        }
        for node in losers {
            self.placed_by.insert(node, winner);
            self.place(node, winner);
        }
    }

    /// The nodes of the result, as they are to be listed.
    pub(super) fn decide_order(&self, referee: &mut Referee<'_>) -> Vec<usize> {
        let slot = |parent: Option<usize>| parent.map_or(0, |parent| parent + 1);
        let mut children = vec![Vec::new(); self.exists.len() + 1];
        (0..self.exists.len()).filter(|&it| self.exists[it]).for_each(|it| children[slot(self.parents[it])].push(it));
        for (slot, children) in children.iter_mut().enumerate().filter(|(_, children)| children.len() > 1) {
            self.sort_children(slot.checked_sub(1), children, referee);
        }
        if self.versions.ours.tree.is_listed_top_down() && self.versions.theirs.tree.is_listed_top_down() {
            let (mut order, mut pending) = (Vec::new(), children[0].iter().rev().collect::<Vec<_>>());
            while let Some(&node) = pending.pop() {
                order.push(node);
                pending.extend(children[node + 1].iter().rev());
            }
            return order;
        }
        // The list keeps its own layout, and each family takes the places that it has there in its merged order.
        let lists = self.lists(|version| version.nodes.iter().copied().filter(|&node| self.exists[node]).collect());
        let places = merge_order(lists.as_ref().map(Vec::as_slice), |_| Side::Ours);
        let mut families: Vec<_> = children.into_iter().map(Vec::into_iter).collect();
        places.into_iter().filter_map(|node| families[slot(self.parents[node])].next()).collect()
    }

    fn lists(&self, list: impl Fn(&Numbered<'_>) -> Vec<usize>) -> Three<Vec<usize>> {
        self.versions.as_ref().map(list)
    }

    fn sort_children(&self, parent: Option<usize>, children: &mut Vec<usize>, referee: &mut Referee<'_>) {
        let is_here = |&node: &usize| self.exists[node] && self.parents[node] == parent;
        let lists = self.lists(|version| version.children(parent).filter(is_here).collect());
        let mut order = merge_order(lists.as_ref().map(Vec::as_slice), |orders| {
            let location = parent.map_or_else(|| self.location.clone(), |parent| self.locate(parent));
            let shown = orders.map(|order| Some(Json::array(order.iter().copied().map(marker))));
            referee.decide(&location, "both sides reordered its entities", shown)
        });
        // Neither side has here what came up from under a removed parent.
        let is_listed =
            |node: usize| Side::BOTH.iter().any(|&side| self.versions.side(side).parent(node) == Some(parent));
        order.extend(children.iter().filter(|&&node| !is_listed(node)));
        *children = order;
    }
}
