//! Equality of JSON values: by meaning, and to the letter.

use std::collections::HashMap;

use super::{Json, JsonRef, Kind};

impl PartialEq for JsonRef<'_> {
    fn eq(&self, other: &JsonRef<'_>) -> bool {
        let (a, b) = (*self, *other);
        if a.text().is_some() && a.text() == b.text() {
            return true;
        }
        a.kind() == b.kind()
            && match a.kind() {
                Kind::Null => true,
                Kind::Bool => a.as_bool() == b.as_bool(),
                Kind::Number => equal_numbers(a, b),
                Kind::String => a.as_str() == b.as_str(),
                Kind::Bytes => a.as_bytes() == b.as_bytes(),
                Kind::Array => a.items().eq(b.items()),
                Kind::Object => equal_members(a, b),
            }
    }
}

impl Eq for JsonRef<'_> {}

impl PartialEq for Json {
    fn eq(&self, other: &Json) -> bool {
        self.view() == other.view()
    }
}

impl Eq for Json {}

/// Past 2^53 several integers round to one `f64`, so there the digits decide.
fn equal_numbers(a: JsonRef<'_>, b: JsonRef<'_>) -> bool {
    let digits = |number: JsonRef<'_>| {
        let mantissa: String = number.to_text().chars().take_while(|c| !matches!(c, 'e' | 'E')).collect();
        mantissa.replace(['.', '-'], "").trim_matches('0').to_owned()
    };
    let value = a.as_f64();
    value == b.as_f64() && (value.is_some_and(|value| value.abs() < (1_u64 << 53) as f64) || digits(a) == digits(b))
}

fn equal_members(a: JsonRef<'_>, b: JsonRef<'_>) -> bool {
    let (mut left, mut right) = (a.members().peekable(), b.members().peekable());
    // Keys mostly stand in one order, and that needs no map.
    while let (Some((left_key, left_value)), Some((right_key, right_value))) = (left.peek(), right.peek()) {
        if left_key != right_key {
            break;
        }
        if left_value != right_value {
            return false;
        }
        left.next();
        right.next();
    }
    let mut rest: HashMap<_, _> = right.collect();
    left.all(|(key, value)| rest.remove(&key) == Some(value)) && rest.is_empty()
}

impl JsonRef<'_> {
    /// Whether both would be written as the same text.
    pub fn is_identical(self, other: JsonRef<'_>) -> bool {
        match (self.text(), other.text()) {
            (Some(a), Some(b)) => std::ptr::eq(a, b) || a == b,
            _ => self.text_len() == other.text_len() && self.to_text() == other.to_text(),
        }
    }
}
