//! What follows a stopped merge: giving it up, other work in the folder, and changing the descriptions halfway.

use super::*;

const OWN_EDIT: (&str, &str) = ("\"Sun\"", "\"Star\"");

#[test]
fn an_abort_takes_back_what_resolve_wrote() {
    for verb in ["merge", "rebase", "cherry-pick"] {
        for side in ["ours", "theirs"] {
            let sandbox = removed_and_used();
            let before = head(&sandbox);
            sh(&sandbox, &format!("git {verb} other")).complains("merged-by-file");
            resolve(&sandbox, &[GAME, "--prefer", side]).exits(0);
            git(&sandbox, &[verb, "--abort"]);
            assert_all_is_committed(&sandbox);
            assert_eq!(head(&sandbox), before);

            sh(&sandbox, &format!("git {verb} other")).complains("merged-by-file");
            resolve(&sandbox, &[GAME]).exits(1).prints("1 conflict");
        }
    }
}

#[test]
fn resolve_stages_no_edit_of_the_persons() {
    let sandbox = removed_and_used();
    replace(&sandbox, LEVEL, OWN_EDIT.0, OWN_EDIT.1);
    set_rates(&sandbox, GAME, "new=1");
    sh(&sandbox, "git merge other").exits(1);
    let resolved = resolve(&sandbox, &[GAME, "--prefer=theirs"]).exits(0).prints("your unstaged edits and the merge");
    assert!(!git(&sandbox, &["show", &format!(":{LEVEL}")]).stdout.contains(OWN_EDIT.1));
    assert!(sandbox.read_text(LEVEL).contains(OWN_EDIT.1));

    follow(&sandbox, &resolved.stdout).exits(0);
    let status = git(&sandbox, &["status", "--porcelain"]).stdout;
    assert_eq!(status, " M \"my game/particles/index.json\"\n?? \"my game/particles/new.json\"\n");
}

#[test]
fn an_index_is_added_with_the_new_files_that_it_lists() {
    let sandbox = with_effects("game", "p=1 q=1");
    let remove = || _ = sandbox.awaken(&["remove", "game", "particleEffects:p"]).exits(0);
    diverge(&sandbox, || set_rates(&sandbox, "game", "p=2"), remove);
    sh(&sandbox, "git merge other").exits(1);
    set_rates(&sandbox, "game", "z=1");
    sandbox.write("game/notes.txt", "mine");
    follow(&sandbox, &resolve(&sandbox, &["game", "--prefer=ours"]).exits(0).stdout).exits(0);
    assert_eq!(git(&sandbox, &["status", "--porcelain"]).stdout, "?? game/notes.txt\n");
    assert_eq!(rates(&sandbox, "game"), "p=2 q=1 z=1");
}

#[test]
fn a_squash_that_was_given_up_does_not_stop_the_next_commit() {
    let sandbox = removed_and_used();
    sh(&sandbox, "git merge --squash other; git restore --staged --worktree .").exits(0);
    set_rates(&sandbox, GAME, "new=1");
    commit(&sandbox);
    assert!(sandbox.path("my game/materials/chalk.json").exists());
}

/// The sun conflicts. Theirs renumbers the lever, and ours adds a gate that has its old id in an unknown component.
fn with_one_of_two_conflicts_settled() -> Sandbox {
    let sandbox = with_effects("game", "");
    let write = |sun: u32, others: &[&str]| {
        let lever = others.iter().position(|&name| name == "Lever").unwrap() + 1;
        let entity = |(id, name): (usize, &str)| {
            let components = match name {
                "Sun" => serde_json::json!({"Light": {"intensity": sun}}),
                "Door" | "Gate" => serde_json::json!({"Door": {"lever": lever}}),
                _ => serde_json::json!({}),
            };
            serde_json::json!({"id": id, "name": name, "parent": null, "components": components})
        };
        let entities: Vec<_> = ["Sun"].iter().chain(others).copied().enumerate().map(entity).collect();
        sandbox.write("game/scenes/Main.json", serde_json::json!({"version": 4, "entities": entities}).to_string());
    };
    write(1, &["Lever", "Door"]);
    commit(&sandbox);
    diverge(&sandbox, || write(2, &["Lever", "Door", "Gate"]), || write(3, &["Rock", "Lever", "Door"]));
    sh(&sandbox, "git merge other").exits(1);
    let listed = resolve(&sandbox, &["game", "--json"]).json();
    resolve(&sandbox, &["game", &take(&listed, "Sun", "theirs")]).exits(1).prints("Gate: Door.lever");
    sandbox
}

