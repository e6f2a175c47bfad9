//! Keeps a cutout from wearing away as it is scaled down.
//!
//! A wire that is thinner than a new pixel averages to less than the cutoff, and would vanish.

use crate::image::Image;

/// How many pixels have each alpha or more, and last of all none.
pub(super) struct Coverage([u64; 257]);

impl Coverage {
    pub(super) fn of(image: &Image) -> Coverage {
        let mut counts = [0; 257];
        for &[_, _, _, alpha] in image.pixels.as_chunks().0 {
            counts[usize::from(alpha)] += 1;
        }
        for alpha in (0..256).rev() {
            counts[alpha] += counts[alpha + 1];
        }
        Coverage(counts)
    }

    fn share_from(&self, alpha: u8) -> f64 {
        self.0[usize::from(alpha)] as f64 / self.0[0] as f64
    }

    /// Raises the alpha of `scaled` until as large a share of it reaches `cutoff` as did of this image.
    pub(super) fn restore_in(&self, scaled: &mut Image, cutoff: u8) {
        let now = Coverage::of(scaled);
        let Some(lowest) = (1..=cutoff).rev().find(|&alpha| now.share_from(alpha) >= self.share_from(cutoff)) else {
            return;
        };
        for [_, _, _, alpha] in scaled.pixels.as_chunks_mut().0 {
            *alpha = (u32::from(*alpha) * u32::from(cutoff) / u32::from(lowest)).min(255) as u8;
        }
    }
}
