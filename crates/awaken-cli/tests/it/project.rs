//! `new`, `info`, `migrate`, `completions`, and what every command shares.

use serde_json::json;

use crate::common::{AWAKEN, Sandbox, testdata};

#[test]
fn new_makes_one_scene_and_never_replaces_a_file() {
    let sandbox = Sandbox::new();
    sandbox.awaken(&["new", "game.awaken", "--dry-run"]).exits(0).prints("would write");
    assert!(sandbox.names().is_empty());
    sandbox.awaken(&["new", "game.awaken"]).exits(0);
    let info = sandbox.awaken(&["info", "game.awaken", "--json"]).exits(0).json();
    assert_eq!([&info["version"], &info["counts"]["scenes"], &info["counts"]["entities"]], [15, 1, 0]);
    sandbox.awaken(&["new", "game.awaken"]).exits(2).complains("error[file-exists]: game.awaken");
}

#[test]
fn info_tells_a_file_by_its_content() {
    let sandbox = Sandbox::new();
    sandbox.copy("projects/demo-v07.awaken", "no-extension");
    let info = sandbox.awaken(&["info", "no-extension", "--json"]).exits(0).json();
    assert_eq!((&info["kind"], &info["version"], &info["counts"]["meshes"]), (&json!("project"), &json!(7), &json!(6)));
    assert_eq!((&info["unrecognised"], &info["warnings"]), (&json!(["component:Checkpoint"]), &json!([])));
    let counted: u64 = info["bytes"].as_object().unwrap().values().map(|bytes| bytes.as_u64().unwrap()).sum();
    assert!((0.95..1.0).contains(&(counted as f64 / sandbox.read("no-extension").len() as f64)));

    sandbox.copy("scenes/level-v2.json", "level.awaken");
    sandbox
        .awaken(&["info", "level.awaken", "--tree"])
        .exits(0)
        .prints("scene, version 2")
        .prints("\n    Coin A  [Transform");
}

#[test]
fn migrating_in_place_keeps_a_backup_once() {
    let sandbox = Sandbox::new();
    sandbox.copy("projects/demo-v03.awaken", "game.awaken");
    sandbox.copy("scenes/level-v1.json", "level.json");
    let old = sandbox.read("game.awaken");
    sandbox.awaken(&["migrate", "--check", "game.awaken"]).exits(1).prints("version 3, behind 15");
    sandbox.awaken(&["migrate", "--dry-run", "game.awaken"]).exits(0).prints("would write");
    assert_eq!(sandbox.names(), ["game.awaken", "level.json"]);

    let done = sandbox.awaken(&["migrate", "game.awaken", "level.json", "--json"]).exits(0).json();
    assert_eq!([0, 1].map(|file| [&done["files"][file]["from"], &done["files"][file]["to"]]), [[3, 15], [1, 4]]);
    sandbox.awaken(&["migrate", "game.awaken", "level.json"]).exits(0).prints("game.awaken is unchanged");
    sandbox.awaken(&["migrate", "--check", "game.awaken", "level.json"]).exits(0);
    assert_eq!(sandbox.names(), ["game.awaken", "game.awaken.bak", "level.json", "level.json.bak"]);
    assert!(sandbox.read("game.awaken.bak") == old);
}

#[test]
fn a_scene_whose_migration_stops_is_behind() {
    let sandbox = Sandbox::new();
    sandbox.copy("scenes/wrong-shapes-v1.json", "level.json");
    sandbox.awaken(&["migrate", "--check", "level.json"]).exits(1).complains("warning[migration-stopped]");
}

#[test]
fn version_3_needs_consent_to_lose_anything() {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["migrate", "game.awaken", "--to", "7"]).exits(2).complains("only 15 and 3");
    sandbox.awaken(&["migrate", "game.awaken", "--to", "3", "-o", "old"]).exits(2).complains("uiImages (badge)");
    assert_eq!(sandbox.names(), ["game.awaken"]);
    sandbox.awaken(&["migrate", "game.awaken", "--to", "3", "--lossy", "-o", "old"]).exits(0).complains("left out");
    assert!(sandbox.read("old").starts_with(b"FRGE"));
    sandbox.awaken(&["migrate", "game.awaken", "old", "-o", "both"]).exits(2).complains("error[usage]");
}

