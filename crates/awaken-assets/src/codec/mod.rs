//! The assets whose stored form is not the form that programs use.
//!
//! Invariant: data that is equal to what is stored is never encoded again, so saving adds no error.

pub(crate) mod clip;
pub(crate) mod deflate;
pub(crate) mod mesh;
pub(crate) mod numeric;
pub(crate) mod plain_png;
pub(crate) mod png;
mod quantize;
pub(crate) mod texture;
pub(crate) mod traits;
