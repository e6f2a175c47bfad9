//! Values as a change or conflict shows them.

use crate::core::Json;

/// Replaces binary data by its size, so that the value can be printed or serialized.
pub(crate) fn describe_bytes(value: &mut Json) {
    value.for_each_bytes_mut(&mut |data| *data = data.view().as_bytes().map(|bytes| format!("{bytes:?}")).into());
}

/// A value as a [`Change`](crate::Change) prints it: on one line, and cut short if it is long.
pub fn brief(value: Option<&Json>) -> String {
    const MAX_CHARS: usize = 120;
    let Some(value) = value else { return "(none)".to_owned() };
    let text = value.view().to_text();
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_string(),
    }
}
