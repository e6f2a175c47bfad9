//! Where each entity of the result stands in the scene's list.
//!
//! The order of each parent's children is merged by itself. Invariant: if both sides list each parent just before its
//! descendants, so does the result.

use super::state::SceneMerge;
use crate::conflict::ConflictKind;
use crate::core::Json;
use crate::resolver::ConflictResolver;
use crate::scene::nodes::marker;
use crate::sequence::merge_order;
use crate::three_way::Side;

/// The position of a parent's children in a list that has the roots first.
fn family(parent: Option<usize>) -> usize {
    parent.map_or(0, |parent| parent + 1)
}

impl SceneMerge<'_> {
    /// The nodes of the result, as they are to be listed.
    pub(super) fn decide_order(&self, resolver: &mut ConflictResolver<'_>) -> Vec<usize> {
        let mut families = vec![Vec::new(); self.exists.len() + 1];
        for node in 0..self.exists.len() {
            if self.exists[node] {
                families[family(self.parents[node])].push(node);
            }
        }
        for (index, children) in families.iter_mut().enumerate() {
            if children.len() > 1 {
                *children = self.order_children(index.checked_sub(1), children, resolver);
            }
        }
        if self.versions.ours.tree.is_listed_top_down() && self.versions.theirs.tree.is_listed_top_down() {
            depth_first(&families)
        } else {
            self.keep_layout(families)
        }
    }

    fn order_children(
        &self,
        parent: Option<usize>,
        children: &[usize],
        resolver: &mut ConflictResolver<'_>,
    ) -> Vec<usize> {
        let is_here = |&node: &usize| self.exists[node] && self.parents[node] == parent;
        let lists = self.versions.as_ref().map(|version| version.children(parent).filter(is_here).collect::<Vec<_>>());
        let mut order = merge_order(lists.as_ref().map(Vec::as_slice), |orders| {
            let location = parent.map_or_else(|| self.location.clone(), |parent| self.locate(parent));
            let shown = orders.map(|order| Some(Json::array(order.iter().copied().map(marker))));
            resolver.decide(ConflictKind::BothReordered, &location, "both sides reordered its entities", shown)
        });
        // Neither side has here what came up from under a removed parent.
        let is_listed =
            |node: usize| Side::BOTH.iter().any(|&side| self.versions.side(side).parent(node) == Some(parent));
        order.extend(children.iter().filter(|&&node| !is_listed(node)));
        order
    }

    /// The list keeps its own layout, and each family takes the places that it has there in its merged order.
    fn keep_layout(&self, families: Vec<Vec<usize>>) -> Vec<usize> {
        let exists = |&node: &usize| self.exists[node];
        let lists =
            self.versions.as_ref().map(|version| version.nodes.iter().copied().filter(exists).collect::<Vec<_>>());
        let mut families: Vec<_> = families.into_iter().map(Vec::into_iter).collect();
        let mut order = Vec::new();
        for place in merge_order(lists.as_ref().map(Vec::as_slice), |_| Side::Ours) {
            if let Some(node) = families[family(self.parents[place])].next() {
                order.push(node);
            }
        }
        order
    }
}

fn depth_first(families: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut pending: Vec<usize> = families[family(None)].iter().rev().copied().collect();
    while let Some(node) = pending.pop() {
        order.push(node);
        pending.extend(families[family(Some(node))].iter().rev());
    }
    order
}
