//! `diff`, `merge`, `resolve`, `sync` and `git-setup`, the last three against real git.

mod commands;
mod learn;
mod repository;
mod sync;
mod whole_folder;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Entity, Json, Scene, SceneEntity};

use crate::common::{AWAKEN, Run, Sandbox};

/// Runs git or awaken with no configuration but the sandbox's own.
fn run(sandbox: &Sandbox, program: &str, args: &[&str]) -> Run {
    let mut command = sandbox.command(program);
    for (inherited, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("GIT_")) {
        command.env_remove(inherited);
    }
    command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", sandbox.path("no-config"));
    command.env("GIT_CEILING_DIRECTORIES", sandbox.path("").parent().unwrap()).env("LC_ALL", "C");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "Tester").env(format!("GIT_{role}_EMAIL"), "tester@example.com");
    }
    Run::of(command.args(args))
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
