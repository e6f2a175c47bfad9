//! Projects and loose scenes: upgrading, saving, shipping, and refusing bad input.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::corpus::PLATFORMER_UNUSED;
use super::suite::{Suite, files_with};
use super::trial::Trial;
use crate::process::args;
use crate::workspace::{file_name, read, read_text, testdata};

const KNIGHT_MAX_BYTES: usize = 4_400_000;

/// What testdata/README.md calls unused.
const DEMO_UNUSED: &str = "prefabs:Coin scripts:dice scripts:align meshes:pebble meshMaterials:pebble textures:sketch \
    materials:chalk clips:crouch rigClips:nod sounds:gong";

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let mut projects = files_with(&testdata("projects"), &["awaken"])?;
    projects.extend(suite.corpus_files("project", "projects", &["awaken"]));
    for file in &projects {
        check_project(suite, file)?;
    }
    for file in files_with(&testdata("scenes"), &["json"])? {
        let (name, version) = name_and_version(&file)?;
        suite.check("scene", &version, &format!("{name} migrates, and only once"), |t| migrates_scene(t, &file));
    }
    for file in files_with(&testdata("ship"), &["json"])? {
        let (name, version) = name_and_version(&file)?;
        suite.check("ship file", &version, &format!("{name} reads as the demo's assets"), |t| reads_ship(t, &file));
    }
    for expected in files_with(&testdata("bad"), &["err"])? {
        let input = expected.with_extension("");
        suite.check("bad input", "", &format!("{} is refused", file_name(&input)), |t| refuses(t, &input, &expected));
    }
    Ok(())
}

/// Splits `demo-v07.awaken` into `demo-v07` and `7`.
fn name_and_version(file: &Path) -> Result<(String, String)> {
    let name = file_name(&file.with_extension(""));
    let version = name.rsplit_once("-v").and_then(|(_, digits)| digits.parse::<u32>().ok());
    let version = version.with_context(|| format!("{name} does not end in its version, as in -v7"))?;
    Ok((name, version.to_string()))
}

fn check_project(suite: &mut Suite, file: &Path) -> Result<()> {
    let (name, version) = name_and_version(file)?;
    let mut check = |format, version, claim, body: &dyn Fn(&Trial, &Path) -> Result<()>| {
        suite.check(format, version, &format!("{name} {claim}"), |t| body(t, file));
    };
    if name.starts_with("unfamiliar") {
        check("project", &version, "saves with every span's bytes under the same key", &keeps_spans);
        return Ok(());
    }
    check("project", &version, "upgrades to the same game, and only once", &upgrades);
    match version.as_str() {
        "3" => check("project", "3", "upgrades and goes back to FRGE 3", &returns_to_version_3),
        "13" if name.starts_with("knight") => check("project", "13", "shrinks to 4.4 MB", &shrinks),
        "15" => {
            let unused = if name.starts_with("demo") { DEMO_UNUSED } else { PLATFORMER_UNUSED };
            check("project", "15", "comes back byte for byte", &|t, file| t.saves_unchanged(file));
            check("project", "15", "is not written as FRGE 3 unasked", &refuses_lossy_downgrade);
            check("ship file", "1", "ships all that is used and nothing else", &|t, file| ships(t, file, unused));
            check("ship file", "1", "ships with only an open scene", &ships_open_scene);
        }
        _ => {}
    }
    Ok(())
}

fn expect_header(t: &Trial, file: &str, magic: &str, version: u32) -> Result<()> {
    let header = [magic.as_bytes(), &version.to_le_bytes()].concat();
    ensure!(read(t.path(file))?.starts_with(&header), "{file} is not {magic} version {version}");
    Ok(())
}

fn upgrades(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["migrate", file, "-o", "once.awaken"])?;
    expect_header(t, "once.awaken", "AWKN", 15)?;
    t.same_project(file, "once.awaken")?;
    t.saves_unchanged("once.awaken")
}

