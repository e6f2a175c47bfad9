//! The report's findings are those of validation, and lead to their entities.

use std::collections::BTreeSet;

use awaken_toolkit::assets::records::ScriptAsset;
use awaken_toolkit::assets::{ProjectBundle, encode_project};
use awaken_toolkit::core::{Context, Diagnostic, Scene};
use awaken_toolkit::report::{EntityRow, Report};
use awaken_toolkit::{Input, SyncOptions, sync};

use crate::fixture;

fn without_files(findings: &[Diagnostic]) -> BTreeSet<(&str, &str, String)> {
    findings.iter().map(|found| (found.code.name(), &*found.pointer, found.text())).collect()
}

#[test]
fn it_has_every_finding_of_validate_and_no_path_above_the_project() {
    let context = Context::default();
    let mut project = fixture("demo.awaken").open(&context).unwrap().value;
    project.update("pickup", |script: &mut ScriptAsset| script.source += "\nlet x: = ;").unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("game.awaken");
    let unpacked = folder.path().join("game");
    project.save(&file).unwrap();
    assert!(sync(&file, &unpacked, &SyncOptions::default(), &context).unwrap().value.written.is_some());

    for path in [file, unpacked] {
        let input = Input::read(path, &context).unwrap();
        let findings = Report::of(&input, &context).unwrap().findings;
        assert_eq!(without_files(&findings), without_files(&input.validate(&context).unwrap()));
        assert_eq!(findings[0].code.name() == "script-syntax", cfg!(feature = "typescript"));
        assert!(findings.iter().flat_map(|found| &found.file).all(|file| file.is_relative()));
    }
}

/// The child is listed first, so its row is not its position.
const SCENE: &str = r#"{"version": 4, "entities": [
    {"id": 0, "name": "Child", "parent": 1, "components": {"MeshRenderer": {"mesh": "gone"}, "Odd": {}}},
    {"id": 1, "name": "Root", "parent": null, "components": {}}
]}"#;

#[test]
fn findings_and_missing_assets_lead_to_their_entity_in_any_kind_of_file() {
    let context = Context::default();
    let scene: Scene = serde_json::from_str(SCENE).unwrap();
    let project = |name| encode_project(&ProjectBundle::with_scene(name, scene.clone())).unwrap();
    let prefab = format!(r#"{{"awaken": "prefab", "version": 1, "name": "P", "scene": {SCENE}}}"#);
    let files = [
        ("a.awaken", project("entities")),
        ("b.awaken", project("a/entities/1")),
        ("c.json", SCENE.into()),
        ("d.awakenprefab", prefab.into()),
    ];
    for (file, bytes) in files {
        let report = Report::of(&Input::from_bytes(file, bytes, &context), &context).unwrap();
        let name = |entity: Option<EntityRow>| entity.map(|at| report.scenes[at.scene].names[at.row].as_str());
        let odd = report.findings.iter().position(|found| found.code.name() == "unknown-component").unwrap();
        assert_eq!(name(report.finding_entities[odd]), Some("Child"), "{file}");
        let user = &report.missing[0].users[0];
        assert_eq!((name(user.entity), user.place.as_str()), (Some("Child"), "MeshRenderer.mesh"), "{file}");
        if file != "d.awakenprefab" {
            assert_eq!(name(report.ship_error_entity), Some("Child"), "{file}");
        }
    }
}
