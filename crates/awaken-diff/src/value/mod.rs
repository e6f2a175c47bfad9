//! Diff and merge of JSON values that hold no entity ids. They go by structure, so unknown data is treated as well as
//! known data.

mod diff;
mod list;
mod merge;
mod shape;

pub(crate) use crate::core::internal::{add_member, fingerprint, hash};
pub(crate) use diff::ValueDiff;
pub(crate) use list::{is_item_list, pair_items};
pub(crate) use merge::{is_unindexed, merge_value, merge_whole};
pub(crate) use shape::{is_binary_asset, union_of_keys};
