//! The order of items that have an identity.

use foldhash::{HashMap, HashSet};

use crate::three_way::{Side, Three};

/// Each is compared with every item, so more in one stretch are left to a person.
const MAX_COMBINED_MOVES: usize = 100;

/// Marks a longest increasing subsequence of `positions`, by patience sorting. The rest are the fewest items that can
/// have been reordered.
pub(crate) fn longest_increasing(positions: &[usize]) -> Vec<bool> {
    // `ends[n]` is the item that ends the lowest run of n + 1 items so far.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = vec![None; positions.len()];
    for (item, &position) in positions.iter().enumerate() {
        let length = ends.partition_point(|&end| positions[end] < position);
        previous[item] = length.checked_sub(1).map(|shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = item,
            None => ends.push(item),
        }
    }
    let mut kept = vec![false; positions.len()];
    let mut next = ends.last().copied();
    while let Some(item) = next {
        kept[item] = true;
        next = previous[item];
    }
    kept
}

/// Every item that either side lists, once. What the sides added at one place stands there, ours first.
///
/// `decide` is asked about each stretch in which the two sides' moves cross.
pub(crate) fn merge_order(lists: Three<&[usize]>, decide: impl FnMut(Three<&[usize]>) -> Side) -> Vec<usize> {
    if lists.ours == lists.theirs {
        return lists.ours.to_vec();
    }
    let sets = lists.map(|list| list.iter().copied().collect::<HashSet<_>>());
    let is_common = |item: &usize| sets.as_ref().all().iter().all(|set| set.contains(item));
    let common = lists.map(|list| list.iter().copied().filter(is_common).collect::<Vec<_>>());
    let [ours, theirs] = [lists.ours, lists.theirs].map(|list| followers(list, is_common));

    let mut merged = Vec::new();
    let add_followers = |leader: Option<usize>, merged: &mut Vec<usize>| {
        let [ours, theirs] = [&ours, &theirs].map(|followers| followers.get(&leader).map_or(&[][..], Vec::as_slice));
        interleave(ours, theirs, &sets.ours, merged);
    };
    add_followers(None, &mut merged);
    for leader in merge_permutations(common.as_ref(), decide) {
        merged.push(leader);
        add_followers(Some(leader), &mut merged);
    }
    merged
}

/// The items that are not common, by the common item that they follow.
fn followers(list: &[usize], is_common: impl Fn(&usize) -> bool) -> HashMap<Option<usize>, Vec<usize>> {
    let mut followers = HashMap::<_, Vec<_>>::default();
    let mut leader = None;
    for &item in list {
        if is_common(&item) {
            leader = Some(item);
        } else {
            followers.entry(leader).or_default().push(item);
        }
    }
    followers
}

/// Ours and then theirs, except that what they put before an item which both added stays before it.
fn interleave(ours: &[usize], theirs: &[usize], all_ours: &HashSet<usize>, merged: &mut Vec<usize>) {
    let mut before = HashMap::<usize, Vec<usize>>::default();
    let here: HashSet<_> = ours.iter().collect();
    let mut waiting = Vec::new();
    for item in theirs {
        if here.contains(item) {
            before.insert(*item, std::mem::take(&mut waiting));
        } else if !all_ours.contains(item) {
            waiting.push(*item);
        }
    }
    for item in ours {
        if let Some(theirs_before) = before.remove(item) {
            merged.extend(theirs_before);
        }
        merged.push(*item);
    }
    merged.extend(waiting);
}

/// Cuts three orders of the same items wherever all have the same items before the cut, and merges each stretch.
fn merge_permutations(lists: Three<&Vec<usize>>, mut decide: impl FnMut(Three<&[usize]>) -> Side) -> Vec<usize> {
    let in_base: HashMap<_, _> = lists.base.iter().enumerate().map(|(position, &item)| (item, position)).collect();
    let mut merged = Vec::with_capacity(lists.base.len());
    let mut reach = 0;
    for (position, (ours, theirs)) in lists.ours.iter().zip(lists.theirs).enumerate() {
        reach = reach.max(in_base[ours]).max(in_base[theirs]);
        if reach == position {
            let stretch = lists.map(|list| &list[merged.len()..=position]);
            if let Some(side) = stretch.trivial_merge() {
                merged.extend_from_slice(stretch.side(side));
            } else if let Some(order) = combine_moves(stretch) {
                merged.extend(order);
            } else {
                merged.extend_from_slice(stretch.side(decide(stretch)));
            }
        }
    }
    merged
}

/// The order in which two items have changed places just if a side had them do so. `None` if there is no such order, as
/// when one item went two ways, or if both sides had the same two change places, as when it went two distances.
fn combine_moves(lists: Three<&[usize]>) -> Option<Vec<usize>> {
    // For each item of the base, its position on each side.
    let [ours, theirs] = [lists.ours, lists.theirs].map(|list| {
        let positions: HashMap<_, _> = list.iter().zip(0..).collect();
        lists.base.iter().map(|item| positions[item]).collect::<Vec<usize>>()
    });
    let [we_kept, they_kept] = [&ours, &theirs].map(|positions| longest_increasing(positions));
    let is_moved = |item: usize| !we_kept[item] || !they_kept[item];
    let moved: Vec<_> = (0..ours.len()).filter(|&item| is_moved(item)).collect();
    if moved.len() > MAX_COMBINED_MOVES {
        return None;
    }
    for &one in &moved {
        let has_passed = |side: &[usize], two: usize| (side[one] < side[two]) != (one < two);
        if (0..ours.len()).any(|two| has_passed(&ours, two) && has_passed(&theirs, two)) {
            return None;
        }
    }
    // Each item then goes as far as both sides together took it. The pairs make an order just if no two items meet.
    let mut order = vec![None; ours.len()];
    for (position, &item) in lists.base.iter().enumerate() {
        *order.get_mut((ours[position] + theirs[position]).checked_sub(position)?)? = Some(item);
    }
    order.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn has_passed(order: &[usize], one: usize, two: usize) -> bool {
        let position = |item| order.iter().position(|&it| it == item);
        (position(one) < position(two)) != (one < two)
    }

    /// Up to two moves of one item each.
    fn reordering() -> impl Strategy<Value = Vec<usize>> {
        prop::collection::vec((0..7_usize, 0..7_usize), 0..3).prop_map(|moves| {
            let mut order: Vec<_> = (0..7).collect();
            for (from, to) in moves {
                let item = order.remove(from);
                order.insert(to, item);
            }
            order
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(2000))]

        #[test]
        fn two_items_change_places_just_if_one_side_had_them_do_so(ours in reordering(), theirs in reordering()) {
            let base: Vec<_> = (0..7).collect();
            if let Some(merged) = combine_moves(Three { base: &base, ours: &ours, theirs: &theirs }) {
                for (one, two) in (0..7).flat_map(|one| (0..one).map(move |two| (one, two))) {
                    let sides = usize::from(has_passed(&ours, one, two)) + usize::from(has_passed(&theirs, one, two));
                    prop_assert_eq!(usize::from(has_passed(&merged, one, two)), sides);
                }
            }
        }
    }
}
