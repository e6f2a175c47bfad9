//! What becomes of whatever stands where a command writes.

use crate::common::Sandbox;

#[test]
fn an_output_that_is_the_input_is_backed_up_as_in_place() {
    for edit in [&["prune"][..], &["migrate", "--to", "3", "--lossy"]] {
        let sandbox = Sandbox::with_demo();
        let game = sandbox.read("game.awaken");
        sandbox.awaken(&[edit, &["game.awaken", "-o", "./game.awaken"]].concat()).exits(0);
        assert_eq!(sandbox.read("game.awaken.bak"), game);
    }
}

#[test]
fn an_output_folder_keeps_a_backup_of_its_edits() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    sandbox.write("game/scripts/Score.ts", "// an afternoon's work");
    sandbox.awaken(&["migrate", "game.awaken", "-o", "game"]).exits(0).complains("a backup of scripts/Score.ts was");
    assert_eq!(sandbox.read_text("game/.sync/backups/1/scripts/Score.ts"), "// an afternoon's work");
}

#[test]
fn a_scene_and_a_ship_file_do_not_take_the_place_of_other_work() {
    let sandbox = Sandbox::with_demo();
    sandbox.copy("scenes/level-v1.json", "a.json");
    let before = ["game.awaken", "a.json"].map(|name| sandbox.read(name));
    for command in
        ["migrate a.json -o game.awaken", "merge a.json a.json a.json -o game.awaken", "ship game.awaken -o a.json"]
    {
        sandbox.awaken(&Vec::from_iter(command.split(' '))).exits(2).complains("error[file-exists]");
    }
    assert_eq!(["game.awaken", "a.json"].map(|name| sandbox.read(name)), before);
}

#[test]
fn convert_keeps_what_it_replaces_unless_that_is_its_own_gltf() {
    let sandbox = Sandbox::with_demo();
    for name in ["a.glb", "b.gltf", "c.yugma.json"] {
        sandbox.write(name, "an artist's");
        for scene in ["Level 1", "Level 2"] {
            sandbox.awaken(&["convert", "game.awaken", name, "--scene", scene]).exits(0);
        }
        assert_eq!(sandbox.read_text(&format!("{name}.bak")), "an artist's");
        assert_eq!(sandbox.path(&format!("{name}.bak.1")).exists(), name == "c.yugma.json", "{name}");
    }
}

#[test]
fn a_missing_output_folder_is_named() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["ship", "game.awaken", "-o", "web/game.fg"]).exits(2).complains("the folder web does not exist");
}
