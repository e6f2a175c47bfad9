//! Changing a value that is still text by copying the text around the change, which is quicker than opening it.

use std::ops::Range;
use std::sync::Arc;

use super::source::{Edit, Mark, Piece, Source};
use super::string::escape;
use super::types::{Json, JsonRef, Kind, Node, View};

impl<'a> JsonRef<'a> {
    /// This value with each of `parts`, which are views into it, replaced by the value beside it.
    ///
    /// `None` where it must be opened instead: it is not text, it may have duplicate keys to settle, a new value holds
    /// bytes, or the parts are not in the order of the text.
    pub(crate) fn spliced(self, parts: impl IntoIterator<Item = (JsonRef<'a>, JsonRef<'a>)>) -> Option<Json> {
        let (source, start) = self.editable()?;
        let parts = parts.into_iter().map(|(part, new)| Some((part.range_in(source)?, as_text(new)?)));
        let parts: Vec<(Range<Mark>, Json)> = parts.collect::<Option<_>>()?;
        let edits: Vec<Edit<'_>> = parts.iter().map(|(range, new)| Edit::replacing(range.clone(), new)).collect();
        source.edited(start, &edits).map(Json::of_source)
    }

    /// This value with one more member in `object`, which is a view into it and lacks `key`. The member goes before
    /// the one called `next`, or else last. `None` as for [`spliced`](Self::spliced).
    pub(crate) fn with_member(
        self,
        object: JsonRef<'a>,
        key: &str,
        new: JsonRef<'a>,
        next: Option<&str>,
    ) -> Option<Json> {
        let (source, start) = self.editable()?;
        let inside = object.range_in(source).filter(|_| object.kind() == Kind::Object)?;
        let previous = object.members().take_while(|(name, _)| Some(&**name) != next).last();
        let (at, comma, after) = match previous {
            Some((_, value)) => (value.range_in(source)?.end, ",", ""),
            None => {
                let first = Mark { offset: inside.start.offset + 1, containers: inside.start.containers + 1 };
                (first, "", if object.members().next().is_some() { "," } else { "" })
            }
        };
        let before = &[comma, "\"", &escape(key), "\":"].concat();
        source.edited(start, &[Edit { before, after, ..Edit::replacing(at..at, &as_text(new)?) }]).map(Json::of_source)
    }

    fn editable(self) -> Option<(&'a Arc<Source>, Mark)> {
        let View::Text { source, start, .. } = self.0 else { return None };
        (!source.has_duplicate_keys).then_some((source, start))
    }

    /// Where it is, if it is a view into `whole`.
    pub(super) fn range_in(self, whole: &Arc<Source>) -> Option<Range<Mark>> {
        let View::Text { source, start, .. } = self.0 else { return None };
        Arc::ptr_eq(source, whole).then(|| start..source.after_value(start))
    }
}

impl<'a> Edit<'a> {
    /// `new` is a scalar, or is text.
    fn replacing(range: Range<Mark>, new: &'a Json) -> Edit<'a> {
        let value = match &new.0 {
            Node::Text(source, start, _) if matches!(new.kind(), Kind::Array | Kind::Object) => {
                Piece::Of(source, *start)
            }
            _ => Piece::Scalar(new.view().to_text()),
        };
        Edit { range, before: "", value, after: "" }
    }
}

/// A container as one piece of text, and a scalar as it is.
fn as_text(json: JsonRef<'_>) -> Option<Json> {
    match json.kind() {
        _ if json.holds_bytes() => None,
        Kind::Array | Kind::Object => Some(json.to_json().compacted()).filter(|json| json.view().text().is_some()),
        _ => Some(json.to_json()),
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

    #[track_caller]
    fn assert_reads_as(found: Option<Json>, expected: &Json) {
        let found = found.unwrap();
        assert_eq!(found.to_string(), expected.to_string());
        assert_eq!(found.view().to_value(), expected.view().to_value());
    }

    fn samples() -> (Json, [Json; 5]) {
        let outer: Json =
            r#"[[0],{"a":[[],1],"in":{"b":{"x":[]},"e":{},"s":"text"},"z":[{"k":null}]},[2]]"#.parse().unwrap();
        let part = outer.pointer("/1/in").unwrap().to_json();
        let opened = Json::array([Json::array([1]), Json::object([("k", Json::NULL)])]);
        (
            outer.pointer("/1").unwrap().to_json(),
            [7.into(), "a longer }] text".into(), "[]".parse().unwrap(), opened, part],
        )
    }

    #[test]
    fn spliced_parts_read_as_if_they_had_been_set() {
        let (json, values) = samples();
        for pointers in [["/a", "/in/b"], ["/a/0", "/a/1"], ["/a/1", "/z/0/k"], ["/in/b/x", "/in/e"], ["/in/s", "/z"]] {
            for first in &values {
                for second in &values {
                    let mut expected = json.clone();
                    let mut parts = Vec::new();
                    for (pointer, new) in pointers.into_iter().zip([first, second]) {
                        *expected.pointer_mut(pointer).unwrap() = new.clone();
                        parts.push((json.pointer(pointer).unwrap(), new.view()));
                    }
                    assert_reads_as(json.view().spliced(parts), &expected);
                }
            }
        }
    }

    #[test]
    fn a_spliced_member_reads_as_if_it_had_been_inserted() {
        let (json, values) = samples();
        for (pointer, next, position) in [("", None, 3), ("", Some("a"), 0), ("/in", Some("e"), 1), ("/in/e", None, 0)]
        {
            for new in &values {
                let mut expected = json.clone();
                expected.pointer_mut(pointer).unwrap().as_object_mut().unwrap().insert_at(position, "n\"", new.clone());
                let object = json.pointer(pointer).unwrap();
                assert_reads_as(json.view().with_member(object, "n\"", new.view(), next), &expected);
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
