//! Pairing the items of two lists by a key, such as a fingerprint.

use foldhash::HashMap;

use crate::core::internal::parallel;

/// The items of each key that both lists have, in the order of `old`.
pub(crate) fn group_by_key(
    old: impl IntoIterator<Item = (usize, u64)>,
    new: impl IntoIterator<Item = (usize, u64)>,
) -> Vec<(Vec<usize>, Vec<usize>)> {
    let mut groups: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
    let mut group_of = HashMap::default();
    for (item, key) in old {
        let group = *group_of.entry(key).or_insert(groups.len());
        if group == groups.len() {
            groups.push((Vec::new(), Vec::new()));
        }
        groups[group].0.push(item);
    }
    for (item, key) in new {
        if let Some(&group) = group_of.get(&key) {
            groups[group].1.push(item);
        }
    }
    groups.retain(|(_, new)| !new.is_empty());
    groups
}

/// The pairs of items whose key no other item of either list has, in the order of `old`.
pub(crate) fn unique_pairs(
    old: impl IntoIterator<Item = (usize, u64)>,
    new: impl IntoIterator<Item = (usize, u64)>,
) -> Vec<(usize, usize)> {
    // Sorting stays in the cache, where a map of a million keys does not.
    let mut holders: Vec<_> = old.into_iter().enumerate().map(|(nth, (item, key))| (key, nth, item)).collect();
    let old_count = holders.len();
    holders.extend(new.into_iter().map(|(item, key)| (key, old_count, item)));
    parallel::sort_unstable_by_key(&mut holders, |&(key, ..)| key);
    let mut pairs = vec![None; old_count];
    for alike in holders.chunk_by(|a, b| a.0 == b.0) {
        let [one, other] = *alike else { continue };
        let ((_, nth, old), (_, second, new)) = (one.min(other), one.max(other));
        if nth < old_count && second == old_count {
            pairs[nth] = Some((old, new));
        }
    }
    pairs.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_key_that_each_list_has_once_makes_a_pair() {
        let old = [9, 1, 1, 2, 3, 4, 4, 5];
        let new = [5, 1, 2, 2, 6, 6, 9];
        assert_eq!(unique_pairs((10..).zip(old), (20..).zip(new)), [(10, 26), (17, 20)]);
    }
}
