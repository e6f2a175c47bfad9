//! JSON as text, for checks that a number or an escape keeps its spelling.

/// JSON without the white space between its tokens, which a save need not keep.
pub(super) fn compact(json: &str) -> String {
    let mut compact = String::new();
    let mut is_in_string = false;
    let mut is_escaped = false;
    for character in json.chars() {
        if character == '"' && !is_escaped {
            is_in_string = !is_in_string;
        }
        is_escaped = character == '\\' && !is_escaped;
        if is_in_string || !character.is_ascii_whitespace() {
            compact.push(character);
        }
    }
    compact
}
