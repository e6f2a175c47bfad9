//! Changes that follow the [reference graph](crate::graph): [`rename`](crate::ProjectBundle::rename),
//! [`prune`](crate::ProjectBundle::prune) and [`remove_assets`](crate::ProjectBundle::remove_assets).
//!
//! Invariant: one that fails changes nothing.

pub mod codes;
mod redirect;
mod remove;
mod rename;
mod select;

pub use remove::{PruneOptions, RemoveOptions, Removed};
pub use rename::Renamed;
pub use select::{Selected, Selector, find_entity};
