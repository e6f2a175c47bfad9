//! Smooth curves from the strokes of an input device.

use awaken_assets::core::{Error, Result};
use glam::{DVec3, Vec3};

use super::codes::BAD_VALUE;
use super::wire::Wire;
use super::{Bezier, Spline};

impl Spline {
    /// Simplifies a stroke of 2D or 3D points with Ramer-Douglas-Peucker, so that no point is further than
    /// `tolerance` from the line that is left, and chains cubic Béziers through that line's corners.
    ///
    /// Where two pieces meet they have the same direction, and [`point_at`](Self::point_at) has the same speed.
    pub fn fit<const N: usize>(name: &str, points: &[[f32; N]], tolerance: f32) -> Result<Spline> {
        const { assert!(N == 2 || N == 3, "a spline has 2 or 3 dimensions") };
        let points = points.iter().map(|point| [0, 1, 2].map(|axis| point.get(axis).copied().unwrap_or(0.0))).collect();
        let mut spline = Spline { name: name.to_owned(), dimensions: N as u8, points, tolerance, curves: Vec::new() };
        if spline.is_finite() && tolerance >= 0.0 {
            spline.curves = chain(&spline.simplified().into_iter().map(wide).collect::<Vec<_>>());
            if spline.is_finite() {
                return Ok(spline);
            }
        }
        let message = format!("the spline {name:?} cannot be fitted");
        Err(Error::new(BAD_VALUE, message).with_remedy("give finite points and a tolerance of 0 or more"))
    }

    /// The points that Ramer-Douglas-Peucker keeps, none twice in a row.
    pub fn simplified(&self) -> Vec<[f32; 3]> {
        let Some(&first) = self.points.first() else { return Vec::new() };
        let mut kept = vec![first];
        // The ends of the stretches still to look at, the nearest last.
        let mut ends = vec![self.points.len() - 1];
        let mut start = 0;
        while let Some(&end) = ends.last() {
            let [from, to] = [start, end].map(|at| wide(self.points[at]));
            let distances = (start + 1..end).map(|at| (at, distance_to_segment(wide(self.points[at]), from, to)));
            match distances.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((farthest, distance)) if distance > self.tolerance.into() => ends.push(farthest),
                _ => {
                    kept.push(self.points[end]);
                    start = end;
                    ends.pop();
                }
            }
        }
        kept.dedup();
        kept
    }

    /// The point at `t`, from 0 at the start to 1 at the end. Each piece's share of that range is its share of the
    /// simplified line's length. `None` for a spline with no points.
    pub fn point_at(&self, t: f32) -> Option<[f32; 3]> {
        let Some((last, others)) = self.curves.split_last() else { return self.points.first().copied() };
        let mut distance = f64::from(t.clamp(0.0, 1.0)) * self.curves.iter().map(Bezier::chord).sum::<f64>();
        let mut piece = last;
        for curve in others {
            if distance < curve.chord() {
                piece = curve;
                break;
            }
            distance -= curve.chord();
        }
        Some(piece.point_at(if distance < piece.chord() { (distance / piece.chord()) as f32 } else { 1.0 }))
    }
}

impl Bezier {
    /// The point at `t`, from 0 at the start to 1 at the end.
    pub fn point_at(&self, t: f32) -> [f32; 3] {
        let [a, b, c, d] = self.controls.map(wide);
        let t = f64::from(t);
        let s = 1.0 - t;
        narrow(a * s * s * s + b * 3.0 * s * s * t + c * 3.0 * s * t * t + d * t * t * t)
    }

    fn chord(&self) -> f64 {
        wide(self.controls[0]).distance(wide(self.controls[3]))
    }
}

/// A piece between each two corners. Handles a third of the chord long keep a short piece from overshooting.
fn chain(corners: &[DVec3]) -> Vec<Bezier> {
    let heading = |from: usize| (corners[from + 1] - corners[from]).normalize();
    let pieces = corners.len().saturating_sub(1);
    let tangent = |corner: usize| between(heading(corner.saturating_sub(1)), heading(corner.min(pieces - 1)));
    let piece = |at: usize| {
        let from = corners[at];
        let to = corners[at + 1];
        let reach = from.distance(to) / 3.0;
        Bezier { controls: [from, from + tangent(at) * reach, to - tangent(at + 1) * reach, to].map(narrow) }
    };
    (0..pieces).map(piece).collect()
}

/// The direction halfway between two. Where the stroke turns straight back it is sideways, in the XY plane.
fn between(arriving: DVec3, leaving: DVec3) -> DVec3 {
    let sum = arriving + leaving;
    if sum.length() > 1e-9 { sum.normalize() } else { DVec3::Z.cross(arriving).normalize_or(DVec3::X) }
}

/// To the segment and not its line, or a stroke that doubles back would lose its far end.
fn distance_to_segment(point: DVec3, from: DVec3, to: DVec3) -> f64 {
    let along = to - from;
    let share = if along == DVec3::ZERO { 0.0 } else { (point - from).dot(along) / along.length_squared() };
    point.distance(from + along * share.clamp(0.0, 1.0))
}

fn wide(point: [f32; 3]) -> DVec3 {
    Vec3::from(point).as_dvec3()
}

fn narrow(point: DVec3) -> [f32; 3] {
    point.as_vec3().into()
}
