//! Finding what both sides added, as they have after one picked the other's commit.
//!
//! An identical subtree at the same place is one addition. So are two that have grown apart since, if they still have
//! more in common than two people's new entities would. Invariant: the two have the same parent.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use crate::core::components::Transform;
use crate::scene::fingerprint::Fingerprint;
use crate::scene::nodes::Numbered;
use crate::scene::pairing::Pairing;
use crate::scene::tree::Tree;
use crate::sequence::unique_pairs;
use crate::value::hash;

/// One side's scene, and what it is to the base.
#[derive(Clone, Copy)]
struct Edited<'a> {
    tree: &'a Tree,
    pairing: &'a Pairing,
}

struct Addition {
    entity: usize,
    /// The node of the nearest sibling before it that both sides kept.
    after: Option<usize>,
}

/// For each of their entities, its node if the base or our side has it too.
pub(super) fn their_known_nodes(ours: &Numbered<'_>, theirs: &Tree, pairings: &[Pairing; 2]) -> Vec<Option<usize>> {
    let our_side = Edited { tree: ours.tree, pairing: &pairings[0] };
    let their_side = Edited { tree: theirs, pairing: &pairings[1] };
    let mut known = their_side.pairing.to_old.clone();
    for parent in theirs.parents() {
        let their_additions = their_side.additions(parent, our_side);
        if their_additions.is_empty() {
            continue;
        }
        let our_parent = match parent.map(|parent| ours.entity(known[parent]?)) {
            Some(None) => continue,
            entity => entity.flatten(),
        };
        let is_parent_new = parent.is_some_and(|parent| their_side.pairing.to_old[parent].is_none());
        let our_additions = our_side.additions(our_parent, their_side);
        for (our_entity, their_entity) in
            same_additions([our_side, their_side], [our_additions, their_additions], is_parent_new)
        {
            known[their_entity] = Some(ours.nodes[our_entity]);
        }
    }
    known
}

/// Each of our additions under one parent that is one of theirs too, with that one.
fn same_additions(
    [ours, theirs]: [Edited<'_>; 2],
    [mut our_additions, mut their_additions]: [Vec<Addition>; 2],
    is_parent_new: bool,
) -> Vec<(usize, usize)> {
    let mut identical = HashMap::<_, VecDeque<usize>>::default();
    for &Addition { entity, after } in &our_additions {
        identical.entry((after, ours.fingerprint(entity).subtree)).or_default().push_back(entity);
    }
    let mut pairs = Vec::new();
    their_additions.retain(|&Addition { entity, after }| {
        let twin = identical.get_mut(&(after, theirs.fingerprint(entity).subtree)).and_then(VecDeque::pop_front);
        pairs.extend(twin.map(|twin| (twin, entity)));
        twin.is_none()
    });
    let taken: HashSet<_> = pairs.iter().map(|&(our_entity, _)| our_entity).collect();
    our_additions.retain(|addition| !taken.contains(&addition.entity));

    // Below what is one addition already, a name is enough.
    let key = |side: Edited<'_>, addition: &Addition| {
        let Fingerprint { name, kind, transform, .. } = *side.fingerprint(addition.entity);
        (addition.entity, if is_parent_new { name } else { hash((name, kind, transform)) })
    };
    for (our_entity, their_entity) in unique_pairs(
        our_additions.iter().map(|addition| key(ours, addition)),
        their_additions.iter().map(|addition| key(theirs, addition)),
    ) {
        let is_placed = ours.tree.transform(our_entity) != Transform::default();
        if is_parent_new || is_placed || ours.shares_a_child(our_entity, theirs, their_entity) {
            pairs.push((our_entity, their_entity));
        }
    }
    pairs
}

impl<'a> Edited<'a> {
    fn fingerprint(self, entity: usize) -> &'a Fingerprint {
        &self.pairing.new_fingerprints[entity]
    }

    /// The children of `parent` that this side added.
    fn additions(self, parent: Option<usize>, other: Edited<'_>) -> Vec<Addition> {
        let mut found = Vec::new();
        let mut after = None;
        for &entity in self.tree.children(parent) {
            match self.pairing.to_old[entity] {
                Some(node) if other.pairing.to_new[node].is_some() => after = Some(node),
                Some(_) => {}
                None => found.push(Addition { entity, after }),
            }
        }
        found
    }

    /// Whether the two have an identical child that stands somewhere of its own.
    fn shares_a_child(self, entity: usize, other: Edited<'_>, other_entity: usize) -> bool {
        let children = other.tree.children(Some(other_entity));
        let subtrees: HashSet<_> = children.iter().map(|&child| other.fingerprint(child).subtree).collect();
        let is_shared = |&child: &usize| {
            subtrees.contains(&self.fingerprint(child).subtree) && self.tree.transform(child) != Transform::default()
        };
        self.tree.children(Some(entity)).iter().any(is_shared)
    }
}
