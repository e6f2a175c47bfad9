//! Merges that have more than one base or more than two sides, or whose sides are not where they usually are.

use super::*;

const FORMS: [&str; 2] = ["game.awaken", "game"];

/// Each of `main` and `other` merges the other's last commit, and `settle` is run with the branch's name before the commit.
fn cross(sandbox: &Sandbox, settle: impl Fn(&str)) {
    git(sandbox, &["tag", "-f", "before", "main"]);
    for (branch, merged) in [("main", "other"), ("other", "before")] {
        git(sandbox, &["switch", "-q", branch]);
        run(sandbox, "git", &["merge", "--no-commit", merged]);
        settle(branch);
        commit(sandbox);
    }
    assert_eq!(git(sandbox, &["merge-base", "--all", "main", "other"]).stdout.lines().count(), 2);
}

/// Commits one more edit on each branch.
fn go_on(sandbox: &Sandbox, on_main: impl FnOnce(), on_other: impl FnOnce()) {
    git(sandbox, &["switch", "-q", "other"]);
    on_other();
    commit(sandbox);
    git(sandbox, &["switch", "-q", "main"]);
    on_main();
    commit(sandbox);
}

#[test]
fn after_a_criss_cross_what_one_side_undid_or_removed_stays_so() {
    for project in FORMS {
        let sandbox = with_effects(project, "p=1 q=1");
        let edit = |rates| set_rates(&sandbox, project, rates);
        diverge(&sandbox, || edit("q=2 a=1"), || edit("p=2 b=1"));
        cross(&sandbox, |_| {});
        let undo = || {
            edit("p=1 q=1");
            sandbox.awaken(&["remove", project, "particleEffects:b"]).exits(0);
        };
        go_on(&sandbox, || edit("r=1"), undo);
        git(&sandbox, &["merge", "other"]);
        assert_eq!(rates(&sandbox, project), "a=1 p=1 q=1 r=1");
        if project == "game" {
            resolve(&sandbox, &[project]).exits(0).prints("unchanged");
        }
    }
}

#[test]
fn after_a_criss_cross_a_removed_entity_stays_away() {
    let sandbox = repository(GAME);
    diverge(&sandbox, || add(&sandbox, GAME, "Lamp", "Guide"), || add(&sandbox, GAME, "Crab", "Island"));
    cross(&sandbox, |_| {});
    let remove_crab = || edit_level(&sandbox, GAME, |entities| entities.retain(|entity| entity.name() != "Crab"));
    go_on(&sandbox, || add(&sandbox, GAME, "Tree", "Sun"), remove_crab);
    git(&sandbox, &["merge", "other"]);
    let expected = ["Level 1/Guide/Lamp added (no components)", "Level 1/Sun/Tree added (no components)"];
    assert_eq!(changes_from_demo(&sandbox, GAME), expected);
}

#[test]
fn bases_that_conflict_and_were_settled_differently_conflict_again() {
    // Each kept its own value, or took the other's, or one went back to the value before both.
    for (project, [on_main, on_other]) in
        FORMS.into_iter().flat_map(|it| [[3, 2], [2, 3], [1, 2], [4, 2]].map(|to| (it, to)))
    {
        let sandbox = with_effects(project, "p=1");
        let edit = |rates: &str| set_rates(&sandbox, project, rates);
        diverge(&sandbox, || edit("p=3"), || edit("p=2"));
        cross(&sandbox, |branch| edit(&format!("p={}", if branch == "main" { on_main } else { on_other })));
        go_on(&sandbox, || edit("a=1"), || edit("b=1"));
        sh(&sandbox, "git merge other").exits(1).prints("CONFLICT");
        assert_eq!(rates(&sandbox, project), format!("a=1 b=1 p={on_main}"));

        let listed = resolve(&sandbox, &[project, "--json"]).exits(1).json();
        assert_eq!(listed["conflicts"].as_array().unwrap().len(), 1);
        assert_eq!(["ours", "theirs"].map(|side| &listed["conflicts"][0][side]), [on_main, on_other]);
        follow(&sandbox, &resolve(&sandbox, &[project, &take(&listed, "p", "theirs")]).exits(0).stdout).exits(0);
        assert_eq!(rates(&sandbox, project), format!("a=1 b=1 p={on_other}"));
    }
}

