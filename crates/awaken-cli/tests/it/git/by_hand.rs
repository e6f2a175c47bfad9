//! What a person does to the files while a merge has stopped.

use super::*;

const SCRIPT: &str = "my game/scripts/Score.ts";

fn has_change(sandbox: &Sandbox, project: &str, change: &str) -> bool {
    changes_from_demo(sandbox, project).iter().any(|line| line.contains(change))
}

/// Both sides change the sun and the script's first line, and `other` adds a last line too.
fn with_level_and_script_conflicts(also: impl Fn(&Sandbox, u32)) -> Sandbox {
    let sandbox = repository(GAME);
    let edit = |value, last_line: &str| {
        set(&sandbox, GAME, SUN, value);
        sandbox.write(SCRIPT, format!("// {value}\n{}{last_line}", sandbox.read_text(SCRIPT)));
        also(&sandbox, value);
    };
    diverge(&sandbox, || edit(4, ""), || edit(5, "// last\n"));
    sh(&sandbox, "git merge other").exits(1);
    sandbox
}

fn settle_script(sandbox: &Sandbox) {
    replace(sandbox, SCRIPT, "<<<<<<< HEAD\n// 4\n=======\n// 5\n>>>>>>> other\n", "// 4 and 5\n");
}

#[test]
fn conflicts_that_git_showed_can_be_settled_without_resolve() {
    let sandbox = with_level_and_script_conflicts(|_, _| {});
    settle_script(&sandbox);
    set(&sandbox, GAME, SUN, 6);
    set(&sandbox, GAME, CAMERA, 70);
    commit(&sandbox);
    assert!(has_change(&sandbox, GAME, "intensity 3 → 6") && has_change(&sandbox, GAME, "fovDeg 50 → 70"));
    resolve(&sandbox, &[GAME]).exits(0).prints("unchanged");
}

#[test]
fn a_conflict_that_git_did_not_show_stops_the_commit_and_the_others_are_not_asked_again() {
    let sandbox = with_level_and_script_conflicts(|sandbox, value| match value {
        4 => remove(sandbox, "materials:chalk"),
        _ => use_chalk(sandbox),
    });
    settle_script(&sandbox);
    let script = sandbox.read_text(SCRIPT);
    set(&sandbox, GAME, SUN, 6);
    sh(&sandbox, "git add -A; git commit").exits(1).complains("materials:chalk");
    resolve(&sandbox, &[GAME])
        .exits(1)
        .prints("1 conflict\n")
        .prints("Light.intensity: left as it was settled by hand");
    for _ in 0..2 {
        resolve(&sandbox, &[GAME, "--prefer=theirs"]).exits(0);
    }
    commit(&sandbox);
    sandbox.awaken(&["validate", GAME]).exits(0);
    assert!(has_change(&sandbox, GAME, "intensity 3 → 6"));
    assert_eq!(sandbox.read_text(SCRIPT), script);
}

