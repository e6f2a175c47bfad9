//! What a project has no field for, preserved for the round trip.

use std::collections::BTreeMap;

use awaken_assets::core::{Bytes, Component, define_record};

/// The name of the component, and the key under `plugins`.
pub(super) const KEY: &str = awaken_assets::round_trip::RIG;

define_record! {
    /// The component `rig`.
    pub(super) struct PreservedObject {
        /// The entity's object in the preserved file.
        pub object: usize => required(),
        /// The name of the scene that it was read as, so that an entity from another file is not taken for it.
        pub scene: String,
    }
}

impl Component for PreservedObject {
    const NAME: &'static str = KEY;
}

define_record! {
    /// `plugins.rig`.
    pub(super) struct PreservedFile {
        /// The name of the scene that it was read as.
        pub scene: String,
        /// The file, with each mesh, and each animation that became a clip, emptied.
        pub file: Bytes => required(),
        /// For each asset that was made of a record, that record's index among those of its kind.
        pub meshes: BTreeMap<String, u32>,
        pub skeletons: BTreeMap<String, u32>,
        pub skins: BTreeMap<String, u32>,
        pub clips: BTreeMap<String, u32>,
        /// For each texture, the path of its image from the rig file's folder.
        pub textures: BTreeMap<String, String>,
        /// By such a path, the files that no texture holds unchanged.
        pub files: BTreeMap<String, Bytes>,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::converter::testing::assert_shipping_knows_the_fields;

    #[test]
    fn shipping_knows_the_fields() {
        assert_shipping_knows_the_fields::<PreservedObject, PreservedFile>();
    }
}
