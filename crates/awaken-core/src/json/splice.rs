//! Changing a value that is still text by copying the text around the change, which is quicker than opening it.

use std::sync::Arc;

use super::source::Source;
use super::types::{Json, JsonRef, Kind, Node, View};

/// Room for the new values to be longer than the old.
const SLACK: usize = 96;

impl<'a> JsonRef<'a> {
    /// This value with each of `parts`, which are views into it, replaced by the value beside it.
    ///
    /// `None` where it must be opened instead: it is not text, it may have duplicate keys to settle, or the parts are
    /// not in the order of the text.
    pub(crate) fn spliced(self, parts: impl IntoIterator<Item = (JsonRef<'a>, JsonRef<'a>)>) -> Option<Json> {
        let View::Text { source, start, end } = self.0 else { return None };
        if source.has_duplicate_keys {
            return None;
        }
        let mut text = String::with_capacity(end - start.offset + SLACK);
        let mut copied = start.offset;
        for (part, new) in parts {
            let View::Text { start, end, .. } = part.0 else { return None };
            text.push_str(source.text.get(copied..start.offset)?);
            new.append_to(&mut text);
            copied = end;
        }
        text.push_str(source.text.get(copied..end)?);
        Json::parse_any_depth(text).ok()
    }

    /// [`spliced`](Self::spliced) for one part. A scalar in place of a scalar needs no parsing.
    pub(crate) fn spliced_once(self, part: JsonRef<'a>, new: JsonRef<'a>) -> Option<Json> {
        let is_scalar = |json: JsonRef<'_>| !matches!(json.kind(), Kind::Array | Kind::Object);
        if let View::Text { source, start, end } = self.0
            && let View::Text { source: of_part, start: old, end: old_end } = part.0
            && Arc::ptr_eq(source, of_part)
            && !source.has_duplicate_keys
            && is_scalar(part)
            && is_scalar(new)
        {
            return source.with_scalar(start, end, old.offset..old_end, &new.to_text()).map(Json::of_source);
        }
        self.spliced([(part, new)])
    }
}

/// A list of `items` that is one piece of text if each is, which takes half the memory of many small pieces.
pub fn packed_list(items: Vec<Json>) -> Json {
    fn whole_source(item: &Json) -> Option<&Source> {
        match &item.0 {
            Node::Text(source, start, end) if start.offset == 0 && *end == source.text.len() => Some(source),
            _ => None,
        }
    }
    let sources: Option<Vec<&Source>> = items.iter().map(whole_source).collect();
    sources.and_then(|sources| Source::list_of(&sources)).map_or_else(|| items.into(), Json::of_source)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced(json: &Json, pointers: [&str; 2]) -> Option<String> {
        let new = ["é\n".into(), Json::array([true])];
        let parts = pointers.map(|pointer| json.pointer(pointer).unwrap());
        json.view().spliced(parts.into_iter().zip(new.iter().map(Json::view))).map(|json| json.to_string())
    }

    #[test]
    fn everything_beside_the_parts_keeps_its_spelling() {
        let outer: Json = r#"[0,{"\u0061":1,"n":1.50,"in":{"b":{"x":[]},"s":"\/"}},2]"#.parse().unwrap();
        let spliced = replaced(&outer.pointer("/1").unwrap().to_json(), ["/a", "/in/b"]);
        assert_eq!(spliced.unwrap(), r#"{"\u0061":"é\n","n":1.50,"in":{"b":[true],"s":"\/"}}"#);
    }

    #[test]
    fn a_spliced_scalar_reads_as_if_it_had_been_parsed() {
        let outer: Json = r#"[[0],{"a":[[],1],"in":{"b":{"x":[]},"s":"text"},"z":[{"k":null}]},[2]]"#.parse().unwrap();
        let json = outer.pointer("/1").unwrap();
        for pointer in ["/a/1", "/in/s", "/z/0/k"] {
            for new in [Json::from(7), "a longer }] text".into()] {
                let part = json.pointer(pointer).unwrap();
                let spliced = json.spliced_once(part, new.view()).unwrap();
                let parsed = json.spliced([(part, new.view())]).unwrap();
                assert_eq!(spliced.to_string(), parsed.to_string());
                assert_eq!(spliced.view().to_value(), parsed.view().to_value());
            }
        }
    }

    #[test]
    fn a_packed_list_reads_as_if_it_had_been_parsed() {
        for items in [&[][..], &["1"], &[r#"{"a":[{}],"b":2}"#, r#""]""#, "[[],[3]]"]] {
            let packed = packed_list(items.iter().map(|item| item.parse().unwrap()).collect());
            let parsed: Json = format!("[{}]", items.join(",")).parse().unwrap();
            assert_eq!(packed.view().text(), parsed.view().text());
            assert_eq!(packed.view().to_value(), parsed.view().to_value());
        }
    }

    #[test]
    fn a_key_is_found_however_it_is_spelled() {
        let json: Json = r#"{"ab":0,"\u0061":1,"\\n":2,"\n":3,"":4}"#.parse().unwrap();
        let found = ["a", "\\n", "\n", "", "a\"", "b"].map(|key| json.get(key).and_then(JsonRef::as_i64));
        assert_eq!(found, [Some(1), Some(2), Some(3), Some(4), None, None]);
    }

    #[test]
    fn what_must_be_opened_is_declined() {
        let mut json: Json = r#"{"a":1,"b":2}"#.parse().unwrap();
        assert_eq!(replaced(&json, ["/b", "/a"]), None);
        json.set("c", 3);
        assert_eq!(replaced(&json, ["/a", "/b"]), None);
        assert_eq!(replaced(&r#"{"a":0,"a":1,"b":2}"#.parse().unwrap(), ["/a", "/b"]), None);
    }
}
