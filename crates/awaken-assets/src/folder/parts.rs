//! Which of a folder's files are the project's, for a tool that meets them one by one, as git does.

use std::collections::BTreeMap;

use awaken_core::Context;

use super::assemble::Assembly;
use super::content;
use super::file_tree::FileMap;
use crate::layout;

/// The path of each file that an index names, by the JSON pointer of the value that it holds. In a pointer, a record
/// goes by its id even where its table is a list. A file that is missing or damaged hides those that it names.
pub fn paths_by_pointer(files: &FileMap, context: &Context) -> BTreeMap<String, String> {
    Assembly::of(files, &context.limits).paths
}

/// Whether [`split`](super::split()) could give a file this path. A folder may hold others, such as a `package.json`.
pub fn may_be_part(path: &str) -> bool {
    layout::may_be_part(path)
}

/// Patterns from a folder's top, such as `scenes/*.json`, for every JSON file that a project could have.
pub fn json_patterns() -> Vec<String> {
    layout::json_patterns()
}

/// Whether a file is text in which git has marked a conflict.
pub fn has_conflict_markers(file: &[u8]) -> bool {
    str::from_utf8(file).is_ok_and(|text| content::conflict_start(text).is_some())
}
