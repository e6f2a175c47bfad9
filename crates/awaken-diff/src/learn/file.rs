//! Adding to the JSON of a description file.
//!
//! Invariant: members and items are only appended, so all that the file says stays, in its order.

use super::description::{Content, Description, Fields};
use super::report::{Meaning, Owner};
use crate::core::{Json, JsonRef};

pub(super) fn empty() -> Json {
    Json::object([("components", Vec::new().into())])
}

pub(super) fn add(file: &mut Json, owner: &Owner, fields: &Fields) {
    let (list, name, key) = layout(owner);
    let Some(entries) = list_in(file, list) else { return };
    // The last, since an earlier one is read before the fields that this may add to.
    let position = entries.iter().rposition(|entry| text_in(entry, "name").is_some_and(|it| it == name));
    match position {
        Some(position) => add_fields(&mut entries[position], key, fields),
        None => entries.push(entry(owner, fields)),
    }
}

/// An item of `components` or `scripts`.
pub(super) fn entry(owner: &Owner, fields: &Fields) -> Json {
    let (_, name, key) = layout(owner);
    let mut entry = named(name);
    add_fields(&mut entry, key, fields);
    entry
}

/// The list that has the owner's entry, its name, and the key of its fields.
fn layout(owner: &Owner) -> (&'static str, &str, &'static str) {
    match owner {
        Owner::Component(name) => ("components", name, "fields"),
        Owner::Script(name) => ("scripts", name, "params"),
    }
}

fn add_fields(holder: &mut Json, key: &str, fields: &Fields) {
    let Some(list) = list_in(holder, key) else { return };
    let said = list.len();
    for (name, description) in fields {
        let is_open = |field: &Json| text_in(field, "name").is_some_and(|it| it == *name) && takes(field, description);
        let position = list[..said].iter().rposition(is_open).unwrap_or(list.len());
        if position == list.len() {
            list.push(named(name));
        }
        describe(&mut list[position], description);
    }
}

/// Whether `field` can hold the description. A `scriptList` has no place for more fields, so they get a second entry.
fn takes(field: &Json, description: &Description) -> bool {
    text_in(field, "type").is_none_or(|name| Some(&*name) == type_name(&description.content))
}

fn describe(field: &mut Json, description: &Description) {
    let Some(name) = type_name(&description.content) else { return };
    field.set("type", name);
    if description.is_nullable && field.get("nullable").is_none() {
        field.set("nullable", true);
    }
    match &description.content {
        Content::Value(Meaning::EntityRef { none: Some(none) }) => field.set("none", *none),
        Content::Value(Meaning::Asset { kind }) => field.set("kind", kind.key()),
        Content::Value(_) | Content::Untyped => {}
        Content::List(item) | Content::Map(item) => {
            let mut of = field.get("of").map_or_else(|| Json::object::<&str>([]), JsonRef::to_json);
            describe(&mut of, item);
            field.set("of", of);
        }
        Content::Record(fields) => add_fields(field, "fields", fields),
    }
}

fn type_name(content: &Content) -> Option<&'static str> {
    match content {
        Content::Value(Meaning::EntityRef { .. }) => Some("entityRef"),
        Content::Value(Meaning::Asset { .. }) => Some("asset"),
        Content::Value(Meaning::Number) => Some("number"),
        Content::List(_) => Some("list"),
        Content::Map(_) => Some("map"),
        Content::Record(_) => Some("record"),
        Content::Untyped => None,
    }
}

fn named(name: &str) -> Json {
    Json::object([("name", name.into())])
}

fn text_in<'a>(object: &'a Json, key: &str) -> Option<std::borrow::Cow<'a, str>> {
    object.get(key)?.as_str()
}

fn list_in<'a>(object: &'a mut Json, key: &str) -> Option<&'a mut Vec<Json>> {
    if object.get(key).is_none() {
        object.set(key, Vec::new());
    }
    object.get_mut(key)?.as_array_mut()
}
