//! bg2 scenes and models in `convert`, `import`, `info` and `validate`.

use crate::common::Sandbox;

fn with_export(name: &str) -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["convert", "game.awaken", name]).exits(0).complains("left out of bg2: components");
    sandbox
}

#[test]
fn a_scene_is_written_with_its_models_and_converts_back_to_the_same_text() {
    let sandbox = with_export("level.vitscnj");
    assert_eq!(sandbox.awaken(&["info", "level.vitscnj", "--json"]).exits(0).json()["kind"], "bg2 scene");
    sandbox.awaken(&["validate", "--strict", "level.vitscnj"]).exits(0);
    sandbox.awaken(&["convert", "level.vitscnj", "again.awaken"]).exits(0);
    sandbox.awaken(&["convert", "again.awaken", "again.vitscnj"]).exits(0);
    assert_eq!(sandbox.read_text("again.vitscnj"), sandbox.read_text("level.vitscnj"));
}

#[test]
fn a_model_is_known_by_its_content_and_imports_as_a_prefab() {
    let sandbox = with_export("whole.bg2");
    sandbox.write("renamed.dat", sandbox.read("whole.bg2"));
    sandbox.awaken(&["info", "renamed.dat"]).exits(0).prints("bg2 model, version 1.2.0");
    sandbox.awaken(&["new", "empty.awaken"]).exits(0);
    sandbox.awaken(&["import", "empty.awaken", "whole.bg2"]).exits(0).prints("prefabs:whole");
    assert_eq!(sandbox.awaken(&["deps", "empty.awaken", "--json"]).json()["missing"], serde_json::json!([]));
}

#[test]
fn a_damaged_model_is_named_with_its_offset_and_nothing_is_written() {
    let sandbox = with_export("level.vitscnj");
    let model = sandbox.names().into_iter().find(|name| name.ends_with(".vwglb")).unwrap();
    sandbox.write(&model, &sandbox.read(&model)[..30]);
    let problem = format!("{model}: byte 20: the file is cut short");
    sandbox.awaken(&["validate", "level.vitscnj"]).exits(1).prints(&problem);
    sandbox.awaken(&["convert", "level.vitscnj", "out.awaken"]).exits(2).complains(&problem);
    assert!(!sandbox.path("out.awaken").exists());
}
