//! The data that a converter keeps in a project only so that a file of another format can be written again.
//!
//! It stands under the format's key: in `plugins`, as a component, and as a field of a record or of a joint. It holds
//! whole source files, their paths and their owners' ids, so it is nothing for players.

use std::collections::BTreeSet;

use awaken_core::json::Place;
use awaken_core::{Json, JsonRef};

use crate::graph::stored;
use crate::{Document, Table};

/// The key of glTF's data.
pub const GLTF: &str = "gltf";
/// The key of bg2's data.
pub const BG2: &str = "bg2";
/// The key of Yugma's data.
pub const YUGMA: &str = "yugma";
/// The key of a rig scene's data.
pub const RIG: &str = "rig";

/// In the component `gltf`, an artist's custom properties, which a game's scripts read.
const CUSTOM_PROPERTIES: &str = "extras";

/// Where a document has such data, as JSON pointers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places(BTreeSet<String>);

impl Places {
    pub(crate) fn of(document: &Document) -> Places {
        let mut places = Places::default();
        if let Some(plugins) = document.root.get("plugins") {
            places.add_members(plugins, &Place::of("/plugins"));
            // A plugin of the engine may well be called "rig". Ours holds the file.
            if plugins.get(RIG).is_some_and(|rig| rig.get("file").is_some() && rig.get("scene").is_some()) {
                places.0.insert(format!("/plugins/{RIG}"));
            }
        }
        for (pointer, scene) in document.all_scenes() {
            places.add_scene(scene.as_json().view(), &pointer);
        }
        for table in [Table::Meshes, Table::Materials, Table::Skeletons] {
            for stored in stored::records_of(document, table) {
                let place = Place::of(&stored.pointer);
                places.add_members(stored.record, &place);
                for (index, joint) in stored.record.get("joints").into_iter().flat_map(JsonRef::items).enumerate() {
                    places.add_members(joint, &place.key("joints").index(index));
                }
            }
        }
        places
    }

    fn add_members(&mut self, object: JsonRef<'_>, place: &Place<'_>) {
        for (key, _) in object.members() {
            if [GLTF, BG2, YUGMA].contains(&&*key) {
                self.0.insert(place.key(&key).to_string());
            }
        }
    }

    fn add_scene(&mut self, scene: JsonRef<'_>, pointer: &str) {
        if ![GLTF, BG2, YUGMA, RIG].iter().any(|key| scene.may_contain(&format!("\"{key}\""))) {
            return;
        }
        for (index, entity) in scene.get("entities").into_iter().flat_map(JsonRef::items).enumerate() {
            for (name, component) in entity.get("components").into_iter().flat_map(JsonRef::members) {
                let place = || format!("{pointer}/entities/{index}/components/{name}");
                match &*name {
                    GLTF if component.get(CUSTOM_PROPERTIES).is_some_and(|extras| !extras.is_null()) => {
                        for (field, _) in component.members().filter(|(field, _)| field != CUSTOM_PROPERTIES) {
                            self.0.insert(Place::of(&place()).key(&field).to_string());
                        }
                    }
                    GLTF | BG2 | YUGMA => _ = self.0.insert(place()),
                    // So may a game's own component. Ours has an object's number, and at most its scene's name.
                    RIG if component.get("object").is_some()
                        && component.members().all(|(field, _)| field == "object" || field == "scene") =>
                    {
                        self.0.insert(place());
                    }
                    _ => {}
                }
            }
        }
    }

    /// Whether the value at `pointer` is such data, or a part of it.
    pub(crate) fn covers(&self, pointer: &str) -> bool {
        !self.0.is_empty()
            && (self.0.contains(pointer) || pointer.match_indices('/').any(|(end, _)| self.0.contains(&pointer[..end])))
    }

    /// `root` without that data. Everything else keeps its pointer.
    pub(crate) fn removed_from(&self, root: &Json) -> Json {
        let mut root = root.clone();
        for pointer in &self.0 {
            if let Some((holder, _)) = pointer.rsplit_once('/')
                && let Some(key) = Place::segments(pointer).last()
                && let Some(holder) = root.pointer_mut(holder)
            {
                holder.remove(&key);
            }
        }
        root
    }
}
