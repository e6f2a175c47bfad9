//! Vectors, rotations, colours and matrices. Space is right-handed, +Y up, in metres.

use std::ops::Mul;
use std::sync::LazyLock;

use glam::{DMat4, DQuat, DVec4};

use crate::internal::serde_as_json;
use crate::reflect::{RecordReader, RecordWriter, keep_or};
use crate::{Field, FieldSpec, FieldType, Json, JsonRef, Record, Result};

/// These are `Copy`, so they have no `origin`: what they do not know is kept from the value that they replace.
macro_rules! axes {
    ($(#[$doc:meta])* $name:ident[$length:literal] { $($axis:ident = $default:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[allow(missing_docs)]
        pub struct $name { $(pub $axis: f64),* }

        impl $name {
            /// Takes the values as they are: nothing is normalized or checked.
            pub const fn new($($axis: f64),*) -> $name {
                $name { $($axis),* }
            }

            /// In the order that glTF and most maths libraries use: `x` first.
            pub const fn to_array(self) -> [f64; $length] {
                [$(self.$axis),*]
            }
        }

        impl Default for $name {
            fn default() -> $name {
                $name { $($axis: $default as f64),* }
            }
        }

        impl From<[f64; $length]> for $name {
            fn from([$($axis),*]: [f64; $length]) -> $name {
                $name { $($axis),* }
            }
        }

        impl Record for $name {
            fn fields() -> &'static [FieldSpec] {
                static FIELDS: LazyLock<[FieldSpec; $length]> = LazyLock::new(|| {
                    [$(FieldSpec::new(stringify!($axis), FieldType::Number, Json::from($default))),*]
                });
                &*FIELDS
            }
        }

        impl Field for $name {
            fn field_type() -> FieldType {
                FieldType::$name
            }

            fn read(json: JsonRef<'_>) -> Result<$name> {
                let reader = RecordReader::new(Self::fields(), json).map_err(|_| FieldType::$name.mismatch(json))?;
                let mut index = 0;
                Ok($name { $($axis: reader.read(&mut index, || $default as f64)?),* })
            }

            fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
                let mut writer = RecordWriter::new(Self::fields(), previous);
                $(writer.write(&self.$axis)?;)*
                Ok(writer.finish())
            }
        }
    };
}

axes! {
    /// A point, direction or size. The default is zero.
    Vec3[3] { x = 0, y = 0, z = 0 }
}

axes! {
    /// A rotation, as a quaternion. The default turns nothing.
    Quat[4] { x = 0, y = 0, z = 0, w = 1 }
}

serde_as_json!(Vec3, Quat, Color);

impl Vec3 {
    /// `value` on every axis, as for a uniform scale.
    pub const fn splat(value: f64) -> Vec3 {
        Vec3::new(value, value, value)
    }
}

/// A linear colour, stored as `[r, g, b, a]`. The default is white.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Color {
    pub r: f64,
    pub g: f64,
    pub b: f64,
    pub a: f64,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Color = Color::new(1.0, 1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Color = Color::new(0.0, 0.0, 0.0, 1.0);

    /// From linear channels, not sRGB. Nothing is clamped.
    pub const fn new(r: f64, g: f64, b: f64, a: f64) -> Color {
        Color { r, g, b, a }
    }

    /// As `[r, g, b, a]`, the order of the stored form.
    pub const fn to_array(self) -> [f64; 4] {
        [self.r, self.g, self.b, self.a]
    }
}

impl Default for Color {
    fn default() -> Color {
        Color::WHITE
    }
}

impl From<[f64; 4]> for Color {
    fn from([r, g, b, a]: [f64; 4]) -> Color {
        Color { r, g, b, a }
    }
}

impl Field for Color {
    fn field_type() -> FieldType {
        FieldType::Color
    }

    fn read(json: JsonRef<'_>) -> Result<Color> {
        match Vec::<f64>::read(json).as_deref() {
            Ok(&[r, g, b]) => Ok(Color::new(r, g, b, 1.0)),
            Ok(&[r, g, b, a]) => Ok(Color::new(r, g, b, a)),
            _ => Err(FieldType::Color.mismatch(json)),
        }
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        keep_or(self, previous, || self.to_array().write(previous))
    }
}

/// A 4 x 4 transform, column by column, as glTF stores one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub [f64; 16]);

impl Matrix {
    /// The transform that changes nothing.
    pub const IDENTITY: Matrix = Matrix(DMat4::IDENTITY.to_cols_array());

    /// Scale, then rotation, then translation. A rotation of length 0 turns nothing.
    pub(crate) fn compose(scale: Vec3, rotation: Quat, translation: Vec3) -> Matrix {
        let rotation = DVec4::from(rotation.to_array()).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4);
        let matrix =
            DMat4::from_scale_rotation_translation(scale.to_array().into(), rotation, translation.to_array().into());
        Matrix(matrix.to_cols_array())
    }

    /// Where it takes `point`.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        DMat4::from_cols_array(&self.0).transform_point3(point.to_array().into()).to_array().into()
    }

    /// Where it takes the origin.
    pub fn translation(&self) -> Vec3 {
        Vec3::new(self.0[12], self.0[13], self.0[14])
    }
}

impl Mul for Matrix {
    type Output = Matrix;

    fn mul(self, inner: Matrix) -> Matrix {
        Matrix((DMat4::from_cols_array(&self.0) * DMat4::from_cols_array(&inner.0)).to_cols_array())
    }
}
