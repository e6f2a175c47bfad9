//! Small pictures of a project's textures.

use awaken_assets::core::internal::parallel;
use awaken_assets::core::{Bytes, Context, as_json};
use awaken_assets::info::TextureInfo;
use awaken_assets::{AssetId, Document, Table, TextureData, image};
use serde::Serialize;

const SIDE: u32 = 128;
/// With more textures than this, thumbnails have half the side, to keep the page small.
const MAX_AT_FULL_SIDE: usize = 200;

/// A texture's size, and what it looks like.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TexturePreview {
    /// Its position in [`Report::assets`](super::Report::assets).
    pub asset: usize,
    /// In pixels; 0 if the record states no size.
    pub width: u32,
    /// In pixels; 0 if the record states no size.
    pub height: u32,
    /// A PNG file, which serializes as base64. `None` for a damaged texture, which is among the findings, and for one
    /// that only a graphics device can decode.
    #[serde(with = "as_json")]
    pub thumbnail: Option<Bytes>,
}

pub(super) fn previews<'a>(
    project: &Document,
    assets: impl Iterator<Item = &'a AssetId>,
    context: &Context,
) -> Vec<TexturePreview> {
    let textures: Vec<_> = assets.enumerate().filter(|(_, asset)| asset.table == Table::Textures).collect();
    let side = if textures.len() > MAX_AT_FULL_SIDE { SIDE / 2 } else { SIDE };
    let phase = context.phase("Making thumbnails", textures.len());
    parallel::map(&textures, |&(position, asset)| {
        let (width, height) =
            project.record(asset).and_then(|record| TextureInfo::new(record).size()).unwrap_or((0, 0));
        let thumbnail = project.get::<TextureData>(&asset.id).ok().and_then(|texture| thumbnail(&texture, side));
        phase.advance();
        TexturePreview { asset: position, width, height, thumbnail }
    })
}

fn thumbnail(texture: &TextureData, side: u32) -> Option<Bytes> {
    if texture.format.as_ref().is_some_and(|format| !format.is_empty()) {
        return None;
    }
    let small = image::downscale(texture.width, texture.height, &texture.pixels, side).ok()?;
    image::encode_png(small.width, small.height, &small.pixels).ok().map(Bytes::from)
}
