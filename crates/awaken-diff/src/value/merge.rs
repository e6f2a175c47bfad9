//! The three-way merge of one value: objects by key, lists by item and source code by line.

use foldhash::HashSet;

use super::list::{MatchedItems, is_item_list};
use super::shape::{is_binary_asset, union_of_keys};
use crate::assets::Setting;
use crate::conflict::{Conflict, ConflictKind};
use crate::core::internal::is_vector;
use crate::core::internal::item_name;
use crate::core::json::{Kind, Object, Place};
use crate::core::{Json, JsonRef};
use crate::location::Location;
use crate::resolver::ConflictResolver;
use crate::sequence::{merge_lines, merge_order};
use crate::three_way::{Side, Three};

/// Maps that mean the same absent as empty, so that both sides can start one.
const MAPS: [&str; 5] = ["components", "Script", "params", "refs", "hooks"];

/// The lists that nothing refers into by index. In any other, one side's insertion could change what the other meant.
const UNINDEXED_LISTS: [&str; 8] =
    ["scripts", "shapes", "parts", "states", "transitions", "conditions", "bursts", "uses"];

pub(crate) fn is_unindexed(list: &Location) -> bool {
    UNINDEXED_LISTS.contains(&list.key())
}

/// The merged value, or `None` if it is to be absent. What only one side changed keeps that side's spelling.
pub(crate) fn merge_value(
    location: &Location,
    values: Three<Option<JsonRef<'_>>>,
    resolver: &mut ConflictResolver<'_>,
) -> Option<Json> {
    if let Some(side) = values.trivial_merge() {
        return values.side(side).map(JsonRef::to_json);
    }
    match merge_parts(location, values, resolver) {
        Some(merged) => Some(merged),
        None => merge_whole(location, values, resolver),
    }
}

/// The merge of a value that has no parts.
pub(crate) fn merge_whole(
    location: &Location,
    values: Three<Option<JsonRef<'_>>>,
    resolver: &mut ConflictResolver<'_>,
) -> Option<Json> {
    let (kind, reason) = match values.all() {
        [None, ..] => (ConflictKind::BothAdded, "both sides added it, differently"),
        [_, None, _] => (ConflictKind::RemovedChanged, "ours removed it and theirs changed it"),
        [_, _, None] => (ConflictKind::RemovedChanged, "ours changed it and theirs removed it"),
        _ => (ConflictKind::BothChanged, "both sides changed it"),
    };
    let side = match values.trivial_merge() {
        Some(side) => side,
        None if is_last_import(location) => {
            let reason = "both sides imported this model again, so the project has the changes of both";
            let remedy =
                "take the side whose file you do not keep, then import it again, which takes that side's changes back";
            let conflict = Conflict::new(kind, location, reason, Three::default());
            resolver.decide_as(&location.pointer, Conflict { remedy: Some(remedy.to_owned()), ..conflict })
        }
        None => resolver.decide(kind, location, reason, values.map(|value| value.map(JsonRef::to_json))),
    };
    values.side(side).map(JsonRef::to_json)
}

fn is_last_import(location: &Location) -> bool {
    matches!(&Vec::from_iter(Place::segments(&location.pointer))[..], [setting, _, field] if setting == Setting::ImportSources.key() && field == "snapshot")
}

/// `None` when the value cannot be taken apart.
fn merge_parts(
    location: &Location,
    values: Three<Option<JsonRef<'_>>>,
    resolver: &mut ConflictResolver<'_>,
) -> Option<Json> {
    let empty = absent_as_empty(location.key());
    let values = Three { base: values.base.or(empty.as_ref().map(Json::view)), ..values }.transpose()?;
    let all = values.all();
    let is_indivisible = |value| is_vector(value) || (!location.is_in_entity() && is_binary_asset(value));

    let are_objects = all.iter().all(|value| value.kind() == Kind::Object);
    if are_objects && (empty.is_some() || !all.into_iter().any(is_indivisible)) {
        merge_members(location, values, resolver)
    } else if location.key() != "entities" && all.into_iter().all(|value| is_item_list(location, value)) {
        merge_items(location, values, resolver)
    } else if location.is_source_code() {
        merge_source(location, values, resolver)
    } else {
        None
    }
}

