//! The files that past releases stored: each must open with nothing lost.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use serde_json::json;

use super::json::strings;
use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;
use crate::released::files::{CONTENT, CONVERTED, PROJECTS};
use crate::workspace::{copy_folder, file_name, read_text, testdata, write};

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for entry in fs::read_dir(testdata("released/files"))? {
        let folder = entry?.path();
        let release = file_name(&folder);
        let mut check = |claim: &str, body: &dyn Fn(&Trial) -> Result<()>| {
            suite.check("released", &release, claim, |t| {
                copy_folder(&folder, &t.path(""))?;
                body(t)
            });
        };
        for file in PROJECTS.into_iter().chain(["level.json"]) {
            check(&format!("{file} comes back byte for byte"), &|t| t.saves_unchanged(file));
        }
        check("game-v3.awaken upgrades to the same game", &upgrades);
        check("the folder packs to game.awaken", &packs);
        check("the folder's base tells which side changed", &uses_base);
        for (file, asset) in CONTENT {
            check(&format!("{file} brings {asset} as it was"), &|t| imports(t, file, asset));
        }
        for file in CONVERTED {
            check(&format!("{file} reads as it did then"), &|t| converts(t, file));
        }
    }
    suite.check("released", "", "awaken.components.json describes each field of its component", describes);
    Ok(())
}

fn upgrades(t: &Trial) -> Result<()> {
    t.awaken(args!["migrate", "game-v3.awaken", "-o", "new.awaken"])?;
    t.same_project("game-v3.awaken", "new.awaken")
}

fn packs(t: &Trial) -> Result<()> {
    t.awaken(args!["check", "game.awaken", "game"])?;
    t.awaken(args!["pack", "game", "packed.awaken"])?;
    t.same_bytes("game.awaken", "packed.awaken")
}

/// The folder is edited but the file is newer, so modification times would blame the file.
fn uses_base(t: &Trial) -> Result<()> {
    let script = t.path("game/scripts/Pickup.ts");
    write(&script, read_text(&script)? + "// Edited.\n")?;
    File::options().write(true).open(&script)?.set_modified(SystemTime::UNIX_EPOCH)?;
    File::options().write(true).open(t.path("game.awaken"))?.set_modified(SystemTime::now())?;
    let report = t.try_awaken(args!["check", "game.awaken", "game", "--json"])?.exited(1)?.json()?;
    ensure!(report["state"] == "folder" && report["warnings"] == json!([]), "{report}");
    Ok(())
}

fn imports(t: &Trial, file: &str, asset: &str) -> Result<()> {
    t.awaken(args!["new", "new.awaken"])?;
    let report = t.awaken(args!["import", "new.awaken", file, "--json"])?.json()?;
    let mut arguments = ["game.awaken", "new.awaken", asset].map(OsStr::new).to_vec();
    arguments.extend(strings(&report, "added")?.into_iter().map(OsStr::new));
    t.oracle("content-same.mjs", &arguments)?;
    if file.ends_with(".awakenpkg") {
        ensure!(report["unresolved"] == json!([]), "the package lost some of its assets: {report}");
    }
    Ok(())
}

fn converts(t: &Trial, file: &str) -> Result<()> {
    t.awaken(args!["convert", file, "read.awaken"])?;
    t.same_project(format!("{file}.awaken"), "read.awaken")
}

/// Every value of the Door has the wrong type, which only the description can tell.
fn describes(t: &Trial) -> Result<()> {
    let door = json!({"creak": 1, "lever": "up", "motion": 2, "stops": ["half"]});
    let entity = json!({"id": 0, "name": "Gate", "parent": null, "components": {"Door": door}});
    write(t.path("gate.json"), json!({"version": 4, "entities": [entity]}).to_string())?;
    let description = testdata("released/awaken.components.json");
    let said = t.try_awaken(args!["validate", "gate.json", "--components", description, "--json"])?.stdout;
    for field in ["creak", "lever", "motion", "stops/0"] {
        ensure!(said.contains(&format!("/components/Door/{field}")), "{field} is not checked: {said}");
    }
    Ok(())
}
