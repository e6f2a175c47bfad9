//! Files that are known only by their bytes: content files, and the JSON files of an unpacked folder.

use awaken_diff::core::{Context, Json, Result, codes};
use awaken_diff::{MergeOptions, Version, diff, merge};

use crate::level::{Level, level};

fn version(text: &str) -> Version {
    Version::decode(text.as_bytes(), &Context::default()).unwrap().value
}

/// The result, and each conflict's path.
fn merged(texts: [&str; 3]) -> Result<(Json, Vec<String>)> {
    let [base, ours, theirs] = texts.map(version);
    let merged = merge(&base, &ours, &theirs, &MergeOptions::default(), &Context::default())?.value;
    let result = String::from_utf8(merged.result.encode()?).unwrap().parse()?;
    Ok((result, merged.conflicts.into_iter().map(|conflict| conflict.path).collect()))
}

#[track_caller]
fn assert_merge(texts: [&str; 3], expected: &str, conflicts: &[&str]) {
    let (result, paths) = merged(texts).unwrap();
    assert_eq!(result, expected.parse().unwrap());
    assert_eq!(paths, conflicts);
}

fn prefab(level: &Level) -> String {
    format!(r#"{{"awaken":"prefab","version":1,"name":"Cart","scene":{}}}"#, level.scene().as_json())
}

#[test]
fn a_prefab_file_is_compared_and_merged_by_its_entities() {
    let base = level(&["Cart"]);
    let (ours, theirs) = (base.insert(0, "Horse"), base.add("Cart/Wheel"));
    assert_merge([&prefab(&base), &prefab(&ours), &prefab(&theirs)], &prefab(&ours.add("Cart/Wheel")), &[]);
    let changes = diff(&version(&prefab(&base)), &version(&prefab(&ours)), &Default::default(), &Context::default());
    let changes: Vec<_> = changes.unwrap().value.into_iter().map(|change| (change.path, change.pointer)).collect();
    assert_eq!(changes, [("Horse".to_owned(), "/scene/entities/0".to_owned())]);
}

#[test]
fn a_script_file_merges_its_lines_and_what_it_uses() {
    let script = |source: &str, uses: &str| format!(r#"{{"awaken":"script","source":{source:?},"uses":[{uses}]}}"#);
    let texts =
        [&*script("a\nb\nc\n", r#""old""#), &script("A\nb\nc\n", r#""old","x""#), &script("a\nb\nC\n", r#""y""#)];
    assert_merge(texts, &script("A\nb\nC\n", r#""x","y""#), &[]);
}

#[test]
fn with_no_base_an_index_is_united_and_a_scene_conflicts() {
    let (a, b) = (r#""a":{"$file":"a.json"}"#, r#""b":{"$file":"b.json"}"#);
    assert_merge(["", &format!("{{{a}}}"), &format!("{{{b}}}")], &format!("{{{a},{b}}}"), &[]);
    let [ours, theirs] = [level(&["A"]), level(&["B"])].map(|level| level.scene().encode());
    assert_merge(["", &ours, &theirs], &ours, &["(top level)"]);
}

#[test]
fn a_record_whose_data_is_in_another_file_is_one_value() {
    let mesh =
        |count: u32, min: u32| format!(r#"{{"vertexCount":{count},"min":{min},"positions":{{"$file":"m.bin"}}}}"#);
    assert_merge([&mesh(3, 0), &mesh(4, 0), &mesh(3, 1)], &mesh(4, 0), &["(top level)"]);
}

#[test]
fn a_folders_project_file_keeps_our_preferences_and_one_open_scene() {
    let project = |open: &str, dock: u32| format!(r#"{{"$version":15,{open},"dock":{dock}}}"#);
    let [a, b, c] = ["A", "B", "C"].map(|name| format!(r#""sceneRef":"{name}""#));
    assert_merge([&project(&a, 0), &project(&b, 1), &project(&c, 2)], &project(&b, 1), &[]);
    let copy = r#""scene":"scene.json""#;
    assert_merge([&project(&a, 0), &project(&b, 1), &project(copy, 0)], &project(copy, 1), &[]);
}

#[test]
fn files_of_different_kinds_and_an_empty_side_are_refused() {
    let (scene, prefab) = (level(&["A"]).scene().encode(), prefab(&level(&["A"])));
    assert_eq!(merged([&scene, &scene, &prefab]).unwrap_err().kind(), codes::WRONG_KIND);
    assert_eq!(merged([&scene, "", &scene]).unwrap_err().kind(), codes::EMPTY_FILE);
}

#[test]
fn an_outline_names_entities_by_path_and_holds_no_id() {
    let scene = level(&["Sky", r#"Sky/Eye {"Camera":{"follow":"@Sky"}}"#]).scene().encode();
    let lines = "version = 4\nSky\nSky: components = {}\nSky/Eye\nSky/Eye: Camera.follow = \"Sky\"\n";
    assert_eq!(version(&scene).outline(&Context::default()), lines);
}

#[test]
fn json_with_a_scene_is_a_ship_file_only_if_it_has_a_title() {
    let scene = level(&["A"]).scene().encode();
    assert!(matches!(version(&format!(r#"{{"scene":{scene}}}"#)), Version::Json(_)));
    let text = format!(r#"{{ "title": "Old", "title": "Cave", "scene": {scene} }}"#);
    let read = Version::decode(text.into_bytes(), &Context::default()).unwrap();
    assert!(matches!(&read.value, Version::Ship(game) if game.title() == "Cave"));
    assert_eq!(read.diagnostics.iter().map(|found| found.code).collect::<Vec<_>>(), [codes::DUPLICATE_KEY]);
}
