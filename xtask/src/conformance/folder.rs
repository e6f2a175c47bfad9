//! A project as a folder: round trips, replaced textures, and runs that are cut off.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::corpus::PLATFORMER;
use super::json::compact;
use super::suite::{Suite, files_with};
use super::trial::Trial;
use crate::process::{Run, args};
use crate::workspace::{file_name, read, read_text, testdata, write};

const KILLS: u32 = 60;

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let mut projects = files_with(&testdata("projects"), &["awaken"])?;
    projects.extend(suite.corpus_files("folder", "projects", &["awaken"]));
    for file in &projects {
        suite.check("folder", "15", &format!("{} unpacks and packs", file_name(file)), |t| round_trips(t, file));
    }
    for png in suite.corpus_files("folder texture", "png", &["png"]) {
        suite.check("folder texture", "", &format!("{} packs", file_name(&png)), |t| packs_texture(t, &png));
    }
    for text in suite.corpus_files("folder JSON", "json", &["json"]) {
        suite.check("folder JSON", "", &format!("{} survives", file_name(&text)), |t| keeps_parameter(t, &text));
    }
    suite.check("folder", "15", "an unpack that is killed is repaired by the next", survives_kills);
    suite.check("folder", "15", "an unpack or pack on a full disk changes nothing", survives_full_disk);
    Ok(())
}

/// Every file under a folder, hidden ones too, since leftover temporary files are hidden.
/// Without the cache, which has the files' times.
fn contents(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(contents(&path)?);
        } else if !path.ends_with(".sync/cache") {
            files.insert(path.clone(), read(path)?);
        }
    }
    Ok(files)
}

fn round_trips(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["migrate", file, "-o", "saved.awaken"])?;
    let is_ours = read(file)? == read(t.path("saved.awaken"))?;
    let report = t.awaken(args!["unpack", file, "game", "--json"])?.json()?;
    let warnings = report["warnings"].as_array().context("the reply has no warnings")?;
    let has_note = warnings.iter().any(|note| note["code"] == "saved-first");
    ensure!(has_note != is_ours, "a note belongs to exactly the files that a save would change: {report}");
    t.awaken(args!["check", file, "game"])?;
    t.awaken(args!["pack", "game", "packed.awaken"])?;
    t.same_bytes("saved.awaken", "packed.awaken")?;
    if file_name(file).starts_with("unfamiliar") {
        t.oracle("project-spans.mjs", args![file, "packed.awaken"]).map(drop)
    } else {
        t.same_project(file, "packed.awaken")
    }
}

fn packs_texture(t: &Trial, png: &Path) -> Result<()> {
    t.awaken(args!["unpack", testdata("demo.awaken"), "game"])?;
    write(t.path("game/textures/checker.png"), read(png)?)?;
    t.awaken(args!["pack", "game"])?;
    t.awaken(args!["check", "game.awaken"])?;
    t.oracle("folder-texture.mjs", args!["game.awaken", "checker", png]).map(drop)
}

/// The text goes in by hand as a script's parameter, then through a pack, a save, an unpack and a pack.
fn keeps_parameter(t: &Trial, file: &Path) -> Result<()> {
    let text = read_text(file)?;
    let script = format!(r#"{{"name":"s","params":{{"value":{text}}},"enabled":true}}"#);
    let entity = format!(r#"{{"id":0,"name":"A","parent":null,"components":{{"Script":{{"scripts":[{script}]}}}}}}"#);
    fs::create_dir(t.path("typed"))?;
    write(t.path("typed/project.json"), r#"{"$version":15,"scene":"scene.json"}"#)?;
    write(t.path("typed/scene.json"), format!(r#"{{"version":4,"entities":[{entity}]}}"#))?;
    t.awaken(args!["pack", "typed"])?;
    t.awaken(args!["migrate", "typed.awaken", "-o", "saved.awaken"])?;
    t.awaken(args!["unpack", "saved.awaken"])?;
    t.awaken(args!["pack", "saved", "packed.awaken"])?;
    let packed = String::from_utf8_lossy(&read(t.path("packed.awaken"))?).into_owned();
    ensure!(packed.contains(&compact(&script)), "the text changed: {packed}");
    t.same_bytes("typed.awaken", "packed.awaken")
}

/// Leaves the demo unpacked in `game`, and another project in `game.awaken`. Returns the bytes of both.
fn stage_replacement(t: &Trial) -> Result<[Vec<u8>; 2]> {
    let old = read(testdata("demo.awaken"))?;
    let new = read(t.corpus(PLATFORMER)?)?;
    _ = fs::remove_dir_all(t.path("game"));
    write(t.path("game.awaken"), &old)?;
    t.awaken(args!["unpack", "game.awaken"])?;
    write(t.path("game.awaken"), &new)?;
    Ok([old, new])
}

fn survives_kills(t: &Trial) -> Result<()> {
    stage_replacement(t)?;
    let started = Instant::now();
    t.awaken(args!["unpack", "game.awaken"])?;
    let whole_run = started.elapsed();
    let finished = contents(&t.path("game"))?;
    for kill in 0..KILLS {
        let either = stage_replacement(t)?;
        let mut unpack = Command::new(t.binary());
        let mut run = unpack.arg("unpack").arg(t.path("game.awaken")).stdout(Stdio::null()).spawn()?;
        std::thread::sleep(whole_run * kill / KILLS);
        run.kill()?;
        run.wait()?;

        let check = t.try_awaken(args!["check", "game.awaken", "--json"])?.json()?;
        if check["error"]["code"] != "half-written" {
            _ = fs::remove_file(t.path("seen.awaken"));
            t.awaken(args!["migrate", "game", "-o", "seen.awaken"])?;
            ensure!(either.contains(&read(t.path("seen.awaken"))?), "kill {kill} left a mix of both projects");
        }
        t.awaken(args!["unpack", "game.awaken"]).with_context(|| format!("after kill {kill}"))?;
        ensure!(contents(&t.path("game"))? == finished, "after kill {kill}, the next run left other files");
    }
    Ok(())
}

fn survives_full_disk(t: &Trial) -> Result<()> {
    let limited = |blocks: u32, command: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {command}");
        let said = t.unix_program("sh")?.arg("-c").arg(script).arg(t.binary()).capture()?.exited(2)?.stderr;
        ensure!(said.contains("free some space"), "it does not say what to do: {said}");
        Ok(())
    };
    stage_replacement(t)?;
    let before = contents(&t.path(""))?;
    for blocks in [0, 1, 8, 32, 128, 400] {
        limited(blocks, "unpack game.awaken")?;
        limited(blocks, "unpack game.awaken fresh")?;
        limited(blocks.min(8), "pack game other.awaken")?;
        ensure!(contents(&t.path(""))? == before && !t.path("fresh").exists(), "files changed at {blocks} blocks");
    }
    Ok(())
}
