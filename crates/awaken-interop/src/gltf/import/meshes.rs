//! Meshes and skins, each stored once however many nodes draw it.

use std::collections::HashMap;

use awaken_assets::core::{Outcome, Result};
use awaken_assets::primitives::built_in;
use awaken_assets::{Asset, MeshData, SkinData, Table};
use gltf::json::mesh::{Mesh, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};

use super::Importer;
use super::geometry::{Geometry, attribute};
use crate::converter::mesh::same_mesh;
use crate::gltf::preserved::PreservedAsset;
use crate::gltf::problems::damaged;
use crate::gltf::uv::UvSource;
use crate::gltf::weights::summing_to_one;

/// What one primitive becomes: the ids of a MeshRenderer.
#[derive(Clone)]
pub(super) struct Part {
    pub mesh: String,
    pub material: String,
    pub skin: String,
}

#[derive(Default)]
pub(super) struct MeshCache {
    /// By the indices of a mesh and a skin.
    parts: HashMap<(usize, Option<usize>), Vec<Part>>,
    /// The id and vertex count; `None` for a mesh without a triangle.
    meshes: HashMap<Geometry, Option<(String, usize)>>,
}

/// A primitive, with what is needed to name and report it.
struct PrimitiveInput<'a> {
    primitive: &'a Primitive,
    pointer: String,
    id: String,
    preserved: &'a PreservedAsset,
}

