use awaken_core::{Context, Json, Scene, migrate_scene, validate_scene};

use crate::{parse, places, scene};

#[test]
fn every_test_scene_migrates_as_reviewed() {
    insta::glob!("../../../../testdata/scenes", "*.json", |path| {
        let migrated = Scene::decode(&std::fs::read(path).unwrap(), &Context::default()).unwrap();
        assert_eq!(migrate_scene(&migrated.value).value.encode(), migrated.value.encode());
        let warnings = migrated.diagnostics.iter().map(|warning| format!("{}: {warning}\n", warning.code));
        let entities = migrated.value.entities().map(|entity| format!("{}\n", entity.as_json()));
        let frame = format!("{}\n", migrated.value.with_entities([]).as_json());
        insta::assert_snapshot!(warnings.chain([frame]).chain(entities).collect::<String>());
    });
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
