#![cfg_attr(feature = "gltf", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "gltf"), doc = "Other scene formats, to and from Awaken projects: each is a feature.")]

#[cfg(feature = "bg2")]
pub mod bg2;
#[allow(dead_code, reason = "which helpers are used depends on the features")]
mod checks;
pub mod codes;
mod export;
mod files;
#[cfg(feature = "gltf")]
pub mod gltf;
#[allow(dead_code, reason = "which helpers are used depends on the features")]
mod ids;
#[allow(dead_code, reason = "which helpers are used depends on the features")]
mod job;
pub mod primitives;
#[cfg(feature = "rig")]
pub mod rig;
#[cfg(any(feature = "bg2", feature = "rig", feature = "yugma"))]
#[allow(dead_code, reason = "which helpers are used depends on the features")]
mod stage;
#[allow(dead_code, reason = "which helpers are used depends on the features")]
mod transform;
#[cfg(feature = "yugma")]
pub mod yugma;

pub use awaken_assets as assets;
pub use export::{Export, ExportOptions};
pub use files::{Files, Folder, MemoryFiles, Subfolder};
