//! One curve with fewer keys and digits.
//!
//! Invariant: from the key before to the key after each old key, the new curve is within that key's tolerance of the
//! old. Two straight pieces are farthest apart at an end, and two cubic ones at a control point, so only those are tested.

use glam::DVec4;

use super::curve::{Curve, Key, Shape, on_side_of};
use super::digits::{shorten, shorten_rotation, shorten_time};
use crate::Channel;

/// The dot product of quaternions 45 degrees apart. Dropping keys makes no wider turn, since over one a player that
/// blends the parts of quaternions would stray from one that slerps.
const MIN_DOT: f64 = 0.9238;
/// How near to 0 a dot product may be before it is rounding that decides which way round a joint turns.
const HALF_TURN_DOT: f64 = 1e-6;
/// The share of a tolerance that rounding the times may take.
const TIME_SHARE: f64 = 0.02;
/// Ends of a curve that are within this share of its tolerance are the seam of a loop.
const SEAM_SHARE: f64 = 0.25;

/// A channel of one key, at `time`, if all of the curve is within `tolerance` of that; and how far it strays.
pub(super) fn constant(channel: &Channel, curve: &Curve<'_>, time: f64, tolerance: f64) -> Option<(Channel, f64)> {
    let hull = curve.hull();
    let centre = (hull.iter().copied().reduce(DVec4::min)? + hull.iter().copied().reduce(DVec4::max)?) / 2.0;
    let centre = if curve.is_rotation { centre.try_normalize()? } else { centre };
    let room = tolerance - curve.farthest_from(centre);
    if room.is_nan() || room < 0.0 {
        return None;
    }
    let value = if curve.is_rotation { shorten_rotation(centre, room) } else { shorten(centre, room) };
    // A spline needs two keys.
    let shape = if curve.shape == Shape::Cubic { Shape::Linear } else { curve.shape };
    let keys = vec![Key { value, ..Key::default() }];
    Some((
        Curve { shape, is_rotation: curve.is_rotation, times: &[time], keys }.to_channel(channel),
        curve.farthest_from(value),
    ))
}

/// The channel within the tolerance of each key. Its first and last keys keep their times, and stay equal if they are.
pub(super) fn reduce(channel: &Channel, curve: &Curve<'_>, mut tolerances: Vec<f64>) -> Option<Channel> {
    if curve.is_rotation {
        allow_for_curvature(curve, &mut tolerances)?;
    }
    let times = short_times(curve, &mut tolerances);
    let short = short_keys(curve, &tolerances);
    let fit = Fit { curve, short: &short, tolerances: &tolerances };

    let mut kept = vec![0];
    let mut from = 0;
    while from + 1 < short.len() {
        from = fit.farthest_key(from)?;
        kept.push(from);
    }
    let times: Vec<f64> = kept.iter().map(|&key| times[key]).collect();
    let mut keys: Vec<Key> = kept.iter().map(|&key| short[key]).collect();
    if curve.is_rotation && curve.shape != Shape::Cubic {
        // Each gets its old sign back, so that a loop's ends have equal numbers if they had.
        for (key, &old) in keys.iter_mut().zip(&kept) {
            key.value = on_side_of(DVec4::from_slice(&channel.values[4 * old..]), key.value) + 0.0;
        }
    }
    Some(Curve { shape: curve.shape, is_rotation: curve.is_rotation, times: &times, keys }.to_channel(channel))
}

/// A blend of quaternions is shorter than 1 in the middle, and its error grows as it is brought to that length.
fn allow_for_curvature(curve: &Curve<'_>, tolerances: &mut [f64]) -> Option<()> {
    if curve.shape == Shape::Step {
        return Some(());
    }
    let mut shortest = vec![1.0_f64; tolerances.len()];
    for key in 0..tolerances.len() - 1 {
        let points = curve.control_points(key);
        if curve.shape == Shape::Linear && points[0].dot(points[3]) < HALF_TURN_DOT {
            return None;
        }
        let middle = (points[0] + points[3]).normalize_or_zero();
        let length = points.iter().map(|point| point.dot(middle)).fold(1.0, f64::min).max(0.0);
        shortest[key] = shortest[key].min(length);
        shortest[key + 1] = length;
    }
    for (tolerance, length) in tolerances.iter_mut().zip(shortest) {
        *tolerance *= length;
    }
    Some(())
}

/// Rounded times, if what that moves fits in a small share of the tolerances, which is then taken from them.
fn short_times(curve: &Curve<'_>, tolerances: &mut [f64]) -> Vec<f64> {
    let mut times = curve.times.to_vec();
    // A step must come at its very time, and tangents depend on the time between keys.
    if curve.shape != Shape::Linear {
        return times;
    }
    let inner = 1..times.len().max(2) - 1;
    let shift = times[inner.clone()].iter().map(|&time| (shorten_time(time) - time).abs()).fold(0.0, f64::max);
    let narrowest = tolerances.iter().copied().fold(f64::INFINITY, f64::min);
    for (key, [from, to]) in curve.times.array_windows().enumerate() {
        let way = curve.keys[key].value.distance(curve.keys[key + 1].value) + tolerances[key] + tolerances[key + 1];
        if way * shift >= TIME_SHARE * narrowest * (to - from) {
            return times;
        }
    }
    for time in &mut times[inner] {
        *time = shorten_time(*time);
    }
    for tolerance in tolerances {
        *tolerance *= 1.0 - TIME_SHARE;
    }
    times
}

