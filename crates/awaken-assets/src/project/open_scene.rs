//! The open scene: a copy under `scene`, or `sceneRef`, the name of the library scene that it equals.

use awaken_core::{Diagnostic, Json};

use crate::{AssetId, Document, Table, codes};

/// Stores `scene` as the open scene, once if it can.
pub(super) fn set(document: &mut Document, scene: Json) {
    replace_key(document, "sceneRef", "scene", scene);
    share_with_library(document);
}

/// Replaces `scene` with `sceneRef` when a library scene has the same text. Of several, the entry is taken.
pub(super) fn share_with_library(document: &mut Document) {
    let Some(open) = document.root.get("scene").filter(|_| document.open_scene_name().is_none()) else { return };
    let equal = document.records(Table::Scenes).filter(|(_, scene)| scene.is_identical(open));
    let entry = document.entry();
    if let Some(name) = equal.map(|(name, _)| name).min_by_key(|name| Some(name) != entry.as_ref()) {
        let name = Json::from(&*name);
        replace_key(document, "scene", "sceneRef", name);
    }
}

/// Replaces `sceneRef` with a copy of the scene that it names, unless a scene is stored under `scene` as well.
pub(super) fn copy_out_of_library(document: &mut Document) {
    let named = document.open_scene_name().and_then(|name| document.record(&AssetId::new(Table::Scenes, name)));
    if let Some(scene) =
        named.map(|named| document.root.get("scene").filter(|it| !it.is_null()).unwrap_or(named).to_json())
    {
        replace_key(document, "sceneRef", "scene", scene);
    }
}

/// No writer stores both, so they come from an edit by hand or a merge by lines.
pub(super) fn stored_twice(document: &Document) -> Option<Diagnostic> {
    let name = document.open_scene_name()?;
    let (named, copy) = (document.record(&AssetId::new(Table::Scenes, &*name))?, document.root.get("scene")?);
    let cause =
        format!("sceneRef says that {name:?} is open, and that counts, but another scene is stored as the open one");
    let warning = Diagnostic::warning(codes::TWO_OPEN_SCENES, format!("{cause}; both are kept until you remove one"));
    (!copy.is_null() && copy != named).then(|| warning.at("/scene"))
}

/// The new key takes the old one's place.
fn replace_key(document: &mut Document, old: &str, new: &str, value: Json) {
    let Some(root) = document.root.as_object_mut() else { return };
    root.insert_at(root.position(old).or(root.position(new)).unwrap_or(0), new, value);
    root.remove(old);
}
