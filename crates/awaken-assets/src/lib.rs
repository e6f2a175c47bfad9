#![doc = include_str!("../README.md")]
// Some of `files`, `layout` and `pairing` has no other caller than `folder`.
#![cfg_attr(not(feature = "folder"), allow(dead_code, unreachable_pub))]

pub mod animation;
mod asset_id;
mod check;
mod codec;
pub mod codes;
mod collection;
mod components;
mod container;
mod document;
pub mod edit;
pub mod effect;
pub mod equality;
pub mod files;
#[cfg(feature = "folder")]
pub mod folder;
pub mod git;
pub mod graph;
mod hint;
pub mod image;
pub mod info;
mod inventory;
mod keys;
// Every build must recognise an unpacked project, so as not to damage one.
mod layout;
mod located;
pub mod media;
pub mod names;
mod pairing;
mod pattern;
pub mod primitives;
mod project;
pub mod records;
mod root;
pub mod round_trip;
mod row;
mod scene_id;
mod script;
pub mod ship;
pub mod sources;
pub mod stage;
mod tables;
#[cfg(feature = "typescript")]
pub mod typescript;
/// Without the feature `typescript`, only the compiler's codes.
#[cfg(not(feature = "typescript"))]
pub mod typescript {
    pub mod codes;
}
mod unsynced;
pub mod validate;

pub use asset_id::AssetId;
pub use awaken_core as core;
pub use awaken_core::{Error, Result};
pub use codec::clip::{Channel, ChannelPath, ClipData, Interpolation, JointRef, RigClipData};
pub use codec::mesh::{MeshData, VertexColors};
pub use codec::numeric::{SkinData, TerrainData};
pub use codec::texture::{TextureData, TexturePng};
pub use components::{COMPONENTS_FILE, register_components};
pub use document::Document;
pub use graph::ReferenceGraph;
pub use pattern::Pattern;
pub use project::{
    PROJECT_UPGRADES, PROJECT_VERSION, ProjectBundle, ProjectUpgrade, decode_project, decode_project_with,
    encode_project, encode_project_v3, is_package, is_project, metadata_end,
};
pub use scene_id::SceneId;
pub use ship::{
    SCENE_FILE_VERSION, SceneFile, ShipOptions, bundle_to_scene_file, decode_scene_container, encode_scene_container,
};
pub use tables::{Asset, Setting, Table};
