//! Sharing one bound among the channels of a clip.
//!
//! The joints are reduced from the root down. At each time, a channel may use a share of what its ancestors have left
//! of the bound. What they have used is measured, since their errors mostly point different ways.

use glam::DVec4;

use super::curve::Curve;
use super::drift::{Drift, descend, local_matrices};
use super::keys;
use super::limbs::{Limbs, Targets};
use super::rig::{POSITION, ROTATION, SCALE};
use super::timeline::Timeline;
use super::unknown::pins_channel;
use crate::{Channel, ClipData};

/// A channel is still if all its motion is below this share of the bound.
const MAX_STILL_MOTION: f64 = 0.01;
/// The share of the bound for the digits of a channel that is still.
const STILL_SHARE: f64 = 0.002;
/// If errors added up in full, the fewest digits would come of shares in proportion to the keys, a power of 1.
const SHARE_POWER: f64 = 0.75;
/// How many times the bound a channel may stray, as a share of its own motion. The skeleton of a level is so large that
/// the bound alone would stop a button from moving, and a slight nod of a large head would tremble.
const OWN_MOTION: f64 = 10.0;
/// The share of the bound by which it may stray even so, since an f32 is hardly finer.
const MIN_SHARE: f64 = 0.001;

/// Reduces the channels of `reduced`, which are some of the `original`'s, so that no point near a joint strays by more
/// than `max_error`. Returns how far one does. Both are shares of the skeleton's size.
pub(super) fn reduce(
    limbs: &Limbs<'_>,
    timeline: &Timeline,
    original: &ClipData,
    reduced: &mut ClipData,
    max_error: f64,
) -> f64 {
    let (old_targets, targets) = (limbs.targets(original), limbs.targets(reduced));
    let bound = max_error * limbs.size;
    let branches = branches(limbs, reduced, &targets, max_error);
    let mut worst = 0.0_f64;
    let top = Parent { drift: Drift::none(timeline), scale: 1.0 };
    descend(limbs, top, |joint, parent| {
        let branch = &branches[joint];
        let old_matrices = local_matrices(limbs.channels(joint, original, &old_targets), timeline);
        let mut left = Vec::with_capacity(old_matrices.len());
        for (time, matrix) in old_matrices.iter().enumerate() {
            left.push((bound - parent.drift.around(time, matrix.translation, branch.scale * branch.radius)).max(0.0));
        }

        let mut budget = Budget { timeline, left, keys: branch.keys, duration: reduced.duration };
        // The channel with the most keys gets what the others leave.
        let mut paths = [POSITION, ROTATION, SCALE];
        paths.sort_by_key(|&path| branch.channels[path].keys);
        for path in paths {
            if let Some(index) = targets[joint][path]
                && let Some(channel) = budget.reduce(&reduced.channels[index], &branch.channels[path], parent.scale)
            {
                reduced.channels[index] = channel;
            }
        }

        let channels = limbs.channels(joint, reduced, &targets);
        let drift = parent.drift.of_child(&old_matrices, &local_matrices(channels, timeline));
        worst = worst.max(drift.worst(limbs.joints[joint].reach));
        let scale = parent.scale * branch.scale.max(largest(channels[SCALE], largest_part));
        Parent { drift, scale }
    });
    worst / limbs.size
}

/// What a joint passes on to its children.
struct Parent {
    drift: Drift,
    /// The most that it and its ancestors enlarge a child.
    scale: f64,
}

/// A joint with its descendants. Its measures hold through the clip and at rest, since a player may blend the two.
#[derive(Clone, Default)]
struct Branch {
    /// How far from the joint their near points lie, in its own units.
    radius: f64,
    /// The largest scale of the joint itself.
    scale: f64,
    /// How many keys their channels have, but for those that are still.
    keys: usize,
    /// The joint's own, by path.
    channels: [Need; 3],
}

#[derive(Clone, Copy, Default)]
struct Need {
    /// How far a point moves, in the parent's units, for each unit that the channel's value does.
    lever: f64,
    /// 0 if it is still.
    keys: usize,
    /// How far it moves a point, as a share of the bound.
    motion: f64,
    /// How far its value may stray, whatever is left of the bound.
    max_tolerance: f64,
}

