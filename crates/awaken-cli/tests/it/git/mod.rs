//! `diff`, `merge`, `resolve`, `sync` and `git-setup`, the last three against real git.

mod by_hand;
mod commands;
#[cfg(unix)]
mod from_npm;
mod histories;
mod hooks;
mod learn;
mod lfs;
mod preview;
mod repository;
mod revisions;
mod second_use;
mod set_up;
mod stopping;
mod sync;
mod whole_folder;
mod windows;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Entity, Json, Scene, SceneEntity};

use crate::common::{AWAKEN, Run, Sandbox};

/// Runs git or awaken with no configuration but the sandbox's own.
fn run(sandbox: &Sandbox, program: &str, args: &[&str]) -> Run {
    Run::of(isolated(sandbox, program).args(args))
}

fn isolated(sandbox: &Sandbox, program: &str) -> std::process::Command {
    let mut command = sandbox.command(program);
    for (inherited, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
        command.env_remove(inherited);
    }
    command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", sandbox.path("no-config"));
    command.env("GIT_CEILING_DIRECTORIES", sandbox.path("").parent().unwrap()).env("LC_ALL", "C");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "Tester").env(format!("GIT_{role}_EMAIL"), "tester@example.com");
    }
    command.env("GIT_ATTR_NOSYSTEM", "1").env("XDG_CONFIG_HOME", sandbox.path("no-config")).env("GIT_EDITOR", "true");
    command
}

/// Runs a line as a person would, with this build of `awaken` on the PATH.
fn sh(sandbox: &Sandbox, line: &str) -> Run {
    let own = std::path::Path::new(AWAKEN).parent().unwrap().to_owned();
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths([own].into_iter().chain(std::env::split_paths(&path))).unwrap();
    Run::of(isolated(sandbox, &shell(sandbox)).env("PATH", path).args(["-ec", line]))
}

/// Git for Windows brings an `sh`, but does not put it on the PATH.
fn shell(sandbox: &Sandbox) -> String {
    if cfg!(windows) {
        return format!("{}/../../../bin/sh.exe", git(sandbox, &["--exec-path"]).stdout.trim_end());
    }
    "sh".into()
}

/// Runs the commands that `text` advises, as they are printed.
#[track_caller]
fn follow(sandbox: &Sandbox, text: &str) -> Run {
    let advice = text.lines().find_map(|line| Some(&line[line.find("run `")?..])).expect(text);
    sh(sandbox, &advice.split('`').skip(1).step_by(2).collect::<Vec<_>>().join(" && "))
}

fn resolve(sandbox: &Sandbox, args: &[&str]) -> Run {
    run(sandbox, AWAKEN, &[&["resolve"], args].concat())
}

fn replace(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    assert!(sandbox.read_text(file).contains(old), "{file} lacks {old}");
    sandbox.write(file, sandbox.read_text(file).replace(old, new));
}

fn head(sandbox: &Sandbox) -> String {
    git(sandbox, &["rev-parse", "HEAD"]).stdout
}

#[track_caller]
fn assert_all_is_committed(sandbox: &Sandbox) {
    let status = git(sandbox, &["status"]).prints("nothing to commit, working tree clean").stdout;
    assert!(!status.contains("You are") && !status.contains("in progress"), "{status}");
}

/// A repository with an empty project, as a file or a folder, that is neither set up nor committed.
fn bare_project(project: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sh(&sandbox, "git init -qb main; mkdir -p .git/info; echo '*.bak*' > .git/info/exclude").exits(0);
    if project.ends_with(".awaken") {
        sandbox.awaken(&["new", project]).exits(0);
    } else {
        sandbox.awaken(&["new", ".git/new.awaken"]).exits(0);
        sandbox.awaken(&["unpack", ".git/new.awaken", project]).exits(0);
    }
    sandbox
}

/// The same with these effects, set up and committed.
fn with_effects(project: &str, rates: &str) -> Sandbox {
    let sandbox = bare_project(project);
    set_rates(&sandbox, project, rates);
    run(&sandbox, AWAKEN, &["git-setup"]).exits(0);
    commit(&sandbox);
    sandbox
}

