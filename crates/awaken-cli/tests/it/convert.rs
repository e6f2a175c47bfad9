//! `awaken convert`, with glTF as the other format.

use crate::common::Sandbox;

#[test]
fn a_scene_goes_out_and_comes_back_whatever_the_file_is_called() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["convert", "game.awaken", "level.GLB", "--scene", "Level 2"]).exits(0).prints("wrote level.GLB");
    sandbox.write("level.dat", sandbox.read("level.GLB"));
    sandbox.awaken(&["convert", "level.dat", "back.awaken"]).exits(0);
    assert_eq!(sandbox.awaken(&["info", "back.awaken", "--json"]).json()["counts"]["entities"], 6);
    sandbox.awaken(&["convert", "game.awaken", "level.GLB", "--scene", "Level 2"]).exits(0).prints("is unchanged");
}

#[test]
fn a_gltf_has_its_files_beside_it_and_spares_one_that_was_there() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("out/level.bin", "mine");
    let run = sandbox.awaken(&["convert", "game.awaken", "out/level.gltf", "--json"]).exits(0);
    assert_eq!(run.json()["files"].as_array().unwrap().len(), 3);
    assert_eq!(sandbox.read_text("out/level.bin.bak"), "mine");
    sandbox.awaken(&["convert", "out/level.gltf", "back.awaken"]).exits(0);

    std::fs::remove_file(sandbox.path("out/level-checker.png")).unwrap();
    sandbox.awaken(&["convert", "out/level.gltf", "other.awaken"]).exits(0).complains("level-checker.png");
}

#[test]
fn a_project_that_is_replaced_is_kept() {
    let sandbox = Sandbox::with_demo();
    let game = sandbox.read("game.awaken");
    sandbox.awaken(&["convert", "game.awaken", "level.glb"]).exits(0).complains("scripts");
    sandbox.awaken(&["convert", "level.glb", "game.awaken"]).exits(0).prints("game.awaken.bak");
    assert_eq!(sandbox.read("game.awaken.bak"), game);
}

#[test]
fn a_dry_run_or_a_failure_writes_nothing() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("cut.glb", b"glTF\x02\0\0\0\xFF\0\0\0");
    sandbox.write("taken.gltf/file", "");
    sandbox.awaken(&["convert", "game.awaken", "a.gltf", "--dry-run"]).exits(0).prints("would write");
    sandbox.awaken(&["convert", "game.awaken", "absent/a.gltf"]).exits(2).complains("absent");
    sandbox.awaken(&["convert", "game.awaken", "a.fbx"]).exits(2).complains(".glb");
    sandbox.awaken(&["convert", "game.awaken", "a.awaken", "--scene", "Level3"]).exits(2).complains("Level 1");
    sandbox.awaken(&["convert", "cut.glb", "a.awaken"]).exits(2).complains("cut.glb: the file is cut short");
    sandbox.awaken(&["convert", "none.glb", "a.awaken"]).exits(2).complains("none.glb");
    sandbox.awaken(&["convert", "game.awaken", "taken.gltf"]).exits(2);
    assert_eq!(sandbox.names(), ["cut.glb", "game.awaken", "taken.gltf"]);
}

#[test]
fn any_scene_of_a_gltf_file_is_converted() {
    let sandbox = Sandbox::new();
    let scenes = r#"[{"name":"Whole","nodes":[0]},{"name":"Broken","nodes":[1]}]"#;
    sandbox
        .write("m.gltf", format!(r#"{{"asset":{{"version":"2.0"}},"scene":0,"scenes":{scenes},"nodes":[{{}},{{}}]}}"#));
    let refusal = sandbox.awaken(&["convert", "m.gltf", "m.awaken", "--scene", "Burnt"]).exits(2);
    refusal.complains("error[not-found]").complains(r#"0 "Whole", 1 "Broken""#);
    let converted = sandbox.awaken(&["convert", "m.gltf", "m.awaken", "--scene", "Broken"]).exits(0);
    converted.complains("these scenes are left out: \"Whole\"");
}

#[test]
fn a_scene_that_is_not_found_comes_with_the_warnings_of_reading() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", r#"{"version":4,"entities":[],"twice":1,"twice":2}"#);
    let refusal = sandbox.awaken(&["convert", "a.json", "a.awaken", "--scene", "Other"]).exits(2);
    refusal.complains("error[not-found]").complains("duplicate-key");
}
