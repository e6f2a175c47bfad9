//! Sizes, counts and names, for people.

use std::borrow::Cow;

/// `1.5 MB`, in powers of 1000.
pub(crate) fn size(bytes: u64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    // From 999.95 on, one decimal would round up to 1000.0.
    match units.into_iter().find(|(unit, _)| bytes >= 1000 && bytes as f64 >= unit * 0.99995) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit),
        None => format!("{bytes} B"),
    }
}

/// `1 entity`, `2 entities`.
pub(crate) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

/// The text with its control characters escaped, so that a name from a file cannot steer the terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if !text.contains(is_hidden) {
        return text.into();
    }
    text.chars().map(|it| if is_hidden(it) { it.escape_default().to_string() } else { it.to_string() }).collect()
}
