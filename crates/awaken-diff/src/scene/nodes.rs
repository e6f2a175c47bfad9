//! One number for each entity across the versions of a scene, and entities rewritten in those numbers.
//!
//! A *node* is an entity's position in the base, or a number past those for an entity that a side added. A *body* is an
//! entity without its id and parent, in which each reference is a marker of its target's node. A marker is held as
//! binary data, which no scene has, so it is one value to diff and merge and is found again wherever they put it.

use std::sync::Arc;

use super::id_fields::IdFields;
use super::summary::{Link, STRUCTURE_KEYS, replace_at};
use super::tree::Tree;
use crate::core::{Bytes, Json, JsonRef};

/// One version of a scene, by node.
pub(super) struct Numbered<'a> {
    pub(super) tree: &'a Tree,
    id_fields: &'a IdFields,
    /// For each entity, its node.
    pub(super) nodes: Vec<usize>,
    /// For each node up to the last that this version has, its entity.
    entities: Vec<Option<usize>>,
}

impl<'a> Numbered<'a> {
    pub(super) fn base(tree: &'a Tree, id_fields: &'a IdFields) -> Numbered<'a> {
        Numbered::new(tree, id_fields, (0..tree.len()).map(Some), &mut 0)
    }

    /// Each entity gets its `known` node, or else the next new one.
    pub(super) fn new(
        tree: &'a Tree,
        id_fields: &'a IdFields,
        known: impl IntoIterator<Item = Option<usize>>,
        node_count: &mut usize,
    ) -> Numbered<'a> {
        let mut nodes = Vec::with_capacity(tree.len());
        for node in known {
            if let Some(node) = node {
                nodes.push(node);
            } else {
                nodes.push(*node_count);
                *node_count += 1;
            }
        }
        let mut entities = vec![None; nodes.iter().max().map_or(0, |last| last + 1)];
        for (entity, &node) in nodes.iter().enumerate() {
            entities[node] = Some(entity);
        }
        Numbered { tree, id_fields, nodes, entities }
    }

    pub(super) fn entity(&self, node: usize) -> Option<usize> {
        self.entities.get(node).copied().flatten()
    }

    pub(super) fn has(&self, node: usize) -> bool {
        self.entity(node).is_some()
    }

    /// The node's parent, which is `None` at the root, if this version has the node.
    pub(super) fn parent(&self, node: usize) -> Option<Option<usize>> {
        Some(self.tree.parent(self.entity(node)?).map(|parent| self.nodes[parent]))
    }

    pub(super) fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let children = match parent.map(|parent| self.entity(parent)) {
            Some(None) => &[],
            entity => self.tree.children(entity.flatten()),
        };
        children.iter().map(|&child| self.nodes[child])
    }

    pub(super) fn path(&self, node: usize) -> Option<String> {
        Some(self.tree.path(self.entity(node)?))
    }

    pub(super) fn links(&self, node: usize) -> &'a [Link] {
        self.entity(node).map_or(&[], |entity| &self.tree.summaries[entity].links)
    }

    pub(super) fn link_at(&self, node: usize, pointer: &str) -> Option<&'a Link> {
        self.tree.summaries[self.entity(node)?].link_at(pointer)
    }

    pub(super) fn counterpart(&self, node: usize, link: &Link) -> Option<&'a Link> {
        self.tree.summaries[self.entity(node)?].counterpart(link)
    }

    /// The node that a link names, if it is taken as an id.
    pub(super) fn target(&self, link: &Link) -> Option<usize> {
        self.tree.target(link).map(|target| self.nodes[target])
    }

    /// The node's references, each with its target.
    pub(super) fn references(&self, node: usize) -> impl Iterator<Item = (&'a Link, usize)> {
        let links = self.links(node).iter().filter(|link| self.id_fields.is_reference(link));
        links.filter_map(|link| Some((link, self.target(link)?)))
    }

    /// The entity with markers for references, and still with its id and parent.
    pub(super) fn marked(&self, node: usize) -> Option<Json> {
        Some(self.marked_entity(self.entity(node)?))
    }

    fn marked_entity(&self, entity: usize) -> Json {
        let mut json = self.tree.entities()[entity].as_json().clone();
        for (link, target) in self.references(self.nodes[entity]) {
            replace_at(&mut json, &link.pointer, marker(target));
        }
        json
    }

    pub(super) fn body(&self, node: usize) -> Option<Json> {
        Some(self.body_of_entity(self.entity(node)?))
    }

    pub(super) fn body_of_entity(&self, entity: usize) -> Json {
        let mut json = self.marked_entity(entity);
        if let Some(members) = json.as_object_mut() {
            members.retain(|key, _| !STRUCTURE_KEYS.contains(&key));
        }
        json
    }

    /// Whether both have the node, with equal bodies.
    pub(super) fn has_same_body(&self, other: &Numbered<'_>, node: usize) -> bool {
        let Some((one, two)) = self.entity(node).zip(other.entity(node)) else { return false };
        let is_stored_alike = Arc::ptr_eq(&self.tree.summaries[one], &other.tree.summaries[two]);
        let own_targets = self.references(node).map(|(_, target)| target);
        let other_targets = other.references(node).map(|(_, target)| target);
        // Most entities are stored alike, which is seen without building their bodies.
        (is_stored_alike && own_targets.eq(other_targets)) || self.body(node) == other.body(node)
    }
}

pub(super) fn marker(node: usize) -> Json {
    Bytes::from(node.to_le_bytes().to_vec()).into()
}

pub(super) fn marked_node(value: JsonRef<'_>) -> Option<usize> {
    Some(usize::from_le_bytes((**value.as_bytes()?).try_into().ok()?))
}

/// Replaces each marker in `json` by what `value_of` gives for its node.
pub(super) fn resolve_markers(json: &mut Json, mut value_of: impl FnMut(usize) -> Json) {
    json.for_each_bytes_mut(&mut |value| {
        if let Some(node) = marked_node(value.view()) {
            *value = value_of(node);
        }
    });
}
