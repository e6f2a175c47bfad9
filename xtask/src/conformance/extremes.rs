//! Legal input at its oddest: every JSON text that a parser must accept, and a very deep hierarchy.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::json::compact;
use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{file_name, read, read_text, write};

const DEPTH: usize = 200_000;

/// Each command that walks a hierarchy, and its exit status. They run in this order, in one folder.
const ON_DEEP_SCENE: &[(&str, i32)] = &[
    ("info deep.awaken --tree", 0),
    ("migrate deep.awaken -o saved.awaken", 0),
    ("validate saved.awaken", 0),
    ("deps saved.awaken --unused", 0),
    ("ship saved.awaken -o game.json", 0),
    ("unpack saved.awaken folder", 0),
    ("pack folder packed.awaken", 0),
    ("diff deep.awaken ours.awaken", 1),
    ("merge deep.awaken ours.awaken theirs.awaken -o merged.awaken", 0),
    ("convert saved.awaken deep.glb", 0),
    ("convert deep.glb back.awaken", 0),
    ("report saved.awaken -o report.html", 0),
];

/// Far more than linear work needs in a debug build, and far less than quadratic work: two minutes, and 1 GiB a file.
const LINEAR_LIMITS: &str = "ulimit -t 120; ulimit -f 2097152; exec >stdout";

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for file in suite.corpus_files("json", "json", &["json"]) {
        suite
            .check("json", "", &format!("{} survives as a script parameter", file_name(&file)), |t| survives(t, &file));
    }
    suite.check("project", "3", "every command finishes on entities nested 200,000 deep", finishes_deep_scene);
    Ok(())
}

/// A version 3 project whose one scene, of version 3 too, has these entities.
fn project(entities: &str) -> Result<Vec<u8>> {
    let json = format!(r#"{{"scene":{{"version":3,"entities":[{entities}]}}}}"#);
    let mut file = [b"FRGE", &3u32.to_le_bytes(), &u32::try_from(json.len())?.to_le_bytes(), json.as_bytes()].concat();
    file.resize(file.len().next_multiple_of(4), 0);
    Ok(file)
}

fn survives(t: &Trial, file: &Path) -> Result<()> {
    let params = format!(r#""params":{{"p":{}}}"#, read_text(file)?);
    let entity = format!(r#"{{"id":0,"name":"A","parent":null,"components":{{"Script":{{"name":"s",{params}}}}}}}"#);
    write(t.path("old.awaken"), project(&entity)?)?;
    t.awaken(args!["migrate", "old.awaken", "-o", "saved.awaken"])?;
    t.awaken(args!["unpack", "saved.awaken", "folder"])?;
    t.awaken(args!["pack", "folder", "packed.awaken"])?;
    for name in ["saved.awaken", "packed.awaken"] {
        let file = read(t.path(name))?;
        let json = compact(&String::from_utf8_lossy(file.get(12..).context("the file has no header")?));
        ensure!(json.contains(&compact(&params)), "{name} lacks {params}: {json}");
    }
    Ok(())
}

fn finishes_deep_scene(t: &Trial) -> Result<()> {
    for (name, edited) in [("deep.awaken", None), ("ours.awaken", Some(7)), ("theirs.awaken", Some(DEPTH - 7))] {
        let entity = |id: usize| {
            let components = if edited == Some(id) { json!({"Light": {}}) } else { json!({}) };
            json!({"id": id, "name": "Link", "parent": id.checked_sub(1), "components": components}).to_string()
        };
        write(t.path(name), project(&(0..DEPTH).map(entity).collect::<Vec<_>>().join(","))?)?;
    }
    for (words, status) in ON_DEEP_SCENE {
        t.awaken_limited(LINEAR_LIMITS, &words.split(' ').collect::<Vec<_>>())?.exited(*status)?;
    }
    Ok(())
}
