//! The state that the steps of a scene's merge share.
//!
//! Invariant: every node is an entity of at least one version.

use foldhash::HashMap;

use super::additions::their_known_nodes;
use crate::core::{Entity, Registry};
use crate::location::Location;
use crate::scene::id_fields::IdFields;
use crate::scene::nodes::Numbered;
use crate::scene::pairing::Pairing;
use crate::scene::tree::Tree;
use crate::three_way::{Side, Three};

pub(super) struct SceneMerge<'a> {
    pub(super) location: &'a Location,
    pub(super) versions: Three<Numbered<'a>>,
    /// Of the base with our side, and with theirs.
    pairings: &'a [Pairing; 2],
    pub(super) id_fields: &'a IdFields,
    pub(super) registry: &'a Registry,
    /// For each node, whether the result has it.
    pub(super) exists: Vec<bool>,
    /// For each node, its parent in the result.
    pub(super) parents: Vec<Option<usize>>,
    /// The nodes that a conflict gave to one side, whole.
    pub(super) taken_from: HashMap<usize, Side>,
    /// The nodes whose place a conflict gave to one side. A Transform means something only under its own parent.
    pub(super) placed_by: HashMap<usize, Side>,
}

impl<'a> SceneMerge<'a> {
    pub(super) fn new(
        location: &'a Location,
        trees: Three<&'a Tree>,
        pairings: &'a [Pairing; 2],
        id_fields: &'a IdFields,
        registry: &'a Registry,
    ) -> SceneMerge<'a> {
        let mut node_count = trees.base.len();
        let ours = Numbered::new(trees.ours, id_fields, pairings[0].to_old.iter().copied(), &mut node_count);
        let known = their_known_nodes(&ours, trees.theirs, pairings);
        let theirs = Numbered::new(trees.theirs, id_fields, known, &mut node_count);
        SceneMerge {
            location,
            versions: Three { base: Numbered::base(trees.base, id_fields), ours, theirs },
            pairings,
            id_fields,
            registry,
            exists: vec![true; node_count],
            parents: vec![None; node_count],
            taken_from: HashMap::default(),
            placed_by: HashMap::default(),
        }
    }

    /// Whether it is not certain what `side` made of the node. It is certain of one that the base lacks.
    ///
    /// That it may have been renamed does not count if the other side removed it, or made it just the same: the renamed
    /// one and its namesake are then both as `side` has them, or the one that goes is as the remover saw it.
    pub(super) fn is_ambiguous(&self, side: Side, node: usize) -> bool {
        let pairing = &self.pairings[side.pick(0, 1)];
        if pairing.is_ambiguous.get(node) != Some(&true) {
            return false;
        }
        let own = self.versions.side(side);
        let other = self.versions.side(side.other());
        let agrees = || !other.has(node) || (own.parent(node) == other.parent(node) && own.has_same_body(other, node));
        !(pairing.is_only_possibly_renamed[node] && agrees())
    }

    /// The side that has the node, if the other lacks it.
    pub(super) fn only_holder(&self, node: usize) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| !self.versions.side(side.other()).has(node))
    }

    /// The first version that has the node, and its position there.
    fn origin(&self, node: usize) -> Option<(&'a Tree, usize)> {
        self.versions.as_ref().all().into_iter().find_map(|version| Some((version.tree, version.entity(node)?)))
    }

    /// As in `Platform[2]`.
    pub(super) fn label(&self, node: usize) -> String {
        self.origin(node).map_or_else(|| format!("(entity {node})"), |(tree, entity)| tree.label(entity))
    }

    /// As in `Meadow/Platform[2]`.
    pub(super) fn path(&self, node: usize) -> String {
        self.origin(node).map_or_else(|| self.label(node), |(tree, entity)| tree.path(entity))
    }

    /// The node stands for the entity's id, which is not known before the order is.
    pub(super) fn locate(&self, node: usize) -> Location {
        let index = self.origin(node).map_or(node, |(_, entity)| entity);
        self.location.entity(&self.path(node), index, Some(Entity::from_index(node)))
    }
}
