//! How far a set of points reaches in a direction, by branch and bound over a tree of boxes.
//!
//! The answer is exact. It visits about the square root of the points for a ball, and fewer for a shape with corners.
//! A tilted flat shape, asked along its normal, has them all visited.

use std::ops::Range;

pub(super) type Point = [f32; 3];

const MAX_LEAF_POINTS: usize = 16;

pub(super) struct PointTree {
    points: Vec<Point>,
    /// The root first. A node's two children are next to each other.
    nodes: Vec<Node>,
}

struct Node {
    min: Point,
    max: Point,
    points: Range<usize>,
    first_child: Option<usize>,
}

impl Node {
    fn around(all: &[Point], points: Range<usize>) -> Node {
        let (mut min, mut max) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        for point in &all[points.clone()] {
            for axis in 0..3 {
                min[axis] = min[axis].min(point[axis]);
                max[axis] = max[axis].max(point[axis]);
            }
        }
        Node { min, max, points, first_child: None }
    }

    /// None of its points reaches farther.
    fn reach(&self, direction: [f64; 3]) -> f64 {
        along(
            std::array::from_fn(|axis| if direction[axis] < 0.0 { self.min[axis] } else { self.max[axis] }),
            direction,
        )
    }
}

fn along(point: Point, direction: [f64; 3]) -> f64 {
    f64::from(point[0]) * direction[0] + f64::from(point[1]) * direction[1] + f64::from(point[2]) * direction[2]
}

impl PointTree {
    /// A tree of one leaf, which is as good as any for a few questions.
    pub(super) fn new(points: Vec<Point>) -> PointTree {
        PointTree { nodes: vec![Node::around(&points, 0..points.len())], points }
    }

    /// Halves each large leaf across its longest side until none is left.
    pub(super) fn split(&mut self) {
        let mut index = 0;
        while let Some(Node { min, max, points, first_child }) = self.nodes.get(index) {
            if points.len() > MAX_LEAF_POINTS && first_child.is_none() {
                let side = |axis: &usize| max[*axis] - min[*axis];
                let axis = (0..3).max_by(|a, b| side(a).total_cmp(&side(b))).unwrap_or(0);
                let Range { start, end } = *points;
                let half = (end - start) / 2;
                self.points[start..end].select_nth_unstable_by(half, |a, b| a[axis].total_cmp(&b[axis]));
                self.nodes[index].first_child = Some(self.nodes.len());
                self.nodes
                    .extend([start..start + half, start + half..end].map(|half| Node::around(&self.points, half)));
            }
            index += 1;
        }
    }

    /// The largest dot product of a point with `direction`; negative infinity if there are none.
    ///
    /// It adds the points that it looked at to `visits`.
    pub(super) fn reach(&self, direction: [f64; 3], visits: &mut usize) -> f64 {
        self.search(0, direction, f64::NEG_INFINITY, visits)
    }

    /// The reach of the box around the points, which is no less than theirs.
    pub(super) fn box_reach(&self, direction: [f64; 3]) -> f64 {
        self.nodes[0].reach(direction)
    }

    /// The depth is the logarithm of the number of points.
    fn search(&self, index: usize, direction: [f64; 3], mut best: f64, visits: &mut usize) -> f64 {
        let node = &self.nodes[index];
        let Some(first) = node.first_child else {
            *visits += node.points.len();
            return self.points[node.points.clone()]
                .iter()
                .fold(best, |best, &point| best.max(along(point, direction)));
        };
        let [a, b] = [first, first + 1].map(|child| (child, self.nodes[child].reach(direction)));
        for (child, reach) in if a.1 < b.1 { [b, a] } else { [a, b] } {
            if reach > best {
                best = self.search(child, direction, best, visits);
            }
        }
        best
    }
}