fn shrinks(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["migrate", file, "-o", "new.awaken"])?;
    let size = read(t.path("new.awaken"))?.len();
    ensure!(size <= KNIGHT_MAX_BYTES, "it has {size} bytes");
    Ok(())
}

fn returns_to_version_3(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["migrate", file, "-o", "new.awaken"])?;
    t.awaken(args!["migrate", "new.awaken", "--to", "3", "-o", "old.awaken"])?;
    expect_header(t, "old.awaken", "FRGE", 3)?;
    t.same_project(file, "old.awaken")
}

fn refuses_lossy_downgrade(t: &Trial, file: &Path) -> Result<()> {
    let said = t.try_awaken(args!["migrate", file, "--to", "3", "-o", "old.awaken"])?.exited(2)?.stderr;
    for lost in ["uiImages", "computeShaders", "simulations"] {
        ensure!(said.contains(lost), "the refusal does not name {lost}: {said}");
    }
    ensure!(!t.path("old.awaken").exists(), "it wrote the file all the same");
    t.awaken(args!["migrate", file, "--to", "3", "--lossy", "-o", "old.awaken"])?;
    expect_header(t, "old.awaken", "FRGE", 3)?;
    t.reference(args!["open", "old.awaken"]).map(drop)
}

fn keeps_spans(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["migrate", file, "-o", "saved.awaken"])?;
    t.oracle("project-spans.mjs", args![file, "saved.awaken"])?;
    t.saves_unchanged("saved.awaken")
}

/// Ships a project, has the oracle check the result, and returns what is not in it.
fn left_out(t: &Trial, file: &Path) -> Result<BTreeSet<String>> {
    t.awaken(args!["ship", file, "-o", "game.json"])?;
    Ok(t.oracle("project-ship.mjs", args![file, "game.json"])?.stdout.lines().map(str::to_owned).collect())
}

fn ships(t: &Trial, file: &Path, unused: &str) -> Result<()> {
    let found = left_out(t, file)?;
    let unused = unused.split_whitespace().map(str::to_owned).collect();
    let absent: Vec<_> = found.difference(&unused).collect();
    let extra: Vec<_> = unused.difference(&found).collect();
    ensure!(found == unused, "used but left out: {absent:?}; unused but shipped: {extra:?}");
    Ok(())
}

fn ships_open_scene(t: &Trial, file: &Path) -> Result<()> {
    t.oracle("project-open-scene.mjs", args![file, "open.awaken"])?;
    let absent = left_out(t, Path::new("open.awaken"))?;
    ensure!(!absent.contains("meshes:coin"), "the open scene's coin mesh was left out");
    Ok(())
}

/// Shipping what was read gives the demo's own records again.
fn reads_ship(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["convert", file, "read.awaken"])?;
    t.awaken(args!["ship", "read.awaken", "-o", "game.json"])?;
    t.oracle("project-ship.mjs", args![testdata("demo.awaken"), "game.json"]).map(drop)
}

fn migrates_scene(t: &Trial, file: &Path) -> Result<()> {
    t.awaken(args!["migrate", file, "-o", "once.json"])?;
    // The reference codec gives up on components that are not objects.
    if !file_name(file).starts_with("wrong-shapes") {
        t.oracle("project-scene.mjs", args![file, "once.json"])?;
    }
    t.saves_unchanged("once.json")
}

fn refuses(t: &Trial, input: &Path, expected: &Path) -> Result<()> {
    let report = t.try_awaken(args!["migrate", input, "-o", "out", "--json"])?.exited(2)?.json()?;
    let error = &report["error"];
    let expected = read_text(expected)?;
    let text = |key: &str| error[key].as_str().with_context(|| format!("the error has no {key}: {report}"));
    let mut lines = expected.lines();
    ensure!(lines.next() == Some(text("code")?), "another code was expected: {error}");
    for words in lines {
        ensure!(text("message")?.contains(words), "the message does not say \"{words}\": {error}");
    }
    ensure!(text("file")?.ends_with(&file_name(input)), "the error does not name the file: {error}");
    ensure!(!t.path("out").exists(), "it wrote the output all the same");
    Ok(())
}
