//! The integration tests of awaken-interop.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "a test's helpers may fail the test")]

#[cfg(feature = "bg2")]
mod bg2;
#[cfg(all(feature = "bg2", feature = "rig", feature = "yugma"))]
mod budget;
#[cfg(all(feature = "bg2", feature = "rig", feature = "yugma"))]
mod exporters;
mod files;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "rig")]
mod rig;
#[cfg(feature = "yugma")]
mod yugma;
