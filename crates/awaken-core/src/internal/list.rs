//! Lists and names in messages.

use std::fmt::Display;

/// The first `max` items and a count of the rest: "a, b and 3 more".
pub fn list_some<T: Display>(items: impl IntoIterator<Item = T>, max: usize) -> String {
    list_some_with(items, max, ", ", " ")
}

/// [`list_some`] with `separator` between the items, and `before_rest` before "and 3 more".
pub fn list_some_with<T: Display>(
    items: impl IntoIterator<Item = T>,
    max: usize,
    separator: &str,
    before_rest: &str,
) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(max).map(|item| item.to_string()).collect();
    let shown = shown.join(separator);
    match items.count() {
        0 => shown,
        rest => format!("{shown}{before_rest}and {rest} more"),
    }
}

/// `text` with its line feeds spelled `\n`, so that a name cannot pass for a line of output.
pub fn one_line(text: impl Display) -> String {
    text.to_string().replace('\n', r"\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_left_out_is_counted() {
        assert_eq!(list_some(1..=2, 2), "1, 2");
        assert_eq!(list_some(1..=5, 2), "1, 2 and 3 more");
        assert_eq!(list_some_with(1..=3, 2, "\n", "\n"), "1\n2\nand 1 more");
    }
}
