//! The npm package's generated types, which `tsc --strict` holds against real replies and files.

use std::fs;

use anyhow::{Result, ensure};
use awaken_assets::ProjectBundle;
use awaken_assets::records::{Material, Sound};
use awaken_core::components::{Camera, Light};
use awaken_core::reflect::Complete;
use serde_json::{Value, json};

use super::suite::Suite;
use super::trial::Trial;
use crate::process::{Run, args};
use crate::workspace::{copy_folder, root, testdata, write};

/// A command, its exit status, and the type of its reply besides `warnings`. They run in this order.
const REPLIES: &[(&str, i32, &str)] = &[
    ("info game.awaken", 0, "Description"),
    ("info crate.gltf", 0, "Description"),
    ("info cut.awaken", 2, "{ error: Diagnostic }"),
    ("validate comment.json", 1, "{ findings: Diagnostic[] }"),
    ("find game.awaken", 0, "{ entities: MeasuredEntity[] }"),
    ("find game.awaken --prefab Coin", 0, "{ entities: MeasuredEntity[] }"),
    ("deps game.awaken sounds:jump --why", 0, "{ chain: Reference[], unused: AssetId[], [key: string]: unknown }"),
    ("ship game.awaken --optimize", 0, "{ savings: Savings, assets: AssetSize[], [key: string]: unknown }"),
    ("remove game.awaken materials:gold --force -o removed.awaken", 0, "Removed"),
    ("remove game.awaken meshes:* --force -o bare.awaken", 0, "Removed"),
    ("find bare.awaken", 0, "{ entities: MeasuredEntity[] }"),
    ("info bare.awaken --scene Coin", 0, "Description & { tree: object }"),
    ("rename game.awaken sounds:jump hop -o renamed.awaken", 0, "Renamed"),
    ("replace game.awaken sounds:jump gong --dry-run", 0, "Replaced"),
    ("dedupe twins.awaken --dry-run", 0, "Deduped"),
    ("place game.awaken Coin --scene Cave --new-scene -o placed.awaken", 0, "Placed"),
    ("delete game.awaken Flag --force -o deleted.awaken", 0, "Deleted"),
    ("set game.awaken Flag Transform.position.y=7 -o ours.awaken", 0, "{ changed: EntityName[] }"),
    ("set game.awaken Flag Transform.position.y=9 -o theirs.awaken", 0, "{ changed: EntityName[] }"),
    ("diff ours.awaken renamed.awaken", 1, "{ changes: Change[] }"),
    ("diff deleted.awaken placed.awaken", 1, "{ changes: Change[] }"),
    ("merge game.awaken ours.awaken theirs.awaken -o 1.awaken", 1, "{ conflicts: Conflict[], settled: [] }"),
    ("merge game.awaken ours.awaken deleted.awaken -o 2.awaken", 1, "{ conflicts: Conflict[], settled: [] }"),
    (
        "merge game.awaken ours.awaken theirs.awaken -o 3.awaken --prefer theirs",
        0,
        "{ conflicts: [], settled: SettledConflict[] }",
    ),
    ("import game.awaken crate.gltf -o imported.awaken", 0, "ImportReport"),
    ("reimport imported.awaken --dry-run", 0, "ReimportReport"),
];

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    suite.check("npm types", "", "replies and stored data have their types, and wrong values do not", has_types);
    Ok(())
}

fn has_types(t: &Trial) -> Result<()> {
    let game = ProjectBundle::open(testdata("demo.awaken"))?;
    let mut values = replies(t, &game)?;
    values.extend(complete_records(&game)?);
    write(t.path("values.json"), serde_json::to_vec(&values)?)?;
    copy_folder(&root().join("npm/awaken-toolkit/src/generated"), &t.path(""))?;
    let current = testdata("projects/demo-v15.awaken");
    t.oracle("types-tsc.mjs", args!["values.json", "game.awaken", "imported.awaken", current]).map(drop)
}

fn replies(t: &Trial, game: &ProjectBundle) -> Result<Vec<Value>> {
    let inputs = [
        ("demo.awaken", "game.awaken"),
        ("reimport/first/crate.gltf", "crate.gltf"),
        ("bad/cut-in-json.awaken", "cut.awaken"),
        ("bad/comment.json", "comment.json"),
    ];
    for (fixture, name) in inputs {
        fs::copy(testdata(fixture), t.path(name))?;
    }
    let mut twins = game.clone();
    twins.insert("hop", &game.get::<Sound>("jump")?)?;
    twins.save(t.path("twins.awaken"))?;

    let mut values = Vec::new();
    for (command, status, reply) in REPLIES {
        let value = t.command().args(command.split(' ')).arg("--json").capture()?.exited(*status)?.json()?;
        values.push(
            json!({ "name": command, "type": format!("{reply} & {{ warnings: Diagnostic[] }}"), "value": value }),
        );
    }
    Ok(values)
}

fn complete_records(game: &ProjectBundle) -> Result<Vec<Value>> {
    let materials = game.iter::<Material>().map(|read| read.map(|(_, material)| Complete(material)));
    let materials = materials.collect::<Result<Vec<_>, _>>()?;
    let (mut cameras, mut lights) = (Vec::new(), Vec::new());
    for (_, scene) in game.all_scenes() {
        for entity in scene.entities() {
            cameras.extend(entity.get::<Camera>()?.map(Complete));
            lights.extend(entity.get::<Light>()?.map(Complete));
        }
    }
    ensure!(!materials.is_empty() && !cameras.is_empty() && !lights.is_empty(), "the demo lacks a record to check");
    Ok(vec![
        json!({ "name": "materials", "type": "CompleteMaterial[]", "value": materials }),
        json!({ "name": "cameras", "type": "CompleteCamera[]", "value": cameras }),
        json!({ "name": "lights", "type": "CompleteLight[]", "value": lights }),
    ])
}
