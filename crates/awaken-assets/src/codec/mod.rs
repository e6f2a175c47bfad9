//! The assets whose stored form is not the form that programs use.
//!
//! Invariant: data that is equal to what is stored is never encoded again, so saving adds no error.
//!
//! The decoded types give serde their own fields, which is exact. They have no place for an unknown one, so they
//! refuse it.

pub(crate) mod clip;
pub(crate) mod deflate;
mod huffman;
pub(crate) mod mesh;
pub(crate) mod numeric;
pub(crate) mod plain_png;
pub(crate) mod png;
mod quantize;
mod serde_fields;
pub(crate) mod texture;
pub(crate) mod traits;
