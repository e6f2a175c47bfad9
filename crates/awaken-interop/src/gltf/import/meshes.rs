//! Meshes, each stored once however many nodes draw it.

use std::collections::HashMap;
use std::rc::Rc;

use awaken_assets::core::{Outcome, Result};
use awaken_assets::primitives::built_in;
use awaken_assets::{Asset, MeshData, Table};
use gltf::json::mesh::{Mesh, Semantic};
use gltf::json::validation::Checked::{self, Valid};

use super::Importer;
use super::flat::{VertexOrder, flat_normals};
use super::geometry::Geometry;
use super::morphs::Morph;
use super::primitive::{Part, PrimitiveInput};
use crate::converter::mesh::same_mesh;
use crate::gltf::morph::{PreservedMorph, digest};
use crate::gltf::preserved::{PreservedAsset, preserve};
use crate::gltf::uv::UvSource;

/// What a morph target takes in memory, apart from its offsets.
const TARGET_BYTES: u128 = 128;
/// How far past the edge of a texture a UV may be by rounding.
const UV_TOLERANCE: f32 = 1e-3;

#[derive(Default)]
pub(super) struct MeshCache {
    parts: HashMap<Instance, Vec<Part>>,
    /// `None` for a mesh without a triangle.
    meshes: HashMap<(Geometry, Option<Morph>), Option<Rc<Stored>>>,
    /// By the index of a mesh.
    target_names: HashMap<usize, Rc<[String]>>,
}

/// All that decides what a node draws.
#[derive(PartialEq, Eq, Hash)]
struct Instance {
    mesh: usize,
    skin: Option<usize>,
    weight_bits: Option<Vec<u64>>,
    tracks: Option<usize>,
}

/// A mesh in the project.
struct Stored {
    id: String,
    order: VertexOrder,
    /// Whether its U and its V go past the edge of a texture.
    wraps: [bool; 2],
}

