//! The data that a converter keeps in a project only so that a file of another format can be written again.
//!
//! It stands under the format's key: in `plugins`, as a component, and as a field of a record or of a joint. It holds
//! whole source files, their paths and their owners' ids, so it is nothing for players.

use std::collections::BTreeSet;

use awaken_core::internal::RawText;
use awaken_core::json::{Kind, Place};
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

/// A game's own component or plugin may have one of these keys too, so ours are told by their fields.
struct Shape {
    key: &'static str,
    component: &'static [&'static str],
    plugin: &'static [&'static str],
}

const SHAPES: [Shape; 4] = [
    Shape {
        key: GLTF,
        component: &["extras", "aspectRatio", "endless"],
        plugin: &["copyright", "extras", "sceneExtras"],
    },
    Shape { key: BG2, component: &["components", "fields", "model", "part"], plugin: &["header", "files"] },
    Shape {
        key: YUGMA,
        component: &["key", "object", "detached", "model"],
        plugin: &["scene", "document", "keys", "files"],
    },
    Shape {
        key: RIG,
        component: &["object", "scene"],
        plugin: &["scene", "file", "meshes", "skeletons", "skins", "clips", "textures", "files"],
    },
];

/// Whether `value` is an object, most of whose fields are among these. A field that somebody added does not disguise it.
fn is_shaped(value: JsonRef<'_>, fields: &[&str]) -> bool {
    let (ours, others): (Vec<_>, Vec<_>) = value.members().partition(|(field, _)| fields.contains(&&**field));
    value.kind() == Kind::Object && (others.is_empty() || ours.len() > others.len())
}

/// Where a document has such data, as JSON pointers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places(BTreeSet<String>);

impl Places {
    pub(crate) fn of(document: &Document) -> Places {
        let mut places = Places::default();
        for Shape { key, plugin, .. } in &SHAPES {
            let pointer = format!("/plugins/{key}");
            if document.root.pointer(&pointer).is_some_and(|data| is_shaped(data, plugin)) {
                places.0.insert(pointer);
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
            if [GLTF, BG2].contains(&&*key) {
                self.0.insert(place.key(&key).to_string());
            }
        }
    }

    fn add_scene(&mut self, scene: JsonRef<'_>, pointer: &str) {
        if !SHAPES.iter().any(|shape| scene.may_contain(&format!("\"{}\"", shape.key))) {
            return;
        }
        for (index, entity) in scene.get("entities").into_iter().flat_map(JsonRef::items).enumerate() {
            for (name, component) in entity.get("components").into_iter().flat_map(JsonRef::members) {
                if !SHAPES.iter().any(|shape| shape.key == name && is_shaped(component, shape.component)) {
                    continue;
                }
                let place = format!("{pointer}/entities/{index}/components/{name}");
                if name == GLTF && component.get(CUSTOM_PROPERTIES).is_some_and(|extras| !extras.is_null()) {
                    for (field, _) in component.members().filter(|(field, _)| field != CUSTOM_PROPERTIES) {
                        self.0.insert(Place::of(&place).key(&field).to_string());
                    }
                } else {
                    self.0.insert(place);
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
