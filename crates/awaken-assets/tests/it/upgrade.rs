use std::sync::{Arc, Mutex};

use awaken_assets::core::{Context, Scene, World, codes as core_codes};
use awaken_assets::records::{Font, Language, ScriptAsset};
use awaken_assets::{AssetId, ClipData, MeshData, ProjectBundle, Table, TextureData, codes};
use awaken_assets::{decode_project, decode_project_with, encode_project, encode_project_v3};

use crate::common::{self, container, demo, project, testdata};

fn version(number: u32) -> ProjectBundle {
    ProjectBundle::open(testdata(&format!("projects/demo-v{number:02}.awaken"))).unwrap()
}

fn all<T: awaken_assets::Asset>(project: &ProjectBundle) -> Vec<(String, T)> {
    project.iter().collect::<Result<_, _>>().unwrap()
}

#[test]
fn every_version_upgrades_to_what_the_reference_wrote_as_15() {
    let latest = demo();
    for number in 1..=15 {
        let saved = encode_project(&version(number)).unwrap();
        let upgraded = decode_project(saved.clone()).unwrap();
        assert_eq!((upgraded.stored_version(), upgraded.was_upgraded()), (15, false));
        assert!(encode_project(&upgraded).unwrap() == saved, "version {number} saves steadily");
        assert_eq!(upgraded.open_scene_name().as_deref(), Some("Level 1"));
        assert_eq!(all::<TextureData>(&upgraded), all::<TextureData>(&latest), "version {number}");
        let same_from = [
            ("meshes", 1),
            ("prefabs", 1),
            ("plugins", 1),
            ("render", 1),
            ("clips", 3),
            ("rigClips", 3),
            ("scripts", 6),
            ("fonts", 13),
        ];
        for (key, _) in same_from.into_iter().filter(|(_, first)| number >= *first) {
            assert_eq!(upgraded.setting(key), latest.setting(key), "{key} of version {number}");
        }
    }
    assert!(encode_project(&latest).unwrap() == std::fs::read(testdata("demo.awaken")).unwrap());
}

#[test]
fn scripts_and_fonts_get_their_later_fields() {
    let old = version(4);
    assert!(old.setting("modules").is_none() && old.get::<ScriptAsset>("dice").unwrap().wasm.is_some());
    assert_eq!(old.get::<ScriptAsset>("score").unwrap().language, Language::TypeScript);
    assert_eq!(old.as_json().pointer("/scripts/score/uses").unwrap().to_string(), "[]");
    let font = old.get::<Font>("wedge").unwrap();
    assert_eq!((&font.family, font.weight, font.style.as_str()), (&font.name, 400.0, "normal"));
}

