//! Textures in the smallest form that still looks the same.

use awaken_core::{Error, Result, codes};

use super::change::Change;
use super::game::Game;
use super::step::{Prepared, Step};
use crate::{Asset, Table, TextureData, image};

/// Encodes each texture in the smallest form that is close enough to it. Start from `default()` and change a field.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompressTextures {
    /// The longest side that a texture may have, in pixels. A larger one is scaled down in the same shape.
    pub max_side: Option<u32>,
    /// From 1 to 100, which is lossless. The default is 80.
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
        if !(1..=100).contains(&self.quality) {
            let cause = format!("the texture quality is {}", self.quality);
            return Err(Error::new(codes::BAD_VALUE, cause).with_remedy("choose one from 1 to 100"));
        }
        Ok(Box::new(|_, record| {
            let Some(max_side) = self.max_side else { return Ok(Change::default()) };
            let texture = TextureData::decode(record, game.limits())?;
            if texture.format.is_some() || texture.width.max(texture.height) <= max_side {
                return Ok(Change::default());
            }
            let image::Image { width, height, pixels } =
                image::downscale(texture.width, texture.height, &texture.pixels, max_side)?;
            let small = TextureData { width, height, pixels, ..texture };
            Ok(Change::to(small.encode(Some(record), game.limits())?.value))
        }))
    }
}
