//! Meshes. A glTF mesh includes its material and weights, so one of ours may become several that share their vertices.

use std::collections::{BTreeMap, HashMap};

use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::{Error, Result};
use awaken_assets::records::MeshMaterial;
use awaken_assets::{AssetId, MeshData, Table, VertexColors};
use glam::Vec3;
use gltf::json::buffer::Target::{ArrayBuffer, ElementArrayBuffer};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Mesh};

use super::Exporter;
use super::materials::MaterialRef;
use super::writer::{Writer, extras};
use crate::checks::asset;
use crate::codes::NOT_CONVERTED;
use crate::gltf::preserved::PreservedAsset;
use crate::gltf::uv::UvMap;
use crate::primitives::built_in;

/// A mesh's accessors.
#[derive(Clone)]
struct Geometry {
    attributes: BTreeMap<Semantic, Index<Accessor>>,
    indices: Index<Accessor>,
    vertices: usize,
}

#[derive(Default)]
pub(super) struct MeshCache {
    geometries: HashMap<(String, UvMap), Option<Geometry>>,
    /// By mesh id, material and skin id.
    meshes: HashMap<(String, Option<MaterialRef>, String), usize>,
}

impl Exporter<'_> {
    /// Gives an entity's node its mesh.
    pub(super) fn draw(&mut self, index: usize, renderer: &MeshRenderer) -> Result<()> {
        let own_look = self.look(&renderer.material)?;
        let look = match own_look {
            Some(look) => Some(look),
            None => {
                self.look(&asset::<MeshMaterial>(self.project, &renderer.mesh).ok().flatten().unwrap_or_default().0)?
            }
        };
        let Some(mut geometry) = self.geometry(&renderer.mesh, look.and_then(|look| look.uvs)) else { return Ok(()) };
        let weights = self.bind_skin(index, &renderer.skin, geometry.vertices);
        let skin = if weights.is_some() { renderer.skin.as_str() } else { "" };
        geometry
            .attributes
            .extend([Semantic::Joints(0), Semantic::Weights(0)].into_iter().zip(weights.into_iter().flatten()));

        let key = (renderer.mesh.clone(), look, skin.to_owned());
        let mesh = match self.meshes.meshes.get(&key) {
            Some(&mesh) => mesh,
            None => {
                let preserved = PreservedAsset { skin: skin.to_owned(), ..PreservedAsset::new(&renderer.mesh) };
                self.writer.root.push(mesh(geometry, look, &preserved)?).value()
            }
        };
        self.meshes.meshes.insert(key, mesh);
        self.writer.nodes[index].mesh = Some(mesh);
        let held = [
            ("mesh", true),
            ("material", own_look.is_some() || renderer.material.is_empty()),
            ("skin", skin == renderer.skin),
        ];
        self.take::<MeshRenderer>(
            index,
            &held.iter().filter(|(_, held)| *held).map(|(field, _)| *field).collect::<Vec<_>>(),
        );
        Ok(())
    }

    /// `uvs` is what a textured material needs done to them.
    fn geometry(&mut self, id: &str, uvs: Option<UvMap>) -> Option<Geometry> {
        let key = (id.to_owned(), uvs.unwrap_or_default());
        if !self.meshes.geometries.contains_key(&key) {
            let geometry = self.mesh_data(id).map(|mesh| write_geometry(&mut self.writer, &mesh, key.1));
            self.meshes.geometries.insert(key.clone(), geometry);
        }
        let geometry = self.meshes.geometries.get_mut(&key)?.as_mut()?;
        if uvs.is_some() {
            let zeros = || self.writer.accessor(&vec![[0.0_f32; 2]; geometry.vertices], Some(ArrayBuffer));
            geometry.attributes.entry(Semantic::TexCoords(0)).or_insert_with(zeros);
        }
        Some(geometry.clone())
    }

    fn mesh_data(&mut self, id: &str) -> Option<MeshData> {
        let asset = AssetId::new(Table::Meshes, id);
        if id.is_empty() {
            return None;
        }
        let shape = if self.project.contains(&asset) { None } else { built_in(id) };
        let mesh = shape.or_else(|| self.asset::<MeshData>(id))?;
        let checked =
            check(&mesh).map_err(|error| self.leave_out(&asset, error.at(self.project.pointer_to(&asset)).into()));
        checked.ok().map(|()| mesh)
    }
}

fn check(mesh: &MeshData) -> Result<()> {
    if mesh.indices.is_empty() || !mesh.positions.as_flattened().iter().all(|part| part.is_finite()) {
        return Err(Error::new(
            NOT_CONVERTED,
            "glTF cannot hold a mesh with no triangle, or with an infinite position",
        ));
    }
    mesh.check()
}

fn write_geometry(writer: &mut Writer, mesh: &MeshData, uv_map: UvMap) -> Geometry {
    let target = Some(ArrayBuffer);
    let mut attributes = BTreeMap::from([(Semantic::Positions, writer.bounded(&mesh.positions, target))]);
    if let Some(normals) = &mesh.normals {
        let units: Vec<_> = normals.iter().map(|&normal| Vec3::from(normal).normalize_or(Vec3::Z).to_array()).collect();
        attributes.insert(Semantic::Normals, writer.accessor(&units, target));
    }
    if let Some(uvs) = &mesh.uvs {
        let moved: Vec<_> = uvs.iter().map(|&uv| uv_map.apply(uv)).collect();
        attributes.insert(Semantic::TexCoords(0), writer.accessor(&moved, target));
    }
    let colors = mesh.colors.as_ref().map(|colors| match colors {
        VertexColors::Rgb(colors) => writer.accessor(&clamped(colors), target),
        VertexColors::Rgba(colors) => writer.accessor(&clamped(colors), target),
    });
    attributes.extend(colors.map(|colors| (Semantic::Colors(0), colors)));
    let (vertices, corners) = (mesh.positions.len(), mesh.indices.iter());
    let indices = match u16::try_from(vertices) {
        Ok(_) => writer.accessor(&corners.map(|&corner| [corner as u16]).collect::<Vec<_>>(), Some(ElementArrayBuffer)),
        Err(_) => writer.accessor(mesh.indices.as_chunks::<1>().0, Some(ElementArrayBuffer)),
    };
    Geometry { attributes, indices, vertices }
}

fn clamped<const N: usize>(colors: &[[f32; N]]) -> Vec<[f32; N]> {
    colors.iter().map(|color| color.map(|part| if part.is_nan() { 0.0 } else { part.clamp(0.0, 1.0) })).collect()
}

fn mesh(geometry: Geometry, look: Option<MaterialRef>, preserved: &PreservedAsset) -> Result<Mesh> {
    let primitive = Primitive {
        attributes: geometry.attributes.into_iter().map(|(semantic, accessor)| (Valid(semantic), accessor)).collect(),
        indices: Some(geometry.indices),
        material: look.map(|look| Index::new(look.index as u32)),
        mode: Valid(Mode::Triangles),
        targets: None,
        extensions: None,
        extras: None,
    };
    let name = Some(preserved.id.clone());
    Ok(Mesh { name, primitives: vec![primitive], weights: None, extensions: None, extras: extras(preserved)? })
}
