//! `REV:PATH`, in `diff` and in `snapshot`.

use serde_json::{Value, json};

use super::lfs::has_lfs;
use super::*;

const BRIGHTER: &str = "Level 1/Sun: Light.intensity 3 → 4\n";
const COMPONENTS: &str = "awaken.components.json";

fn awaken(sandbox: &Sandbox, args: &[&str]) -> Run {
    run(sandbox, AWAKEN, args)
}

fn description(name: &str) -> String {
    json!({ "components": [{ "name": name, "fields": [{ "name": "key", "type": "entityRef" }] }] }).to_string()
}

/// The names of the components that `snapshot` says are described for `input`.
fn described(sandbox: &Sandbox, input: &[&str]) -> Vec<String> {
    let reply = awaken(sandbox, &[&["snapshot", "--json", "-o", ".git/out"], input].concat()).exits(0).json();
    std::fs::remove_file(sandbox.path(".git/out")).unwrap();
    let Some(text) = reply["components"].as_str() else { return Vec::new() };
    let description: Value = serde_json::from_str(text).unwrap();
    description["components"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into()).collect()
}

#[test]
fn a_file_or_folder_is_compared_with_its_past() {
    for project in ["game.awaken", GAME, ".hidden/game"] {
        let sandbox = repository(project);
        set(&sandbox, project, SUN, 4);
        let [staged, before, now] = [":", "HEAD~1:", "HEAD:"].map(|revision| format!("{revision}{project}"));
        assert_eq!(awaken(&sandbox, &["diff", &staged, project]).exits(1).stdout, BRIGHTER);
        commit(&sandbox);
        for pair in [[&before, project], [&before, &now], [&format!("{before}/"), &staged]] {
            let run = awaken(&sandbox, &["diff", pair[0], pair[1]]).exits(1);
            assert_eq!((&*run.stdout, &*run.stderr), (BRIGHTER, ""));
        }
        assert_eq!(changes_from_demo(&sandbox, &now), [BRIGHTER.trim_end()]);
    }
}

#[test]
fn a_path_counts_from_the_top_unless_it_starts_with_a_dot() {
    let sandbox = repository("games/one");
    set(&sandbox, "games/one", SUN, 4);
    for line in [
        "cd games; awaken diff HEAD:games/one one",
        "cd games; awaken diff HEAD:./one one",
        "cd games/one; awaken diff HEAD:./ .",
        "cd games/one/scenes; awaken diff HEAD:../../one ..",
    ] {
        assert_eq!(sh(&sandbox, line).exits(1).stdout, BRIGHTER, "{line}");
    }
    sh(&sandbox, "cd games; awaken diff HEAD:one one").exits(2).complains("so write HEAD:./one");
    sh(&sandbox, "awaken diff HEAD:../one games/one").exits(2).complains("leads out of the repository");
    sh(&sandbox, "awaken diff HEAD:games games/one").exits(2).complains("has no project.json");
}

#[test]
fn a_project_at_the_top_is_read_without_what_lies_around_it() {
    let sandbox = repository(".");
    sandbox.write("notes/plan.txt", "more coins");
    commit(&sandbox);
    set(&sandbox, ".", SUN, 4);
    assert_eq!(awaken(&sandbox, &["diff", "HEAD:", "."]).exits(1).stdout, BRIGHTER);
}

#[test]
fn an_added_or_deleted_project_is_compared_with_nothing_but_a_typo_is_an_error() {
    for project in ["game.awaken", GAME] {
        let sandbox = repository(project);
        git(&sandbox, &["rm", "-rq", project]);
        let [before, now] = ["HEAD~1:", "HEAD:"].map(|revision| format!("{revision}{project}"));
        awaken(&sandbox, &["diff", &now, project])
            .exits(1)
            .prints("materials:gold removed")
            .complains("does not exist");
        git(&sandbox, &["commit", "-qm", "Delete"]);
        awaken(&sandbox, &["diff", &before, &now]).exits(1).prints("materials:gold removed");
        awaken(&sandbox, &["diff", &now, project]).exits(2);
        awaken(&sandbox, &["diff", &before, "typo"]).exits(2);

        git(&sandbox, &["checkout", "-q", "HEAD~1", "--", project]);
        awaken(&sandbox, &["diff", &now, project]).exits(1).prints("materials:gold added").complains("does not exist");
        awaken(&sandbox, &["diff", "HEAD:typo", project]).exits(2).complains("HEAD has no such file or folder");
        awaken(&sandbox, &["diff", "HEAD:typo", "HEAD~1:typo"]).exits(2);

        awaken(&sandbox, &["snapshot", &now, "-o", "empty"]).exits(2);
        awaken(&sandbox, &["snapshot", &now, "--against", project, "-o", "empty"]).exits(0);
        assert_eq!(sandbox.read("empty"), b"");
    }
}

