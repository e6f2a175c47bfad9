//! The glTF models of `custom_gltf` objects. In a project, a model's entities hang under its object's, as *parts*.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, PoisonError};

use awaken_assets::core::{Bytes, Context, Entity, Outcome, Registry, Result, SceneEntity};
use awaken_assets::{AssetId, ProjectBundle, Table};

use super::preserved::KEY;
use crate::converter::mesh::same_mesh;
use crate::files::{check_relative, segments};
use crate::{Files, gltf};

/// A model as a project of its own.
pub(super) struct Model {
    pub project: ProjectBundle,
    /// Its entities, numbered from 0.
    pub parts: Vec<SceneEntity>,
    /// The files that it was read from, by path.
    pub files: BTreeMap<String, Bytes>,
}

impl Model {
    /// Reads the model at `url`, within a job, giving its assets ids that start with `name`.
    pub(super) fn load(url: &str, name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<Model>> {
        let files = Recording { files, read: Mutex::default() };
        let bytes = gltf::load_uri(url, &files)?;
        let path = files.first_path();
        let converted = gltf::convert(&bytes, name, None, &Subfolder::of(&files, &path), context);
        let converted = match path.as_str() {
            "" => converted?,
            path => converted.map_err(|error| error.in_file(path))?.in_file(path),
        };
        let files = files.read.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(converted.map(|project| Model { parts: parts_of(&project, context), project, files }))
    }

    /// Puts `name` before each id under which `other` has something else. A model that we exported keeps its old ids,
    /// so two can have one.
    pub(super) fn rename_clashing_assets(
        &mut self,
        other: &ProjectBundle,
        name: &str,
        context: &Context,
    ) -> Result<()> {
        // A new id changes the assets that name it, which may then clash in turn.
        loop {
            let differs =
                |asset: &AssetId| other.record(asset).is_some_and(|it| Some(it) != self.project.record(asset));
            let clashing = self.assets().filter(|asset| differs(asset));
            let new_ids: Vec<_> = clashing.map(|asset| (asset.clone(), format!("{name}/{}", asset.id))).collect();
            if new_ids.is_empty() {
                return Ok(());
            }
            self.project.rename_all(&new_ids, context)?;
            self.parts = parts_of(&self.project, context);
        }
    }

    /// Its assets, without its scene.
    pub(super) fn assets(&self) -> impl Iterator<Item = AssetId> {
        self.project.assets().filter(|asset| !asset.table.holds_scenes())
    }

    /// Whether `project` has each of its assets unchanged.
    pub(super) fn is_intact_in(&self, project: &ProjectBundle) -> bool {
        let is_same_mesh =
            |id: &str| self.project.get(id).is_ok_and(|own| project.get(id).is_ok_and(|it| same_mesh(&own, &it)));
        self.assets().all(|asset| {
            project.record(&asset) == self.project.record(&asset)
                || (asset.table == Table::Meshes && is_same_mesh(&asset.id))
        })
    }
}

fn parts_of(project: &ProjectBundle, context: &Context) -> Vec<SceneEntity> {
    let entities: Vec<_> = project.open_scene().iter().flat_map(|scene| scene.entities()).collect();
    renumbered(&entities, 0, None, &context.registry)
}

/// Copies of `entities` with ids from `first`, and without our component. One whose parent is not among them hangs
/// from `top`.
pub(super) fn renumbered<'a>(
    entities: impl IntoIterator<Item = &'a SceneEntity>,
    first: usize,
    top: Option<Entity>,
    registry: &Registry,
) -> Vec<SceneEntity> {
    let mut copies: Vec<SceneEntity> = entities.into_iter().cloned().collect();
    let new_ids = (first..).map(Entity::from_index);
    let ids: HashMap<_, _> = copies.iter().map(SceneEntity::id).zip(new_ids.clone()).collect();
    for (copy, id) in copies.iter_mut().zip(new_ids) {
        copy.set_id(id);
        copy.set_parent(copy.parent().and_then(|parent| ids.get(&Some(parent)).copied()).or(top));
        copy.remove_component(KEY);
        copy.remap_references(registry, |old, _| ids.get(&Some(old)).copied());
    }
    copies
}

/// Other [`Files`], noting each that is read.
struct Recording<'a> {
    files: &'a dyn Files,
    read: Mutex<BTreeMap<String, Bytes>>,
}

impl Recording<'_> {
    /// The path of the one file read so far; empty when the model was a data URI.
    fn first_path(&self) -> String {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).keys().next().cloned().unwrap_or_default()
    }
}

impl Files for Recording<'_> {
    fn read(&self, name: &str) -> Result<Bytes> {
        let bytes = self.files.read(name)?;
        let path = segments(name)?.join("/");
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(path, bytes.clone());
        Ok(bytes)
    }
}

/// Other [`Files`] as a model among them sees them, since it names its own files from its own folder.
struct Subfolder<'a> {
    files: &'a dyn Files,
    /// Empty, or ending in `/`.
    folder: &'a str,
}

impl<'a> Subfolder<'a> {
    fn of(files: &'a dyn Files, model_path: &'a str) -> Subfolder<'a> {
        Subfolder { files, folder: model_path.trim_end_matches(|character| character != '/') }
    }
}

impl Files for Subfolder<'_> {
    fn read(&self, name: &str) -> Result<Bytes> {
        check_relative(name)?;
        self.files.read(&format!("{}{name}", self.folder))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MemoryFiles;
    use crate::codes::OUTSIDE_FOLDER;

    #[test]
    fn a_model_may_name_a_file_anywhere_under_the_scenes_folder() {
        let files = MemoryFiles::from_iter([("Art/a.png", vec![1]), ("models/a.png", vec![2])]);
        let seen = Subfolder::of(&files, "models/a.gltf");
        assert_eq!(*seen.read("../Art/a.png").unwrap(), [1]);
        assert_eq!(*seen.read("a.png").unwrap(), [2]);
        for name in ["/a.png", "../../a.png"] {
            assert_eq!(seen.read(name).unwrap_err().kind(), OUTSIDE_FOLDER, "{name}");
        }
    }
}
