//! Arithmetic on rotations.
//!
//! Invariant: a stored quaternion may have any length, so each operation normalizes its inputs first.

use std::ops::{Mul, MulAssign};

use glam::{DQuat, DVec3, DVec4, EulerRot};
use libm::{atan2, hypot};

use super::axes::{Quat, Vec3};

/// The sine and cosine of a right angle are off by less than this.
const MAX_ROUNDING_ERROR: f64 = 1e-15;

impl Quat {
    /// The rotation that turns nothing.
    pub const IDENTITY: Quat = Quat::new(0.0, 0.0, 0.0, 1.0);

    /// A turn by `radians`, counter-clockwise as seen from the tip of `axis`. An axis of length 0 turns nothing.
    pub fn from_axis_angle(axis: Vec3, radians: f64) -> Quat {
        match DVec3::from(axis).try_normalize() {
            Some(axis) => DQuat::from_axis_angle(axis, radians).into(),
            None => Quat::IDENTITY,
        }
    }

    /// A turn about X, then about the turned Y, then about the turned Z: three.js's default order, `XYZ`.
    pub fn from_euler(radians: Vec3) -> Quat {
        let turn = DQuat::from_euler(EulerRot::XYZ, radians.x, radians.y, radians.z);
        // Or half a turn would be saved with a `w` of 6e-17.
        turn.to_array().map(|part| if part.abs() < MAX_ROUNDING_ERROR { 0.0 } else { part }).into()
    }

    /// [`from_euler`](Self::from_euler) with the angles in degrees.
    pub fn from_euler_degrees(degrees: Vec3) -> Quat {
        Quat::from_euler(degrees.to_array().map(f64::to_radians).into())
    }

    /// The rotation that points -Z, the front of a camera or a light, along `direction`, and keeps +X level. A
    /// direction of length 0 turns nothing.
    pub fn looking_along(direction: Vec3) -> Quat {
        let Vec3 { x, y, z } = -direction;
        Quat::from_axis_angle(Vec3::Y, atan2(x, z)) * Quat::from_axis_angle(Vec3::X, -atan2(y, hypot(x, z)))
    }

    /// The same rotation with length 1. One of length 0, or that is not finite, turns nothing.
    #[must_use]
    pub fn normalize(self) -> Quat {
        self.unit().into()
    }

    /// The rotation that undoes it.
    #[must_use]
    pub fn inverse(self) -> Quat {
        self.unit().conjugate().into()
    }

    /// Where it turns `vector`; also written `rotation * vector`.
    pub fn rotate(self, vector: Vec3) -> Vec3 {
        self.unit().mul_vec3(vector.into()).into()
    }

    /// Itself at a `t` of 0 and `other` at 1, at a steady speed and the shorter way round.
    #[must_use]
    pub fn slerp(self, other: Quat, t: f64) -> Quat {
        self.unit().slerp(other.unit(), t).into()
    }

    pub(super) fn unit(self) -> DQuat {
        DVec4::from(self.to_array()).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
    }
}

impl Mul for Quat {
    type Output = Quat;

    fn mul(self, first: Quat) -> Quat {
        (self.unit() * first.unit()).into()
    }
}

impl MulAssign for Quat {
    fn mul_assign(&mut self, first: Quat) {
        *self = *self * first;
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;

    fn mul(self, vector: Vec3) -> Vec3 {
        self.rotate(vector)
    }
}
