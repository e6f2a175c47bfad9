//! Finding what both sides added: an identical subtree at the same place is one addition.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::scene::matching::Matching;
use crate::scene::nodes::Numbered;
use crate::scene::tree::Tree;

/// The parent's node, the nearest sibling before it that both sides kept, and the subtree's fingerprint.
type Addition = (Option<usize>, Option<usize>, u64);

/// For each of their entities, its node if the base or our side has it too.
pub(super) fn their_known_nodes(ours: &Numbered<'_>, theirs: &Tree, matchings: &[Matching; 2]) -> Vec<Option<usize>> {
    let additions = |tree: &Tree, side: usize, parent: Option<usize>, parent_node: Option<usize>| {
        let (mut found, mut leader) = (Vec::<(Addition, usize)>::new(), None);
        for &child in tree.children(parent) {
            match matchings[side].to_old[child] {
                Some(node) if matchings[1 - side].to_new[node].is_some() => leader = Some(node),
                Some(_) => {}
                None => found.push(((parent_node, leader, matchings[side].new_prints[child].subtree), child)),
            }
        }
        found
    };
    let mut waiting = HashMap::<Addition, VecDeque<usize>>::default();
    for parent in ours.tree.parents() {
        for (addition, entity) in additions(ours.tree, 0, parent, parent.map(|parent| ours.nodes[parent])) {
            waiting.entry(addition).or_default().push_back(ours.nodes[entity]);
        }
    }
    let mut known = matchings[1].to_old.clone();
    for parent in theirs.parents() {
        let Some(parent_node) = parent.map_or(Some(None), |parent| known[parent].map(Some)) else { continue };
        for (addition, entity) in additions(theirs, 1, parent, parent_node) {
            known[entity] = waiting.get_mut(&addition).and_then(VecDeque::pop_front);
        }
    }
    known
}