#[test]
fn an_added_scene_file_is_compared_with_nothing() {
    let sandbox = repository("game.awaken");
    sandbox.copy("scenes/level-v4.json", "level.json");
    awaken(&sandbox, &["diff", "HEAD:level.json", "level.json"]).exits(1).prints("added");
}

#[test]
fn what_is_only_out_of_sight_is_not_taken_for_added_or_deleted() {
    let sandbox = repository(GAME);
    sh(&sandbox, "git init -q inner; awaken new inner/game.awaken").exits(0);
    sh(&sandbox, "awaken diff HEAD:inner/game.awaken inner/game.awaken").exits(2).complains("a repository of its own");
    git(&sandbox, &["sparse-checkout", "set", "other"]);
    awaken(&sandbox, &["diff", "HEAD:my game", GAME]).exits(2);
}

#[test]
fn a_revision_that_cannot_be_found_is_explained() {
    let sandbox = repository("game.awaken");
    set(&sandbox, "game.awaken", SUN, 4);
    commit(&sandbox);
    for revision in ["mian", "--output=x", "^HEAD", "HEAD~1..HEAD"] {
        let name = format!("{revision}:game.awaken");
        awaken(&sandbox, &["diff", "--", &name, "game.awaken"]).exits(2).complains("git knows no revision");
    }
    let line = "git clone -q --depth 1 \"file://$PWD\" copy; cd copy; awaken diff HEAD~1:game.awaken game.awaken";
    sh(&sandbox, line).exits(2).complains("in this shallow clone; run `git fetch --unshallow`");
    let line = "cd copy; git fetch -q --unshallow; awaken diff HEAD~1:game.awaken game.awaken";
    sh(&sandbox, line).exits(1).prints(BRIGHTER);
    awaken(&Sandbox::with_demo(), &["diff", "HEAD:game.awaken", "game.awaken"]).exits(2).complains("git work tree");
}

#[cfg(unix)]
#[test]
fn a_file_of_that_name_comes_first_and_a_link_is_followed() {
    let sandbox = repository("game.awaken");
    sh(&sandbox, "mkdir links; ln -s ../game.awaken links/good; ln -s nowhere links/bad").exits(0);
    commit(&sandbox);
    set(&sandbox, "game.awaken", SUN, 4);
    awaken(&sandbox, &["diff", "HEAD:links/good", "game.awaken"]).exits(1).prints(BRIGHTER);
    awaken(&sandbox, &["diff", "HEAD:links/bad", "game.awaken"]).exits(2).complains("is a link");
    sandbox.write("HEAD:game.awaken", sandbox.read("game.awaken"));
    awaken(&sandbox, &["diff", "HEAD:game.awaken", "game.awaken"]).exits(0);
}

#[test]
fn the_index_has_the_sides_of_an_unmerged_file() {
    for project in ["game.awaken", GAME] {
        let sandbox = repository(project);
        diverge(&sandbox, || set(&sandbox, project, SUN, 4), || set(&sandbox, project, SUN, 5));
        let diff =
            |old: &str, new: &str| awaken(&sandbox, &["diff", &format!("{old}{project}"), &format!("{new}{project}")]);
        diff(":2:", "").exits(2).complains("no conflict");
        run(&sandbox, "git", &["merge", "other"]).exits(1);
        if project == GAME {
            diff(":2:", ":3:").exits(2).complains("MERGE_HEAD");
        } else {
            diff(":1:", ":2:").exits(1).prints(BRIGHTER);
            diff(":2:", ":3:").exits(1).prints("4 → 5");
            diff(":", "").exits(2).complains(":2: for ours");
        }
        diff("HEAD:", "MERGE_HEAD:").exits(1).prints("4 → 5");
    }
}

#[test]
fn a_damaged_part_is_named_with_its_revision() {
    let sandbox = repository(GAME);
    sandbox.write(LEVEL, "{");
    commit(&sandbox);
    awaken(&sandbox, &["diff", "HEAD~1:my game", "HEAD:my game"]).exits(2).complains(&format!("HEAD:{LEVEL}: "));
}

