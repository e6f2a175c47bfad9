//! The value of a channel at a time, by Appendix C of the glTF 2.0 specification.

use awaken_core::components::Transform;
use awaken_core::internal::float;
use awaken_core::{Quat, Vec3};

use crate::keys::Between;
use crate::{Channel, ChannelPath, ClipData, Interpolation};

/// What a [`Channel`] sets at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sample {
    /// Relative to the joint's parent.
    Position(Vec3),
    /// Of length 1.
    Rotation(Quat),
    /// A factor for each axis.
    Scale(Vec3),
}

impl Sample {
    pub(super) fn apply_to(self, joint: &mut Transform) {
        match self {
            Sample::Position(position) => joint.position = position,
            Sample::Rotation(rotation) => joint.rotation = rotation,
            Sample::Scale(scale) => joint.scale = scale,
        }
    }
}

/// The order of a cubic key's parts.
const IN_TANGENT: usize = 0;
const VALUE: usize = 1;
const OUT_TANGENT: usize = 2;

impl Channel {
    /// Its value at `time`, in seconds. The first key holds before it, and the last after it.
    ///
    /// Linear rotations take the shorter way round, at an even speed. An unknown interpolation counts as linear. The
    /// result is `None` for an unknown path, no keys, a wrong number of values, or a value that is not finite.
    pub fn sample(&self, time: f64) -> Option<Sample> {
        if self.times.len().checked_mul(self.values_per_key()) != Some(self.values.len()) {
            return None;
        }
        let between = Between::find(&self.times, |&key| key, time)?;
        let vector =
            || self.interpolate(between, |from, to| Vec3::from(from).lerp(to.into(), between.share).to_array());
        let slerp = |from, to| Quat::from(from).slerp(Quat::from(to), between.share).to_array();
        match self.path {
            ChannelPath::Position => Some(Sample::Position(vector()?.into())),
            ChannelPath::Scale => Some(Sample::Scale(vector()?.into())),
            ChannelPath::Rotation => Some(Sample::Rotation(Quat::from(self.interpolate(between, slerp)?).normalize())),
            ChannelPath::Other(_) => None,
        }
    }

    fn interpolate<const N: usize>(
        &self,
        between: Between,
        linear: impl Fn([f64; N], [f64; N]) -> [f64; N],
    ) -> Option<[f64; N]> {
        let Between { from, to, share } = between;
        let values = self.values.as_chunks::<N>().0;
        let value = match self.interpolation {
            Interpolation::Cubic => {
                let keys = values.as_chunks::<3>().0;
                hermite(&keys[from], &keys[to], self.times[to] - self.times[from], share)
            }
            Interpolation::Step => values[from],
            _ if share == 0.0 => values[from],
            _ => linear(values[from], values[to]),
        };
        value.iter().all(|part| part.is_finite()).then_some(value)
    }
}

/// Tangents are changes a second, so they are scaled by the `seconds` between the keys.
fn hermite<const N: usize>(from: &[[f64; N]; 3], to: &[[f64; N]; 3], seconds: f64, t: f64) -> [f64; N] {
    let (square, cube) = (t * t, t * t * t);
    std::array::from_fn(|axis| {
        (2.0 * cube - 3.0 * square + 1.0) * from[VALUE][axis]
            + seconds * (cube - 2.0 * square + t) * from[OUT_TANGENT][axis]
            + (3.0 * square - 2.0 * cube) * to[VALUE][axis]
            + seconds * (cube - square) * to[IN_TANGENT][axis]
    })
}

impl ClipData {
    /// How long it plays, in seconds: its `duration`, or until its last key where it states none.
    pub fn play_time(&self) -> f64 {
        if self.duration > 0.0 { self.duration } else { self.last_key_time() }
    }

    /// When its last key is, in seconds; 0 if it has none.
    pub fn last_key_time(&self) -> f64 {
        self.channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, float::max)
    }
}
