//! Games look the same after `ship --optimize`, as the example `render` draws them.
//!
//! The pictures stay in `target/pictures/`, with their figures in `psnr.txt`, for a person to look at.

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, thread};

use anyhow::{Result, anyhow, ensure};
use awaken_assets::core::{Color, Limits};
use awaken_assets::image;
use awaken_assets::records::Material;
use awaken_assets::{ProjectBundle, TextureData, encode_project};

use super::corpus::{KNIGHT, PLATFORMER};
use super::suite::Suite;
use super::trial::Trial;
use crate::cargo::example_binary;
use crate::process::{Run, args};
use crate::workspace::{read, root, target, write};

/// In decibels, over the red, green and blue of the pixels that a model covers in either picture.
const MIN_PSNR: f64 = 38.0;
/// The same for a close view of a clip. Within the bound on clips, the outline of a sword or helmet can move by a pixel.
const MIN_PSNR_IN_CLIP: f64 = 30.0;
/// The share of a picture that models must cover, and that the sky must.
const MIN_COVERAGE: f64 = 0.05;

struct Case {
    name: &'static str,
    /// Writes `game.awaken`.
    make: fn(&Trial) -> Result<()>,
    /// What `render` is given after its files: nothing, a time, or a time and a clip.
    shots: &'static [&'static [&'static str]],
    /// Settings of `--optimize` that must spoil the last shot.
    spoiled_by: Option<&'static str>,
}

const CASES: [Case; 4] = [
    Case { name: "demo", make: demo_on_rock, shots: &[&["0.4"]], spoiled_by: Some("--max-texture=128") },
    Case {
        name: "knight",
        make: knight,
        shots: &[
            &[],
            &["0.25", "Knight/Walking_A"],
            &["0.47", "Knight/Jump_Full_Long"],
            // The sword points at the camera, far from its joint.
            &["0.688", "Knight/1H_Melee_Attack_Stab"],
        ],
        spoiled_by: Some("--clip-error=0.5"),
    },
    Case { name: "platformer", make: platformer, shots: &[&["0.3"]], spoiled_by: None },
    Case { name: "armchair", make: armchair, shots: &[&[]], spoiled_by: None },
];

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    let folder = target().join("pictures");
    fs::create_dir_all(&folder)?;
    let mut studio = Studio { render: example_binary("awaken-assets", "render")?, folder, figures: String::new() };
    for case in &CASES {
        let spoiled = case.spoiled_by.map(|flag| format!(", and not with {flag}")).unwrap_or_default();
        let claim = format!("the optimized {} is drawn the same{spoiled}", case.name);
        suite.check("pictures", "", &claim, |t| looks_the_same(t, case, &mut studio));
    }
    write(studio.folder.join("psnr.txt"), studio.figures)
}

fn looks_the_same(t: &Trial, case: &Case, studio: &mut Studio) -> Result<()> {
    (case.make)(t)?;
    run(t, "ship game.awaken -o before.fg")?;
    run(t, "ship game.awaken -o after.fg --optimize")?;
    let [before, after] = [read(t.path("before.fg"))?.len(), read(t.path("after.fg"))?.len()];
    ensure!(after < before, "optimizing made {after} bytes of {before}");

    let mut versions = vec!["before", "after"];
    for (index, shot) in case.shots.iter().enumerate() {
        if let Some(flag) = case.spoiled_by.filter(|_| index + 1 == case.shots.len()) {
            run(t, &format!("ship game.awaken -o spoiled.fg --optimize {flag}"))?;
            versions.push("spoiled");
        }
        let floor = if let [_time, _clip] = shot { MIN_PSNR_IN_CLIP } else { MIN_PSNR };
        let name = format!("{}-{index}", case.name);
        let pictures = studio.draw(t, &name, &versions, shot)?;
        for (version, picture) in versions.iter().zip(&pictures).skip(1) {
            let Likeness { psnr, coverage } = compare(&pictures[0], picture);
            writeln!(studio.figures, "{name}-{version} {shot:?}: {psnr:.1} dB over {:.0}%", coverage * 100.0)?;
            let is_framed = (MIN_COVERAGE..=1.0 - MIN_COVERAGE).contains(&coverage);
            ensure!(is_framed, "models cover {coverage:.3} of {name}-{version}.png");
            ensure!((psnr >= floor) == (*version == "after"), "{name}-{version}.png has {psnr:.1} dB against {floor}");
        }
    }
    Ok(())
}

/// Where pictures are made and kept.
struct Studio {
    render: PathBuf,
    folder: PathBuf,
    figures: String,
}

impl Studio {
    /// The pixels of one shot of each `VERSION.fg`, drawn side by side.
    fn draw(&self, t: &Trial, name: &str, versions: &[&str], shot: &[&str]) -> Result<Vec<Vec<u8>>> {
        thread::scope(|scope| {
            let start = |version| {
                let game = t.path(format!("{version}.fg"));
                scope.spawn(move || self.draw_one(&game, &self.folder.join(format!("{name}-{version}.png")), shot))
            };
            let jobs: Vec<_> = versions.iter().map(start).collect();
            jobs.into_iter().map(|job| job.join().map_err(|_| anyhow!("drawing panicked"))?).collect()
        })
    }

