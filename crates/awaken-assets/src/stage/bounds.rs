//! The smallest boxes around what is drawn.
//!
//! A box around a turned box is too large, so each instance is measured by its vertices. Many instances of one mesh
//! share a [`PointTree`], so that each looks at few of them.

use std::collections::HashMap;
use std::ptr;

use awaken_core::{Bounds, Entity, Matrix, Vec3};

use super::Stage;
use super::draw::Draw;
use super::point_tree::{Point, PointTree};
use crate::{MeshData, SkinData};

/// Building the tree costs about as much as this many instances do without it.
const MIN_INSTANCES_FOR_TREE: usize = 8;

impl MeshData {
    /// The smallest box around its triangles; `None` if it has none. Corners that are not finite do not count.
    pub fn bounds(&self) -> Option<Bounds> {
        measure(&PointTree::new(corners(self)), &Matrix::IDENTITY)
    }
}

impl Stage {
    /// The smallest box in the world around all the [`draws`](Self::draws), as they stand.
    pub fn bounds(&self) -> Option<Bounds> {
        measure_each(&self.draws().collect::<Vec<_>>()).into_iter().fold(None, union)
    }

    /// The smallest box in the world around an entity's mesh and those of its active descendants, as they stand.
    ///
    /// Whether the entity itself is active does not count. To measure many, use [`all_bounds`](Self::all_bounds).
    pub fn entity_bounds(&self, entity: Entity) -> Option<Bounds> {
        let mut draws = Vec::new();
        let mut pending = vec![self.index_of(entity)?];
        while let Some(index) = pending.pop() {
            draws.extend(self.draw_at(index));
            let children = self.layout.hierarchy().children(index);
            pending.extend(children.iter().filter(|&&child| self.layout.is_active_itself(child)));
        }
        measure_each(&draws).into_iter().fold(None, union)
    }

    /// The [`entity_bounds`](Self::entity_bounds) of every entity, in list order.
    pub fn all_bounds(&self) -> Vec<Option<Bounds>> {
        let count = self.entities.len();
        let (indices, draws): (Vec<_>, Vec<_>) = (0..count).filter_map(|at| Some((at, self.draw_at(at)?))).unzip();
        let mut all = vec![None; count];
        for (index, bounds) in indices.into_iter().zip(measure_each(&draws)) {
            all[index] = bounds;
        }
        let hierarchy = self.layout.hierarchy();
        let parents_first: Vec<usize> = hierarchy.depth_first().map(|(index, _)| index).collect();
        for index in parents_first.into_iter().rev().filter(|&index| self.layout.is_active_itself(index)) {
            if let Some(parent) = hierarchy.parent(index) {
                all[parent] = union(all[parent], all[index]);
            }
        }
        all
    }
}

fn union(a: Option<Bounds>, b: Option<Bounds>) -> Option<Bounds> {
    a.zip(b).map(|(a, b)| a.union(b)).or(a).or(b)
}

/// Assets and poses are shared, so draws with the same addresses have the same vertices.
type ShapeKey = (*const MeshData, Option<(*const SkinData, *const Matrix)>);

/// The bounds of each draw. One shape's vertices are held at a time.
fn measure_each(draws: &[Draw<'_>]) -> Vec<Option<Bounds>> {
    let mut by_shape: HashMap<ShapeKey, Vec<usize>> = HashMap::new();
    for (index, draw) in draws.iter().enumerate() {
        let skin = draw.skin.map(|skin| (ptr::from_ref(skin.data), skin.matrices.as_ptr()));
        by_shape.entry((ptr::from_ref(draw.mesh), skin)).or_default().push(index);
    }
    let mut all = vec![None; draws.len()];
    for instances in by_shape.into_values() {
        let mut tree = PointTree::new(corners(&draws[instances[0]].posed_mesh()));
        if instances.len() >= MIN_INSTANCES_FOR_TREE {
            tree.split();
        }
        for index in instances {
            all[index] = measure(&tree, &draws[index].matrix);
        }
    }
    all
}

/// The vertices that a triangle uses, each once. Models often share one list of vertices among their meshes.
fn corners(mesh: &MeshData) -> Vec<Point> {
    let mut is_used = vec![false; mesh.positions.len()];
    for &index in &mesh.indices {
        if let Some(is_used) = is_used.get_mut(index as usize) {
            *is_used = true;
        }
    }
    let used = mesh.positions.iter().zip(is_used).filter(|(_, is_used)| *is_used).map(|(point, _)| *point);
    used.filter(|point| point.iter().all(|part| part.is_finite())).collect()
}

fn measure(tree: &PointTree, matrix: &Matrix) -> Option<Bounds> {
    let row = |axis: usize| [0, 4, 8].map(|column| matrix.0[column + axis]);
    let min = [0, 1, 2].map(|axis| matrix.0[12 + axis] - tree.reach(row(axis).map(|part| -part)));
    let max = [0, 1, 2].map(|axis| matrix.0[12 + axis] + tree.reach(row(axis)));
    let is_finite = min.iter().chain(&max).all(|part| part.is_finite());
    is_finite.then_some(Bounds { min: Vec3::from(min), max: Vec3::from(max) })
}
