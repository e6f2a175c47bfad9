//! Lists whose items have an identity, such as script entries: which item became which.
//!
//! Items are paired by a unique name, then by unique content, and the rest by the fewest edits. An item is never paired
//! with one of another name.

use foldhash::HashMap;

use crate::core::JsonRef;
use crate::core::internal::is_vector;
use crate::core::internal::item_name;
use crate::core::internal::{fingerprint, hash};
use crate::core::json::Kind;
use crate::location::Location;
use crate::sequence::{align, unique_pairs};
use crate::three_way::{Side, Three};

/// Whether it is a list whose items are compared one by one. A list of numbers, such as a colour, is one value.
pub(crate) fn is_item_list(location: &Location, value: JsonRef<'_>) -> bool {
    let has_identity = |item: JsonRef<'_>| match item.kind() {
        Kind::Object => !is_vector(item),
        Kind::String => location.key() == "uses",
        _ => false,
    };
    value.kind() == Kind::Array && value.items().all(has_identity)
}

pub(crate) struct ItemPairs {
    /// For each old item, the new item that it became.
    pub(crate) partners: Vec<Option<usize>>,
    /// Whether no other pairing is as good.
    is_certain: bool,
}

pub(crate) fn pair_items(old: &[JsonRef<'_>], new: &[JsonRef<'_>]) -> ItemPairs {
    let old_names: Vec<_> = old.iter().map(|&item| item_name(item).map(hash)).collect();
    let new_names: Vec<_> = new.iter().map(|&item| item_name(item).map(hash)).collect();
    let old_tokens: Vec<_> = old.iter().copied().map(fingerprint).collect();
    let mut new_tokens: Vec<_> = new.iter().copied().map(fingerprint).collect();
    let by_name = unique_pairs(named(&old_names), named(&new_names));
    let by_content = unique_pairs(old_tokens.iter().copied().enumerate(), new_tokens.iter().copied().enumerate());

    let mut partners = vec![None; old.len()];
    let mut is_taken = vec![false; new.len()];
    for (from, to) in by_name.into_iter().chain(by_content) {
        partners[from] = Some(to);
        is_taken[to] = true;
        // To the alignment, a pair is unchanged.
        new_tokens[to] = old_tokens[from];
    }
    let is_free = |from: usize, to: usize| partners[from].is_none() && !is_taken[to];
    let may_edit = |from: usize, to: usize| is_free(from, to) && old_names[from] == new_names[to];
    let Some(aligned) = align(&old_tokens, &new_tokens, may_edit) else {
        return ItemPairs { partners, is_certain: false };
    };

    let is_certain = (0..old.len()).all(|from| partners[from].is_some() || aligned.first[from] == aligned.last[from]);
    let guess = |from: usize| partners[from].or(aligned.first[from].filter(|&to| is_free(from, to)));
    ItemPairs { partners: (0..old.len()).map(guess).collect(), is_certain }
}

/// The position and name of each item that has a name.
fn named(names: &[Option<u64>]) -> impl Iterator<Item = (usize, u64)> {
    names.iter().enumerate().filter_map(|(index, &name)| Some((index, name?)))
}

/// Three versions of a list, as a table with one row for each item.
pub(super) struct MatchedItems<'a> {
    /// The base's items first, and then what the sides added.
    pub(super) rows: Vec<Three<Option<JsonRef<'a>>>>,
    /// The rows in the order in which each version lists them.
    pub(super) orders: Three<Vec<usize>>,
}

impl<'a> MatchedItems<'a> {
    /// `None` when it is not certain which item is which.
    pub(super) fn of(lists: Three<JsonRef<'a>>) -> Option<MatchedItems<'a>> {
        let items = lists.map(|list| list.items().collect::<Vec<_>>());
        let mut matched = MatchedItems {
            rows: items.base.iter().map(|&item| Three { base: Some(item), ours: None, theirs: None }).collect(),
            orders: Three { base: (0..items.base.len()).collect(), ours: Vec::new(), theirs: Vec::new() },
        };
        for side in Side::BOTH {
            let pairs = pair_items(&items.base, items.side(side));
            if !pairs.is_certain {
                return None;
            }
            matched.add_side(side, items.side(side), &pairs.partners);
        }
        Some(matched)
    }

    /// Puts each of a side's items in the row of the item that it is a version of.
    fn add_side(&mut self, side: Side, items: &[JsonRef<'a>], partners: &[Option<usize>]) {
        let row_of: HashMap<_, _> = partners.iter().enumerate().filter_map(|(row, &to)| Some((to?, row))).collect();
        // What both sides added is one item if it has one name, or is nameless and equal.
        let identity = |item: JsonRef<'_>| item_name(item).map_or_else(|| fingerprint(item), hash);
        let added_rows = self.rows.iter().enumerate().skip(partners.len());
        let mut added: HashMap<_, _> = added_rows.filter_map(|(row, item)| Some((identity(item.ours?), row))).collect();

        for (index, &item) in items.iter().enumerate() {
            let row = if let Some(&row) = row_of.get(&index) {
                row
            } else if let Some(row) = added.remove(&identity(item)) {
                row
            } else {
                self.rows.push(Three::default());
                self.rows.len() - 1
            };
            *self.rows[row].side_mut(side) = Some(item);
            self.orders.side_mut(side).push(row);
        }
    }
}
