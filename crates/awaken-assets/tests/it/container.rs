use awaken_assets::core::{Bytes, Context, Json, Position, codes as core_codes};
use awaken_assets::records::Sound;
use awaken_assets::{ProjectBundle, codes, decode_project, decode_project_with, encode_project};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{container, project, testdata};

fn open(json: &str, blob: &[u8]) -> ProjectBundle {
    decode_project(container(15, json, blob)).unwrap()
}

fn span(project: &ProjectBundle, pointer: &str) -> Option<Vec<u8>> {
    project.as_json().pointer(pointer).unwrap().as_bytes().map(|bytes| bytes.to_vec())
}

fn reopened(project: &ProjectBundle) -> ProjectBundle {
    decode_project(encode_project(project).unwrap()).unwrap()
}

fn sound(bytes: &[u8]) -> Sound {
    Sound { data: bytes.into(), ..Default::default() }
}

#[test]
fn the_layout_is_header_json_padding_and_aligned_spans() {
    let mut written = ProjectBundle::new();
    written.set_setting("x", Json::array([Bytes::from(&b"hello"[..]), Bytes::from(&b"!"[..])]));
    let expected = b"AWKN\x0f\0\0\0\x13\0\0\0{\"x\":[[0,5],[8,1]]}\0hello\0\0\0!\0\0\0";
    assert_eq!(encode_project(&written).unwrap(), expected);
}

#[test]
fn other_writers_habits_are_read() {
    let json = r#"{"sounds":[{"id":"a","data":[4,2]},{"id":"b","data":[0,3]},{"id":"c","data":[4,2]},{"id":"d","data":[8,0]}]}"#;
    for magic in [b"AWKN", b"NKWA", b"FRGE", b"EGRF"] {
        let mut file = container(15, &format!("{json}\0\0\0\0"), b"bbb\0aa");
        file[..4].copy_from_slice(magic);
        let read = reopened(&decode_project(file).unwrap());
        let data: Vec<_> = read.iter::<Sound>().map(|sound| sound.unwrap().1.data.to_vec()).collect();
        assert_eq!(data, [&b"aa"[..], b"bbb", b"aa", b""]);
        assert!(read.as_json().pointer("/sounds/0/id").is_some(), "a list stays a list");
    }
}

#[test]
fn unknown_pairs_are_spans_only_if_they_tile_or_share() {
    let json = r#"{"x":{"size":[64,64],"range":[0,80],"own":[4,6],"shared":[12,2]},"sounds":{"a":{"data":[0,4]},"b":{"data":[12,2]}}}"#;
    let saved = reopened(&open(json, b"aaaaxxxxxx\0\0bb"));
    let spans = ["size", "range", "own", "shared"].map(|key| span(&saved, &format!("/x/{key}")));
    assert_eq!(spans, [None, None, Some(b"xxxxxx".to_vec()), Some(b"bb".to_vec())]);
    assert_eq!(saved.as_json().pointer("/x/range").unwrap().to_string(), "[0,80]");
}

