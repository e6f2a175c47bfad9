//! Lists of anything: which item became which, and in what order a merge puts them.

mod align;
mod lines;
mod order;

pub(crate) use align::{Alignments, align};
pub(crate) use lines::{line_diff, merge_lines};
pub(crate) use order::{in_order, merge_order};

use foldhash::HashMap;

/// The items of each key that both lists have, in the order of `old`.
pub(crate) fn group_by_key(
    old: impl IntoIterator<Item = (usize, u64)>,
    new: impl IntoIterator<Item = (usize, u64)>,
) -> Vec<(Vec<usize>, Vec<usize>)> {
    let mut groups: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
    let mut group_of = HashMap::default();
    for (item, key) in old {
        let group = *group_of.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(group + 1), Default::default);
        groups[group].0.push(item);
    }
    for (item, group) in new.into_iter().filter_map(|(item, key)| Some((item, *group_of.get(&key)?))) {
        groups[group].1.push(item);
    }
    groups.retain(|(_, new)| !new.is_empty());
    groups
}

/// The pairs of items whose key no other item of either list has, in the order of `old`.
pub(crate) fn unique_pairs(
    old: impl IntoIterator<Item = (usize, u64)>,
    new: impl IntoIterator<Item = (usize, u64)>,
) -> Vec<(usize, usize)> {
    fn only_holders(items: impl IntoIterator<Item = (usize, u64)>) -> HashMap<u64, Option<usize>> {
        let mut holders = HashMap::default();
        for (item, key) in items {
            holders.entry(key).and_modify(|holder| *holder = None).or_insert(Some(item));
        }
        holders
    }
    let old: Vec<_> = old.into_iter().collect();
    let (in_old, in_new) = (only_holders(old.iter().copied()), only_holders(new));
    old.iter().filter_map(|(_, key)| in_old.get(key)?.zip(*in_new.get(key)?)).collect()
}