impl Importer<'_> {
    /// What the node at `place` draws.
    pub(super) fn parts(&mut self, place: usize) -> Result<Vec<Part>> {
        let node = self.tree.places[place].node;
        let Some(index) = node.mesh else { return Ok(Vec::new()) };
        if let Some(parts) = self.meshes.parts.get(&(index, node.skin)) {
            return Ok(parts.clone());
        }
        let mesh = self.document.meshes.get(index)?;
        let mut parts = Vec::new();
        let preserved = PreservedAsset::in_raw_extras(&mesh.extras);
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let input = PrimitiveInput {
                primitive,
                pointer: format!("{}/primitives/{number}", self.document.meshes.pointer(index)),
                id: self.mesh_id(place, mesh, number),
                preserved: &preserved,
            };
            parts.extend(self.part(&input, node.skin)?);
        }
        self.meshes.parts.insert((index, node.skin), parts.clone());
        Ok(parts)
    }

    /// Named after the node, since tools leave the mesh itself a name such as `Cube.125`.
    fn mesh_id(&self, place: usize, mesh: &Mesh, number: usize) -> String {
        match mesh.primitives.len() {
            1 if self.document.meshes.all().len() == 1 && built_in(&self.own_id(None)).is_none() => self.own_id(None),
            1 => self.own_id(Some(&self.name_at(place))),
            _ => format!("{}-{}", self.own_id(Some(&self.name_at(place))), number + 1),
        }
    }

    fn part(&mut self, input: &PrimitiveInput, skin: Option<usize>) -> Result<Option<Part>> {
        let material = input.primitive.material.map(|index| self.document.materials.get(index.value())).transpose()?;
        let first_texture = material.and_then(|material| material.textures().into_iter().flatten().next());
        let uvs = first_texture.map(|texture| texture.uv_source()).unwrap_or_default();
        let stored = match Geometry::of(input.primitive, uvs) {
            Some(geometry) => self.mesh(geometry, input)?,
            None => None,
        };
        let Some((mesh, vertices)) = stored else {
            let message = "points, lines and empty primitives are left out, since a mesh holds only triangles";
            self.sink.notes.not_converted(&input.pointer, message);
            return Ok(None);
        };
        if first_texture.is_some() {
            self.sink.notes.mesh_is_textured(&mesh);
        }
        self.note_unread_attributes(input, uvs, material.is_some_and(|material| material.normal_texture.is_some()));
        let mut part = Part { mesh, material: String::new(), skin: String::new() };
        if let Some(index) = input.primitive.material {
            part.material = self.material(index.value())?;
        }
        if let Some(index) = skin {
            part.skin = self.skin(input, index, vertices)?;
        }
        Ok(Some(part))
    }

    fn mesh(&mut self, geometry: Geometry, input: &PrimitiveInput) -> Result<Option<(String, usize)>> {
        if let Some(stored) = self.meshes.meshes.get(&geometry) {
            return Ok(stored.clone());
        }
        let mesh = geometry.read(&self.accessors, &input.pointer)?;
        let stored =
            if mesh.indices.is_empty() { None } else { Some((self.store_mesh(&mesh, input)?, mesh.positions.len())) };
        self.meshes.meshes.insert(geometry, stored.clone());
        Ok(stored)
    }

    fn store_mesh(&mut self, mesh: &MeshData, input: &PrimitiveInput) -> Result<String> {
        let preserved = match built_in(&input.preserved.id) {
            Some(shape) if same_mesh(&shape, mesh) => {
                return Ok(input.preserved.id.clone());
            }
            // It was a built-in mesh until someone changed it.
            Some(_) => "",
            None => &input.preserved.id,
        };
        let Outcome { value: record, mut diagnostics } =
            mesh.encode(None, &self.sink.context.limits).map_err(|error| error.at(&input.pointer))?;
        for found in &mut diagnostics {
            // Its own pointer is into the record, which the file does not have.
            found.pointer.clone_from(&input.pointer);
        }
        let id = self.store(Table::Meshes, preserved, &input.id, record)?;
        Ok(self.sink.notes.take_mesh(Outcome::new(id, diagnostics)))
    }

    fn note_unread_attributes(
        &mut self,
        PrimitiveInput { primitive, pointer, .. }: &PrimitiveInput,
        uvs: UvSource,
        has_normal_map: bool,
    ) {
        if primitive.targets.as_ref().is_some_and(|targets| !targets.is_empty()) {
            self.sink
                .notes
                .not_converted(pointer, "morph targets and their animation are left out; the mesh has its base shape");
        }
        let set_read = if attribute(primitive, Semantic::TexCoords(uvs.set)).is_some() { uvs.set } else { 0 };
        for semantic in primitive.attributes.keys() {
            let reason = match semantic {
                Valid(Semantic::TexCoords(set)) if *set != set_read => "a mesh has one UV set",
                Valid(Semantic::Colors(1..)) => "a vertex has one colour",
                Valid(Semantic::Weights(1..)) => "a vertex follows the four joints that count most",
                Valid(Semantic::Tangents) if has_normal_map => "a mesh has no tangents",
                Valid(Semantic::Extras(_)) | Checked::Invalid => "a mesh has no attributes of its own",
                _ => continue,
            };
            self.sink
                .notes
                .not_converted(pointer, format!("the attribute {} is left out, since {reason}", semantic.to_string()));
        }
    }

    /// The id of the primitive's skin; empty when it has no weights.
    fn skin(&mut self, input: &PrimitiveInput, index: usize, vertices: usize) -> Result<String> {
        let influences = self.influences(input, vertices)?;
        if influences.is_empty() {
            return Ok(String::new());
        }
        let Some(binding) = self.bindings.get(&index) else { return Ok(String::new()) };
        let mut skin = SkinData { skeleton: self.skeleton_ids[binding.rig].clone(), ..Default::default() };
        let mut all = Vec::new();
        for vertex in 0..vertices {
            all.clear();
            all.extend(influences.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex])));
            if all.len() > 4 {
                all.sort_by(|a, b| b.1.total_cmp(&a.1));
            }
            let mut joints = [0; 4];
            let mut weights = [0.0; 4];
            for (slot, &(joint, weight)) in all.iter().take(4).enumerate().filter(|(_, (_, weight))| *weight > 0.0) {
                let absent = || damaged(format!("vertex {vertex} follows joint {joint}, which its skin lacks"));
                joints[slot] = *binding.joints.get(joint as usize).ok_or_else(|| absent().at(&input.pointer))?;
                weights[slot] = weight;
            }
            skin.joints.push(joints);
            skin.weights.push(summing_to_one(weights));
        }
        let record = self.sink.encode(&skin, &input.pointer)?;
        self.store(Table::Skins, &input.preserved.skin, &input.id, record)
    }

    /// Each set of joints and weights, with one element for each vertex.
    fn influences(&self, input: &PrimitiveInput, vertices: usize) -> Result<Vec<Influences>> {
        let find = |semantic| attribute(input.primitive, semantic);
        let sets = (0..).map_while(|set| find(Semantic::Joints(set)).zip(find(Semantic::Weights(set))));
        let read = |(joints, weights)| {
            let joints = self.accessors.integers(joints)?;
            let weights = self.accessors.finite(weights)?;
            if [joints.len(), weights.len()] != [vertices; 2] {
                return Err(damaged("its joints and weights are not one for each vertex").at(&input.pointer));
            }
            Ok((joints, weights))
        };
        sets.map(read).collect()
    }
}

type Influences = (Vec<[u32; 4]>, Vec<[f32; 4]>);
