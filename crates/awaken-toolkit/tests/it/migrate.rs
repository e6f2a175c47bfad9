//! The before-and-after view of a migration.

use awaken_toolkit::core::{Context, Scene, json};
use awaken_toolkit::{MigrateOptions, Migration, SceneDiff, Target};

use crate::fixture;

fn diffs(name: &str) -> Vec<SceneDiff> {
    Migration::of(&fixture(name), &MigrateOptions::default(), &Context::default()).value.unwrap().scene_diffs()
}

#[test]
fn the_diff_of_a_scene_turns_the_old_text_into_the_new() {
    let context = Context::default();
    let file = fixture("scenes/level-v1.json").bytes().unwrap().clone();
    let before = Scene::from_json(json::parse_file(&file, &context.limits).unwrap().value).unwrap().encode();
    let after = Scene::decode(&file, &context).unwrap().value.encode();

    let [scene] = &diffs("scenes/level-v1.json")[..] else { panic!("one scene, one diff") };
    assert_eq!((&*scene.name, scene.from, scene.to), ("level-v1", Some(1), Some(4)));
    let patch = diffy::Patch::from_str(&scene.diff).unwrap();
    assert_eq!(diffy::apply(&before, &patch).unwrap(), after);
}

#[test]
fn each_old_scene_and_prefab_of_a_project_has_a_diff() {
    let project = fixture("projects/demo-v01.awaken").open(&Context::default()).unwrap().value;
    let diffs = diffs("projects/demo-v01.awaken");
    assert_eq!(diffs.len(), project.as_stored().all_scenes().count());
    assert!(diffs.iter().any(|scene| scene.name == "prefabs:Coin"));
    assert!(diffs.iter().all(|scene| scene.from < scene.to && scene.diff.contains("+  \"version\": 4")));
}

#[test]
fn what_is_current_or_newer_has_no_diff() {
    for name in ["demo.awaken", "scenes/level-v4.json", "scenes/newer-v5.json"] {
        assert_eq!(diffs(name), [], "{name}");
    }
}

#[test]
fn a_refusal_comes_with_the_warnings_of_opening() {
    let mut options = MigrateOptions::default();
    options.target = Some(Target::Version3);
    let refused = Migration::of(&fixture("projects/unfamiliar-v15.awaken"), &options, &Context::default());
    assert!(refused.value.is_err());
    assert!(refused.diagnostics.iter().any(|found| found.code.name() == "unrecognised-record"));
}