fn branches(limbs: &Limbs<'_>, clip: &ClipData, targets: &Targets, max_error: f64) -> Vec<Branch> {
    let mut branches = vec![Branch::default(); limbs.joints.len()];
    let order: Vec<usize> = limbs.tree.depth_first().map(|(joint, _)| joint).collect();
    let most = |joint: usize, path: usize, measure: fn(DVec4) -> f64| {
        largest(limbs.channels(joint, clip, targets)[path], measure)
            .max(largest(&limbs.joints[joint].rest[path], measure))
    };
    let mut outer_scales = vec![1.0; limbs.joints.len()];
    for &joint in &order {
        branches[joint].scale = most(joint, SCALE, largest_part);
        if let Some(parent) = limbs.tree.parent(joint) {
            outer_scales[joint] = outer_scales[parent] * branches[parent].scale;
        }
    }
    for &joint in order.iter().rev() {
        let branch = &mut branches[joint];
        branch.radius = branch.radius.max(limbs.joints[joint].reach);
        let levers = [1.0, 2.0 * branch.scale * branch.radius, branch.radius];
        for (path, channel) in limbs.channels(joint, clip, targets).into_iter().enumerate() {
            let Some(curve) = Curve::of(channel) else { continue };
            let range = curve.farthest_from(curve.keys[0].value);
            // The change of its value that would take up the whole bound.
            let whole = max_error * limbs.size / (levers[path] * outer_scales[joint]);
            let motion = range / whole;
            let keys = if motion < MAX_STILL_MOTION { 0 } else { curve.keys.len() };
            let max_tolerance = (OWN_MOTION * max_error * range).max(MIN_SHARE * whole);
            branch.channels[path] = Need { lever: levers[path], keys, motion, max_tolerance };
            branch.keys += keys;
        }
        let (keys, radius) = (branch.keys, most(joint, POSITION, DVec4::length) + branch.scale * branch.radius);
        if let Some(parent) = limbs.tree.parent(joint) {
            branches[parent].keys += keys;
            branches[parent].radius = branches[parent].radius.max(radius);
        }
    }
    branches
}

fn largest(channel: &Channel, measure: fn(DVec4) -> f64) -> f64 {
    Curve::of(channel).into_iter().flat_map(|curve| curve.hull()).map(measure).fold(0.0, f64::max)
}

fn largest_part(scale: DVec4) -> f64 {
    scale.abs().max_element()
}

/// What one joint and its descendants may still use.
struct Budget<'a> {
    timeline: &'a Timeline,
    /// At each time of the timeline.
    left: Vec<f64>,
    /// How many keys it is for.
    keys: usize,
    /// The clip's.
    duration: f64,
}

impl Budget<'_> {
    /// The channel within its share, which is then no longer left. `None` if it must stay as it is.
    fn reduce(&mut self, channel: &Channel, need: &Need, outer_scale: f64) -> Option<Channel> {
        let share = match need.keys {
            0 => STILL_SHARE + 2.0 * need.motion,
            keys => libm::pow(keys as f64 / self.keys as f64, SHARE_POWER),
        };
        self.keys -= need.keys;
        let lever = need.lever * outer_scale;
        // With no lever, the joint is hidden throughout, and there is no telling how another clip may show it.
        let curve = Curve::of(channel).filter(|_| !pins_channel(channel) && lever > 0.0)?;
        let tolerances: Vec<f64> = (0..curve.keys.len())
            .map(|key| need.max_tolerance.min(share * self.left_around(&curve, key) / lever))
            .collect();

        let narrowest = tolerances.iter().copied().fold(f64::INFINITY, f64::min);
        // A clip that does not state its duration ends with its last key.
        let end = *curve.times.last()?;
        let time = if self.duration < end { end } else { 0.0 };
        if let Some((constant, error)) = keys::constant(channel, &curve, time, narrowest) {
            for left in &mut self.left {
                *left = (*left - error * lever).max(0.0);
            }
            return Some(constant);
        }
        let reduced = keys::reduce(channel, &curve, tolerances)?;
        for left in &mut self.left {
            *left *= 1.0 - share;
        }
        Some(reduced)
    }

    /// The least that is left from the key before to the key after. The first and last keys hold beyond the curve.
    fn left_around(&self, curve: &Curve<'_>, key: usize) -> f64 {
        let from = if key == 0 { f64::NEG_INFINITY } else { curve.times[key - 1] };
        let to = curve.times.get(key + 1).copied().unwrap_or(f64::INFINITY);
        self.left[self.timeline.around(from, to)].iter().copied().fold(f64::INFINITY, f64::min)
    }
}
