//! From a Yugma scene to a project: an entity for each object, with a real mesh and material.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::ProjectBundle;
use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::json::{self, Place};
use awaken_assets::core::{Bytes, Context, Diagnostic, Entity, Error, Json, Outcome, Result, Scene, SceneEntity};

use super::document::{parse, type_errors};
use super::gltf_model::{Model, renumbered};
use super::preserved::{KEY, PreservedDocument, PreservedObject};
use super::{Document, Object, ObjectKind, codes, material, placement, shape};
use crate::ids::{Ids, readable, stem};
use crate::primitives::Primitive;
use crate::stage::{optional_file, set_plugin, softened, tree};
use crate::{Export, ExportOptions, Files, gltf, job};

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
    let Outcome { value: document, mut diagnostics } = softened(Document::checked(parsed, file)?);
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
        job::spend_on_entities(objects.len() as u128, &context.limits)?;
        let positions: HashMap<&str, usize> = objects.iter().enumerate().map(|(at, &(key, _))| (key, at)).collect();
        let parents = tree(objects.iter().map(|(_, object)| positions.get(object.parent_id.as_deref()?).copied()));
        let project = ProjectBundle::with_scene(name, Scene::default());
        let mut importer = Importer { files, context, project, assets: Assets::default(), found: Vec::new() };
        let (mut entities, mut parts) = (Vec::new(), Vec::new());
        let (pointer, phase) =
            (format!("{}/objects", self.scene_pointer()), context.phase("Making objects", objects.len()));
        for (index, &(key, object)) in objects.iter().enumerate() {
            let (parent, place) = (parents.parent(index).map(|at| (at, objects[at].1)), Place::of(&pointer));
            let (entity, model) = importer.entity(index, key, object, parent, &place.key(key))?;
            let first = objects.len() + parts.len();
            job::spend_on_entities(model.len() as u128, &context.limits).map_err(|error| error.at(place.key(key)))?;
            for mut part in renumbered(model, first, entity.id(), &context.registry) {
                part.set_component(KEY, Json::from(json::Object::new()));
                parts.push(job::compact(&part, &context.limits)?);
            }
            entities.push(job::compact(&entity, &context.limits)?);
            phase.advance();
        }
        let Importer { mut project, assets, found, .. } = importer;
        project.set_scene(name, Scene::new(entities.into_iter().chain(parts)))?;
        let mut shell = self.clone();
        shell.scene.objects.clear();
        let (document, keys) = (shell.to_json()?.compacted(), objects.iter().map(|&(key, _)| key.to_owned()).collect());
        let preserved =
            PreservedDocument { scene: name.to_owned(), document, keys, files: assets.files, ..Default::default() };
        set_plugin(&mut project, KEY, &preserved)?;
        Ok(Outcome::new(project, found))
    }
}

struct Importer<'a> {
    files: &'a dyn Files,
    context: &'a Context,
    project: ProjectBundle,
    assets: Assets,
    found: Vec<Diagnostic>,
}

/// What has been added so far, so that equal things are added once.
#[derive(Default)]
struct Assets {
    ids: Ids,
    /// The ids of meshes and materials, by the name that spells their content.
    by_name: HashMap<String, String>,
    /// The name and parts of the model at each URL, if it could be read.
    models: HashMap<String, Option<(String, Vec<SceneEntity>)>>,
    files: BTreeMap<String, Bytes>,
}

impl Assets {
    /// The id for this name, and whether it is new.
    fn id(&mut self, name: &str) -> (String, bool) {
        let is_new = !self.by_name.contains_key(name);
        let id =
            self.by_name.entry(name.to_owned()).or_insert_with(|| self.ids.unique(&readable(name, KEY).to_lowercase()));
        (id.clone(), is_new)
    }
}

impl Importer<'_> {
    /// An object's entity, and the parts of its model.
    fn entity(
        &mut self,
        index: usize,
        key: &str,
        object: &Object,
        parent: Option<(usize, &Object)>,
        place: &Place<'_>,
    ) -> Result<(SceneEntity, &[SceneEntity])> {
        let mut preserved = PreservedObject { key: key.to_owned(), object: Some(object.clone()), ..Default::default() };
        let mut entity = SceneEntity::new(Entity::from_index(index), preserved.entity_name());
        entity.set_active(object.visible);
        self.place(&mut entity, object, parent, place)?;
        preserved.detached = object.parent_id.is_some() && entity.parent().is_none();
        if let Some(shape) = object.primitive() {
            let mesh = self.mesh(&shape).map_err(|error| error.at(place.key("geometry")))?;
            entity.insert(&MeshRenderer { mesh, material: self.material(object)?, ..Default::default() })?;
        }
        let url = object.geometry.gltf_url.as_ref().filter(|_| object.kind == ObjectKind::CustomGltf);
        if let Some(url) = url.filter(|&url| !self.assets.models.contains_key(url)) {
            let model = self.model(url, key, &place.key("geometry").key("gltfUrl"))?;
            self.assets.models.insert(url.clone(), model);
        }
        let model = url.and_then(|url| self.assets.models.get(url)?.as_ref());
        preserved.model = model.map(|(name, _)| name.clone());
        entity.insert(&preserved)?;
        Ok((entity, model.map_or(&[], |(_, parts)| parts)))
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
            self.found.push(Diagnostic::info(codes::DETACHED, message).at(place.key("parentId")));
        }
        entity.insert(&placement::at_root(&object.transform))
    }

    fn mesh(&mut self, shape: &Primitive) -> Result<String> {
        let (id, is_new) = self.assets.id(&shape::name(shape));
        if is_new {
            shape::check_counts(shape)?;
            self.context.limits.spend(shape.mesh_bytes(), "the mesh of this shape")?;
            let mesh = shape.mesh(&self.context.limits)?;
            if !mesh.positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()) {
                return Err(Error::new(codes::OUT_OF_RANGE, "the shape is too large for a mesh; make it smaller"));
            }
            self.found.extend(self.project.insert(&id, &mesh)?);
        }
        Ok(id)
    }

    fn material(&mut self, object: &Object) -> Result<String> {
        let material = material::to_awaken(&object.material);
        let (id, is_new) = self.assets.id(&material.name);
        if is_new {
            self.found.extend(self.project.insert(&id, &material)?);
        }
        Ok(id)
    }

    /// Adds a model's assets, and returns its name and parts.
    fn model(&mut self, url: &str, key: &str, place: &Place<'_>) -> Result<Option<(String, Vec<SceneEntity>)>> {
        let name = self.assets.ids.unique(&readable(if url.contains(':') { key } else { stem(url) }, "model"));
        let loaded = Model::load(url, &name, self.files, self.context);
        let Some(Outcome { value: mut model, diagnostics }) = optional_file(loaded, place, &mut self.found)? else {
            return Ok(None);
        };
        let about_model = |found: Diagnostic| Diagnostic::new(found.severity, found.code, found.to_string()).at(place);
        self.found.extend(diagnostics.into_iter().map(about_model));
        model.rename_clashing_assets(&self.project, &name, self.context)?;
        for asset in model.assets() {
            self.project.set_record(&asset, model.project.record(&asset).into())?;
        }
        self.assets.files.extend(model.files);
        Ok(Some((name, model.parts)))
    }
}
