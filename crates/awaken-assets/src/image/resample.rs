//! A box filter over 8-bit RGBA.

use std::ops::Range;

/// The pixels of an image of `from` (width and height) at the size `to`, which is no larger and not empty.
pub(super) fn shrink(pixels: &[u8], from: (u32, u32), to: (u32, u32)) -> Vec<u8> {
    let columns = partition(from.0, to.0);
    let source_rows: Vec<&[[u8; 4]]> = pixels.as_chunks().0.chunks(from.0 as usize).collect();
    let mut shrunk = Vec::with_capacity(to.0 as usize * to.1 as usize * 4);
    for rows in partition(from.1, to.1) {
        for column in &columns {
            let block = source_rows[rows.clone()].iter().flat_map(|row| &row[column.clone()]);
            shrunk.extend(average(block));
        }
    }
    shrunk
}

/// `length` pixels in `count` runs of nearly equal size.
fn partition(length: u32, count: u32) -> Vec<Range<usize>> {
    let edge = |index: u32| (u64::from(index) * u64::from(length) / u64::from(count)) as usize;
    (0..count).map(|index| edge(index)..edge(index + 1)).collect()
}

/// Weighted by alpha, so that the colour of invisible pixels does not show.
fn average<'a>(pixels: impl Iterator<Item = &'a [u8; 4]>) -> [u8; 4] {
    let mut weighted = [0; 3];
    let mut total_alpha = 0;
    let mut count = 0;
    for pixel in pixels {
        let [red, green, blue, alpha] = pixel.map(u64::from);
        weighted[0] += red * alpha;
        weighted[1] += green * alpha;
        weighted[2] += blue * alpha;
        total_alpha += alpha;
        count += 1;
    }
    let [red, green, blue] = weighted.map(|sum| (sum / total_alpha.max(1)) as u8);
    [red, green, blue, (total_alpha / count) as u8]
}
