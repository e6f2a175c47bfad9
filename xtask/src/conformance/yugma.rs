//! Yugma and rig scenes.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::corpus::KNIGHT;
use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{file_name, read_text};

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for file in suite.corpus_files("yugma", "yugma", &["json", "txt"]) {
        let name = file_name(&file);
        if name != "bounds.json" {
            suite.check("yugma", "", &format!("{name} has its bounds, as a project and a GLB"), |t| {
                has_bounds(t, &file)
            });
            suite.check("yugma", "", &format!("{name} comes back equal, and as a link"), |t| round_trips(t, &file));
        }
    }
    suite.check("yugma", "", "an entity moved in the project is moved on the way back", moves);
    suite.check("yugma", "", "each primitive has the triangles of three.js", has_shapes);
    suite.check("rig", "1", "the knight project keeps its skeleton and weights", |t| {
        keeps_rig(t, &t.corpus("projects/knight-v13.awaken")?)
    });
    suite.check("rig", "1", "the knight model keeps its skeleton and weights", |t| {
        t.awaken(args!["convert", t.corpus(KNIGHT)?, "model.awaken"])?;
        keeps_rig(t, Path::new("model.awaken"))
    });
    Ok(())
}

fn has_bounds(t: &Trial, file: &Path) -> Result<()> {
    for output in ["room.awaken", "room.glb"] {
        t.awaken(args!["convert", file, output])?;
        t.oracle("yugma-bounds.mjs", args![output, t.corpus("yugma/bounds.json")?])?;
    }
    Ok(())
}

fn round_trips(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["validate", file])?;
    t.awaken(args!["convert", file, "room.awaken"])?;
    for output in ["back.yugma.json", "back.yugma.txt"] {
        t.awaken(args!["convert", "room.awaken", output])?;
        t.oracle("yugma-same.mjs", args![file, output])?;
    }
    Ok(())
}

fn moves(t: &Trial) -> Result<()> {
    let room = t.corpus("yugma/room.yugma.json")?;
    t.awaken(args!["convert", room, "room.awaken"])?;
    t.oracle("yugma-move.mjs", args!["room.awaken", "table", "moved.awaken"])?;
    t.awaken(args!["convert", "moved.awaken", "moved.yugma.json"])?;
    let mut expected: Value = read_text(room)?.parse()?;
    let found: Value = read_text(t.path("moved.yugma.json"))?.parse()?;
    // The lamp stands on the table.
    for (id, height) in [("table", 2.45), ("lamp", 3.2)] {
        expected["objects"][id]["transform"]["position"][1] = height.into();
    }
    ensure!(found == expected, "more or less changed than the height of the table and its lamp: {found}");
    Ok(())
}

fn has_shapes(t: &Trial) -> Result<()> {
    t.oracle("yugma-shapes.mjs", args!["write", "shapes.yugma.json"])?;
    t.awaken(args!["convert", "shapes.yugma.json", "shapes.awaken"])?;
    t.oracle("yugma-shapes.mjs", args!["check", "shapes.awaken"]).map(drop)
}

fn keeps_rig(t: &Trial, project: &Path) -> Result<()> {
    t.awaken(args!["convert", project, "knight.rigscene"])?;
    t.awaken(args!["validate", "knight.rigscene", "--strict"])?;
    t.awaken(args!["convert", "knight.rigscene", "back.awaken"])?;
    t.oracle("yugma-rig.mjs", args![project, "back.awaken"]).map(drop)
}
