//! What an exported object looks like: a primitive where one will do, and otherwise a model in a file.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::core::components::{MeshRenderer, Transform};
use awaken_assets::core::{Bytes, Context, Diagnostic, Entity, Matrix, Result, Scene, SceneEntity};
use awaken_assets::names::fold;
use awaken_assets::primitives::Primitive;
use awaken_assets::{Asset, AssetId, MeshData, Table};

use crate::codes::NOT_CONVERTED;
use crate::converter::ids::{Ids, file_stem, readable};
use crate::converter::mesh::same_mesh;
use crate::converter::{Drawing, Notes, Source, StandingMesh, StandingMeshes, job};
use crate::yugma::gltf_model::{Model, renumbered};
use crate::yugma::preserved::PreservedObject;
use crate::yugma::{Geometry, Object, ObjectKind, material, shape};
use crate::{ExportOptions, Files, MemoryFiles, gltf};

pub(super) struct Content<'a> {
    source: &'a Source<'a>,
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
    skinned: StandingMeshes,
    pub beside: MemoryFiles,
    pub notes: Notes,
}

impl<'a> Content<'a> {
    pub(super) fn new(source: &'a Source<'a>, old_files: MemoryFiles, name: &str, notes: Notes) -> Content<'a> {
        Content {
            source,
            old_files,
            old_models: HashMap::new(),
            is_shape: HashMap::new(),
            folder: format!("{}-models", file_stem(&readable(name, "scene"))),
            names: Ids::default(),
            written: HashMap::new(),
            skinned: StandingMeshes::new(job::export(source.project, source.context)),
            beside: MemoryFiles::default(),
            notes,
        }
    }

    /// Sets the type, geometry and material of the object of the entity at `index`. Returns the object's world
    /// matrix, or `None` if that entity shows nothing, since Yugma has no empty object.
    pub(super) fn fill(
        &mut self,
        object: &mut Object,
        index: usize,
        preserved: Option<&PreservedObject>,
        part_indices: &[usize],
    ) -> Result<Option<Matrix>> {
        let source = self.source;
        let world = source.layout.world_matrix(index);
        let name = source.entities[index].name();
        let parts =
            renumbered(part_indices.iter().map(|&part| &source.entities[part]), 0, None, &self.source.context.registry);
        let Some(drawing) = source.drawing(index, &mut self.notes)? else {
            if let Some(preserved) = preserved
                && let Some(files) = self.unedited_files(object, preserved, &parts)
            {
                for (path, bytes) in files {
                    self.beside.insert(path, bytes);
                }
                return Ok(Some(world));
            }
            if parts.is_empty() {
                self.notes.leave_out("entities with no mesh", &name);
                return Ok(None);
            }
            self.write_model(object, &name, parts, part_indices, None)?;
            return Ok(Some(world));
        };
        let material = source.material(&drawing)?;
        material::update(&mut object.material, &material);
        if !drawing.renderer.skin.is_empty() {
            self.notes.leave_out("the skins of", &name);
        }
        let indices = [part_indices, &[index]].concat();
        if let Some(standing) = self.skinned.get(source, index, &drawing, &mut self.notes)? {
            return self.fill_skinned(object, index, drawing, &standing, parts, &indices).map(Some);
        }
        let MeshRenderer { mesh, material: material_id, .. } = drawing.renderer;
        if parts.is_empty() && material::is_plain(&material) {
            if let Some((kind, geometry)) = self.built_in_shape(&mesh) {
                object.kind = kind;
                object.geometry = geometry;
                return Ok(Some(world));
            }
            if preserved.is_some() && self.is_own_primitive(object, &mesh) {
                return Ok(Some(world));
            }
        }
        let mut own = SceneEntity::new(Entity::from_index(parts.len()), &mesh);
        own.insert(&MeshRenderer { mesh: mesh.clone(), material: material_id, ..Default::default() })?;
        self.write_model(object, &mesh, parts.into_iter().chain([own]).collect(), &indices, None)?;
        Ok(Some(world))
    }

    /// Makes the object a model of a skinned mesh as it stands, and returns its world matrix.
    fn fill_skinned(
        &mut self,
        object: &mut Object,
        index: usize,
        Drawing { renderer, material }: Drawing,
        standing: &StandingMesh,
        mut parts: Vec<SceneEntity>,
        indices: &[usize],
    ) -> Result<Matrix> {
        let id = format!("{} with {}", renderer.mesh, renderer.skin);
        let mut own = SceneEntity::new(Entity::from_index(parts.len()), &renderer.mesh);
        own.insert(&MeshRenderer { mesh: id.clone(), material, ..Default::default() })?;
        let mut world = standing.world;
        // Parts follow the entity, and the mesh does not.
        if !parts.is_empty() {
            world = self.source.layout.world_matrix(index);
            own.insert(&Transform::nearest(&self.source.relative_to(index, standing.world, &mut self.notes)))?;
        }
        parts.push(own);
        self.write_model(object, &renderer.mesh, parts, indices, Some((&id, &standing.mesh)))?;
        Ok(world)
    }

    /// The primitive that a built-in mesh is, unless the project has a mesh of its own under that id.
    fn built_in_shape(&self, mesh: &str) -> Option<(ObjectKind, Geometry)> {
        if self.source.project.contains(&AssetId::new(Table::Meshes, mesh)) {
            return None;
        }
        shape::of(Primitive::built_in(mesh)?)
    }

    /// Whether one of the project's meshes is still the primitive that the object describes.
    fn is_own_primitive(&mut self, object: &Object, mesh: &str) -> bool {
        let Some(shape) = object.primitive() else { return false };
        let Source { project, context, .. } = self.source;
        *self.is_shape.entry((mesh.to_owned(), shape::name(&shape))).or_insert_with(|| {
            let Ok(stored) = project.get::<MeshData>(mesh) else { return false };
            // A few bytes describe a shape of any size, so one that is plainly larger than the mesh is not made.
            const MAX_BYTES_A_VERTEX: u128 = 256;
            shape.mesh_bytes() <= MAX_BYTES_A_VERTEX * stored.positions.len() as u128
                && shape.mesh(&context.limits).is_ok_and(|own| same_mesh(&own, &stored))
        })
    }

    /// The files that an object which was no primitive was read from; `None` when it has been edited since.
    fn unedited_files(
        &mut self,
        object: &Object,
        preserved: &PreservedObject,
        parts: &[SceneEntity],
    ) -> Option<BTreeMap<String, Bytes>> {
        let (Some(url), Some(name)) = (&object.geometry.gltf_url, &preserved.model) else {
            return if object.primitive().is_none() { Some(BTreeMap::new()) } else { None };
        };
        let model = self.old_models.entry((url.clone(), name.clone())).or_insert_with(|| {
            let load = |files: &dyn Files, context: &Context| Model::load(url, name, files, context);
            let model = job::import(url.len(), &self.old_files, self.source.context, load).ok()?.value;
            model.is_intact_in(self.source.project).then_some(model)
        });
        model.as_ref().filter(|model| model.parts == parts).map(|model| model.files.clone())
    }

    /// Makes the object a `custom_gltf` of these entities. Equal ones share a file.
    ///
    /// `indices` gives the entity of the exported scene that each is a copy of, and `made` a mesh that they draw and
    /// the project lacks, with its id.
    fn write_model(
        &mut self,
        object: &mut Object,
        name: &str,
        entities: Vec<SceneEntity>,
        indices: &[usize],
        made: Option<(&str, &MeshData)>,
    ) -> Result<()> {
        let scene = Scene::new(entities);
        let text = scene.as_json().to_string();
        if !self.written.contains_key(&text) {
            let path = self.free_path(name);
            let mut project = self.source.project.clone();
            project.set_open_scene(scene);
            if let Some((id, mesh)) = made {
                project.set_record(&AssetId::new(Table::Meshes, id), mesh.encode(None, project.limits())?.value)?;
            }
            let source = self.source;
            let glb = gltf::from_project(&project, &ExportOptions::named(readable(name, "model")), source.context)
                .map_err(|error| error.map_diagnostic(|found| at_original(found, source, indices)))?;
            for found in glb.diagnostics {
                // What the rest of the project loses is said once, for the whole scene.
                let is_summary = found.code == NOT_CONVERTED && ["", "/scene"].contains(&found.pointer.as_str());
                if !is_summary {
                    self.notes.push_once(at_original(found, source, indices));
                }
            }
            self.beside.insert(&path, glb.value.main);
            self.written.insert(text.clone(), path);
        }
        if object.kind != ObjectKind::CustomGltf {
            object.kind = ObjectKind::CustomGltf;
            object.geometry = Geometry::default();
        }
        object.geometry.gltf_url = self.written.get(&text).cloned();
        Ok(())
    }

    /// A path that neither a new model nor an old one has.
    fn free_path(&mut self, name: &str) -> String {
        loop {
            let path = format!("{}/{}.glb", self.folder, self.names.unique_file_stem(&readable(name, "model")));
            if !self.old_files.iter().any(|(old, _)| fold(old) == fold(&path)) {
                return path;
            }
        }
    }
}

/// Points a finding about an entity of a model's scene at the entity that it is a copy of.
fn at_original(mut found: Diagnostic, source: &Source<'_>, indices: &[usize]) -> Diagnostic {
    let Some(inside) = found.pointer.strip_prefix("/scene/entities/") else { return found };
    let (number, rest) = inside.split_at(inside.find('/').unwrap_or(inside.len()));
    if let Some(&index) = number.parse().ok().and_then(|number: usize| indices.get(number)) {
        found.pointer = source.entity_pointer(index) + rest;
    }
    found
}
