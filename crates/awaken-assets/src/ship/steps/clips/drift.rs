//! How far a reduced clip takes a joint from where the original has it.

use std::cmp::Reverse;
use std::f64::consts::SQRT_2;
use std::rc::Rc;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::limbs::Limbs;
use super::timeline::Timeline;
use crate::animation::Sample;
use crate::{Channel, ClipData};

/// One joint in both clips, at each time of a timeline.
pub(super) struct Drift(Vec<Moment>);

struct Moment {
    original: DAffine3,
    reduced: DAffine3,
    /// How much further apart two points may be than the origins are, for each unit that they lie from them.
    spread: f64,
}

impl Drift {
    /// What the roots of a skeleton hang from.
    pub(super) fn none(timeline: &Timeline) -> Drift {
        let at_origin = |_| Moment { original: DAffine3::IDENTITY, reduced: DAffine3::IDENTITY, spread: 0.0 };
        Drift(timeline.times.iter().map(at_origin).collect())
    }

    /// That of a child, given its [`local_matrices`] in both clips.
    pub(super) fn of_child(&self, original: &[DAffine3], reduced: &[DAffine3]) -> Drift {
        let moments = self.0.iter().zip(original).zip(reduced).map(|((parent, &original), &reduced)| {
            let (original, reduced) = (parent.original * original, parent.reduced * reduced);
            Moment { original, reduced, spread: spectral_norm(reduced.matrix3 - original.matrix3) }
        });
        Drift(moments.collect())
    }

    /// How far any point within `radius` of `centre` has strayed at one time. Both are in the joint's own units.
    pub(super) fn around(&self, time: usize, centre: DVec3, radius: f64) -> f64 {
        let Moment { original, reduced, spread } = &self.0[time];
        let error = original.transform_point3(centre).distance(reduced.transform_point3(centre)) + spread * radius;
        if error.is_nan() { f64::INFINITY } else { error }
    }

    /// How far any point within `reach` of the joint strays at any time.
    pub(super) fn worst(&self, reach: f64) -> f64 {
        (0..self.0.len()).map(|time| self.around(time, DVec3::ZERO, reach)).fold(0.0, f64::max)
    }
}

/// The farthest that a point near a joint strays, as a share of the skeleton's size.
pub(super) fn measure(limbs: &Limbs<'_>, timeline: &Timeline, original: &ClipData, reduced: &ClipData) -> f64 {
    let clips = [original, reduced].map(|clip| (clip, limbs.targets(clip)));
    let mut worst = 0.0_f64;
    descend(limbs, Drift::none(timeline), |joint, parent| {
        let [original, reduced] =
            clips.each_ref().map(|(clip, targets)| local_matrices(limbs.channels(joint, clip, targets), timeline));
        let drift = parent.of_child(&original, &reduced);
        worst = worst.max(drift.worst(limbs.joints[joint].reach));
        drift
    });
    worst / limbs.size
}

/// Visits each joint with what the visit of its parent gave, which is kept only while a child waits for it. The largest
/// branch comes last, so few are kept at once.
pub(super) fn descend<T>(limbs: &Limbs<'_>, top: T, mut visit: impl FnMut(usize, &T) -> T) {
    let top = Rc::new(top);
    let mut waiting: Vec<(usize, Rc<T>)> = limbs.tree.roots().iter().map(|&root| (root, top.clone())).collect();
    while let Some((joint, parent)) = waiting.pop() {
        let own = Rc::new(visit(joint, &parent));
        let mut children = limbs.tree.children(joint).to_vec();
        children.sort_by_key(|&child| Reverse(limbs.joints[child].descendants));
        waiting.extend(children.into_iter().map(|child| (child, own.clone())));
    }
}

/// A joint relative to its parent at each time, given the channels of its position, rotation and scale.
pub(super) fn local_matrices(channels: [&Channel; 3], timeline: &Timeline) -> Vec<DAffine3> {
    let mut joints = vec![(DVec3::ONE, DQuat::IDENTITY, DVec3::ZERO); timeline.times.len()];
    for channel in channels {
        let holds = channel.times.len() == 1;
        let first = channel.sample(0.0);
        for ((scale, rotation, position), &time) in joints.iter_mut().zip(&timeline.times) {
            match if holds { first } else { channel.sample(time) } {
                Some(Sample::Position(value)) => *position = value.to_array().into(),
                Some(Sample::Rotation(value)) => *rotation = DQuat::from_array(value.to_array()),
                Some(Sample::Scale(value)) => *scale = value.to_array().into(),
                None => {}
            }
        }
    }
    let compose = |(scale, rotation, position)| DAffine3::from_scale_rotation_translation(scale, rotation, position);
    joints.into_iter().map(compose).collect()
}

/// The most that a matrix lengthens a vector: the root of the largest eigenvalue of its Gram matrix, by Smith's formula.
fn spectral_norm(matrix: DMat3) -> f64 {
    let gram = matrix.transpose() * matrix;
    let mean = (gram.x_axis.x + gram.y_axis.y + gram.z_axis.z) / 3.0;
    let centred = gram - DMat3::from_diagonal(DVec3::splat(mean));
    let deviation = (centred.to_cols_array().iter().map(|part| part * part).sum::<f64>() / 3.0).sqrt() / SQRT_2;
    if deviation < f64::MIN_POSITIVE {
        return mean.sqrt();
    }
    let angle = libm::acos(((centred / deviation).determinant() / 2.0).clamp(-1.0, 1.0)) / 3.0;
    (mean + 2.0 * deviation * libm::cos(angle)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spectral_norm_is_the_largest_scale_however_it_is_turned() {
        let turn = |angle: f64| DMat3::from_axis_angle(DVec3::new(1.0, 2.0, 2.0) / 3.0, angle);
        for scale in [[0.0; 3], [2.0; 3], [1.0, -5.0, 3.0], [1e-4, 1e-4, 0.0], [0.0, 0.0, 7.0]].map(DVec3::from) {
            let norm = spectral_norm(turn(0.7) * DMat3::from_diagonal(scale) * turn(2.1));
            let largest = scale.abs().max_element();
            assert!((norm - largest).abs() <= 1e-6 * largest, "{scale}: {norm}");
        }
    }
}
