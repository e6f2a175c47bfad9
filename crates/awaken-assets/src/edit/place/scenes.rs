//! Which scene a placement goes into, and making that scene.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use awaken_core::internal::list_some;
use awaken_core::{Diagnostic, Error, Result, Scene, SceneTree};

use super::placement::Placement;
use crate::edit::codes;
use crate::edit::select::GrowingTree;
use crate::{AssetId, Document, ProjectBundle, SceneId, Table};

/// The scene of each of some placements.
pub(super) struct Targets<'a> {
    placements: &'a [Placement],
    /// Every scene and prefab, by the name that starts a path.
    by_name: HashMap<String, SceneId>,
    /// Those that are no prefabs.
    levels: Vec<SceneId>,
    document: Document,
    /// Made when a parent is first looked for.
    library: OnceCell<Vec<(SceneId, GrowingTree)>>,
    /// The scenes in which a placement adds an entity, by the entity's name or prefab.
    added: HashMap<&'a str, HashSet<&'a SceneId>>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(document: &Document, placements: &'a [Placement]) -> Targets<'a> {
        let mut levels = document.scene_ids();
        let by_name = levels.iter().map(|id| (id.to_string(), id.clone())).collect();
        levels.retain(|id| !matches!(id, SceneId::Prefab(_)));
        let mut added: HashMap<_, HashSet<_>> = HashMap::new();
        if placements.iter().any(|placement| placement.scene.is_none()) {
            for Placement { name, prefab, scene, .. } in placements {
                if let Some((name, scene)) = name.as_deref().or(prefab.as_deref()).zip(scene.as_ref()) {
                    added.entry(name).or_default().insert(scene);
                }
            }
        }
        Targets { placements, by_name, levels, document: document.clone(), library: OnceCell::new(), added }
    }

    pub(super) fn of(&self, placement: &Placement) -> Result<SceneId> {
        const MAX_LISTED: usize = 5;
        match &placement.scene {
            Some(SceneId::Library(name)) => return self.document.find_scene(name).map_err(no_such_scene),
            Some(id) => return self.document.scene_by_id(id).map(|_| id.clone()),
            None => {}
        }
        let parent = placement.parent.as_deref();
        let (cause, remedy) = match &self.levels[..] {
            _ if let Some(id) = parent.and_then(|path| self.at_start_of(path)) => return Ok(id.clone()),
            [only] => return Ok(only.clone()),
            _ if let Some(id) = parent.and_then(|path| self.only_one_with(path)) => return Ok(id.clone()),
            [] => ("the project has no scene".to_owned(), "name a new one"),
            several => (format!("the project has several scenes: {}", list_some(several, MAX_LISTED)), "name one"),
        };
        Err(Error::new(codes::NO_TARGET_SCENE, cause).with_remedy(remedy))
    }

    fn at_start_of(&self, path: &str) -> Option<&SceneId> {
        path.match_indices('/').find_map(|(end, _)| self.by_name.get(&path[..end]))
    }

    /// The one library scene in which `path` matches, unless it could also mean what a placement adds to another.
    fn only_one_with(&self, path: &str) -> Option<&SceneId> {
        let library = self.library.get_or_init(|| self.index_library());
        let mut matching = library.iter().filter(|(_, tree)| tree.has_match(path)).map(|(id, _)| id);
        let first = matching.next()?;
        let mut added_to = path.split('/').filter_map(|name| self.added.get(name)).flatten();
        (matching.next().is_none() && added_to.all(|id| *id == first)).then_some(first)
    }

    fn index_library(&self) -> Vec<(SceneId, GrowingTree)> {
        let without_scene = self.placements.iter().filter(|placement| placement.scene.is_none());
        let parents: HashSet<&str> = without_scene.filter_map(|placement| placement.parent.as_deref()).collect();
        let mut library = Vec::new();
        for id in self.levels.iter().filter(|id| **id != SceneId::Open) {
            if let Ok(scene) = self.document.scene_by_id(id) {
                library.push((id.clone(), GrowingTree::new(SceneTree::of(&scene).value, parents.iter().copied())));
            }
        }
        library
    }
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
    let mut is_table_checked = false;
    for placement in placements {
        let Some(SceneId::Library(name)) = &placement.scene else { continue };
        if !seen.insert(name) {
            continue;
        }
        // Any other name that is not found would cost a search for the nearest.
        let is_open_scene = *name == SceneId::Open.to_string() && project.find_scene(name).is_ok();
        if is_open_scene || project.contains(&AssetId::new(Table::Scenes, name)) {
            let message = format!("the scene {name:?} is there already, and keeps what it has");
            notes.push(Diagnostic::info(codes::SCENE_EXISTS, message));
            continue;
        }
        if name.is_empty() {
            let error = Error::new(codes::BAD_NEW_ID, "a scene's name cannot be empty").with_remedy("give it one");
            return Err(placement.blame("scene", error));
        }
        if !std::mem::replace(&mut is_table_checked, true) {
            project.check_accepts(Table::Scenes)?;
        }
        project.set_scene(name, Scene::default())?;
        notes.extend(project.keep_a_start(&[AssetId::new(Table::Scenes, name)]));
    }
    Ok(notes)
}
