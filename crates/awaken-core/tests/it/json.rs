use awaken_core::json::{self, has_unpaired_surrogate, parse_file};
use awaken_core::{Diagnostic, Json, Limits, Position, codes};
use proptest::prelude::*;

use crate::{parse, places};

#[test]
fn an_edit_keeps_the_spelling_of_everything_else() {
    let kept = r#""b":[117.63331139400017,1e-7,1e+21,0.000001,9007199254740993,-0,1E2],"10":"\ud83d\/","\u0032":{}"#;
    let mut json = parse(&format!(r#"{{{kept},"x":{{"y":1.50,"z":1}}}}"#));
    *json.pointer_mut("/x/z").unwrap() = 2.into();
    assert_eq!(json.to_string(), format!(r#"{{{kept},"x":{{"y":1.50,"z":2}}}}"#));
}

#[test]
fn new_numbers_are_spelled_as_javascript_spells_them() {
    let spelled =
        [1.0, -0.0, 0.000001, 1e-7, 1e21, 1e20, 0.1 + 0.2].map(|value| Json::number(value).unwrap().to_string());
    assert_eq!(spelled, ["1", "0", "0.000001", "1e-7", "1e+21", "100000000000000000000", "0.30000000000000004"]);
    assert_eq!(Json::number(f64::NAN).unwrap_err().kind(), codes::NOT_FINITE);
    assert_eq!(Json::from(u64::MAX).to_string(), "18446744073709551615");
}

#[test]
fn equality_ignores_order_and_spelling_but_not_digits() {
    assert_eq!(parse(r#"{"a":1.0,"b":["\u0041",1e21]}"#), parse(r#"{"b":["A",1000000000000000000000],"a":1}"#));
    assert_ne!(parse("9007199254740993"), parse("9007199254740992"));
    assert_ne!(parse(r#""\ud83d""#), parse(r#""\ud83e""#));
    assert_ne!(parse(r#"{"a":1}"#), parse(r#"{"a":1,"b":null}"#));
}

#[test]
fn an_unpaired_surrogate_survives_a_rust_string() {
    for text in [r#""\ud83d""#, r#""a\ude00\ud83d""#, r#""\udbf6\udc00""#] {
        let read = parse(text).as_str().unwrap().into_owned();
        assert!(has_unpaired_surrogate(&read));
        assert_eq!(Json::from(read).to_string(), text);
    }
    assert_eq!(parse(r#""\ud83d\ude00""#).as_str().unwrap(), "😀");
}

#[test]
fn of_duplicate_keys_the_last_counts() {
    let parsed = Json::parse_with(r#"{"o":[{"a":1,"b":2,"\u0061":3}]}"#, &Limits::default()).unwrap();
    assert_eq!(places(&parsed.diagnostics), ["duplicate-key /o/0/a"]);
    assert_eq!(parsed.value.pointer("/o/0/a").unwrap().as_i64(), Some(3));
    assert_eq!(parsed.value.pointer("/o/0").unwrap().members().count(), 2);
}

#[test]
fn a_duplicate_key_is_found_among_few_keys_or_many() {
    for count in [1, 2, 12, 13, 200] {
        let members: String = (0..count).map(|key| format!(r#""k{key}":0,"#)).collect();
        let found = |last| Json::parse_with(format!(r#"{{{members}"{last}":0}}"#), &Limits::default()).unwrap();
        assert_eq!(places(&found("k0").diagnostics), ["duplicate-key /k0"]);
        assert!(found("kx").diagnostics.is_empty());
    }
}

#[test]
fn common_mistakes_are_refused_by_name_and_place() {
    let cases: [(&[u8], &str, usize, usize); 10] = [
        (b"{\n  // why\n}", "comment", 2, 3),
        (b"{\r\n\"a\": 1,\r\n}", "trailing comma", 2, 7),
        (b"[1,\r2,]", "trailing comma", 2, 2),
        ("{“a”: 1}".as_bytes(), "curly quote", 1, 2),
        (b"{\n<<<<<<< HEAD\n", "conflict marker", 2, 1),
        (b"{\"a\":\n\"caf\xe9\"}", "non-UTF-8", 2, 5),
        (b"{\"a\": [1", "cut short", 1, 9),
        (b"[tr", "cut short", 1, 4),
        (b"[NaN]", "NaN", 1, 2),
        (b"[\"C:\\art\"]", "backslash", 1, 6),
    ];
    for (file, words, line, column) in cases {
        let error = parse_file(file, &Limits::default()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.diagnostic().position, Some(Position::Text { line, column }), "{error}");
    }
    assert_eq!(parse_file(b" \n", &Limits::default()).unwrap_err().kind(), codes::EMPTY_FILE);
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    assert_eq!(parse_file(pointer, &Limits::default()).unwrap_err().kind(), codes::LFS_POINTER);
}

#[test]
fn files_may_have_a_byte_order_mark_or_be_utf16() {
    let units = || "\u{feff}{\r\n\t\"é\": \"🏁\"\r\n}".encode_utf16();
    let utf8 = String::from_utf16(&units().collect::<Vec<_>>()).unwrap().into_bytes();
    for file in [utf8, units().flat_map(u16::to_le_bytes).collect(), units().flat_map(u16::to_be_bytes).collect()] {
        assert_eq!(parse_file(&file, &Limits::default()).unwrap().value.to_string(), r#"{"é":"🏁"}"#);
    }
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert!(!parse(&nested(256)).view().nests_deeper_than(256));
    assert!(Json::array([parse(&nested(256))]).view().nests_deeper_than(256));
    assert!(nested(1_000_000).parse::<Json>().unwrap_err().to_string().contains("json_depth of 256"));
}

#[test]
fn pretty_text_keeps_vectors_on_one_line() {
    let pretty = parse(r#"{"p":{"x":1,"y":-2.50},"c":[1,0],"e":{},"l":[{"s":"{,"},[]]}"#).view().to_pretty();
    let expected = "{\n  \"p\": { \"x\": 1, \"y\": -2.50 },\n  \"c\": [1, 0],\n  \"e\": {},\n  \"l\": [\n    {\n      \"s\": \"{,\"\n    },\n    []\n  ]\n}\n";
    assert_eq!(pretty, expected);
}

#[test]
fn a_pointer_finds_its_line() {
    let mut found = ["/a/1/b", "/a/1/absent"].map(|pointer| Diagnostic::error(codes::WRONG_TYPE, "").at(pointer));
    json::locate(b"{\n \"a\": [ \" \",\n  { \"b\":  7 } ] }", &mut found);
    let at = |line, column| Some(Position::Text { line, column });
    assert_eq!(found.map(|found| found.position), [at(3, 11), at(3, 3)]);
}

pub(crate) fn any_value() -> impl Strategy<Value = serde_json::Value> {
    let leaf = prop_oneof![
        any::<Option<bool>>().prop_map(Into::into),
        any::<i64>().prop_map(Into::into),
        (-1e9..1e9_f64)
            .prop_filter("a whole number is read as an integer", |it| it.fract() != 0.0)
            .prop_map(Into::into),
        r#"[\[\]{}",:\\ a-z\n\x01é😀]{0,400}"#.prop_map(Into::into),
    ];
    leaf.prop_recursive(4, 64, 8, |inner| {
        let members = prop::collection::vec((r#"[a"\\/~]{0,3}"#, inner.clone()), 0..8);
        prop_oneof![prop::collection::vec(inner, 0..20).prop_map(Into::into), members.prop_map(FromIterator::from_iter)]
    })
}

proptest! {
    #[test]
    fn we_read_and_write_what_serde_json_does(value in any_value()) {
        let json = parse(&serde_json::to_string_pretty(&value).unwrap());
        prop_assert_eq!(json.to_string(), value.to_string());
        prop_assert_eq!(&json.view().to_value(), &value);
        prop_assert_eq!(parse(&json.view().to_pretty()).to_string(), json.to_string());
        prop_assert_eq!(parse(&Json::from(value).to_string()), json);
    }
}

#[test]
fn a_pointer_without_its_slash_names_nothing() {
    let mut json = parse(r#"{"a":{"b":1},"b":2}"#);
    for text in ["a", "a/b"] {
        assert!(json.pointer(text).is_none() && json.pointer_mut(text).is_none(), "{text}");
    }
    assert_eq!(json.pointer(""), Some(json.view()));
}

#[test]
fn shared_bytes_read_as_a_file_does() {
    let utf16: Vec<u8> = "\u{feff}[\"é\"]".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [r#"{"é": [1.50]}"#.as_bytes(), b"\xef\xbb\xbf[1]", &utf16, b"[\"\xff\"]", b"[1,]"] {
        let text = |read: awaken_core::Result<awaken_core::Outcome<Json>>| {
            read.map(|it| it.value.to_string()).map_err(|error| error.kind())
        };
        assert_eq!(
            text(Json::parse_shared(&file.into(), &Limits::default())),
            text(parse_file(file, &Limits::default()))
        );
    }
}

#[test]
fn every_writer_agrees_on_the_base64_of_bytes() {
    for length in [0, 1, 2, 3, 100_000] {
        let json = Json::array([awaken_core::Bytes::from(vec![0; length])]);
        let padding = ["", "AA==", "AAA="][length % 3];
        let expected = format!(r#"["{}{padding}"]"#, "AAAA".repeat(length / 3));
        let mut written = Vec::new();
        json.view().write_to(&mut written).unwrap();
        assert_eq!(written, expected.as_bytes());
        assert_eq!(json.to_string(), expected);
        assert_eq!(json.view().text_len(), expected.len());
    }
}

#[test]
fn a_value_keeps_every_integer_of_64_bits() {
    assert_eq!(Json::from(u64::MAX).view().to_value(), u64::MAX);
}