#[test]
fn a_module_with_a_scripts_id_loses_neither() {
    let file = container(4, r#"{"scripts":{"a":{"source":"ts"}},"modules":{"a":{"source":"c","language":"c"}}}"#, b"");
    let read = decode_project_with(file, &Context::default()).unwrap();
    assert_eq!(common::codes(&read.diagnostics), ["id-changed"]);
    assert_eq!(["a", "a-module"].map(|id| read.value.get::<ScriptAsset>(id).unwrap().source), ["ts", "c"]);
}

#[test]
fn a_record_that_cannot_be_upgraded_opens_but_blocks_the_save() {
    let file = container(13, r#"{"clips":{"odd":{"channels":[{"t":[0],"v":[1,2,3]}]}},"entry":"x"}"#, b"");
    let mut read = decode_project(file).unwrap();
    assert_eq!(read.get::<ClipData>("odd").unwrap_err().kind(), codes::UNRECOGNISED_RECORD);
    let error = encode_project(&read).unwrap_err();
    assert!(
        error.kind() == codes::UPGRADE_BLOCKED && error.to_string().contains("save it once in the editor"),
        "{error}"
    );
    read.remove::<ClipData>("odd");
    assert_eq!(decode_project(encode_project(&read).unwrap()).unwrap().entry().unwrap(), "x");
}

#[test]
fn an_unfamiliar_project_keeps_every_span_under_its_key() {
    let mut read = ProjectBundle::open(testdata("projects/unfamiliar-v15.awaken")).unwrap();
    let saved = decode_project(encode_project(&read).unwrap()).unwrap();
    assert_eq!(saved.as_json().to_string(), read.as_json().to_string());
    assert_eq!(saved.as_json().pointer("/meshes/0/xyz"), demo().as_json().pointer("/meshes/island/positions"));
    assert!(saved.unrecognised().any(|asset| asset == AssetId::new(Table::Meshes, "island")));
    assert_eq!(read.insert("new", &MeshData::default()).unwrap_err().kind(), codes::UNRECOGNISED_RECORD);
}

#[test]
fn version_3_is_written_when_nothing_is_lost_or_the_loss_is_accepted() {
    let context = Context::default();
    let written = encode_project_v3(&version(3), false, &context).unwrap().value;
    assert!(written.starts_with(b"FRGE\x03\0\0\0"));
    let read = decode_project(written).unwrap();
    assert_eq!(read.as_json(), version(3).as_json());
    assert!(read.as_stored().as_json().pointer("/clips/sway/channels/0/times").is_some());

    let refusal = encode_project_v3(&demo(), false, &context).unwrap_err();
    assert_eq!(refusal.kind(), codes::WOULD_LOSE);
    for lost in ["uiImages (badge)", "scripts:dice", "the uses of scripts:pickup", "appSettings"] {
        assert!(refusal.to_string().contains(lost), "{refusal}");
    }
    let lossy = decode_project(encode_project_v3(&demo(), true, &context).unwrap().value).unwrap();
    assert_eq!((lossy.records(Table::UiImages).count(), lossy.setting("meshes")), (0, demo().setting("meshes")));
}

#[test]
fn the_open_scene_follows_its_library_scene() {
    let keys = |project: &ProjectBundle| {
        let saved = decode_project(encode_project(project).unwrap()).unwrap();
        ["scene", "sceneRef"].map(|key| saved.as_stored().as_json().get(key).is_some())
    };
    let mut world = World::new();
    world.spawn("Hero", None).unwrap();
    let mut game = ProjectBundle::with_scene("Main", Scene::default());
    game.set_scene("Main", world.save()).unwrap();
    assert_eq!((game.open_scene(), keys(&game)), (Some(world.save()), [false, true]));

    game.remove_record(&AssetId::new(Table::Scenes, "Main"));
    assert_eq!((game.open_scene(), keys(&game)), (Some(world.save()), [true, false]));
    game.set_scene("Again", world.save()).unwrap();
    assert_eq!(keys(&game), [false, true]);
    game.set_open_scene(Scene::default());
    assert_eq!((game.scene("Again").unwrap(), keys(&game)), (world.save(), [true, false]));
}

#[test]
fn an_old_scene_in_a_current_project_is_migrated() {
    let read = project(r#"{"prefabs":{"P":{"entities":[{"id":0,"components":{"Script":{"name":"s"}}}]}}}"#);
    assert!(
        read.was_upgraded() && read.as_json().pointer("/prefabs/P/entities/0/components/Script/scripts/0").is_some()
    );
}

#[test]
fn a_later_version_is_refused() {
    let error = decode_project(container(16, "{}", b"")).unwrap_err();
    assert_eq!(error.kind(), core_codes::NEWER_VERSION);
    assert!(error.to_string().starts_with("this project is version 16, but this build reads up to 15"));
}

#[test]
fn opening_reports_its_phases() {
    let ended = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&ended);
    let context = Context::default().on_progress(move |it| {
        if it.took.is_some() {
            sink.lock().unwrap().push((it.phase, it.done, it.total));
        }
    });
    let _ = ProjectBundle::open_with(testdata("projects/demo-v01.awaken"), &context).unwrap();
    let ended = ended.lock().unwrap();
    assert_eq!(ended[..3], [("Reading file", 0, 0), ("Reading metadata", 0, 0), ("Quantizing meshes", 6, 6)]);
}

#[test]
fn textures_that_overlap_are_paid_for_together() {
    let record = |index: usize| format!(r#"{{"width":9000,"height":9000,"z":true,"data":[{},64]}}"#, index * 4);
    let json = format!(r#"{{"textures":[{}]}}"#, (0..10).map(record).collect::<Vec<_>>().join(","));
    assert!(decode_project(container(14, &json, &[1; 100])).unwrap_err().to_string().contains("would take 2.9 GB"));
}

#[test]
fn an_upgrade_passes_over_a_null_name_and_writes_over_no_field() {
    let clip = |fields: &str| {
        let json =
            format!(r#"{{"clips":{{"c":{{"name":null,"channels":[{{{fields}"times":[0],"values":[1,2,3]}}]}}}}}}"#);
        decode_project(container(13, &json, b"")).unwrap().to_saved_json()
    };
    assert!(clip("").unwrap().pointer("/clips/c/name").unwrap().is_null());
    assert_eq!(clip(r#""count":7,"#).unwrap_err().kind(), codes::UPGRADE_BLOCKED);
}

#[test]
fn version_3_keeps_a_second_open_scene_and_sees_records_without_an_id() {
    let both = project(
        r#"{"sceneRef":"A","scene":{"version":4,"entities":[{"id":7}]},"scenes":{"A":{"version":4,"entities":[]}},
            "scripts":[{"source":"","language":"c"},{"source":"kept"}]}"#,
    );
    let written = encode_project_v3(&both, true, &Context::default()).unwrap();
    assert_eq!(written.diagnostics[0].pointer, "/scripts/0");
    let read = decode_project(written.value).unwrap();
    assert_eq!((read.setting("scene"), read.setting("scripts").unwrap().items().count()), (both.setting("scene"), 1));
}

#[test]
fn version_3_keeps_a_script_whose_language_is_null() {
    let game = project(r#"{"scripts":{"a":{"source":"x","language":null}}}"#);
    let written = encode_project_v3(&game, false, &Context::default()).unwrap().value;
    assert_eq!(decode_project(written).unwrap().get::<ScriptAsset>("a").unwrap().source, "x");
}

#[test]
fn version_3_would_take_an_unknown_modules_key_for_scripts() {
    let error = encode_project_v3(&project(r#"{"modules":{"m":{}}}"#), false, &Context::default()).unwrap_err();
    assert!(error.kind() == codes::WOULD_LOSE && error.to_string().contains("modules (m)"), "{error}");
}

#[test]
fn a_second_open_scene_is_warned_of() {
    let warnings = |entities: &str| {
        let scenes =
            format!(r#""scene":{{"version":4,"entities":{entities}}},"scenes":{{"A":{{"version":4,"entities":[]}}}}"#);
        let json = format!(r#"{{"sceneRef":"A",{scenes}}}"#).parse().unwrap();
        crate::common::codes(&ProjectBundle::from_json(json, &Context::default()).unwrap().diagnostics)
    };
    assert_eq!((warnings("[]"), warnings(r#"[{"id":0}]"#)), (vec![], vec!["two-open-scenes"]));
}
