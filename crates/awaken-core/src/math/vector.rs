//! Arithmetic on vectors.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::DVec3;

use super::axes::Vec3;
use crate::internal::float;

impl Vec3 {
    /// The origin.
    pub const ZERO: Vec3 = Vec3::splat(0.0);
    /// The scale that changes nothing.
    pub const ONE: Vec3 = Vec3::splat(1.0);
    /// To the right.
    pub const X: Vec3 = Vec3::new(1.0, 0.0, 0.0);
    /// Up.
    pub const Y: Vec3 = Vec3::new(0.0, 1.0, 0.0);
    /// Backwards, for a camera or a light.
    pub const Z: Vec3 = Vec3::new(0.0, 0.0, 1.0);

    /// `value` on every axis, as for a uniform scale.
    pub const fn splat(value: f64) -> Vec3 {
        Vec3::new(value, value, value)
    }

    /// The dot product.
    pub fn dot(self, other: Vec3) -> f64 {
        DVec3::from(self).dot(other.into())
    }

    /// The cross product: `X.cross(Y)` is `Z`.
    #[must_use]
    pub fn cross(self, other: Vec3) -> Vec3 {
        DVec3::from(self).cross(other.into()).into()
    }

    /// Its distance from the origin.
    pub fn length(self) -> f64 {
        DVec3::from(self).length()
    }

    /// The length of the difference.
    pub fn distance(self, other: Vec3) -> f64 {
        (self - other).length()
    }

    /// The same direction with length 1; zero for a vector that has none.
    #[must_use]
    pub fn normalize(self) -> Vec3 {
        DVec3::from(self).normalize_or_zero().into()
    }

    /// Itself at a `t` of 0, and `other` at 1.
    #[must_use]
    pub fn lerp(self, other: Vec3, t: f64) -> Vec3 {
        DVec3::from(self).lerp(other.into(), t).into()
    }

    /// The smaller value on each axis.
    #[must_use]
    pub fn min(self, other: Vec3) -> Vec3 {
        Vec3::new(float::min(self.x, other.x), float::min(self.y, other.y), float::min(self.z, other.z))
    }

    /// The larger value on each axis.
    #[must_use]
    pub fn max(self, other: Vec3) -> Vec3 {
        Vec3::new(float::max(self.x, other.x), float::max(self.y, other.y), float::max(self.z, other.z))
    }

    /// Whether no axis is infinite or NaN. Only such a vector can be saved.
    pub fn is_finite(self) -> bool {
        DVec3::from(self).is_finite()
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident, $assigning:ident::$assign:ident, $right:ty => $as_glam:ty;)*) => {$(
        impl $operator<$right> for Vec3 {
            type Output = Vec3;

            #[inline]
            fn $method(self, right: $right) -> Vec3 {
                DVec3::from(self).$method(<$as_glam>::from(right)).into()
            }
        }

        impl $assigning<$right> for Vec3 {
            #[inline]
            fn $assign(&mut self, right: $right) {
                *self = self.$method(right);
            }
        }
    )*};
}

operators! {
    Add::add, AddAssign::add_assign, Vec3 => DVec3;
    Sub::sub, SubAssign::sub_assign, Vec3 => DVec3;
    Mul::mul, MulAssign::mul_assign, Vec3 => DVec3;
    Div::div, DivAssign::div_assign, Vec3 => DVec3;
    Mul::mul, MulAssign::mul_assign, f64 => f64;
    Div::div, DivAssign::div_assign, f64 => f64;
}

impl Mul<Vec3> for f64 {
    type Output = Vec3;

    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        vector * self
    }
}

impl Neg for Vec3 {
    type Output = Vec3;

    #[inline]
    fn neg(self) -> Vec3 {
        // Not `-x`, which would save a zero as `-0`.
        Vec3::ZERO - self
    }
}

impl Sum for Vec3 {
    fn sum<I: Iterator<Item = Vec3>>(vectors: I) -> Vec3 {
        vectors.fold(Vec3::ZERO, Add::add)
    }
}
