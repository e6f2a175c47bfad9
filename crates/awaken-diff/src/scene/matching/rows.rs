//! Rows of like entities that were slid or spread, so that each came to stand where another stood.

use super::{Matcher, Version};
use crate::core::components::Transform;
use crate::sequence::group_by_key;

/// In metres.
const SAME_STEP: f64 = 1e-3;

type Point = [f64; 3];

impl Matcher<'_> {
    /// Evenly spaced coins that all moved one place on look like the first removed and one added at the end.
    pub(super) fn doubt_slid_rows(&mut self, parent: Option<usize>) {
        let Some(new_parent) = self.found.new_parent(parent) else { return };
        let (old, new) = (self.old.tree.children(parent), self.new.tree.children(new_parent));
        if old.iter().zip(new).all(|(&old, &new)| self.found.to_new[old] == Some(new)) {
            return;
        }
        for (old, new) in group_by_key(self.old.keyed(old, |it| it.name), self.new.keyed(new, |it| it.name)) {
            if old.len() != new.len() {
                continue;
            }
            let is_out_of_turn = |nth: &usize| self.found.to_new[old[*nth]] != Some(new[*nth]);
            let (first, last) = ((0..old.len()).find(is_out_of_turn), (0..old.len()).rfind(is_out_of_turn));
            let Some(row) = first.zip(last).map(|(first, last)| first..=last) else { continue };
            if has_same_shape(&self.old.positions(&old[row.clone()]), &self.new.positions(&new[row.clone()])) {
                old[row].iter().for_each(|&entity| self.doubt(entity));
            }
        }
    }
}

impl Version<'_> {
    fn positions(self, entities: &[usize]) -> Vec<Point> {
        let transform = |entity: usize| self.tree.entities[entity].get::<Transform>().ok().flatten();
        entities.iter().map(|&entity| transform(entity).unwrap_or_default().position.to_array()).collect()
    }
}

/// Whether one shift and one stretch along each axis take each point of `old` to its point of `new`.
fn has_same_shape(old: &[Point], new: &[Point]) -> bool {
    let fits = |axis: usize| {
        let offset = |points: &[Point], nth: usize| points[nth][axis] - points[0][axis];
        let extent = |points| (0..old.len()).map(|nth| offset(points, nth).abs()).fold(0.0, f64::max);
        // Any two points can be stretched to any two others, so that is no sign of a row.
        let stretch = if old.len() > 2 && extent(old) > 0.0 { extent(new) / extent(old) } else { 1.0 };
        (0..old.len()).all(|nth| (offset(old, nth) * stretch - offset(new, nth)).abs() <= SAME_STEP)
    };
    old.iter().any(|point| *point != old[0]) && (0..3).all(fits)
}
