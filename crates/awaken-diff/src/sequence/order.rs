//! The order of items that have an identity.

use foldhash::{HashMap, HashSet};

use crate::three_way::{Side, Three};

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
/// `decide` is asked about each stretch that both sides reordered, each in its own way.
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
            let side = match stretch.trivial_merge() {
                Some(side) => side,
                None => decide(stretch),
            };
            merged.extend_from_slice(stretch.side(side));
        }
    }
    merged
}
