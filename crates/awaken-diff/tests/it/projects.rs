//! Diff and merge of the demo project's assets, settings and open scene.

use awaken_diff::assets::records::{Material, ScriptAsset};
use awaken_diff::assets::{AssetId, MeshData, ProjectBundle, TextureData, codes, decode_project, encode_project};
use awaken_diff::core::{Bytes, Context, Json, Scene};
use awaken_diff::{DiffOptions, MergeOptions, Merged, Side, diff_projects, merge_projects};

use crate::level::preferring;

fn open(name: &str) -> ProjectBundle {
    ProjectBundle::open(format!("{}/../../testdata/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub(crate) fn demo() -> ProjectBundle {
    open("demo.awaken")
}

pub(crate) fn edited(project: &ProjectBundle, edit: impl FnOnce(&mut ProjectBundle)) -> ProjectBundle {
    let mut project = project.clone();
    edit(&mut project);
    project
}

/// Sets the value at a JSON pointer, whose last key may be new; `""` removes it.
pub(crate) fn with(project: &ProjectBundle, pointer: &str, value: &str) -> ProjectBundle {
    let (mut document, (holder, key)) = (project.as_json().clone(), pointer.rsplit_once('/').unwrap());
    let holder = document.pointer_mut(holder).unwrap();
    match value {
        "" => _ = holder.remove(key).unwrap(),
        _ => holder.set(key, value.parse::<Json>().unwrap()),
    }
    ProjectBundle::from_json(document, &Context::default()).unwrap().value
}

pub(crate) fn diff(old: &ProjectBundle, new: &ProjectBundle) -> Vec<String> {
    diff_projects(old, new, &DiffOptions::default(), &Context::default())
        .value
        .iter()
        .map(ToString::to_string)
        .collect()
}

/// Merges, and saves and opens the result.
pub(crate) fn merge_with([base, ours, theirs]: [&ProjectBundle; 3], options: &MergeOptions) -> Merged<ProjectBundle> {
    let merged = merge_projects(base, ours, theirs, options, &Context::default()).unwrap().value;
    merged.map(|project| decode_project(encode_project(&project).unwrap()).unwrap())
}

#[track_caller]
pub(crate) fn assert_merge(versions: [&ProjectBundle; 3], conflicts: &[&str], expected: &ProjectBundle) {
    let merged = merge_with(versions, &MergeOptions::default());
    assert_eq!(merged.conflicts.iter().map(|it| format!("{}: {}", it.path, it.reason)).collect::<Vec<_>>(), conflicts);
    assert_eq!(diff(expected, &merged.result), [""; 0]);
}

pub(crate) fn with_source(project: &ProjectBundle, source: &str) -> ProjectBundle {
    edited(project, |it| _ = it.update("score", |script: &mut ScriptAsset| script.source = source.into()).unwrap())
}

fn with_raw_texture(project: &ProjectBundle) -> ProjectBundle {
    let (asset, pixels) = (project.find("checker").unwrap(), project.get::<TextureData>("checker").unwrap().pixels);
    let mut record = project.record(&asset).unwrap().to_json();
    record.remove("png").unwrap();
    record.set("data", Bytes::from(pixels));
    edited(project, |it| it.set_record(&asset, record).unwrap())
}

pub(crate) fn with_painted_texture(project: &ProjectBundle, byte: usize) -> ProjectBundle {
    edited(project, |it| _ = it.update("checker", |texture: &mut TextureData| texture.pixels[byte] ^= 1).unwrap())
}

#[test]
fn an_upgrade_and_a_textures_encoding_are_no_change() {
    for older in ["projects/demo-v13.awaken", "projects/demo-v14.awaken"] {
        assert_eq!(diff(&open(older), &demo()), [""; 0]);
    }
    assert_eq!(diff(&demo(), &with_raw_texture(&demo())), [""; 0]);
}

#[test]
fn each_edit_to_an_asset_is_one_change() {
    let base = with_source(&demo(), "a\nb\n");
    let halved = edited(&base, |it| _ = it.update("banner", |mesh: &mut MeshData| mesh.indices.truncate(3)).unwrap());
    let chalk = base.record(&base.find("chalk").unwrap()).unwrap().to_string();
    let cases = [
        (with(&base, "/materials/gold/roughness", "0.5"), "materials:gold: roughness 0.25 → 0.5"),
        (with(&base, "/materials/tin", r#"{"name":"Tin"}"#), r#"materials:tin added ({"name":"Tin"})"#),
        (with(&base, "/scenes/Level 2", ""), "Level 2 removed (6 entities)"),
        (
            with(&with(&base, "/materials/chalk", ""), "/materials/lime", &chalk),
            r#"materials:lime renamed from "chalk""#,
        ),
        (with_source(&base, "a\nc\n"), "scripts:score: source changed\n    @@ -1,2 +1,2 @@\n     a\n    -b\n    +c"),
        (halved, "meshes:banner changed (4 vertices, 2 triangles → 4 vertices, 1 triangle)"),
        (with_painted_texture(&base, 0), "textures:checker changed (16 × 16)"),
        (with(&base, "/appSettings/title", r#""Isle""#), r#"appSettings: title "Lantern Isle" → "Isle""#),
        (with(&base, "/prefabs/Coin/entities/1/name", r#""Glow""#), r#"prefabs:Coin/Coin/Glow renamed from "Shine""#),
    ];
    for (new, expected) in cases {
        assert_eq!(diff(&base, &new), [expected]);
    }
}

#[test]
fn edits_to_other_assets_and_fields_and_additions_are_all_kept() {
    for base in [demo(), open("projects/unfamiliar-v15.awaken")] {
        let ours = |it: &ProjectBundle| with(&with(it, "/materials/gold/roughness", "0.5"), "/materials/tin", "{}");
        let theirs = |it: &ProjectBundle| with(&with(it, "/materials/gold/metalness", "0.5"), "/materials/zinc", "{}");
        let merged = merge_with([&base, &ours(&base), &theirs(&base)], &MergeOptions::default());
        assert_eq!(merged.conflicts, []);
        assert!(encode_project(&merged.result) == encode_project(&theirs(&ours(&base))));
    }
}

#[test]
fn an_asset_added_twice_is_kept_once_or_conflicts() {
    let (base, ours) = (demo(), with(&demo(), "/materials/tin", r#"{"name":"Tin"}"#));
    assert_merge([&base, &ours, &with(&ours, "/entry", r#""Level 2""#)], &[], &with(&ours, "/entry", r#""Level 2""#));
    let theirs = with(&base, "/materials/tin", r#"{"roughness":1}"#);
    assert_merge([&base, &ours, &theirs], &["materials:tin: both sides added it, differently"], &ours);
}

#[test]
fn a_binary_asset_is_one_value_and_its_encoding_is_no_edit() {
    let (base, ours) = (demo(), with_painted_texture(&demo(), 0));
    for theirs in [with_painted_texture(&base, 9), with(&base, "/textures/checker/role", r#""normal""#)] {
        assert_merge([&base, &ours, &theirs], &["textures:checker: both sides changed it"], &ours);
    }
    assert_merge([&base, &with_raw_texture(&base), &ours], &[], &ours);
}

#[test]
fn a_removed_asset_goes_unless_the_other_side_edits_it_or_newly_refers_to_it() {
    let base = demo();
    let ours = edited(&base, |it| assert!(it.remove::<Material>("chalk") && it.remove::<TextureData>("sketch")));
    assert_merge([&base, &ours, &with_source(&base, "")], &[], &with_source(&ours, ""));

    let editing = with(&base, "/materials/chalk/roughness", "0.5");
    assert_merge([&base, &ours, &editing], &["materials:chalk: ours removed it and theirs changed it"], &ours);

    let pointer = "/scenes/Level 1/entities/0/components/MeshRenderer/material";
    let using = with(&base, pointer, r#""chalk""#);
    let message = r#"materials:chalk: ours removed it and theirs newly refers to it (scenes:Level 1, entity "Player", MeshRenderer.material)"#;
    assert_merge([&base, &ours, &using], &[message], &ours);
    for theirs in [editing, using] {
        assert_eq!(diff(&theirs, &merge_with([&base, &ours, &theirs], &preferring(Side::Theirs)).result), [""; 0]);
    }
}

#[test]
fn a_reference_that_the_result_does_not_have_keeps_no_removed_asset() {
    let player = "/scenes/Level 1/entities/0";
    let wearing = |it: &ProjectBundle, id| with(it, &format!("{player}/components/MeshRenderer/material"), id);
    let base = wearing(&with(&demo(), "/materials/tin", r#"{"name":"Tin"}"#), r#""tin""#);
    let replace = |it: &ProjectBundle| with(&wearing(it, r#""gold""#), "/materials/tin", "");
    let rename: fn(&ProjectBundle) -> ProjectBundle = |it| with(it, "/scenes/Level 1/entities/0/name", r#""Hero""#);
    let open_a_copy: fn(&ProjectBundle) -> ProjectBundle = |it| {
        let copy = with(it, "/scenes/Level 1/entities/2/active", "false").scene("Level 1").unwrap();
        edited(it, |project| project.set_open_scene(copy))
    };
    for edit in [rename, open_a_copy] {
        assert_merge([&base, &replace(&base), &edit(&base)], &[], &edit(&replace(&base)));
        assert_merge([&base, &edit(&base), &replace(&base)], &[], &edit(&replace(&base)));
    }
}

#[test]
fn source_code_merges_by_lines() {
    let cases = [
        (["a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\nd"], "A\nb\nC\nd", None),
        (["a\r\nb\r\n", "A\r\nb\r\n", "a\r\nB\r\n"], "A\r\nB\r\n", None),
        (["a\nb\nc\n", "a\nB\nc\n", "a\nB\nc\nd\n"], "a\nB\nc\nd\n", None),
        (["a\nb\nc\nd\n", "a\n1\nc\nd\n", "a\n2\nc\nD\n"], "a\n1\nc\nD\n", Some(2)),
        (["a\n", "a\n1\n", "a\n2\n"], "a\n1\n", Some(2)),
        (["a\n", "A", "a\nb\n"], "A", Some(1)),
        (["", "1\n", "2\n"], "1\n", Some(1)),
    ];
    for (sources, expected, line) in cases {
        let conflict = line.map(|line| format!("scripts:score: source: both sides changed line {line}"));
        let versions = sources.map(|source| with_source(&demo(), source));
        assert_merge(versions.each_ref(), conflict.as_deref().as_slice(), &with_source(&demo(), expected));
    }
    let hook = |text: &str| with(&demo(), "/shaders/flutter/hooks/vertex", &format!("{text:?}"));
    assert_merge([&hook("a\nb\nc\n"), &hook("A\nb\nc\n"), &hook("a\nb\nC\n")], &[], &hook("A\nb\nC\n"));
}

#[test]
fn the_open_scenes_name_and_the_dock_never_conflict() {
    let base = with(&demo(), "/scenes/Level 3", r#"{"version":4,"entities":[]}"#);
    let left = |name: &str, dock| with(&with(&base, "/sceneRef", &format!("{name:?}")), "/dock/panels", dock);
    assert_merge([&base, &left("Level 2", "1"), &left("Level 3", "2")], &[], &left("Level 2", "1"));
    assert_merge([&base, &base, &left("Level 3", "2")], &[], &left("Level 3", "2"));

    let removed = with(&base, "/scenes/Level 3", "");
    assert_merge([&base, &with(&base, "/sceneRef", r#""Level 3""#), &removed], &[], &removed);
}

#[test]
fn an_edited_open_copy_takes_the_other_sides_edits_to_its_own_scene_only() {
    let base = demo();
    let dimmed = |it: &ProjectBundle, level: &str| with(it, &format!("/scenes/{level}/entities/2/active"), "false");
    let zoomed = |it: &ProjectBundle, level: &str| -> Scene {
        with(it, &format!("/scenes/{level}/entities/1/components/Camera/fovDeg"), "30").scene(level).unwrap()
    };
    let opening = |it: &ProjectBundle, level| edited(it, |project| project.set_open_scene(zoomed(it, level)));
    let theirs = dimmed(&base, "Level 1");
    for level in ["Level 1", "Level 2"] {
        assert_merge([&base, &opening(&base, level), &theirs], &[], &opening(&theirs, level));
        assert_merge([&base, &theirs, &opening(&base, level)], &[], &opening(&theirs, level));
    }
    let (ours, theirs) = (opening(&base, "Level 1"), opening(&base, "Level 2"));
    assert_merge([&base, &ours, &theirs], &["(open scene): both sides added it, differently"], &ours);
    assert_merge([&ours, &base, &ours], &[], &base);
    let further = with(&ours, "/scene/entities/2/active", "false");
    assert_merge([&ours, &further, &base], &["(open scene): ours changed it and theirs removed it"], &further);
}

#[test]
fn a_table_that_is_a_list_merges_by_id_and_stays_a_list() {
    let base = open("projects/unfamiliar-v15.awaken");
    let without = |it: &ProjectBundle, id| {
        edited(it, |it| _ = it.remove_record(&AssetId::new(awaken_diff::assets::Table::Sounds, id)).unwrap())
    };
    let merged = merge_with([&base, &without(&base, "gong"), &without(&base, "jump")], &MergeOptions::default());
    assert_eq!(merged.conflicts, []);
    assert!(encode_project(&merged.result) == encode_project(&without(&without(&base, "gong"), "jump")));
}

#[test]
fn a_pinned_project_merges_only_when_one_side_left_it_alone() {
    let pinned = |last: u8| {
        decode_project([encode_project(&demo()).unwrap(), vec![1, 2, 3, 4, 5, 6, 7, last]].concat()).unwrap()
    };
    let [base, ours, theirs] = [0, 1, 2].map(pinned);
    assert!(base.pinned().is_some());
    assert_eq!(diff(&base, &ours), ["binary data changed (bytes that no known span names may differ)"]);
    let merged = merge_with([&base, &base, &theirs], &MergeOptions::default());
    assert!(encode_project(&merged.result) == encode_project(&theirs));
    let refusal = merge_projects(&base, &ours, &theirs, &MergeOptions::default(), &Context::default()).unwrap_err();
    assert_eq!(refusal.kind(), codes::PINNED_BLOB);
}

#[test]
fn a_conflict_names_its_asset_scene_or_setting() {
    let base = with(&demo(), "/render", r#"{"fog":{"far":1}}"#);
    let side = |value: &str| {
        let pointers = [
            "/scenes/Level 1/entities/0/name",
            "/prefabs/Coin/entities/0/name",
            "/materials/gold/name",
            "/render/fog/far",
        ];
        pointers.iter().fold(base.clone(), |project, pointer| with(&project, pointer, value))
    };
    let merged = merge_with([&base, &side(r#""a""#), &side(r#""b""#)], &MergeOptions::default());
    let parts = |conflict| {
        let json = serde_json::to_value(conflict).unwrap();
        ["asset", "setting", "scene", "entity", "field"].map(|key| json[key].to_string().replace('"', "")).join(", ")
    };
    let mut found: Vec<_> = merged.conflicts.iter().map(parts).collect();
    found.sort();
    let expected = [
        "materials:gold, null, null, null, name",
        "null, render, null, null, fog.far",
        "prefabs:Coin, null, null, 0, name",
        "scenes:Level 1, null, Level 1, 0, name",
    ];
    assert_eq!(found, expected);
}
