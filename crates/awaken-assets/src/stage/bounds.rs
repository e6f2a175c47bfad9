//! The smallest boxes around what is drawn.
//!
//! A box around a turned box is too large, so each instance is measured by its vertices. Many instances of one mesh
//! share a [`PointTree`], so that each looks at few of them. Where that fails, answers are remembered, and then capped.

use std::collections::HashMap;
use std::ptr;

use awaken_core::{Bounds, Entity, Matrix, Vec3};

use super::Stage;
use super::draw::Draw;
use super::point_tree::{Point, PointTree};
use crate::{MeshData, SkinData};

/// Building the tree costs about as much as this many instances do without it.
const MIN_INSTANCES_FOR_TREE: usize = 8;
/// How many points the searches of one call may visit, and how many more for each draw.
const MAX_VISITS: usize = 200_000_000;
const MAX_VISITS_PER_DRAW: usize = 4096;
/// A shorter search costs less than remembering its answer.
const MIN_VISITS_TO_REMEMBER: usize = 256;

impl MeshData {
    /// The smallest box around its triangles; `None` if it has none. Corners that are not finite do not count.
    pub fn bounds(&self) -> Option<Bounds> {
        let tree = PointTree::new(corners(self));
        measure(&Matrix::IDENTITY, |direction| tree.box_reach(direction))
    }
}

impl Stage {
    /// The smallest box in the world around all the [`draws`](Self::draws), as they stand.
    ///
    /// One call looks at no more than 200 million vertices of repeated meshes, and 4,096 more for each draw; an instance
    /// usually needs few of its own. Past that, an instance counts as the box around its mesh's transformed box, which
    /// may be too large. The same holds for [`entity_bounds`](Self::entity_bounds) and [`all_bounds`](Self::all_bounds).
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
    // In a fixed order, so that the same draws are past the cap each time.
    let mut shapes: Vec<Vec<usize>> = by_shape.into_values().collect();
    shapes.sort_unstable_by_key(|instances| instances[0]);
    let mut visits_left = draws.len().saturating_mul(MAX_VISITS_PER_DRAW).saturating_add(MAX_VISITS);
    let mut all = vec![None; draws.len()];
    for instances in shapes {
        let tree = PointTree::new(corners(&draws[instances[0]].posed_mesh()));
        if instances.len() < MIN_INSTANCES_FOR_TREE {
            for index in instances {
                all[index] = measure(&draws[index].matrix, |direction| tree.reach(direction, &mut 0));
            }
        } else {
            let mut shape = RepeatedShape::new(tree);
            for index in instances {
                all[index] = measure(&draws[index].matrix, |direction| shape.reach(direction, &mut visits_left));
            }
        }
    }
    all
}

/// The vertices of a shape that has many instances.
struct RepeatedShape {
    tree: PointTree,
    /// The answers of long searches, by the bits of their direction.
    known: HashMap<[u64; 3], f64>,
}

impl RepeatedShape {
    fn new(mut tree: PointTree) -> RepeatedShape {
        tree.split();
        RepeatedShape { tree, known: HashMap::new() }
    }

    fn reach(&mut self, direction: [f64; 3], visits_left: &mut usize) -> f64 {
        let key = direction.map(f64::to_bits);
        if let Some(&reach) = self.known.get(&key) {
            return reach;
        }
        if *visits_left == 0 {
            return self.tree.box_reach(direction);
        }
        let mut visits = 0;
        let reach = self.tree.reach(direction, &mut visits);
        *visits_left = visits_left.saturating_sub(visits);
        if visits >= MIN_VISITS_TO_REMEMBER {
            self.known.insert(key, reach);
        }
        reach
    }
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

/// `reach` gives the largest dot product of a point with a direction.
fn measure(matrix: &Matrix, mut reach: impl FnMut([f64; 3]) -> f64) -> Option<Bounds> {
    let row = |axis: usize| [0, 4, 8].map(|column| matrix.0[column + axis]);
    let min = [0, 1, 2].map(|axis| matrix.0[12 + axis] - reach(row(axis).map(|part| -part)));
    let max = [0, 1, 2].map(|axis| matrix.0[12 + axis] + reach(row(axis)));
    let is_finite = min.iter().chain(&max).all(|part| part.is_finite());
    is_finite.then_some(Bounds { min: Vec3::from(min), max: Vec3::from(max) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_search_is_paid_for_once_and_past_the_cap_the_box_answers() {
        let diagonal = (0..=1000_u16).map(|step| [f32::from(step), f32::from(step), 0.0]).collect();
        let mut shape = RepeatedShape::new(PointTree::new(diagonal));
        let mut visits_left = 1500;
        for _ in 0..3 {
            assert_eq!((shape.reach([1.0, -1.0, 0.0], &mut visits_left), visits_left), (0.0, 499));
        }
        assert_eq!((shape.reach([2.0, -2.0, 0.0], &mut visits_left), visits_left), (0.0, 0));
        assert_eq!(shape.reach([3.0, -3.0, 0.0], &mut visits_left), 3000.0);
        assert_eq!(shape.reach([1.0, -1.0, 0.0], &mut visits_left), 0.0);
    }
}
