//! From a Yugma scene to a project: an entity for each object, with a real mesh and material.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::json::{self, Place};
use awaken_assets::core::{Bytes, Context, Diagnostic, Entity, Error, Json, Limits, Outcome, Result, SceneEntity};
use awaken_assets::primitives::Primitive;
use awaken_assets::{Asset, MeshData, ProjectBundle};

use super::check::object_tree;
use super::document::{parse, type_errors};
use super::gltf_model::{Model, renumbered};
use super::preserved::{KEY, PreservedDocument, PreservedObject};
use super::{Document, Object, ObjectKind, codes, material, placement, shape};
use crate::converter::ids::{Ids, readable, stem};
use crate::converter::{Sink, errors_as_warnings, job};
use crate::{Export, ExportOptions, Files, gltf};

/// Reads a scene, stored document or share link as a project with one scene, called `name`.
pub fn to_project(file: &[u8], name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
    job::import(file.len(), files, context, |files, context| {
        convert_json(parse(file, context)?, file, name, files, context)
    })
}

/// [`to_project`] for JSON that is parsed already. `file` is its text, for the lines and columns of findings.
pub fn json_to_project(
    document: &Json,
    file: &[u8],
    name: &str,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    job::import(file.len(), files, context, |files, context| {
        convert_json(document.clone().into(), file, name, files, context)
    })
}

fn convert_json(
    parsed: Outcome<Json>,
    file: &[u8],
    name: &str,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    let Outcome { value: document, mut diagnostics } = errors_as_warnings(Document::checked(parsed, file)?);
    let converted = document.convert(name, files, context).map_err(|error| json::locate_error(file, error))?;
    let project = converted.report_to(&mut diagnostics);
    json::locate(file, &mut diagnostics);
    Ok(Outcome::new(project, diagnostics))
}

/// Every problem of a file in any of the three forms, the models that it names included.
pub fn validate(file: &[u8], files: &dyn Files, context: &Context) -> Vec<Diagnostic> {
    let context = context.job(file.len() as u64);
    match parse(file, &context) {
        Ok(parsed) => findings(parsed, file, files, &context),
        Err(error) => vec![error.into()],
    }
}

/// [`validate`] for JSON that is parsed already. `file` is its text, for the lines and columns of findings.
pub fn validate_json(document: &Json, file: &[u8], files: &dyn Files, context: &Context) -> Vec<Diagnostic> {
    findings(document.clone().into(), file, files, &context.job(file.len() as u64))
}

fn findings(parsed: Outcome<Json>, file: &[u8], files: &dyn Files, context: &Context) -> Vec<Diagnostic> {
    let json = parsed.value.clone();
    let mut findings = match Document::checked(parsed, file) {
        Ok(Outcome { value: document, mut diagnostics }) => {
            match job::import(0, files, context, |files, context| document.convert("scene", files, context)) {
                Ok(converted) => diagnostics.extend(converted.diagnostics),
                Err(error) => diagnostics.push(error.into()),
            }
            diagnostics
        }
        Err(error) => {
            let all = type_errors(&json);
            if all.is_empty() { vec![error.into()] } else { all }
        }
    };
    json::locate(file, &mut findings);
    findings
}

/// Reads a scene, stored document or share link, and writes it as one `.glb` file.
pub fn to_glb(file: &[u8], name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<Export>> {
    let Outcome { value: project, mut diagnostics } = to_project(file, name, files, context)?;
    let glb = gltf::from_project(&project, &ExportOptions::named(name), context)?.report_to(&mut diagnostics);
    Ok(Outcome::new(glb, diagnostics))
}

impl Document {
    /// The document as a project with one scene, called `name`. Its models are read from `files`.
    pub fn to_project(&self, name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let input_bytes = self.to_json()?.view().text_len();
        job::import(input_bytes, files, context, |files, context| self.convert(name, files, context))
    }

    /// [`to_project`](Self::to_project), within a job that has counted the document already.
    pub(super) fn convert(&self, name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let objects: Vec<_> = self.scene.ordered().collect();
        let (tree, _) = object_tree(&objects);
        let mut importer = Importer::new(Sink::new(name, files, context));
        importer.sink.reserve_entities(objects.len() as u128)?;
        let pointer = format!("{}/objects", self.scene_pointer());
        let place = Place::of(&pointer);
        let phase = context.phase("Making objects", objects.len());
        for (index, &(key, object)) in objects.iter().enumerate() {
            let parent = tree.parent(index).map(|at| (at, objects[at].1));
            importer.add_object(index, key, object, parent, &place.key(key))?;
            phase.advance();
        }
        for (index, &(key, object)) in objects.iter().enumerate() {
            importer.add_parts(index, object).map_err(|error| error.at(place.key(key)))?;
        }

        let mut shell = self.clone();
        shell.scene.objects.clear();
        let preserved = PreservedDocument {
            scene: name.to_owned(),
            document: shell.to_json()?.compacted(),
            keys: objects.iter().map(|&(key, _)| key.to_owned()).collect(),
            files: importer.model_files,
            ..Default::default()
        };
        importer.sink.finish(KEY, Some(&preserved))
    }
}

struct Importer<'a> {
    sink: Sink<'a>,
    /// One set for meshes, materials and models, since the id of a model's only mesh is the model's name.
    names: Ids,
    /// The ids of meshes and materials, by the name that spells their content.
    shared: HashMap<String, String>,
    /// The name and parts of the model at each URL, if it could be read.
    models: HashMap<String, Option<(String, Vec<SceneEntity>)>>,
    model_files: BTreeMap<String, Bytes>,
}

