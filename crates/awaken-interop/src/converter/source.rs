//! The scene that an export reads.
//!
//! Invariant: every format meets bad data alike. A value that the format converts and that cannot be read is an error,
//! since no output would be right. What it leaves out is not read, and so stops nothing. A missing asset, an
//! unrecognised record and an unusable texture are warnings, and the output goes without them.

use std::cell::RefCell;
use std::collections::HashMap;

use awaken_assets::codes::UNRECOGNISED_RECORD;
use awaken_assets::core::components::{Joint, MeshRenderer, Transform};
use awaken_assets::core::json::Place;
use awaken_assets::core::{
    Component, Context, Diagnostic, Error, Hierarchy, Matrix, Record, Result, Scene, SceneEntity, codes, migrate_scene,
};
use awaken_assets::graph::{Referrer, is_built_in};
use awaken_assets::records::{Material, MeshMaterial, Skeleton};
use awaken_assets::{Asset, AssetId, MeshData, ProjectBundle, ReferenceGraph, Setting, Table, TexturePng};

use super::notes::{Notes, errors_as_warnings};
use super::skeleton::rest_pose;
use crate::codes::NOT_CONVERTED;
use crate::{ExportOptions, primitives};

/// One scene of a project, migrated. An entity is named by its position in [`entities`](Self::entities).
pub struct Source<'a> {
    /// Holds the assets that the scene names.
    pub project: &'a ProjectBundle,
    /// The limits, the known components and the progress listener.
    pub context: &'a Context,
    /// The scene's name, or the export's for an open scene that has none.
    pub name: String,
    /// Where the scene stands in the project's JSON.
    pub pointer: String,
    /// Read their components with [`get`](Self::get), whose errors point into the project.
    pub entities: Vec<SceneEntity>,
    /// A forest, whatever the entities say.
    pub hierarchy: Hierarchy,
    /// The format's key in `plugins`.
    key: &'static str,
    /// By the id of a skeleton.
    rest_poses: RefCell<HashMap<String, Vec<Matrix>>>,
}

/// What an entity draws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The component as it is stored. Its mesh exists, in the project or built in.
    pub renderer: MeshRenderer,
    /// The id of a plain material that exists: the renderer's, or else its mesh's default. Empty for plain white.
    pub material: String,
}