#[test]
fn a_level_whose_bases_conflict_keeps_every_other_edit_whichever_way_it_is_settled() {
    for (settle, intensity) in [("awaken resolve 'my game' --prefer theirs", 5), (":", 4)] {
        let sandbox = repository(GAME);
        let edit = |value, name, parent| {
            set(&sandbox, GAME, SUN, value);
            add(&sandbox, GAME, name, parent);
        };
        diverge(&sandbox, || edit(4, "Lamp", "Guide"), || edit(5, "Crab", "Island"));
        cross(&sandbox, |_| {});
        go_on(&sandbox, || add(&sandbox, GAME, "Tree", "Sun"), || set(&sandbox, GAME, CAMERA, 70));
        sh(&sandbox, "git merge other").exits(1).prints("Light.intensity: earlier merges settled it differently");
        sh(&sandbox, &format!("{settle}; git add -A; git commit")).exits(0);
        let expected = [
            "Level 1/Camera: Camera.fovDeg 50 → 70",
            "Level 1/Guide/Lamp added (no components)",
            "Level 1/Island/Crab added (no components)",
            "Level 1/Sun/Tree added (no components)",
            &format!("Level 1/Sun: Light.intensity 3 → {intensity}"),
        ];
        assert_eq!(changes_from_demo(&sandbox, GAME), expected);
    }
}

#[test]
fn bases_that_conflict_and_were_settled_alike_merge_cleanly() {
    for project in FORMS {
        let sandbox = with_effects(project, "p=1 q=1");
        let edit = |rates: &str| set_rates(&sandbox, project, rates);
        diverge(&sandbox, || edit("p=3 q=2"), || edit("p=2"));
        cross(&sandbox, |_| edit("p=3"));
        go_on(&sandbox, || edit("a=1"), || edit("q=1"));
        git(&sandbox, &["merge", "other"]);
        assert_eq!(rates(&sandbox, project), "a=1 p=3 q=1");
    }
}

#[test]
fn resolve_agrees_with_the_revert_or_pick_of_a_merges_second_parent() {
    for (line, expected) in [
        ("git revert -m 2 --no-edit HEAD~", "p=2 q=1"),
        ("git switch -qc new main~3; echo 4 > note; git commit -qam Four; git cherry-pick -m 2 main~", "p=1 q=2"),
    ] {
        let sandbox = with_effects("game", "p=1 q=1");
        sh(&sandbox, "echo 1 > note; git add note; git commit -qm One").exits(0);
        let ours = || {
            set_rates(&sandbox, "game", "q=2");
            sandbox.write("note", "2\n");
        };
        diverge(&sandbox, ours, || set_rates(&sandbox, "game", "p=2"));
        sh(&sandbox, "git merge other; echo 3 > note; git commit -qam Three").exits(0);
        sh(&sandbox, line).exits(1).prints("CONFLICT");
        resolve(&sandbox, &["game"]).exits(0).prints("unchanged").prints("still has a conflict in note");
        assert_eq!(rates(&sandbox, "game"), expected);
    }
}

#[test]
fn an_octopus_merge_keeps_every_branch() {
    let sandbox = with_effects("game", "p=1 q=1 r=1");
    diverge(&sandbox, || set_rates(&sandbox, "game", "r=2"), || set_rates(&sandbox, "game", "p=2"));
    git(&sandbox, &["switch", "-qc", "third", "main~"]);
    set_rates(&sandbox, "game", "q=2");
    commit(&sandbox);
    assert_eq!(sh(&sandbox, "git switch -q main; git merge other third").exits(0).stderr, "");
    resolve(&sandbox, &["game"]).exits(0).prints("unchanged");
    assert_eq!(rates(&sandbox, "game"), "p=2 q=2 r=2");
}

