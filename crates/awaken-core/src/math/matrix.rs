//! Matrices.

use std::ops::Mul;

use glam::{DMat3, DMat4};

use super::axes::{Quat, Vec3};

/// A matrix is flat if its axes span no more than this share of the volume that they would at right angles.
const MAX_FLAT_VOLUME: f64 = 1e-12;

/// A 4 x 4 transform, column by column, as glTF stores one. `a * b` applies `b` and then `a`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub [f64; 16]);

impl Matrix {
    /// The transform that changes nothing.
    pub const IDENTITY: Matrix = Matrix(DMat4::IDENTITY.to_cols_array());

    /// Scale, then rotation, then translation. A rotation of length 0 turns nothing.
    pub fn compose(scale: Vec3, rotation: Quat, translation: Vec3) -> Matrix {
        Matrix(
            DMat4::from_scale_rotation_translation(scale.into(), rotation.unit(), translation.into()).to_cols_array(),
        )
    }

    /// Where it takes `point`.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.glam().transform_point3(point.into()).into()
    }

    /// Where it takes a direction: turned and scaled, and not moved.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.glam().transform_vector3(vector.into()).into()
    }

    /// The unit normal of a surface that had `normal`. It stays square to the surface under an uneven scale, and
    /// outside it under a mirror.
    pub fn transform_normal(&self, normal: Vec3) -> Vec3 {
        // The cofactors are the inverse transpose times the determinant, and exist for a flat matrix too.
        let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_mat4(self.glam());
        let cofactors = DMat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
        let sign = if self.is_mirror() { -1.0 } else { 1.0 };
        (cofactors.mul_vec3(normal.into()) * sign).normalize_or_zero().into()
    }

    /// Where it takes the origin.
    pub fn translation(&self) -> Vec3 {
        Vec3::new(self.0[12], self.0[13], self.0[14])
    }

    /// Whether it turns a shape inside out, so that its triangles wind the other way.
    pub fn is_mirror(&self) -> bool {
        DMat3::from_mat4(self.glam()).determinant() < 0.0
    }

    /// The matrix that undoes it; `None` when it flattens space, or would but for rounding.
    pub fn inverse(&self) -> Option<Matrix> {
        let matrix = self.glam();
        let lengths = matrix.x_axis.length() * matrix.y_axis.length() * matrix.z_axis.length();
        if matrix.determinant().abs() <= MAX_FLAT_VOLUME * lengths {
            return None;
        }
        let inverse = matrix.inverse();
        inverse.is_finite().then(|| Matrix(inverse.to_cols_array()))
    }

    /// Column by column, in the precision of a graphics card.
    pub fn to_f32(&self) -> [f32; 16] {
        self.0.map(|value| value as f32)
    }

    #[inline]
    pub(super) fn glam(&self) -> DMat4 {
        DMat4::from_cols_array(&self.0)
    }
}

impl Default for Matrix {
    fn default() -> Matrix {
        Matrix::IDENTITY
    }
}

impl Mul for Matrix {
    type Output = Matrix;

    #[inline]
    fn mul(self, inner: Matrix) -> Matrix {
        Matrix((self.glam() * inner.glam()).to_cols_array())
    }
}
