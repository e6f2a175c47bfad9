//! How far a decoded image is from its source.

use crate::image::Image;

const TILE_SIDE: usize = 16;

/// Peak signal-to-noise ratios of red, green and blue, in decibels; infinite where nothing differs.
///
/// Transparent pixels count like any other, since filtering and opaque materials show their colour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Difference {
    pub(super) whole: f64,
    pub(super) worst_channel: f64,
    /// A large flat area would hide a ruined small one in the figures above.
    pub(super) worst_tile: f64,
    /// Of the visible pixels next to transparent ones, whose hidden colour may leak into them.
    pub(super) outline: f64,
}

#[derive(Clone, Copy, Default)]
struct SquaredError {
    sum: u64,
    samples: u64,
}

impl SquaredError {
    fn add(&mut self, sum: u64, samples: u64) {
        self.sum += sum;
        self.samples += samples;
    }

    fn psnr(self) -> f64 {
        if self.sum == 0 {
            return f64::INFINITY;
        }
        10.0 * libm::log10(255.0 * 255.0 * self.samples as f64 / self.sum as f64)
    }
}

impl Difference {
    /// `None` if the two differ in size or in any alpha.
    pub(super) fn between(source: &Image, decoded: &Image) -> Option<Difference> {
        if (source.width, source.height) != (decoded.width, decoded.height) {
            return None;
        }
        let width = source.width as usize;
        let rows: Vec<&[[u8; 4]]> = source.pixels.as_chunks().0.chunks(width).collect();
        let tiles_in_row = width.div_ceil(TILE_SIDE);
        let mut tiles = vec![SquaredError::default(); tiles_in_row * rows.len().div_ceil(TILE_SIDE)];
        let mut channels = [SquaredError::default(); 3];
        let mut outline = SquaredError::default();
        let has_holes = source.pixels.as_chunks().0.iter().any(|&[_, _, _, alpha]| alpha == 0);
        for (y, decoded_row) in decoded.pixels.as_chunks::<4>().0.chunks(width).enumerate() {
            for (x, (old, new)) in rows[y].iter().zip(decoded_row).enumerate() {
                if old[3] != new[3] {
                    return None;
                }
                let mut sum = 0;
                for channel in 0..3 {
                    let error = u64::from(old[channel].abs_diff(new[channel]));
                    channels[channel].add(error * error, 1);
                    sum += error * error;
                }
                tiles[y / TILE_SIDE * tiles_in_row + x / TILE_SIDE].add(sum, 3);
                if has_holes && old[3] > 0 && touches_hole(&rows, x, y) {
                    outline.add(sum, 3);
                }
            }
        }
        let mut whole = SquaredError::default();
        for channel in channels {
            whole.add(channel.sum, channel.samples);
        }
        let worst = |parts: &[SquaredError]| parts.iter().map(|part| part.psnr()).fold(f64::INFINITY, f64::min);
        Some(Difference {
            whole: whole.psnr(),
            worst_channel: worst(&channels),
            worst_tile: worst(&tiles),
            outline: outline.psnr(),
        })
    }
}

fn touches_hole(rows: &[&[[u8; 4]]], x: usize, y: usize) -> bool {
    let is_hole = |x: usize, y: usize| rows.get(y).and_then(|row| row.get(x)).is_some_and(|pixel| pixel[3] == 0);
    is_hole(x.wrapping_sub(1), y) || is_hole(x + 1, y) || is_hole(x, y.wrapping_sub(1)) || is_hole(x, y + 1)
}