#[test]
fn a_scene_that_git_merged_line_by_line_is_stopped() {
    let prefab = |names: [&str; 4], hat_parent: Option<u32>| {
        let entity = |(id, name): (usize, &str)| {
            let parent = hat_parent.filter(|_| name == "Hat");
            let position = serde_json::json!({"x": name.as_bytes()[0], "y": 1, "z": 2});
            let members = format!(r#""id": {id}, "name": "{name}", "parent": {}"#, serde_json::json!(parent));
            format!(r#"{{{members}, "components": {{"Transform": {{"position": {position}}}}}}}"#).replace(',', ",\n")
        };
        let entities: Vec<String> = names.into_iter().enumerate().map(entity).collect();
        format!(
            "{{\"awaken\":\"prefab\",\"name\":\"Yard\",\"scene\":{{\"version\":4,\"entities\":[\n{}\n]}}}}",
            entities.join(",\n")
        )
    };
    for merge in ["git merge other third", "git merge -s resolve other"] {
        let sandbox = with_effects("game.awaken", "");
        sandbox.write("y.awakenprefab", prefab(["Ground", "Boat", "Car", "Hat"], None));
        commit(&sandbox);
        sh(&sandbox, "git switch -qc third; touch note; git add note; git commit -qm Note; git switch -q main")
            .exits(0);
        let hang_hat = || sandbox.write("y.awakenprefab", prefab(["Ground", "Boat", "Car", "Hat"], Some(1)));
        diverge(&sandbox, hang_hat, || sandbox.write("y.awakenprefab", prefab(["Ground", "Car", "Boat", "Hat"], None)));
        let stopped = sh(&sandbox, merge).exits(1).complains("line by line");
        follow(&sandbox, &follow(&sandbox, &stopped.stderr).exits(0).stdout).exits(0);
        assert_all_is_committed(&sandbox);
        sandbox.awaken(&["diff", "--outline", "y.awakenprefab"]).prints("Boat/Hat\n");
    }
}

#[test]
fn the_conflict_of_an_autostash_is_between_the_merge_and_the_uncommitted_work() {
    for project in FORMS {
        let sandbox = with_effects(project, "p=1 q=1");
        diverge(&sandbox, || set_rates(&sandbox, project, "q=2"), || set_rates(&sandbox, project, "p=2"));
        set_rates(&sandbox, project, "p=8 new=1");
        run(&sandbox, "git", &["merge", "--autostash", "other"]);
        resolve(&sandbox, &[project]).exits(1).prints("1 conflict\n");
        follow(&sandbox, &resolve(&sandbox, &[project, "--prefer=theirs"]).exits(0).stdout).exits(0);
        assert_eq!(rates(&sandbox, project), "new=1 p=8 q=2");
        assert_eq!(git(&sandbox, &["ls-files", "--unmerged"]).stdout, "");
    }
}

#[test]
fn a_conflict_whose_commits_git_does_not_name_is_settled_file_by_file() {
    let sandbox = with_effects("game", "p=1");
    diverge(&sandbox, || set_rates(&sandbox, "game", "p=2"), || set_rates(&sandbox, "game", "p=3"));
    sh(&sandbox, "git cherry-pick -n other").exits(1);
    resolve(&sandbox, &["game"]).exits(2).complains("resolve each file");
    resolve(&sandbox, &["game/particles/p.json", "--prefer=theirs"]).exits(0).complains("awaken validate");
    assert_eq!(rates(&sandbox, "game"), "p=3");
}

#[test]
fn the_way_round_a_strategy_option_is_prefer() {
    let sandbox = with_effects("game.awaken", "p=1");
    diverge(&sandbox, || set_rates(&sandbox, "game.awaken", "p=3 q=1"), || set_rates(&sandbox, "game.awaken", "p=2"));
    sh(&sandbox, "git merge -X theirs other").exits(1);
    follow(&sandbox, &resolve(&sandbox, &["game.awaken", "--prefer=theirs"]).exits(0).stdout).exits(0);
    assert_eq!(rates(&sandbox, "game.awaken"), "p=2 q=1");
}

#[cfg(unix)]
#[test]
fn a_commit_whose_subject_is_not_utf_8_is_picked() {
    let sandbox = with_effects("game.awaken", "");
    diverge(&sandbox, || set_rates(&sandbox, "game.awaken", "q=1"), || set_rates(&sandbox, "game.awaken", "p=1"));
    sandbox.write(".git/subject", b"caf\xe9");
    sh(&sandbox, "git config i18n.commitEncoding ISO-8859-1; git switch -q other; git commit --amend -F .git/subject")
        .exits(0);
    sh(&sandbox, "git switch -q main; git cherry-pick other").exits(0);
    assert_eq!(rates(&sandbox, "game.awaken"), "p=1 q=1");
}
