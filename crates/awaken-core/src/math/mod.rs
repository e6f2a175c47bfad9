//! Vectors, rotations, colours, matrices and boxes. Space is right-handed, +Y up, in metres.
//!
//! The types are ours because they are fields of records. `glam` does the arithmetic.

mod axes;
mod bounds;
mod color;
mod decompose;
mod glam;
mod matrix;
#[cfg(feature = "mint")]
mod mint;
mod rotation;
mod vector;

pub use axes::{Quat, Vec3};
pub use bounds::Bounds;
pub use color::Color;
pub use matrix::Matrix;
