//! The drivers in clones, work trees and clients of every sort.

use super::*;

fn diverge_peacefully(sandbox: &Sandbox, project: &str) {
    diverge(sandbox, || set_rates(sandbox, project, "a=1"), || set_rates(sandbox, project, "b=1"));
}

#[cfg(unix)]
#[test]
fn a_client_whose_path_lacks_the_program_finds_it_whatever_its_folder_is_called() {
    let sandbox = bare_project("game.awaken");
    let install = format!(r#"bin="$PWD/.git/x%A it's \$HOME"; mkdir "$bin"; cp '{AWAKEN}' "$bin""#);
    sh(&sandbox, &format!("{install}; PATH=$bin:$PATH; awaken git-setup; git add -A; git commit -qm Base")).exits(0);
    diverge_peacefully(&sandbox, "game.awaken");
    let tools = "mkdir .git/bin; ln -s \"$(command -v git)\" \"$(command -v sh)\" .git/bin; PATH=$PWD/.git/bin";
    let merged = sh(&sandbox, &format!("{tools}; git diff main other; git merge other")).exits(0);
    assert_eq!(merged.prints("particleEffects:b added").stderr, "");
    assert_eq!(rates(&sandbox, "game.awaken"), "a=1 b=1");
}

#[test]
fn a_project_at_the_top_merges_a_table_that_it_did_not_have() {
    let sandbox = with_effects(".", "");
    diverge_peacefully(&sandbox, ".");
    git(&sandbox, &["merge", "other"]);
    assert_eq!(rates(&sandbox, "."), "a=1 b=1");
}

#[test]
fn another_tools_json_in_the_folder_gets_gits_own_diff_and_merge() {
    let (sandbox, file) = (with_effects("game", ""), "game/tsconfig.json");
    sandbox.write(file, "{\n// editor settings\n\"a\": 1,\n\"x\": 0,\n\"y\": 0,\n\"b\": 1\n}\n");
    commit(&sandbox);
    diverge(&sandbox, || replace(&sandbox, file, "a\": 1", "a\": 2"), || replace(&sandbox, file, "b\": 1", "b\": 2"));
    git(&sandbox, &["diff", "main~", "main"]).prints("+\"a\": 2,");
    git(&sandbox, &["merge", "other"]);
    resolve(&sandbox, &["game"]).exits(0);
    assert_eq!(sandbox.read_text(file), "{\n// editor settings\n\"a\": 2,\n\"x\": 0,\n\"y\": 0,\n\"b\": 2\n}\n");
}

#[test]
fn a_set_up_in_one_work_tree_keeps_the_others_drivers() {
    let sandbox = with_effects("game", "p=1");
    diverge_peacefully(&sandbox, "game");
    sh(&sandbox, "git worktree add -q .git/linked other; cd .git/linked; git merge main").exits(0);
    assert_eq!(rates(&sandbox, ".git/linked/game"), "a=1 b=1 p=1");
    sh(&sandbox, "cd .git/linked; git mv game moved; awaken git-setup").exits(0);
    for file in ["game/particles/p.json", "moved/particles/p.json"] {
        git(&sandbox, &["check-attr", "merge", file]).prints("merge: awaken");
    }
}

#[test]
fn a_submodule_is_set_up_by_itself() {
    let sandbox = with_effects("game", "p=1");
    diverge_peacefully(&sandbox, "game");
    let add = "top=$PWD; git init -q .git/super; cd .git/super; git -c protocol.file.allow=always submodule add -q \"$top\" sub";
    sh(&sandbox, &format!("{add}; cd sub; awaken git-setup; git merge origin/other")).exits(0);
    assert_eq!(rates(&sandbox, ".git/super/sub/game"), "a=1 b=1 p=1");
}

#[test]
fn a_sparse_checkout_keeps_the_lines_of_the_folders_that_it_lacks() {
    let sandbox = with_effects("one", "");
    sh(&sandbox, "awaken unpack .git/new.awaken two; awaken git-setup; git add -A; git commit -qm Two").exits(0);
    let clone = "git clone -q . .git/clone; cd .git/clone; git sparse-checkout set one; awaken git-setup";
    sh(&sandbox, &format!("{clone}; git diff --exit-code; git check-attr merge two/project.json"))
        .exits(0)
        .prints("merge: awaken");
}

#[test]
fn show_and_blame_know_the_components_that_the_folder_describes() {
    let (sandbox, scene) = (with_effects("game", ""), "game/scenes/Main.json");
    let write = |first: &str, lever: u32| {
        let door = format!(r#"{{"id":{},"name":"Door","components":{{"Door":{{"lever":{lever}}}}}}}"#, lever + 1);
        sandbox.write(scene, format!(r#"{{"version":4,"entities":[{first}{{"id":{lever},"name":"Lever"}},{door}]}}"#));
        commit(&sandbox);
    };
    sandbox.write(
        "game/awaken.components.json",
        r#"{"components":[{"name":"Door","fields":[{"name":"lever","type":"entityRef"}]}]}"#,
    );
    write("", 0);
    write(r#"{"id":0,"name":"Rock"},"#, 1);
    let shown = git(&sandbox, &["show", "--format=", "-U0"]).prints("+Rock\n").stdout;
    assert!(!shown.contains("lever"), "{shown}");
    assert!(!git(&sandbox, &["blame", scene]).prints("Door").stdout.contains("Not Committed"));
}

#[test]
fn the_way_round_for_a_patch_is_to_switch_the_drivers_off() {
    for project in ["game.awaken", "game"] {
        let sandbox = with_effects(project, "p=1");
        set_rates(&sandbox, project, "p=2");
        sh(
            &sandbox,
            "git diff --no-ext-diff --no-textconv --binary > .git/patch; git checkout -q .; git apply .git/patch",
        )
        .exits(0);
        assert_eq!(rates(&sandbox, project), "p=2");
    }
}

#[test]
fn the_manuals_gitignore_covers_what_a_merge_leaves() {
    let manual = std::fs::read_to_string(crate::common::testdata("../docs/git.md")).unwrap();
    let ignore = manual.lines().find(|line| line.ends_with(">> .gitignore")).unwrap();
    let sandbox = Sandbox::new();
    sh(&sandbox, &format!("git init -q; {ignore}; awaken new base.awaken")).exits(0);
    for (side, rates) in [("ours.awaken", "p=1"), ("theirs.awaken", "p=2")] {
        sandbox.write(side, sandbox.read("base.awaken"));
        set_rates(&sandbox, side, rates);
    }
    sh(&sandbox, "awaken merge base.awaken ours.awaken theirs.awaken").exits(1);
    assert!(sandbox.path(".ours.awaken.bak.merge").exists());
    let untracked = git(&sandbox, &["ls-files", "--others", "--exclude-standard"]).stdout;
    assert_eq!(untracked, ".gitignore\nbase.awaken\nours.awaken\ntheirs.awaken\n");
}
