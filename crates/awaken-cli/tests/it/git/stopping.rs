//! Each of git's ways to merge is stopped before it commits a bad merge, and goes on as the messages say.

use super::*;

const CHALK: &str = "materials:chalk: ";

/// Runs `line`, which must stop, keeps the material from the side that uses it, and goes on.
#[track_caller]
fn stops_and_goes_on(sandbox: &Sandbox, line: &str, user: &str) {
    let stopped = sh(sandbox, line).complains("error[merged-by-file]: my game: ").complains(CHALK);
    assert_ne!(stopped.status, Some(0));
    let before = head(sandbox);
    sh(sandbox, "git commit -m Anyway --no-verify").exits(1).complains(CHALK);
    follow(sandbox, &stopped.stderr).exits(1).prints(CHALK);
    let resolved = resolve(sandbox, &[GAME, "--prefer", user]).exits(0);
    assert_eq!(head(sandbox), before);
    follow(sandbox, &resolved.stdout).exits(0);
    assert_all_is_committed(sandbox);
    sandbox.awaken(&["validate", GAME]).exits(0);
    assert!(sandbox.read_text(LEVEL).contains("chalk"));
}

fn subjects(sandbox: &Sandbox) -> String {
    git(sandbox, &["log", "--format=%s by %an"]).stdout
}

#[test]
fn a_merge_and_a_pull() {
    for line in ["git merge other", "git pull --no-rebase . other", "git merge --no-commit other; git commit"] {
        let sandbox = removed_and_used();
        stops_and_goes_on(&sandbox, line, "ours");
        git(&sandbox, &["merge-base", "--is-ancestor", "other", "HEAD"]);
    }
}

#[test]
fn a_merge_without_a_reflog_and_one_of_a_tag() {
    let line = "git config core.logAllRefUpdates false; rm -r .git/logs; git tag -am Tag v1 other; git merge v1";
    stops_and_goes_on(&removed_and_used(), line, "ours");
}

#[test]
fn a_squash_of_a_branch_that_ends_in_a_merge() {
    let sandbox = removed_and_used();
    sh(&sandbox, "git switch -qc notes other~; touch note; git add note; git commit -qm Note").exits(0);
    sh(&sandbox, "git switch -q other; git merge notes; git switch -q main").exits(0);
    stops_and_goes_on(&sandbox, "git merge --squash other; git commit", "ours");
}

#[test]
fn a_squash_is_reported_at_once_where_git_has_hooks_in_its_configuration() {
    let sandbox = removed_and_used();
    let has_such_hooks = sh(&sandbox, "git hook list post-merge").stdout.contains("awaken-squash");
    assert_eq!(sh(&sandbox, "git merge --squash other").stderr.contains(CHALK), has_such_hooks);
    sh(&sandbox, "git commit").exits(1).complains(CHALK);

    // Git's own conflict is not reported a second time.
    let sandbox = repository(GAME);
    diverge(&sandbox, || set(&sandbox, GAME, SUN, 4), || set(&sandbox, GAME, SUN, 5));
    assert!(!sh(&sandbox, "git merge --squash other").exits(1).stderr.contains("merged-by-file"));
}

#[test]
fn an_octopus_merge() {
    let sandbox = removed_and_used();
    git(&sandbox, &["switch", "-qc", "third", "main~"]);
    remove(&sandbox, "sounds:gong");
    commit(&sandbox);
    stops_and_goes_on(&sandbox, "git switch -q main; git merge third other", "ours");
    assert!(changes_from_demo(&sandbox, GAME).iter().any(|it| it.starts_with("sounds:gong removed")));
}

#[test]
fn a_cherry_pick_and_a_patch() {
    // The note keeps the commit from becoming empty.
    let note = "git switch -q other; touch note; git add note; git commit -q --amend --no-edit; git switch -q main";
    for line in ["git cherry-pick other", "git format-patch --stdout -1 other | git am -3"] {
        stops_and_goes_on(&removed_and_used(), &format!("{note}; {line}"), "ours");
    }
}

#[test]
fn a_cherry_pick_of_a_merge_commit() {
    let sandbox = removed_and_used();
    let merge =
        "git switch -qc notes other~; touch a; git add a; git commit -qm A; git merge -n other; git switch -q main";
    let amend = "git switch -q other; touch b; git add b; git commit -q --amend --no-edit";
    stops_and_goes_on(&sandbox, &format!("{amend}; {merge}; git cherry-pick -m 1 notes"), "ours");
    assert!(sandbox.path("b").exists() && !sandbox.path("a").exists());
}

#[test]
fn a_revert() {
    for revert in ["git revert --no-edit HEAD~", "git revert --edit HEAD~", "git revert -n HEAD~; git commit"] {
        let sandbox = repository(GAME);
        remove(&sandbox, "materials:chalk");
        sh(&sandbox, "git commit -qam Remove; git revert -n HEAD; touch note; git add note; git commit -qm Add")
            .exits(0);
        use_chalk(&sandbox);
        commit(&sandbox);
        stops_and_goes_on(&sandbox, revert, "ours");
        assert!(!sandbox.path("note").exists());
    }
}

#[test]
fn a_rebase_keeps_each_commit_once_with_its_author_and_message() {
    for rebase in ["git rebase other", "git rebase --apply other", "git pull --rebase . other"] {
        let sandbox = removed_and_used();
        sh(&sandbox, "git commit -q --amend -m Use --author 'Ann <a@example.com>'").exits(0);
        sh(&sandbox, "touch note; git add note; git commit -qm Note").exits(0);
        stops_and_goes_on(&sandbox, rebase, "theirs");
        assert_eq!(subjects(&sandbox), "Note by Tester\nUse by Ann\nEdit by Tester\nEdit by Tester\n");
    }
}

