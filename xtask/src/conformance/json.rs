//! Reading the JSON that the command prints and saves.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde_json::Value;

/// The strings in a list of a `--json` reply, which must have that list.
pub(super) fn strings<'a>(reply: &'a Value, key: &str) -> Result<BTreeSet<&'a str>> {
    let items = reply[key].as_array().with_context(|| format!("the reply has no list {key}: {reply}"))?;
    Ok(items.iter().filter_map(Value::as_str).collect())
}

/// JSON without the white space between its tokens, which a save need not keep. All else keeps its spelling.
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
