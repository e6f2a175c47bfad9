//! Particle effects, and the rules that make one safe to play.
//!
//! Reading a [`ParticleEffect`] from a project changes nothing in it. [`parse`] is what an import does: it fills in
//! defaults, clamps what is out of range and refuses what cannot be played. [`check`] lists the same findings.

pub mod codes;
mod record;
mod rules;
mod sample;
#[cfg(test)]
mod tests;

pub use record::{
    Blend, Burst, Curve, CurveKey, EmitterShape, EmitterShapeKind, Gradient, GradientStop, ParticleEffect,
};
pub use rules::{check, parse};
