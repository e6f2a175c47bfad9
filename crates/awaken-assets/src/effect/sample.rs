//! The colour and size of a particle during its life.

use awaken_core::Color;

use super::record::{Curve, Gradient};
use crate::keys::Between;

impl Gradient {
    /// The colour `t` of the way through the life: a straight blend of the stops on either side, or the nearest stop
    /// outside them. Without stops it is white.
    pub fn sample(&self, t: f64) -> Color {
        match Between::find(&self.stops, |stop| stop.t, t) {
            Some(Between { from, to, share }) => self.stops[from].color.lerp(self.stops[to].color, share),
            None => Color::WHITE,
        }
    }
}

impl Curve {
    /// The value `t` of the way through the life, found as in [`Gradient::sample`]. Without keys it is 1.
    pub fn sample(&self, t: f64) -> f64 {
        match Between::find(&self.keys, |key| key.t, t) {
            Some(Between { from, to, share }) => self.keys[from].v + (self.keys[to].v - self.keys[from].v) * share,
            None => 1.0,
        }
    }
}
