//! What a converter is built from, so that every format treats the same data in the same way.
//!
//! An export reads a project through a [`Source`], an import fills one through a [`Sink`], and both gather their
//! warnings in [`Notes`]. The project itself is the only scene model: each format keeps its own extra data in it, under
//! its key, for the round trip.

pub mod ids;
pub mod job;
pub mod mesh;
mod notes;
mod sink;
pub mod skeleton;
mod source;
pub mod transform;

pub use notes::{Notes, errors_as_warnings};
pub use sink::Sink;
pub use source::{Drawing, Source};
