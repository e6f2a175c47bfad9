//! Finding what both sides added: an identical subtree at the same place is one addition.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::scene::nodes::Numbered;
use crate::scene::pairing::Pairing;
use crate::scene::tree::Tree;

/// What was added, and where, in terms that both sides share.
#[derive(PartialEq, Eq, Hash)]
struct Addition {
    parent_node: Option<usize>,
    /// The node of the nearest sibling before it that both sides kept.
    after: Option<usize>,
    subtree: u64,
}

/// For each of their entities, its node if the base or our side has it too.
pub(super) fn their_known_nodes(ours: &Numbered<'_>, theirs: &Tree, pairings: &[Pairing; 2]) -> Vec<Option<usize>> {
    let [our_pairing, their_pairing] = pairings;
    let mut our_additions = HashMap::<Addition, VecDeque<usize>>::default();
    for parent in ours.tree.parents() {
        let parent_node = parent.map(|parent| ours.nodes[parent]);
        for (addition, entity) in additions(ours.tree.children(parent), parent_node, our_pairing, their_pairing) {
            our_additions.entry(addition).or_default().push_back(ours.nodes[entity]);
        }
    }
    let mut known = their_pairing.to_old.clone();
    for parent in theirs.parents() {
        let parent_node = match parent {
            Some(parent) if known[parent].is_none() => continue,
            Some(parent) => known[parent],
            None => None,
        };
        for (addition, entity) in additions(theirs.children(parent), parent_node, their_pairing, our_pairing) {
            known[entity] = our_additions.get_mut(&addition).and_then(VecDeque::pop_front);
        }
    }
    known
}

/// Those of one side's `children` that it added.
fn additions(children: &[usize], parent_node: Option<usize>, own: &Pairing, other: &Pairing) -> Vec<(Addition, usize)> {
    let mut found = Vec::new();
    let mut after = None;
    for &child in children {
        match own.to_old[child] {
            Some(node) if other.to_new[node].is_some() => after = Some(node),
            Some(_) => {}
            None => found.push((Addition { parent_node, after, subtree: own.new_fingerprints[child].subtree }, child)),
        }
    }
    found
}