    fn draw_one(&self, game: &Path, picture: &Path, shot: &[&str]) -> Result<Vec<u8>> {
        let drawn = Command::new(&self.render).args([game, picture]).args(shot).capture()?.exited(0)?;
        ensure!(drawn.stderr.is_empty(), "{}", drawn.stderr);
        Ok(image::decode(&read(picture)?, &Limits::default())?.pixels)
    }
}

struct Likeness {
    psnr: f64,
    /// The share of the pixels that it is measured over.
    coverage: f64,
}

fn compare(before: &[u8], after: &[u8]) -> Likeness {
    // That of `render`. If it changes there, everything counts as covered, which fails.
    let sky = Color::new(0.35, 0.55, 0.85, 1.0).to_srgb8();
    let (before, after) = (before.as_chunks::<4>().0, after.as_chunks::<4>().0);
    let mut covered = 0.0;
    let mut squares = 0.0;
    for (a, b) in before.iter().zip(after) {
        if *a != sky || *b != sky {
            covered += 1.0;
            squares += (0..3).map(|channel| f64::from(a[channel].abs_diff(b[channel])).powi(2)).sum::<f64>();
        }
    }
    let psnr = 10.0 * (255.0 * 255.0 * 3.0 * covered / squares).log10();
    Likeness { psnr, coverage: covered / before.len() as f64 }
}

/// The demo above a ground with textures like photographs, which it has none of.
fn demo_on_rock(t: &Trial) -> Result<()> {
    let mut project = ProjectBundle::open(root().join("testdata/demo.awaken"))?;
    let color = |x, y| [0.55, 0.45, 0.35].map(|base| base + 0.12 * height(x, y) + 0.1 * base * height(y, x));
    let normal = |x, y| {
        let slope = [height(x, y) - height(x + 1.0, y), height(x, y + 1.0) - height(x, y), 1.0];
        let length = slope.iter().map(|part| part * part).sum::<f64>().sqrt();
        slope.map(|part| 0.5 + 0.5 * part / length)
    };
    project.insert("rock-color", &texture("albedo", color))?;
    project.insert("rock-normal", &texture("normal", normal))?;
    let rock = Material { albedo: "rock-color".into(), normal: "rock-normal".into(), ..Material::default() };
    project.insert("rock", &rock)?;
    write(t.path("game.awaken"), encode_project(&project)?)?;
    t.awaken(args!["place", "game.awaken", "--scene", "Level 1", "--name", "Ground", "--at=0,0,0", "--scale=12"])?;
    run(t, r#"set game.awaken Ground MeshRenderer={"mesh":"plane","material":"rock"}"#)
}

/// Waves of six sizes, each turned and bent by the one before.
fn height(mut x: f64, mut y: f64) -> f64 {
    let mut sum = 0.0_f64;
    for octave in 0..6 {
        sum += 0.65_f64.powi(octave) * (x / 20.0 + sum).sin() * (y / 20.0).cos();
        (x, y) = (1.6 * x + 0.9 * y, 1.6 * y - 0.9 * x);
    }
    sum
}

fn texture(role: &str, rgb_at: impl Fn(f64, f64) -> [f64; 3]) -> TextureData {
    const SIDE: u32 = 256;
    let mut pixels = Vec::new();
    for index in 0..SIDE * SIDE {
        pixels.extend(rgb_at((index % SIDE).into(), (index / SIDE).into()).map(|value| (value * 255.0).round() as u8));
        pixels.push(u8::MAX);
    }
    TextureData { width: SIDE, height: SIDE, role: role.into(), format: None, pixels }
}

fn knight(t: &Trial) -> Result<()> {
    model(t, KNIGHT, "Knight", "--at=1.9,1.6,2.7 --rotate=-5,35,0")
}

/// Its colours and normals are JPEG photographs.
fn armchair(t: &Trial) -> Result<()> {
    model(t, "bg2/models/armchair 3.bg2", "armchair 3", "--at=0.6,0.8,0.85 --rotate=-24,35,0")
}

/// A model gets a camera, since the view that `render` chooses follows the bounds, and would move with them.
fn model(t: &Trial, file: &str, scene: &str, eye: &str) -> Result<()> {
    t.awaken(args!["convert", t.corpus(file)?, "game.awaken"])?;
    t.command().args(["place", "game.awaken", "--scene", scene, "--name", "Eye"]).args(eye.split(' ')).quietly()?;
    run(t, "set game.awaken Eye Camera={}")
}

fn platformer(t: &Trial) -> Result<()> {
    write(t.path("game.awaken"), read(t.corpus(PLATFORMER)?)?)
}

fn run(t: &Trial, words: &str) -> Result<()> {
    t.command().args(words.split(' ')).quietly()
}
