//! Conversions to and from `mint`, which most maths libraries speak in every version.

use mint::{ColumnMatrix4, Point3, Quaternion, Vector3};

use super::axes::{Quat, Vec3};
use super::matrix::Matrix;

macro_rules! through_array {
    ($ours:ident, $theirs:ty, [$number:ty; $length:literal]) => {
        impl From<$theirs> for $ours {
            fn from(value: $theirs) -> $ours {
                Into::<[$number; $length]>::into(value).into()
            }
        }

        impl From<$ours> for $theirs {
            fn from(value: $ours) -> $theirs {
                value.to_array().map(|part| part as $number).into()
            }
        }
    };
}

macro_rules! in_precision {
    ($($number:ty),*) => {$(
        through_array!(Vec3, Vector3<$number>, [$number; 3]);
        through_array!(Vec3, Point3<$number>, [$number; 3]);
        through_array!(Quat, Quaternion<$number>, [$number; 4]);

        impl From<ColumnMatrix4<$number>> for Matrix {
            fn from(matrix: ColumnMatrix4<$number>) -> Matrix {
                Matrix(Into::<[$number; 16]>::into(matrix).map(f64::from))
            }
        }

        impl From<Matrix> for ColumnMatrix4<$number> {
            fn from(matrix: Matrix) -> ColumnMatrix4<$number> {
                matrix.0.map(|value| value as $number).into()
            }
        }
    )*};
}

in_precision!(f32, f64);
