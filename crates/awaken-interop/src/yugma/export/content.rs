//! What an exported object looks like: a primitive where one will do, and otherwise a model in a file.

use std::collections::HashMap;

use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::{Context, Diagnostic, Entity, Result, Scene, SceneEntity};
use awaken_assets::{AssetId, MeshData, Table};

use crate::checks::same_mesh;
use crate::codes::NOT_CONVERTED;
use crate::files::folded;
use crate::ids::{Ids, readable};
use crate::primitives::{self, Primitive};
use crate::stage::{LeftOut, Stage};
use crate::yugma::gltf_model::{Model, renumbered};
use crate::yugma::preserved::PreservedObject;
use crate::yugma::{Geometry, Object, ObjectKind, material, shape};
use crate::{ExportOptions, Files, MemoryFiles, gltf, job};

pub(super) struct Content<'a> {
    stage: &'a Stage<'a>,
    pub context: &'a Context,
    /// The files that the scene's models were read from.
    old_files: MemoryFiles,
    /// By URL and name; `None` for one that cannot be read again, or whose assets were edited.
    old_models: HashMap<(String, String), Option<Model>>,
    /// By a mesh's id and a shape's name, whether the one is still the other.
    is_shape: HashMap<(String, String), bool>,
    folder: String,
    names: Ids,
    /// The path of each model written, by the text of its scene.
    written: HashMap<String, String>,
    beside: MemoryFiles,
    found: Vec<Diagnostic>,
    pub left_out: LeftOut,
}

