//! One number for each entity across the versions of a scene, and entities rewritten in those numbers.
//!
//! A *node* is an entity's position in the base, or a number past those for an entity that a side added. A *body* is an
//! entity without its id and parent, in which each reference is a marker of its target's node. A marker is held as
//! binary data, which no scene has, so it is one value to diff and merge and is found again wherever they put it.

use super::facts::{Link, replace};
use super::id_fields::IdFields;
use super::tree::Tree;
use crate::core::{Bytes, Json, JsonRef};

/// One version of a scene, by node.
pub(super) struct Numbered<'a> {
    pub(super) tree: &'a Tree,
    id_fields: &'a IdFields,
    /// For each entity.
    pub(super) nodes: Vec<usize>,
    /// For each node up to the last that it has.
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
        let next = |count: &mut usize| std::mem::replace(count, *count + 1);
        let nodes: Vec<usize> = known.into_iter().map(|node| node.unwrap_or_else(|| next(node_count))).collect();
        let mut entities = vec![None; nodes.iter().max().map_or(0, |last| last + 1)];
        nodes.iter().enumerate().for_each(|(entity, &node)| entities[node] = Some(entity));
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
        let entity = parent.map_or(Some(None), |parent| self.entity(parent).map(Some));
        entity.into_iter().flat_map(|entity| self.tree.children(entity)).map(|&child| self.nodes[child])
    }

    pub(super) fn path(&self, node: usize) -> Option<String> {
        Some(self.tree.path(self.entity(node)?))
    }

    pub(super) fn links(&self, node: usize) -> &'a [Link] {
        self.entity(node).map_or(&[], |entity| &self.tree.facts[entity].links)
    }

    pub(super) fn link_at(&self, node: usize, pointer: &str) -> Option<&'a Link> {
        self.tree.facts[self.entity(node)?].link_at(pointer)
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

    pub(super) fn json(&self, node: usize) -> Option<&'a Json> {
        Some(self.tree.entities[self.entity(node)?].as_json())
    }

    /// The entity with markers for references, and still with its id and parent.
    pub(super) fn marked(&self, node: usize) -> Option<Json> {
        let mut json = self.json(node)?.clone();
        self.references(node).for_each(|(link, target)| replace(&mut json, &link.pointer, marker(target)));
        Some(json)
    }

    pub(super) fn body(&self, node: usize) -> Option<Json> {
        let mut json = self.marked(node)?;
        json.as_object_mut()?.retain(|key, _| !is_structure(key));
        Some(json)
    }

    /// Whether both have the node, with equal bodies.
    pub(super) fn has_same_body(&self, other: &Numbered<'_>, node: usize) -> bool {
        let Some((one, two)) = self.json(node).zip(other.json(node)) else { return false };
        let [one, two] = [one, two].map(|json| json.members().filter(|(key, _)| !is_structure(key)));
        let [mine, theirs] =
            [self.references(node).map(|it| it.1).collect::<Vec<_>>(), other.references(node).map(|it| it.1).collect()];
        (mine == theirs && one.eq(two)) || self.body(node) == other.body(node)
    }
}

fn is_structure(key: &str) -> bool {
    matches!(key, "id" | "parent")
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