#[test]
fn a_component_that_is_described_between_two_runs_is_renumbered() {
    for next in ["awaken resolve game; git add game", "git add game; if git commit; then exit 1; fi"] {
        let sandbox = with_one_of_two_conflicts_settled();
        let door = r#"{"components":[{"name":"Door","fields":[{"name":"lever","type":"entityRef"}]}]}"#;
        sandbox.write("game/awaken.components.json", door);
        sh(&sandbox, &format!("{next}; git commit")).exits(0);
        assert_all_is_committed(&sandbox);
        sh(&sandbox, "awaken diff --outline game").prints("Gate: Door.lever = \"Lever\"").prints("intensity = 3");
    }
}

#[test]
fn the_copy_of_an_aborted_merge_does_not_stay() {
    let sandbox = with_one_of_two_conflicts_settled();
    sh(&sandbox, "ls .git/awaken-merges").prints(".written");
    let left = sh(&sandbox, "git merge --abort; git commit -q --allow-empty -m Next; ls .git/awaken-merges").exits(0);
    assert!(!left.stdout.contains(".written"));
}

#[test]
fn two_folders_that_one_side_moved_are_each_checked() {
    for moves in
        ["mkdir games; git mv 'my game' two games", "mkdir games; git mv 'my game' games/a; git mv two games/b"]
    {
        let sandbox = repository(GAME);
        sh(&sandbox, "awaken new .git/new.awaken; awaken unpack .git/new.awaken two; awaken git-setup").exits(0);
        commit(&sandbox);
        let remove_and_move = || {
            remove(&sandbox, "materials:chalk");
            sh(&sandbox, &format!("git add -A; {moves}")).exits(0);
        };
        diverge(&sandbox, || use_chalk(&sandbox), remove_and_move);
        let stopped = sh(&sandbox, "git merge other").exits(1).complains("materials:chalk: ");
        assert_eq!(stopped.stderr.matches("error[").count(), 1);
    }
}

#[test]
fn a_new_folder_is_not_taken_for_one_that_was_moved() {
    let sandbox = repository(GAME);
    let line = "git mv 'my game' moved; awaken new .git/new.awaken; awaken unpack .git/new.awaken new";
    let move_and_add = || _ = sh(&sandbox, line).exits(0);
    diverge(&sandbox, || use_chalk(&sandbox), move_and_add);
    sh(&sandbox, "git merge --no-commit other; touch new/scenes/notes.json; git add new; git commit").exits(0);
    assert!(sandbox.read_text("moved/scenes/Level 1.json").contains("chalk"));
}

#[test]
fn a_project_that_one_side_deleted_is_kept_or_deleted_as_advised() {
    for (line, is_kept) in [(0, true), (1, false)] {
        let sandbox = with_effects("game", "p=1 q=1");
        let delete = || _ = git(&sandbox, &["rm", "-rq", "game"]);
        diverge(&sandbox, || set_rates(&sandbox, "game", "p=2 z=1"), delete);
        sh(&sandbox, "git merge other").exits(1);
        let refused = resolve(&sandbox, &["game"]).exits(2).complains("one side deleted this project");
        follow(&sandbox, refused.stderr.lines().nth(line).unwrap()).exits(0);
        git(&sandbox, &["commit"]);
        match is_kept {
            true => assert_eq!(rates(&sandbox, "game"), "p=2 q=1 z=1"),
            false => assert_eq!(git(&sandbox, &["ls-files", "game"]).stdout, ""),
        }
    }
}

#[cfg(unix)]
#[test]
fn git_still_diffs_and_commits_once_the_program_is_gone() {
    let sandbox = with_effects("game", "p=1");
    sh(&sandbox, "cp \"$(command -v awaken)\" .git/awaken; .git/awaken git-setup; rm .git/awaken").exits(0);
    set_rates(&sandbox, "game", "p=2");
    let tools = "mkdir -p .git/bin; for it in git sh cksum printf true; do ln -sf \"$(which $it)\" .git/bin; done";
    let without = |line: &str| sh(&sandbox, &format!("{tools}; PATH=$PWD/.git/bin; {line}")).exits(0);
    without("git diff").prints("game/particles/p.json differs; install awaken");
    without("git commit -a --verbose --edit -m Edit; git show").prints("+install awaken to see this file");
}
