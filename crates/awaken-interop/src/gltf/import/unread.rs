//! The warnings for what a file holds beside the scene that is read.

use std::collections::HashSet;

use awaken_assets::core::JsonRef;

use super::Importer;
use crate::gltf::morph::TARGET_NAMES;
use crate::gltf::preserved::foreign_extras;
use crate::gltf::problems::listed;

/// The lists whose items' `extras` have no place in a project.
const LOSING_EXTRAS: [&str; 6] = ["animations", "cameras", "images", "meshes", "skins", "textures"];

impl Importer<'_> {
    pub(super) fn note_unused_items(&mut self, shown: Option<usize>) {
        let drawn = self.tree.places.iter().filter_map(|placed| placed.node.mesh).collect();
        self.note_all_but("scenes", &shown.into_iter().collect());
        self.note_all_but("meshes", &drawn);
        self.note_all_but("materials", &self.material_ids.keys().map(|&(index, _)| index).collect());
    }

    fn note_all_but(&mut self, list: &str, read: &HashSet<usize>) {
        let label = |(index, item): (usize, JsonRef<'_>)| match item.get("name").and_then(JsonRef::as_str) {
            Some(name) => format!("\"{name}\""),
            None => format!("number {index}"),
        };
        let items = self.document.json.get(list).into_iter().flat_map(JsonRef::items).enumerate();
        let others: Vec<String> = items.filter(|(index, _)| !read.contains(index)).map(label).collect();
        if !others.is_empty() {
            let message = format!("only one scene is read, so these {list} are left out: {}", listed(&others));
            self.sink.notes.not_converted(format_args!("/{list}"), message);
        }
    }

    pub(super) fn note_lost_extras(&mut self) {
        for list in LOSING_EXTRAS {
            let mut items = self.document.json.get(list).into_iter().flat_map(JsonRef::items);
            let has_extras = |item: JsonRef<'_>| {
                let mut extras = item.get("extras").map(JsonRef::to_json);
                if let Some(extras) = &mut extras {
                    extras.remove(TARGET_NAMES);
                }
                foreign_extras(extras.as_ref()).is_some()
            };
            if let Some(index) = items.position(has_extras) {
                self.sink.notes.not_converted(
                    format_args!("/{list}/{index}/extras"),
                    format!("the extras of {list} are left out"),
                );
            }
        }
    }
}
