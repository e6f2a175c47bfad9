//! From a rig file to a project: an entity for each object, and an asset for each record that a project can hold.

use std::collections::{HashMap, HashSet};

use awaken_assets::core::components::{Animator, Joint, MeshRenderer};
use awaken_assets::core::json::Place;
use awaken_assets::core::{Bytes, Context, Diagnostic, Entity, Field, Outcome, Result, SceneEntity, Severity};
use awaken_assets::records::Material;
use awaken_assets::{Asset, Channel, ProjectBundle};

use super::check::{Records, object_tree};
use super::preserved::{KEY, PreservedFile, PreservedObject};
use super::skeleton::{self, JointOrder};
use super::{Animation, Mesh, Object, RigFile, SkeletonInfo, convert};
use crate::Files;
use crate::converter::ids::{readable, stem};
use crate::converter::{Sink, job};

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
            records: Records::of(&self.chunks),
            directory: self.scene().map_or("", |scene| &scene.data_directory),
            sink: Sink::new(name, files, context),
            preserved: PreservedFile { scene: name.to_owned(), ..Default::default() },
            added: AddedAssets::default(),
        };
        importer.meshes()?;
        importer.skeletons(self)?;
        importer.entities()?;
        let Importer { sink, mut preserved, .. } = importer;
        preserved.file = self.without_bulk(&preserved).encode()?.into();
        sink.finish(KEY, Some(&preserved))
    }

    /// The file without the vertices and keys that the project's assets now hold.
    fn without_bulk(&self, preserved: &PreservedFile) -> RigFile {
        let mut rest = self.clone();
        for mesh in rest.iter_mut::<Mesh>() {
            *mesh = Mesh::default();
        }
        let clips: HashSet<_> = preserved.clips.values().collect();
        for (index, animation) in (0..).zip(rest.iter_mut::<Animation>()) {
            if clips.contains(&index) {
                animation.tracks.clear();
            }
        }
        rest
    }
}

struct Importer<'a> {
    records: Records<'a>,
    directory: &'a str,
    sink: Sink<'a>,
    preserved: PreservedFile,
    added: AddedAssets,
}

/// The ids of the assets made so far. `None` stands for what could not be made.
#[derive(Default)]
struct AddedAssets {
    meshes: Vec<String>,
    skeletons: Vec<(String, JointOrder)>,
    /// By the indices of the record and of its skeleton.
    skins: HashMap<(u32, u32), Option<String>>,
    clips: HashSet<(u32, u32)>,
    /// By their text.
    materials: HashMap<String, String>,
    /// By path.
    textures: HashMap<String, String>,
}

