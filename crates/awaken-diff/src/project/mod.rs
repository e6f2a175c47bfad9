//! Diff and merge of whole projects: their tables asset by asset, the open scene, and the settings.

mod diff;
mod merge;
mod new_references;
mod open_scene;
mod records;
mod removals;
mod renames;
mod script_names;
mod settings;

pub(crate) use diff::compare_projects;
pub use diff::diff_projects;
pub use merge::merge_projects;
pub(crate) use records::{asset_name, locate_referrer};
pub(crate) use script_names::only_scripts;
