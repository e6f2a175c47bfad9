//! Aligning two lists by the fewest insertions, removals and edits, and finding out where that leaves a choice.
//!
//! This is Ukkonen's algorithm, whose table grows with the number of edits and not with the lists. Every best alignment
//! lies between the two that are returned, so what those agree on is certain.

/// The table has the square of this many cells.
const MAX_EDITS: usize = 1500;

/// For each old item, the new item that it became.
pub(crate) struct Alignments {
    /// With insertions as late, and removals as early, as can be.
    pub(crate) first: Vec<Option<usize>>,
    /// The other way round.
    pub(crate) last: Vec<Option<usize>>,
}

/// Aligns items that are equal or that `may_edit` into each other. `None` when that takes too many edits.
pub(crate) fn align(old: &[u64], new: &[u64], may_edit: impl Fn(usize, usize) -> bool) -> Option<Alignments> {
    if old.len().abs_diff(new.len()) > MAX_EDITS {
        return None;
    }
    let mut table = Table { old, new, may_edit, rows: Vec::new() };
    table.add_row();
    while !table.reaches(table.rows.len() - 1, old.len(), new.len()) {
        if table.rows.len() > MAX_EDITS {
            return None;
        }
        table.add_row();
    }
    Some(Alignments {
        first: table.trace([Step::Insert, Step::Pair, Step::Remove]),
        last: table.trace([Step::Remove, Step::Pair, Step::Insert]),
    })
}

#[derive(Clone, Copy)]
enum Step {
    Insert,
    Pair,
    Remove,
}

struct Table<'a, F> {
    old: &'a [u64],
    new: &'a [u64],
    may_edit: F,
    /// For each number of edits and each diagonal (new items less old items), how many old items can be aligned.
    rows: Vec<Vec<Option<usize>>>,
}

impl<F: Fn(usize, usize) -> bool> Table<'_, F> {
    fn furthest(&self, edits: usize, diagonal: isize) -> Option<usize> {
        *self.rows.get(edits)?.get(edits.checked_add_signed(diagonal)?)?
    }

    /// Whether this many edits turn the first `old` items into the first `new` items.
    fn reaches(&self, edits: usize, old: usize, new: usize) -> bool {
        self.furthest(edits, new as isize - old as isize).is_some_and(|furthest| old <= furthest)
    }

    fn add_row(&mut self) {
        let edits = self.rows.len();
        let row = (-(edits as isize)..=edits as isize).map(|diagonal| self.extend(edits, diagonal)).collect();
        self.rows.push(row);
    }

    fn extend(&self, edits: usize, diagonal: isize) -> Option<usize> {
        let end = self.old.len().min(self.new.len().checked_add_signed(-diagonal)?);
        let start = match edits.checked_sub(1) {
            None => 0,
            Some(fewer) => {
                let can_edit = |old: usize| old < end && (self.may_edit)(old, old.saturating_add_signed(diagonal));
                let edited = self.furthest(fewer, diagonal).map(|old| old + usize::from(can_edit(old)));
                let removed = self.furthest(fewer, diagonal + 1).map(|old| old + 1);
                edited.max(removed).max(self.furthest(fewer, diagonal - 1))?.min(end)
            }
        };
        let new = self.new.get(start.checked_add_signed(diagonal)?..)?;
        Some(start + self.old[start..].iter().zip(new).take_while(|(old, new)| old == new).count())
    }

    /// Walks back from the end, taking the first of `preferred` that stays on a best alignment.
    fn trace(&self, preferred: [Step; 3]) -> Vec<Option<usize>> {
        let mut partners = vec![None; self.old.len()];
        let mut edits = self.rows.len() - 1;
        let mut old = self.old.len();
        let mut new = self.new.len();
        while old > 0 && new > 0 {
            let before = |step| match step {
                Step::Insert => Some((edits.checked_sub(1)?, old, new - 1)),
                Step::Remove => Some((edits.checked_sub(1)?, old - 1, new)),
                Step::Pair if self.old[old - 1] == self.new[new - 1] => Some((edits, old - 1, new - 1)),
                Step::Pair => (self.may_edit)(old - 1, new - 1).then_some((edits.checked_sub(1)?, old - 1, new - 1)),
            };
            let mut cells = preferred.into_iter().filter_map(before);
            let Some(cell) = cells.find(|&(edits, old, new)| self.reaches(edits, old, new)) else { break };
            let (_, old_before, new_before) = cell;
            if old_before < old && new_before < new {
                partners[old_before] = Some(new_before);
            }
            (edits, old, new) = cell;
        }
        partners
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;

    use super::*;

    /// Every alignment of the lists from these positions on, with its cost.
    fn every_alignment(old: &[u64], new: &[u64], at: usize) -> Vec<(usize, Vec<Option<usize>>)> {
        let Some((&item, rest)) = old.split_first() else { return vec![(new.len() - at, Vec::new())] };
        let pairs = (at..new.len()).filter(|&to| item % 2 == new[to] % 2);
        let choices = pairs.map(|to| (to - at + usize::from(item != new[to]), Some(to), to + 1));
        let mut all = Vec::new();
        for (cost, partner, next) in choices.chain([(1, None, at)]) {
            let tails = every_alignment(rest, new, next).into_iter();
            all.extend(tails.map(|(more, tail)| (cost + more, [vec![partner], tail].concat())));
        }
        all
    }

    #[test]
    fn the_cells_that_are_filled_grow_with_the_edits_and_not_with_the_lists() {
        let edits_tried = |length: u64| {
            let old: Vec<u64> = (0..length).collect();
            let new: Vec<u64> =
                old.iter().map(|&item| if item % (length / 5) == 7 { u64::MAX } else { item }).collect();
            let tried = Cell::new(0);
            let may_edit = |_, _| {
                tried.set(tried.get() + 1);
                true
            };
            let found = align(&old, &new, may_edit).unwrap();
            assert!(found.first.iter().enumerate().all(|(from, &to)| to == Some(from)));
            tried.get()
        };
        assert_eq!(edits_tried(1000), edits_tried(10_000));
    }

    proptest! {
        #[test]
        fn the_two_alignments_are_best_and_agree_only_on_certain_pairs(
            old in prop::collection::vec(0..4_u64, 0..6),
            new in prop::collection::vec(0..4_u64, 0..6),
        ) {
            let found = align(&old, &new, |from, to| old[from] % 2 == new[to] % 2).unwrap();
            let all = every_alignment(&old, &new, 0);
            let least = all.iter().map(|(cost, _)| *cost).min().unwrap();
            let best: Vec<_> = all.into_iter().filter(|(cost, _)| *cost == least).map(|(_, pairs)| pairs).collect();
            prop_assert!(best.contains(&found.first) && best.contains(&found.last));
            for item in (0..old.len()).filter(|&item| found.first[item].is_some() && found.first[item] == found.last[item]) {
                prop_assert!(best.iter().all(|pairs| pairs[item] == found.first[item]));
            }
        }
    }
}
