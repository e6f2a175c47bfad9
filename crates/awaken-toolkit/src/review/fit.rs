//! Sharing a number of bytes among groups of parts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many of each group's first parts fit in `room`, given the size of each part.
///
/// The next part always comes from the group that is smallest with it. So a small group is whole before a large one
/// has more than its share.
pub(super) fn share(groups: &[Vec<usize>], mut room: usize) -> Vec<usize> {
    let mut counts = vec![0; groups.len()];
    let mut by_size = BinaryHeap::new();
    for (index, parts) in groups.iter().enumerate() {
        by_size.extend(parts.first().map(|first| Reverse((*first, index))));
    }
    while let Some(Reverse((size, index))) = by_size.pop() {
        let parts = &groups[index];
        let Some(left) = room.checked_sub(parts[counts[index]]) else { continue };
        room = left;
        counts[index] += 1;
        by_size.extend(parts.get(counts[index]).map(|next| Reverse((size + next, index))));
    }
    counts
}
