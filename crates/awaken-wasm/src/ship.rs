//! Shipping a game.

use std::io::Write;

use awaken_assets::ship::steps::Optimize;
use awaken_assets::ship::{self, Savings, ShipFormat, TextureFormat};
use awaken_assets::{AssetId, Pattern};
use awaken_toolkit::AssetSize;
use awaken_toolkit::core::Outcome;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::json_text::{Failure, Result, read, reply};
use crate::project::Project;
use crate::sink::Sink;

/// What ships, and in which form. The options are the flags of `awaken ship`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS), ts(optional_fields))]
pub struct ShipOptions {
    /// The form of the file. By default it is `json`.
    format: Option<FileForm>,
    /// The scene that the game starts with, in place of the project's choice.
    entry: Option<String>,
    /// Leave out every other scene.
    entry_only: Option<bool>,
    /// Ship these assets although nothing reaches them, as in `sounds:voice-*`.
    keep: Option<Vec<String>>,
    /// Leave these assets out, whatever reaches them.
    exclude: Option<Vec<String>>,
    /// The format of textures. By default it is PNG, or with `optimize` the smaller.
    textures: Option<ImageForm>,
    /// Ship meshes as 32-bit floats instead of quantized.
    float_meshes: Option<bool>,
    /// Make the game small: reduce clips, compress textures, weld meshes, merge equal assets and minify scripts.
    optimize: Option<bool>,
    /// With `optimize`: how far a point near a joint may stray, in percent of the skeleton's size. By default 0.1.
    clip_error: Option<f64>,
    /// With `optimize`: scale down each texture that has a longer side.
    max_texture: Option<u32>,
    /// With `optimize`: the quality of lossy textures, from 1 to 100, which is lossless. By default 80.
    texture_quality: Option<u8>,
    /// Leave out the source of each compiled script.
    strip_sources: Option<bool>,
    /// Ship although a reference leads to nothing that ships.
    allow_missing: Option<bool>,
    /// Decode all binary data, and fail on any warning.
    strict: Option<bool>,
}

/// `json` for `scene.awaken.json`, `awks` for the binary container, and `fg` for that gzipped.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
enum FileForm {
    Json,
    Awks,
    Fg,
}

/// An image format of a ship file.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
enum ImageForm {
    Png,
    Webp,
}

/// What is in a ship file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
pub struct ShipSummary {
    /// Its assets, the largest first.
    assets: Vec<AssetSize>,
    /// The project's assets that are not in it.
    left_out: Vec<AssetId>,
    /// What `optimize` and `stripSources` gained and cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    savings: Option<Savings>,
}

#[wasm_bindgen]
impl Project {
    /// Writes the ship file to `out`.
    #[wasm_bindgen(unchecked_return_type = "JsonText<Reply<T.ShipSummary>>")]
    pub fn ship(
        &self,
        #[wasm_bindgen(unchecked_param_type = "JsonText<T.ShipOptions>")] options: &str,
        #[wasm_bindgen(unchecked_param_type = "Sink")] out: &Sink,
    ) -> Result<String> {
        let given: ShipOptions = read(options)?;
        let format = match given.format {
            None | Some(FileForm::Json) => ShipFormat::Json,
            Some(FileForm::Awks) => ShipFormat::Container,
            Some(FileForm::Fg) => ShipFormat::Gzip,
        };
        let is_small_fg = format == ShipFormat::Gzip && given.optimize == Some(true);
        let mut exported = ship::export(&self.bundle, &given.into_options()?, &self.context).in_file(&self.name);
        exported.diagnostics.splice(..0, self.warnings.iter().cloned());
        let shipped = match exported.value {
            Ok(shipped) => shipped,
            Err(error) => return Err(Failure::new(error.in_file(&self.name), exported.diagnostics)),
        };
        let mut out = out.buffered();
        let file = &shipped.file;
        let written =
            if is_small_fg { file.write_small_fg(&mut out).map(drop) } else { file.write_to(format, &mut out) };
        self.named(written.and_then(|()| Ok(out.flush()?)))?;
        let (assets, savings) = (AssetSize::all(&shipped.file), shipped.savings(format));
        reply(Outcome::new(ShipSummary { assets, savings, left_out: shipped.left_out }, exported.diagnostics))
    }
}

impl ShipOptions {
    fn into_options(self) -> Result<ship::ShipOptions> {
        let mut options = ship::ShipOptions::default();
        let textures = self.textures.map(|format| match format {
            ImageForm::Png => TextureFormat::Png,
            ImageForm::Webp => TextureFormat::WebP,
        });
        options.set_output(textures, self.optimization()?, self.strip_sources == Some(true));
        options.entry = self.entry;
        options.entry_only = self.entry_only == Some(true);
        options.keep = self.keep.into_iter().flatten().map(Pattern::new).collect();
        options.exclude = self.exclude.into_iter().flatten().map(Pattern::new).collect();
        options.float_meshes = self.float_meshes == Some(true);
        options.allow_missing = self.allow_missing == Some(true);
        options.strict = self.strict == Some(true);
        Ok(options)
    }

    fn optimization(&self) -> Result<Option<Optimize>> {
        if self.optimize != Some(true) {
            if self.clip_error.is_some() || self.max_texture.is_some() || self.texture_quality.is_some() {
                return Err(crate::json_text::usage("clipError, maxTexture and textureQuality need `optimize: true`"));
            }
            return Ok(None);
        }
        let mut optimize = Optimize::default();
        optimize.clips.max_error = self.clip_error.map_or(optimize.clips.max_error, |percent| percent / 100.0);
        optimize.textures.max_side = self.max_texture;
        optimize.textures.quality = self.texture_quality.unwrap_or(optimize.textures.quality);
        Ok(Some(optimize))
    }
}
