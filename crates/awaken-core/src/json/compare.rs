//! Equality of JSON values: by meaning, and to the letter.

use std::collections::HashMap;

use super::types::{Json, JsonRef, Kind};

impl PartialEq for JsonRef<'_> {
    fn eq(&self, other: &JsonRef<'_>) -> bool {
        if self.text().is_some() && self.text() == other.text() {
            return true;
        }
        if self.kind() != other.kind() {
            return false;
        }
        match self.kind() {
            Kind::Null => true,
            Kind::Bool => self.as_bool() == other.as_bool(),
            Kind::Number => equal_numbers(*self, *other),
            Kind::String => self.as_str() == other.as_str(),
            Kind::Bytes => self.as_bytes() == other.as_bytes(),
            Kind::Array => self.items().eq(other.items()),
            Kind::Object => equal_members(*self, *other),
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
    let value = a.as_f64();
    if value != b.as_f64() {
        return false;
    }
    let is_exact = value.is_some_and(|value| value.abs() < (1_u64 << 53) as f64);
    is_exact || significant_digits(a) == significant_digits(b)
}

fn significant_digits(number: JsonRef<'_>) -> String {
    let mantissa: String = number.to_text().chars().take_while(|c| !matches!(c, 'e' | 'E')).collect();
    mantissa.replace(['.', '-'], "").trim_matches('0').to_owned()
}

fn equal_members(a: JsonRef<'_>, b: JsonRef<'_>) -> bool {
    let mut left = a.members().peekable();
    let mut right = b.members().peekable();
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
    for (key, value) in left {
        if rest.remove(&key) != Some(value) {
            return false;
        }
    }
    rest.is_empty()
}

impl JsonRef<'_> {
    /// Whether both would be written as the same text.
    pub fn is_identical(self, other: JsonRef<'_>) -> bool {
        match (self.text(), other.text()) {
            (Some(a), Some(b)) => std::ptr::eq(a, b) || a == b,
            (Some(text), None) => other.is_written_as(text),
            (None, Some(text)) => self.is_written_as(text),
            (None, None) => self.text_len() == other.text_len() && self.to_text() == other.to_text(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opened_value_is_identical_only_to_its_own_text() {
        for (opened, text, expected) in [
            (Json::array([1, 2]), "[1,2]", true),
            (Json::array([1, 2]), "[1,3]", false),
            (Json::from(1), "1.0", false),
            (Json::from(12), "1", false),
            (crate::Bytes::from(b"hi".to_vec()).into(), r#""aGk=""#, true),
        ] {
            let text: Json = text.parse().unwrap();
            assert_eq!(opened.view().is_identical(text.view()), expected, "{text}");
            assert_eq!(text.view().is_identical(opened.view()), expected, "{text}");
        }
    }
}
