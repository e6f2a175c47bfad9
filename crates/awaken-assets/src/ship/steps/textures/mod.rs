//! Textures in the smallest form that still looks the same.
//!
//! Invariant: a new file ships only after it was decoded and compared with the pixels that it stands for.

mod choose;
mod coverage;
mod difference;
mod drawing;
mod usage;
mod webp;

use std::collections::HashMap;

use awaken_core::internal::parallel;
use awaken_core::{Diagnostic, Error, JsonRef, Limits, Result, format_size};

use self::choose::{Encoded, Tolerance};
use self::coverage::Coverage;
use self::usage::Usage;
use super::change::{Change, Loss};
use super::game::Game;
use super::step::{Prepared, Step};
use crate::codec::{deflate, texture};
use crate::graph::ReferenceGraph;
use crate::image::{self, Image};
use crate::info::TextureInfo;
use crate::ship::codes;
use crate::{Asset, AssetId, Table, TextureData};

const LOSSLESS: u8 = 100;
/// A texture with more pixels is not simply taken by whichever thread is free.
const MAX_SMALL_PIXELS: u64 = 1024 * 1024;
/// How many pixels of larger textures are worked on at once.
const MAX_PIXELS_AT_ONCE: u64 = 2 * 4096 * 4096;
/// What a large texture takes while it is encoded.
const WORKING_BYTES_PER_PIXEL: u64 = 20;
/// A smaller texture that stays lossless for its use is not worth a note.
const MIN_NOTED_BYTES: usize = 100_000;
/// Nor is it worth a warning if scaling adds no more bytes than this.
const MAX_UNNOTED_GROWTH: usize = 4096;

/// Encodes each texture in the smallest form that is close enough to it. Start from `default()` and change a field.
///
/// Photographs become lossy WebP. Flat colour, palettes and pixel art stay lossless unless that is far larger, and
/// alpha is exact in every form. A texture keeps its pixels and its size if a shader of the game's own, or anything that
/// we do not know, may read it. Images of the user interface are not textures, and are left as they are.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompressTextures {
    /// The longest side that a texture may have, in pixels. A larger one is scaled down in the same shape.
    pub max_side: Option<u32>,
    /// From 1 to 100, which is lossless. The default is 80, and the scale is about that of libwebp.
    pub quality: u8,
    /// Whether to write only PNG, and so nothing lossy, for a player that cannot read WebP.
    pub png_only: bool,
}

impl Default for CompressTextures {
    fn default() -> CompressTextures {
        CompressTextures { max_side: None, quality: 80, png_only: false }
    }
}

impl Step for CompressTextures {
    fn name(&self) -> &'static str {
        "Compressing textures"
    }

    fn tables(&self) -> &[Table] {
        &[Table::Textures]
    }

    fn prepare<'a>(&'a self, game: &'a Game<'a>) -> Result<Prepared<'a>> {
        self.check()?;
        let graph = game.references();
        // A thread that waited for memory could be the one that holds it, so the large ones are done here, in batches.
        let batches = batches_of_large(game);
        let phase = game.context().phase("Compressing large textures", batches.iter().map(Vec::len).sum());
        let mut done = HashMap::new();
        for batch in &batches {
            done.extend(parallel::map(batch, |(asset, record)| {
                let change = self.compress(asset, *record, game, &graph);
                phase.advance();
                (asset.clone(), change)
            }));
        }
        Ok(Box::new(move |asset, record| match done.get(asset) {
            Some(change) => change.clone(),
            None => self.compress(asset, record, game, &graph),
        }))
    }
}

impl CompressTextures {
    fn check(&self) -> Result<()> {
        let refuse = |cause: String, remedy| Err(Error::new(awaken_core::codes::BAD_VALUE, cause).with_remedy(remedy));
        if !(1..=LOSSLESS).contains(&self.quality) {
            return refuse(format!("a texture quality of {} is out of range", self.quality), "choose 1 to 100");
        }
        if self.max_side == Some(0) {
            return refuse("no texture fits a side of 0".to_owned(), "allow at least one pixel");
        }
        Ok(())
    }

