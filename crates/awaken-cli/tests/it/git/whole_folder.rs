//! What git cannot see when it merges a folder file by file.

use super::*;

const GAME: &str = "my game";
const LEVEL: &str = "my game/scenes/Level 1.json";

fn replace(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    assert!(sandbox.read_text(file).contains(old), "{file} lacks {old}");
    sandbox.write(file, sandbox.read_text(file).replace(old, new));
}

fn resolve(sandbox: &Sandbox, args: &[&str]) -> Run {
    run(sandbox, AWAKEN, &[&["resolve"], args].concat())
}

fn remove(sandbox: &Sandbox, asset: &str) {
    sandbox.awaken(&["remove", GAME, asset, "--force"]).exits(0);
}

#[test]
fn the_hooks_warn_of_an_asset_that_one_branch_removed_and_the_other_uses() {
    for verb in ["merge", "rebase"] {
        let sandbox = repository(GAME);
        let use_it = || replace(&sandbox, LEVEL, "\"cloth\"", "\"chalk\"");
        diverge(&sandbox, use_it, || remove(&sandbox, "materials:chalk"));
        let merged = git(&sandbox, &[verb, "other"]).complains("warning[missing-asset]");
        merged.complains("warning[merged-by-file]: my game: ").complains("materials:chalk: ");
    }
}

#[test]
fn a_mesh_mixed_from_both_sides_is_reported_and_resolve_takes_it_from_one() {
    let sandbox = repository(GAME);
    let [indices, positions] = ["indices", "positions"].map(|array| format!("{GAME}/meshes/island.{array}.bin"));
    let original = sandbox.read(&positions);
    let rotate = |file: &str| {
        let mut bytes = sandbox.read(file);
        bytes.rotate_left(6);
        sandbox.write(file, bytes);
    };
    diverge(&sandbox, || rotate(&positions), || rotate(&indices));
    git(&sandbox, &["merge", "other"]).complains("meshes:island: both sides changed it").complains("awaken resolve");

    resolve(&sandbox, &[GAME]).exits(1).prints("theirs (other)");
    resolve(&sandbox, &[GAME, "--prefer=theirs"]).exits(0);
    assert_eq!(sandbox.read(&positions), original);
    assert_eq!(git(&sandbox, &["diff", "--name-only", "other"]).stdout, "");
}

#[test]
fn an_open_copy_of_a_level_gets_the_other_branchs_edit_to_the_level() {
    let sandbox = repository(GAME);
    let open_a_copy = || {
        set(&sandbox, GAME, CAMERA, 70);
        sandbox.write("my game/scene.json", sandbox.read(LEVEL));
        git(&sandbox, &["checkout", LEVEL]);
        replace(&sandbox, "my game/project.json", r#""sceneRef": "Level 1""#, r#""scene": "scene.json""#);
    };
    diverge(&sandbox, open_a_copy, || set(&sandbox, GAME, SUN, 4));
    git(&sandbox, &["merge", "other"]).complains("(open scene)/Sun: Light.intensity 3 → 4");
    resolve(&sandbox, &[GAME]).exits(0);
    let changes = sandbox.awaken(&["diff", LEVEL, "my game/scene.json"]).exits(1);
    assert_eq!(changes.stdout, "Camera: Camera.fovDeg 50 → 70\n");
}

#[test]
fn an_edit_does_not_land_unnoticed_in_a_new_asset_that_resembles_the_removed_one() {
    let sandbox = repository(GAME);
    let supersede = || {
        sandbox.awaken(&["rename", GAME, "scenes:Level 1", "Boss"]).exits(0);
        replace(&sandbox, "my game/scenes/Boss.json", "\"Guide\"", "\"Ogre\"");
    };
    diverge(&sandbox, supersede, || set(&sandbox, GAME, SUN, 4));
    // Git tells a driver of a rename from version 2.44 on. Before that, the hook finds it.
    let merged = run(&sandbox, "git", &["merge", "other"]);
    match merged.status {
        Some(0) => merged.complains("Level 1: ours removed it and theirs changed it"),
        _ => merged.prints("git takes my game/scenes/Boss.json for my game/scenes/Level 1.json"),
    };
    resolve(&sandbox, &[GAME, "--prefer=theirs"]).exits(0);
    let project = open(&sandbox, GAME);
    let intensity = |scene| {
        let sun = project.scene(scene).unwrap().entities().find(|entity| entity.name() == "Sun").unwrap();
        sun.component("Light").unwrap().get("intensity").unwrap().as_i64().unwrap()
    };
    assert_eq!(["Boss", "Level 1"].map(intensity), [3, 4]);
}

#[test]
fn an_asset_that_one_side_deleted_and_the_other_edited_is_settled_with_its_index() {
    let file = "my game/materials/chalk.json";
    for (verb, keeper, remover) in [("merge", "theirs", "ours"), ("rebase", "ours", "theirs")] {
        let sandbox = repository(GAME);
        let edit = || replace(&sandbox, file, "\"name\"", "\"note\": 1, \"name\"");
        diverge(&sandbox, || remove(&sandbox, "materials:chalk"), edit);
        run(&sandbox, "git", &[verb, "other"]).exits(1);
        run(&sandbox, AWAKEN, &["pack", GAME, "--dry-run"]).complains("open conflict in materials/chalk.json");
        resolve(&sandbox, &[file]).exits(2).complains("run `awaken resolve \"my game\"`");

        resolve(&sandbox, &[GAME, "--prefer", remover]).exits(0);
        assert!(!sandbox.path(file).exists());
        resolve(&sandbox, &[GAME, "--prefer", keeper]).exits(0);
        assert_eq!(changes_from_demo(&sandbox, GAME), ["materials:chalk: note added (1)"]);
    }
}

#[test]
fn a_folder_with_no_merge_to_resolve_is_refused() {
    resolve(&repository(GAME), &[GAME]).exits(2).complains("no merge or rebase has stopped");
}

#[test]
fn work_done_after_a_committed_merge_is_not_undone() {
    let sandbox = repository(GAME);
    diverge(&sandbox, || remove(&sandbox, "sounds:gong"), || remove(&sandbox, "materials:chalk"));
    git(&sandbox, &["merge", "other"]);
    resolve(&sandbox, &[GAME]).exits(0);
    sandbox.write("my game/scripts/Score.ts", "// new work");
    resolve(&sandbox, &[GAME]).exits(2).complains("git stash");
    assert_eq!(sandbox.read_text("my game/scripts/Score.ts"), "// new work");
}
