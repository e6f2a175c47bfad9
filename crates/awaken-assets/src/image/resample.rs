//! A box filter over 8-bit RGBA.
//!
//! Invariant: the result is the same on every platform.

use std::ops::Range;

use awaken_core::Color;

/// What the red, green and blue of an image stand for, which decides what their average is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channels {
    /// Numbers that are averaged as they are.
    #[default]
    Linear,
    /// A colour in sRGB, which is averaged as light.
    Srgb,
    /// A direction. The average gets the length that the pixels had, so unit normals stay so.
    Normal,
}

/// How pixels are averaged. The default takes each of the four channels as a plain number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Averaging {
    /// What the first three channels stand for.
    pub channels: Channels,
    /// Whether a pixel counts by its alpha, so that the colour of invisible pixels does not show.
    pub by_alpha: bool,
}

/// The pixels of an image of `from` (width and height) at the size `to`, which is no larger and not empty.
pub(super) fn shrink(pixels: &[u8], from: (u32, u32), to: (u32, u32), averaging: Averaging) -> Vec<u8> {
    if from == to {
        return pixels.to_vec();
    }
    let filter = Filter::new(averaging);
    let columns = footprints(from.0, to.0);
    let source_rows: Vec<&[[u8; 4]]> = pixels.as_chunks().0.chunks(from.0 as usize).collect();
    let mut shrunk = Vec::with_capacity(to.0 as usize * to.1 as usize * 4);
    for rows in footprints(from.1, to.1) {
        for column in &columns {
            shrunk.extend(filter.average(&source_rows, column, &rows));
        }
    }
    shrunk
}

/// The old pixels that a new one covers along one axis, and how much of each.
struct Footprint {
    pixels: Range<usize>,
    weights: Vec<f64>,
}

fn footprints(length: u32, count: u32) -> Vec<Footprint> {
    // In units that make an old pixel `count` long, and a new one `length`.
    let (length, count) = (u64::from(length), u64::from(count));
    let footprint = |index: u64| {
        let (start, end) = (index * length, (index + 1) * length);
        let covered = start / count..end.div_ceil(count);
        let overlap = |old: u64| (end.min((old + 1) * count) - start.max(old * count)) as f64;
        Footprint { pixels: covered.start as usize..covered.end as usize, weights: covered.map(overlap).collect() }
    };
    (0..count).map(footprint).collect()
}

struct Filter {
    averaging: Averaging,
    /// What each byte stands for, in rising order.
    values: [f64; 256],
}

#[derive(Default)]
struct Sums {
    area: f64,
    alpha: f64,
    /// What the next two are weighted by.
    weight: f64,
    values: [f64; 3],
    lengths: f64,
}

impl Filter {
    fn new(averaging: Averaging) -> Filter {
        let values = std::array::from_fn(|byte| match averaging.channels {
            Channels::Linear => byte as f64,
            // Rounding hides the last bit, in which platforms' powers differ.
            Channels::Srgb => f64::from(Color::from_srgb8([byte as u8; 4]).r as f32),
            Channels::Normal => byte as f64 - 127.5,
        });
        Filter { averaging, values }
    }

    fn average(&self, source_rows: &[&[[u8; 4]]], columns: &Footprint, rows: &Footprint) -> [u8; 4] {
        let mut sums = self.sum(source_rows, columns, rows, self.averaging.by_alpha);
        if sums.weight == 0.0 {
            // Nothing here is visible, but a player's own filtering still mixes this colour into its neighbours.
            sums = self.sum(source_rows, columns, rows, false);
        }
        let mut scale = 1.0 / sums.weight;
        if self.averaging.channels == Channels::Normal && length(sums.values) > 0.0 {
            scale *= sums.lengths / length(sums.values);
        }
        let [red, green, blue] = sums.values.map(|sum| self.nearest_byte(sum * scale));
        [red, green, blue, (sums.alpha / sums.area).round() as u8]
    }

    fn sum(&self, source_rows: &[&[[u8; 4]]], columns: &Footprint, rows: &Footprint, by_alpha: bool) -> Sums {
        let mut sums = Sums::default();
        for (row, height) in source_rows[rows.pixels.clone()].iter().zip(&rows.weights) {
            for (&[red, green, blue, alpha], width) in row[columns.pixels.clone()].iter().zip(&columns.weights) {
                let area = width * height;
                let covered = area * f64::from(alpha);
                let weight = if by_alpha { covered } else { area };
                let values = [self.values[red as usize], self.values[green as usize], self.values[blue as usize]];
                sums.area += area;
                sums.alpha += covered;
                sums.weight += weight;
                sums.values[0] += values[0] * weight;
                sums.values[1] += values[1] * weight;
                sums.values[2] += values[2] * weight;
                if self.averaging.channels == Channels::Normal {
                    sums.lengths += length(values) * weight;
                }
            }
        }
        sums
    }

    fn nearest_byte(&self, value: f64) -> u8 {
        let above = self.values.partition_point(|&candidate| candidate < value).clamp(1, 255);
        let is_nearer_below = value - self.values[above - 1] < self.values[above] - value;
        (above - usize::from(is_nearer_below)) as u8
    }
}

fn length([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}
