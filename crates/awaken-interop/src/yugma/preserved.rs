//! What a project has no field for, preserved for the round trip.

use std::collections::{BTreeMap, BTreeSet};

use awaken_assets::core::{Bytes, Component, Json, define_record};

use super::Object;

/// The name of the component, and the key under `plugins`.
pub(super) const KEY: &str = awaken_assets::round_trip::YUGMA;

define_record! {
    /// The component `yugma`.
    pub(super) struct PreservedObject {
        /// The object's key in `objects`.
        pub key: String,
        /// The object as it was read. An entity without one is a part of the model of the object above it.
        pub object: Option<Object>,
        /// It stands at the root although it has a `parentId`.
        pub detached: bool,
        /// What the ids of its model's assets start with, if that was loaded.
        pub model: Option<String>,
    }
}

impl Component for PreservedObject {
    const NAME: &'static str = KEY;
}

impl PreservedObject {
    /// What the object's entity is called.
    pub(super) fn entity_name(&self) -> &str {
        self.object.as_ref().map(|object| &object.name).filter(|name| !name.is_empty()).unwrap_or(&self.key)
    }
}

define_record! {
    /// `plugins.yugma`.
    pub(super) struct PreservedDocument {
        /// The name of the scene that it was read as.
        pub scene: String,
        /// The document with no objects: its environment, order, `meta`, and whatever is unknown.
        pub document: Json => required(),
        /// The keys of its objects, in the order of their entities.
        pub keys: Vec<String>,
        /// The files of its models, by path.
        pub files: BTreeMap<String, Bytes>,
    }
}

impl PreservedDocument {
    /// Whether this is the document of a scene with this name and these entities, and not of another in the project.
    pub(super) fn is_for(&self, name: &str, entities: &[Option<PreservedObject>]) -> bool {
        let keys: BTreeSet<_> = self.keys.iter().collect();
        self.scene == name || entities.iter().flatten().any(|preserved| keys.contains(&preserved.key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::converter::testing::assert_shipping_knows_the_fields;

    #[test]
    fn shipping_knows_the_fields() {
        assert_shipping_knows_the_fields::<PreservedObject, PreservedDocument>();
    }
}
