use serde_json::json;

use crate::common::Sandbox;

fn unpacked() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    sandbox
}

fn as_windows_saves_it(text: &str) -> String {
    format!("\u{feff}{}", text.replace("  ", "\t").replace('\n', "\r\n"))
}

#[test]
fn a_folder_gets_back_the_bytes_that_unpack_wrote() {
    let sandbox = unpacked();
    sandbox.awaken(&["fmt", "--check", "game"]).exits(0).prints("nothing to lay out");
    let parts = ["game/project.json", "game/scenes/Level 1.json"];
    let originals = parts.map(|part| sandbox.read_text(part));
    for (part, text) in parts.iter().zip(&originals) {
        sandbox.write(part, as_windows_saves_it(text));
    }
    sandbox.write("game/package.json", "{ }");
    sandbox.write("game/scenes/stray.json", "{ }");

    let checked = sandbox.awaken(&["fmt", "--check", "game", "--json"]).exits(1).json();
    assert_eq!(checked["files"], json!(parts));
    sandbox.awaken(&["fmt", "game", "--dry-run"]).exits(0).prints("would lay out game/project.json");
    assert_ne!(sandbox.read_text(parts[0]), originals[0]);

    sandbox.awaken(&["fmt", "game"]).exits(0).prints("laid out game/scenes/Level 1.json");
    assert_eq!(parts.map(|part| sandbox.read_text(part)), originals);
    assert_eq!(sandbox.read_text("game/package.json") + &sandbox.read_text("game/scenes/stray.json"), "{ }{ }");
    sandbox.awaken(&["fmt", "--check", "game"]).exits(0);
    sandbox.awaken(&["check", "game.awaken"]).exits(0);
}

#[test]
fn a_loose_file_keeps_its_version_its_spelling_and_even_a_duplicate_key() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", r#"{"entities":[], "a":1.50,"a":"\u00e9", "at":{"x":1E3}}"#);
    sandbox.awaken(&["fmt", "old.json", "./old.json"]).exits(0).complains("duplicate-key");
    let expected = "{\n  \"entities\": [],\n  \"a\": 1.50,\n  \"a\": \"\\u00e9\",\n  \"at\": { \"x\": 1E3 }\n}\n";
    assert_eq!(sandbox.read_text("old.json"), expected);
    assert_eq!(sandbox.names(), ["old.json"]);
}

#[test]
fn what_we_write_is_laid_out_already() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["ship", "game.awaken"]).exits(0);
    sandbox.awaken(&["export", "game.awaken", "prefabs:Coin", "-o", "coin.awakenprefab"]).exits(0);
    sandbox.awaken(&["convert", "game.awaken", "level.gltf"]).exits(0);
    sandbox.awaken(&["fmt", "--check", "scene.awaken.json", "coin.awakenprefab", "level.gltf"]).exits(0);
}

#[test]
fn one_bad_file_stops_all() {
    let sandbox = unpacked();
    sandbox.write("good.json", "[1,2]");
    sandbox.write("game/scenes/Level 1.json", "{\"entities\": [],\n}");
    sandbox.awaken(&["fmt", "good.json", "game"]).exits(2).complains("Level 1.json").complains("comma");
    sandbox.awaken(&["fmt", "good.json", "game.awaken"]).exits(2).complains("name its unpacked folder");
    sandbox.awaken(&["fmt", "good.json", "game/scenes"]).exits(2).complains("not an unpacked project");
    assert_eq!(sandbox.read_text("good.json"), "[1,2]");
}

#[test]
fn a_copy_leaves_the_input_and_backs_up_what_it_replaces() {
    let sandbox = unpacked();
    sandbox.write("in.json", "[1,2]");
    sandbox.write("out.json", "mine");
    sandbox.awaken(&["fmt", "in.json", "-o", "out.json"]).exits(0).prints("out.json.bak");
    assert_eq!(["in.json", "out.json", "out.json.bak"].map(|it| sandbox.read_text(it)), ["[1,2]", "[1, 2]\n", "mine"]);

    let original = sandbox.read_text("game/project.json");
    sandbox.write("game/project.json", as_windows_saves_it(&original));
    sandbox.awaken(&["fmt", "game", "-o", "copy"]).exits(0);
    assert_eq!(sandbox.read_text("copy/project.json"), original);
    assert_ne!(sandbox.read_text("game/project.json"), original);
}

#[test]
fn a_part_may_be_named_beside_its_folder() {
    let sandbox = unpacked();
    let original = sandbox.read_text("game/project.json");
    sandbox.write("game/project.json", as_windows_saves_it(&original));
    sandbox.awaken(&["fmt", "game/project.json", "game"]).exits(0);
    assert_eq!(sandbox.read_text("game/project.json"), original);
}

#[test]
fn an_edit_leaves_the_layout_of_other_files_alone() {
    let sandbox = unpacked();
    let parts = ["game/project.json", "game/scenes/Level 2.json"];
    let by_hand = parts.map(|part| as_windows_saves_it(&sandbox.read_text(part)));
    for (part, text) in parts.iter().zip(&by_hand) {
        sandbox.write(part, text);
    }
    sandbox.awaken(&["set", "game", "Level 1/Sun", "active=false"]).exits(0).prints("wrote game");
    assert_eq!(parts.map(|part| sandbox.read_text(part)), by_hand);

    sandbox.awaken(&["set", "game", "Level 2/Sun", "name=S un"]).exits(0);
    assert!(sandbox.read_text(parts[1]).contains("\"S un\""));
}