impl Importer<'_> {
    /// Adds an asset under a new id like `name`.
    fn add<T: Asset>(&mut self, name: &str, fallback: &str, asset: &T) -> Result<String> {
        let added = self.sink.add_asset(&self.id_like(name, fallback), asset)?;
        Ok(self.sink.notes.take(added))
    }

    fn id_like(&self, name: &str, fallback: &str) -> String {
        format!("{}/{}", readable(self.sink.name, KEY), readable(name, fallback))
    }

    fn meshes(&mut self) -> Result<()> {
        let users = self.records.objects.iter().rev().filter_map(|object| Some((object.mesh?, &*object.name)));
        let names: HashMap<u32, &str> = users.collect();
        let phase = self.sink.context.phase("Converting meshes", self.records.meshes.len());
        for (index, mesh) in (0..).zip(self.records.meshes.clone()) {
            let mesh = convert::mesh_to_project(mesh);
            mesh.check().map_err(|error| error.at(Place::of("/meshes").index(index as usize)))?;
            let added = self.sink.add_asset(&self.id_like(names.get(&index).unwrap_or(&""), "mesh"), &mesh)?;
            let id = self.sink.notes.take_mesh(added);
            self.preserved.meshes.insert(id.clone(), index);
            self.added.meshes.push(id);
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
            self.added.skeletons.push((id, order));
        }
        Ok(())
    }

    fn entities(&mut self) -> Result<()> {
        let objects = self.records.objects;
        self.sink.reserve_entities(objects.len() as u128)?;
        let (tree, _) = object_tree(objects);
        let animated = skeleton::animated_skeletons(objects, &tree);
        let list = Place::of("/scenes/0/objects");
        for (index, object) in objects.iter().enumerate() {
            let place = list.index(index);
            let mut entity = SceneEntity::new(Entity::from_index(index), &object.name);
            entity.set_parent(tree.parent(index).map(Entity::from_index));
            entity.set_active(object.visible);
            entity.insert(&convert::transform_to_project(object)).map_err(|error| error.at(place))?;
            let skin = self.bind_to_skeleton(&mut entity, object)?;
            let material = self.textured_material(object, &place)?;
            self.add_renderer(&mut entity, object, material, skin, &place)?;
            entity.insert(&PreservedObject {
                object: index,
                scene: self.sink.name.to_owned(),
                ..Default::default()
            })?;
            if let Some((skeleton, _)) = animated[index].and_then(|own| self.added.skeletons.get(own as usize)) {
                entity.insert(&Animator { skeleton: skeleton.clone(), ..Default::default() })?;
            }
            self.sink.push_entity(&entity)?;
        }
        Ok(())
    }

    /// Adds the object's skins and clips and its entity's Joint, and returns the id of the skin that is in use.
    fn bind_to_skeleton(&mut self, entity: &mut SceneEntity, object: &Object) -> Result<Option<String>> {
        let Some(skeleton) = object.skeleton.filter(|&index| (index as usize) < self.added.skeletons.len()) else {
            return Ok(None);
        };
        let mut skins = Vec::new();
        for &weights in &object.weights {
            skins.push(self.skin(weights, skeleton)?);
        }
        for &animation in &object.animations {
            self.clip(animation, skeleton)?;
        }
        let (id, order) = &self.added.skeletons[skeleton as usize];
        if let Some(joint) = object.joint.and_then(|joint| order.in_project(joint)) {
            entity.insert(&Joint { skeleton: id.clone(), joint, ..Default::default() })?;
        }
        Ok(skins.into_iter().next().flatten())
    }

    /// The object's material. The files that it has no slot for are only preserved.
    fn textured_material(&mut self, object: &Object, place: &Place<'_>) -> Result<Material> {
        let mut material = convert::material_to_project(object);
        let mut free_slots = HashMap::from(convert::texture_slots(&mut material));
        let textures = place.key("textures");
        for (index, texture) in object.textures.iter().enumerate() {
            match free_slots.remove(&*texture.role) {
                Some(slot) if object.mesh.is_some() => {
                    *slot = self.texture(&texture.path, &texture.role, &textures.index(index))?;
                }
                _ => self.preserve(&texture.path, &textures.index(index))?,
            }
        }
        for (index, path) in object.files.iter().enumerate() {
            self.preserve(path, &place.key("files").index(index))?;
        }
        Ok(material)
    }

    fn add_renderer(
        &mut self,
        entity: &mut SceneEntity,
        object: &Object,
        mut material: Material,
        skin: Option<String>,
        place: &Place<'_>,
    ) -> Result<()> {
        let Some(mesh) = object.mesh.map(|mesh| mesh as usize).filter(|&mesh| mesh < self.added.meshes.len()) else {
            return Ok(());
        };
        if !object.textures.is_empty() {
            self.sink.notes.mesh_is_textured(&self.added.meshes[mesh]);
        }
        let text = material.to_json().map_err(|error| error.at(place))?.to_string();
        if !self.added.materials.contains_key(&text) {
            material.name.clone_from(&object.name);
            let id = self.add(&object.name, "material", &material)?;
            self.added.materials.insert(text.clone(), id);
        }
        let mut renderer = MeshRenderer {
            mesh: self.added.meshes[mesh].clone(),
            material: self.added.materials[&text].clone(),
            ..Default::default()
        };
        let in_use = object.weights.first().and_then(|&weights| self.records.weights.get(weights as usize));
        if let Some(skin) = skin
            && in_use.is_some_and(|weights| weights.vertices.len() == self.records.meshes[mesh].vertices.len())
        {
            renderer.skin = skin;
        }
        entity.insert(&renderer)
    }

    fn skin(&mut self, index: u32, skeleton: u32) -> Result<Option<String>> {
        if let Some(id) = self.added.skins.get(&(index, skeleton)) {
            return Ok(id.clone());
        }
        let Some(&weights) = self.records.weights.get(index as usize) else { return Ok(None) };
        // Each skeleton that uses a record gets its own copy.
        let bytes = ASSET_BYTES + weights.name.len() + size_of_val(&*weights.vertices);
        let paid = self.sink.context.limits.spend(bytes as u128, "a copy of these weights");
        paid.map_err(|error| error.at(Place::of("/weights").index(index as usize)))?;
        let (skeleton_id, order) = &self.added.skeletons[skeleton as usize];
        let mut added = None;
        if let Some(skin) = convert::skin_to_project(weights, skeleton_id, order) {
            let id = self.add(&weights.name, "skin", &skin)?;
            self.preserved.skins.insert(id.clone(), index);
            added = Some(id);
        }
        self.added.skins.insert((index, skeleton), added.clone());
        Ok(added)
    }

    fn clip(&mut self, index: u32, skeleton: u32) -> Result<()> {
        let Some(&animation) = self.records.animations.get(index as usize) else { return Ok(()) };
        if !self.added.clips.insert((index, skeleton)) {
            return Ok(());
        }
        let paid = self.sink.context.limits.spend(clip_bytes(animation) as u128, "a copy of this animation");
        paid.map_err(|error| error.at(Place::of("/animations").index(index as usize)))?;
        let (skeleton_id, order) = &self.added.skeletons[skeleton as usize];
        if let Some(clip) = convert::clip_to_project(animation, skeleton_id, order) {
            let id = self.add(&clip.name, "clip", &clip)?;
            self.preserved.clips.insert(id, index);
        }
        Ok(())
    }

    /// The id of the texture in a file of the data directory; empty when there is no such image.
    fn texture(&mut self, name: &str, role: &str, place: &Place<'_>) -> Result<String> {
        let Some((path, file)) = self.data_file(name, place)? else { return Ok(String::new()) };
        if let Some(id) = self.added.textures.get(&path) {
            return Ok(id.clone());
        }
        let decoded = self.sink.decode_texture(&path, role, "", |_| Ok(Some(file.clone())));
        let texture = self.sink.notes.unless_unusable(decoded.map_err(|error| error.in_file(&path)), place)?.flatten();
        if texture.as_ref().is_none_or(|texture| texture.png != file) {
            self.preserved.files.insert(path.clone(), file);
        }
        let Some(texture) = texture else { return Ok(String::new()) };
        let id = self.add(stem(name), "texture", &texture)?;
        self.preserved.textures.insert(id.clone(), path.clone());
        self.added.textures.insert(path, id.clone());
        Ok(id)
    }

    /// Keeps a file of the data directory as it is.
    fn preserve(&mut self, name: &str, place: &Place<'_>) -> Result<()> {
        if let Some((path, file)) = self.data_file(name, place)? {
            self.preserved.files.insert(path, file);
        }
        Ok(())
    }

    /// A file of the data directory, and its path from the rig file's folder. One that cannot be read is a warning.
    fn data_file(&mut self, name: &str, place: &Place<'_>) -> Result<Option<(String, Bytes)>> {
        let Some(path) = self.sink.notes.unless_absent(convert::data_path(self.directory, name), place)? else {
            return Ok(None);
        };
        let read = self.sink.read_file(&path, place);
        let file = self.sink.notes.unless_unusable(read, place)?.flatten();
        Ok(file.map(|file| (path, file)))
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
