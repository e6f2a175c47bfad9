//! The keys of `--json`, which scripts rely on, as one snapshot.

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::ProjectBundle;
use awaken_assets::records::{Material, Sound};
use serde_json::Value;

use crate::common::Sandbox;

/// Objects whose keys come from the project, and values that are the project's own.
const MAPS: [&str; 4] = ["bytes", "counts", "transferByKind", "tree"];
const USERS_VALUES: [&str; 7] = ["before", "after", "base", "ours", "theirs", "schema", "entry"];

/// Notes the types that stand at each path.
fn collect(value: &Value, path: &str, types: &mut BTreeMap<String, BTreeSet<&'static str>>) {
    let key = path.rsplit('.').next().unwrap();
    let name = match value {
        _ if USERS_VALUES.contains(&key) => "any",
        Value::Object(members) => {
            for (member, value) in members {
                let member = if MAPS.contains(&key) { "*" } else { member };
                collect(value, &format!("{path}.{member}"), types);
            }
            return;
        }
        Value::Array(items) if !items.is_empty() => {
            for item in items {
                collect(item, &format!("{path}[]"), types);
            }
            return;
        }
        Value::Array(_) => "[]",
        Value::String(_) => "string",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    types.entry(path.to_owned()).or_default().insert(name);
}

#[test]
fn every_command_keeps_its_keys() {
    let sandbox = Sandbox::with_demo();
    sandbox.copy("scenes/level-v1.json", "old.json");
    sandbox.copy("content/red.awakenfx", "red.awakenfx");
    sandbox.copy("bad/comment.json", "comment.json");
    sandbox.copy("bad/cut-in-header.awaken", "cut.awaken");
    let script = r#"{"name":"chase","params":{"target":0,"speed":0.5}}"#;
    let guard = format!(r#"{{"Door":{{"key":0,"sound":"jump"}},"Script":{{"scripts":[{script}]}}}}"#);
    sandbox.write("guard.json", format!(r#"{{"version":4,"entities":[{{"id":0,"components":{guard}}}]}}"#));
    for (name, roughness) in [("ours.awaken", 0.125), ("theirs.awaken", 0.875)] {
        let mut project = ProjectBundle::open(sandbox.path("game.awaken")).unwrap();
        project.update("gold", |material: &mut Material| material.roughness = roughness).unwrap();
        project.save(sandbox.path(name)).unwrap();
    }
    let mut twins = ProjectBundle::open(sandbox.path("game.awaken")).unwrap();
    let jump: Sound = twins.get("jump").unwrap();
    for id in ["hop", "step1"] {
        twins.insert(id, &jump).unwrap();
    }
    twins.save(sandbox.path("twins.awaken")).unwrap();
    let runs = [
        ("new new.awaken", 0),
        ("info game.awaken --tree", 0),
        ("info cut.awaken", 2),
        ("validate comment.json", 1),
        ("migrate old.json --diff", 0),
        ("migrate old.json", 0),
        ("ship game.awaken", 0),
        ("ship game.awaken --optimize --precompress", 0),
        ("ship game.awaken --max-transfer 1MB", 0),
        ("deps game.awaken sounds:jump --why", 0),
        ("remove game.awaken materials:gold --force -o broken.awaken", 0),
        ("deps broken.awaken --missing", 1),
        ("prune game.awaken --keep sounds:gong -o pruned.awaken", 0),
        ("rename game.awaken sounds:jump hop -o renamed.awaken", 0),
        ("replace game.awaken sounds:jump gong -o replaced.awaken", 0),
        ("dedupe twins.awaken", 0),
        ("find game.awaken", 0),
        ("find game.awaken --prefab Coin", 0),
        ("set game.awaken Sun Light.intensity=2 -o set.awaken", 0),
        ("set game.awaken --asset gold roughness=0 --dry-run", 0),
        ("set game.awaken --settings appSettings.title=Hop --dry-run", 0),
        ("place game.awaken Coin --scene Cave --new-scene -o placed.awaken", 0),
        ("delete game.awaken Flag --force -o deleted.awaken", 0),
        ("import new.awaken red.awakenfx", 0),
        ("export game.awaken prefabs:Coin -o coin.awakenpkg", 0),
        ("convert game.awaken level.gltf", 0),
        ("info level.gltf", 0),
        ("import new.awaken level.gltf", 0),
        ("reimport new.awaken", 0),
        ("unpack game.awaken", 0),
        ("fmt guard.json --check", 1),
        ("check game.awaken", 0),
        ("pack game", 0),
        ("sync game.awaken", 0),
        ("diff game.awaken ours.awaken", 1),
        ("diff game.awaken ours.awaken --format markdown", 1),
        ("diff --outline old.json", 0),
        ("merge game.awaken ours.awaken theirs.awaken -o merged.awaken", 1),
        ("merge game.awaken ours.awaken theirs.awaken -o settled.awaken --prefer theirs", 0),
        ("report game.awaken", 0),
        ("schema effect", 0),
        ("learn game.awaken guard.json", 0),
    ];
    let mut listing = String::new();
    for (command, status) in runs {
        let args: Vec<&str> = command.split(' ').chain(["--json"]).collect();
        let mut types = BTreeMap::new();
        collect(&sandbox.awaken(&args).exits(status).json(), "", &mut types);
        listing += &format!("awaken {command}\n");
        for (path, types) in types {
            listing += &format!("  {}: {}\n", &path[1..], Vec::from_iter(types).join(" | "));
        }
    }
    insta::assert_snapshot!(listing);
}
