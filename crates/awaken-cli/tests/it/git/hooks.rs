//! Our hooks beside those of other tools, and of earlier versions.
#![cfg(unix)]

use super::*;

const HOOK: &str = "prepare-commit-msg";
/// Adds to the message, as such a hook does.
const SIGN: &str = "echo \"Signed by $(basename \"$0\")\" >> \"$1\"";

/// A repository in which merging `other` must be stopped, and that is not set up.
fn with_bad_merge() -> Sandbox {
    let sandbox = repository(GAME);
    diverge(&sandbox, || use_chalk(&sandbox), || remove(&sandbox, "materials:chalk"));
    sh(&sandbox, "rm -r .git/hooks; git config --unset awaken.check").exits(0);
    sandbox
}

fn write_script(sandbox: &Sandbox, path: &str, text: &str) {
    sandbox.write(path, text);
    // Not from this process: a file that another test's child still holds open cannot be run.
    sh(sandbox, &format!("cp {path} {path}.new; chmod +x {path}.new; mv {path}.new {path}")).exits(0);
}

#[track_caller]
fn assert_both_run(sandbox: &Sandbox) {
    assert_eq!(sh(sandbox, "awaken git-setup").exits(0).stderr, "");
    sh(sandbox, "awaken git-setup").exits(0).prints("set up already");
    let message =
        sh(sandbox, "git add -A; git commit -q --allow-empty -m Edit; git log -1 --format=%B").exits(0).stdout;
    assert_eq!(message.trim(), format!("Edit\nSigned by {HOOK}"));
    sh(sandbox, "git merge other").exits(1).complains("materials:chalk");
}

#[test]
fn a_shell_hook_gains_one_line() {
    for start in ["#!/bin/sh -e\n", "#!/usr/bin/env bash\nset -eu\n", ""] {
        let sandbox = with_bad_merge();
        let (path, script) = (format!(".git/hooks/{HOOK}"), format!("{start}{SIGN}\nexit 0\n"));
        write_script(&sandbox, &path, &script);
        assert_both_run(&sandbox);
        let lines = sandbox.read_text(&path);
        assert_eq!(lines.split_inclusive('\n').filter(|it| !it.contains("awaken")).collect::<String>(), script);
    }
}

#[test]
fn a_hook_in_another_language_runs_under_its_name_and_can_still_refuse() {
    let sandbox = with_bad_merge();
    sh(&sandbox, "ln -s \"$(command -v sh)\" .git/interpreter").exits(0);
    let script = format!("#!{}\n. \"$(dirname \"$0\")/library\"\n", sandbox.path(".git/interpreter").display());
    write_script(&sandbox, &format!(".git/hooks/{HOOK}"), &script);
    sandbox.write(".git/hooks/library", SIGN);
    assert_both_run(&sandbox);
    sandbox.write(".git/hooks/library", "exit 1");
    sh(&sandbox, "git merge --abort; git commit --allow-empty -m Refused").exits(1);
}

#[test]
fn a_hook_that_is_a_link_to_a_committed_script_leaves_that_as_it_is() {
    let sandbox = with_bad_merge();
    let script = format!("#!/bin/sh\n{SIGN}\n");
    write_script(&sandbox, "tools/sign", &script);
    sh(&sandbox, &format!("mkdir .git/hooks; ln -s ../../tools/sign .git/hooks/{HOOK}")).exits(0);
    assert_both_run(&sandbox);
    assert_eq!(sandbox.read_text("tools/sign"), script);
}

#[test]
fn a_merge_says_when_another_tool_has_replaced_the_hook() {
    let sandbox = with_effects("game", "p=1");
    write_script(&sandbox, &format!(".git/hooks/{HOOK}"), &format!("#!/bin/sh\n{SIGN}\n"));
    diverge(&sandbox, || set_rates(&sandbox, "game", "a=1"), || set_rates(&sandbox, "game", "b=1"));
    follow(&sandbox, &sh(&sandbox, "git merge other").exits(0).complains("no longer checks").stderr).exits(0);
    assert_eq!(sh(&sandbox, "git reset -q --hard HEAD~; git merge other").exits(0).stderr, "");
}

#[test]
fn a_hook_that_is_switched_off_stays_off() {
    let sandbox = with_bad_merge();
    sandbox.write(&format!(".git/hooks/{HOOK}"), "#!/bin/sh\nexit 1\n");
    sh(&sandbox, "awaken git-setup; git commit --allow-empty -m Edit").exits(0);
    sh(&sandbox, "git merge other").exits(1).complains("materials:chalk");
}

