//! Levels that are built with the command alone, and what the example `render` draws of them.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use awaken_assets::core::Limits;
use awaken_assets::image::{self, Image};
use serde_json::{Value, json};

use super::corpus::{KNIGHT, PLATFORMER};
use super::suite::Suite;
use super::trial::Trial;
use crate::cargo::example_binary;
use crate::process::{Run, args};
use crate::workspace::{read, read_text, root, write};

const PIECES: usize = 30;
const MODELS: [&str; 5] = ["platform", "platform-medium", "brick", "block-coin", "platform-falling"];
/// The page whose first `sh` block after this heading builds a level.
const WALKTHROUGH: (&str, &str) = ("docs/editing.md", "## A level from start to end");

type Body = fn(&Trial, &Path) -> Result<()>;

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let render = example_binary("awaken-assets", "render")?;
    let checks: [(&str, Body); 4] = [
        ("render draws the platformer", draws_platformer),
        ("render draws the knight in mid-walk with his helmet on", draws_knight),
        ("a level of 30 of the corpus's models is built, shipped and drawn", builds_level),
        ("the manual's level is built, shipped and drawn", follows_manual),
    ];
    for (claim, body) in checks {
        suite.check("levels", "", claim, |t| body(t, &render));
    }
    Ok(())
}

fn draws_platformer(t: &Trial, render: &Path) -> Result<()> {
    t.awaken(args!["ship", t.corpus(PLATFORMER)?, "-o", "game.fg"])?;
    let picture = draw(t, render, &[])?;
    let is_gold = |pixel: &&[u8; 4]| matches!(pixel, [200..=255, 120..=220, 0..=120, _]);
    let gold = pixels(&picture).iter().filter(is_gold).count();
    ensure!(gold > 2000, "only {gold} pixels have the colour that the texture gives the platforms");
    Ok(())
}

fn draws_knight(t: &Trial, render: &Path) -> Result<()> {
    const WALKING: [&str; 2] = ["0.25", "Knight/Walking_A"];
    t.awaken(args!["convert", t.corpus(KNIGHT)?, "game.awaken"])?;
    run(t, "place game.awaken --scene Knight --name Eye --at 4,1.2,0 --rotate 0,90,0")?;
    run(t, "set game.awaken Eye Camera={}")?;
    run(t, "ship game.awaken -o game.fg")?;
    let at_rest = draw(t, render, &[])?;
    let walking = draw(t, render, &WALKING)?;
    run(t, "delete game.awaken Knight_Helmet")?;
    run(t, "ship game.awaken -o game.fg")?;
    let bareheaded = draw(t, render, &WALKING)?;

    let knight = rows_that_differ(&walking, &sky_of(&walking));
    let (top, bottom) = knight.first().zip(knight.last()).context("the picture is empty")?;
    let share = |row: &usize| (*row as f64 - *top as f64) / (bottom - top) as f64;
    let helmet = rows_that_differ(&walking, &bareheaded);
    let (from, to) = helmet.first().map(share).zip(helmet.last().map(share)).context("no helmet is drawn")?;
    ensure!(from == 0.0 && (0.3..0.6).contains(&to), "the helmet spans {from} to {to} of his height, from the top");
    let stride = rows_that_differ(&walking, &at_rest);
    ensure!(stride.last().is_some_and(|row| share(row) > 0.95), "his feet are at rest");
    Ok(())
}

fn builds_level(t: &Trial, render: &Path) -> Result<()> {
    let piece = |index: usize| {
        let at = [index % 6 * 4, 0, index / 6 * 4];
        json!({"prefab": MODELS[index % MODELS.len()], "at": at, "rotate": [0, index % 4 * 90, 0]})
    };
    write(t.path("pieces.json"), Value::from_iter((0..PIECES).map(piece)).to_string())?;
    run(t, "new game.awaken")?;
    t.awaken(args!["import", "game.awaken", t.corpus("models/platformer/models")?])?;
    run(t, "place game.awaken --scene Yard --new-scene --from pieces.json")?;
    run(t, r#"set game.awaken ** --scene Yard --component MeshRenderer Collider={"shapes":[{"shape":"box"}]}"#)?;
    run(t, "place game.awaken --scene Yard --name Sun --rotate -50,30,0")?;
    run(t, r#"set game.awaken Sun Light={"type":"directional","intensity":3}"#)?;
    run(t, "set game.awaken --settings entry=Yard")?;
    run(t, "ship game.awaken -o game.fg --strict")?;
    check_level(t, render)
}

fn follows_manual(t: &Trial, render: &Path) -> Result<()> {
    let (page, heading) = WALKTHROUGH;
    let text = read_text(root().join(page))?;
    let block = text.split_once(heading).and_then(|(_, rest)| rest.split_once("```sh\n")?.1.split_once("```"));
    let (script, _) = block.with_context(|| format!("{page} has no script under {heading}"))?;
    fs::copy(root().join("testdata/demo.awaken"), t.path("game.awaken"))?;
    let script = format!("set -e; awaken() {{ \"$AWAKEN\" \"$@\"; }}\n{script}");
    t.unix_program("sh")?.env("AWAKEN", t.binary()).args(["-c", &script]).quietly()?;
    check_level(t, render)
}

/// Requires that the first scene of `game.fg` has a light, and pieces that are solid, apart and drawn.
fn check_level(t: &Trial, render: &Path) -> Result<()> {
    let with = |component: &str| -> Result<Vec<Value>> {
        let found =
            t.awaken(args!["find", "game.fg", "--scene", "Yard", "--component", component, "--json"])?.json()?;
        Ok(found["entities"].as_array().context("find lists no entities")?.clone())
    };
    ensure!(!with("Light")?.is_empty(), "it has no light");
    let mut places: Vec<String> = with("Collider")?.iter().map(|piece| piece["bounds"].to_string()).collect();
    places.sort();
    places.dedup();
    ensure!(places.len() >= PIECES, "its colliders are in {} places", places.len());

    let picture = draw(t, render, &[])?;
    let sky = pixels(&picture)[0];
    let covered = pixels(&picture).iter().filter(|pixel| **pixel != sky).count();
    ensure!(covered * 50 > pixels(&picture).len(), "it covers only {covered} pixels");
    Ok(())
}

fn run(t: &Trial, words: &str) -> Result<()> {
    Command::new(t.binary()).current_dir(t.path("")).args(words.split(' ')).quietly()
}

/// The picture of `game.fg`, for which nothing may be missing.
fn draw(t: &Trial, render: &Path, time_and_clip: &[&str]) -> Result<Image> {
    let mut command = Command::new(render);
    let drawn =
        command.current_dir(t.path("")).args(["game.fg", "game.png"]).args(time_and_clip).capture()?.exited(0)?;
    ensure!(drawn.stderr.is_empty(), "{}", drawn.stderr);
    Ok(image::decode(&read(t.path("game.png"))?, &Limits::default())?)
}

fn pixels(picture: &Image) -> &[[u8; 4]] {
    picture.pixels.as_chunks().0
}

/// The same picture with only the colour of its first corner.
fn sky_of(picture: &Image) -> Image {
    Image { pixels: pixels(picture)[0].repeat(pixels(picture).len()), ..*picture }
}

fn rows_that_differ(a: &Image, b: &Image) -> Vec<usize> {
    let rows = pixels(a).chunks(a.width as usize).zip(pixels(b).chunks(a.width as usize));
    rows.enumerate().filter(|(_, (a, b))| a != b).map(|(row, _)| row).collect()
}
