//! Validation, dependencies, edits and ship files.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::corpus::{PLATFORMER, PLATFORMER_UNUSED};
use super::json::strings;
use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;
use crate::workspace::file_name;

type Body = fn(&Trial, &Path) -> Result<()>;

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    for file in suite.corpus_files("project", "projects", &["awaken"]) {
        let name = file_name(&file);
        suite.check("validation", "", &format!("{name} has no error"), |t| t.awaken(args!["validate", file]).map(drop));
        suite.check("ship file", "1", &format!("{name} ships alike as JSON and .fg"), |t| forms_agree(t, &file));
        suite.check("edits", "", &format!("{name} ships the same bytes after prune"), |t| prunes(t, &file));
    }
    let of_platformer: [(&str, &str, &str, Body); 4] = [
        ("ship file", "1", "Node runs the platformer's compiled scripts", runs_scripts),
        ("ship file", "1", "the platformer's WebP textures have the pixels of its PNGs", webp_is_lossless),
        ("edits", "", "deps --unused lists what the platformer does not use", lists_unused),
        ("edits", "", "renaming any asset of the platformer leaves nothing missing", renames_each),
    ];
    for (format, version, claim, body) in of_platformer {
        suite.check(format, version, claim, |t| body(t, &t.corpus(PLATFORMER)?));
    }
    Ok(())
}

fn forms_agree(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["ship", file, "-o", "game.json"])?;
    t.awaken(args!["ship", file, "-o", "game.fg"])?;
    t.awaken(args!["validate", "game.json", "game.fg"])?;
    t.oracle("tools-forms.mjs", args!["game.json", "game.fg"]).map(drop)
}

fn prunes(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["ship", file, "-o", "before.json"])?;
    t.awaken(args!["prune", file, "-o", "pruned.awaken"])?;
    t.awaken(args!["ship", "pruned.awaken", "-o", "after.json"])?;
    t.awaken(args!["validate", "pruned.awaken"])?;
    t.same_bytes("before.json", "after.json")
}

fn runs_scripts(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["ship", file, "--strict", "-o", "game.json"])?;
    t.oracle("tools-scripts.mjs", args!["game.json"]).map(drop)
}

/// Each ship file becomes a project again, and the reference codec compares their pixels.
fn webp_is_lossless(t: &Trial, file: &Path) -> Result<()> {
    for format in ["png", "webp"] {
        t.awaken(args!["ship", file, "--keep", "textures:*", "--textures", format, "-o", format!("{format}.fg")])?;
        t.awaken(args!["convert", format!("{format}.fg"), format!("{format}.awaken")])?;
    }
    ensure!(t.same_bytes("png.fg", "webp.fg").is_err(), "--textures changed nothing");
    t.same_project("png.awaken", "webp.awaken")
}

fn lists_unused(t: &Trial, file: &Path) -> Result<()> {
    let listed = t.awaken(args!["deps", file, "--unused"])?.stdout;
    let listed: BTreeSet<&str> = listed.lines().collect();
    let expected = PLATFORMER_UNUSED.split(' ').filter(|asset| !asset.starts_with("meshMaterials:")).collect();
    ensure!(listed == expected, "the lists differ in {:?}", listed.symmetric_difference(&expected));
    Ok(())
}

fn renames_each(t: &Trial, file: &Path) -> Result<()> {
    let all = t.awaken(args!["deps", file, "--json"])?.json()?;
    let assets = &strings(&all, "used")? | &strings(&all, "unused")?;
    ensure!(!assets.is_empty(), "deps lists no asset");
    for asset in assets {
        t.awaken(args!["rename", file, asset, "renamed", "-o", "renamed.awaken"])?;
        let after = t.awaken(args!["deps", "renamed.awaken", "--missing", "--json"])?.json()?;
        let remains = strings(&after, "used")?.contains(asset) || strings(&after, "unused")?.contains(asset);
        ensure!(!remains && strings(&after, "missing")?.is_empty(), "after renaming {asset}: {after}");
    }
    Ok(())
}