impl<'a> Source<'a> {
    /// The scene that `options` asks for, for the format whose data the project keeps under `key`.
    pub fn new(
        project: &'a ProjectBundle,
        key: &'static str,
        options: &ExportOptions,
        context: &'a Context,
        notes: &mut Notes,
    ) -> Result<Source<'a>> {
        let (stored, scene) = choose_scene(project, options)?;
        let pointer = stored.as_ref().map_or_else(|| "/scene".to_owned(), |asset| project.pointer_to(asset));
        let name = match stored {
            Some(asset) => asset.id,
            None => project.open_scene_name().map_or_else(|| options.name.clone(), String::from),
        };
        let entities: Vec<_> = migrate_scene(&scene).value.entities().collect();
        let hierarchy = notes.take(errors_as_warnings(Hierarchy::of(&entities)).at(&pointer));
        Ok(Source { project, context, name, pointer, entities, hierarchy, key, rest_poses: RefCell::default() })
    }

    /// Where an entity stands in the project's JSON.
    pub fn entity_pointer(&self, index: usize) -> String {
        format!("{}/entities/{index}", self.pointer)
    }

    /// A component of an entity, if it has it.
    pub fn get<C: Component>(&self, index: usize) -> Result<Option<C>> {
        self.entities[index].get().map_err(|error| error.at(self.entity_pointer(index)))
    }

    /// What an import from this format kept in `plugins` for the round trip.
    pub fn preserved<T: Record>(&self) -> Result<Option<T>> {
        let Some(json) = self.project.plugin(self.key) else {
            return Ok(None);
        };
        T::read(json).map(Some).map_err(|error| error.at(Place::of("/plugins").key(self.key)))
    }

    /// Whether the project has this asset in a form that we know. If not, an id that is not empty gets a warning.
    fn has(&self, table: Table, id: &str, notes: &mut Notes) -> bool {
        if id.is_empty() {
            return false;
        }
        let asset = AssetId::new(table, id);
        let why = match self.project.record(&asset) {
            Some(record) if table.recognises(record) => return true,
            Some(_) => Diagnostic::warning(UNRECOGNISED_RECORD, "its record lacks the fields that we expect")
                .at(self.project.pointer_to(&asset)),
            None => Diagnostic::warning(codes::NOT_FOUND, "the project has no such asset")
                .with_remedy("add it, or change the reference"),
        };
        notes.leave_out_asset(asset, why);
        false
    }

    /// The asset that a reference names; `None` for an empty id, and with a warning for a missing or
    /// unrecognised record.
    pub fn asset<T: Asset>(&self, id: &str, notes: &mut Notes) -> Result<Option<T>> {
        // For a missing asset, `get` would search the whole table for ids to suggest.
        if !self.has(T::TABLE, id, notes) {
            return Ok(None);
        }
        match self.project.get(id) {
            Err(error) if error.kind() == UNRECOGNISED_RECORD => {
                notes.leave_out_asset(AssetId::new(T::TABLE, id), error.into());
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// [`asset`](Self::asset) for one that the output can do without: every fault is a warning, but for a limit.
    pub fn optional_asset<T: Asset>(&self, id: &str, notes: &mut Notes) -> Result<Option<T>> {
        match self.asset(id, notes) {
            Err(error) if error.kind() != codes::LIMIT => {
                notes.leave_out_asset(AssetId::new(T::TABLE, id), error.into());
                Ok(None)
            }
            read => read,
        }
    }

    /// What an entity draws; `None` when it has no mesh, or a missing one.
    pub fn drawing(&self, index: usize, notes: &mut Notes) -> Result<Option<Drawing>> {
        let Some(renderer) = self.get::<MeshRenderer>(index)? else { return Ok(None) };
        if !self.has_mesh(&renderer.mesh, notes) {
            return Ok(None);
        }
        let mut material = String::new();
        if self.has_plain_material(&renderer.material, notes) {
            material.clone_from(&renderer.material);
        } else if self.project.contains(&AssetId::new(MeshMaterial::TABLE, &renderer.mesh))
            && let Some(MeshMaterial(default)) = self.asset(&renderer.mesh, notes)?
            && self.has_plain_material(&default, notes)
        {
            material = default;
        }
        Ok(Some(Drawing { renderer, material }))
    }

    /// The project's own mesh goes before a built-in one of the same id.
    fn has_mesh(&self, id: &str, notes: &mut Notes) -> bool {
        if is_built_in(Table::Meshes, id) && !self.project.contains(&AssetId::new(Table::Meshes, id)) {
            return true;
        }
        self.has(Table::Meshes, id, notes)
    }

    fn has_plain_material(&self, id: &str, notes: &mut Notes) -> bool {
        let material = AssetId::new(Table::Materials, id);
        if !self.project.contains(&material)
            && let Some(shader) = material.namesake()
            && self.project.contains(&shader)
        {
            let why = Diagnostic::warning(NOT_CONVERTED, "it is made of shader hooks, which the format lacks");
            notes.leave_out_asset(material, why.at(self.project.pointer_to(&shader)));
            return false;
        }
        self.has(Table::Materials, id, notes)
    }

    /// The material of a [`Drawing`], for a format that has no use for its id.
    pub fn material(&self, drawing: &Drawing) -> Result<Material> {
        if drawing.material.is_empty() { Ok(Material::default()) } else { self.project.get(&drawing.material) }
    }

    /// The mesh that the project has under this id, or else the built-in one. Its arrays and indices agree.
    pub fn mesh(&self, id: &str) -> Result<MeshData> {
        let asset = AssetId::new(Table::Meshes, id);
        if !self.project.contains(&asset)
            && let Some(built_in) = primitives::built_in(id)
        {
            return Ok(built_in);
        }
        let mesh: MeshData = self.project.get(id)?;
        mesh.check().map_err(|error| error.at(self.project.pointer_to(&asset)))?;
        Ok(mesh)
    }

    /// A texture as a PNG file. One that is missing, damaged or has no such form, as a device's has not, gets a warning.
    pub fn texture(&self, id: &str, notes: &mut Notes) -> Result<Option<TexturePng>> {
        self.optional_asset(id, notes)
    }

    /// The joint that an entity follows, and its matrix at rest. One that is missing gets a warning.
    pub fn joint(&self, index: usize, notes: &mut Notes) -> Result<Option<(Joint, Matrix)>> {
        let Some(joint) = self.get::<Joint>(index)? else { return Ok(None) };
        let mut poses = self.rest_poses.borrow_mut();
        if !poses.contains_key(&joint.skeleton) {
            let Some(skeleton) = self.asset::<Skeleton>(&joint.skeleton, notes)? else { return Ok(None) };
            poses.insert(joint.skeleton.clone(), rest_pose(&skeleton));
        }
        let Some(&at_rest) = poses[&joint.skeleton].get(joint.joint as usize) else {
            let message =
                format!("skeletons:{} has no joint {}, so the entity follows its parent", joint.skeleton, joint.joint);
            let warning = Diagnostic::warning(codes::NOT_FOUND, message).with_remedy("name a joint that it has");
            notes.push_once(warning.at(self.entity_pointer(index)));
            return Ok(None);
        };
        Ok(Some((joint, at_rest)))
    }

    /// Where each entity is, with every skeleton at rest.
    pub fn world_matrices(&self, notes: &mut Notes) -> Result<Vec<Matrix>> {
        let mut matrices = vec![Matrix::IDENTITY; self.entities.len()];
        for (index, _) in self.hierarchy.depth_first() {
            let mut outer = self.hierarchy.parent(index).map_or(Matrix::IDENTITY, |parent| matrices[parent]);
            if let Some((_, at_rest)) = self.joint(index, notes)? {
                outer = outer * at_rest;
            }
            matrices[index] = outer * self.get::<Transform>(index)?.unwrap_or_default().matrix();
        }
        Ok(matrices)
    }

    /// Names what `plugins` holds for plugins and other formats, which no export takes along.
    pub fn note_other_plugins(&self, notes: &mut Notes) {
        for (key, _) in self.project.plugins() {
            if key != self.key {
                notes.leave_out("the data in plugins of", &key);
            }
        }
    }

    /// Names the other scenes, the tables that are not `converted`, and the assets that the scene does not use.
    pub fn note_other_assets(&self, converted: &[Table], notes: &mut Notes) {
        let mut alone = self.project.clone();
        alone.set_open_scene(Scene::new(self.entities.iter().cloned()));
        alone.set_setting(Setting::Plugins.key(), self.project.plugin(self.key).into());
        let graph = ReferenceGraph::of(&alone, self.context);
        let mut roots = vec![Referrer::OpenScene, Referrer::Setting(Setting::Plugins.key().into())];
        if let Some(name) = alone.open_scene_name() {
            roots.push(AssetId::new(Table::Scenes, name).into());
        }
        let used = graph.reach(roots);
        for asset in self.project.assets() {
            match asset.table {
                Table::Scenes | Table::Prefabs if asset.id == self.name => {}
                Table::Scenes => notes.leave_out("other scenes", &asset.id),
                table if !converted.contains(&table.owner().unwrap_or(table)) => {
                    notes.leave_out("the assets in", table.key())
                }
                // A clip names its skeleton, and nothing need name the clip.
                Table::Clips => {}
                _ if !used.contains(&asset) => {
                    notes.leave_out("assets that the scene does not use", &asset.to_string())
                }
                _ => {}
            }
        }
    }
}

/// The scene to export, and the scene or prefab of the library that it is; `None` for an open scene that is its own.
fn choose_scene(project: &ProjectBundle, options: &ExportOptions) -> Result<(Option<AssetId>, Scene)> {
    if options.scene.is_none()
        && let Some(open) = project.open_scene()
    {
        let name = project.open_scene_name().filter(|name| project.scene(name).is_ok());
        return Ok((name.map(|name| AssetId::new(Table::Scenes, name)), open));
    }
    let name = options.scene.clone().or_else(|| main_scene(project)).ok_or_else(|| no_open_scene(project))?;
    match project.scene(&name) {
        Ok(scene) => Ok((Some(AssetId::new(Table::Scenes, name)), scene)),
        Err(error) => {
            let prefab = project.prefab(&name).or(Err(error))?;
            Ok((Some(AssetId::new(Table::Prefabs, name)), prefab))
        }
    }
}

/// The entry, or else the only scene.
fn main_scene(project: &ProjectBundle) -> Option<String> {
    if let Some(entry) = project.entry() {
        return Some(entry.into_owned());
    }
    let mut scenes = project.records(Table::Scenes);
    match (scenes.next(), scenes.next()) {
        (Some((only, _)), None) => Some(only.into_owned()),
        _ => None,
    }
}

fn no_open_scene(project: &ProjectBundle) -> Error {
    let names: Vec<_> =
        project.records(Table::Scenes).chain(project.records(Table::Prefabs)).map(|(name, _)| name).collect();
    let remedy = if names.is_empty() { "add one".into() } else { format!("name one of {}", names.join(", ")) };
    Error::new(codes::NOT_FOUND, "the project has no open scene").with_remedy(remedy)
}
