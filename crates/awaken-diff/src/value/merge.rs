//! The three-way merge of one value.

use std::borrow::Cow;

use foldhash::HashSet;

use super::list::{OPEN_LISTS, is_list_of_things, merge_items};
use super::{is_binary_asset, is_vector};
use crate::conflict::{Referee, Three};
use crate::core::json::{Kind, Object};
use crate::core::{Json, JsonRef};
use crate::location::Location;
use crate::sequence::merge_lines;

/// Maps that mean the same absent as empty, so that both sides can start one.
const MAPS: [&str; 5] = ["components", "Script", "params", "refs", "hooks"];

/// The merged value, or `None` if it is to be absent. What only one side changed keeps that side's spelling.
pub(crate) fn merge_value(
    location: &Location,
    values: Three<Option<JsonRef<'_>>>,
    referee: &mut Referee<'_>,
) -> Option<Json> {
    if let Some(side) = values.obvious() {
        return values.side(side).map(JsonRef::to_json);
    }
    merge_parts(location, values, referee).or_else(|| merge_whole(location, values, referee))
}

/// The merge of a value that has no parts.
pub(crate) fn merge_whole(
    location: &Location,
    values: Three<Option<JsonRef<'_>>>,
    referee: &mut Referee<'_>,
) -> Option<Json> {
    let reason = match values.all() {
        [None, ..] => "both sides added it, differently",
        [_, None, _] => "ours removed it and theirs changed it",
        [_, _, None] => "ours changed it and theirs removed it",
        _ => "both sides changed it",
    };
    let owned = values.map(|value| value.map(JsonRef::to_json));
    let side = values.obvious().unwrap_or_else(|| referee.decide(location, reason, owned.clone()));
    owned.side(side).clone()
}

/// `None` when the value cannot be taken apart.
fn merge_parts(location: &Location, values: Three<Option<JsonRef<'_>>>, referee: &mut Referee<'_>) -> Option<Json> {
    let is_list = OPEN_LISTS.contains(&location.key());
    let empty = if is_list { Vec::new().into() } else { Json::from(Object::new()) };
    let starts_empty = is_list || MAPS.contains(&location.key());
    let values = Three { base: values.base.or(starts_empty.then(|| empty.view())), ..values }.transpose()?;
    let all = |test: &dyn Fn(JsonRef<'_>) -> bool| values.all().into_iter().all(test);
    let is_one_value = |value| is_vector(value) || (!location.is_in_entity() && is_binary_asset(value));

    if all(&|value| value.kind() == Kind::Object) && (starts_empty || !values.all().into_iter().any(is_one_value)) {
        merge_members(location, values, referee)
    } else if location.key() != "entities" && all(&|value| is_list_of_things(location, value)) {
        merge_items(location, values, referee)
    } else {
        let texts = values.map(JsonRef::as_str).transpose().filter(|_| location.is_source_code())?;
        let merged = merge_lines(texts.as_ref().map(|text| &**text), |line, texts| {
            referee.decide(location, &format!("both sides changed line {line}"), texts.map(|text| Some(text.into())))
        });
        Some(merged.into())
    }
}

fn merge_members(location: &Location, values: Three<JsonRef<'_>>, referee: &mut Referee<'_>) -> Option<Json> {
    let objects = values.map(JsonRef::to_object).transpose()?;
    let mut merged = objects.ours.clone();
    let mut removed = HashSet::default();
    for key in keys_of(values.map(Some)) {
        let members = objects.as_ref().map(|object| object.get(&key).map(Json::view));
        match merge_value(&location.member(&key), members, referee) {
            Some(member) => _ = merged.insert(&key, member),
            None => _ = removed.insert(key),
        }
    }
    merged.retain(|key, _| !removed.contains(key));
    Some(merged.into())
}

/// The keys that either side has, ours first.
pub(crate) fn keys_of(objects: Three<Option<JsonRef<'_>>>) -> Vec<Cow<'_, str>> {
    let mut seen = HashSet::default();
    let members = [objects.ours, objects.theirs].into_iter().flatten().flat_map(JsonRef::members);
    members.map(|(key, _)| key).filter(|key| seen.insert(key.clone())).collect()
}