#[test]
fn a_span_of_zeros_is_a_span() {
    let read = open(r#"{"x":[0,4],"y":[4,8],"sounds":{"a":{"data":[12,1]}}}"#, b"\0\0\0\0\0\0\0\0\0\0\0\0a");
    assert_eq!((span(&read, "/x"), span(&read, "/y")), (Some(vec![0; 4]), Some(vec![0; 8])));
}

#[test]
fn an_ambiguous_blob_is_pinned_and_no_old_byte_moves() {
    let in_scene = r#""scene":{"version":4,"entities":[{"id":0,"components":{"Baked":{"at":[0,8]}}}]}"#;
    for (unknown, listed) in [
        (r#""x":[0,8],"y":[0,4],"z":[4,4]"#.to_owned(), "/y = [0,4]"),
        (r#""x":[0,8],"y":[0,8]"#.to_owned(), "/y = [0,8]"),
        (format!(r#""x":[0,8],{in_scene}"#), "/Baked/at = [0,8]"),
        (in_scene.to_owned(), "bytes 0 to 8"),
    ] {
        let mut pinned = open(&format!(r#"{{"sounds":{{"a":{{"data":[8,2]}}}},{unknown}}}"#), b"12345678aa");
        assert!(pinned.pinned().unwrap().message.contains(listed), "{:?}", pinned.pinned());
        pinned.insert("b", &sound(b"new")).unwrap();
        let saved = encode_project(&pinned).unwrap();
        assert!(saved.ends_with(b"12345678aa\0\0new\0"));
        let again = decode_project(saved.clone()).unwrap();
        assert!(again.as_json().to_string().ends_with(&format!("{unknown}}}")));
        assert_eq!(encode_project(&again).unwrap(), saved);
    }
}

#[test]
fn an_edit_does_not_unpin_a_blob() {
    let mut pinned = open(r#"{"sounds":{"a":{"data":[0,8]}},"range":[0,8]}"#, b"12345678");
    assert_eq!(pinned.pinned().unwrap().code, codes::PINNED_BLOB);
    pinned.remove::<Sound>("a");
    assert_eq!(span(&reopened(&pinned), "/range"), None);
}

#[test]
fn the_writer_keeps_a_span_from_equalling_data() {
    let mut written = project(r#"{"range":[0,8]}"#);
    written.insert("a", &sound(b"12345678")).unwrap();
    assert!(encode_project(&written).unwrap().ends_with(b"\x00\x00\x00\x0012345678"));
    let read = reopened(&written);
    assert!(read.pinned().is_none());
    assert_eq!(read.as_json(), written.as_json());
}

#[test]
fn bad_spans_are_refused_with_their_place() {
    for pair in ["[2,1]", "[0,5]", "[-4,4]", "[0.5,1]", "[1e300,1]", "[4,9223372036854775807]"] {
        let error =
            decode_project(container(15, &format!(r#"{{"sounds":{{"a":{{"data":{pair}}}}}}}"#), b"1234")).unwrap_err();
        assert_eq!((error.kind(), error.diagnostic().pointer.as_str()), (codes::BAD_SPAN, "/sounds/a/data"), "{pair}");
    }
}

#[test]
fn a_project_cut_short_says_so() {
    for name in ["demo.awaken", "projects/unfamiliar-v15.awaken"] {
        let file = Bytes::from(std::fs::read(testdata(name)).unwrap());
        let json_end = 12 + u32::from_le_bytes(file[8..12].try_into().unwrap()) as usize;
        // Up to three bytes at the end are padding.
        for length in (0..json_end).chain((json_end..file.len() - 3).rev().step_by(97)) {
            let error = decode_project(file.slice(0..length).unwrap()).expect_err(&format!("{name} at {length}"));
            assert!(error.to_string().contains("cut short"), "{name} at {length}: {error}");
        }
    }
}

#[test]
fn many_records_cannot_share_one_span_without_end() {
    let records: Vec<String> = (0..20).map(|index| format!(r#""{index}":{{"data":[0,100]}}"#)).collect();
    let mut context = Context::default();
    (context.limits.budget_floor, context.limits.budget_ratio) = (1000, 1);
    let file = container(15, &format!(r#"{{"sounds":{{{}}}}}"#, records.join(",")), &[7; 100]);
    let error = decode_project_with(file, &context).unwrap_err();
    assert!(error.kind() == core_codes::LIMIT && error.to_string().contains("would take 1.9 kB"), "{error}");
}

#[test]
fn what_could_not_be_opened_again_is_not_written() {
    let mut deep = ProjectBundle::new();
    deep.set_setting("x", ("[".repeat(256) + &"]".repeat(256)).parse().unwrap());
    assert_eq!(encode_project(&deep).unwrap_err().kind(), core_codes::LIMIT);
}

#[derive(Clone, Debug)]
enum Part {
    Known(Vec<u8>),
    Unknown(Vec<u8>),
    Data(usize, usize),
}

fn any_part() -> impl Strategy<Value = Part> {
    let bytes = || prop::collection::vec(prop_oneof![3 => Just(0), 1 => Just(9)], 1..13);
    prop_oneof![
        bytes().prop_map(Part::Known),
        bytes().prop_map(Part::Unknown),
        (0..6_usize, 0..17_usize).prop_map(|(word, length)| Part::Data(word * 4, length))
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    /// Small numbers and many zeros, so that data and spans coincide all the time.
    #[test]
    fn data_never_comes_back_as_a_span_nor_a_span_with_other_bytes(parts in prop::collection::vec(any_part(), 0..7)) {
        let mut written = ProjectBundle::new();
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Known(bytes) => drop(written.insert(&index.to_string(), &sound(bytes)).unwrap()),
                Part::Unknown(bytes) => written.set_setting(&index.to_string(), Bytes::from(bytes.clone()).into()),
                Part::Data(offset, length) => written.set_setting(&index.to_string(), Json::array([*offset, *length])),
            }
        }
        let file = encode_project(&written).unwrap();
        let read = decode_project(file.clone()).unwrap();
        prop_assert_eq!(&encode_project(&read).unwrap(), &file);
        let blob = &file[(12 + u32::from_le_bytes(file[8..12].try_into().unwrap()) as usize).next_multiple_of(4)..];
        for (key, meant) in written.as_json().members() {
            let found = read.setting(&key).unwrap();
            match meant.as_bytes().filter(|_| read.pinned().is_some()) {
                Some(bytes) => prop_assert_eq!(&blob[found.pointer("/0").unwrap().as_i64().unwrap() as usize..][..bytes.len()], &**bytes),
                None => prop_assert_eq!(found, meant),
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn flipped_bytes_give_an_error_or_a_project_that_saves_steadily(
        version in prop::sample::select(vec!["01", "07", "13", "15"]),
        flips in prop::collection::vec((any::<prop::sample::Index>(), 0..8_u8), 1..4),
    ) {
        let mut file = std::fs::read(testdata(&format!("projects/demo-v{version}.awaken"))).unwrap();
        for (at, bit) in flips {
            *at.get_mut(&mut file) ^= 1_u8 << bit;
        }
        if let Ok(saved) = decode_project(file).and_then(|project| encode_project(&project)) {
            prop_assert!(encode_project(&decode_project(saved.clone()).unwrap()).unwrap() == saved);
        }
    }
}

#[test]
fn a_pair_at_the_blobs_end_may_be_data_or_a_lost_span() {
    let ending_at = |end: usize, length: usize| {
        let json = format!(r#"{{"sounds":{{"a":{{"data":[0,{end}]}}}},"render":{{"size":[{end},{length}]}}}}"#);
        decode_project(container(15, &json, &vec![1; end])).map(|read| read.pinned().map(|why| why.message.clone()))
    };
    assert_eq!(ending_at(64, 64).unwrap(), None);
    assert!(ending_at(1920, 1080).unwrap().unwrap().starts_with("the file may be cut short"));
    assert_eq!(ending_at(9000, 16).unwrap_err().kind(), core_codes::CUT_SHORT);
}

#[test]
fn a_size_that_equals_a_span_keeps_its_numbers() {
    let json = r#"{"sounds":{"a":{"data":[0,1024]},"b":{"data":[1024,1024]}},"render":{"shadowMap":[1024,1024]}}"#;
    let mut read = open(json, &[1; 2048]);
    assert!(read.pinned().unwrap().message.contains("/render/shadowMap = [1024,1024]"));
    read.remove::<Sound>("a");
    assert_eq!(reopened(&read).as_json().pointer("/render/shadowMap").unwrap().to_string(), "[1024,1024]");

    let alone = open(r#"{"sounds":{"a":{"data":[0,1024]}},"x":[1024,1024]}"#, &[1; 2048]);
    assert_eq!((alone.pinned(), span(&alone, "/x")), (None, Some(vec![1; 1024])));
}

#[test]
fn a_file_cut_where_its_blob_starts_says_so() {
    let cut = container(15, r#"{"meshes":{"m":{"verts":[0,40000],"idx":[40000,12000]}}}"#, b"");
    assert_eq!(decode_project(cut).unwrap_err().kind(), core_codes::CUT_SHORT);
    for whole in [r#"{"render":{"range":[0,40000]}}"#, r#"{"sounds":{"a":{"data":[0,0],"loop":[0,40000]}}}"#] {
        assert_eq!(open(whole, b"").pinned(), None);
    }
}

#[test]
fn any_slice_of_a_pinned_blob_is_saved_with_its_own_bytes() {
    for start in 0..=8 {
        let mut pinned = open(r#"{"sounds":{"a":{"data":[0,8]}},"range":[0,8]}"#, b"12345678");
        pinned.update("a", |sound: &mut Sound| sound.data = sound.data.slice(start..8).unwrap()).unwrap();
        assert_eq!(span(&reopened(&pinned), "/sounds/a/data").unwrap(), b"12345678"[start..]);
    }
}

#[test]
fn a_fault_in_the_json_is_placed_by_bytes_not_letters() {
    let file = container(15, r#"{"entry":"世界é",?}"#, b"");
    let place = Position::Byte(file.iter().position(|&byte| byte == b'?').unwrap());
    assert_eq!(decode_project(file).unwrap_err().diagnostic().position, Some(place));
}
