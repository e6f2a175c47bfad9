#![cfg_attr(feature = "gltf", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "gltf"), doc = "Other scene formats, to and from Awaken projects: each is a feature.")]

pub mod codes;
pub mod converter;
mod export;
mod files;
mod root_folder;

#[cfg(feature = "bg2")]
pub mod bg2;
#[cfg(feature = "gltf")]
pub mod gltf;
#[cfg(feature = "rig")]
pub mod rig;
#[cfg(feature = "yugma")]
pub mod yugma;

pub use awaken_assets as assets;
pub use export::{Export, ExportOptions};
pub use files::{Files, Folder, MemoryFiles};
pub use root_folder::{FilesUnderRoot, RootFolder};
