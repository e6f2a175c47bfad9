//! Where a change or conflict is, both as a person would say it and as a JSON pointer.

use std::fmt;

use crate::core::json::Place;

/// It prints as `Level 1/Meadow/Platform[2]: Transform.position`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Location {
    /// The scene, entity or asset.
    owner: String,
    /// The path to a value inside the owner.
    field: String,
    pub(crate) pointer: String,
    is_in_entity: bool,
}

impl Location {
    pub(crate) fn new(owner: impl Into<String>, pointer: impl fmt::Display) -> Location {
        Location { owner: owner.into(), field: String::new(), pointer: pointer.to_string(), is_in_entity: false }
    }

    /// An entity of the scene at this location.
    pub(crate) fn entity(&self, path: &str, index: usize) -> Location {
        let owner = if self.owner.is_empty() { path.to_owned() } else { format!("{}/{path}", self.owner) };
        Location { is_in_entity: true, ..Location::new(owner, format_args!("{}/entities/{index}", self.pointer)) }
    }

    pub(crate) fn member(&self, key: &str) -> Location {
        let field = match (self.field.as_str(), key) {
            ("" | "components", _) => key.to_owned(),
            (field, _) => format!("{field}.{key}"),
        };
        Location { owner: self.owner.clone(), field, pointer: Place::of(&self.pointer).key(key).to_string(), ..*self }
    }

    /// An item of a list, which people know by its name if it has one.
    pub(crate) fn item(&self, index: usize, name: Option<&str>) -> Location {
        let field = format!("{}[{}]", self.field, name.map_or_else(|| (index + 1).to_string(), str::to_owned));
        Location { owner: self.owner.clone(), field, pointer: format!("{}/{index}", self.pointer), ..*self }
    }

    /// The place that `pointer` names, starting from here.
    pub(crate) fn descend(&self, pointer: &str) -> Location {
        Place::segments(pointer).fold(self.clone(), |location, segment| match segment.parse::<u32>() {
            Ok(index) => location.item(index as usize, None),
            Err(_) => location.member(&segment),
        })
    }

    /// The last key of the path; empty at the owner.
    pub(crate) fn key(&self) -> &str {
        self.field.rsplit_once('.').map_or(&self.field, |(_, key)| key)
    }

    pub(crate) fn is_in_entity(&self) -> bool {
        self.is_in_entity
    }

    /// Whether this is a script's or shader's text.
    pub(crate) fn is_source_code(&self) -> bool {
        self.field == "source" || self.field.starts_with("hooks.")
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.owner.as_str(), self.field.as_str()) {
            ("", "") => f.write_str("(top level)"),
            (only, "") | ("", only) => f.write_str(only),
            (owner, field) => write!(f, "{owner}: {field}"),
        }
    }
}
