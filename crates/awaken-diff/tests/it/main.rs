//! Diff and merge through the public API.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod comparison;
mod described;
mod files;
mod learn;
mod level;
mod plans;
mod projects;
mod random_edits;
mod random_projects;
mod real_edits;
mod renames;
mod scale;
mod scene_diff;
mod scene_merge;
mod script_names;
mod serialize;
mod traps;
mod unknown_ids;
mod validity;
