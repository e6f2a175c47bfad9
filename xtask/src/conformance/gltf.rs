//! glTF, checked with Khronos's validator, glTF-Transform and three.js.

use std::path::Path;

use anyhow::{Result, ensure};

use super::corpus::{KNIGHT, PLATFORMER};
use super::suite::Suite;
use super::trial::{Trial, on_path};
use crate::process::{Finished, args};
use crate::workspace::{file_name, testdata};

const FORMAT: &str = "gltf";
const VERSION: &str = "2";

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for folder in ["gltf", "models"] {
        for model in suite.corpus_files(FORMAT, folder, &["gltf", "glb"]) {
            let claim = format!("{} comes back from a project as the same model", file_name(&model));
            suite.check(FORMAT, VERSION, &claim, |t| round_trips(t, &model).map(drop));
        }
    }
    for name in ["default-material", "default-morph-weight", "endless-camera", "no-normals", "skinned-node-transform"] {
        let model = testdata(&format!("gltf/{name}.gltf"));
        let claim = format!("{name}.gltf comes back from a project as the same model");
        suite.check(FORMAT, VERSION, &claim, |t| round_trips(t, &model).map(drop));
    }
    suite.check(FORMAT, VERSION, "the knight keeps its skin, its animations and what hangs from its joints", knight);
    for (scene, file) in [("Level 1", "out.glb"), ("Level 2", "out é #2.gltf")] {
        suite.check(FORMAT, VERSION, &format!("the demo's {scene} is valid as {file}"), |t| {
            t.awaken(args!["convert", testdata("demo.awaken"), file, "--scene", scene])?;
            t.oracle("gltf-valid.mjs", args![file]).map(drop)
        });
    }
    suite.check(FORMAT, VERSION, "the built-in meshes, and values that glTF forbids, give a valid file", |t| {
        t.oracle("gltf-awkward.mjs", args![testdata("demo.awaken"), "awkward.awaken"])?;
        t.awaken(args!["convert", "awkward.awaken", "out.glb", "--scene", "Level 1"])?;
        t.oracle("gltf-valid.mjs", args!["out.glb"]).map(drop)
    });
    suite.check(FORMAT, VERSION, "three.js draws the platformer's Level 1, textured and skinned", level);
    Ok(())
}

/// Returns what the independent reader found in both files.
fn round_trips(t: &Trial, model: &Path) -> Result<Finished> {
    t.awaken(args!["convert", model, "model.awaken"])?;
    t.awaken(args!["validate", "model.awaken"])?;
    t.awaken(args!["convert", "model.awaken", "back.glb"])?;
    t.oracle("gltf-valid.mjs", args!["back.glb"])?;
    t.oracle("gltf-same.mjs", args![model, "back.glb"])
}

fn knight(t: &Trial) -> Result<()> {
    let found = round_trips(t, &t.corpus(KNIGHT)?)?.json()?;
    ensure!(found["joints"] == 41 && found["animations"] == 76, "found {found}");
    for hanging in ["Knight_Helmet from head", "1H_Sword from handslot.r", "Round_Shield from handslot.l"] {
        ensure!(found["hanging"].as_array().is_some_and(|all| all.contains(&hanging.into())), "no {hanging}: {found}");
    }
    Ok(())
}

fn level(t: &Trial) -> Result<()> {
    t.awaken(args!["convert", t.corpus(PLATFORMER)?, "level.glb", "--scene", "Level 1"])?;
    t.oracle("gltf-valid.mjs", args!["level.glb"])?;
    let drawn = t.oracle("gltf-render.mjs", args![on_path("chromium")?, "level.glb", "level.png"])?.json()?;
    let at_least = |key: &str, min| drawn[key].as_u64().is_some_and(|count| count >= min);
    ensure!(at_least("triangles", 5000) && at_least("textured", 12) && drawn["skinned"] == 6, "it drew {drawn}");
    Ok(())
}
