//! The times at which a clip is measured.

use std::ops::Range;

use glam::DVec4;

use super::curve::{Curve, Shape};
use crate::{ChannelPath, ClipData};

/// How far a quaternion may move between two times: about 9 degrees. Errors turn with their joints, so between two
/// times that are further apart they may add up to more than at either.
const MAX_TURN: f64 = 0.075;
/// The same for a position or a scale, which carry errors too, as a share of the largest.
const MAX_CHANGE: f64 = 0.15;
/// Into how many parts the time between two cubic keys is cut, at least.
const CUBIC_PARTS: usize = 4;
const MAX_PARTS: usize = 32;
/// How many times a joint may be posed for each key. It keeps the work in proportion to the clip.
const MAX_POSES_PER_KEY: usize = 1024;

pub(super) struct Timeline {
    /// Every key's time, and enough between them. They ascend, and there is at least one.
    pub(super) times: Vec<f64>,
}

impl Timeline {
    /// `None` if there would be too many times for so many joints.
    pub(super) fn of(clip: &ClipData, joints: usize) -> Option<Timeline> {
        let curves: Vec<(&ChannelPath, Curve<'_>)> =
            clip.channels.iter().filter_map(|channel| Some((&channel.path, Curve::of(channel)?))).collect();
        // A position near 0 is all noise by its own measure.
        let positions = curves.iter().filter(|(path, _)| **path == ChannelPath::Position);
        let largest_position = positions.map(|(_, curve)| curve.farthest_from(DVec4::ZERO)).fold(0.0, f64::max);

        let mut times = vec![0.0];
        for (path, curve) in &curves {
            let max_step = match path {
                ChannelPath::Rotation => MAX_TURN,
                ChannelPath::Position => MAX_CHANGE * largest_position,
                _ => MAX_CHANGE * curve.farthest_from(DVec4::ZERO),
            };
            times.extend(curve.times);
            for (key, &[from, to]) in curve.times.array_windows().enumerate() {
                if curve.shape == Shape::Step || from == to {
                    times.push(to.next_down());
                    continue;
                }
                let parts = parts(curve, key, max_step);
                times.extend((1..parts).map(|part| from + (to - from) * (part as f64 / parts as f64)));
            }
        }
        times.sort_unstable_by(f64::total_cmp);
        times.dedup();

        let keys: usize = clip.channels.iter().map(|channel| channel.times.len()).sum();
        let is_affordable = times.len().saturating_mul(joints) <= MAX_POSES_PER_KEY.saturating_mul(keys);
        if is_affordable { Some(Timeline { times }) } else { None }
    }

    /// The indices of the times from the last at or before `from` to the first at or after `to`. It is never empty.
    pub(super) fn around(&self, from: f64, to: f64) -> Range<usize> {
        let start = self.times.partition_point(|&time| time <= from).saturating_sub(1);
        let end = self.times.partition_point(|&time| time < to).clamp(start, self.times.len() - 1);
        start..end + 1
    }
}

/// Into how many parts to cut the time from this key to the next: a power of two, so that channels with the same keys
/// have the same times between them.
fn parts(curve: &Curve<'_>, key: usize, max_step: f64) -> usize {
    let way: f64 = curve.control_points(key).array_windows().map(|[from, to]| from.distance(*to)).sum();
    let min_parts = if curve.shape == Shape::Cubic { CUBIC_PARTS } else { 1 };
    ((way / max_step).ceil() as usize).clamp(min_parts, MAX_PARTS).next_power_of_two()
}
