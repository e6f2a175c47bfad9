//! Meshes and skins, each stored once however many nodes draw it.

use std::collections::HashMap;

use awaken_assets::codes::COARSE_UVS;
use awaken_assets::core::Result;
use awaken_assets::{Asset, MeshData, SkinData, Table};
use gltf::json::mesh::{Mesh, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};

use super::Importer;
use super::geometry::{Geometry, attribute};
use crate::checks::same_mesh;
use crate::gltf::document::damaged;
use crate::gltf::preserved::PreservedAsset;
use crate::gltf::uv::UvSource;
use crate::gltf::weights::summing_to_one;
use crate::primitives::built_in;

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
    /// By the id of a mesh: a warning that is due once a texture reads its UVs.
    coarse_uvs: HashMap<String, String>,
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
        let (mesh, mut parts) = (self.document.meshes.get(index)?, Vec::new());
        let preserved = PreservedAsset::in_raw_extras(&mesh.extras);
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let source = PrimitiveInput {
                primitive,
                pointer: format!("{}/primitives/{number}", self.document.meshes.pointer(index)),
                id: self.mesh_id(place, mesh, number),
                preserved: &preserved,
            };
            parts.extend(self.part(&source, node.skin)?);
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

    fn part(&mut self, source: &PrimitiveInput, skin: Option<usize>) -> Result<Option<Part>> {
        let material = source.primitive.material.map(|index| self.document.materials.get(index.value())).transpose()?;
        let first_texture = material.and_then(|material| material.textures().into_iter().flatten().next());
        let uvs = first_texture.map(|texture| texture.uv_source()).unwrap_or_default();
        let stored = Geometry::of(source.primitive, uvs).map(|geometry| self.mesh(geometry, source)).transpose()?;
        let Some((mesh, vertices)) = stored.flatten() else {
            let message = "points, lines and empty primitives are left out, since a mesh holds only triangles";
            self.notes.left_out(&source.pointer, message);
            return Ok(None);
        };
        if first_texture.is_some()
            && let Some(warning) = self.meshes.coarse_uvs.remove(&mesh)
        {
            self.notes.warn(COARSE_UVS, &source.pointer, warning);
        }
        self.note_unread_attributes(source, uvs, material.is_some_and(|material| material.normal_texture.is_some()));
        let material = source.primitive.material.map(|index| self.material(index.value())).transpose()?;
        let skin = skin.map(|skin| self.skin(source, skin, vertices)).transpose()?;
        Ok(Some(Part { mesh, material: material.unwrap_or_default(), skin: skin.flatten().unwrap_or_default() }))
    }

    fn mesh(&mut self, geometry: Geometry, source: &PrimitiveInput) -> Result<Option<(String, usize)>> {
        if let Some(stored) = self.meshes.meshes.get(&geometry) {
            return Ok(stored.clone());
        }
        let mesh = Some(geometry.read(&self.accessors, &source.pointer)?).filter(|mesh| !mesh.indices.is_empty());
        let stored =
            mesh.map(|mesh| self.store_mesh(&mesh, source).map(|id| (id, mesh.positions.len()))).transpose()?;
        self.meshes.meshes.insert(geometry, stored.clone());
        Ok(stored)
    }

    fn store_mesh(&mut self, mesh: &MeshData, source: &PrimitiveInput) -> Result<String> {
        let preserved = match built_in(&source.preserved.id) {
            Some(shape) if same_mesh(&shape, mesh) => {
                return Ok(source.preserved.id.clone());
            }
            // It was a built-in mesh until someone changed it.
            Some(_) => "",
            None => &source.preserved.id,
        };
        let encoded = mesh.encode(None, &self.context.limits).map_err(|error| error.at(&source.pointer))?;
        let id = self.store(Table::Meshes, preserved, &source.id, encoded.value)?;
        for found in encoded.diagnostics {
            if found.code == COARSE_UVS {
                self.meshes.coarse_uvs.insert(id.clone(), found.message);
            } else {
                self.notes.warn(found.code, &source.pointer, found.message);
            }
        }
        Ok(id)
    }

    fn note_unread_attributes(
        &mut self,
        PrimitiveInput { primitive, pointer, .. }: &PrimitiveInput,
        uvs: UvSource,
        has_normal_map: bool,
    ) {
        if primitive.targets.as_ref().is_some_and(|targets| !targets.is_empty()) {
            self.notes.left_out(pointer, "morph targets and their animation are left out; the mesh has its base shape");
        }
        let set_read = attribute(primitive, Semantic::TexCoords(uvs.set)).map_or(0, |_| uvs.set);
        for semantic in primitive.attributes.keys() {
            let reason = match semantic {
                Valid(Semantic::TexCoords(set)) if *set != set_read => "a mesh has one UV set",
                Valid(Semantic::Colors(1..)) => "a vertex has one colour",
                Valid(Semantic::Weights(1..)) => "a vertex follows the four joints that count most",
                Valid(Semantic::Tangents) if has_normal_map => "a mesh has no tangents",
                Valid(Semantic::Extras(_)) | Checked::Invalid => "a mesh has no attributes of its own",
                _ => continue,
            };
            self.notes.left_out(pointer, format!("the attribute {} is left out, since {reason}", semantic.to_string()));
        }
    }

    /// `None` when the primitive has no weights.
    fn skin(&mut self, source: &PrimitiveInput, index: usize, vertices: usize) -> Result<Option<String>> {
        let influences = self.influences(source, vertices)?;
        let Some(binding) = self.bindings.get(&index).filter(|_| !influences.is_empty()) else { return Ok(None) };
        let mut skin = SkinData { skeleton: self.skeleton_ids[binding.rig].clone(), ..Default::default() };
        let mut all = Vec::new();
        for vertex in 0..vertices {
            all.clear();
            all.extend(influences.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex])));
            if all.len() > 4 {
                all.sort_by(|a, b| b.1.total_cmp(&a.1));
            }
            let (mut joints, mut weights) = ([0; 4], [0.0; 4]);
            for (slot, &(joint, weight)) in all.iter().take(4).enumerate().filter(|(_, (_, weight))| *weight > 0.0) {
                let absent = || damaged(format!("vertex {vertex} follows joint {joint}, which its skin lacks"));
                joints[slot] = *binding.joints.get(joint as usize).ok_or_else(|| absent().at(&source.pointer))?;
                weights[slot] = weight;
            }
            skin.joints.push(joints);
            skin.weights.push(summing_to_one(weights));
        }
        let record = self.encode(&skin, &source.pointer)?;
        self.store(Table::Skins, &source.preserved.skin, &source.id, record).map(Some)
    }

    /// Each set of joints and weights, with one element for each vertex.
    fn influences(&self, source: &PrimitiveInput, vertices: usize) -> Result<Vec<Influences>> {
        let find = |semantic| attribute(source.primitive, semantic);
        let sets = (0..).map_while(|set| find(Semantic::Joints(set)).zip(find(Semantic::Weights(set))));
        let read = |(joints, weights)| {
            let (joints, weights) = (self.accessors.integers(joints)?, self.accessors.finite(weights)?);
            if [joints.len(), weights.len()] != [vertices; 2] {
                return Err(damaged("its joints and weights are not one for each vertex").at(&source.pointer));
            }
            Ok((joints, weights))
        };
        sets.map(read).collect()
    }
}

type Influences = (Vec<[u32; 4]>, Vec<[f32; 4]>);
