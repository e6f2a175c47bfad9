//! How the document in the binary container differs from a ship file's.
//!
//! Invariant: reading undoes all that writing did, so a ship file is the same from every form.

use awaken_core::{Error, Json, JsonRef, Result};

use super::codes;
use super::file::SceneFile;
use crate::{AssetId, Document, Setting, Table};

/// The version of the binary container that this build writes. The document in it has a
/// [version of its own](super::SCENE_FILE_VERSION).
pub const SCENE_CONTAINER_VERSION: u32 = 2;
/// From this version on, a `scene` of null stands for the library scene that `entry` names.
const FIRST_VERSION_WITH_ONE_ENTRY_SCENE: u32 = 2;

impl SceneFile {
    /// The document of the container. Its spans are still bytes.
    pub(super) fn to_container_form(&self) -> Json {
        let mut root = self.root.clone();
        if self.repeats_entry_scene() {
            // The key keeps its place.
            root.set(Setting::Scene.key(), Json::NULL);
        }
        root
    }

    /// Whether `scene` is the entry's library scene, to the letter.
    pub(super) fn repeats_entry_scene(&self) -> bool {
        match (self.value_of(Setting::Scene), entry_scene(self)) {
            (Some(scene), Some(in_library)) => !scene.holds_bytes() && scene.to_text() == in_library.to_text(),
            _ => false,
        }
    }
}

/// Gives the document of a container of `version` its `scene` again.
pub(super) fn restore_entry_scene(document: &mut Document, version: u32) -> Result<()> {
    let has_scene = document.value_of(Setting::Scene).is_some_and(|scene| !scene.is_null());
    if has_scene || version < FIRST_VERSION_WITH_ONE_ENTRY_SCENE {
        return Ok(());
    }
    let Some(scene) = entry_scene(document).map(JsonRef::to_json) else {
        let cause = match document.entry() {
            Some(name) => format!("the game is to start with {name:?}, but the file has no scene of that name"),
            None => "the file has neither a scene to start with nor the name of one".to_owned(),
        };
        let error = Error::new(codes::NO_ENTRY, cause).with_remedy("export the game again");
        return Err(error.at(Setting::Entry.pointer()));
    };
    document.root.set(Setting::Scene.key(), scene);
    Ok(())
}

fn entry_scene(document: &Document) -> Option<JsonRef<'_>> {
    document.record(&AssetId::new(Table::Scenes, document.entry()?))
}
