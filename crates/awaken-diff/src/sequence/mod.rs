//! Lists of anything: which item became which, and in what order a merge puts them.

mod align;
mod keys;
mod lines;
mod order;

pub(crate) use align::{Alignments, align};
pub(crate) use keys::{group_by_key, unique_pairs};
pub use lines::unified_diff;
pub(crate) use lines::{line_runs, merge_lines};
pub(crate) use order::{longest_increasing, merge_order};
