//! What the Awaken crates share and applications must not use. It changes in any release, which is why the crates pin
//! each other's exact version.

mod fingerprint;
pub mod float;
mod item_name;
mod json_claim;
mod lfs;
mod list;
pub mod parallel;
mod pipe;
mod raw_text;
mod serialize_as;
mod typed_fields;

pub use fingerprint::{add_member, fingerprint, hash};
pub use item_name::item_name;
pub use json_claim::{claims_to_be_json, opens_object};
pub use lfs::is_lfs_pointer;
pub use list::{list_some, list_some_with, one_line};
pub use pipe::pipe;
pub use raw_text::RawText;
pub use serde;
pub use typed_fields::check_typed_fields;

pub use crate::__serde_as_json as serde_as_json;
pub use crate::__serialize_as as serialize_as;
pub use crate::json::splice::packed_list;
pub use crate::json::template::Template;
pub use crate::reflect::record::omitting_defaults;
pub use crate::scene::default_references::with_default_references;
pub use crate::scene::is_valid_component;
pub use crate::scene::label::{PathStep, escape_name, split_path};
pub use crate::scene::possible_ids::{
    NO_ENTITY, PossibleId, field_of, is_vector, one_per_field, possible_ids, visit_unknown_numbers,
};
