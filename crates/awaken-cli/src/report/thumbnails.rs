//! Small pictures of a project's textures.

use std::ops::Range;

use awaken_assets::core::internal::parallel;
use awaken_assets::core::{Bytes, Context, Json};
use awaken_assets::{AssetId, Document, Table, TextureData, image};

const SIDE: u32 = 128;
/// With more textures than this, thumbnails have half the side, to keep the page small.
const MOST_AT_FULL_SIDE: usize = 200;

/// An entry for each texture among `assets`, which it names by its position there.
pub(super) fn textures<'a>(project: &Document, assets: impl Iterator<Item = &'a AssetId>, context: &Context) -> Json {
    let textures: Vec<_> = assets.enumerate().filter(|(_, asset)| asset.table == Table::Textures).collect();
    let side = if textures.len() > MOST_AT_FULL_SIDE { SIDE / 2 } else { SIDE };
    let phase = context.phase("Making thumbnails", textures.len());
    Json::array(parallel::map(&textures, |&(position, asset)| {
        // One that cannot be decoded is among the findings.
        let texture = project.get::<TextureData>(&asset.id).ok();
        let stated = |key| project.record(asset).and_then(|record| record.get(key)?.as_i64()).unwrap_or(0);
        let thumbnail = texture.and_then(|texture| thumbnail(&texture, side));
        phase.advance();
        Json::object([
            ("asset", position.into()),
            ("width", stated("width").into()),
            ("height", stated("height").into()),
            ("thumbnail", thumbnail.into()),
        ])
    }))
}

/// A PNG file that fits in a square of `side`; `None` for a texture that only a graphics device can decode.
fn thumbnail(texture: &TextureData, side: u32) -> Option<Bytes> {
    if texture.format.as_ref().is_some_and(|format| !format.is_empty()) || texture.pixels.is_empty() {
        return None;
    }
    let longest = texture.width.max(texture.height).max(side);
    let [columns, rows] =
        [texture.width, texture.height].map(|length| spans(length, (length * side).div_ceil(longest)));
    let lines: Vec<&[[u8; 4]]> = texture.pixels.as_chunks().0.chunks(texture.width as usize).collect();
    let mut pixels = Vec::new();
    for row in &rows {
        for column in &columns {
            let block = lines.get(row.clone())?.iter().filter_map(|line| line.get(column.clone()));
            pixels.extend(average(block.flatten()));
        }
    }
    image::encode_png(columns.len() as u32, rows.len() as u32, &pixels).ok().map(Bytes::from)
}

/// `length` texels in `count` runs of nearly equal size.
fn spans(length: u32, count: u32) -> Vec<Range<usize>> {
    let edge = |index: u32| (index * length / count) as usize;
    (0..count).map(|index| edge(index)..edge(index + 1)).collect()
}

/// Weighted by alpha, so that the colour of invisible texels does not show.
fn average<'a>(texels: impl Iterator<Item = &'a [u8; 4]>) -> [u8; 4] {
    let (mut red, mut green, mut blue, mut weight, mut count) = (0, 0, 0, 0, 0);
    for texel in texels {
        let [r, g, b, alpha] = texel.map(u64::from);
        (red, green, blue, weight, count) =
            (red + r * alpha, green + g * alpha, blue + b * alpha, weight + alpha, count + 1);
    }
    [(red, weight), (green, weight), (blue, weight), (weight, count)].map(|(sum, of)| (sum / of.max(1)) as u8)
}

#[cfg(test)]
mod tests {
    use awaken_assets::core::Limits;

    use super::*;

    #[test]
    fn a_thumbnail_keeps_its_shape_and_averages_what_is_visible() {
        let pixels = [[200, 0, 0, 255], [0, 200, 0, 0]].repeat(4).concat();
        let texture = TextureData { width: 8, height: 1, pixels, ..TextureData::default() };
        let decoded = |side| image::decode(&thumbnail(&texture, side).unwrap(), &Limits::default()).unwrap();
        assert_eq!(decoded(2), image::Image { width: 2, height: 1, pixels: [200, 0, 0, 127].repeat(2) });
        assert_eq!(decoded(128).width, 8);
        assert_eq!(thumbnail(&TextureData { format: Some("bc7".into()), ..texture.clone() }, 2), None);
    }
}
