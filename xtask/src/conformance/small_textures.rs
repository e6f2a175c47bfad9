//! The textures of `ship --optimize`, against glTF-Transform's size and libwebp's decoder.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::corpus::{KNIGHT, PLATFORMER};
use super::suite::Suite;
use super::trial::Trial;
use crate::process::args;

const FORMAT: &str = "small textures";
const MAX_SIZE_RATIO: f64 = 1.3;
/// The size must not come from a worse picture: no texture may be more decibels below the peer's.
const MAX_PSNR_DEFICIT: f64 = 1.0;

/// A shipped texture, as libwebp reads it.
#[derive(Debug, Deserialize)]
struct Decoded {
    id: String,
    /// `PNG`, or the first chunk of a WebP file.
    form: String,
    /// `None` if it is exact.
    psnr: Option<f64>,
}

pub(super) fn check(suite: &mut Suite) -> Result<()> {
    suite.check(FORMAT, "", "a model with photographs is at most 1.3 times glTF-Transform's WebP", photographs);
    suite.check(FORMAT, "", "libwebp decodes each form and odd size as we do, with exact alpha", odd_images);
    suite.check(FORMAT, "", "the palettes of the knight and the platformer stay exact", |t| {
        t.awaken(args!["convert", t.corpus(KNIGHT)?, "knight.awaken"])?;
        for project in [t.path("knight.awaken"), t.corpus(PLATFORMER)?] {
            let textures = optimize(t, &project)?;
            ensure!(!textures.is_empty() && textures.iter().all(|found| found.psnr.is_none()), "{textures:?}");
        }
        Ok(())
    });
    Ok(())
}

fn photographs(t: &Trial) -> Result<()> {
    let made = t.oracle("textures-make.mjs", args!["photos", "model.glb", "peer.glb", t.corpus("")?])?;
    let of_peer: BTreeMap<String, f64> = serde_json::from_value(made.json()?)?;
    t.awaken(args!["convert", "model.glb", "model.awaken"])?;
    let textures = optimize(t, &t.path("model.awaken"))?;
    ensure!(textures.len() == of_peer.len(), "{textures:?}");
    for Decoded { id, psnr, .. } in textures {
        // An id is the image's name and a hash.
        let theirs = id.rsplit_once('-').and_then(|(name, _)| of_peer.get(name)).context("the peer lacks a texture")?;
        ensure!(psnr.is_none_or(|ours| ours >= theirs - MAX_PSNR_DEFICIT), "{id} has {psnr:?} dB, the peer's {theirs}");
    }
    t.awaken(args!["ship", "model.awaken", "--optimize", "-o", "game.awks"])?;
    let sizes = t.oracle("brotli-size.mjs", args!["model.glb", "game.awks", "peer.glb"])?.json()?;
    let [model, ours, theirs]: [f64; 3] = serde_json::from_value(sizes)?;
    let ratio = ours / theirs;
    println!("{FORMAT}: with brotli, the model is {model} bytes, ours {ours}, glTF-Transform's {theirs}: {ratio:.2}");
    ensure!(ratio <= MAX_SIZE_RATIO, "ours is {ratio:.2} times as large");
    Ok(())
}

fn odd_images(t: &Trial) -> Result<()> {
    t.oracle("textures-make.mjs", args!["odd", "model.glb"])?;
    t.awaken(args!["convert", "model.glb", "model.awaken"])?;
    let textures = optimize(t, &t.path("model.awaken"))?;
    for (name, form) in
        [("photo-131", "VP8"), ("patch", "VP8"), ("cutout", "VP8X"), ("glass", "VP8X"), ("sprite", "VP8L")]
    {
        let has_form = textures.iter().any(|found| found.id.starts_with(name) && found.form == form);
        ensure!(has_form, "{name} is not {form}: {textures:?}");
    }
    Ok(())
}

/// Ships a project optimized, and has libwebp read the result.
fn optimize(t: &Trial, project: &Path) -> Result<Vec<Decoded>> {
    t.awaken(args!["ship", project, "-o", "source.json"])?;
    t.awaken(args!["ship", project, "--optimize", "-o", "shipped.json"])?;
    t.awaken(args!["validate", "shipped.json"])?;
    let recovered = project.with_extension("again.awaken");
    let recovered = t.path(recovered.file_name().unwrap_or_default());
    t.awaken(args!["convert", "shipped.json", recovered])?;
    t.awaken(args!["ship", recovered, "-o", "again.json"])?;
    let found = t.oracle("textures-decode.mjs", args!["shipped.json", "again.json", "source.json"])?.json()?;
    Ok(serde_json::from_value(found)?)
}
