//! Splitting and assembling, without a disk.

use std::collections::HashSet;

use awaken_assets::core::{Bytes, Limits, codes as core_codes};
use awaken_assets::folder::{FileMap, assemble, codes, split};
use awaken_assets::{MeshData, image};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

use super::*;

/// As they stand between quotes in JSON.
pub(super) const AWKWARD_NAMES: &[&str] = &[
    "Level",
    "level",
    "LEVEL",
    "con",
    "CON.json",
    "nul .x",
    "com¹",
    "index",
    "Index",
    "../x",
    "a/b",
    "a\\\\b",
    "a_b",
    "x.",
    "x",
    " x ",
    "",
    ".",
    "..",
    ".git",
    "é",
    "e\u{301}",
    "ß",
    "ss",
    "\\ud83d",
    "\\u0000",
    "a\\nb",
    "$file",
    "$literal",
    "$version",
    "\\u0024base64",
    "10",
    "2",
    "C:",
    "a.data",
    "a\u{200C}",
];

const AWKWARD_VALUES: &[&str] = &[
    "117.63331139400017",
    "1e-7",
    "1e+21",
    "0.000001",
    "9007199254740993",
    "-0",
    "1.50",
    "null",
    "[]",
    "{}",
    r#"{"b":1,"10":2,"2":3}"#,
    r#"{"a":1,"a":2}"#,
    r#"{"source":"a","source":"b"}"#,
    r#"{"$file":"project.json"}"#,
    r#"{"$file":1,"$file":2}"#,
    r#"{"\u0024literal":{"$base64":"AA=="}}"#,
    r#""scenes/index.json""#,
    r#""""#,
    r#""a\r\nb\nc\r""#,
    "\"\u{FEFF}let a;\"",
    "\"\u{10D83D}\\n\"",
    r#""\ud83d""#,
    r#""\/\u00e9""#,
    r#""<<<<<<< a\n=======\n>>>>>>> b\n""#,
    r#""version https://git-lfs.github.com/spec/v1\n""#,
];

const KEYS: &[&str] = &[
    "scene",
    "scenes",
    "prefabs",
    "scripts",
    "shaders",
    "computeShaders",
    "textures",
    "sounds",
    "meshes",
    "appSettings",
    "renderTextures",
    "plugins",
    "future",
    "$version",
    "$file",
    "$literal",
];
const FIELDS: &[&str] = &["source", "hooks", "name", "id", "data", "wasm", "images", "language", "mime"];

fn quoted(names: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    select(names).prop_map(|name| format!("\"{name}\""))
}

/// An object whose keys keep the spelling given.
fn object(members: Vec<(String, Json)>) -> Json {
    let keys: Vec<_> = members.iter().map(|(key, _)| format!("{key}:0")).collect();
    let mut object: Json = format!("{{{}}}", keys.join(",")).parse().unwrap();
    for (key, value) in members {
        object.set(&key.parse::<Json>().unwrap().as_str().unwrap(), value);
    }
    object
}

fn awkward_document() -> impl Strategy<Value = Json> {
    let png = image::encode_png(1, 1, &[1, 2, 3, 4]).unwrap();
    let leaf = prop_oneof![
        select(AWKWARD_VALUES).prop_map(|text| text.parse::<Json>().unwrap()),
        quoted(AWKWARD_NAMES).prop_map(|text| text.parse::<Json>().unwrap()),
        select(vec![vec![], vec![1, 2, 3], png, LFS_POINTER.into()]).prop_map(|bytes| Bytes::from(bytes).into()),
    ];
    let key = prop_oneof![
        quoted(AWKWARD_NAMES),
        quoted(FIELDS),
        (100..300_usize).prop_map(|n| format!("{:?}", "é".repeat(n)))
    ];
    let value = leaf.prop_recursive(4, 40, 5, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            4 => prop::collection::vec((key.clone(), inner), 0..6).prop_map(object),
        ]
    });
    prop::collection::vec((quoted(KEYS), value), 0..8).prop_map(object)
}

