//! Each problem that validation finds, in a file that has it.

use std::sync::Arc;

use awaken_assets::core::{Bytes, Context, Diagnostic, Error, Json, Severity};
use awaken_assets::ship::ShipFormat;
use awaken_assets::validate::{ValidateOptions, codes, validate_project_file, validate_ship_file};
use awaken_assets::{ProjectBundle, encode_project};

use crate::common::{container, demo, testdata};
use crate::ship::shipped_demo;

const GUIDE: &str = "/scenes/Level 1/entities/8";

fn options() -> ValidateOptions {
    let compile = |source: &str| match source {
        "(" => Err(Error::new(codes::SCRIPT_SYNTAX, "unclosed")),
        _ => Ok(String::new()),
    };
    let mut options = ValidateOptions::default();
    options.compiler = Some(Arc::new(compile));
    options
}

/// `severity code pointer` of each finding but the demo's own note.
fn brief(findings: Vec<Diagnostic>) -> Vec<String> {
    let findings = findings.into_iter().filter(|found| !found.message.contains("Checkpoint"));
    findings.map(|found| format!("{} {} {}", found.severity, found.code, found.pointer)).collect()
}

fn validate(file: Vec<u8>) -> Vec<String> {
    brief(validate_project_file(file, &options(), &Context::default()).unwrap())
}

fn set(document: &mut Json, pointer: &str, value: Json) {
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    match document.pointer_mut(pointer) {
        Some(old) => *old = value,
        None => document.pointer_mut(parent).unwrap().set(key, value),
    }
}

/// The findings of the demo's file with these values in it.
fn damaged(changes: impl IntoIterator<Item = (String, Json)>) -> Vec<String> {
    let mut document = demo().as_json().clone();
    for (pointer, value) in changes {
        set(&mut document, &pointer, value);
    }
    validate(encode_project(&ProjectBundle::from_json(document, &Context::default()).unwrap().value).unwrap())
}

fn bytes(bytes: impl IntoIterator<Item = u8>) -> Json {
    Bytes::from(Vec::from_iter(bytes)).into()
}

