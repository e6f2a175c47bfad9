//! Sizes, counts and names, for people.

use std::borrow::Cow;

pub(crate) use awaken_assets::core::format_size as size;

/// `1 entity`, `2 entities`.
pub(crate) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// The text as one line with its control characters escaped, so that a name from a file can neither steer the
/// terminal nor pass for a line of ours.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |character: char| character.is_control() && character != '\t';
    if !text.contains(is_hidden) {
        return text.into();
    }
    text.chars().map(|it| if is_hidden(it) { it.escape_default().to_string() } else { it.to_string() }).collect()
}
