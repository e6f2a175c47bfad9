//! Lights in lux and candela as bg2's, whose intensity has no unit and is usually 1.
//!
//! A viewer that works in those units sets its exposure by the scene. bg2 has none, so the lights are scaled instead.

use awaken_assets::core::Diagnostic;
use awaken_assets::core::components::{Light, LightKind};

use crate::codes::NOT_CONVERTED;

/// Up to here an intensity is usable as it is.
const MAX_INTENSITY: f64 = 10.0;
const UNITS: [&str; 2] = ["lux", "candela"];

/// What the intensities of each of [`UNITS`] are divided by.
pub(super) struct Exposure([f64; 2]);

impl Exposure {
    /// For each unit in which one of these lights is too bright, the brightest becomes 1.
    pub(super) fn of(lights: &[Light]) -> Exposure {
        let mut divisors = [1.0_f64; 2];
        for light in lights.iter().filter(|light| light.intensity > MAX_INTENSITY) {
            divisors[unit(light)] = divisors[unit(light)].max(light.intensity);
        }
        Exposure(divisors)
    }

    pub(super) fn apply(&self, light: &mut Light) {
        light.intensity /= self.0[unit(light)];
    }

    pub(super) fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for (divisor, unit) in self.0.into_iter().zip(UNITS) {
            if divisor > 1.0 {
                let message =
                    format!("bg2's lights have no unit, so {divisor} {unit} becomes 1, and other lights in proportion");
                warnings.push(Diagnostic::warning(NOT_CONVERTED, message));
            }
        }
        warnings
    }
}

/// An index into [`UNITS`].
fn unit(light: &Light) -> usize {
    usize::from(matches!(light.kind, LightKind::Point | LightKind::Spot))
}
