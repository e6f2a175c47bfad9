//! `KHR_draco_mesh_compression`: a primitive's vertices and triangles as one stream.

mod links;
mod stream;

pub(super) use links::{Links, Part, Source};
pub(super) use stream::{Decoded, Stream};
