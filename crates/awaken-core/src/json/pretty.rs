//! JSON for people to edit.
//!
//! Invariant: only whitespace is added to the compact text, so reading it back gives that text again. Whether a
//! container stands on one line depends on how many numbers it has and not on their digits, so changing a number
//! changes one line.

use super::skip::{end_of_scalar, end_of_string};
use super::types::JsonRef;

const MAX_ITEMS_ON_A_LINE: usize = 16;
const MAX_MEMBERS_ON_A_LINE: usize = 4;

impl JsonRef<'_> {
    /// The text indented by two spaces, with a final newline, and each vector or colour on one line.
    pub fn to_pretty(self) -> String {
        let text = self.to_text();
        let bytes = text.as_bytes();
        let mut out = String::with_capacity(text.len() * 2);
        let mut at = 0;
        let mut depth = 0;
        let mut on_one_line = false;
        while let Some(&byte) = bytes.get(at) {
            let end = match byte {
                b'"' => end_of_string(bytes, at),
                b'{' | b'[' if matches!(bytes[at + 1], b'}' | b']') => at + 2,
                b'{' | b'[' | b'}' | b']' | b',' | b':' => at + 1,
                _ => end_of_scalar(bytes, at),
            };
            let token = &text[at..end];
            match token {
                "}" | "]" if on_one_line => {
                    if token == "}" {
                        out.push(' ');
                    }
                    on_one_line = false;
                }
                "}" | "]" => {
                    depth -= 1;
                    start_line(&mut out, depth);
                }
                _ => {}
            }
            out.push_str(token);
            match token {
                "{" | "[" if is_few_numbers(bytes, at) => {
                    if token == "{" {
                        out.push(' ');
                    }
                    on_one_line = true;
                }
                "{" | "[" => {
                    depth += 1;
                    start_line(&mut out, depth);
                }
                "," if !on_one_line => start_line(&mut out, depth),
                "," | ":" => out.push(' '),
                _ => {}
            }
            at = end;
        }
        out.push('\n');
        out
    }
}

fn start_line(out: &mut String, depth: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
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