#[test]
fn adding_a_level_does_not_settle_what_is_invalid_only_with_another_asset() {
    let sandbox = repository(GAME);
    let copy_mesh = |from: &str| {
        let mut project = open(&sandbox, GAME);
        project.insert("twin", &project.get::<awaken_assets::MeshData>(from).unwrap()).unwrap();
        _ = awaken_assets::folder::save(&project, sandbox.path(GAME), &Default::default(), &Context::default())
            .unwrap();
    };
    copy_mesh("guide");
    commit(&sandbox);
    let ours = || {
        copy_mesh("pebble");
        set(&sandbox, GAME, SUN, 4);
    };
    let theirs = || {
        replace(&sandbox, LEVEL, r#""mesh": "guide""#, r#""mesh": "twin""#);
        set(&sandbox, GAME, SUN, 5);
    };
    diverge(&sandbox, ours, theirs);
    sh(&sandbox, "git merge other").exits(1);
    sh(&sandbox, "git add -A; git commit").exits(1).complains("invalid together");
    resolve(&sandbox, &[GAME]).exits(1).prints("1 conflict\n").prints("MeshRenderer.skin");
}

#[test]
fn adding_an_effect_settles_what_was_invalid_in_it() {
    let (sandbox, file) = (with_effects("game", "p=1"), "game/particles/p.json");
    let curve = |one: f64, two: f64| {
        sandbox
            .write(file, format!(r#"{{"id":"p","sizeCurve":{{"keys":[{{"t":{one},"v":2}},{{"t":{two},"v":3}}]}}}}"#));
    };
    curve(0.3, 0.7);
    commit(&sandbox);
    diverge(&sandbox, || curve(0.6, 0.7), || curve(0.3, 0.4));
    sh(&sandbox, "git merge other").exits(1).prints("invalid together");
    curve(0.4, 0.6);
    commit(&sandbox);
    assert!(sandbox.read_text(file).contains(r#"{"t":0.4,"v":2}"#));
}

#[test]
fn a_conflict_in_a_renamed_level_is_settled_in_its_new_file() {
    for (is_ours, by_resolve) in [(true, true), (true, false), (false, true), (false, false)] {
        let (sandbox, file) = (repository(GAME), "my game/scenes/Boss.json");
        let edit = |value, renames: bool| {
            set(&sandbox, GAME, SUN, value);
            if renames {
                sandbox.awaken(&["rename", GAME, "scenes:Level 1", "Boss"]).exits(0);
            }
        };
        diverge(&sandbox, || edit(4, is_ours), || edit(5, !is_ours));
        sh(&sandbox, "git merge other").exits(1);
        if by_resolve {
            resolve(&sandbox, &[file, "--prefer=theirs"]).exits(0);
        } else {
            replace(&sandbox, file, r#""intensity": 4"#, r#""intensity": 5"#);
        }
        commit(&sandbox);
        assert!(has_change(&sandbox, GAME, "Boss/Sun: Light.intensity 3 → 5"));
    }
}

#[test]
fn resolving_the_level_leaves_the_scripts_markers_to_be_edited() {
    let sandbox = with_level_and_script_conflicts(|_, _| {});
    let marked = sandbox.read_text(SCRIPT);
    resolve(&sandbox, &[LEVEL, "--prefer=theirs"]).exits(1).prints("1 conflict\n");
    assert_eq!(sandbox.read_text(SCRIPT), marked);

    settle_script(&sandbox);
    follow(&sandbox, &resolve(&sandbox, &[GAME]).exits(0).stdout).exits(0);
    let script = sandbox.read_text(SCRIPT);
    assert!(script.starts_with("// 4 and 5\n") && script.ends_with("// last\n"));
    assert!(has_change(&sandbox, GAME, "intensity 3 → 5"));
}

#[test]
fn a_script_with_markers_is_settled_by_a_choice_and_is_not_committed_with_them() {
    let sandbox = with_level_and_script_conflicts(|_, _| {});
    sh(&sandbox, "git add -A; git commit").exits(1).complains("error[merged-by-file]");
    resolve(&sandbox, &[GAME]).exits(1).prints("1 conflict\n");
    follow(&sandbox, &resolve(&sandbox, &[SCRIPT, "--prefer=theirs"]).exits(0).stdout).exits(0);
    let script = sandbox.read_text(SCRIPT);
    assert!(script.starts_with("// 5\n") && script.ends_with("// last\n"));
}

#[test]
fn edits_made_before_between_and_after_the_choices_are_all_committed() {
    for project in ["game.awaken", GAME] {
        let sandbox = repository(project);
        let edit = |sun, camera| {
            set(&sandbox, project, SUN, sun);
            set(&sandbox, project, CAMERA, camera);
        };
        diverge(&sandbox, || edit(4, 60), || edit(5, 70));
        sh(&sandbox, "git merge other").exits(1);
        add(&sandbox, project, "Before", "Island");
        let listed = resolve(&sandbox, &[project, "--json"]).exits(1).json();
        resolve(&sandbox, &[project, &take(&listed, "Sun", "theirs")]).exits(1);
        add(&sandbox, project, "Between", "Guide");
        resolve(&sandbox, &[project, &take(&listed, "Camera", "ours")]).exits(0);
        add(&sandbox, project, "After", "Sun");
        commit(&sandbox);
        let expected = [
            "Level 1/Camera: Camera.fovDeg 50 → 60",
            "Level 1/Guide/Between added (no components)",
            "Level 1/Island/Before added (no components)",
            "Level 1/Sun/After added (no components)",
            "Level 1/Sun: Light.intensity 3 → 5",
        ];
        assert_eq!(changes_from_demo(&sandbox, project), expected);
    }
}

#[test]
fn an_edit_to_a_clean_merge_and_unstaged_work_are_left_as_they_are() {
    let sandbox = repository(GAME);
    diverge(&sandbox, || set(&sandbox, GAME, SUN, 4), || set(&sandbox, GAME, CAMERA, 70));
    git(&sandbox, &["merge", "--no-commit", "other"]);
    set(&sandbox, GAME, CAMERA, 80);
    git(&sandbox, &["add", "-A"]);
    sandbox.write(SCRIPT, "// not yet");
    git(&sandbox, &["commit"]);
    assert!(has_change(&sandbox, GAME, "fovDeg 50 → 80"));
    assert_eq!(sandbox.read_text(SCRIPT), "// not yet");
}

#[test]
fn a_file_that_is_kept_or_removed_with_git_gets_its_index_entry_to_match() {
    let file = "my game/materials/chalk.json";
    for (verb, is_kept) in [("add", true), ("rm", false)] {
        let sandbox = repository(GAME);
        let edit = || {
            replace(&sandbox, file, "\"name\"", "\"note\": 1, \"name\"");
            set(&sandbox, GAME, SUN, 4);
        };
        diverge(&sandbox, edit, || remove(&sandbox, "materials:chalk"));
        sh(&sandbox, "git merge other").exits(1);
        let committed = sh(&sandbox, &format!("git {verb} '{file}'; git commit")).exits(is_kept.into());
        if is_kept {
            follow(&sandbox, &committed.stderr).exits(0);
        }
        assert_all_is_committed(&sandbox);
        assert_eq!(has_change(&sandbox, GAME, "materials:chalk: note added"), is_kept);
    }
}

#[test]
fn choosing_one_array_of_a_mesh_does_not_settle_the_mesh() {
    let sandbox = repository(GAME);
    let rotate = |array: &str, by: usize| {
        let file = format!("{GAME}/meshes/island.{array}.bin");
        let mut bytes = sandbox.read(&file);
        bytes.rotate_left(by);
        sandbox.write(&file, bytes);
    };
    let ours = || {
        rotate("positions", 6);
        rotate("indices", 6);
    };
    diverge(&sandbox, ours, || rotate("positions", 12));
    sh(&sandbox, "git merge other").exits(1);
    sh(&sandbox, "git checkout --theirs .; git commit -a").exits(1).complains("meshes:island");
}

#[test]
fn a_result_that_a_person_has_written_already_must_be_staged_too() {
    let sandbox = repository(GAME);
    diverge(&sandbox, || use_chalk(&sandbox), || remove(&sandbox, "materials:chalk"));
    sh(&sandbox, "git merge other").exits(1);
    sh(&sandbox, "git restore --source HEAD .").exits(0);
    let resolved = resolve(&sandbox, &[GAME, "--prefer=ours"]).exits(0);
    sh(&sandbox, "git commit").exits(1).complains("is not staged");
    follow(&sandbox, &resolved.stdout).exits(0);
    assert_all_is_committed(&sandbox);
    sandbox.awaken(&["validate", GAME]).exits(0);
}

#[test]
fn a_mistake_in_an_edit_is_reported_and_not_overwritten() {
    let sandbox = with_level_and_script_conflicts(|_, _| {});
    sandbox.write("my game/materials/chalk.json", "{ half an hour's work");
    resolve(&sandbox, &[GAME, "--prefer=ours"]).exits(2).complains("materials/chalk.json");
    assert_eq!(sandbox.read_text("my game/materials/chalk.json"), "{ half an hour's work");
}

#[test]
fn a_revert_on_top_of_another_staged_one_keeps_both() {
    let sandbox = with_effects("game", "p=1 q=1");
    for rates in ["p=2", "q=2", "r=1"] {
        set_rates(&sandbox, "game", rates);
        commit(&sandbox);
    }
    sh(&sandbox, "git revert -n HEAD~ HEAD~2; git commit").exits(0);
    assert_eq!(rates(&sandbox, "game"), "p=1 q=1 r=1");
}
