//! The data that a converter keeps in a project only so that a file of another format can be written again.
//!
//! It stands under the format's key: in `plugins`, as a component, and as a field of a record or of a joint. It holds
//! whole source files, their paths and their owners' ids, so it is nothing for players.

use std::collections::BTreeSet;

use awaken_core::internal::RawText;
use awaken_core::json::{Kind, Place};
use awaken_core::{Json, JsonRef, SceneEntity};

use crate::info::SkeletonInfo;
use crate::{Document, Setting, Table, located};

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

/// What one converter keeps. A game's own component or plugin may have the same key, so an export tells the
/// converter's by its fields.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Format {
    /// The name of its component, and its key in `plugins`.
    pub key: &'static str,
    /// Every field that its component can have.
    pub component_fields: &'static [&'static str],
    /// Every field that its entry in `plugins` can have.
    pub plugin_fields: &'static [&'static str],
}

/// The converters whose data an export leaves out, also in a build that has none of them.
pub const FORMATS: &[Format] = &[
    Format {
        key: GLTF,
        component_fields: &["extras", "aspectRatio", "endless", "endlessFar"],
        plugin_fields: &["copyright", "extras", "assetExtras", "sceneExtras"],
    },
    Format {
        key: BG2,
        component_fields: &["components", "fields", "model", "part"],
        plugin_fields: &["header", "files"],
    },
    Format {
        key: YUGMA,
        component_fields: &["key", "object", "detached", "model"],
        plugin_fields: &["scene", "document", "keys", "files"],
    },
    Format {
        key: RIG,
        component_fields: &["object", "scene"],
        plugin_fields: &["scene", "file", "meshes", "skeletons", "skins", "clips", "textures", "files"],
    },
];

/// Whether `value` is an object, most of whose fields are among these. A field that somebody added does not disguise it.
fn has_fields(value: JsonRef<'_>, fields: &[&str]) -> bool {
    let ours = value.members().filter(|(field, _)| fields.contains(&&**field)).count();
    let others = value.members().count() - ours;
    value.kind() == Kind::Object && (others == 0 || ours > others)
}

fn is_kept_component(name: &str, component: JsonRef<'_>) -> bool {
    FORMATS.iter().any(|format| format.key == name && has_fields(component, format.component_fields))
}

/// Whether the value at `pointer` in `entity` is a part of such data.
pub(crate) fn is_kept_in(entity: &SceneEntity, pointer: &str) -> bool {
    let mut segments = Place::segments(pointer);
    let (Some(key), Some(name), Some(field)) = (segments.next(), segments.next(), segments.next()) else {
        return false;
    };
    key == "components"
        && !(name == GLTF && field == CUSTOM_PROPERTIES)
        && entity.component(&name).is_some_and(|component| is_kept_component(&name, component))
}

/// Where a document has such data, as JSON pointers.
#[derive(Clone, Debug, Default)]
pub(crate) struct RoundTripData(BTreeSet<String>);

impl RoundTripData {
    pub(crate) fn of(document: &Document) -> RoundTripData {
        let mut places = RoundTripData::default();
        for Format { key, plugin_fields, .. } in FORMATS {
            if document.plugin(key).is_some_and(|data| has_fields(data, plugin_fields)) {
                places.0.insert(format!("/{}/{key}", Setting::Plugins));
            }
        }
        for (pointer, scene) in document.all_scenes() {
            places.add_scene(scene.as_json().view(), &pointer);
        }
        for table in [Table::Meshes, Table::Materials, Table::Skeletons] {
            for stored in located::records_of(document, table) {
                let place = Place::of(&stored.pointer);
                places.add_members(stored.record, &place);
                for (index, joint) in SkeletonInfo::new(stored.record).joints().enumerate() {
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
        if !FORMATS.iter().any(|format| scene.may_contain(&format!("\"{}\"", format.key))) {
            return;
        }
        for (index, entity) in scene.get("entities").into_iter().flat_map(JsonRef::items).enumerate() {
            for (name, component) in entity.get("components").into_iter().flat_map(JsonRef::members) {
                if !is_kept_component(&name, component) {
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
        if self.0.is_empty() {
            return false;
        }
        let mut ancestors = pointer.match_indices('/').map(|(end, _)| &pointer[..end]);
        self.0.contains(pointer) || ancestors.any(|ancestor| self.0.contains(ancestor))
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
