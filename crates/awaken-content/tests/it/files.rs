//! Reading and writing the five text files.

use awaken_content::assets::core::{Context, Json, Position, Registry, SCENE_VERSION, Severity, codes as core};
use awaken_content::assets::{ProjectBundle, effect};
use awaken_content::{
    AnimGraphFile, ContentFile, ContentKind, EffectFile, Incoming, MaterialFile, PrefabFile, codes,
    prefab_dependencies, validate, validate_json,
};
use proptest::prelude::*;

use crate::common::{add, at, codes_of, demo, incoming, sample, sample_text};

const SAMPLES: [(&str, ContentKind); 5] = [
    ("embers.awakenfx", ContentKind::Effect),
    ("torch.awakenprefab", ContentKind::Prefab),
    ("flicker.awakenscript", ContentKind::Script),
    ("sway.awakenanimgraph", ContentKind::AnimGraph),
    ("glow.awakenmat", ContentKind::Material),
];

fn rewritten(file: &[u8]) -> String {
    String::from_utf8(ContentFile::decode(file, &Context::default()).unwrap().value.encode().unwrap()).unwrap()
}

#[test]
fn each_kind_is_recognised_and_written_back_as_it_was() {
    for (name, kind) in SAMPLES {
        let text = sample_text(name);
        assert_eq!(ContentKind::sniff(text.as_bytes()), Some(kind));
        assert_eq!(validate(text.as_bytes(), &Default::default(), &Context::default()), []);
        assert_eq!(rewritten(text.as_bytes()), text);
    }
}

#[test]
fn a_bom_utf16_and_windows_line_ends_change_nothing() {
    for (name, _) in SAMPLES {
        let text = sample_text(name);
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(rewritten(windows.as_bytes()), text);
        assert_eq!(rewritten(&utf16), text);
    }
}

#[test]
fn each_asset_arrives_in_a_new_project_as_it_was() {
    let demo = demo();
    for asset in demo.assets().filter(|asset| ContentKind::for_table(asset.table).is_some()) {
        let exported = ContentFile::from_asset(&demo, &asset).unwrap();
        let mut project = ProjectBundle::new();
        _ = add(&mut project, &[incoming("file", exported.value.encode().unwrap())], None);
        let mut expected = demo.record(&asset).unwrap().to_json();
        let warnings = expected.remove("wasm").map(|_| codes::LEFT_BEHIND);
        assert_eq!(project.record(&asset).unwrap().to_string(), expected.to_string());
        assert_eq!(codes_of(&exported.diagnostics), Vec::from_iter(warnings));
    }
}

#[test]
fn an_asset_without_a_file_of_its_own_points_to_a_package() {
    let demo = demo();
    let error = ContentFile::from_asset(&demo, &demo.find("gold").unwrap()).unwrap_err();
    assert_eq!(error.kind(), codes::NO_CONTENT_FILE);
}

#[test]
fn the_files_id_and_name_are_forced_onto_the_effect_on_parse() {
    let text = r#"{"awaken":"particleEffect","id":"a","name":"A","effect":{"id":7,"name":"B"}}"#;
    let effect = EffectFile::decode(text.as_bytes(), &Context::default()).unwrap().value.effect;
    assert_eq!((effect.id.as_str(), effect.name.as_str()), ("a", "A"));
}

#[test]
fn the_files_id_and_name_are_forced_onto_the_effect_on_serialize() {
    let text = EffectFile { id: "a".into(), name: "A".into(), ..EffectFile::default() }.encode().unwrap();
    let start =
        r#"{"awaken":"particleEffect","version":1,"id":"a","name":"A","effect":{"id":"a","name":"A","rate":10,"#;
    assert!(text.parse::<Json>().unwrap().to_string().starts_with(start), "{text}");
}

#[test]
fn a_number_that_is_not_finite_is_not_written() {
    let mut file = EffectFile::default();
    file.effect.speed = f64::NAN;
    let error = file.encode().unwrap_err();
    assert_eq!((error.kind(), error.diagnostic().pointer.as_str()), (core::NOT_FINITE, "/effect/speed"));
}