/// The empty list or map that the absence of `key` stands for, if it stands for one.
fn absent_as_empty(key: &str) -> Option<Json> {
    if UNINDEXED_LISTS.contains(&key) {
        Some(Vec::new().into())
    } else if MAPS.contains(&key) {
        Some(Object::new().into())
    } else {
        None
    }
}

fn merge_members(location: &Location, values: Three<JsonRef<'_>>, resolver: &mut ConflictResolver<'_>) -> Option<Json> {
    let objects = values.map(JsonRef::to_object).transpose()?;
    let mut merged = objects.ours.clone();
    let mut removed = HashSet::default();
    for key in union_of_keys(Some(values.ours), Some(values.theirs)) {
        let members = objects.as_ref().map(|object| object.get(&key).map(Json::view));
        if let Some(member) = merge_value(&location.member(&key), members, resolver) {
            merged.insert(&key, member);
        } else {
            removed.insert(key);
        }
    }
    merged.retain(|key, _| !removed.contains(key));
    Some(merged.into())
}

/// `None` when it is not certain which item is which, or an index into the list could change its meaning.
fn merge_items(location: &Location, lists: Three<JsonRef<'_>>, resolver: &mut ConflictResolver<'_>) -> Option<Json> {
    let MatchedItems { rows, orders } = MatchedItems::of(lists)?;
    let keeps_indices = Side::BOTH.into_iter().all(|side| *orders.side(side) == orders.base);
    if !keeps_indices && !is_unindexed(location) {
        return None;
    }
    let mut merged = Vec::new();
    for (index, row) in rows.into_iter().enumerate() {
        let name = row.all().into_iter().flatten().find_map(item_name);
        merged.push(merge_value(&location.item(index, name.as_deref()), row, resolver));
    }
    let mut order = merge_order(orders.as_ref().map(Vec::as_slice), |_| {
        let shown = lists.map(|list| Some(list.to_json()));
        resolver.decide(ConflictKind::BothReordered, location, "both sides reordered it", shown)
    });
    if location.key() == "bursts" {
        place_by_time(&mut order, &merged, &orders);
    }
    let mut items = Vec::new();
    for row in order {
        if let Some(item) = merged[row].take() {
            items.push(item);
        }
    }
    Some(Json::array(items))
}

/// Bursts are listed by time, so what both sides added is interleaved, if that keeps each side's own order.
fn place_by_time(order: &mut Vec<usize>, rows: &[Option<Json>], orders: &Three<Vec<usize>>) {
    let time = |row: usize| rows[row].as_ref().and_then(|burst| burst.get("time")?.as_f64());
    let is_sorted = |side| orders.side(side).iter().filter_map(|&row| time(row)).is_sorted();
    order.retain(|&row| rows[row].is_some());
    if order.iter().all(|&row| time(row).is_some()) && Side::BOTH.into_iter().all(is_sorted) {
        order.sort_by(|&one, &other| time(one).unwrap_or(0.0).total_cmp(&time(other).unwrap_or(0.0)));
    }
}

fn merge_source(location: &Location, values: Three<JsonRef<'_>>, resolver: &mut ConflictResolver<'_>) -> Option<Json> {
    let texts = values.map(JsonRef::as_str).transpose()?;
    let merged = merge_lines(texts.as_ref().map(|text| &**text), |line, texts| {
        let reason = format!("both sides changed line {line}");
        resolver.decide(ConflictKind::BothChanged, location, &reason, texts.map(|text| Some(text.into())))
    });
    Some(merged.into())
}
