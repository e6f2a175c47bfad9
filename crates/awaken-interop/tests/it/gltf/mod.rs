//! Tests of the `gltf` module.
