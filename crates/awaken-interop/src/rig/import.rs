//! From a rig file to a project: an entity for each object, and an asset for each record that a project can hold.

use std::collections::{HashMap, HashSet};

use awaken_assets::codes::COARSE_UVS;
use awaken_assets::core::components::{Animator, Joint, MeshRenderer};
use awaken_assets::core::json::Place;
use awaken_assets::core::{Context, Diagnostic, Entity, Field, Outcome, Result, Scene, SceneEntity, Severity};
use awaken_assets::{Asset, Channel, ProjectBundle, TexturePng};

use super::check::{Records, object_tree};
use super::preserved::{KEY, PreservedFile, PreservedObject};
use super::skeleton::{self, JointOrder};
use super::{Animation, Mesh, Object, RigFile, SkeletonInfo, convert};
use crate::ids::{Ids, readable, stem};
use crate::stage::{optional_file, set_plugin};
use crate::{Files, job};

/// About what a record takes without its data.
const ASSET_BYTES: usize = 1024;

/// Reads a rig scene or part as a project with one scene, called `name`.
pub fn to_project(file: &[u8], name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let Outcome { value: rig, mut diagnostics } = RigFile::decode(file)?;
    let converted = job::import(file.len(), files, context, |files, context| rig.convert(name, files, context));
    let project = converted?.report_to(&mut diagnostics);
    Ok(Outcome::new(project, diagnostics))
}

/// Every problem of a rig scene or part, the files that it names included.
pub fn validate(file: &[u8], files: &dyn Files, context: &Context) -> Vec<Diagnostic> {
    let Outcome { value: rig, mut diagnostics } = match RigFile::decode_checked(file) {
        Ok(read) => read,
        Err(error) => return vec![error.into()],
    };
    match job::import(file.len(), files, context, |files, context| rig.convert("scene", files, context)) {
        Ok(converted) => diagnostics.extend(converted.diagnostics),
        // A broken record that stops the conversion has been reported already, with its place in the file.
        Err(_) if diagnostics.iter().any(|found| found.severity == Severity::Error) => {}
        Err(error) => diagnostics.push(error.into()),
    }
    diagnostics
}

impl RigFile {
    /// The file as a project with one scene, called `name`. Its data directory is read from `files`.
    ///
    /// Weights and animations that do not fit their object are only preserved; [`check`](Self::check) says why.
    pub fn to_project(&self, name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
        job::import(self.encode()?.len(), files, context, |files, context| self.convert(name, files, context))
    }

    fn convert(&self, name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
        let mut importer = Importer {
            records: Records::of(self),
            directory: self.scene().map_or("", |scene| &scene.data_directory),
            files,
            context,
            project: ProjectBundle::with_scene(name, Scene::default()),
            preserved: PreservedFile { scene: name.to_owned(), ..Default::default() },
            made: Made::default(),
            found: Vec::new(),
        };
        importer.meshes()?;
        importer.skeletons(self)?;
        let scene = Scene::new(importer.entities()?);
        let Importer { mut project, mut preserved, found, .. } = importer;
        project.set_scene(name, scene)?;
        preserved.file = self.without_bulk(&preserved).encode()?.into();
        set_plugin(&mut project, KEY, &preserved)?;
        Ok(Outcome::new(project, found))
    }

    /// The file without the vertices and keys that the project's assets now hold.
    fn without_bulk(&self, preserved: &PreservedFile) -> RigFile {
        let (mut rest, clips) = (self.clone(), preserved.clips.values().collect::<HashSet<_>>());
        rest.iter_mut().for_each(|mesh: &mut Mesh| *mesh = Mesh::default());
        let converted = (0..).zip(rest.iter_mut::<Animation>()).filter(|(index, _)| clips.contains(index));
        converted.for_each(|(_, animation)| animation.tracks.clear());
        rest
    }
}

struct Importer<'a> {
    records: Records<'a>,
    directory: &'a str,
    files: &'a dyn Files,
    context: &'a Context,
    project: ProjectBundle,
    preserved: PreservedFile,
    made: Made,
    found: Vec<Diagnostic>,
}

/// The ids of the assets made so far. `None` stands for what could not be made.
#[derive(Default)]
struct Made {
    /// By the key of their table.
    ids: HashMap<&'static str, Ids>,
    meshes: Vec<String>,
    skeletons: Vec<(String, JointOrder)>,
    /// By the indices of the record and of its skeleton.
    skins: HashMap<(u32, u32), Option<String>>,
    clips: HashMap<(u32, u32), Option<String>>,
    /// By their text.
    materials: HashMap<String, String>,
    /// By path.
    textures: HashMap<String, Option<String>>,
}

