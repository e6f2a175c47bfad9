//! Selecting assets by name.

use std::fmt;

use crate::{AssetId, Table};

/// `table:id`, or a bare `id` for any table, where `*` stands for any text.
///
/// ```
/// # use awaken_assets::{AssetId, Pattern, Table};
/// let step = AssetId::new(Table::Sounds, "step3");
/// assert!(Pattern::new("sounds:step*").matches(&step) && Pattern::new("*3").matches(&step));
/// assert!(!Pattern::new("meshes:*").matches(&step));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern(String);

impl Pattern {
    /// Any text is a pattern.
    pub fn new(text: impl Into<String>) -> Pattern {
        Pattern(text.into())
    }

    /// The text that it was made from.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it selects `asset`.
    pub fn matches(&self, asset: &AssetId) -> bool {
        // An id may hold a colon, so what stands before one is a table only if it can be.
        let names_a_table = |(table, _): &(&str, &str)| Table::ALL.iter().any(|known| glob(table, known.key()));
        match self.0.split_once(':').filter(names_a_table) {
            Some((table, id)) => glob(table, asset.table.key()) && glob(id, &asset.id),
            None => glob(&self.0, &asset.id),
        }
    }
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let Some(mut between) = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail)) else { return false };
    for part in middle.split('*') {
        match between.split_once(part) {
            Some((_, after)) => between = after,
            None => return false,
        }
    }
    true
}

impl From<&str> for Pattern {
    fn from(text: &str) -> Pattern {
        Pattern::new(text)
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Pattern {
        Pattern(text)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
