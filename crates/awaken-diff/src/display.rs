//! Values as a change or conflict shows them.

use crate::core::Json;

const MAX_CHARS: usize = 120;
/// Before the first difference.
const CONTEXT_CHARS: usize = 20;

/// Replaces binary data by its size, so that the value can be printed or serialized.
pub(crate) fn describe_bytes(value: &mut Json) {
    value.for_each_bytes_mut(&mut |data| *data = data.view().as_bytes().map(|bytes| format!("{bytes:?}")).into());
}

/// A value as a [`Change`](crate::Change) prints it: on one line, and cut short if it is long.
pub fn brief(value: Option<&Json>) -> String {
    cut(&text_of(value), 0)
}

/// [`brief`] of two versions of a value. If they differ only far from their start, both are shown from there.
pub fn brief_pair(values: [Option<&Json>; 2]) -> [String; 2] {
    let [one, other] = values.map(text_of);
    let same = one.chars().zip(other.chars()).take_while(|(one, other)| one == other).count();
    let is_cut = [&one, &other].iter().any(|text| text.chars().nth(MAX_CHARS).is_some());
    let is_late = is_cut && one != other && same + CONTEXT_CHARS > MAX_CHARS;
    [one, other].map(|text| cut(&text, if is_late { same - CONTEXT_CHARS } else { 0 }))
}

fn text_of(value: Option<&Json>) -> String {
    value.map_or("(none)".to_owned(), |value| value.view().to_text().to_string())
}

fn cut(text: &str, skipped: usize) -> String {
    let mut rest = text.chars().skip(skipped);
    let shown: String = rest.by_ref().take(MAX_CHARS).collect();
    format!("{}{shown}{}", if skipped > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" })
}