impl<'a> Content<'a> {
    pub(super) fn new(stage: &'a Stage<'a>, old_files: MemoryFiles, name: &str, context: &'a Context) -> Content<'a> {
        Content {
            stage,
            context,
            old_files,
            old_models: HashMap::new(),
            is_shape: HashMap::new(),
            folder: format!("{}-models", readable(name, "scene")),
            names: Ids::default(),
            written: HashMap::new(),
            beside: MemoryFiles::default(),
            found: Vec::new(),
            left_out: LeftOut::default(),
        }
    }

    pub(super) fn finish(self, found: &mut Vec<Diagnostic>) -> (MemoryFiles, LeftOut) {
        found.extend(self.found);
        (self.beside, self.left_out)
    }

    /// Sets the type, geometry and material of the object of the entity at `index`. Returns false if that entity
    /// shows nothing, since Yugma has no empty object.
    pub(super) fn fill(
        &mut self,
        object: &mut Object,
        index: usize,
        preserved: Option<&PreservedObject>,
        parts: &[usize],
    ) -> Result<bool> {
        let (stage, name) = (self.stage, self.stage.entities[index].name());
        let renderer = stage.get::<MeshRenderer>(index)?.filter(|renderer| self.can_draw(renderer));
        let parts = renumbered(parts.iter().map(|&part| &stage.entities[part]), 0, None, &self.context.registry);
        let Some(renderer) = renderer else {
            if preserved.is_some_and(|preserved| self.keeps_its_model(object, preserved, &parts)) {
                return Ok(true);
            }
            if parts.is_empty() {
                self.left_out.add("entities with no mesh", &name);
                return Ok(false);
            }
            return self.write_model(object, &name, parts).map(|()| true);
        };
        let material = stage.material(&renderer, &mut self.left_out)?.unwrap_or_default();
        material::follow(&mut object.material, &material);
        if !renderer.skin.is_empty() {
            self.left_out.add("the skins of", &name);
        }
        if parts.is_empty()
            && material::is_plain(&material)
            && self.make_primitive(object, &renderer.mesh, preserved.is_some())
        {
            return Ok(true);
        }
        let mut own = SceneEntity::new(Entity::from_index(parts.len()), &renderer.mesh);
        own.insert(&MeshRenderer { mesh: renderer.mesh.clone(), material: renderer.material, ..Default::default() })?;
        self.write_model(object, &renderer.mesh, parts.into_iter().chain([own]).collect()).map(|()| true)
    }

    fn can_draw(&mut self, renderer: &MeshRenderer) -> bool {
        let id = renderer.mesh.as_str();
        let exists =
            self.stage.project.contains(&AssetId::new(Table::Meshes, id)) || primitives::built_in(id).is_some();
        if !exists && !id.is_empty() {
            self.left_out.add("meshes that are missing", id);
        }
        exists
    }

    /// Makes the object the primitive that this mesh is, if it is the object's own or a built-in one.
    fn make_primitive(&mut self, object: &mut Object, mesh: &str, was_imported: bool) -> bool {
        let project = self.stage.project;
        if !project.contains(&AssetId::new(Table::Meshes, mesh)) {
            let built_in = Primitive::built_in(mesh).and_then(shape::of);
            return built_in.map(|shape| (object.kind, object.geometry) = shape).is_some();
        }
        let Some(shape) = object.primitive().filter(|_| was_imported) else { return false };
        *self.is_shape.entry((mesh.to_owned(), shape::name(&shape))).or_insert_with(|| {
            let Ok(stored) = project.get::<MeshData>(mesh) else { return false };
            // A few bytes describe a shape of any size, so one that is plainly larger than the mesh is not made.
            const MAX_BYTES_A_VERTEX: u128 = 256;
            shape.mesh_bytes() <= MAX_BYTES_A_VERTEX * stored.positions.len() as u128
                && shape.mesh(&self.context.limits).is_ok_and(|own| same_mesh(&own, &stored))
        })
    }

    /// Whether an object that was no primitive is still as it was read. Its model's files then go out again.
    fn keeps_its_model(&mut self, object: &Object, preserved: &PreservedObject, parts: &[SceneEntity]) -> bool {
        let (Some(url), Some(name)) = (&object.geometry.gltf_url, &preserved.model) else {
            return object.primitive().is_none();
        };
        let model = self.old_models.entry((url.clone(), name.clone())).or_insert_with(|| {
            let load = |files: &dyn Files, context: &Context| Model::load(url, name, files, context);
            let model = job::import(url.len(), &self.old_files, self.context, load).ok()?.value;
            model.is_intact_in(self.stage.project).then_some(model)
        });
        let Some(model) = model.as_ref().filter(|model| model.parts == parts) else { return false };
        model.files.iter().for_each(|(path, bytes)| self.beside.insert(path, bytes.clone()));
        true
    }

    /// Makes the object a `custom_gltf` of these entities. Equal ones share a file.
    fn write_model(&mut self, object: &mut Object, name: &str, entities: Vec<SceneEntity>) -> Result<()> {
        let scene = Scene::new(entities);
        let text = scene.as_json().to_string();
        if !self.written.contains_key(&text) {
            let (path, mut project) = (self.free_path(name), self.stage.project.clone());
            project.set_open_scene(scene);
            let glb = gltf::from_project(&project, &ExportOptions::named(readable(name, "model")), self.context)?;
            // What the rest of the project loses is said once, for the whole scene.
            self.found.extend(glb.diagnostics.into_iter().filter(|found| found.code != NOT_CONVERTED));
            self.beside.insert(&path, glb.value.main);
            self.written.insert(text.clone(), path);
        }
        if object.kind != ObjectKind::CustomGltf {
            (object.kind, object.geometry) = (ObjectKind::CustomGltf, Geometry::default());
        }
        object.geometry.gltf_url = self.written.get(&text).cloned();
        Ok(())
    }

    /// A path that neither a new model nor an old one has.
    fn free_path(&mut self, name: &str) -> String {
        loop {
            let path = format!("{}/{}.glb", self.folder, self.names.unique(&readable(name, "model")));
            if !self.old_files.iter().any(|(old, _)| folded(old) == folded(&path)) {
                return path;
            }
        }
    }
}
