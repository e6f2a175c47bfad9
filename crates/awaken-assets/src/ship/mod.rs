//! The ship file: what a game needs to run, and nothing of the editor's.
//!
//! ```
//! use awaken_assets::ship::{SceneFile, ShipFormat, ShipOptions, bundle_to_scene_file};
//! use awaken_assets::{ProjectBundle, core::Context, core::Scene};
//!
//! let project = ProjectBundle::with_scene("Main", Scene::default());
//! let shipped = bundle_to_scene_file(&project, &ShipOptions::default())?.value;
//! let bytes = shipped.file.encode(ShipFormat::Gzip)?;
//!
//! let file = SceneFile::decode(bytes, &Context::default())?.value;
//! assert_eq!(file.entry().as_deref(), Some("Main"));
//! # Ok::<(), awaken_assets::Error>(())
//! ```

mod as_typescript;
mod blocks;
#[cfg(feature = "brotli")]
mod brotli;
mod build;
pub mod codes;
mod container_form;
mod copies;
mod deflate_settings;
mod encoded;
mod explain;
mod export;
mod file;
mod gate;
mod gzip;
mod metadata;
mod options;
mod read;
mod records;
mod save;
mod savings;
mod select;
pub mod steps;
mod stripped;
mod transfer;
mod write;

pub use container_form::SCENE_CONTAINER_VERSION;
pub use copies::{CompressedCopy, ContentEncoding};
pub use explain::{Verdict, explain};
pub use export::{Shipped, bundle_to_scene_file, bundle_to_scene_file_with, export};
#[cfg(feature = "typescript")]
pub(crate) use file::COMPILED_KEY;
pub use file::{SCENE_FILE_VERSION, SceneFile};
pub(crate) use options::default_compiler;
pub use options::{ShipOptions, TextureFormat, supply_compiler};
pub use read::decode_scene_container;
pub(crate) use read::{from_json_leniently, read_leniently};
pub use save::{SaveOptions, Saved};
pub use savings::{Savings, SizeChange, WorstClip, WorstTexture};
pub use select::{left_out, reach};
pub use transfer::Transfer;
pub use write::{ShipFormat, encode_scene_container};

pub use crate::script::ScriptCompiler;
