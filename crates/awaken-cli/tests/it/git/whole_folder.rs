//! What git cannot see when it merges a folder file by file.

use super::*;

#[test]
fn a_mesh_mixed_from_both_sides_is_stopped_and_resolve_takes_it_from_one() {
    let sandbox = repository(GAME);
    let [indices, positions] = ["indices", "positions"].map(|array| format!("{GAME}/meshes/island.{array}.bin"));
    let original = sandbox.read(&positions);
    let rotate = |file: &str| {
        let mut bytes = sandbox.read(file);
        bytes.rotate_left(6);
        sandbox.write(file, bytes);
    };
    diverge(&sandbox, || rotate(&positions), || rotate(&indices));
    sh(&sandbox, "git merge other").exits(1).complains("meshes:island: both sides changed it");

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
    let stopped = sh(&sandbox, "git merge other").exits(1).complains("(open scene)/Sun: Light.intensity 3 → 4");
    follow(&sandbox, &stopped.complains("mended and staged").stderr).exits(0);
    assert_all_is_committed(&sandbox);
    let changes = sandbox.awaken(&["diff", LEVEL, "my game/scene.json"]).exits(1);
    assert_eq!(changes.stdout, "Camera: Camera.fovDeg 50 → 70\n");
}

#[test]
fn an_edit_does_not_land_unnoticed_in_a_new_asset_that_resembles_the_removed_one() {
    let sandbox = repository(GAME);
    let supersede = || {
        sandbox.awaken(&["rename", GAME, "scenes:Level 1", "Boss"]).exits(0);
        for name in ["Guide", "Lantern", "Flag", "Island", "Player"] {
            replace(&sandbox, "my game/scenes/Boss.json", &format!("{name:?}"), &format!("\"Ogre's {name}\""));
        }
    };
    diverge(&sandbox, supersede, || set(&sandbox, GAME, SUN, 4));
    let merged = sh(&sandbox, "git merge other 2>&1").exits(1);
    merged.prints("run `awaken resolve \"my game\"`");
    resolve(&sandbox, &[GAME, "--prefer=theirs"]).exits(0);
    let project = open(&sandbox, GAME);
    let intensity = |scene| {
        let sun = project.scene(scene).unwrap().entities().find(|entity| entity.name() == "Sun").unwrap();
        sun.component("Light").unwrap().get("intensity").unwrap().as_i64().unwrap()
    };
    assert_eq!(["Boss", "Level 1"].map(intensity), [3, 4]);
}

#[test]
fn a_renamed_and_edited_scene_takes_the_other_sides_edit() {
    let sandbox = repository(GAME);
    let rename = || {
        sandbox.awaken(&["rename", GAME, "scenes:Level 1", "Boss"]).exits(0);
        replace(&sandbox, "my game/scenes/Boss.json", "\"Guide\"", "\"Ogre\"");
    };
    diverge(&sandbox, rename, || set(&sandbox, GAME, SUN, 4));
    git(&sandbox, &["merge", "other"]);
    let expected =
        ["Boss renamed from \"Level 1\"", "Boss/Ogre renamed from \"Guide\"", "Boss/Sun: Light.intensity 3 → 4"];
    assert_eq!(changes_from_demo(&sandbox, GAME), expected);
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
        resolve(&sandbox, &[file]).exits(1).prints("run `awaken resolve \"my game\"`");

        resolve(&sandbox, &[GAME, "--prefer", remover]).exits(0);
        assert!(!sandbox.path(file).exists());
        resolve(&sandbox, &[GAME, "--prefer", keeper]).exits(0);
        assert_eq!(changes_from_demo(&sandbox, GAME), ["materials:chalk: note added (1)"]);
    }
}