    fn compress(&self, asset: &AssetId, record: JsonRef<'_>, game: &Game, graph: &ReferenceGraph) -> Result<Change> {
        let info = TextureInfo::new(record);
        let (Some((width, height)), Some(stored)) = (info.size(), info.data()) else { return Ok(Change::default()) };
        let max_side = self.max_side.filter(|&max_side| width.max(height) > max_side);
        let not_scaled = |max_side: u32, reason: &str, remedy: &str| {
            let cause = format!("the texture stays {width} x {height}, past the side of {max_side}, because {reason}");
            Diagnostic::warning(codes::TEXTURE_KEPT, cause).with_remedy(remedy)
        };
        if let Some(format) = texture::device_format(record)? {
            let reason = format!("it is encoded as {format}");
            let warning = max_side.map(|side| not_scaled(side, &reason, "import a smaller one, or one in RGBA"));
            return Ok(Change { diagnostics: Vec::from_iter(warning), ..Change::default() });
        }
        if width.min(height) == 0 {
            return Ok(Change::default());
        }

        let usage = Usage::of(asset, record, game, graph);
        let mut image = decode(record, game.limits())?;
        let mut as_it_is = texture::image_file(record)?;
        if let (Some(max_side), Ok(usage)) = (max_side, &usage) {
            let mut scaled = image::downscale_with(width, height, &image.pixels, max_side, usage.averaging)?;
            if let Some(cutoff) = usage.cutoff {
                Coverage::of(&image).restore_in(&mut scaled, cutoff);
            }
            image = scaled;
            as_it_is = None;
        }
        let tolerance = match &usage {
            Ok(usage) if self.allows_loss() => Some(Tolerance { quality: self.quality, is_data: usage.is_data }),
            _ => None,
        };
        let Encoded { file, psnr } = choose::smallest(&image, as_it_is, self.png_only, tolerance, game.limits())?;

        let mut change = Change { loss: psnr.map(Loss::Psnr), ..Change::default() };
        if let Err(reason) = &usage {
            if let Some(side) = max_side {
                change.diagnostics.push(not_scaled(side, reason, "if it may be smaller, import a smaller one"));
            } else if self.allows_loss() && file.len() >= MIN_NOTED_BYTES {
                let cause =
                    format!("the texture stays lossless, at {}, because {reason}", format_size(file.len() as u64));
                change.diagnostics.push(Diagnostic::info(codes::TEXTURE_KEPT, cause));
            }
        }
        if file.len() > stored.len() + MAX_UNNOTED_GROWTH {
            let [old, new] = [stored, &file].map(|file| format_size(file.len() as u64));
            let cause = format!("scaling blurs the texture's flat colours, so it grows from {old} to {new}");
            let remedy =
                format!("allow a side of {}, or one that divides it, or import a smaller one", width.max(height));
            change.diagnostics.push(Diagnostic::warning(codes::TEXTURE_GROWS, cause).with_remedy(remedy));
        }
        if file != *stored {
            change.record = Some(texture::with_image_file(record, (image.width, image.height), file)?);
        }
        Ok(change)
    }

    fn allows_loss(&self) -> bool {
        self.quality < LOSSLESS && !self.png_only
    }
}

fn decode(record: JsonRef<'_>, limits: &Limits) -> Result<Image> {
    let TextureData { width, height, pixels, .. } = TextureData::decode(record, limits)?;
    let working_bytes = pixel_count(record).saturating_mul(WORKING_BYTES_PER_PIXEL);
    deflate::check_memory(usize::try_from(working_bytes).unwrap_or(usize::MAX))?;
    Ok(Image { width, height, pixels })
}

fn pixel_count(record: JsonRef<'_>) -> u64 {
    TextureInfo::new(record).size().map_or(0, |(width, height)| u64::from(width) * u64::from(height))
}

/// The large textures, in batches of at most [`MAX_PIXELS_AT_ONCE`] or else of one.
fn batches_of_large<'a>(game: &'a Game<'a>) -> Vec<Vec<(AssetId, JsonRef<'a>)>> {
    let mut batches: Vec<Vec<_>> = Vec::new();
    let mut in_batch = 0u64;
    for (id, record) in game.records(Table::Textures) {
        let pixels = pixel_count(record);
        if pixels <= MAX_SMALL_PIXELS || !Table::Textures.recognises(record) {
            continue;
        }
        let texture = (AssetId::new(Table::Textures, id), record);
        in_batch = in_batch.saturating_add(pixels);
        match batches.last_mut() {
            Some(batch) if in_batch <= MAX_PIXELS_AT_ONCE => batch.push(texture),
            _ => {
                batches.push(vec![texture]);
                in_batch = pixels;
            }
        }
    }
    batches
}
