//! Settling conflicts, in a merge and on importing a model again.

use std::collections::BTreeMap;

use awaken_toolkit::diff::{self, Side};
use serde::Deserialize;

/// How to settle conflicts.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct Choices {
    /// The side for every conflict that `take` does not name.
    prefer: Option<Side>,
    /// The side for each of these conflicts, by its id.
    take: Option<BTreeMap<String, Side>>,
}

impl From<Choices> for diff::MergeOptions {
    fn from(choices: Choices) -> diff::MergeOptions {
        let mut options = diff::MergeOptions::default();
        options.prefer = choices.prefer;
        options.take = choices.take.into_iter().flatten().collect();
        options
    }
}
