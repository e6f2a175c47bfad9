//! The times at which a clip is measured.

use std::ops::Range;

use super::curve::{Curve, Shape};
use crate::ClipData;

/// How far a quaternion may move between two times: about 9 degrees. Errors turn with their joints, so between two
/// times that are further apart they may add up to more than at either.
const MAX_TURN: f64 = 0.075;
/// Into how many parts the time between two cubic keys is cut, at least.
const CUBIC_PARTS: usize = 4;
const MAX_PARTS: usize = 32;
/// How many times a joint may be posed for each key and joint. It keeps the work in proportion to the clip.
const MAX_POSES_PER_KEY: usize = 128;

pub(super) struct Timeline {
    /// Ascending, and never empty.
    pub(super) times: Vec<f64>,
    /// Whether it has every key's time, and enough between them.
    pub(super) is_complete: bool,
}

impl Timeline {
    pub(super) fn of(clip: &ClipData, joints: usize) -> Timeline {
        let mut times = vec![0.0];
        for curve in clip.channels.iter().filter_map(Curve::of) {
            times.extend(curve.times);
            for (key, &[from, to]) in curve.times.array_windows().enumerate() {
                if curve.shape == Shape::Step || from == to {
                    times.push(to.next_down());
                    continue;
                }
                // Powers of two, so that channels with the same keys have the same times between them.
                let parts = parts(&curve, key).min(MAX_PARTS).next_power_of_two();
                times.extend((1..parts).map(|part| from + (to - from) * (part as f64 / parts as f64)));
            }
        }
        times.sort_unstable_by(f64::total_cmp);
        times.dedup();

        let keys: usize = clip.channels.iter().map(|channel| channel.times.len()).sum();
        let max_times = MAX_POSES_PER_KEY.saturating_mul(keys + joints) / joints.max(1);
        let stride = times.len().div_ceil(max_times.max(1));
        Timeline { times: times.into_iter().step_by(stride).collect(), is_complete: stride == 1 }
    }

    /// The indices of the times from the last at or before `from` to the first at or after `to`. It is never empty.
    pub(super) fn around(&self, from: f64, to: f64) -> Range<usize> {
        let start = self.times.partition_point(|&time| time <= from).saturating_sub(1);
        let end = self.times.partition_point(|&time| time < to).clamp(start, self.times.len() - 1);
        start..end + 1
    }
}

/// Into how many parts to cut the time from this key to the next.
fn parts(curve: &Curve<'_>, key: usize) -> usize {
    let path: f64 = curve.control_points(key).array_windows().map(|[from, to]| from.distance(*to)).sum();
    let turns = if curve.is_rotation { (path / MAX_TURN).ceil() as usize } else { 1 };
    turns.max(if curve.shape == Shape::Cubic { CUBIC_PARTS } else { 1 })
}