impl Importer<'_> {
    /// What the node at `place` draws.
    pub(super) fn parts(&mut self, place: usize) -> Result<Vec<Part>> {
        let placed = &self.tree.places[place];
        let node = placed.node;
        let Some(index) = node.mesh else { return Ok(Vec::new()) };
        let instance = Instance {
            mesh: index,
            skin: node.skin,
            weight_bits: node.weights.as_ref().map(|weights| weights.iter().map(|weight| weight.to_bits()).collect()),
            tracks: self.weight_tracks.of_node(placed.index),
        };
        if let Some(parts) = self.meshes.parts.get(&instance) {
            return Ok(parts.clone());
        }
        let mesh = self.document.meshes.get(index)?;
        let mut parts = Vec::new();
        let preserved = PreservedAsset::in_raw_extras(&mesh.extras);
        let target_names = match self.meshes.target_names.get(&index) {
            Some(names) => Rc::clone(names),
            None => self.target_names(index).into(),
        };
        self.meshes.target_names.insert(index, Rc::clone(&target_names));
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let targets = primitive.targets.as_ref().map_or(0, Vec::len);
            self.sink.context.limits.spend(targets as u128 * TARGET_BYTES, format_args!("{targets} morph targets"))?;
            let input = PrimitiveInput {
                primitive,
                pointer: format!("{}/primitives/{number}", self.document.meshes.pointer(index)),
                id: self.mesh_id(place, mesh, number),
                preserved: &preserved,
                morph: Morph::of(primitive, mesh, node, instance.tracks),
                target_names: target_names.get(..targets).unwrap_or_default(),
            };
            parts.extend(self.part(&input, node.skin)?);
        }
        self.meshes.parts.insert(instance, parts.clone());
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
        let (uvs, fates) = self.mapping(input.primitive, material)?;
        let stored = match Geometry::of(input.primitive, uvs) {
            Some(geometry) => self.mesh(geometry, input)?,
            None => None,
        };
        let Some(stored) = stored else {
            let message = "points, lines and empty primitives are left out, since a mesh holds only triangles";
            self.sink.notes.not_converted(&input.pointer, message);
            return Ok(None);
        };
        if material.is_some_and(|material| material.textures().iter().any(Option::is_some)) {
            self.sink.notes.mesh_is_textured(&stored.id);
        }
        self.note_unread_attributes(input, uvs, material.is_some_and(|material| material.normal_texture.is_some()));
        let mut part =
            Part { mesh: stored.id.clone(), material: String::new(), skin: String::new(), is_exported_material: false };
        if let Some((index, material)) = input.primitive.material.zip(material) {
            part.material = self.material(index.value(), fates)?;
            part.is_exported_material = PreservedAsset::is_in(material.extras.as_ref());
            self.note_wrapping(index.value(), fates, stored.wraps)?;
        } else if input.preserved.id.is_empty() || input.preserved.explicit_material {
            part.material = self.default_material()?;
        } else {
            part.is_exported_material = true;
        }
        if let Some(index) = skin {
            part.skin = self.skin(input, index, &stored.order)?;
        }
        Ok(Some(part))
    }

    fn mesh(&mut self, geometry: Geometry, input: &PrimitiveInput) -> Result<Option<Rc<Stored>>> {
        let key = (geometry, input.morph.clone());
        if let Some(stored) = self.meshes.meshes.get(&key) {
            return Ok(stored.clone());
        }
        let mesh = geometry.read(&self.accessors, &input.pointer)?;
        let stored = if mesh.indices.is_empty() { None } else { Some(Rc::new(self.shape_and_store(mesh, input)?)) };
        self.meshes.meshes.insert(key, stored.clone());
        Ok(stored)
    }

    /// Stores the mesh as a viewer shows it: morphed, and with flat normals if it has none.
    fn shape_and_store(&mut self, mut mesh: MeshData, input: &PrimitiveInput) -> Result<Stored> {
        let is_flat = mesh.normals.is_none() && !input.preserved.no_normals;
        let order = if is_flat {
            VertexOrder::unweld(&mut mesh, &self.sink.context.limits).map_err(|error| error.at(&input.pointer))?
        } else {
            VertexOrder::of(&mesh)
        };
        let mut kept = None;
        if let Some(morph) = &input.morph {
            let name_bytes: usize = input.target_names.iter().map(String::len).sum();
            self.sink.context.limits.spend(name_bytes as u128, "the names of morph targets")?;
            let morph = self.morph(morph, &mut mesh, &order, &input.pointer)?;
            kept = Some(PreservedMorph { names: input.target_names.to_vec(), flat: is_flat, ..morph });
        }
        if is_flat {
            mesh.normals = Some(flat_normals(&mesh.positions));
        }
        let is_past_edge = |part: f32| !(-UV_TOLERANCE..=1.0 + UV_TOLERANCE).contains(&part);
        let wraps = [0, 1].map(|axis| mesh.uvs.iter().flatten().any(|uv| is_past_edge(uv[axis])));
        Ok(Stored { id: self.store_mesh(&mesh, kept, input)?, order, wraps })
    }

    fn store_mesh(&mut self, mesh: &MeshData, morph: Option<PreservedMorph>, input: &PrimitiveInput) -> Result<String> {
        let preserved = match built_in(&input.preserved.id) {
            Some(shape) if morph.is_none() && same_mesh(&shape, mesh) => {
                return Ok(input.preserved.id.clone());
            }
            // It was a built-in mesh until someone changed it.
            Some(_) => "",
            None => &input.preserved.id,
        };
        let Outcome { value: mut record, mut diagnostics } =
            mesh.encode(None, &self.sink.context.limits).map_err(|error| error.at(&input.pointer))?;
        for found in &mut diagnostics {
            // Its own pointer is into the record, which the file does not have.
            found.pointer.clone_from(&input.pointer);
        }
        if let Some(morph) = morph {
            let shape = digest(&MeshData::decode(record.view(), &self.sink.context.limits)?);
            preserve(&mut record, &PreservedMorph { shape, ..morph })?;
        }
        let id = self.store(Table::Meshes, preserved, &input.id, record)?;
        Ok(self.sink.notes.take_mesh(Outcome::new(id, diagnostics)))
    }

    fn note_unread_attributes(
        &mut self,
        PrimitiveInput { primitive, pointer, morph, .. }: &PrimitiveInput,
        uvs: UvSource,
        has_normal_map: bool,
    ) {
        if morph.is_some() {
            let message =
                "Awaken blends no morph targets, so the mesh has its default shape; they are kept for an export";
            self.sink.notes.not_converted(pointer, message);
        }
        for semantic in primitive.attributes.keys() {
            let reason = match semantic {
                Valid(Semantic::TexCoords(set)) if *set != uvs.set => "a mesh has one UV set",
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
}