/// Where to put which value, and the finding; a pointer that ends with `=` is that same place.
fn faults() -> Vec<(String, Json, String)> {
    let in_json = [
        ("/scenes/Level 2/entities/5/id", "4", "error duplicate-id ="),
        ("/scenes/Level 1/entities/4/parent", "77", "error missing-parent ="),
        ("/prefabs/Coin/entities/0/parent", "1", "error parent-cycle ="),
        ("/scenes/Level 1/entities/1/components/Camera/follow", "77", "error dangling-entity ="),
        ("/scenes/Level 1/entities/2/components/Transform", r#"{"scale":{"x":null}}"#, "error wrong-type =/scale/x"),
        ("/scenes/Level 1/entities/2/components/Halo", "{}", "info unknown-component ="),
        ("/scenes/Level 1/entities/3/components/AudioSource/sound", r#""wnid""#, "error missing-asset ="),
        ("/scenes/Level 1/entities/9/components/Joint/joint", "2", "error joint-range ="),
        ("/entry", r#""Level 3""#, "error missing-scene ="),
        ("/sceneRef", r#""Level 3""#, "error missing-scene ="),
        ("/scripts/pickup/uses/0", r#""scroe""#, "error missing-asset ="),
        ("/scripts/align/source", r#""(""#, "error script-syntax ="),
        ("/scripts/score/language", r#""c""#, "warning not-compiled /scripts/score"),
        ("/scripts/controller/kind", r#""server""#, "warning unknown-value ="),
        ("/materials/gold/roughness", r#""high""#, "error wrong-type ="),
        ("/materials/gold/alphaMode", r#""dither""#, "warning unknown-value ="),
        ("/meshes/spire/min", r#""low""#, "error wrong-type ="),
        ("/meshMaterials/boulder", r#""turf""#, "warning stray-mesh-material ="),
        ("/textures/sketch/width", "6", "error texture-size /textures/sketch/data"),
        ("/sounds/gong", r#"{"file":"gong.wav"}"#, "warning unrecognised-record ="),
        ("/skeletons/spare", r#"{"joints":[{"parent":5}]}"#, "error joint-range =/joints/0/parent"),
        ("/skeletons/guide-bones/joints/0/parent", "1", "error parent-cycle ="),
        ("/clips/sway/channels/0/joint", "9", "error joint-range ="),
        ("/clips/skip/channels/0/count", "4", "error attribute-length /clips/skip/keys"),
        ("/animGraphs/guide-moves/transitions/0/to", r#""flying""#, "error missing-state ="),
        ("/animGraphs/guide-moves/entry", r#""flying""#, "error missing-state ="),
        ("/animGraphs/twins", r#"{"states":[{"name":"a"},{"name":"a"}]}"#, "error duplicate-id =/states/1/name"),
        ("/shaders/flutter/id", r#""flap""#, "warning id-mismatch ="),
        ("/particleEffects/sparks/shape/kind", r#""sphere""#, "error missing-field /particleEffects/sparks/shape"),
        ("/renderTextures", r#"[{"id":"a"},{"id":"a"}]"#, "error duplicate-id =/1/id"),
        ("/subgraphs", "[{}]", "warning unrecognised-record =/0"),
        ("/shaderGraphs", "7", "error wrong-type ="),
        ("/projectSettings/renderLayers/0", "7", "error wrong-type ="),
        ("/quests", "{}", "info unknown-key ="),
    ];
    let keys = |times: [f64; 3]| bytes(times.into_iter().chain([0.0; 12]).flat_map(f64::to_le_bytes));
    let in_spans = [
        ("/meshes/coin/normals", bytes([0; 2]), "error attribute-length ="),
        ("/meshes/coin/indices", bytes([0, 0, 1, 0, 48, 0]), "error index-range ="),
        ("/textures/bumps/data", bytes(*b"not a PNG"), "error bad-image ="),
        ("/uiImages/badge/data", bytes(*b"not a PNG"), "error bad-image ="),
        ("/appSettings/images/icon/data", bytes(*b"not a PNG"), "error bad-image ="),
        ("/fonts/wedge/data", bytes(*b"version https://git-lfs.github.com/spec/v1"), "error lfs-pointer ="),
        ("/skins/guide-skin/joints", bytes([7, 0].repeat(96)), "error joint-range ="),
        ("/terrains/dunes/heights", bytes([0xFF; 100]), "error not-finite ="),
        ("/rigClips/nod/keys", keys([0.0, 1.0, 0.5]), "error unsorted-times /rigClips/nod/channels/0"),
    ];
    let all = in_json.into_iter().map(|(pointer, json, finding)| (pointer, json.parse().unwrap(), finding));
    let mut faults: Vec<_> =
        all.chain(in_spans).map(|(at, value, finding)| (at.to_owned(), value, finding.replace('=', at))).collect();
    let renderer = format!("{GUIDE}/components/MeshRenderer");
    faults.push((format!("{renderer}/mesh"), "coin".into(), format!("error skin-mismatch {renderer}/skin")));
    faults
}

#[test]
fn each_fault_gives_one_finding_at_its_place() {
    for (pointer, value, finding) in faults() {
        assert_eq!(damaged([(pointer, value)]), [finding]);
    }
}

#[test]
fn no_fault_hides_another() {
    let mut expected: Vec<String> = faults().into_iter().map(|(.., finding)| finding).collect();
    let mut found = damaged(faults().into_iter().map(|(pointer, value, _)| (pointer, value)));
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn every_version_of_the_demo_is_free_of_errors() {
    for entry in std::fs::read_dir(testdata("projects")).unwrap() {
        let path = entry.unwrap().path();
        let allowed = if path.ends_with("unfamiliar-v15.awaken") { Severity::Warning } else { Severity::Info };
        let findings = validate_project_file(std::fs::read(&path).unwrap(), &options(), &Context::default()).unwrap();
        assert_eq!(findings.iter().map(|found| found.severity).max(), Some(allowed), "{path:?}: {findings:?}");
    }
}

#[test]
fn every_bad_span_is_reported_once_beside_the_other_problems() {
    let json = r#"{"sounds":{"a":{"data":[0,99]},"b":{"data":[1,2]},"c":{"data":[0,4]}},"entry":"none"}"#;
    assert_eq!(
        validate(container(15, json, b"RIFF")),
        ["error bad-span /sounds/a/data", "error bad-span /sounds/b/data", "error missing-scene /entry"]
    );
}

#[test]
fn a_ship_file_is_checked_as_a_project_is_and_its_entry_scene_once() {
    let file = shipped_demo();
    let mut json: Json = String::from_utf8(file.encode(ShipFormat::Json).unwrap()).unwrap().parse().unwrap();
    json.set("compiled", r#"{"controller":"","pickup":""}"#.parse::<Json>().unwrap());
    json.get_mut("sounds").unwrap().remove("wind");
    set(&mut json, "/fonts/wedge/data", "not base64!".into());
    set(&mut json, "/clips/sway/channels/0/values", Json::array([1]));
    assert_eq!(
        brief(validate_ship_file(json.to_string().into_bytes(), &options(), &Context::default()).unwrap()),
        [
            "error bad-span /fonts/wedge/data",
            "error attribute-length /clips/sway/channels/0/values",
            "error missing-asset /scenes/Level 1/entities/3/components/AudioSource/sound",
            "warning not-compiled /scripts/score",
        ]
    );
}

#[test]
fn a_damaged_jpeg_never_passes_in_silence() {
    let mut project = crate::graph::with_door(r#""Door":{"look":"photo"}"#, "");
    let data = std::fs::read(testdata("media/truncated.jpg")).unwrap().into();
    project.insert("photo", &awaken_assets::records::UiImage { data, ..Default::default() }).unwrap();
    let expected = if cfg!(feature = "jpeg") { "error bad-image" } else { "info image-not-checked" };
    let expected = format!("{expected} /uiImages/photo/data");
    assert!(validate(encode_project(&project).unwrap()).contains(&expected));

    let findings = match crate::ship::ship(&project, |_| {}) {
        Ok(shipped) => shipped.diagnostics,
        Err(error) => vec![error.into()],
    };
    assert_eq!(brief(findings), [expected]);
}
