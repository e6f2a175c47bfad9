//! A file as lines that hold no entity id and no offset, for tools that can only compare lines.

use crate::assets::{Document, Table};
use crate::core::internal::is_vector;
use crate::core::internal::one_line;
use crate::core::json::Kind;
use crate::core::{Context, JsonRef};
use crate::import_sources::{SNAPSHOT_DETAIL, is_snapshot};
use crate::location::Location;
use crate::member::as_scene;
use crate::project::asset_name;
use crate::scene::entity_bodies;

pub(crate) fn of_project(project: &Document, context: &Context) -> String {
    let mut outline = Outline { context, text: String::new() };
    for (key, value) in sorted_members(project.as_json().view()) {
        match Table::from_key(&key).filter(|&table| project.records(table).count() == value.children().count()) {
            Some(table) => {
                let mut records: Vec<_> = project.records(table).collect();
                records.sort_by(|one, two| one.0.cmp(&two.0));
                for (id, record) in records {
                    outline.add(&Location::new(asset_name(table, &id), ""), record);
                }
            }
            None => outline.add(&Location::new(key, ""), value),
        }
    }
    outline.text
}

pub(crate) fn of_json(json: JsonRef<'_>, context: &Context) -> String {
    let mut outline = Outline { context, text: String::new() };
    outline.add(&Location::default(), json);
    outline.text
}

struct Outline<'a> {
    context: &'a Context,
    text: String,
}

impl Outline<'_> {
    fn line(&mut self, line: impl std::fmt::Display) {
        self.text += &one_line(line);
        self.text.push('\n');
    }

    fn add(&mut self, location: &Location, value: JsonRef<'_>) {
        let scene = if location.is_in_entity() { None } else { as_scene(Some(value)) };
        let Some((header, entities)) = scene.and_then(|scene| entity_bodies(&scene, self.context)) else {
            return self.add_parts(location, value);
        };
        self.add_parts(location, header.view());
        for (index, (path, body)) in entities.into_iter().enumerate() {
            let location = location.entity(&path, index, None);
            self.line(&location);
            for (key, member) in body.members().filter(|(key, _)| key != "name") {
                self.add(&location.member(&key), member);
            }
        }
    }

    fn add_parts(&mut self, location: &Location, value: JsonRef<'_>) {
        let holds_containers = || value.items().any(|item| matches!(item.kind(), Kind::Object | Kind::Bytes));
        if location.is_source_code()
            && let Some(source) = value.as_str()
        {
            for line in source.lines() {
                self.line(format_args!("{location} | {line}"));
            }
        } else if let Some(bytes) = value.as_bytes() {
            self.line(format_args!("{location} = {} bytes, CRC {:08x}", bytes.len(), crc32fast::hash(bytes)));
        } else if let Some(text) = value.as_str().filter(|_| is_snapshot(location)) {
            self.line(format_args!("{location} = {SNAPSHOT_DETAIL}, CRC {:08x}", crc32fast::hash(text.as_bytes())));
        } else if value.members().next().is_some() && !is_vector(value) {
            for (key, member) in sorted_members(value) {
                self.add(&location.member(&key), member);
            }
        } else if holds_containers() {
            for (index, item) in value.items().enumerate() {
                self.add(&location.item(index, None), item);
            }
        } else {
            self.line(format_args!("{location} = {value}"));
        }
    }
}

fn sorted_members(object: JsonRef<'_>) -> Vec<(std::borrow::Cow<'_, str>, JsonRef<'_>)> {
    let mut members: Vec<_> = object.members().collect();
    members.sort_by(|one, two| one.0.cmp(&two.0));
    members
}
