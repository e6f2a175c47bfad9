//! Taking a matrix apart into scale, rotation and translation.

use glam::{DMat3, DQuat, DVec3};

use super::axes::{Quat, Vec3};
use super::matrix::Matrix;

/// How far a matrix's axis may be from that of its parts, as a share of its length. Files hold f32, often rounded.
const TOLERANCE: f64 = 1e-4;

impl Matrix {
    /// The scale, rotation and translation that [`compose`](Self::compose) takes, without any shear. A mirror becomes
    /// a negative x scale, and a zero scale stays zero.
    pub fn decompose(&self) -> (Vec3, Quat, Vec3) {
        let linear = DMat3::from_mat4(self.glam());
        let mirror = if self.is_mirror() { -1.0 } else { 1.0 };
        let axes = [linear.x_axis * mirror, linear.y_axis, linear.z_axis];
        let scale = DVec3::from(axes.map(DVec3::length)) * DVec3::new(mirror, 1.0, 1.0);
        (scale.into(), rotation(axes).into(), self.translation())
    }

    /// Whether it is finite, and differs from `other` by no more than a file's rounding.
    pub(crate) fn is_near(&self, other: &Matrix) -> bool {
        let (wanted, found) = (self.glam(), other.glam());
        let agrees = |axis| wanted.col(axis).distance(found.col(axis)) <= TOLERANCE * wanted.col(axis).length();
        wanted.is_finite() && (0..4).all(agrees)
    }
}

/// The rotation that follows these axes, of which any may be zero.
fn rotation(axes: [DVec3; 3]) -> DQuat {
    let Some(first) = axes.iter().position(|axis| axis.try_normalize().is_some()) else { return DQuat::IDENTITY };
    let [a, b, c] = [0, 1, 2].map(|step| axes[(first + step) % 3]);
    let a = a.normalize();
    let b = b.reject_from_normalized(a).try_normalize().or(c.cross(a).try_normalize());
    let b = b.unwrap_or_else(|| a.any_orthonormal_vector());
    let mut basis = [a, b, a.cross(b)];
    basis.rotate_right(first);
    DQuat::from_mat3(&DMat3::from_cols(basis[0], basis[1], basis[2])).normalize()
}
