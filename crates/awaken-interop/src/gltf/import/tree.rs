//! The nodes of the scene that a viewer would show.
//!
//! Invariant: the result is a forest, numbered so that a parent comes just before its subtree. Nothing recurses.

use std::collections::HashSet;
use std::iter::successors;
use std::ops::Range;

use awaken_assets::core::{Hierarchy, Result};

use crate::converter::Notes;
use crate::gltf::document::Document;
use crate::gltf::problems::{damaged, repaired};
use crate::gltf::schema::Node;

/// One node of the scene. Elsewhere, a *place* is the position of one of these in [`Tree::places`].
pub(super) struct Placed<'a> {
    pub node: &'a Node,
    /// Its index in the file.
    pub index: usize,
    pub parent: Option<usize>,
    /// The place just past its subtree.
    end: usize,
}

pub(super) struct Tree<'a> {
    pub places: Vec<Placed<'a>>,
    place_by_index: Vec<Option<usize>>,
}

impl<'a> Tree<'a> {
    /// The tree of `scene`; of every node when the file has no scene.
    pub(super) fn of(document: &'a Document, scene: Option<usize>, notes: &mut Notes) -> Result<Tree<'a>> {
        let parents = parents(document)?;
        let roots = match scene {
            Some(scene) => document.scenes.get(scene)?.nodes.clone(),
            None => (0..parents.len()).filter(|&index| parents[index].is_none()).collect(),
        };
        for &root in &roots {
            document.nodes.check_index(root)?;
        }
        let mut tree = Tree { places: Vec::new(), place_by_index: vec![None; parents.len()] };
        // Some tools list children in the scene too. True roots go first, so that those stay under their parents.
        let (true_roots, children): (Vec<_>, Vec<_>) = roots.into_iter().partition(|&root| parents[root].is_none());
        if let Some(&child) = children.first() {
            let message = "the scene lists this node as a root, though it has a parent; it is placed once";
            notes.push_once(repaired(document.nodes.pointer(child), message));
        }
        for root in true_roots.into_iter().chain(children) {
            tree.add(document, root)?;
        }
        tree.add_unlisted_joints(document, &parents)?;
        for place in (0..tree.places.len()).rev() {
            if let Placed { parent: Some(parent), end, .. } = tree.places[place] {
                tree.places[parent].end = tree.places[parent].end.max(end);
            }
        }
        Ok(tree)
    }

    fn add(&mut self, document: &'a Document, root: usize) -> Result<()> {
        let mut pending = vec![(root, None)];
        while let Some((index, parent)) = pending.pop() {
            let node = document.nodes.get(index)?;
            let place = self.places.len();
            if self.place_by_index[index].is_none() {
                self.place_by_index[index] = Some(place);
                self.places.push(Placed { node, index, parent, end: place + 1 });
                pending.extend(node.children.iter().rev().map(|&child| (child, Some(place))));
            }
        }
        Ok(())
    }

    /// Some tools leave a skin's joints out of the scene, and viewers draw the mesh all the same.
    fn add_unlisted_joints(&mut self, document: &'a Document, parents: &[Option<usize>]) -> Result<()> {
        let mut place = 0;
        let mut seen = HashSet::new();
        while let Some(Placed { node, .. }) = self.places.get(place) {
            place += 1;
            let Some(skin) = node.skin else { continue };
            if !seen.insert(skin) {
                continue;
            }
            for joint in document.skins.get(skin)?.joints.iter().map(|joint| joint.value()) {
                document.nodes.check_index(joint)?;
                let is_unlisted = |index: &usize| self.place_of(*index).is_none();
                if let Some(top) = successors(Some(joint), |&index| parents[index]).take_while(is_unlisted).last() {
                    self.add(document, top)?;
                }
            }
        }
        Ok(())
    }

    /// Where the file's node `index` is; `None` when the scene does not hold it.
    pub(super) fn place_of(&self, index: usize) -> Option<usize> {
        self.place_by_index.get(index).copied().flatten()
    }

    /// The places of a node and of everything under it; with `None`, of every node.
    pub(super) fn subtree(&self, top: Option<usize>) -> Range<usize> {
        top.map_or(0..self.places.len(), |top| top..self.places[top].end)
    }

    /// The lowest node that is, or is above, each of `places`. `None` stands for the scene, in both.
    pub(super) fn common_ancestor(&self, places: &[Option<usize>]) -> Option<usize> {
        let first = places.iter().copied().min().flatten()?;
        let last = places.iter().copied().max().flatten()?;
        successors(Some(first), |&place| self.places[place].parent).find(|&up| self.places[up].end > last)
    }
}

/// Each node's parent. A node with two, or a cycle, is an error.
fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let nodes = &document.nodes;
    let mut parents = vec![None; nodes.all().len()];
    for (index, node) in nodes.all().iter().enumerate() {
        for &child in &node.children {
            nodes.check_index(child)?;
            if let Some(other) = parents[child]
                && other != index
            {
                return Err(
                    damaged(format!("this node is a child of both {other} and {index}")).at(nodes.pointer(child))
                );
            }
            parents[child] = Some(index);
        }
    }
    let (_, in_cycles) = Hierarchy::from_parents(parents.clone());
    match in_cycles.first() {
        Some(&index) => Err(damaged("this node's ancestors form a cycle").at(nodes.pointer(index))),
        None => Ok(parents),
    }
}
