//! Two versions of a scene as one tree.

use super::pairing::Pairing;
use super::tree::Tree;
use crate::comparison::{ComparedEntity, Mark};

/// An entity by its position in the old version and in the new one.
type Pair = (Option<usize>, Option<usize>);

/// The new tree, with each removed entity in its old place. Only what was added or removed is marked.
pub(super) fn join(trees: [&Tree; 2], pairing: &Pairing) -> Vec<ComparedEntity> {
    let [old_rows, new_rows] = trees.map(rows);
    let mut joined = Vec::with_capacity(new_rows.len());
    let mut pending: Vec<_> = children(trees, pairing, None).into_iter().rev().map(|pair| (pair, 0)).collect();
    while let Some((pair @ (old, new), depth)) = pending.pop() {
        let mark = match pair {
            (None, _) => Some(Mark::Added),
            (_, None) => Some(Mark::Removed),
            _ => None,
        };
        let (before, after) = (old.map(|old| old_rows[old]), new.map(|new| new_rows[new]));
        let id = new.and_then(|new| trees[1].entities()[new].id());
        joined.push(ComparedEntity { before, after, depth, mark, id });
        pending.extend(children(trees, pairing, Some(pair)).into_iter().rev().map(|child| (child, depth + 1)));
    }
    joined
}

/// For each entity, its place in the order from the top down.
fn rows(tree: &Tree) -> Vec<usize> {
    let mut rows = vec![0; tree.len()];
    for (row, &entity) in tree.top_down.iter().enumerate() {
        rows[entity] = row;
    }
    rows
}

/// The new children of an entity or of the scene. Each removed one follows the sibling that it followed.
fn children([old_tree, new_tree]: [&Tree; 2], pairing: &Pairing, parent: Option<Pair>) -> Vec<Pair> {
    let [old_children, new_children] = match parent {
        None => [old_tree.children(None), new_tree.children(None)],
        Some((old, new)) => {
            [(old_tree, old), (new_tree, new)].map(|(tree, it)| it.map_or(&[][..], |it| tree.children(Some(it))))
        }
    };
    let mut places: Vec<Pair> = new_children.iter().map(|&new| (Some(new), None)).collect();
    let mut follows = None;
    for &old in old_children {
        match pairing.to_new[old] {
            None => places.push((follows, Some(old))),
            Some(new) if pairing.keeps_parent([old_tree, new_tree], old, new) => follows = Some(new),
            Some(_) => {}
        }
    }
    places.sort_unstable();
    let pair = |(new, removed): Pair| match removed {
        Some(old) => (Some(old), None),
        None => (new.and_then(|new| pairing.to_old[new]), new),
    };
    places.into_iter().map(pair).collect()
}
