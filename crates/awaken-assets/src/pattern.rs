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
    if pattern.contains('*') { matches_parts(&pattern.split('*').collect::<Vec<_>>(), text) } else { pattern == text }
}

/// Whether `text` is `parts` in order, with anything between them.
pub(crate) fn matches_parts(parts: &[impl AsRef<str>], text: &str) -> bool {
    let [head, middle @ .., tail] = parts else { return parts.first().is_some_and(|whole| whole.as_ref() == text) };
    let between = text.strip_prefix(head.as_ref()).and_then(|text| text.strip_suffix(tail.as_ref()));
    let Some(mut between) = between else { return false };
    for part in middle {
        match between.split_once(part.as_ref()) {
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