#[test]
fn a_fixup_and_a_squash_in_a_rebase() {
    for (kind, is_last) in [("fixup", true), ("fixup", false), ("squash", true), ("squash", false)] {
        let sandbox = repository(GAME);
        diverge(&sandbox, || sandbox.write("note", "1"), || remove(&sandbox, "materials:chalk"));
        sh(&sandbox, "git commit -q --amend -m Note").exits(0);
        use_chalk(&sandbox);
        sh(&sandbox, &format!("git commit -qa --{kind} HEAD")).exits(0);
        if !is_last {
            sh(&sandbox, "echo 2 > note; git commit -qa --fixup HEAD~").exits(0);
        }
        stops_and_goes_on(&sandbox, "git rebase -i --autosquash other", "theirs");
        assert_eq!(subjects(&sandbox), "Note by Tester\nEdit by Tester\nEdit by Tester\n");
        assert_eq!(git(&sandbox, &["log", "-1", "--format=%B"]).stdout.trim(), "Note");
    }
}

#[test]
fn a_pick_that_is_committed_by_hand_is_not_applied_again() {
    let sandbox = repository(GAME);
    diverge(&sandbox, || use_chalk(&sandbox), || remove(&sandbox, "materials:chalk"));
    sh(&sandbox, "git rebase other").exits(1);
    sh(&sandbox, "git checkout HEAD -- .; touch note; git add note; git commit --no-edit; git rebase --continue")
        .exits(0);
    assert_all_is_committed(&sandbox);
    assert!(!sandbox.read_text(LEVEL).contains("chalk"));
}

#[test]
fn a_merge_in_a_linked_work_tree() {
    let sandbox = removed_and_used();
    sh(&sandbox, "git worktree add -q .git/linked other; cd .git/linked; git merge main").exits(1).complains(CHALK);
    sh(
        &sandbox,
        "cd .git/linked; awaken resolve 'my game' --prefer theirs; git add .; git commit; awaken validate 'my game'",
    )
    .exits(0);
    assert_all_is_committed(&sandbox);
}

#[test]
fn a_merge_in_a_sparse_checkout_that_lacks_the_folder() {
    let sandbox = removed_and_used();
    sh(&sandbox, "git sparse-checkout set elsewhere; rm -rf 'my game'; git merge other").exits(1).complains(CHALK);
    follow(&sandbox, &resolve(&sandbox, &[GAME]).exits(2).stderr).exits(0);
    follow(&sandbox, &resolve(&sandbox, &[GAME, "--prefer=ours"]).exits(0).stdout).exits(0);
    sandbox.awaken(&["validate", GAME]).exits(0);
}

#[test]
fn a_repainted_texture_whose_role_the_other_side_changed() {
    let sandbox = repository(GAME);
    let textures = std::fs::read_dir(sandbox.path("my game/textures")).unwrap().map(|entry| entry.unwrap().path());
    let mut pngs: Vec<_> = textures.filter(|path| path.extension().unwrap() == "png").collect();
    pngs.sort();
    let repaint = || _ = std::fs::copy(&pngs[0], &pngs[1]).unwrap();
    diverge(&sandbox, || replace(&sandbox, "my game/textures/index.json", r#""role": ""#, r#""role": "x"#), repaint);
    sh(&sandbox, "git merge other").exits(1).complains("both sides changed it");
}

#[test]
fn what_resolve_wrote_must_be_staged() {
    let sandbox = removed_and_used();
    sh(&sandbox, "git merge other").exits(1);
    resolve(&sandbox, &[GAME, "--prefer=ours"]).exits(0);
    sh(&sandbox, "git rm -q --cached 'my game/materials/chalk.json'; git commit -a")
        .exits(1)
        .complains("is not staged");
    follow(&sandbox, &sh(&sandbox, "git commit").exits(1).stderr).exits(0);
    assert_all_is_committed(&sandbox);
}

#[test]
fn a_merge_that_cannot_be_checked_waits_until_it_is_accepted() {
    for verb in ["merge", "rebase"] {
        let sandbox = repository(GAME);
        diverge(&sandbox, || use_chalk(&sandbox), || sandbox.write("my game/materials/chalk.json", "{"));
        let stopped = sh(&sandbox, &format!("git {verb} other")).exits(1).complains("cannot be checked");
        follow(&sandbox, &follow(&sandbox, &stopped.stderr).exits(0).stdout).exits(0);
        assert_all_is_committed(&sandbox);
    }
}

#[test]
fn ordinary_commits_are_never_stopped() {
    let sandbox = removed_and_used();
    // Even during a rebase, after the pick that had a conflict.
    sh(&sandbox, "git rebase other").exits(1);
    sh(&sandbox, "awaken resolve 'my game' --prefer theirs; git add -A; git commit --no-edit").exits(0);
    sandbox.write("my game/materials/index.json", "broken");
    assert_eq!(sh(&sandbox, "git commit -qam Break; git commit -q --amend -m Again").exits(0).stderr, "");
}

#[test]
fn a_merge_that_takes_one_side_whole_is_not_stopped() {
    let sandbox = removed_and_used();
    git(&sandbox, &["merge", "-s", "ours", "other"]);
    sandbox.awaken(&["validate", GAME]).exits(0);
}