#[test]
fn a_revision_is_read_through_lfs() {
    if !has_lfs() {
        return;
    }
    for project in ["game.awaken", GAME] {
        let sandbox = repository(project);
        sh(&sandbox, "git lfs install --local; git lfs track '*.awaken' '*.png'; git add --renormalize .").exits(0);
        commit(&sandbox);
        assert!(!git(&sandbox, &["lfs", "ls-files"]).stdout.is_empty());
        set(&sandbox, project, SUN, 4);
        assert_eq!(awaken(&sandbox, &["diff", &format!("HEAD:{project}"), project]).exits(1).stdout, BRIGHTER);
    }
}

#[test]
fn a_revision_has_its_own_description_or_else_that_of_the_work_tree() {
    let sandbox = repository(GAME);
    assert!(described(&sandbox, &["HEAD:my game"]).is_empty());
    sandbox.write(COMPONENTS, description("Beside"));
    assert_eq!(described(&sandbox, &["HEAD:my game"]), ["Beside"]);
    sandbox.write(&format!("{GAME}/{COMPONENTS}"), description("Inside"));
    commit(&sandbox);
    sandbox.write(COMPONENTS, description("Later"));
    sandbox.write("more.json", description("Given"));
    assert_eq!(described(&sandbox, &["HEAD:my game"]), ["Beside", "Inside"]);
    assert_eq!(described(&sandbox, &[&format!("HEAD:{LEVEL}")]), ["Beside", "Inside"]);
    assert_eq!(described(&sandbox, &[GAME, "--components", "more.json"]), ["Later", "Inside", "Given"]);

    sandbox.write(COMPONENTS, "{");
    awaken(&sandbox, &["diff", "HEAD~1:my game", "HEAD:my game"]).exits(0);
    commit(&sandbox);
    awaken(&sandbox, &["diff", "HEAD~1:my game", "HEAD:my game"]).exits(2).complains(&format!("HEAD:{COMPONENTS}"));
}

#[test]
fn a_snapshot_is_one_file_that_needs_no_other() {
    let sandbox = repository(GAME);
    sandbox.copy("projects/demo-v03.awaken", "old.awaken");
    sh(&sandbox, "mkdir art; awaken convert 'my game' art/level.gltf").exits(0);
    commit(&sandbox);
    sh(&sandbox, "awaken convert art/level.gltf level.awaken; awaken pack 'my game' packed.awaken").exits(0);
    for (input, expected) in [("old.awaken", "old.awaken"), (GAME, "packed.awaken"), ("art/level.gltf", "level.awaken")]
    {
        for name in [input.to_owned(), format!("HEAD:{input}")] {
            awaken(&sandbox, &["snapshot", &name, "-o", "out"]).exits(0);
            assert!(sandbox.read("out") == sandbox.read(expected), "{name}");
            std::fs::remove_file(sandbox.path("out")).unwrap();
        }
    }
    sandbox.copy("bad/cut-in-header.awaken", "cut.awaken");
    awaken(&sandbox, &["snapshot", "cut.awaken", "-o", "out"]).exits(2).complains("cut.awaken");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_link_to_a_folder_is_followed_and_a_near_miss_gets_advice() {
    let sandbox = repository(GAME);
    if cfg!(unix) {
        sh(&sandbox, "ln -s 'my game' link").exits(0);
        commit(&sandbox);
        awaken(&sandbox, &["diff", "HEAD:link", "link"]).exits(0);
    }
    awaken(&sandbox, &["diff", "HEAD", GAME]).exits(2).complains("as in HEAD:game");
    git(&sandbox, &["update-ref", "refs/remotes/origin/trunk", "HEAD"]);
    awaken(&sandbox, &["diff", "trunk:my game", GAME]).exits(2).complains("write origin/trunk");
}

#[test]
fn a_comment_says_that_a_version_lacks_the_project() {
    let sandbox = repository("game.awaken");
    awaken(&sandbox, &["unpack", "game.awaken"]).exits(0);
    let comment = |old| awaken(&sandbox, &["diff", old, "game", "--format", "markdown"]);
    comment("HEAD:game").exits(1).prints("One version has nothing at this path");
    comment("HEAD:game.awaken").exits(0).prints("No changes.");
}
