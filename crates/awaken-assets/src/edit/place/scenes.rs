//! Which scene a placement goes into, and making that scene.

use std::collections::HashSet;

use awaken_core::internal::list_some;
use awaken_core::{Diagnostic, Error, Result, Scene};

use super::placement::Placement;
use crate::edit::codes;
use crate::{AssetId, Document, ProjectBundle, SceneId, Table};

/// `scenes` are the project's [`scene_ids`](Document::scene_ids).
pub(super) fn target_of(placement: &Placement, scenes: &[SceneId], document: &Document) -> Result<SceneId> {
    const MAX_LISTED: usize = 5;
    match &placement.scene {
        Some(SceneId::Library(name)) => return document.find_scene(name).map_err(no_such_scene),
        Some(id) => return document.scene_by_id(id).map(|_| id.clone()),
        None => {}
    }
    if let Some(parent) = &placement.parent
        && let Some(id) = scenes.iter().find(|id| parent.starts_with(&format!("{id}/")))
    {
        return Ok(id.clone());
    }
    let levels: Vec<&SceneId> = scenes.iter().filter(|id| !matches!(id, SceneId::Prefab(_))).collect();
    let (cause, remedy) = match levels[..] {
        [only] => return Ok(only.clone()),
        [] => ("the project has no scene".to_owned(), "name a new one"),
        _ => (format!("the project has several scenes: {}", list_some(levels, MAX_LISTED)), "name one"),
    };
    Err(Error::new(codes::NO_TARGET_SCENE, cause).with_remedy(remedy))
}

fn no_such_scene(error: Error) -> Error {
    if error.kind() != awaken_core::codes::NOT_FOUND {
        return error;
    }
    let Diagnostic { message, remedy: hint, .. } = error.into();
    Error::new(codes::NO_TARGET_SCENE, message).with_remedy(hint.unwrap_or_else(|| "name another".to_owned()))
}

/// Adds each library scene that a placement names and the project lacks. Returns notes on what else that took.
pub(super) fn add_missing(project: &mut ProjectBundle, placements: &[Placement]) -> Result<Vec<Diagnostic>> {
    let mut notes = Vec::new();
    let mut seen = HashSet::new();
    for placement in placements {
        let Some(SceneId::Library(name)) = &placement.scene else { continue };
        if !seen.insert(name) {
            continue;
        }
        if project.contains(&AssetId::new(Table::Scenes, name)) || project.find_scene(name).is_ok() {
            let message = format!("the scene {name:?} is there already, and keeps what it has");
            notes.push(Diagnostic::info(codes::SCENE_EXISTS, message));
            continue;
        }
        if name.is_empty() {
            let error = Error::new(codes::BAD_NEW_ID, "a scene's name cannot be empty").with_remedy("give it one");
            return Err(placement.blame("scene", error));
        }
        project.check_accepts(Table::Scenes)?;
        project.set_scene(name, Scene::default())?;
        notes.extend(keep_a_start(project));
    }
    Ok(notes)
}

/// With no entry and no open scene a game starts with its only scene, and so with none once it has a second.
fn keep_a_start(project: &mut ProjectBundle) -> Option<Diagnostic> {
    let has_start = project.entry().is_some() || project.open_scene().is_some();
    if has_start || project.is_package() || project.records(Table::Scenes).count() > 2 {
        return None;
    }
    let first = project.records(Table::Scenes).next()?.0.into_owned();
    project.set_entry(&first);
    Some(Diagnostic::info(codes::ENTRY_SET, format!("the project had no entry, which is now {first:?}")))
}
