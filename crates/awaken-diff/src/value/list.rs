//! Lists whose items are things of their own, such as script entries: which item became which, and their merge.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{fingerprint, hash, is_vector, merge_value};
use crate::conflict::{Referee, Side, Three};
use crate::core::json::Kind;
use crate::core::{Json, JsonRef};
use crate::location::Location;
use crate::sequence::{align, merge_order, unique_pairs};

/// The lists that nothing refers into by index. In any other, one side's insertion could change what the other meant.
pub(super) const OPEN_LISTS: [&str; 8] =
    ["scripts", "shapes", "parts", "states", "transitions", "conditions", "bursts", "uses"];

/// Whether it is a list whose items are compared one by one. A list of numbers, such as a colour, is one value.
pub(super) fn is_list_of_things(location: &Location, value: JsonRef<'_>) -> bool {
    let is_thing = |item: JsonRef<'_>| match item.kind() {
        Kind::Object => !is_vector(item),
        kind => kind == Kind::String && location.key() == "uses",
    };
    value.kind() == Kind::Array && value.items().all(is_thing)
}

pub(super) fn name_of(item: JsonRef<'_>) -> Option<Cow<'_, str>> {
    item.as_str().or_else(|| ["id", "name"].into_iter().find_map(|key| item.get(key)?.as_str()))
}

pub(super) struct ItemPairs {
    /// For each old item, the new item that it became.
    pub(super) partners: Vec<Option<usize>>,
    /// Whether no other pairing is as good.
    is_certain: bool,
}

pub(super) fn pair_items(old: &[JsonRef<'_>], new: &[JsonRef<'_>]) -> ItemPairs {
    let names = [old, new].map(|items| items.iter().map(|&item| name_of(item).map(hash)).collect::<Vec<_>>());
    let mut prints = [old, new].map(|items| items.iter().copied().map(fingerprint).collect::<Vec<_>>());
    let [old_names, new_names] =
        names.each_ref().map(|names| names.iter().enumerate().filter_map(|(index, &name)| Some((index, name?))));
    let [old_prints, new_prints] = prints.each_ref().map(|prints| prints.iter().copied().enumerate());

    let (mut partners, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for (from, to) in [unique_pairs(old_names, new_names), unique_pairs(old_prints, new_prints)].concat() {
        (partners[from], is_taken[to]) = (Some(to), true);
        prints[1][to] = prints[0][from];
    }
    let is_free = |from: usize, to: usize| partners[from].is_none() && !is_taken[to];
    let may_edit = |from: usize, to: usize| is_free(from, to) && names[0][from] == names[1][to];
    let Some(aligned) = align(&prints[0], &prints[1], may_edit) else {
        return ItemPairs { partners, is_certain: false };
    };

    let is_certain = (0..old.len()).all(|from| partners[from].is_some() || aligned.first[from] == aligned.last[from]);
    let guess = |from: usize| partners[from].or(aligned.first[from].filter(|&to| is_free(from, to)));
    ItemPairs { partners: (0..old.len()).map(guess).collect(), is_certain }
}

/// The merged list; `None` when it is not sure which item is which.
pub(super) fn merge_items(location: &Location, lists: Three<JsonRef<'_>>, referee: &mut Referee<'_>) -> Option<Json> {
    let items = lists.map(|list| list.items().collect::<Vec<_>>());
    let mut rows: Vec<_> =
        items.base.iter().map(|&item| Three { base: Some(item), ours: None, theirs: None }).collect();
    let mut orders = Three { base: (0..rows.len()).collect(), ours: Vec::new(), theirs: Vec::new() };
    for side in Side::BOTH {
        *orders.side_mut(side) = add_side(side, items.as_ref().map(Vec::as_slice), &mut rows)?;
        if !OPEN_LISTS.contains(&location.key()) && *orders.side(side) != orders.base {
            return None;
        }
    }
    let mut merged = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let name = row.all().into_iter().flatten().find_map(name_of);
        merged.push(merge_value(&location.item(index, name.as_deref()), *row, referee));
    }
    let order = merge_order(orders.as_ref().map(Vec::as_slice), |_| {
        referee.decide(location, "both sides reordered it", lists.map(|list| Some(list.to_json())))
    });
    Some(Json::array(order.into_iter().filter_map(|row| merged[row].take())))
}

/// Puts each of a side's items in the row of the item that it is a version of, and returns those rows in its order.
fn add_side<'a>(
    side: Side,
    items: Three<&[JsonRef<'a>]>,
    rows: &mut Vec<Three<Option<JsonRef<'a>>>>,
) -> Option<Vec<usize>> {
    let own = *items.side(side);
    let pairs = Some(pair_items(items.base, own)).filter(|pairs| pairs.is_certain)?;
    let row_of: HashMap<_, _> = pairs.partners.iter().enumerate().filter_map(|(row, &to)| Some((to?, row))).collect();
    // What both sides added is one item if it has one name, or is nameless and equal.
    let identity = |item: JsonRef<'_>| name_of(item).map_or_else(|| fingerprint(item), hash);
    let added_before = rows.iter().enumerate().skip(items.base.len());
    let mut added: HashMap<_, _> = added_before.filter_map(|(row, item)| Some((identity(item.ours?), row))).collect();

    let mut order = Vec::new();
    for (index, &item) in own.iter().enumerate() {
        let row = row_of.get(&index).copied().or_else(|| added.remove(&identity(item))).unwrap_or(rows.len());
        rows.resize(rows.len().max(row + 1), Three::default());
        *rows[row].side_mut(side) = Some(item);
        order.push(row);
    }
    Some(order)
}
