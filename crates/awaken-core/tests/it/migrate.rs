use std::fs;
use std::path::Path;

use awaken_core::{Context, Json, SCENE_MIGRATIONS, SCENE_VERSION, Scene, codes, migrate_scene, validate_scene};

use crate::{parse, places, scene};

/// For each step, by the version that it starts from: the cases that it treats differently, as names and components.
const STEP_EXAMPLES: &[(u32, &[(&str, &str)])] = &[
    (
        1,
        &[
            ("A mesh", r#"{"Collider":{"shape":"mesh","mesh":"island","trigger":true,"friction":0.25}}"#),
            ("No mesh", r#"{"Collider":{"shape":"mesh","mesh":""}}"#),
            ("Another shape stays", r#"{"Collider":{"shape":"box","mesh":"island"}}"#),
        ],
    ),
    (
        2,
        &[
            ("Neither", r#"{"Collider":{"shape":"box"}}"#),
            ("A size, and a null center", r#"{"Collider":{"size":{"x":1,"y":2,"z":3},"center":null}}"#),
            ("A list stays", r#"{"Collider":{"shapes":[]}}"#),
        ],
    ),
    (
        3,
        &[
            ("A collider", r#"{"Collider":{"shape":"sphere","bounce":0.50}}"#),
            ("A script", r#"{"Script":{"name":"spin"}}"#),
            ("A blank script", r#"{"Script":{"name":"","params":{}}}"#),
            ("A list stays", r#"{"Script":{"scripts":[]}}"#),
        ],
    ),
];

fn unified_diff(before: &Scene, after: &Scene, context_lines: usize) -> String {
    let before = before.encode();
    let after = after.encode();
    if before == after {
        return "(unchanged)\n".into();
    }
    diffy::DiffOptions::new().set_context_len(context_lines).create_patch(&before, &after).to_string()
}

#[test]
fn each_step_changes_its_example_as_its_snapshot_shows() {
    for step in SCENE_MIGRATIONS {
        let (_, cases) = STEP_EXAMPLES.iter().find(|(from, _)| *from == step.from).expect("each step has an example");
        let entities =
            cases.iter().map(|&(name, data)| Json::object([("name", name.into()), ("components", parse(data))]));
        let before = Json::object([("version", step.from.into()), ("entities", Json::array(entities))]);
        let before = Scene::from_json(before).unwrap();
        // The whole scene is context, so that what the step leaves alone shows too.
        let diff = unified_diff(&before, &step.apply(&before).unwrap(), 1000);
        insta::assert_snapshot!(
            format!("step_{}_to_{}", step.from, step.from + 1),
            format!("{}\n\n{diff}", step.summary)
        );
    }
}

#[test]
fn a_step_refuses_a_scene_of_another_version() {
    assert_eq!(SCENE_MIGRATIONS[0].apply(&Scene::default()).unwrap_err().kind(), codes::MIGRATION_STOPPED);
}

#[test]
fn each_test_scene_migrates_as_its_snapshot_shows() {
    let stored = |path: &Path| Scene::from_json(parse(&fs::read_to_string(path).unwrap())).unwrap();
    insta::glob!("../../../../testdata/scenes", "*.json", |path| {
        let migrated = Scene::decode(&fs::read(path).unwrap(), &Context::default()).unwrap();
        assert_eq!(migrate_scene(&migrated.value).value.encode(), migrated.value.encode());

        // One level is stored at every version, so its newest file says what the others must become.
        if path.file_name().unwrap().to_string_lossy().starts_with("level-v") {
            let newest = stored(&path.with_file_name(format!("level-v{SCENE_VERSION}.json")));
            assert_eq!(migrated.value.encode(), newest.encode());
            assert_eq!(migrated.diagnostics, []);
            return;
        }
        let warnings: String = migrated.diagnostics.iter().map(|found| format!("{}: {found}\n", found.code)).collect();
        insta::assert_snapshot!("scene", warnings + &unified_diff(&stored(path), &migrated.value, 4));
    });
}

#[test]
fn the_earliest_failing_step_is_the_one_reported() {
    let old = r#"{"entities":[{"components":{"Script":7}},{"components":{"Collider":7}}]}"#;
    let migrated = migrate_scene(&Scene::from_json(parse(old)).unwrap());
    assert_eq!(places(&migrated.diagnostics), ["migration-stopped /entities/1/components/Collider"]);
    assert_eq!(migrated.diagnostics[0].remedy.as_deref(), Some("correct the value"));
    assert_eq!(migrated.value.as_json().to_string(), old);
}

#[test]
fn a_failing_step_leaves_the_whole_scene_at_the_version_before_it() {
    let old = r#"{"entities":[{"id":0,"components":{"Collider":{"shape":"mesh","mesh":"m"}}},{"id":1,"components":{"Script":7}}]}"#;
    let migrated = migrate_scene(&Scene::from_json(parse(old)).unwrap());
    assert_eq!(places(&migrated.diagnostics), ["migration-stopped /entities/1/components/Script"]);
    assert_eq!(migrated.value.version(), Some(3));
    let collider = migrated.value.as_json().pointer("/entities/0/components/Collider").unwrap();
    assert_eq!(collider.members().map(|(key, _)| key).collect::<Vec<_>>(), ["shape", "parts", "size", "center"]);
}

#[test]
fn an_entity_that_was_edited_migrates_as_its_text_does() {
    let mut old = parse(r#"{"entities":[{"components":{"Script":{"name":"s"},"Odd":1.50,"Collider":{}}}]}"#);
    let migrated = |old: &Json| migrate_scene(&Scene::from_json(old.clone()).unwrap()).value.as_json().to_string();
    let as_text = migrated(&old);
    old.pointer_mut("/entities/0/components/Odd").unwrap();
    assert_eq!(migrated(&old), as_text);
    assert!(as_text.contains(r#""enabled":true}]},"Odd":1.50,"Collider":{"shapes":["#), "{as_text}");
}

#[test]
fn a_version_without_a_step_is_kept() {
    for (version, code) in [
        ("0", "migration-stopped"),
        ("\"2\"", "migration-stopped"),
        ("2.5", "migration-stopped"),
        ("9", "newer-version"),
    ] {
        let text = format!(r#"{{"version":{version},"entities":[{{"id":0,"components":{{"Collider":{{}}}}}}]}}"#);
        let migrated = migrate_scene(&Scene::from_json(parse(&text)).unwrap());
        assert_eq!(places(&migrated.diagnostics), [format!("{code} /version")]);
        assert_eq!(migrated.value.as_json().to_string(), text);
    }
}

#[test]
fn validation_reports_every_problem_of_a_scene() {
    let broken = scene(
        r#"{"id":0,"parent":1,"components":{"Transform":{"position":{"x":null,"y":0,"z":0}},"Odd":{}}},
           {"id":1,"parent":0,"components":{"Camera":{"follow":9},"Light":{"type":"neon"},"Odd":{}}},
           {"id":1,"parent":8}, {"name":3}, 5"#,
    );
    let expected = [
        "duplicate-id /entities/2/id",
        "missing-parent /entities/2/parent",
        "parent-cycle /entities/0/parent",
        "wrong-type /entities/0/components/Transform/position/x",
        "unknown-component /entities/0/components/Odd",
        "dangling-entity /entities/1/components/Camera/follow",
        "unknown-value /entities/1/components/Light/type",
        "missing-field /entities/3",
        "wrong-type /entities/3/name",
        "wrong-type /entities/4",
    ];
    assert_eq!(places(&validate_scene(&broken, &Default::default())), expected);
}
