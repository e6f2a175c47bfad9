//! JSON for people to edit.
//!
//! Invariant: only whitespace is added to the compact text, so reading it back gives that text again. Whether a
//! container stands on one line depends on how many numbers it has and not on their digits, so changing a number
//! changes one line.

use std::convert::Infallible;
use std::io::{self, Write};

use super::skip::{end_of_scalar, end_of_string};
use super::types::{JsonRef, Kind, Node, View};

const MAX_ITEMS_ON_A_LINE: usize = 16;
const MAX_MEMBERS_ON_A_LINE: usize = 4;
/// How much text gathers before it is written.
const PIECE_BYTES: usize = 64 << 10;

impl JsonRef<'_> {
    /// The text indented by two spaces, with a final newline, and each vector or colour on one line.
    pub fn to_pretty(self) -> String {
        let mut text = String::with_capacity(self.text_len() * 2);
        let Ok(()) = print::<Infallible>(self, 0, &mut text, &mut |_| Ok(()));
        text + "\n"
    }

    /// Writes what [`to_pretty`](Self::to_pretty) gives. A long list that was opened is never in memory as a whole.
    pub fn write_pretty_to(self, out: &mut dyn Write) -> io::Result<()> {
        let mut text = String::new();
        print::<io::Error>(self, 0, &mut text, &mut |text| {
            if text.len() >= PIECE_BYTES {
                out.write_all(text.as_bytes())?;
                text.clear();
            }
            Ok(())
        })?;
        writeln!(out, "{text}")
    }
}

/// Adds `value`, whose line is `depth` levels in, to `out`. `drain` may take the text between two children.
fn print<E>(
    value: JsonRef<'_>,
    depth: usize,
    out: &mut String,
    drain: &mut dyn FnMut(&mut String) -> Result<(), E>,
) -> Result<(), E> {
    let is_container = |child: JsonRef<'_>| matches!(child.kind(), Kind::Array | Kind::Object);
    let mut print_child = |index: usize, key: Option<&str>, child: JsonRef<'_>, out: &mut String| {
        if index > 0 {
            out.push(',');
        }
        start_line(out, depth + 1);
        if let Some(key) = key {
            out.extend(["\"", key, "\": "]);
        }
        print(child, depth + 1, out, drain)?;
        drain(out)
    };
    match value.0 {
        View::Node(Node::Array(items)) if value.children().any(is_container) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                print_child(index, None, item.view(), out)?;
            }
            start_line(out, depth);
            out.push(']');
        }
        View::Node(Node::Object(object)) if value.children().any(is_container) => {
            out.push('{');
            for (index, (key, entry)) in object.0.iter().enumerate() {
                print_child(index, Some(&entry.spelling_of(key)), entry.value.view(), out)?;
            }
            start_line(out, depth);
            out.push('}');
        }
        _ => print_text(&value.to_text(), depth, out),
    }
    Ok(())
}

/// Copies compact `text`, up to each place where whitespace goes.
fn print_text(text: &str, mut depth: usize, out: &mut String) {
    let bytes = text.as_bytes();
    let mut copied = 0;
    let mut copy_up_to = |end: usize, out: &mut String| out.push_str(&text[std::mem::replace(&mut copied, end)..end]);
    let mut at = 0;
    let mut on_one_line = false;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at = end_of_string(bytes, at) - 1,
            b'{' | b'[' if matches!(bytes[at + 1], b'}' | b']') => at += 1,
            b'{' | b'[' | b',' | b':' => {
                copy_up_to(at + 1, out);
                if matches!(byte, b'{' | b'[') {
                    on_one_line = is_few_numbers(bytes, at);
                    depth += 1;
                }
                if byte != b':' && !on_one_line {
                    start_line(out, depth);
                } else if byte != b'[' {
                    out.push(' ');
                }
            }
            b'}' | b']' => {
                copy_up_to(at, out);
                depth -= 1;
                if !std::mem::take(&mut on_one_line) {
                    start_line(out, depth);
                } else if byte == b'}' {
                    out.push(' ');
                }
            }
            _ => at = end_of_scalar(bytes, at) - 1,
        }
        at += 1;
    }
    copy_up_to(text.len(), out);
}

#[inline]
fn start_line(out: &mut String, depth: usize) {
    const NEW_LINE: &str = "\n                                ";
    let width = 2 * depth;
    // Copying a fixed length and taking some of it back is quicker than copying a few bytes.
    out.push_str(NEW_LINE);
    match (NEW_LINE.len() - 1).checked_sub(width) {
        Some(excess) => out.truncate(out.len() - excess),
        None => out.extend(std::iter::repeat_n(' ', width + 1 - NEW_LINE.len())),
    }
}

/// Whether the container at `start` holds only numbers, and few enough for one line.
fn is_few_numbers(text: &[u8], start: usize) -> bool {
    let is_object = text[start] == b'{';
    let mut at = start;
    let max_values = if is_object { MAX_MEMBERS_ON_A_LINE } else { MAX_ITEMS_ON_A_LINE };
    for _ in 0..max_values {
        at = if is_object { end_of_string(text, at + 1) + 1 } else { at + 1 };
        if !matches!(text[at], b'-' | b'0'..=b'9') {
            return false;
        }
        at = end_of_scalar(text, at);
        if text[at] != b',' {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use crate::Json;

    fn open_all(json: &mut Json) {
        if let Some(items) = json.as_array_mut() {
            for item in items {
                open_all(item);
            }
        } else if let Some(members) = json.as_object_mut() {
            for (_, member) in members.iter_mut() {
                open_all(member);
            }
        }
    }

    #[test]
    fn an_opened_value_is_printed_and_written_as_its_text_is() {
        let item = r#"{"\u0061":[1,2],"b":{"x":1,"y":2},"c":[[],{},"s",[{"d":null}]],"e":["t",1]}"#;
        let text = format!("{}{}{}", "[".repeat(20), vec![item; 500].join(","), "]".repeat(20));
        let mut json: Json = text.parse().unwrap();
        let expected = json.view().to_pretty();
        assert!(expected.contains(&format!("\n{:42}\"b\": {{ \"x\": 1, \"y\": 2 }},\n", "")));

        open_all(&mut json);
        let mut written = Vec::new();
        json.view().write_pretty_to(&mut written).unwrap();
        assert!(json.view().to_pretty() == expected && written == expected.as_bytes());
    }
}
