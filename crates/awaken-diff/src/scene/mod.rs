//! Diff and merge of scenes, by what the ids mean and not by their numbers.
//!
//! Each version is indexed as a [`tree`], with a [`summary`] of each entity. [`matching`] pairs the entities of two
//! trees by their [`fingerprint`]s, which gives a [`pairing`], and [`id_fields`] learns from it which unknown integers
//! are ids. [`nodes`] then gives each entity one number across the versions, in which [`diff`] and [`merge`] work.

mod diff;
mod fingerprint;
mod id_fields;
mod id_history;
mod joined;
mod matched;
mod matching;
mod merge;
mod nodes;
mod outline;
mod pairing;
mod project_ids;
mod summaries;
mod summary;
mod tree;
mod warnings;

pub(crate) use diff::compare_scenes;
pub use diff::diff_scenes;
pub(crate) use id_fields::Verdict;
pub(crate) use id_history::{IdHistory, SceneLinks};
pub(crate) use matched::{MatchedScene, pair_entities};
pub(crate) use merge::merge_scene;
pub use merge::merge_scenes;
pub(crate) use outline::entity_bodies;
pub(crate) use project_ids::id_fields_of_project;
