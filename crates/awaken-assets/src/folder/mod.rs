//! A project as a folder of plain files, for git.
//!
//! [`unpack`], [`pack`], [`sync`] and [`compare`] work on a project file and its folder; [`open`] and [`save`] on a folder
//! alone, and [`from_files`] and [`to_files`] on one in memory. [`split()`] and [`assemble()`] are the steps inside them.
//!
//! Invariant: a folder is written only once its files, assembled in memory, gave the project's own bytes. What one side
//! loses to the other is kept as a backup.
//!
//! ```no_run
//! use awaken_assets::core::Context;
//! use awaken_assets::folder::{self, Options, State};
//!
//! let context = Context::default();
//! if folder::compare("game.awaken", "game", &context)?.value.state == State::Folder {
//!     let packed = folder::pack("game", "game.awaken", &Options::default(), &context)?;
//!     for note in &packed.diagnostics {
//!         eprintln!("{note}");
//!     }
//! }
//! # Ok::<(), awaken_assets::core::Error>(())
//! ```

mod agreement;
mod assemble;
mod attributes;
mod base;
mod cache;
mod canonical;
pub mod codes;
mod compare;
mod content;
mod difference;
mod disk;
mod file_tree;
mod force;
mod format;
mod journal;
mod kept;
mod loaded;
mod locate;
mod memory;
mod names;
mod options;
mod pack;
mod parts;
mod plan;
mod recompression;
mod repair;
mod sharing;
mod split;
mod sync;
mod sync_check;
mod target;
mod textures;
mod tree;
mod unpack;
mod unversioned;
mod wasm;

pub use assemble::assemble;
pub use attributes::SCENE_GIT_ATTRIBUTES;
pub use compare::{Comparison, State, compare};
pub use force::needs_force;
pub use format::format_in;
pub use journal::check_not_interrupted;
pub use loaded::open;
pub use locate::locate;
pub use memory::{from_files, is_project_map, register_components, to_files};
pub use options::{Changes, Options};
pub use pack::pack;
pub use parts::{has_conflict_markers, json_patterns, may_be_part, paths_by_pointer};
pub use repair::repair;
pub use split::split;
pub use sync::{Synced, sync};
pub(crate) use sync_check::{check_in_sync, signs_of_lost_work};
pub use unpack::{save, save_in, unpack};

pub use crate::files::unpacked::{holding, is_project_folder, is_project_json};
pub use crate::files::{FileMap, file_map};
pub use crate::pairing::{counterparts, default_file, default_folder};
