//! `unpack`, `pack` and `check`, and a folder as any command's project.

use serde_json::json;

use crate::common::{Run, Sandbox};

fn unpacked() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0);
    sandbox
}

fn pull(sandbox: &Sandbox) {
    sandbox.write("game/materials/gold.json", sandbox.read_text("game/materials/gold.json").replace("Gold", "Lead"));
}

fn save_in_editor(sandbox: &Sandbox) {
    let mut project = awaken_assets::ProjectBundle::open(sandbox.path("game.awaken")).unwrap();
    project.set_entry("Level 2");
    project.save(sandbox.path("game.awaken")).unwrap();
}

#[test]
fn the_defaults_lie_beside_what_is_named() {
    let sandbox = unpacked();
    let original = sandbox.read("game.awaken");
    sandbox.awaken(&["check", "game.awaken"]).exits(0).prints("agree");
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0).prints("game is unchanged");
    sandbox.awaken(&["pack", "game/"]).exits(0).prints("game.awaken is unchanged");
    std::fs::remove_file(sandbox.path("game.awaken")).unwrap();
    Run::of(sandbox.command(crate::common::AWAKEN).current_dir(sandbox.path("game")).args(["pack", "."])).exits(0);
    assert!(sandbox.read("game.awaken") == original);
    assert_eq!(sandbox.names(), ["game", "game.awaken"]);
}

#[test]
fn an_older_file_unpacks_with_a_note() {
    let sandbox = Sandbox::new();
    sandbox.copy("projects/demo-v07.awaken", "old.awaken");
    sandbox.awaken(&["unpack", "old.awaken"]).exits(0).complains("the file is version 7");
    sandbox.awaken(&["check", "old.awaken"]).exits(0);
}

#[test]
fn check_says_which_side_changed_and_which_files_differ() {
    let sandbox = unpacked();
    save_in_editor(&sandbox);
    let said = "game.awaken was saved after the folder changed: unpack it\n  project.json\n";
    sandbox.awaken(&["check", "game.awaken"]).exits(1).prints(said);
    sandbox.awaken(&["unpack", "game.awaken", "--dry-run"]).exits(0).prints("  write project.json\n");
    sandbox.awaken(&["unpack", "game.awaken"]).exits(0).prints("wrote 1 file and removed 0 files");
    pull(&sandbox);
    sandbox
        .awaken(&["check", "game.awaken"])
        .exits(1)
        .prints("the folder changed after game.awaken was written: pack it");
    let report = sandbox.awaken(&["check", "game.awaken", "game", "--json"]).exits(1).json();
    assert_eq!(report, json!({"state": "folder", "files": ["materials/gold.json"], "warnings": []}));
}

#[test]
fn after_a_save_and_a_pull_both_commands_refuse() {
    let sandbox = unpacked();
    save_in_editor(&sandbox);
    pull(&sandbox);
    let saved = sandbox.read("game.awaken");
    sandbox.awaken(&["check", "game.awaken"]).exits(1).prints("both");
    sandbox.awaken(&["pack", "game"]).exits(2).complains("awaken sync");
    sandbox.awaken(&["unpack", "game.awaken"]).exits(2).complains("awaken sync");
    sandbox.awaken(&["pack", "game", "--force"]).exits(0).prints("game.awaken.bak");
    assert!(sandbox.read("game.awaken.bak") == saved);
}

#[test]
fn a_path_of_the_wrong_kind_is_explained() {
    let sandbox = unpacked();
    sandbox.awaken(&["pack", "game.awaken"]).exits(2).complains("game.awaken: this is a file");
    sandbox.awaken(&["pack", "gmae"]).exits(2).complains("gmae: there is no such folder");
    for command in ["unpack", "check", "sync"] {
        sandbox.awaken(&[command, "game"]).exits(2).complains("name a file, such as game.awaken");
    }
    sandbox.awaken(&["check", "game.old"]).exits(2).complains("`awaken pack \"game\"`");
    sandbox.awaken(&["unpack", "game.awaken", "game.awaken"]).exits(2).complains("this is a file");
    assert_eq!(sandbox.names(), ["game", "game.awaken"]);
}

#[test]
fn other_commands_read_and_write_a_folder() {
    let sandbox = unpacked();
    let counts = |project| sandbox.awaken(&["info", project, "--json"]).exits(0).json()["counts"].clone();
    assert_eq!(counts("game"), counts("game.awaken"));
    sandbox.awaken(&["new", "empty.awaken"]).exits(0);
    sandbox.awaken(&["migrate", "empty.awaken", "-o", "game"]).exits(0);
    assert_eq!(counts("game"), counts("empty.awaken"));
    assert_eq!(sandbox.awaken(&["check", "game.awaken", "--json"]).exits(1).json()["state"], "folder");
}

#[test]
fn a_clone_with_autocrlf_packs_to_the_same_bytes() {
    let sandbox = unpacked();
    sandbox.write("gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n[core]\nautocrlf = true\n");
    let git = |args: &[&str]| {
        let mut git = sandbox.command("git");
        // In a git hook these would point at the repository that the hook belongs to.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        Run::of(git.env("GIT_CONFIG_GLOBAL", sandbox.path("gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1").args(args))
            .exits(0)
    };
    git(&["-C", "game", "init"]);
    git(&["-C", "game", "add", "."]);
    git(&["-C", "game", "commit", "-m", "Add the game"]);
    git(&["clone", "game", "clone"]);
    assert!(!sandbox.path("clone/.sync").exists());
    sandbox.awaken(&["pack", "clone"]).exits(0);
    assert!(sandbox.read("clone.awaken") == sandbox.read("game.awaken"));
    let merged_as = git(&["-C", "clone", "check-attr", "merge", "scenes/Level 1.json", "scenes/index.json"]);
    merged_as.prints("Level 1.json: merge: binary").prints("index.json: merge: unspecified");

    // Without the attributes git does convert, which shows that they are what kept the bytes.
    git(&["-C", "game", "rm", ".gitattributes"]);
    git(&["-C", "game", "commit", "-m", "Drop the attributes"]);
    git(&["clone", "game", "converted"]);
    sandbox.awaken(&["check", "game.awaken", "converted"]).exits(1).complains("-text");
}
