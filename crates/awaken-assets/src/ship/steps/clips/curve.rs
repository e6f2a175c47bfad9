//! A channel as points between which distances can be measured.
//!
//! Invariant: the distance between two rotations is that between their quaternions, about half their angle. Unless
//! they are cubic, a curve's quaternions are of length 1, and each is on the side of the one before it.

use glam::{DQuat, DVec4};

use crate::{Channel, ChannelPath, Interpolation};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Linear,
    Step,
    Cubic,
}

/// A position or scale has 0 as its fourth part, and only a cubic key has tangents.
#[derive(Clone, Copy, Default)]
pub(super) struct Key {
    pub(super) value: DVec4,
    pub(super) in_tangent: DVec4,
    pub(super) out_tangent: DVec4,
}

pub(super) struct Curve<'a> {
    pub(super) shape: Shape,
    pub(super) is_rotation: bool,
    /// One for each key.
    pub(super) times: &'a [f64],
    /// Never empty.
    pub(super) keys: Vec<Key>,
}

impl<'a> Curve<'a> {
    /// `None` for a channel without keys, with a rotation of no length, or of a kind that we do not know.
    pub(super) fn of(channel: &'a Channel) -> Option<Curve<'a>> {
        let shape = match channel.interpolation {
            Interpolation::Linear => Shape::Linear,
            Interpolation::Step => Shape::Step,
            Interpolation::Cubic => Shape::Cubic,
            Interpolation::Other(_) => return None,
        };
        let is_rotation = channel.path == ChannelPath::Rotation;
        let point = |parts: &[f64]| DVec4::from(std::array::from_fn(|axis| parts.get(axis).copied().unwrap_or(0.0)));
        let mut keys: Vec<Key> = Vec::with_capacity(channel.times.len());
        for parts in channel.values.chunks_exact(channel.values_per_key()) {
            if shape == Shape::Cubic {
                let third = parts.len() / 3;
                let [in_tangent, value, out_tangent] = [0, 1, 2].map(|nth| point(&parts[nth * third..][..third]));
                keys.push(Key { value, in_tangent, out_tangent });
            } else if is_rotation {
                let unit = point(parts).try_normalize()?;
                let value = keys.last().map_or(unit, |last| on_side_of(last.value, unit));
                keys.push(Key { value, ..Key::default() });
            } else {
                keys.push(Key { value: point(parts), ..Key::default() });
            }
        }
        if keys.is_empty() || keys.len() != channel.times.len() {
            return None;
        }
        Some(Curve { shape, is_rotation, times: &channel.times, keys })
    }

    /// The channel with these keys in place of its own.
    pub(super) fn to_channel(&self, like: &Channel) -> Channel {
        let width = if self.is_rotation { 4 } else { 3 };
        let mut values = Vec::new();
        for key in &self.keys {
            let parts = if self.shape == Shape::Cubic {
                &[key.in_tangent, key.value, key.out_tangent][..]
            } else {
                &[key.value]
            };
            for part in parts {
                values.extend_from_slice(&part.to_array()[..width]);
            }
        }
        Channel {
            joint: like.joint.clone(),
            path: like.path.clone(),
            interpolation: if self.shape == Shape::Linear { Interpolation::Linear } else { like.interpolation.clone() },
            times: self.times.to_vec(),
            values,
            origin: like.origin.clone(),
        }
    }

    /// The Bézier points from this key to the next. The curve lies within their hull, or for a rotation points there.
    pub(super) fn control_points(&self, key: usize) -> [DVec4; 4] {
        let next = (key + 1).min(self.keys.len() - 1);
        let (from, to) = (self.keys[key], self.keys[next]);
        let third = (self.times[next] - self.times[key]) / 3.0;
        [from.value, from.value + from.out_tangent * third, to.value - to.in_tangent * third, to.value]
    }

    /// Points around all that the curve passes through.
    pub(super) fn hull(&self) -> Vec<DVec4> {
        if self.shape != Shape::Cubic {
            return self.keys.iter().map(|key| key.value).collect();
        }
        let points = (0..self.keys.len()).flat_map(|key| self.control_points(key));
        points.map(|point| if self.is_rotation { point.normalize_or_zero() } else { point }).collect()
    }

    /// At least the greatest distance between the curve and a value that holds.
    pub(super) fn farthest_from(&self, value: DVec4) -> f64 {
        let value = if self.is_rotation { on_side_of(self.keys[0].value, value.normalize_or_zero()) } else { value };
        self.hull().into_iter().map(|point| point.distance(value)).fold(0.0, f64::max)
    }

    /// Where a straight blend of two values is. Rotations must be of length 1.
    pub(super) fn blend(&self, from: DVec4, to: DVec4, share: f64) -> DVec4 {
        if self.is_rotation {
            DQuat::from_vec4(from).slerp(DQuat::from_vec4(to), share).into()
        } else {
            from.lerp(to, share)
        }
    }
}

/// The quaternion of `rotation` that is nearer to `side`.
pub(super) fn on_side_of(side: DVec4, rotation: DVec4) -> DVec4 {
    if side.dot(rotation) < 0.0 { -rotation } else { rotation }
}
