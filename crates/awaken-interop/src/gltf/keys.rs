//! Animation keys, as both directions need them.

use awaken_assets::core::internal::float;
use awaken_assets::{ChannelPath, Interpolation};
use gltf::json::animation::{self, Property};

pub(super) const PATHS: [(Property, ChannelPath); 3] = [
    (Property::Translation, ChannelPath::Position),
    (Property::Rotation, ChannelPath::Rotation),
    (Property::Scale, ChannelPath::Scale),
];

pub(super) const INTERPOLATIONS: [(animation::Interpolation, Interpolation); 3] = [
    (animation::Interpolation::Linear, Interpolation::Linear),
    (animation::Interpolation::Step, Interpolation::Step),
    (animation::Interpolation::CubicSpline, Interpolation::Cubic),
];

pub(super) const TIMES_MOVED: &str =
    "some keys were before 0 or not after the key before them, and now come just after";

/// Moves each time to just after the one before it, and the first to 0, where they are not. Says whether any moved.
pub(super) fn make_ascending(times: &mut [f32]) -> bool {
    let mut earliest = 0.0_f32;
    let mut moved = false;
    for time in times {
        moved |= *time < earliest;
        *time = float::max(*time, earliest);
        earliest = time.next_up().min(f32::MAX);
    }
    moved
}