fn short_keys(curve: &Curve<'_>, tolerances: &[f64]) -> Vec<Key> {
    let last = curve.keys.len() - 1;
    let shorten_value = |value: DVec4, tolerance: f64| match curve.shape {
        // The other half is for the tangents.
        Shape::Cubic => shorten(value, tolerance / 2.0),
        _ if curve.is_rotation => shorten_rotation(value, tolerance),
        _ => shorten(value, tolerance),
    };
    let mut short = Vec::with_capacity(curve.keys.len());
    for (index, (key, &tolerance)) in curve.keys.iter().zip(tolerances).enumerate() {
        let mut key = Key { value: shorten_value(key.value, tolerance), ..*key };
        if curve.shape == Shape::Cubic {
            // A tangent moves its control point by a third of the time to the next key, which may be a further one.
            let seconds = curve.times[(index + 1).min(last)] - curve.times[index.saturating_sub(1)];
            key.in_tangent = shorten(key.in_tangent, tolerance / (2.0 * seconds));
            key.out_tangent = shorten(key.out_tangent, tolerance / (2.0 * seconds));
        }
        short.push(key);
    }

    let (start, end) = (curve.keys[0].value, curve.keys[last].value);
    let as_end = |value: DVec4| if curve.is_rotation { on_side_of(end, value) } else { value };
    let tolerance = tolerances[0].min(tolerances[last]);
    let gap = as_end(start).distance(end);
    if gap <= SEAM_SHARE * tolerance {
        short[0].value = shorten_value(start, tolerance - 2.0 * gap);
        short[last].value = as_end(short[0].value);
    }
    short
}

/// A curve, and the keys that may stand for it.
struct Fit<'a> {
    curve: &'a Curve<'a>,
    short: &'a [Key],
    tolerances: &'a [f64],
}

impl Fit<'_> {
    /// A far key that may follow `from`, by doubling and then halving the stride.
    fn farthest_key(&self, from: usize) -> Option<usize> {
        if !self.may_follow(from, from + 1) {
            return None;
        }
        let reaches = |to: usize| to < self.short.len() && self.may_follow(from, to);
        let mut to = from + 1;
        let mut stride = 1;
        while reaches(to + stride) {
            to += stride;
            stride *= 2;
        }
        while stride > 1 {
            stride /= 2;
            if reaches(to + stride) {
                to += stride;
            }
        }
        Some(to)
    }

    /// Whether the keys between these two can go.
    fn may_follow(&self, from: usize, to: usize) -> bool {
        let Fit { curve, short, tolerances } = *self;
        let value = |key: usize| if curve.is_rotation { short[key].value.normalize() } else { short[key].value };
        let is_near = |key: usize, point: DVec4| point.distance(curve.keys[key].value) <= tolerances[key];
        match curve.shape {
            Shape::Step => (from + 1..to).all(|key| is_near(key, value(from))),
            Shape::Linear => {
                let (start, end) = (value(from), value(to));
                if curve.is_rotation && start.dot(end) < if to == from + 1 { HALF_TURN_DOT } else { MIN_DOT } {
                    return false;
                }
                let share = |key: usize| (curve.times[key] - curve.times[from]) / (curve.times[to] - curve.times[from]);
                (from + 1..to).all(|key| is_near(key, curve.blend(start, end, share(key))))
            }
            Shape::Cubic => to == from + 1 || (from..to).all(|key| self.spline_is_near(from, to, key)),
        }
    }

    /// Whether the spline from `from` to `to` is near the old one from `key` to the next.
    fn spline_is_near(&self, from: usize, to: usize, key: usize) -> bool {
        let times = self.curve.times;
        let ends = [times[from], times[to]];
        let whole =
            Curve { times: &ends, keys: vec![self.short[from], self.short[to]], ..*self.curve }.control_points(0);
        let [a, b] = [key, key + 1].map(|key| (times[key] - ends[0]) / (ends[1] - ends[0]));
        let part = [[a, a, a], [a, a, b], [a, b, b], [b, b, b]].map(|shares| blossom(whole, shares));
        let tolerance = self.tolerances[key].min(self.tolerances[key + 1]);
        part.iter().zip(self.curve.control_points(key)).all(|(new, old)| new.distance(old) <= tolerance)
    }
}

/// De Casteljau's algorithm with a share of its own at each level, which gives the control points of a part of a spline.
fn blossom([a, b, c, d]: [DVec4; 4], [first, second, third]: [f64; 3]) -> DVec4 {
    let [a, b, c] = [a.lerp(b, first), b.lerp(c, first), c.lerp(d, first)];
    a.lerp(b, second).lerp(b.lerp(c, second), third)
}