fn assert_portable(files: &FileMap) {
    let mut folded = HashSet::new();
    for path in files.keys() {
        assert!(
            folded.insert(path.to_uppercase().to_lowercase().nfc().collect::<String>()),
            "{path} clashes with another"
        );
        for name in path.split('/') {
            let stem = name.split('.').next().unwrap().trim_end().to_lowercase();
            assert!(name.len() <= 120 && !name.ends_with(['.', ' ']), "{path}");
            assert!(!["", "con", "nul", "com¹"].contains(&&*stem), "{path}");
            assert!(!name.contains(|c: char| c.is_control() || r#"<>:"\|?*"#.contains(c)), "{path}");
        }
    }
}

fn files_of(project: &ProjectBundle) -> FileMap {
    split(&project.to_saved_json().unwrap(), &Context::default())
}

fn differing(a: &FileMap, b: &FileMap) -> Vec<String> {
    let paths: std::collections::BTreeSet<_> = a.keys().chain(b.keys()).collect();
    paths.into_iter().filter(|path| a.get(*path) != b.get(*path)).cloned().collect()
}

fn typed(files: &[(&str, &str)]) -> FileMap {
    files.iter().map(|(path, text)| ((*path).to_owned(), text.as_bytes().into())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_document_comes_back_exactly_from_portable_files(document in awkward_document()) {
        let files = split(&document, &Context::default());
        assert_portable(&files);
        let joined = assemble(&files, &Context::default()).unwrap().value;
        prop_assert_eq!(joined.to_string(), document.to_string());
        prop_assert_eq!(joined, document);
    }

    #[test]
    fn any_project_that_we_saved_packs_to_the_same_bytes(document in awkward_document()) {
        let context = Context::default();
        let saved = ProjectBundle::from_json(document, &context).and_then(|project| encode_project(&project.value));
        prop_assume!(saved.is_ok());
        let project = awaken_assets::decode_project(saved.unwrap()).unwrap();
        prop_assume!(project.pinned().is_none());
        let packed = encode_project(&project_of(assemble(&files_of(&project), &context).unwrap().value)).unwrap();
        prop_assert_eq!(packed, encode_project(&project).unwrap());
    }

    #[test]
    fn a_damaged_file_gives_a_project_or_an_error_that_names_a_file(
        file: Index, at: Index, byte in prop::option::of(any::<u8>())
    ) {
        static FILES: std::sync::LazyLock<FileMap> = std::sync::LazyLock::new(|| files_of(&demo()));
        let mut files = FILES.clone();
        let content = files.values_mut().nth(file.index(FILES.len())).unwrap();
        let (mut damaged, at) = (content.to_vec(), at.index(content.len()));
        match byte {
            Some(byte) => damaged[at] = byte,
            None => damaged.truncate(at),
        }
        *content = damaged.into();
        if let Err(error) = assemble(&files, &Context::default()) {
            prop_assert!(error.diagnostic().file.is_some(), "{}", error);
        }
    }
}

#[test]
fn the_demo_is_laid_out_as_documented() {
    let files = files_of(&demo());
    let text = |path: &str| format!("--- {path}\n{}", String::from_utf8_lossy(&files[path]));
    let listing: String = files.keys().map(|path| format!("{path}\n")).collect();
    let samples = ["project.json", "scenes/index.json", "meshes/coin.json"].map(text).concat();
    insta::assert_snapshot!("demo_layout", listing + &samples);
}

#[test]
fn changing_one_field_changes_one_line() {
    let mut document = demo().to_saved_json().unwrap();
    let before = split(&document, &Context::default());
    *document.pointer_mut("/scenes/Level 1/entities/0/components/Transform/position/y").unwrap() = 12_345.into();
    let after = split(&document, &Context::default());
    assert_eq!(differing(&before, &after), ["scenes/Level 1.json"]);
    let [before, after] =
        [before, after].map(|files| String::from_utf8(files["scenes/Level 1.json"].to_vec()).unwrap());
    assert_eq!(before.lines().count(), after.lines().count());
    assert_eq!(before.lines().zip(after.lines()).filter(|(old, new)| old != new).count(), 1);
}

#[test]
fn growing_a_mesh_touches_only_its_files() {
    let mut project = demo();
    let before = files_of(&project);
    project.insert("coin", &project.get::<MeshData>("island").unwrap()).unwrap();
    let changed = differing(&before, &files_of(&project));
    assert!(changed.contains(&"meshes/coin.positions.bin".to_owned()), "{changed:?}");
    assert!(changed.iter().all(|path| path.starts_with("meshes/coin.")), "{changed:?}");
}

#[test]
fn a_script_is_its_exact_bytes() {
    for source in ["a\r\nb\r\n", "a\r\nb\nc\r", "\u{FEFF}a\n", "", "// =======\n"] {
        let script = Json::object([("name", "Main".into()), ("source", source.into())]);
        let document = Json::object([("scripts", Json::object([("main", script)]))]);
        assert_eq!(*split(&document, &Context::default())["scripts/Main.ts"], *source.as_bytes());
    }
}

#[test]
fn a_texture_that_pack_would_alter_is_not_a_png_file() {
    let mut document = demo().to_saved_json().unwrap();
    *document.pointer_mut("/textures/checker/width").unwrap() = 999.into();
    let spark = document.pointer_mut("/textures/spark/data").unwrap();
    *spark = spark.view().as_bytes().unwrap().slice(0..40).into();
    let files = split(&document, &Context::default());
    assert!(files.contains_key("textures/checker.bin") && files.contains_key("textures/spark.bin"));
    assert_eq!(assemble(&files, &Context::default()).unwrap().value, document);
}

#[test]
fn cycles_repeats_and_endless_chains_are_refused() {
    let refusal = |files: &FileMap| assemble(files, &Context::default()).unwrap_err().kind();
    let top = ("project.json", r#"{"$version":15,"x":{"$file":"0.json"}}"#);
    assert_eq!(refusal(&typed(&[top, ("0.json", r#"[{"$file":"0.json"}]"#)])), codes::BAD_PATH);
    assert_eq!(refusal(&typed(&[top, ("0.json", r#"[{"$file":"a"},{"$file":"a"}]"#), ("a", "")])), codes::BAD_PATH);

    let mut chain = typed(&[top]);
    let link = |n: usize| (format!("{n}.json"), format!(r#"[{{"$file":"{}.json"}}]"#, n + 1).into_bytes().into());
    chain.extend((0..20 * Limits::default().json_depth).map(link));
    assert_eq!(refusal(&chain), core_codes::LIMIT);
}

#[test]
fn the_version_must_be_ours() {
    let refusal = |text| assemble(&typed(&[("project.json", text)]), &Context::default()).unwrap_err();
    assert!(refusal(r#"{"$version":16}"#).to_string().contains("is version 16, but this build reads up to 15"));
    assert_eq!(refusal(r#"{"$version":"15"}"#).kind(), core_codes::WRONG_TYPE);
    assert_eq!(refusal(r#"{"name":"app"}"#).kind(), codes::NOT_A_PROJECT_FOLDER);
}