#[test]
fn each_bad_input_gets_its_error_and_no_file_is_touched() {
    let sandbox = Sandbox::new();
    sandbox.copy("projects/demo-v01.awaken", "good.awaken");
    let good = sandbox.read("good.awaken");
    let files = std::fs::read_dir(testdata("bad")).unwrap().map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = files.filter(|path| path.extension().unwrap() != "err").collect();
    assert!(inputs.len() > 10);
    for input in inputs.iter().map(|path| path.to_str().unwrap()) {
        let error = &sandbox.awaken(&["migrate", "good.awaken", input, "--json"]).exits(2).json()["error"];
        let expected = std::fs::read_to_string(format!("{input}.err")).unwrap();
        assert_eq!([&error["code"], &error["file"]], [expected.lines().next().unwrap(), input]);
        assert!(expected.lines().skip(1).all(|words| error["message"].as_str().unwrap().contains(words)), "{error}");
        assert!(sandbox.names() == ["good.awaken"] && sandbox.read("good.awaken") == good);
    }
    sandbox.awaken(&["info", "absent"]).exits(2).complains("error[io]: absent: ");
}

#[test]
fn components_described_beside_the_project_are_known() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("awaken.components.json", r#"{"components":[{"name":"Checkpoint"}]}"#);
    assert_eq!(sandbox.awaken(&["info", "game.awaken", "--json"]).json()["unrecognised"], json!([]));
    sandbox.write("more.json", "{\n\"components\": 1}");
    sandbox.awaken(&["info", "game.awaken", "--components", "more.json"]).exits(2).complains("more.json: line 2");
}

#[test]
fn names_from_a_file_cannot_steer_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("s.json", r#"{"entities":[{"id":0,"name":"\u001b[2J"}]}"#);
    sandbox
        .awaken(&["info", "s.json", "--tree", "--timings"])
        .exits(0)
        .prints("\\u{1b}[2J")
        .complains("ms  Reading file");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new().command(AWAKEN).args(["completions", "bash"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn every_command_has_an_example_and_completes() {
    let sandbox = Sandbox::new();
    let help = sandbox.awaken(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() > 20);
    let completions = sandbox.awaken(&["completions", "fish"]).exits(0).stdout;
    for command in commands {
        sandbox.awaken(&[command, "--help"]).exits(0).prints("Example").prints(&format!("  awaken {command}"));
        assert!(completions.contains(&format!("-a \"{command}\"")), "{command}");
    }
}

#[test]
fn a_save_that_drops_a_repeated_key_keeps_a_backup() {
    let sandbox = Sandbox::new();
    let json = br#"{"materials":{"a":{"name":"first"},"a":{"name":"last"},"b":{}}}"#;
    let file = [b"AWKN\x0f\0\0\0", &(json.len() as u32).to_le_bytes()[..], json].concat();
    sandbox.write("game.awaken", &file);
    sandbox.awaken(&["rename", "game.awaken", "materials:b", "c"]).exits(0).complains("a save may drop the other");
    assert_eq!(sandbox.read("game.awaken.bak"), file);
}

#[test]
fn a_slip_in_the_arguments_is_an_error_in_json_too() {
    let sandbox = Sandbox::with_demo();
    assert_eq!(sandbox.awaken(&["ship", "--json"]).exits(2).json()["error"]["code"], "usage");
    let ignoring = |code| sandbox.awaken(&["validate", "game.awaken", "--ignore", code, "--json"]).exits(0).json();
    assert_eq!(ignoring("unknown-component")["warnings"], json!([]));
    assert!(ignoring("unknown-componnet")["warnings"][0]["message"].as_str().unwrap().contains("did you mean"));
}

#[test]
fn migrate_diff_shows_each_scene_before_and_after_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.copy("scenes/scripts-v3.json", "old.json");
    sandbox.copy("projects/demo-v01.awaken", "old.awaken");
    sandbox.copy("demo.awaken", "new.awaken");
    let before = sandbox.read("old.json");

    sandbox
        .awaken(&["migrate", "old.json", "old.awaken", "new.awaken", "--diff"])
        .exits(0)
        .prints("old.json: version 3 to 4\n--- old (version 3)\n+++ old (version 4)\n@@ ")
        .prints("\n-  \"version\": 3,\n+  \"version\": 4,\n")
        .prints("\n+++ prefabs:Coin (version 4)\n")
        .prints("new.awaken: stays at version 15\nno scene changes\n");
    sandbox.awaken(&["migrate", "old.json", "--diff", "--check"]).exits(1).prints("@@ ");
    assert_eq!(sandbox.names(), ["new.awaken", "old.awaken", "old.json"]);
    assert_eq!(sandbox.read("old.json"), before);
}