impl Importer<'_> {
    /// Adds an asset under a new id like `name`.
    fn add<T: Asset>(&mut self, name: &str, fallback: &str, asset: &T) -> Result<String> {
        let wanted = format!("{}/{}", readable(&self.preserved.scene, KEY), readable(name, fallback));
        let id = self.made.ids.entry(T::TABLE.key()).or_default().unique(&wanted);
        self.found.extend(self.project.insert(&id, asset)?);
        Ok(id)
    }

    fn meshes(&mut self) -> Result<()> {
        let users = self.records.objects.iter().rev().filter_map(|object| Some((object.mesh?, &*object.name)));
        let names: HashMap<u32, &str> = users.collect();
        let textured = self.records.objects.iter().filter(|object| !object.textures.is_empty());
        let textured: HashSet<u32> = textured.filter_map(|object| object.mesh).collect();
        let phase = self.context.phase("Converting meshes", self.records.meshes.len());
        for (index, mesh) in (0..).zip(self.records.meshes.clone()) {
            let mesh = convert::mesh_to_project(mesh);
            mesh.check().map_err(|error| error.at(Place::of("/meshes").index(index as usize)))?;
            let first_new = self.found.len();
            let id = self.add(names.get(&index).unwrap_or(&""), "mesh", &mesh)?;
            if !textured.contains(&index) {
                self.found.extract_if(first_new.., |found| found.code == COARSE_UVS).for_each(drop);
            }
            self.preserved.meshes.insert(id.clone(), index);
            self.made.meshes.push(id);
            phase.advance();
        }
        Ok(())
    }

    fn skeletons(&mut self, rig: &RigFile) -> Result<()> {
        let infos: HashMap<_, _> = rig.iter().map(|info: &SkeletonInfo| (info.skeleton, info)).collect();
        for (index, record) in (0..).zip(self.records.skeletons.clone()) {
            let (skeleton, order) =
                skeleton::to_project(record, infos.get(&Some(index)).unwrap_or(&&Default::default()));
            let id = self.add(&skeleton.name, "skeleton", &skeleton)?;
            self.preserved.skeletons.insert(id.clone(), index);
            self.made.skeletons.push((id, order));
        }
        Ok(())
    }

    fn entities(&mut self) -> Result<Vec<SceneEntity>> {
        let (objects, tree) = (self.records.objects, object_tree(self.records.objects));
        job::spend_on_entities(objects.len() as u128, &self.context.limits)?;
        let mut entities = Vec::new();
        for (index, object) in objects.iter().enumerate() {
            let place = Place::of("/scenes/0/objects");
            let mut entity = SceneEntity::new(Entity::from_index(index), &object.name);
            entity.set_parent(tree.parent(index).map(Entity::from_index));
            entity.set_active(object.visible);
            entity.insert(&convert::transform_to_project(object)).map_err(|error| error.at(place.index(index)))?;
            self.add_components(&mut entity, object, &place.index(index))?;
            entity.insert(&PreservedObject {
                object: index,
                scene: self.preserved.scene.clone(),
                ..Default::default()
            })?;
            entities.push(job::compact(&entity, &self.context.limits)?);
        }
        // The topmost object of a skeleton moves it for all below.
        let mut moved_above: Vec<Option<u32>> = vec![None; objects.len()];
        for (index, _) in tree.depth_first() {
            let (object, above) = (&objects[index], tree.parent(index).and_then(|parent| moved_above[parent]));
            let own = object.skeleton.filter(|_| object.joint.is_none() && object.skeleton != above);
            if let Some((skeleton, _)) = own.and_then(|own| self.made.skeletons.get(own as usize)) {
                entities[index].insert(&Animator { skeleton: skeleton.clone(), ..Default::default() })?;
            }
            moved_above[index] = own.or(above);
        }
        Ok(entities)
    }

    /// Gives an entity what its object names.
    fn add_components(&mut self, entity: &mut SceneEntity, object: &Object, place: &Place<'_>) -> Result<()> {
        let mut skins = Vec::new();
        if let Some(skeleton) = object.skeleton.filter(|&index| (index as usize) < self.made.skeletons.len()) {
            skins = object.weights.iter().map(|&weights| self.skin(weights, skeleton)).collect::<Result<_>>()?;
            object.animations.iter().try_for_each(|&animation| self.clip(animation, skeleton))?;
            let (id, order) = &self.made.skeletons[skeleton as usize];
            if let Some(joint) = object.joint.and_then(|joint| order.in_project(joint)) {
                entity.insert(&Joint { skeleton: id.clone(), joint, ..Default::default() })?;
            }
        }
        let mut material = convert::material_to_project(object);
        let mut slots = HashMap::from(convert::texture_slots(&mut material));
        for (index, texture) in object.textures.iter().enumerate() {
            let textures = place.key("textures");
            match slots.remove(&*texture.role).filter(|_| object.mesh.is_some()) {
                Some(slot) => {
                    *slot = self.texture(&texture.path, &texture.role, &textures.index(index))?.unwrap_or_default()
                }
                None => self.preserve(&texture.path, &textures.index(index))?,
            }
        }
        for (index, path) in object.files.iter().enumerate() {
            self.preserve(path, &place.key("files").index(index))?;
        }
        let Some(mesh) = object.mesh.map(|mesh| mesh as usize).filter(|&mesh| mesh < self.made.meshes.len()) else {
            return Ok(());
        };
        let text = material.to_json().map_err(|error| error.at(place))?.to_string();
        if !self.made.materials.contains_key(&text) {
            material.name.clone_from(&object.name);
            let id = self.add(&object.name, "material", &material)?;
            self.made.materials.insert(text.clone(), id);
        }
        let in_use = object.weights.first().and_then(|&weights| self.records.weights.get(weights as usize));
        let fits = in_use.is_some_and(|weights| weights.vertices.len() == self.records.meshes[mesh].vertices.len());
        let skin = skins.into_iter().next().flatten().filter(|_| fits).unwrap_or_default();
        let (mesh, material) = (self.made.meshes[mesh].clone(), self.made.materials[&text].clone());
        entity.insert(&MeshRenderer { mesh, material, skin, ..Default::default() })
    }

    fn skin(&mut self, index: u32, skeleton: u32) -> Result<Option<String>> {
        if let Some(id) = self.made.skins.get(&(index, skeleton)) {
            return Ok(id.clone());
        }
        let (weights, (id, order)) =
            (self.records.weights.get(index as usize), &self.made.skeletons[skeleton as usize]);
        // Each skeleton that uses a record gets its own copy.
        let bytes = weights.map_or(0, |weights| ASSET_BYTES + weights.name.len() + size_of_val(&*weights.vertices));
        self.context
            .limits
            .spend(bytes as u128, "a copy of these weights")
            .map_err(|error| error.at(Place::of("/weights").index(index as usize)))?;
        let skin = weights.and_then(|&weights| Some((&weights.name, convert::skin_to_project(weights, id, order)?)));
        let id = skin.map(|(name, skin)| self.add(name, "skin", &skin)).transpose()?;
        self.preserved.skins.extend(id.clone().zip(Some(index)));
        self.made.skins.insert((index, skeleton), id.clone());
        Ok(id)
    }

    fn clip(&mut self, index: u32, skeleton: u32) -> Result<()> {
        if !self.made.clips.contains_key(&(index, skeleton)) {
            let (id, order) = &self.made.skeletons[skeleton as usize];
            let animation = self.records.animations.get(index as usize);
            let paid =
                self.context.limits.spend(animation.map_or(0, |it| clip_bytes(it)) as u128, "a copy of this animation");
            paid.map_err(|error| error.at(Place::of("/animations").index(index as usize)))?;
            let clip = animation.and_then(|it| convert::clip_to_project(it, id, order));
            let id = clip.map(|clip| self.add(&clip.name, "clip", &clip)).transpose()?;
            self.preserved.clips.extend(id.clone().zip(Some(index)));
            self.made.clips.insert((index, skeleton), id);
        }
        Ok(())
    }

    fn texture(&mut self, name: &str, role: &str, place: &Place<'_>) -> Result<Option<String>> {
        let Some(path) = optional_file(convert::data_path(self.directory, name), place, &mut self.found)? else {
            return Ok(None);
        };
        if let Some(id) = self.made.textures.get(&path) {
            return Ok(id.clone());
        }
        let mut id = None;
        if let Some(file) = optional_file(self.files.read(&path), place, &mut self.found)? {
            let texture = TexturePng::from_image(file.clone(), role, &self.context.limits);
            let texture = optional_file(texture.map_err(|error| error.in_file(&path)), place, &mut self.found)?;
            if texture.as_ref().is_none_or(|texture| texture.png != file) {
                self.preserved.files.insert(path.clone(), file);
            }
            id = texture.map(|texture| self.add(stem(name), "texture", &texture)).transpose()?;
        }
        self.preserved.textures.extend(id.clone().zip(Some(path.clone())));
        self.made.textures.insert(path, id.clone());
        Ok(id)
    }

    /// Takes a file of the data directory along as it is.
    fn preserve(&mut self, name: &str, place: &Place<'_>) -> Result<()> {
        if let Some(path) = optional_file(convert::data_path(self.directory, name), place, &mut self.found)?
            && !self.preserved.files.contains_key(&path)
            && let Some(file) = optional_file(self.files.read(&path), place, &mut self.found)?
        {
            self.preserved.files.insert(path, file);
        }
        Ok(())
    }
}

/// About what the clip of an animation takes.
fn clip_bytes(animation: &Animation) -> usize {
    let mut bytes = ASSET_BYTES + animation.name.len();
    for track in &animation.tracks {
        bytes += size_of::<Channel>() + track.property.len() + track.interpolation.len();
        bytes += (track.times.len() + track.values.len()) * size_of::<f64>();
    }
    bytes
}
