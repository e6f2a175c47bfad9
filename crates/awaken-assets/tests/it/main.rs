//! The integration tests of awaken-assets.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod animation;
mod common;
mod container;
mod edit;
mod files;
mod folder;
mod graph;
mod image;
mod info;
mod joints;
mod lists;
mod primitives;
mod records;
mod retarget;
mod serde;
mod ship;
mod stage;
mod upgrade;
mod validate;