#[test]
fn a_committed_hooks_folder_gets_a_line_that_does_nothing_in_a_clone_without_the_set_up() {
    let sandbox = with_bad_merge();
    write_script(&sandbox, &format!(".githooks/{HOOK}"), &format!("#!/bin/sh\nset -e\n{SIGN}\n"));
    git(&sandbox, &["config", "core.hooksPath", ".githooks"]);
    assert_both_run(&sandbox);
    assert!(!sandbox.read_text(&format!(".githooks/{HOOK}")).contains(AWAKEN));
    let line =
        "git clone -q -c core.hooksPath=.githooks . .git/clone; cd .git/clone; git commit -q --allow-empty -m Edit";
    assert_eq!(sh(&sandbox, &format!("{line}; git log -1 --format=%B")).exits(0).prints("Signed by").stderr, "");
}

#[test]
fn with_husky_the_line_goes_where_an_install_does_not_overwrite_it() {
    let sandbox = with_bad_merge();
    let generated = "#!/usr/bin/env sh\n. \"$(dirname \"$0\")/h\"";
    write_script(&sandbox, &format!(".husky/_/{HOOK}"), generated);
    sandbox.write(".husky/_/h", "sh -e \"$(dirname \"$(dirname \"$0\")\")/$(basename \"$0\")\" \"$@\"");
    sandbox.write(&format!(".husky/{HOOK}"), SIGN);
    git(&sandbox, &["config", "core.hooksPath", ".husky/_"]);
    assert_both_run(&sandbox);
    assert_eq!(sandbox.read_text(&format!(".husky/_/{HOOK}")), generated);
}

#[test]
fn a_shared_hook_that_is_no_shell_script_is_left_with_a_warning() {
    let sandbox = with_bad_merge();
    write_script(&sandbox, &format!("shared/{HOOK}"), "#!/usr/bin/env python3\n");
    sh(&sandbox, "git config core.hooksPath shared; awaken git-setup").exits(0).complains("will not be stopped");
    assert_eq!(sandbox.read_text(&format!("shared/{HOOK}")), "#!/usr/bin/env python3\n");
    sh(&sandbox, "git config core.hooksPath /dev/null; awaken git-setup").exits(0).complains("will not be stopped");
}

#[test]
fn a_hook_whose_program_is_gone_says_so_and_lets_the_commit_through() {
    let sandbox = bare_project("game");
    sh(&sandbox, &format!("mkdir .git/bin; cp '{AWAKEN}' .git/bin; .git/bin/awaken git-setup; rm -r .git/bin"))
        .exits(0);
    let line = "git=$(command -v git); mkdir .git/bin; ln -s \"$git\" \"$(command -v sh)\" .git/bin; git add -A";
    sh(&sandbox, &format!("{line}; PATH=$PWD/.git/bin; git commit -m Edit")).exits(0).complains("cannot check merges");
    // Installed again elsewhere, it is found by its name.
    assert_eq!(sh(&sandbox, "git commit -q --allow-empty -m Edit").exits(0).stderr, "");
}

#[test]
fn the_set_up_of_an_earlier_version_still_merges_and_is_then_replaced() {
    let sandbox = bare_project("game");
    sandbox.write(
        ".git/info/attributes",
        "# begin awaken git-setup\n/game/**/*.json diff=awaken merge=awaken\n# end awaken git-setup\n",
    );
    git(&sandbox, &["config", "merge.awaken.driver", "awaken merge %O %A %B --git=%P --git-labels %X %Y"]);
    for (hook, flag) in [("post-merge", "--after-merge"), ("post-rewrite", "--after-rewrite=\"$1\"")] {
        let script = format!("#!/bin/sh\n# Written by `awaken git-setup`.\nawaken git-setup {flag}\n");
        write_script(&sandbox, &format!(".git/hooks/{hook}"), &script);
    }
    set_rates(&sandbox, "game", "p=1");
    commit(&sandbox);
    diverge(&sandbox, || set_rates(&sandbox, "game", "a=1"), || set_rates(&sandbox, "game", "b=1"));
    follow(&sandbox, &sh(&sandbox, "git merge other").exits(0).stderr).exits(0).prints("removed .git/hooks/post-merge");
    assert_eq!(rates(&sandbox, "game"), "a=1 b=1 p=1");
    assert!(!sandbox.path(".git/hooks/post-rewrite").exists());
    git(&sandbox, &["check-attr", "merge", "game/tsconfig.json"]).prints("unspecified");
}
