//! The program in a made-up `node_modules`, and a client that has only git and `sh` on its PATH.

use std::fs;
use std::os::unix::fs::symlink;

use super::*;

const PLATFORM: &str = "awaken-toolkit-some-cpu";
const CLIENT: &str = "PATH=$(git config test.path)";

/// Puts the program into a `node_modules` folder, and returns its path.
fn add_binary(sandbox: &Sandbox, node_modules: &str) -> String {
    let binary = format!("{node_modules}/{PLATFORM}/bin/awaken");
    fs::create_dir_all(sandbox.path(&binary).parent().unwrap()).unwrap();
    // A file that this process writes cannot be run while another test's child still has it open.
    sh(sandbox, &format!("ln '{AWAKEN}' \"{binary}\" || cp '{AWAKEN}' \"{binary}\"")).exits(0);
    binary
}

fn npm_install(sandbox: &Sandbox, project: &str) -> String {
    sandbox.write(&format!("{project}/node_modules/awaken-toolkit/package.json"), "{}");
    add_binary(sandbox, &format!("{project}/node_modules"))
}

/// Replaces whichever version was there. `member` is the folder that depends on the toolkit.
fn pnpm_install(sandbox: &Sandbox, member: &str, version: &str) -> String {
    sh(sandbox, &format!("rm -rf node_modules {member}/node_modules; mkdir -p {member}/node_modules")).exits(0);
    let store = |package: &str| format!("node_modules/.pnpm/{package}@{version}/node_modules");
    let (toolkit, platform) = (store("awaken-toolkit"), store(PLATFORM));
    sandbox.write(&format!("{toolkit}/awaken-toolkit/package.json"), "{}");
    let link = |name: &str, from: &str, to: &str| symlink(sandbox.path(to).join(name), sandbox.path(from).join(name));
    link(PLATFORM, &toolkit, &platform).unwrap();
    link("awaken-toolkit", &format!("{member}/node_modules"), &toolkit).unwrap();
    add_binary(sandbox, &platform)
}

