//! Runs the `awaken` binary as a user would.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod advice;
mod at_once;
mod bg2;
mod brevity;
mod budget;
mod common;
mod content;
mod convert;
mod diff;
mod faults;
mod fmt;
mod folder;
mod git;
mod info;
mod json_keys;
mod merge_again;
mod merged_curve;
mod names;
mod overwriting;
mod packs;
mod placing;
mod project;
mod pull_request;
mod reimport;
mod report;
mod rig;
mod set;
mod shipping;
mod swapping;
mod tools;
mod yugma;
