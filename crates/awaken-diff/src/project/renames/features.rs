//! What a record is recognised by: its entities, lines, binary data or fields.

use std::borrow::Cow;

use foldhash::HashSet;

use crate::assets::{Table, info};
use crate::core::json::Kind;
use crate::core::{Json, JsonRef};
use crate::value::{add_member, fingerprint, hash, is_binary_asset};

pub(super) struct Features {
    /// Of its display name, which is also among the parts.
    pub(super) name: Option<u64>,
    /// None of them is a default.
    pub(super) parts: HashSet<u64>,
    pub(super) is_binary: bool,
}

impl Features {
    /// Of a scene, only the first `max_entities` are read.
    pub(super) fn of(table: Table, record: JsonRef<'_>, max_entities: usize) -> Features {
        let name = info::name(record).filter(|name| !name.is_empty()).map(hash);
        let is_binary = is_binary_asset(record);
        let mut features = Features { name, parts: HashSet::from_iter(name), is_binary };
        for (key, value) in content_of(record) {
            let default = table.fields().iter().find(|spec| spec.name == key).map(|spec| &spec.default);
            if table.holds_scenes() {
                if key == "entities" {
                    features.parts.extend(value.items().take(max_entities).flat_map(entity_fingerprints));
                }
            } else if default.map(Json::view) != Some(value) && (!is_binary || value.kind() == Kind::Bytes) {
                features.add_field(&key, value);
            }
        }
        features
    }

    fn add_field(&mut self, key: &str, value: JsonRef<'_>) {
        match key {
            "source" => self.add_lines(value),
            "hooks" => {
                for hook in value.children() {
                    self.add_lines(hook);
                }
            }
            _ if value.items().any(|item| item.kind() == Kind::Object) => {
                self.parts.extend(value.items().map(|item| hash((key, fingerprint(item)))));
            }
            _ => _ = self.parts.insert(hash((key, fingerprint(value)))),
        }
    }

    fn add_lines(&mut self, source: JsonRef<'_>) {
        let text = source.as_str().unwrap_or_default();
        self.parts.extend(text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).map(hash));
    }

    /// Whether it has more than a name and defaults.
    pub(super) fn has_content(&self) -> bool {
        self.parts.len() > usize::from(self.name.is_some())
    }
}

/// Of all but the record's id and display name.
pub(super) fn content_fingerprint(record: JsonRef<'_>) -> u64 {
    if record.kind() != Kind::Object {
        return fingerprint(record);
    }
    content_of(record).fold(0, |sum, (key, value)| add_member(sum, &key, value))
}

fn content_of(record: JsonRef<'_>) -> impl Iterator<Item = (Cow<'_, str>, JsonRef<'_>)> {
    record.members().filter(|(key, _)| key != "id" && key != "name")
}

/// Two for an entity, so that one that was edited still counts by its name. Its text is far quicker to hash than its values.
pub(in crate::project) fn entity_fingerprints(entity: JsonRef<'_>) -> [u64; 2] {
    let name = entity.get("name").map(fingerprint);
    [hash(name), hash((name, entity.get("components").map(JsonRef::to_text)))]
}
