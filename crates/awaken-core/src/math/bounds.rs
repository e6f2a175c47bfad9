//! Boxes along the axes.

use serde::Serialize;

use super::axes::Vec3;
use super::matrix::Matrix;

/// The smallest box along the axes that holds something.
///
/// What has no points has no bounds, so it is an `Option`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct Bounds {
    /// The corner that is lowest on every axis.
    pub min: Vec3,
    /// The corner that is highest on every axis.
    pub max: Vec3,
}

impl Bounds {
    /// The box around `points`, without those that are not finite; `None` when none is left.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Bounds> {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.map(|point| Bounds { min: point, max: point }).reduce(Bounds::union)
    }

    /// The box around both.
    #[must_use]
    pub fn union(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Its full extent on each axis.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The point halfway between its corners.
    pub fn center(&self) -> Vec3 {
        self.min.lerp(self.max, 0.5)
    }

    /// Whether `point` is in it or on it.
    pub fn contains(&self, point: Vec3) -> bool {
        point.is_finite() && self.min.max(point) == point && self.max.min(point) == point
    }

    /// Its eight corners, `min` first.
    pub fn corners(&self) -> [Vec3; 8] {
        let ends = [self.min, self.max];
        std::array::from_fn(|corner| Vec3::new(ends[corner & 1].x, ends[corner >> 1 & 1].y, ends[corner >> 2].z))
    }

    /// The box around its corners where `matrix` takes them. After a rotation that is larger than what it held.
    pub fn transformed(&self, matrix: &Matrix) -> Option<Bounds> {
        Bounds::of(self.corners().map(|corner| matrix.transform_point(corner)))
    }
}