/// Adds or changes particle effects, given as in `p=1 q=2`.
fn set_rates(sandbox: &Sandbox, project: &str, rates: &str) {
    for (id, rate) in rates.split(' ').filter_map(|it| it.split_once('=')) {
        sandbox.write(
            ".git/e.awakenfx",
            format!(r#"{{"awaken":"particleEffect","id":"{id}","effect":{{"rate":{rate}}}}}"#),
        );
        sandbox.awaken(&["import", project, ".git/e.awakenfx"]).exits(0);
    }
}

fn rates(sandbox: &Sandbox, project: &str) -> String {
    let project = open(sandbox, project);
    let effects = project.records(awaken_assets::Table::ParticleEffects);
    let mut rates: Vec<_> = effects.map(|(id, it)| format!("{id}={}", it.get("rate").unwrap().to_json())).collect();
    rates.sort();
    rates.join(" ")
}

const GAME: &str = "my game";
const LEVEL: &str = "my game/scenes/Level 1.json";

fn remove(sandbox: &Sandbox, asset: &str) {
    sandbox.awaken(&["remove", GAME, asset, "--force"]).exits(0);
}

/// Newly refers to `materials:chalk`.
fn use_chalk(sandbox: &Sandbox) {
    replace(sandbox, LEVEL, "\"cloth\"", "\"chalk\"");
}

/// `main` newly uses a material that `other` removes. No file is changed on both.
fn removed_and_used() -> Sandbox {
    let sandbox = repository(GAME);
    diverge(&sandbox, || use_chalk(&sandbox), || remove(&sandbox, "materials:chalk"));
    sandbox
}

#[track_caller]
fn git(sandbox: &Sandbox, args: &[&str]) -> Run {
    run(sandbox, "git", args).exits(0)
}

fn commit(sandbox: &Sandbox) {
    git(sandbox, &["add", "-A"]);
    git(sandbox, &["commit", "-qm", "Edit"]);
}

fn repository(project: &str) -> Sandbox {
    let (sandbox, demo) = (Sandbox::new(), crate::common::testdata("demo.awaken"));
    match project {
        "game.awaken" => sandbox.copy("demo.awaken", project),
        _ => _ = sandbox.awaken(&["unpack", demo.to_str().unwrap(), project]).exits(0),
    }
    git(&sandbox, &["init", "-qb", "main"]);
    run(&sandbox, AWAKEN, &["git-setup"]).exits(0);
    commit(&sandbox);
    sandbox
}

/// Commits one edit on the branch `other`, and one on `main`, which is then checked out.
fn diverge(sandbox: &Sandbox, on_main: impl FnOnce(), on_other: impl FnOnce()) {
    git(sandbox, &["checkout", "-qb", "other"]);
    on_other();
    commit(sandbox);
    git(sandbox, &["checkout", "-q", "main"]);
    on_main();
    commit(sandbox);
}

/// Changes "Level 1" of a project file or folder.
fn edit_level(sandbox: &Sandbox, project: &str, change: impl FnOnce(&mut Vec<SceneEntity>)) {
    let (path, context) = (sandbox.path(project), Context::default());
    let mut bundle = open(sandbox, project);
    let mut entities: Vec<_> = bundle.scene("Level 1").unwrap().entities().collect();
    change(&mut entities);
    let scene = awaken_assets::core::World::load(&Scene::new(entities)).unwrap().save();
    bundle.set_scene("Level 1", scene).unwrap();
    match path.is_dir() {
        true => _ = awaken_assets::folder::save(&bundle, path, &Default::default(), &context).unwrap(),
        false => std::fs::write(path, awaken_assets::encode_project(&bundle).unwrap()).unwrap(),
    }
}

fn open(sandbox: &Sandbox, project: &str) -> ProjectBundle {
    let path = sandbox.path(project);
    match path.is_dir() {
        true => awaken_assets::folder::open(path, &Context::default()).unwrap().value,
        false => ProjectBundle::open(path).unwrap(),
    }
}

/// Puts a new entity first in the list, which renumbers every other.
fn add(sandbox: &Sandbox, project: &str, name: &str, parent: &str) {
    edit_level(sandbox, project, |entities| {
        let mut added = SceneEntity::new(Entity::from_id(1000), name);
        added.set_parent(entities.iter().find(|entity| entity.name() == parent).unwrap().id());
        entities.insert(0, added);
    });
}

const SUN: [&str; 3] = ["Sun", "Light", "intensity"];
const CAMERA: [&str; 3] = ["Camera", "Camera", "fovDeg"];

fn set(sandbox: &Sandbox, project: &str, [name, component, field]: [&str; 3], value: u32) {
    edit_level(sandbox, project, |entities| {
        let entity = entities.iter_mut().find(|entity| entity.name() == name).unwrap();
        let mut data = Json::from(entity.component(component).unwrap());
        data.set(field, value);
        entity.set_component(component, data);
    });
}

/// What `awaken diff` prints for the way from the demo to `project`.
fn changes_from_demo(sandbox: &Sandbox, project: &str) -> Vec<String> {
    let demo = crate::common::testdata("demo.awaken");
    let mut lines: Vec<_> =
        sandbox.awaken(&["diff", demo.to_str().unwrap(), project]).stdout.lines().map(String::from).collect();
    lines.sort();
    lines
}

/// The `--take` argument for the conflict whose path holds `words`.
fn take(listed: &serde_json::Value, words: &str, side: &str) -> String {
    let conflicts = listed["conflicts"].as_array().unwrap();
    let conflict = conflicts.iter().find(|conflict| conflict["path"].as_str().unwrap().contains(words)).unwrap();
    format!("--take={}={side}", conflict["id"].as_str().unwrap())
}