#[test]
fn a_level_that_was_renamed_and_edited_takes_the_other_sides_edit() {
    for (line, is_clean) in [
        ("git rebase other", true),
        ("git merge --squash other; git commit", true),
        ("git cherry-pick other", false),
        ("git config --unset awaken.check; git merge other", false),
    ] {
        let sandbox = repository(GAME);
        let rename = || {
            set(&sandbox, GAME, CAMERA, 70);
            sandbox.awaken(&["rename", GAME, "scenes:Level 1", "Boss"]).exits(0);
        };
        diverge(&sandbox, rename, || set(&sandbox, GAME, SUN, 4));
        let merged = sh(&sandbox, line).exits((!is_clean).into());
        if !is_clean {
            follow(&sandbox, &follow(&sandbox, &merged.stdout).exits(0).stdout).exits(0);
        }
        assert_all_is_committed(&sandbox);
        let boss = sandbox.read_text("my game/scenes/Boss.json");
        assert!(
            boss.contains(r#""fovDeg": 70"#) && boss.contains(r#""intensity": 4"#) && !sandbox.path(LEVEL).exists()
        );
    }
}

#[test]
fn a_new_reference_to_a_renamed_asset_is_committed_under_the_new_name() {
    for verb in ["merge", "cherry-pick", "rebase"] {
        let sandbox = repository(GAME);
        let rename = || _ = sandbox.awaken(&["rename", GAME, "materials:chalk", "lime"]).exits(0);
        diverge(&sandbox, || use_chalk(&sandbox), rename);
        let mut advice = sh(&sandbox, &format!("git {verb} other")).complains("error[merged-by-file]").stderr;
        if verb == "rebase" {
            advice = follow(&sandbox, &advice).exits(0).stdout;
        }
        follow(&sandbox, &advice).exits(0);
        assert_all_is_committed(&sandbox);
        sandbox.awaken(&["validate", GAME]).exits(0);
        assert!(sandbox.read_text(LEVEL).contains("\"lime\""));
    }
}

#[test]
fn an_asset_that_each_side_renamed_leaves_no_file_unmerged() {
    let sandbox = repository(GAME);
    let rename = |name| _ = sandbox.awaken(&["rename", GAME, "materials:cloth", name]).exits(0);
    diverge(&sandbox, || rename("wool"), || rename("silk"));
    sh(&sandbox, "git merge other").exits(1);
    follow(&sandbox, &resolve(&sandbox, &[GAME, "--prefer=theirs"]).exits(0).stdout).exits(0);
    assert_all_is_committed(&sandbox);
    assert_eq!(sandbox.awaken(&["validate", GAME]).exits(0).stderr, "");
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
    resolve(&sandbox, &[GAME]).exits(0).prints("unchanged");
    assert_eq!(sandbox.read_text("my game/scripts/Score.ts"), "// new work");
}

#[test]
fn a_bad_merge_that_was_committed_without_the_hook_can_be_resolved_afterwards() {
    let sandbox = repository(GAME);
    diverge(&sandbox, || use_chalk(&sandbox), || remove(&sandbox, "materials:chalk"));
    git(&sandbox, &["-c", "core.hooksPath=none", "merge", "other"]);
    sandbox.write("my game/scripts/Score.ts", "// new work");
    resolve(&sandbox, &[GAME]).exits(1).prints("materials:chalk");
    follow(&sandbox, &resolve(&sandbox, &[GAME, "--prefer=ours"]).exits(0).stdout.replace("commit", "commit -m Mend"))
        .exits(0);
    sandbox.awaken(&["validate", GAME]).exits(0);
    assert_eq!(git(&sandbox, &["status", "--porcelain"]).stdout, " M \"my game/scripts/Score.ts\"\n");
    assert_eq!(sandbox.read_text("my game/scripts/Score.ts"), "// new work");
}

/// A conflict in the level, and one between the level and a material.
fn with_two_conflicts() -> Sandbox {
    let sandbox = repository(GAME);
    let ours = || {
        set(&sandbox, GAME, SUN, 4);
        remove(&sandbox, "materials:chalk");
    };
    let theirs = || {
        set(&sandbox, GAME, SUN, 5);
        use_chalk(&sandbox);
    };
    diverge(&sandbox, ours, theirs);
    let merged = sh(&sandbox, "git merge other").exits(1).prints("run `awaken resolve \"my game\"`");
    assert!(!merged.stdout.contains('['), "an id of the file's own merge is of no use: {}", merged.stdout);
    sandbox
}

#[test]
fn resolve_on_one_file_shows_the_projects_other_conflicts_and_its_choice_holds_for_the_folder() {
    let sandbox = with_two_conflicts();
    let in_file =
        resolve(&sandbox, &[LEVEL, "--prefer=ours"]).exits(1).prints("materials:chalk").prints("1 conflict\n");
    assert!(!in_file.stdout.contains("no conflict is left"));
    sh(&sandbox, "git add -A; git commit --no-edit").exits(1).complains("materials:chalk");

    let resolved = resolve(&sandbox, &[GAME, "--prefer=theirs"]).exits(0).prints("Light.intensity: took ours");
    follow(&sandbox, &resolved.stdout).exits(0);
    assert_all_is_committed(&sandbox);
    sandbox.awaken(&["validate", GAME]).exits(0);
    assert!(changes_from_demo(&sandbox, GAME).contains(&"Level 1/Sun: Light.intensity 3 → 4".to_owned()));
}

#[test]
fn a_choice_made_on_the_folder_holds_for_its_file_wherever_that_is_named_from() {
    let sandbox = with_two_conflicts();
    let listed = resolve(&sandbox, &[LEVEL, "--json"]).exits(1).json();
    resolve(&sandbox, &[GAME, &take(&listed, "chalk", "theirs")]).exits(1);
    let resolved = sh(&sandbox, "cd 'my game/scenes'; awaken resolve 'Level 1.json' --prefer theirs").exits(0);
    follow(&sandbox, &resolved.prints("git add \"..\"").stdout.replace("git add", "cd 'my game/scenes'; git add"))
        .exits(0);
    assert_all_is_committed(&sandbox);
    sandbox.awaken(&["validate", GAME]).exits(0);
}

#[test]
fn choices_do_not_outlast_an_aborted_merge() {
    let sandbox = with_two_conflicts();
    resolve(&sandbox, &[GAME, "--prefer=ours"]).exits(0);
    sh(&sandbox, "git reset -q --hard; git merge other").exits(1);
    resolve(&sandbox, &[GAME]).exits(1).prints("2 conflicts");
}

#[test]
fn a_project_at_the_top_is_not_added_with_another_files_conflict() {
    let sandbox = with_effects(".", "p=1");
    let edit = |rate| {
        set_rates(&sandbox, ".", &format!("p={rate}"));
        sandbox.write("scripts/build.sh", format!("{rate}\n"));
    };
    diverge(&sandbox, || edit(2), || edit(3));
    sh(&sandbox, "git merge other").exits(1);
    let resolved =
        resolve(&sandbox, &[".", "--prefer=theirs"]).exits(0).prints("still has a conflict in scripts/build.sh");
    follow(&sandbox, &resolved.stdout).exits(0);
    git(&sandbox, &["status", "--porcelain"]).prints("M  particles/p.json").prints("AA scripts/build.sh");
    assert!(sandbox.read_text("scripts/build.sh").contains("<<<<<<<"));
}

#[test]
fn a_folder_that_one_side_moved_is_still_merged_as_one_project() {
    let sandbox = repository(GAME);
    let move_it = || {
        remove(&sandbox, "materials:chalk");
        sh(&sandbox, "git add -A; git mv 'my game' moved; awaken git-setup").exits(0);
    };
    diverge(&sandbox, move_it, || use_chalk(&sandbox));
    sh(&sandbox, "git merge other").exits(1).complains("materials:chalk");
    follow(&sandbox, &resolve(&sandbox, &["moved", "--prefer=theirs"]).exits(0).stdout).exits(0);
    sandbox.awaken(&["validate", "moved"]).exits(0);
}

/// Each side sets rates in the project file and unpacks it.
fn stopped_with_file_and_folder(one: &str, other: &str) -> Sandbox {
    let sandbox = bare_project("game.awaken");
    let edit = |rates| {
        set_rates(&sandbox, "game.awaken", rates);
        sandbox.awaken(&["unpack", "game.awaken", "--force"]).exits(0);
    };
    edit("p=1");
    sh(&sandbox, "awaken git-setup; git add -A; git commit -qm Base").exits(0);
    diverge(&sandbox, || edit(one), || edit(other));
    sh(&sandbox, "git merge other").exits(1);
    sandbox
}

#[test]
fn a_repository_with_both_file_and_folder_is_asked_once_and_they_stay_in_step() {
    let sandbox = stopped_with_file_and_folder("p=2 a=1", "p=3 b=1");
    let resolved = resolve(&sandbox, &["game.awaken", "--prefer=theirs"]).exits(0);
    follow(&sandbox, &resolved.prints("still has a conflict in game/particles/p.json").stdout).exits(0);
    follow(&sandbox, &resolve(&sandbox, &["game"]).exits(0).stdout).exits(0);
    assert_all_is_committed(&sandbox);
    assert_eq!(rates(&sandbox, "game"), "a=1 b=1 p=3");
    sandbox.awaken(&["check", "game.awaken"]).exits(0);
}

#[test]
fn a_file_and_its_folder_that_were_settled_differently_are_stopped() {
    let sandbox = stopped_with_file_and_folder("p=2", "p=3 b=1");
    set_rates(&sandbox, "game", "p=4");
    let stopped = sh(&sandbox, "git commit -a").exits(1).complains("settled differently");
    git(&sandbox, &["add", "game"]);
    follow(&sandbox, &stopped.stderr).exits(0);
    assert_eq!(rates(&sandbox, "game.awaken"), "b=1 p=4");
}

#[test]
fn a_choice_for_the_file_settles_the_conflict_across_its_folders_files() {
    let sandbox = repository(GAME);
    let pack = || _ = sandbox.awaken(&["pack", GAME, "--force"]).exits(0);
    sandbox.write(".gitignore", "*.bak*");
    pack();
    commit(&sandbox);
    let ours = || {
        use_chalk(&sandbox);
        pack();
    };
    let theirs = || {
        remove(&sandbox, "materials:chalk");
        pack();
    };
    diverge(&sandbox, ours, theirs);
    sh(&sandbox, "git merge other").exits(1);
    let stopped = follow(&sandbox, &resolve(&sandbox, &["my game.awaken", "--prefer=ours"]).exits(0).stdout).exits(1);
    follow(&sandbox, &stopped.complains("mended").stderr).exits(0);
    assert_all_is_committed(&sandbox);
    sandbox.awaken(&["check", "my game.awaken"]).exits(0);
}

#[test]
fn two_runs_at_once_each_keep_their_choice() {
    let sandbox = with_two_conflicts();
    let listed = resolve(&sandbox, &[GAME, "--json"]).exits(1).json();
    let [sun, chalk] = ["Sun", "chalk"].map(|words| take(&listed, words, "theirs"));
    sh(&sandbox, &format!("awaken resolve '{GAME}' {sun} & awaken resolve '{GAME}' {chalk} & wait")).exits(0);
    assert_eq!(resolve(&sandbox, &[GAME, "--json"]).exits(0).json()["settled"].as_array().unwrap().len(), 2);
    assert_eq!(git(&sandbox, &["diff", "--name-only", "other", "--", LEVEL]).stdout, "");
}

#[test]
fn a_dry_run_writes_and_remembers_nothing() {
    let sandbox = with_two_conflicts();
    let level = sandbox.read(LEVEL);
    resolve(&sandbox, &[GAME, "--prefer=theirs", "--dry-run"]).exits(0).prints("would write");
    assert!(sandbox.read(LEVEL) == level);
    resolve(&sandbox, &[GAME]).exits(1).prints("2 conflicts");
    resolve(&sandbox, &[GAME, "--take=nothing=ours"]).exits(2).complains("error[unknown-conflict]");
    resolve(&sandbox, &["."]).exits(2).complains("./my game");
}

#[cfg(unix)]
#[test]
fn a_script_that_is_a_link_keeps_its_text() {
    let sandbox = repository(GAME);
    let text = sandbox.read("my game/scripts/Score.ts");
    sh(&sandbox, "cd 'my game'; mkdir src; mv scripts/Score.ts src; ln -s ../src/Score.ts scripts/Score.ts").exits(0);
    commit(&sandbox);
    diverge(&sandbox, || use_chalk(&sandbox), || remove(&sandbox, "materials:chalk"));
    sh(&sandbox, "git merge other").exits(1);
    resolve(&sandbox, &[GAME, "--prefer=ours"]).exits(0);
    assert!(sandbox.read("my game/scripts/Score.ts") == text && sandbox.path("my game/scripts/Score.ts").is_symlink());
}
