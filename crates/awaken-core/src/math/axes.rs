//! Vectors and rotations as they are stored: an object with a number for each axis.

use std::sync::LazyLock;

use crate::internal::serde_as_json;
use crate::reflect::{RecordReader, RecordWriter};
use crate::{Field, FieldSpec, FieldType, Json, JsonRef, Record, Result};

/// These are `Copy`, so they have no `origin`: what they do not know is kept from the value that they replace.
macro_rules! axes {
    ($(#[$doc:meta])* $name:ident[$length:literal] { $($axis:ident = $default:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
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

            /// As [`to_array`](Self::to_array), in the precision of a mesh or a graphics card.
            pub const fn to_f32(self) -> [f32; $length] {
                [$(self.$axis as f32),*]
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

        impl From<[f32; $length]> for $name {
            fn from(values: [f32; $length]) -> $name {
                values.map(f64::from).into()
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
    /// A point, direction or size.
    ///
    /// The default is zero. `*` and `/` of two vectors work axis by axis.
    Vec3[3] { x = 0, y = 0, z = 0 }
}

axes! {
    /// A rotation, as a quaternion.
    ///
    /// The default turns nothing. `a * b` turns by `b` and then by `a`.
    Quat[4] { x = 0, y = 0, z = 0, w = 1 }
}

serde_as_json!(Vec3, Quat);
