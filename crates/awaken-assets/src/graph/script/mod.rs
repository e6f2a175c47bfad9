//! What a script's source says about other assets. Nothing here needs a compiler.

pub(super) mod imports;
pub(super) mod literals;
pub(crate) mod tokens;
mod types;
