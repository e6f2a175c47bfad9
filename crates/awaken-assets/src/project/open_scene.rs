//! The open scene: a copy under `scene`, or `sceneRef`, the name of the library scene that it equals.

use awaken_core::{Diagnostic, Json};

use crate::{AssetId, Document, Setting, Table, codes};

/// Stores `scene` as the open scene, once if it can.
pub(super) fn set(document: &mut Document, scene: Json) {
    replace_key(document, Setting::SceneRef, Setting::Scene, scene);
    share_with_library(document);
}

/// Replaces `scene` with `sceneRef` when a library scene has the same text. Of several, the entry is taken.
pub(super) fn share_with_library(document: &mut Document) {
    if document.open_scene_name().is_some() {
        return;
    }
    let Some(open) = document.value_of(Setting::Scene) else { return };
    let equal = document.records(Table::Scenes).filter(|(_, scene)| scene.is_identical(open));
    let entry = document.entry();
    if let Some(name) = equal.map(|(name, _)| name).min_by_key(|name| Some(name) != entry.as_ref()) {
        let name = Json::from(&*name);
        replace_key(document, Setting::Scene, Setting::SceneRef, name);
    }
}

/// Replaces `sceneRef` with a copy of the scene that it names, unless a scene is stored under `scene` as well.
pub(super) fn copy_out_of_library(document: &mut Document) {
    let Some(name) = document.open_scene_name() else { return };
    let Some(named) = document.record(&AssetId::new(Table::Scenes, name)) else { return };
    let scene = match document.value_of(Setting::Scene) {
        Some(copy) if !copy.is_null() => copy.to_json(),
        _ => named.to_json(),
    };
    replace_key(document, Setting::SceneRef, Setting::Scene, scene);
}

/// No writer stores both, so they come from an edit by hand or a merge by lines.
pub(super) fn stored_twice(document: &Document) -> Option<Diagnostic> {
    let name = document.open_scene_name()?;
    let named = document.record(&AssetId::new(Table::Scenes, &*name))?;
    let copy = document.value_of(Setting::Scene)?;
    if copy.is_null() || copy == named {
        return None;
    }
    let cause =
        format!("sceneRef says that {name:?} is open, and that counts, but another scene is stored as the open one");
    let warning = Diagnostic::warning(codes::TWO_OPEN_SCENES, cause).with_remedy("both are kept until you remove one");
    Some(warning.at(Setting::Scene.pointer()))
}

/// The new key takes the old one's place.
fn replace_key(document: &mut Document, old: Setting, new: Setting, value: Json) {
    let Some(root) = document.root.as_object_mut() else { return };
    let position = root.position(old.key()).or(root.position(new.key())).unwrap_or(0);
    root.insert_at(position, new.key(), value);
    root.remove(old.key());
}
