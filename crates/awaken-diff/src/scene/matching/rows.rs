//! Rows of like entities that were slid or spread, so that each came to stand where another stood.
//!
//! Siblings of one name are taken in list order, and tested for one shift and one stretch along each axis. Invariant: it
//! only flags, and changes no pair.

use super::matcher::Matcher;
use crate::scene::tree::Tree;
use crate::sequence::group_by_key;

/// How far from its place in the row an entity may stand, in metres.
const ROW_TOLERANCE: f64 = 1e-3;

type Point = [f64; 3];

impl Matcher<'_> {
    /// Evenly spaced coins that all moved one place on look like the first removed and one added at the end.
    pub(super) fn flag_slid_rows(&mut self, parent: Option<usize>) {
        let Some(new_parent) = self.pairing.new_parent(parent) else { return };
        let old = self.old.tree.children(parent);
        let new = self.new.tree.children(new_parent);
        if old.iter().zip(new).all(|(&old, &new)| self.pairing.to_new[old] == Some(new)) {
            return;
        }
        for (old, new) in group_by_key(self.old.keyed(old, |it| it.name), self.new.keyed(new, |it| it.name)) {
            if old.len() != new.len() {
                continue;
            }
            let is_displaced = |&nth: &usize| self.pairing.to_new[old[nth]] != Some(new[nth]);
            let Some(first) = (0..old.len()).find(is_displaced) else { continue };
            let last = (first..old.len()).rfind(is_displaced).unwrap_or(first);
            let old_row = &old[first..=last];
            if has_same_shape(&positions(self.old.tree, old_row), &positions(self.new.tree, &new[first..=last])) {
                for &entity in old_row {
                    self.flag_ambiguous(entity);
                }
            }
        }
    }
}

fn positions(tree: &Tree, entities: &[usize]) -> Vec<Point> {
    entities.iter().map(|&entity| tree.transform(entity).position.to_array()).collect()
}

/// Whether one shift and one stretch along each axis take each point of `old` to its point of `new`.
fn has_same_shape(old: &[Point], new: &[Point]) -> bool {
    let fits = |axis: usize| {
        let offset = |points: &[Point], nth: usize| points[nth][axis] - points[0][axis];
        let extent = |points| (0..old.len()).map(|nth| offset(points, nth).abs()).fold(0.0, f64::max);
        // Any two points can be stretched to any two others, so that is no sign of a row.
        let stretch = if old.len() > 2 && extent(old) > 0.0 { extent(new) / extent(old) } else { 1.0 };
        (0..old.len()).all(|nth| (offset(old, nth) * stretch - offset(new, nth)).abs() <= ROW_TOLERANCE)
    };
    old.iter().any(|point| *point != old[0]) && (0..3).all(fits)
}
