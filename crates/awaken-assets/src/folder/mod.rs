//! A project as a folder of plain files, for git.
//!
//! [`unpack`], [`pack`], [`sync`] and [`compare`] work on a project file and its folder; [`open`] and [`save`] on a folder
//! alone. [`cut`] and [`join`] do the same in memory.
//!
//! Invariant: a folder is written only once its files, joined in memory, gave the project's own bytes. What one side
//! loses to the other is kept as a backup.
//!
//! ```no_run
//! use awaken_assets::core::Context;
//! use awaken_assets::folder::{self, Options, State};
//!
//! let context = Context::default();
//! if folder::compare("game.awaken", "game", &context)?.value.state == State::Folder {
//!     let packed = folder::pack("game", "game.awaken", &Options::default(), &context)?;
//!     packed.diagnostics.iter().for_each(|note| eprintln!("{note}"));
//! }
//! # Ok::<(), awaken_assets::core::Error>(())
//! ```

mod attributes;
mod backups;
mod bare;
mod base;
pub mod codes;
mod compare;
mod content;
mod cut;
mod disk;
mod force;
mod form;
mod in_step;
mod join;
mod journal;
mod layout;
mod names;
mod pack;
mod plan;
mod reading;
mod sync;
mod textures;
mod tree;
mod unpack;
mod wasm;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use awaken_core::Bytes;

pub use attributes::SCENE_GIT_ATTRIBUTES;
pub(crate) use backups::{backup_slot_of_part, root_of_part};
pub use compare::{Comparison, State, compare};
pub use cut::cut;
pub use force::needs_force;
pub use in_step::counterparts;
pub(crate) use in_step::out_of_step;
pub use join::join;
pub use pack::pack;
pub use reading::{holding, is_project_folder, open};
pub use sync::{Synced, sync};
pub use unpack::{repair, save, save_in, unpack};

/// A folder in memory: each file's content, by its path from the top with `/` between the parts.
pub type Files = BTreeMap<String, Bytes>;

/// How a folder or its file is written. Start from [`Options::default`] and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Overwrite the other side, after backing it up, even if both changed or it cannot be read.
    pub force: bool,
    /// Change nothing, and report what would be done.
    pub dry_run: bool,
    /// Back up what is overwritten even if it holds no edit of its own.
    pub back_up: bool,
    /// Whether to move the files that no index names to `.sync/removed/`. Unless told, only [`unpack`] does.
    pub sweep: Option<bool>,
}

/// What was written, or in a dry run would be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Written {
    /// The folder's files that are new or changed, from its top.
    pub written: Vec<String>,
    /// The folder's files that are gone.
    pub removed: Vec<String>,
    /// Whether the project file changed.
    pub file_written: bool,
    /// The files and folders that hold what was overwritten.
    pub backups: Vec<PathBuf>,
}

/// The folder beside a project file: `game` for `game.awaken`, and `game.unpacked` for a file called `game`.
pub fn default_folder(file: impl AsRef<Path>) -> PathBuf {
    let file = file.as_ref();
    file.with_extension(if file.extension().is_some() { "" } else { "unpacked" })
}

/// The project file beside a folder: `game.awaken` for `game/`.
pub fn default_file(folder: impl AsRef<Path>) -> PathBuf {
    let folder = folder.as_ref();
    // `.` and `..` say nothing of the folder's name.
    let real = folder.file_name().is_none().then(|| folder.canonicalize().ok()).flatten();
    let file = real.as_deref().unwrap_or(folder).components().as_path().with_added_extension("awaken");
    if file.exists() {
        return file;
    }
    // `GAME.AWAKEN` unpacks to `GAME`.
    for entry in std::fs::read_dir(crate::files::folder_of(&file)).into_iter().flatten().flatten() {
        let other = file.with_file_name(entry.file_name());
        if other.file_stem() == file.file_stem()
            && other.extension().is_some_and(|end| end.eq_ignore_ascii_case("awaken"))
        {
            return other;
        }
    }
    file
}
