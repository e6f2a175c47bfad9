//! The scenes of a version, after migration, and which scene of one version became which of the next.

use std::collections::BTreeMap;

use crate::assets::{ProjectBundle, Table};
use crate::core::{Scene, migrate_scene};
use crate::member::{OPEN_SCENE, as_scene};
use crate::version::Version;

/// Scenes by table and name. One that is in no table has its key in the file for a name.
type Scenes = BTreeMap<(Option<Table>, String), Scene>;

pub(super) fn all(version: &Version) -> Vec<Scene> {
    stored(version).values().map(|scene| migrate_scene(scene).value).collect()
}

/// Each scene that differs, before and after.
pub(super) fn changed(old: &Version, new: &Version) -> Vec<[Scene; 2]> {
    let (mut before, mut after) = (stored(old), stored(new));
    let mut pairs = Vec::new();
    before.retain(|key, scene| match after.remove(key) {
        Some(next) => {
            pairs.push([scene.clone(), next]);
            false
        }
        None => true,
    });
    // A library scene that is edited becomes the open scene.
    if let Version::Project(project) = old
        && let Some(edited) = after.remove(&(None, OPEN_SCENE.to_owned()))
    {
        pairs.extend(project.open_scene().map(|scene| [scene, edited]));
    }
    // The only one that went may be the only one that came, under another name.
    before.retain(|(table, _), _| table.is_some());
    if let (1, 1) = (before.len(), after.len()) {
        pairs.extend(before.into_values().zip(after.into_values()).map(<[Scene; 2]>::from));
    }
    pairs.retain(|[old, new]| !old.as_json().view().is_identical(new.as_json().view()));
    pairs.iter().map(|pair| pair.each_ref().map(|scene| migrate_scene(scene).value)).collect()
}

pub(super) fn stored(version: &Version) -> Scenes {
    match version {
        Version::Project(project) => of_project(project),
        Version::Json(json) => match as_scene(Some(json.view())) {
            Some(scene) => [((None, String::new()), scene)].into(),
            None => json.members().filter_map(|(key, it)| Some(((None, key.into()), as_scene(Some(it))?))).collect(),
        },
        Version::Absent | Version::Ship(_) => Scenes::new(),
    }
}

fn of_project(project: &ProjectBundle) -> Scenes {
    let mut scenes = Scenes::new();
    for table in [Table::Scenes, Table::Prefabs] {
        for (name, record) in project.records(table) {
            if let Some(scene) = as_scene(Some(record)) {
                scenes.insert((Some(table), name.into()), scene);
            }
        }
    }
    if let Some(scene) = as_scene(project.as_json().get(OPEN_SCENE)) {
        scenes.insert((None, OPEN_SCENE.to_owned()), scene);
    }
    scenes
}
