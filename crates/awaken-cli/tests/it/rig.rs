//! Rig scenes in `convert`, `import`, `info` and `validate`.

use crate::common::Sandbox;

fn with_rig() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["convert", "game.awaken", "isle.rigscene"]).exits(0).complains("Checkpoint");
    sandbox
}

#[test]
fn a_game_becomes_a_sound_rig_scene_that_can_be_imported() {
    let sandbox = with_rig();
    assert!(sandbox.path("isle-data/checker.png").is_file());
    sandbox.awaken(&["validate", "isle.rigscene", "--strict"]).exits(0);
    let info = sandbox.awaken(&["info", "isle.rigscene", "--json"]).exits(0).json();
    assert_eq!((&info["kind"], &info["version"], &info["counts"]["skins"]), (&"rig".into(), &1.into(), &1.into()));
    let added = sandbox.awaken(&["import", "game.awaken", "isle.rigscene", "--json"]).exits(0).json();
    assert!(added["added"].as_array().unwrap().contains(&"prefabs:isle".into()), "{added}");
}

#[test]
fn a_file_cut_short_is_refused_with_its_offset() {
    let sandbox = with_rig();
    sandbox.write("cut.rigscene", &sandbox.read("isle.rigscene")[..100]);
    sandbox.awaken(&["convert", "cut.rigscene", "cut.awaken"]).exits(2).complains("byte 12").complains("cut short");
    assert!(!sandbox.path("cut.awaken").exists());
}
