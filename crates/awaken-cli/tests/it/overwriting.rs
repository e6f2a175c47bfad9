//! What becomes of whatever stands where a command writes.

use crate::common::Sandbox;
#[cfg(unix)]
use crate::common::{AWAKEN, Run};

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

#[test]
fn whatever_an_output_replaces_is_kept() {
    for (command, target, backup) in [
        ("migrate game.awaken -o OUT", "other.awaken", "other.awaken.bak"),
        ("migrate old.json -o OUT", "g/scenes/Level 1.json", "g/.sync/backups/1/scenes/Level 1.json"),
        ("import game.awaken t.ts -o OUT", "t.ts", "t.ts.bak"),
        ("export game.awaken sparks -o OUT", "a.awakenfx", "a.awakenfx.bak"),
        ("report game.awaken -o OUT", "index.html", "index.html.bak"),
        ("ship game.awaken -o OUT", "notes.txt", "notes.txt.bak"),
        ("convert game.awaken level.gltf", "level.bin", "level.bin.bak"),
    ] {
        let sandbox = Sandbox::with_demo();
        sandbox.awaken(&["unpack", "game.awaken", "g"]).exits(0);
        sandbox.copy("scenes/level-v1.json", "old.json");
        sandbox.write(target, "// mine");
        let args: Vec<&str> = command.split(' ').map(|word| if word == "OUT" { target } else { word }).collect();
        sandbox.awaken(&args).exits(0).prints(backup);
        assert_eq!(sandbox.read_text(backup), "// mine", "{command}");
    }
}

#[test]
fn our_own_earlier_output_is_just_replaced_but_an_image_beside_it_is_not_ours() {
    let sandbox = Sandbox::with_demo();
    let write_all = |scene: &str| {
        sandbox.awaken(&["ship", "game.awaken", "--entry", scene]).exits(0);
        sandbox.awaken(&["ship", "game.awaken", "--entry", scene, "-o", "game.fg"]).exits(0);
        sandbox.awaken(&["report", "game.awaken"]).exits(0);
        sandbox.awaken(&["convert", "game.awaken", "level.gltf", "--scene", scene]).exits(0).stdout
    };
    let first = write_all("Level 1");
    let image =
        first.lines().find_map(|line| line.strip_prefix("wrote ").filter(|name| name.ends_with(".png"))).unwrap();
    sandbox.awaken(&["rename", "game.awaken", "sounds:gong", "bell"]).exits(0);
    write_all("Level 2");
    sandbox.write(image, "repainted");
    write_all("Level 1");
    let backups: Vec<String> = sandbox.names().into_iter().filter(|name| name.contains(".bak")).collect();
    assert_eq!(backups, [format!("{image}.bak")]);
}

#[test]
fn a_project_does_not_replace_a_part_of_an_unpacked_one() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    for part in ["game/project.json", "game/scenes/Level 1.json"] {
        sandbox.awaken(&["migrate", "game.awaken", "-o", part]).exits(2).complains("error[file-exists]");
    }
    sandbox.awaken(&["check", "game.awaken"]).exits(0);
}

#[test]
fn ship_does_not_replace_a_scene_with_a_syntax_error() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("level.json", r#"{"version":4,"entities":[{"id":0},]}"#);
    sandbox.awaken(&["ship", "game.awaken", "-o", "level.json"]).exits(2).complains("error[file-exists]");
}

/// Each command's first file fits under the limit on a file's size, and a later one does not.
#[cfg(unix)]
#[test]
fn a_full_disk_changes_none_of_several_files() {
    let sandbox = Sandbox::with_demo();
    let entities: Vec<String> = (0..1500).map(|id| format!(r#"{{"id":{id},"name":"n{id}"}}"#)).collect();
    let scene =
        |version: u32, count: usize| format!(r#"{{"version":{version},"entities":[{}]}}"#, entities[..count].join(","));
    sandbox.write("small.json", scene(1, 1));
    sandbox.write("large.json", scene(1, 1500));
    sandbox.write("level.bin", "old");
    for command in ["new g.awaken", "unpack g.awaken", "import g.awaken large.json", "import g small.json"] {
        sandbox.awaken(&Vec::from_iter(command.split(' '))).exits(0);
    }
    sandbox.awaken(&["convert", "game.awaken", "sizes.gltf"]).exits(0);
    let blocks = |name: &str| sandbox.read(name).len() / 512 + 2;
    for (limit, command) in [
        (8, "migrate small.json large.json"),
        (blocks("g.awaken"), "sync g.awaken"),
        (blocks("sizes.bin"), "convert game.awaken level.gltf"),
    ] {
        let state =
            || (sandbox.names(), ["small.json", "g.awaken", "g/project.json", "level.bin"].map(|it| sandbox.read(it)));
        let before = state();
        let script = format!("ulimit -f {limit}; exec \"$0\" {command}");
        Run::of(sandbox.command("sh").args(["-c", &script, AWAKEN])).exits(2).complains("free some space");
        assert!(state() == before, "{command}");
    }
}

#[test]
fn an_import_of_a_folder_does_not_take_a_backup_for_the_file() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("library/fx.awakenfx", r#"{"awaken":"particleEffect","id":"old","effect":{}}"#);
    sandbox
        .awaken(&["export", "game.awaken", "sparks", "-o", "library/fx.awakenfx"])
        .exits(0)
        .prints("fx.awakenfx.bak");
    sandbox.awaken(&["new", "other.awaken"]).exits(0);
    let added = sandbox.awaken(&["import", "other.awaken", "library", "--json"]).exits(0).json()["added"].clone();
    assert_eq!(added, serde_json::json!(["particleEffects:sparks"]));
}