impl<'a> Importer<'a> {
    fn new(sink: Sink<'a>) -> Importer<'a> {
        Importer {
            sink,
            names: Ids::default(),
            shared: HashMap::new(),
            models: HashMap::new(),
            model_files: BTreeMap::new(),
        }
    }

    /// Adds an object's entity, and the assets that it is the first to use.
    fn add_object(
        &mut self,
        index: usize,
        key: &str,
        object: &Object,
        parent: Option<(usize, &Object)>,
        place: &Place<'_>,
    ) -> Result<()> {
        let mut preserved = PreservedObject { key: key.to_owned(), object: Some(object.clone()), ..Default::default() };
        let mut entity = SceneEntity::new(Entity::from_index(index), preserved.entity_name());
        entity.set_active(object.visible);
        self.place(&mut entity, object, parent, place)?;
        preserved.detached = object.parent_id.is_some() && entity.parent().is_none();
        if let Some(shape) = object.primitive() {
            let mesh = self.mesh(&shape, &place.key("geometry"))?;
            let material = self.material(object, &place.key("material"))?;
            entity.insert(&MeshRenderer { mesh, material, ..Default::default() })?;
        }
        if let Some(url) = model_url(object) {
            if !self.models.contains_key(url) {
                let model = self.model(url, key, &place.key("geometry").key("gltfUrl"))?;
                self.models.insert(url.to_owned(), model);
            }
            preserved.model = self.models[url].as_ref().map(|(name, _)| name.clone());
        }
        entity.insert(&preserved)?;
        self.sink.push_entity(&entity)
    }

    /// Adds the entities of an object's model, under the object's own at `index`.
    fn add_parts(&mut self, index: usize, object: &Object) -> Result<()> {
        let Some(Some((_, parts))) = model_url(object).and_then(|url| self.models.get(url)) else { return Ok(()) };
        self.sink.reserve_entities(parts.len() as u128)?;
        let owner = Some(Entity::from_index(index));
        for mut part in renumbered(parts, self.sink.entities.len(), owner, &self.sink.context.registry) {
            part.set_component(KEY, Json::from(json::Object::new()));
            self.sink.push_entity(&part)?;
        }
        Ok(())
    }

    fn place(
        &mut self,
        entity: &mut SceneEntity,
        object: &Object,
        parent: Option<(usize, &Object)>,
        place: &Place<'_>,
    ) -> Result<()> {
        if let Some((index, parent)) = parent {
            if let Some(local) = placement::under(&parent.transform, &object.transform) {
                entity.set_parent(Some(Entity::from_index(index)));
                return entity.insert(&local);
            }
            let cause = format!("the scale of {:?} would shear or flatten this object", parent.id);
            let message = format!("{cause}, so its entity stands at the root; its parentId is remembered");
            self.sink.notes.push(Diagnostic::info(codes::DETACHED, message).at(place.key("parentId")));
        }
        entity.insert(&placement::at_root(&object.transform))
    }

    fn mesh(&mut self, shape: &Primitive, place: &Place<'_>) -> Result<String> {
        let name = shape::name(shape);
        if let Some(id) = self.shared.get(&name) {
            return Ok(id.clone());
        }
        let mesh = build_mesh(shape, &self.sink.context.limits).map_err(|error| error.at(place))?;
        self.share(&name, &mesh, place)
    }

    fn material(&mut self, object: &Object, place: &Place<'_>) -> Result<String> {
        let material = material::to_awaken(&object.material);
        match self.shared.get(&material.name) {
            Some(id) => Ok(id.clone()),
            None => self.share(&material.name, &material, place),
        }
    }

    /// Adds an asset whose `name` spells its content. A model that we exported may have brought it already.
    fn share<T: Asset>(&mut self, name: &str, asset: &T, place: &Place<'_>) -> Result<String> {
        let wanted = self.names.unique(&readable(name, KEY).to_lowercase());
        let record = self.sink.encode(asset, place)?;
        let id = self.sink.share_record(T::TABLE, &wanted, record)?;
        self.shared.insert(name.to_owned(), id.clone());
        Ok(id)
    }

    /// Adds a model's assets, and returns its name and parts.
    fn model(&mut self, url: &str, key: &str, place: &Place<'_>) -> Result<Option<(String, Vec<SceneEntity>)>> {
        let sink = &mut self.sink;
        let name = self.names.unique(&readable(if url.contains(':') { key } else { stem(url) }, "model"));
        let loaded = Model::load(url, &name, sink.files, sink.context);
        let Some(Outcome { value: mut model, diagnostics }) = sink.notes.unless_unusable(loaded, place)? else {
            return Ok(None);
        };
        for found in diagnostics {
            sink.notes.push_from_other_file(found, place);
        }
        model.rename_clashing_assets(&sink.project, &name, sink.context)?;
        for asset in model.assets() {
            sink.project.set_record(&asset, model.project.record(&asset).into())?;
        }
        self.model_files.extend(model.files);
        Ok(Some((name, model.parts)))
    }
}

fn model_url(object: &Object) -> Option<&str> {
    if object.kind == ObjectKind::CustomGltf { object.geometry.gltf_url.as_deref() } else { None }
}

fn build_mesh(shape: &Primitive, limits: &Limits) -> Result<MeshData> {
    shape::check_counts(shape)?;
    limits.spend(shape.mesh_bytes(), "the mesh of this shape")?;
    let mesh = shape.mesh(limits)?;
    if !mesh.positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
        return Err(Error::new(codes::OUT_OF_RANGE, "the shape is too large for a mesh").with_remedy("make it smaller"));
    }
    Ok(mesh)
}
