//! The clips of `ship --optimize`, measured by a separate program, and the size of the knight.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::corpus::KNIGHT;
use super::suite::Suite;
use super::trial::Trial;
use crate::process::{Run, args};
use crate::workspace::file_name;

const FORMAT: &str = "small clips";
const MAX_KNIGHT_BYTES: u64 = 480_000;
/// The default of `--clip-error`, as a share.
const BOUND: f64 = 0.001;

/// What `pose-error.mjs` prints.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Measured {
    share: f64,
    clip: String,
    joint: String,
    clips: usize,
    keys_before: usize,
    keys_after: usize,
}

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    suite.check(FORMAT, "", "step, linear and cubic keys stay within the bound, and a looser one is noticed", |t| {
        t.oracle("poses-model.mjs", args!["keys.glb"])?;
        ship_plain(t, Path::new("keys.glb"))?;
        ensure!(optimize(t, BOUND, "997")?.clips == 3, "the model should have three clips");
        let loose = optimize(t, 0.02, "997")?;
        ensure!(loose.share > BOUND, "with twenty times the room, the error is still only {}", loose.share);
        Ok(())
    });

    let mut all: Vec<Measured> = Vec::new();
    let mut has_knight = false;
    for folder in ["gltf", "models"] {
        for model in suite.corpus_files(FORMAT, folder, &["gltf", "glb"]) {
            suite.check(FORMAT, "", &format!("the clips of {} stay within the bound", file_name(&model)), |t| {
                ship_plain(t, &model)?;
                // A prime, so that the times fall everywhere between keys. The knight has two minutes of clips.
                all.push(optimize(t, BOUND, if model.ends_with(KNIGHT) { "97" } else { "997" })?);
                has_knight |= model.ends_with(KNIGHT);
                if model.ends_with(KNIGHT) { check_knight(t, &model) } else { Ok(()) }
            });
        }
    }
    suite.check(FORMAT, "", "the corpus has the knight, and other models that move", |t| {
        t.corpus(KNIGHT)?;
        ensure!(has_knight, "the knight is missing");
        all.retain(|measured| measured.clips > 0);
        let sum = |count: fn(&Measured) -> usize| all.iter().map(count).sum::<usize>();
        let worst = all.iter().map(|measured| measured.share).fold(0.0, f64::max);
        let (clips, before, after) = (sum(|it| it.clips), sum(|it| it.keys_before), sum(|it| it.keys_after));
        println!(
            "{} models with {clips} clips keep {after} of {before} keys; the worst error is {:.3}%",
            all.len(),
            worst * 100.0
        );
        ensure!(clips >= 90 && after * 10 < before * 6, "expected at least 90 clips, and far fewer keys");
        Ok(())
    });
    Ok(())
}

fn ship_plain(t: &Trial, model: &Path) -> Result<()> {
    t.awaken(args!["convert", model, "model.awaken"])?;
    t.awaken(args!["ship", "model.awaken", "-o", "plain.json"]).map(drop)
}

/// Ships `small.json` within a bound, which must hold at `rate` times a second.
fn optimize(t: &Trial, bound: f64, rate: &str) -> Result<Measured> {
    let by_default = ["ship", "model.awaken", "-o", "small.json", "--optimize"];
    let setting = if bound == BOUND { None } else { Some(format!("--clip-error={}", bound * 100.0)) };
    t.command().args(by_default).args(setting).quietly()?;
    let printed = t.oracle("pose-error.mjs", args!["plain.json", "small.json", rate])?.stdout;
    let measured: Measured = serde_json::from_str(&printed)?;
    let Measured { share, clip, joint, .. } = &measured;
    ensure!(*share <= bound, "{joint} strays by {share} of the skeleton's size in {clip}");
    Ok(measured)
}

fn check_knight(t: &Trial, model: &Path) -> Result<()> {
    for threads in ["1", "5"] {
        let mut ship = t.command();
        ship.env("RAYON_NUM_THREADS", threads)
            .args(["ship", "model.awaken", "-o", "again.json", "--optimize"])
            .quietly()?;
        t.same_bytes("small.json", "again.json")?;
    }

    t.gltfpack()?.args(["-cc", "-o", "theirs.glb", "-i"]).arg(model).quietly()?;
    let gzipped = |name: &str| -> Result<u64> {
        t.program("gzip")?.args(["--no-name", name]).quietly()?;
        Ok(fs::metadata(t.path(format!("{name}.gz")))?.len())
    };
    let [plain, small, theirs] = [gzipped("plain.json")?, gzipped("small.json")?, gzipped("theirs.glb")?];
    println!("the knight, gzipped: {plain} bytes as JSON, {small} optimized, and {theirs} from gltfpack -cc");
    ensure!(small <= MAX_KNIGHT_BYTES, "it takes {small} bytes, past {MAX_KNIGHT_BYTES}");
    Ok(())
}
