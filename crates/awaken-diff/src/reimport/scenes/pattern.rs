//! What a copy of a model looks like, and whether some entities are one.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::copy::{Copy, Frame};
use super::placement::common_placement;
use super::shape::Shape;
use crate::core::Matrix;
use crate::reimport::transform::{is_same_matrix, matrix_of};
use crate::value::hash;

/// The parts of a model's last export, in the project's terms.
pub(super) struct Pattern<'a> {
    pub(super) shape: Shape<'a>,
    /// The id of its prefab, which a copy may be named after.
    pub(super) name: String,
    /// The marks that other models have too.
    pub(super) shared: HashSet<u64>,
    /// The names of those models' prefabs and roots.
    pub(super) rival_names: HashSet<u64>,
    /// How many of its parts have a [mark](Shape::mark) and are still in its prefab.
    marked: usize,
    /// The matrix of each part in its prefab, from which later copies were made.
    in_prefab: BTreeMap<usize, Matrix>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Copy,
    /// It has the model's shape, but as much that of another with the same meshes.
    Doubtful,
    NoCopy,
}

impl<'a> Pattern<'a> {
    pub(super) fn new(shape: Shape<'a>, name: String) -> Pattern<'a> {
        let marked = (0..shape.len()).filter_map(|part| shape.mark(part)).count();
        let (shared, rival_names, in_prefab) = Default::default();
        Pattern { shape, name, shared, rival_names, marked, in_prefab }
    }

    pub(super) fn has_rivals(&self) -> bool {
        !self.shared.is_empty()
    }

    /// Takes note of how the prefab was tuned. `home` is the model in it.
    pub(super) fn learn(&mut self, home: &Copy, prefab: &Shape<'_>) {
        let marked = home.entities.keys().filter_map(|&part| self.shape.mark(part)).count();
        if marked > 0 {
            self.marked = marked;
        }
        let matrix = |(&part, &entity): (&usize, &usize)| (part, matrix_of(&prefab.tree.entities()[entity]));
        self.in_prefab = home.entities.iter().map(matrix).collect();
    }

    /// A copy has most of the model, much as the model has it, or else each part just once. Pieces of a kit that were
    /// put together by hand have neither. One whose `top` is named after the model needs less.
    pub(super) fn judge(&self, copy: &Copy, top: Option<usize>, scene: &Shape<'_>) -> Verdict {
        let shape = &self.shape;
        let mut marks = HashSet::default();
        let mut found = 0;
        // Lights and groups tell too, where they have their names.
        let mut witnesses = 0;
        let mut unmoved = 0;
        for (&part, &entity) in &copy.entities {
            let mark = shape.mark(part).filter(|&mark| Some(mark) == scene.mark(entity));
            marks.extend(mark);
            found += usize::from(mark.is_some());
            if mark.is_some() || (copy.frame != Frame::Rooted(part) && shape.name(part) == scene.name(entity)) {
                witnesses += 1;
                unmoved += usize::from(self.is_unmoved(part, &matrix_of(&scene.tree.entities()[entity]), copy.frame));
            }
        }
        let name = top.map(|top| scene.name(top));
        let root_name = if let &[root] = shape.children(None) { Some(shape.name(root)) } else { None };
        let is_named = name.is_some_and(|name| name == hash(&self.name) || Some(name) == root_name);
        let has_each_once = || {
            let own: HashSet<usize> = copy.entities.values().copied().collect();
            let mut others = scene.children(top).iter().filter(|child| !own.contains(child));
            let is_complete = top.is_some() && found >= self.marked && own.len() >= self.in_prefab.len();
            is_complete && !others.any(|&other| scene.mark(other).is_some_and(|mark| marks.contains(&mark)))
        };
        let was_moved_together =
            || matches!(copy.frame, Frame::Under(_)) && common_placement(shape, scene, &copy.entities).is_some();
        let is_whole = if is_named {
            found * 2 >= self.marked
        } else {
            found * 2 > self.marked && (unmoved * 2 >= witnesses || was_moved_together() || has_each_once())
        };

        let has_rival_name = name.is_some_and(|name| self.rival_names.contains(&name));
        if is_whole && (!marks.is_subset(&self.shared) || (is_named && !has_rival_name)) {
            Verdict::Copy
        } else if found >= self.marked && is_whole && (is_named || !has_rival_name) {
            Verdict::Doubtful
        } else {
            Verdict::NoCopy
        }
    }

    fn is_unmoved(&self, part: usize, matrix: &Matrix, frame: Frame) -> bool {
        let own = |part: usize| matrix_of(&self.shape.tree.entities()[part]);
        match frame {
            Frame::Rooted(root) if root == part => true,
            Frame::Rooted(root) if self.shape.parent(part).is_none() => {
                is_same_matrix(&own(part), &(own(root) * *matrix))
            }
            _ => {
                is_same_matrix(&own(part), matrix)
                    || self.in_prefab.get(&part).is_some_and(|it| is_same_matrix(it, matrix))
            }
        }
    }
}