#[test]
fn an_effect_that_gives_only_a_colour_imports_whole() {
    let mut project = ProjectBundle::new();
    assert_eq!(add(&mut project, &[sample("red.awakenfx")], None).diagnostics, []);
    assert_eq!(at(&project, "/particleEffects/red/color"), r#"{"stops":[{"t":0,"color":[1,0,0,1]}]}"#);
    assert_eq!(at(&project, "/particleEffects/red/maxParticles"), "256");
}

#[test]
fn a_broken_file_is_refused_with_its_place_and_cause() {
    let embers = sample_text("embers.awakenfx");
    for (old, new, code, line, words) in [
        ("\"version\": 1", "\"version\": 2", core::NEWER_VERSION, 3, "version 2, but this build reads up to 1"),
        ("\"version\": 1", "\"version\": \"1\"", core::WRONG_TYPE, 3, "whole number"),
        (
            "particleEffect",
            "prefab",
            core::WRONG_KIND,
            2,
            "a prefab (.awakenprefab), but a particle effect (.awakenfx)",
        ),
        ("particleEffect", "particles", core::WRONG_KIND, 2, "whose tag is"),
        ("\"awaken\"", "\"Awaken\"", core::WRONG_KIND, 1, "no \"awaken\" tag"),
        ("\"id\": \"embers\"", "\"id\": \" \"", codes::EMPTY_ID, 4, "empty"),
        ("\"effect\"", "\"efect\"", core::MISSING_FIELD, 1, "spelling of \"efect\""),
        ("\"rate\": 12,", "\"rate\": 12, // fast", core::JSON_SYNTAX, 9, "comment"),
        ("\"time\": 0.5", "\"time\": -1", effect::codes::BAD_KEYS, 12, "sort"),
    ] {
        let error = EffectFile::decode(embers.replacen(old, new, 1).as_bytes(), &Context::default()).unwrap_err();
        assert_eq!(error.kind(), code, "{error}");
        assert!(matches!(error.diagnostic().position, Some(Position::Text { line: at, .. }) if at == line), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn text_that_does_not_parse_is_of_no_kind_and_gets_the_parsers_error() {
    let context = Context::default();
    let scene = ("cave.json", r#"{"entities":[]}"#.to_owned());
    for (name, text) in SAMPLES.map(|(name, _)| (name, sample_text(name))).into_iter().chain([scene]) {
        for (above, words) in [("// mine", "comment"), ("```json", "'`'"), ("<<<<<<< HEAD", "conflict marker")] {
            let file = format!("{above}\n{text}").into_bytes();
            assert_eq!(ContentKind::sniff(&file), None);
            let error = ContentFile::decode(file.clone(), &context).unwrap_err();
            assert!(error.to_string().starts_with("line 1, column 1: "), "{error}");
            assert!(error.to_string().contains(words), "{error}");
            assert_eq!(validate(file.clone(), &Default::default(), &context), [error.diagnostic().clone()]);
            assert_eq!(
                Incoming::recognise(name, file, &Default::default(), &context).unwrap_err(),
                error.in_file(name)
            );
        }
    }
}

#[test]
fn a_damaged_file_is_not_passed_over_for_being_named_as_plain_json() {
    let scenes = [
        r#"{"version": 4, "name": "Cave", "entities": []}"#,
        r#"{"name": "Room", "objects": {}, "objectOrder": []}"#,
        r#"{"fileType": "vwgl::scene", "name": "Hall", "scene": []}"#,
    ];
    for text in SAMPLES.map(|(name, _)| sample_text(name)).into_iter().chain(scenes.map(String::from)) {
        let cut = text.trim_end().strip_suffix('}').unwrap();
        let damaged: [(Vec<u8>, _); 5] = [
            (cut.into(), core::CUT_SHORT),
            (format!("// mine\n{text}").into(), core::JSON_SYNTAX),
            (text.replacen(':', " ", 1).into(), core::JSON_SYNTAX),
            ([cut.as_bytes(), b", \"caf\xE9\": 1}"].concat(), core::TEXT_ENCODING),
            (text.encode_utf16().flat_map(u16::to_le_bytes).collect(), core::TEXT_ENCODING),
        ];
        for (file, code) in damaged {
            let found = Incoming::recognise("a.json", file, &Default::default(), &Context::default());
            assert_eq!(found.map(drop).map_err(|error| error.kind()), Err(code), "{text}");
        }
    }
}

#[test]
fn other_text_that_does_not_parse_is_passed_over_in_a_folder_and_refused_by_name() {
    for (name, text, code) in [
        ("tsconfig.json", "{ // mine\n\"paths\": {\"awaken\": [\"types\"]}}", core::JSON_SYNTAX),
        (
            "tsconfig.json",
            "{\"include\": [\"awaken\", \"script\", \"entities\", \"hooks\", \"id\",]}",
            core::JSON_SYNTAX,
        ),
        ("README.md", "# Scenes\n```json\n{\"entities\": []}\n```", core::WRONG_KIND),
    ] {
        let found = Incoming::recognise(name, text.as_bytes(), &Default::default(), &Context::default());
        assert!(found.unwrap().is_none(), "{name}");
        let named = Incoming::decode(name, text.as_bytes(), &Default::default(), &Context::default());
        assert_eq!(named.unwrap_err().kind(), code);
    }
}

#[test]
fn a_parsed_document_is_recognised_read_and_validated_with_lines_and_columns() {
    let context = Context::default();
    for (name, kind) in SAMPLES {
        let text = sample_text(name).replacen('{', "{\n  \"stray\": 1,", 1);
        let document: Json = text.parse().unwrap();
        assert_eq!(ContentKind::of_json(document.view()), Some(kind));
        let read = ContentFile::from_json(document.clone(), text.as_bytes(), &context).unwrap();
        assert_eq!(read.value.kind(), kind);
        assert_eq!(codes_of(&read.diagnostics), [effect::codes::UNKNOWN_FIELD]);
        assert!(read.diagnostics[0].to_string().starts_with("line 2, column 12: /stray: "), "{}", read.diagnostics[0]);
        assert_eq!(validate_json(document, text.as_bytes(), &Default::default(), &context), read.diagnostics);
    }
    let scene = r#"{"entities":[]}"#;
    let error = ContentFile::from_json(scene.parse().unwrap(), scene.as_bytes(), &context).unwrap_err();
    assert_eq!(error.diagnostic().message, "this is a loose scene, but a content file was expected");
}

#[test]
fn a_hook_material_is_held_to_its_shape() {
    for (text, words) in [
        (r#"{"id":"a","name":"A","params":{}}"#, "\"hooks\" is missing"),
        (r#"{"id":"a","name":"A","hooks":{}}"#, "\"params\" is missing"),
        (r#"{"id":"a","name":"A","hooks":{"vertex":1},"params":{}}"#, "/hooks/vertex: expected a string"),
        (r#"{"id":"a","name":"A","hooks":{},"params":3}"#, "/params: expected an object"),
        (r#"{"entities":[]}"#, "this is a loose scene, but a hook material"),
    ] {
        let error = MaterialFile::decode(text.as_bytes(), &Context::default()).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_payload_may_stand_under_another_key_if_it_is_the_only_one() {
    let context = Context::default();
    let prefab = sample_text("torch.awakenprefab");
    assert_eq!(rewritten(prefab.replace("\"scene\"", "\"data\"").as_bytes()), prefab);
    let wrong = r#"{"awaken":"animgraph","id":"a","machine":{"states":[{"speed":"x"}]}}"#;
    let error = AnimGraphFile::decode(wrong.as_bytes(), &context).unwrap_err();
    assert_eq!(error.diagnostic().pointer, "/machine/states/0/speed");
    let two = r#"{"awaken":"prefab","name":"a","x":{"entities":[]},"y":{"entities":[]}}"#;
    assert_eq!(PrefabFile::decode(two.as_bytes(), &context).unwrap_err().kind(), core::MISSING_FIELD);
}

#[test]
fn unknown_fields_are_kept_or_said_not_to_be() {
    let script = r#"{"$schema":"s.json","awaken":"script","id":"a","source":"","author":1.50,"wasm":[0,4]}"#;
    let effect = r#"{"awaken":"particleEffect","id":"b","rate":3,"effect":{"spin":1e-7}}"#;
    let mut project = ProjectBundle::new();
    let warnings = add(&mut project, &[incoming("a.awakenfx", script), incoming("b", effect)], None).diagnostics;
    assert_eq!(
        at(&project, "/scripts/a"),
        r#"{"source":"","author":1.50,"name":"a","language":"typescript","uses":[]}"#
    );
    assert_eq!(at(&project, "/particleEffects/b/spin"), "1e-7");
    let unknown = effect::codes::UNKNOWN_FIELD;
    assert_eq!(codes_of(&warnings), [unknown, codes::LEFT_BEHIND, codes::MISLEADING_NAME, unknown, unknown]);
    assert!(warnings[3].text().contains("is not imported; if it is the asset's, move it into \"effect\""));
}

#[test]
fn a_prefabs_fault_is_a_warning_to_a_reader_and_an_error_to_validation() {
    let text = sample_text("torch.awakenprefab").replace("\"parent\": 0", "\"parent\": 9");
    let read = PrefabFile::decode(text.as_bytes(), &Context::default()).unwrap().diagnostics;
    let validated = validate(text.as_bytes(), &Default::default(), &Context::default());
    assert_eq!((read[0].code, read[0].severity), (core::MISSING_PARENT, Severity::Warning));
    assert_eq!(validated, [read[0].clone().with_severity(Severity::Error)]);
}

#[test]
fn validation_points_at_a_state_that_a_graph_lacks() {
    let text = sample_text("sway.awakenanimgraph").replace("\"entry\": \"still", "\"entry\": \"calm");
    let found = validate(text.as_bytes(), &Default::default(), &Context::default());
    assert_eq!(codes_of(&found), [awaken_content::assets::validate::codes::MISSING_STATE]);
    assert!(found[0].to_string().starts_with("line 9, column 14: /graph/entry: "), "{}", found[0]);
}

#[test]
fn an_old_prefab_is_migrated() {
    let lamp = PrefabFile::decode(sample_text("lamp-v1.awakenprefab").as_bytes(), &Context::default()).unwrap().value;
    assert_eq!(lamp.scene.version(), Some(SCENE_VERSION));
    assert!(lamp.scene.as_json().pointer("/entities/0/components/Collider/shapes/0/parts/0").is_some());
}

#[test]
fn dependencies_are_the_four_kinds_sorted_without_repeats_or_built_ins() {
    let torch = PrefabFile::decode(sample_text("torch.awakenprefab").as_bytes(), &Context::default()).unwrap().value;
    let old = r#"{"entities":[{"id":5,"components":{"Script":{"name":"aim"},"AudioSource":{"sound":"x"}}}]}"#;
    let old = awaken_content::assets::core::Scene::from_json(old.parse().unwrap()).unwrap();
    let twice = old.with_entities(torch.scene.entities().chain(torch.scene.entities()).chain(old.entities()));
    let found = prefab_dependencies(&twice, &Registry::default());
    assert_eq!(found.scripts, ["aim", "flicker"]);
    assert_eq!([found.materials, found.anim_graphs, found.particle_effects], [["glow"], ["sway"], ["embers"]]);
}

proptest! {
    #[test]
    fn a_damaged_file_is_refused_or_survives_a_round_trip(which in 0..5_usize, at in any::<prop::sample::Index>(), byte: u8) {
        let mut file = sample_text(SAMPLES[which].0).into_bytes();
        *at.get_mut(&mut file) = byte;
        if let Ok(read) = ContentFile::decode(file, &Context::default()) {
            let written = read.value.encode().unwrap();
            prop_assert_eq!(rewritten(&written).into_bytes(), written);
        }
    }
}

#[test]
fn a_hook_material_of_a_later_version_is_refused() {
    let with_version = |version: u32| {
        let text = sample_text("glow.awakenmat").replacen('{', &format!("{{\"version\": {version},"), 1);
        ContentFile::decode(text.into_bytes(), &Context::default())
    };
    assert_eq!(with_version(2).unwrap_err().kind(), core::NEWER_VERSION);
    let current = with_version(1).unwrap();
    assert_eq!(current.diagnostics, []);
    assert!(current.value.to_bundle().unwrap().as_json().pointer("/shaders/glow/version").is_none());
}
