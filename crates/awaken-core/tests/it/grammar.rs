//! The hand-written JSON scanner against `serde_json`, on new random texts in each run.

use awaken_core::Json;
use awaken_core::json::has_unpaired_surrogate;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;
use serde_json::value::RawValue;

/// Tokens, parts of tokens, and what people write in their place.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "[", "]", "{", "}", ",", ":", "\"", "\"a\"", "\"a\":", "[]", "{}", "true", "false", "null", "nul", "True", "NaN",
    " ", "\n", "\r", "\t", "\u{c}", "\u{a0}", "\0", "\u{1f}", "\u{7f}", "é", "😀", "'", "/", "//",
    "0", "1", "9", "12345678", "-", "+", ".", "e", "E", "\\", "\\\\", "\\n", "\\x", "\\u", "\\u00e9", "\\uD83d", "g",
];

/// Strings and numbers of many lengths, because the scanner reads eight bytes at a time.
const STRING: &str = r#""([a-c é😀,:\]}]|\\["\\/bfnrt]|\\u00[0-9a-fA-F]{2}|\\ud83d\\uDE00){0,20}""#;
const NUMBER: &str = r"-?(0|[1-9][0-9]{0,20})(\.[0-9]{1,12})?([eE][-+]?[0-9]{1,2})?";

fn valid_text() -> impl Strategy<Value = String> {
    let regex = |pattern| proptest::string::string_regex(pattern).unwrap();
    let scalar = prop_oneof![regex(STRING), regex(NUMBER), regex("true|false|null")];
    scalar.prop_recursive(5, 40, 6, |value| {
        let space = || select(&["", "", "", " ", "\r\n\t"][..]);
        let key = select(&[r#""a""#, r#""\u0061""#, r#""""#, r#""a longer key""#][..]);
        let item = (space(), value, space()).prop_map(|(before, value, after)| format!("{before}{value}{after}"));
        let member = (key, space(), item.clone()).prop_map(|(key, space, item)| format!("{key}{space}:{item}"));
        prop_oneof![
            prop::collection::vec(item, 0..6).prop_map(|items| format!("[{}]", items.join(","))),
            prop::collection::vec(member, 0..6).prop_map(|members| format!("{{{}}}", members.join(","))),
        ]
    })
}

/// Replaces `removed` characters with a fragment, or with nothing.
fn mutate(text: &mut String, at: Index, removed: usize, inserted: Option<&str>) {
    let start = text.floor_char_boundary(at.index(text.len() + 1));
    let length: usize = text[start..].chars().take(removed).map(char::len_utf8).sum();
    text.replace_range(start..start + length, inserted.unwrap_or(""));
}

/// A valid text, and copies of it with one or two mutations each.
fn mutated_texts() -> impl Strategy<Value = Vec<String>> {
    let mutation = (any::<Index>(), 0..3_usize, prop::option::of(select(FRAGMENTS)));
    let copies = prop::collection::vec(prop::collection::vec(mutation, 1..3), 20);
    (valid_text(), copies).prop_map(|(valid, copies)| {
        let mut texts = Vec::new();
        for mutations in copies {
            let mut text = valid.clone();
            for (at, removed, inserted) in mutations {
                mutate(&mut text, at, removed, inserted);
            }
            texts.push(text);
        }
        texts.push(valid);
        texts
    })
}

/// Whether both parsers accept `text`. Panics unless they agree on that, and on its value.
fn is_accepted(text: &str) -> bool {
    let ours = text.parse::<Json>();
    // A `RawValue` is only checked, so it may hold an unpaired surrogate or 1e999, as ours may.
    assert_eq!(ours.is_ok(), serde_json::from_str::<&RawValue>(text).is_ok(), "{text:?}: {ours:?}");
    let Ok(ours) = ours else { return false };
    if let Ok(theirs) = serde_json::from_str::<Value>(text)
        && !has_unpaired_surrogate(&theirs.to_string())
    {
        assert_eq!(Json::from(ours.view().to_value()), Json::from(theirs), "{text:?}");
    }
    true
}

/// The floor keeps the test from passing on texts that are nearly all valid, or all invalid.
fn compare(batches: usize, texts: impl Strategy<Value = Vec<String>>, floor: usize) {
    let mut runner = TestRunner::default();
    let mut accepted = 0;
    let mut refused = 0;
    for _ in 0..batches {
        for text in texts.new_tree(&mut runner).unwrap().current() {
            if is_accepted(&text) {
                accepted += 1;
            } else {
                refused += 1;
            }
        }
    }
    assert!(accepted >= floor && refused >= floor, "{accepted} accepted and {refused} refused");
}

#[test]
fn mutated_documents_are_read_as_serde_json_reads_them() {
    compare(1000, mutated_texts(), 3000);
}

#[test]
fn every_prefix_of_a_document_is_read_as_serde_json_reads_it() {
    let prefixes = |text: String| (0..=text.len()).filter_map(|end| text.get(..end).map(String::from)).collect();
    compare(200, valid_text().prop_map(prefixes), 200);
}

#[test]
fn runs_of_fragments_are_read_as_serde_json_reads_them() {
    let in_contexts = |fragments: Vec<&str>| {
        let text = fragments.concat();
        vec![format!("[{text}]"), format!("{{{text}}}"), format!("\"{text}\""), format!("1{text}"), text]
    };
    compare(5000, prop::collection::vec(select(FRAGMENTS), 0..8).prop_map(in_contexts), 2000);
}
