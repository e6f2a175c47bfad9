//! Tells flat colour, palettes and pixel art from photographs.
//!
//! An average error cannot: a lossy palette is right nearly everywhere, and wrong in the few texels that a UV points at.

use crate::image::Image;

/// Odd, so that the edges of a grid of swatches fall inside tiles.
const TILE_SIDE: usize = 9;
/// A tile has an edge if a channel spans this much in it.
const MIN_CONTRAST: u8 = 32;
/// Enough for two gradients side by side. A photograph has several times as many at an edge.
const MAX_DRAWN_COLOURS: usize = 2 * TILE_SIDE + 2;
/// Even a grey photograph has more colours than this.
const MAX_PALETTE_COLOURS: usize = 32;

/// Whether the image has a small palette, or most of its edges are made of few colours.
pub(super) fn is_drawing(image: &Image) -> bool {
    has_at_most(MAX_PALETTE_COLOURS, image.pixels.as_chunks().0) || has_drawn_edges(image)
}

fn has_drawn_edges(image: &Image) -> bool {
    let width = image.width as usize;
    let pixels: &[[u8; 4]] = image.pixels.as_chunks().0;
    let mut drawn = 0;
    let mut photographic = 0;
    let mut tile = Vec::new();
    for band in pixels.chunks(width * TILE_SIDE) {
        for left in (0..width).step_by(TILE_SIDE) {
            tile.clear();
            for row in band.chunks(width) {
                tile.extend_from_slice(&row[left..width.min(left + TILE_SIDE)]);
            }
            if contrast(&tile) < MIN_CONTRAST {
                continue;
            }
            if has_at_most(MAX_DRAWN_COLOURS, &tile) {
                drawn += 1;
            } else {
                photographic += 1;
            }
        }
    }
    drawn > photographic
}

fn contrast(pixels: &[[u8; 4]]) -> u8 {
    let mut lowest = [u8::MAX; 3];
    let mut highest = [u8::MIN; 3];
    for pixel in pixels {
        for channel in 0..3 {
            lowest[channel] = lowest[channel].min(pixel[channel]);
            highest[channel] = highest[channel].max(pixel[channel]);
        }
    }
    (0..3).map(|channel| highest[channel] - lowest[channel]).max().unwrap_or(0)
}

/// Alpha does not count, since it is exact in every form.
fn has_at_most(max_colours: usize, pixels: &[[u8; 4]]) -> bool {
    let mut colours = Vec::new();
    let mut previous = None;
    for &[red, green, blue, _] in pixels {
        let colour = u32::from_le_bytes([red, green, blue, 0]);
        if previous.replace(colour) != Some(colour)
            && let Err(position) = colours.binary_search(&colour)
        {
            colours.insert(position, colour);
            if colours.len() > max_colours {
                return false;
            }
        }
    }
    true
}
