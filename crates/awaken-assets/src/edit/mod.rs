//! Changes that follow the [reference graph](crate::graph): [`rename`](crate::ProjectBundle::rename),
//! [`replace`](crate::ProjectBundle::replace), [`dedupe`](crate::ProjectBundle::dedupe),
//! [`prune`](crate::ProjectBundle::prune) and [`remove_assets`](crate::ProjectBundle::remove_assets).
//! And changes to the entities that a [`Selector`] names, such as
//! [`set_on_entities`](crate::ProjectBundle::set_on_entities).
//!
//! Invariant: one that fails changes nothing.

pub mod codes;
pub(crate) mod dedupe;
mod delete;
mod entry;
mod find;
mod id_changes;
mod joints;
mod place;
mod redirect;
mod remove;
mod rename;
mod replace;
mod select;
mod serialized;
mod set;
mod unknown_ids;
mod verdict;

pub use dedupe::{DedupeOptions, Deduped};
pub use delete::{DeleteOptions, Deleted, EntityReference};
pub use find::{MeasuredEntity, MeasuredScene};
pub use joints::{JointUse, JointUser};
pub use place::{PlaceOptions, Placed, Placement, free_ids};
pub use remove::{PruneOptions, RemoveOptions, Removed};
pub use rename::Renamed;
pub use replace::{ReplaceOptions, Replaced};
pub use select::{EntityName, Selected, Selector, find_entity};
pub use serialized::{AssetChanges, NewId};
pub use set::{Assignment, SetOptions};
