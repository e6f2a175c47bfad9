//! Where a change or conflict is: as a person would say it, as a JSON pointer, and as a [`Subject`].

use std::fmt;

use crate::assets::AssetId;
use crate::core::Entity;
use crate::core::json::Place;
use crate::subject::Subject;

/// It prints as `Level 1/Meadow/Platform[2]: Transform.position`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Location {
    /// The scene, entity or asset.
    owner: String,
    /// The path to a value inside the owner. In a component, it starts with that one's name.
    field: String,
    pub(crate) pointer: String,
    is_in_entity: bool,
    /// Without its field, which is made only when it is asked for.
    subject: Subject,
}

impl Location {
    pub(crate) fn new(owner: impl Into<String>, pointer: impl fmt::Display) -> Location {
        Location { owner: owner.into(), pointer: pointer.to_string(), ..Location::default() }
    }

    pub(crate) fn of_asset(mut self, asset: AssetId) -> Location {
        self.subject.asset = Some(asset);
        self
    }

    pub(crate) fn of_setting(mut self, key: &str) -> Location {
        self.subject.setting = Some(key.to_owned());
        self
    }

    /// An entity of the scene at this location. `index` is for the pointer, and `id` for the subject.
    pub(crate) fn entity(&self, path: &str, index: usize, id: Option<Entity>) -> Location {
        Location {
            owner: if self.owner.is_empty() { path.to_owned() } else { format!("{}/{path}", self.owner) },
            field: String::new(),
            pointer: format!("{}/entities/{index}", self.pointer),
            is_in_entity: true,
            subject: Subject { entity: id, ..self.subject.clone() },
        }
    }

    pub(crate) fn member(&self, key: &str) -> Location {
        let names_component = self.is_in_entity && self.subject.component.is_none() && self.field == "components";
        let field =
            if self.field.is_empty() || names_component { key.to_owned() } else { format!("{}.{key}", self.field) };
        let mut member = self.inner(field, Place::of(&self.pointer).key(key).to_string());
        if names_component {
            member.subject.component = Some(key.to_owned());
        }
        member
    }

    /// An item of a list, which people know by its name if it has one.
    pub(crate) fn item(&self, index: usize, name: Option<&str>) -> Location {
        let field = format!("{}[{}]", self.field, name.map_or_else(|| (index + 1).to_string(), str::to_owned));
        self.inner(field, format!("{}/{index}", self.pointer))
    }

    fn inner(&self, field: String, pointer: String) -> Location {
        Location { owner: self.owner.clone(), field, pointer, subject: self.subject.clone(), ..*self }
    }

    pub(crate) fn subject(&self) -> Subject {
        let mut field = self.field.as_str();
        if let Some(in_component) = self.subject.component.as_ref().and_then(|name| field.strip_prefix(name)) {
            field = in_component.strip_prefix('.').unwrap_or(in_component);
        }
        Subject { field: (!field.is_empty()).then(|| field.to_owned()), ..self.subject.clone() }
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