/// Branches that each add an effect, in a repository that is not set up. The other folder is the client's PATH.
fn branches() -> (Sandbox, Sandbox) {
    let (sandbox, path) = (bare_project("game.awaken"), Sandbox::new());
    sh(&path, r#"for it in git sh cp cksum; do ln -s "$(command -v $it)" .; done"#).exits(0);
    git(&sandbox, &["config", "test.path", path.path("").to_str().unwrap()]);
    sandbox.write(".gitignore", "node_modules\n");
    commit(&sandbox);
    diverge(&sandbox, || set_rates(&sandbox, "game.awaken", "a=1"), || set_rates(&sandbox, "game.awaken", "b=1"));
    (sandbox, path)
}

fn client(sandbox: &Sandbox, line: &str) -> Run {
    sh(sandbox, &format!("{CLIENT}; {line}"))
}

fn set_up(sandbox: &Sandbox, folder: &str, binary: &str) {
    let done = client(sandbox, &format!("top=$PWD; cd \"{folder}\"; \"$top/{binary}\" git-setup")).exits(0);
    assert_eq!(done.stderr, "");
}

/// Both diff drivers, the merge driver and the hook find the program from `folder`.
#[track_caller]
fn assert_git_finds_it(sandbox: &Sandbox, folder: &str) {
    let start = format!("cd \"{folder}\"; {CLIENT}");
    let merged = sh(sandbox, &format!("{start}; git diff main other; git show other; git merge other")).exits(0);
    assert!(!merged.stdout.contains("to see"), "{}", merged.stdout);
    assert_eq!(merged.prints("particleEffects:b added").stderr, "");
    assert_eq!(rates(sandbox, &format!("{folder}/game.awaken")), "a=1 b=1");
}

#[test]
fn a_repository_can_be_moved_wherever_its_package_json_is() {
    for project in [".", "web/it's 100%A"] {
        let (sandbox, _path) = branches();
        set_up(&sandbox, project, &npm_install(&sandbox, project));
        let elsewhere = Sandbox::new();
        sh(&sandbox, &format!("mv .git* * '{}'", elsewhere.path("").display())).exits(0);
        assert_git_finds_it(&elsewhere, ".");
    }
}

#[test]
fn a_linked_work_tree_uses_its_own_copy_or_else_anothers() {
    let (sandbox, _path) = branches();
    let binary = npm_install(&sandbox, "web");
    sh(&sandbox, "for it in first second; do git worktree add -q --detach .git/$it; done").exits(0);
    // The set-up runs in one work tree, with the program of another.
    set_up(&sandbox, ".git/first", &binary);
    sh(&sandbox, "mv web .git/second").exits(0);
    assert_git_finds_it(&sandbox, ".git/first");

    let main = npm_install(&sandbox, "web");
    sh(&sandbox, &format!("rm {main}; echo 'exit 2' > {main}; chmod +x {main}")).exits(0);
    assert_git_finds_it(&sandbox, ".git/second");
}

#[test]
fn an_upgrade_may_move_the_binary() {
    for member in [".", "packages/game"] {
        let (sandbox, _path) = branches();
        set_up(&sandbox, member, &pnpm_install(&sandbox, member, "1.0.0"));
        pnpm_install(&sandbox, member, "1.1.0");
        assert_git_finds_it(&sandbox, ".");
    }
    let (sandbox, _path) = branches();
    set_up(&sandbox, ".", &npm_install(&sandbox, "."));
    fs::remove_dir_all(sandbox.path("node_modules").join(PLATFORM)).unwrap();
    add_binary(&sandbox, "node_modules/awaken-toolkit/node_modules");
    assert_git_finds_it(&sandbox, ".");
}

#[test]
fn without_node_modules_a_merge_stops_and_says_how_to_go_on() {
    let (sandbox, _path) = branches();
    set_up(&sandbox, "web", &npm_install(&sandbox, "web"));
    fs::remove_dir_all(sandbox.path("web")).unwrap();
    client(&sandbox, "git diff main other")
        .exits(0)
        .prints("game.awaken differs; run `npm install` in web/ to see how");
    let stopped = client(&sandbox, "git merge other").exits(1).prints("CONFLICT");
    let advice = "run `npm install` in web/, then run `npx awaken resolve` on that file";
    assert_eq!(stopped.stderr, format!("awaken is missing, so game.awaken holds only our side; {advice}\n"));
    assert_eq!(rates(&sandbox, "game.awaken"), "a=1");

    let binary = npm_install(&sandbox, "web");
    client(&sandbox, &format!("{binary} resolve game.awaken; git commit -qam Merge")).exits(0);
    assert_eq!(rates(&sandbox, "game.awaken"), "a=1 b=1");
}

#[test]
fn a_set_up_from_the_cache_of_npx_warns_and_later_takes_the_projects_copy() {
    let ((sandbox, _path), home) = (branches(), Sandbox::new());
    let cached = home.path(&npm_install(&home, "_npx/0a1b"));
    let install = "run `npm install --save-dev awaken-toolkit`";
    client(&sandbox, &format!("'{}' git-setup", cached.display()))
        .exits(0)
        .complains("may not last")
        .complains(install);
    client(&sandbox, "git diff main other").prints("particleEffects:b added");
    drop(home);
    client(&sandbox, "git diff main other").prints(install);
    npm_install(&sandbox, ".");
    assert_git_finds_it(&sandbox, ".");
}

#[test]
fn advice_to_run_awaken_comes_with_what_to_type() {
    for (project, typed) in
        [(".", "npx awaken".to_owned()), ("web", format!("\"./web/node_modules/{PLATFORM}/bin/awaken\""))]
    {
        let (sandbox, _path) = branches();
        set_rates(&sandbox, "game.awaken", "b=2");
        commit(&sandbox);
        set_up(&sandbox, project, &npm_install(&sandbox, project));
        let stopped = client(&sandbox, "git merge other").exits(1).prints("run `awaken resolve");
        assert_eq!(stopped.stderr, format!("note: in place of `awaken`, type `{typed}`\n"));
        // Here the PATH has an `awaken`.
        assert_eq!(sh(&sandbox, "git merge --abort; git merge other").exits(1).stderr, "");
    }
}
