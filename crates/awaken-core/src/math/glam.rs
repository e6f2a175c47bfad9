//! Conversions to and from `glam`'s types of both precisions.

use glam::{DMat4, DQuat, DVec3, Mat4};

use super::axes::{Quat, Vec3};
use super::matrix::Matrix;

macro_rules! through_arrays {
    ($($ours:ident, $theirs:ty, $to_array:ident;)*) => {$(
        impl From<$theirs> for $ours {
            #[inline]
            fn from(value: $theirs) -> $ours {
                value.to_array().into()
            }
        }

        impl From<$ours> for $theirs {
            #[inline]
            fn from(value: $ours) -> $theirs {
                <$theirs>::from_array(value.$to_array())
            }
        }
    )*};
}

through_arrays! {
    Vec3, DVec3, to_array;
    Vec3, glam::Vec3, to_f32;
    Quat, DQuat, to_array;
    Quat, glam::Quat, to_f32;
}

impl From<DMat4> for Matrix {
    fn from(matrix: DMat4) -> Matrix {
        Matrix(matrix.to_cols_array())
    }
}

impl From<Matrix> for DMat4 {
    fn from(matrix: Matrix) -> DMat4 {
        matrix.glam()
    }
}

impl From<Mat4> for Matrix {
    fn from(matrix: Mat4) -> Matrix {
        matrix.as_dmat4().into()
    }
}

impl From<Matrix> for Mat4 {
    fn from(matrix: Matrix) -> Mat4 {
        matrix.glam().as_mat4()
    }
}
