//! Meshes. A glTF mesh includes its material and weights, so one of ours may become several that share their vertices.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use awaken_assets::core::components::MeshRenderer;
use awaken_assets::core::{Component, Diagnostic, Field, Json, Result};
use awaken_assets::{AssetId, MeshData, Table, VertexColors};
use glam::Vec3;
use gltf::json::buffer::Target::{ArrayBuffer, ElementArrayBuffer};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Mesh};

use super::Exporter;
use super::materials::MaterialRef;
use super::morphs::Morph;
use super::writer::{Writer, raw_extras};
use crate::codes::NOT_CONVERTED;
use crate::converter::Drawing;
use crate::gltf::morph::TARGET_NAMES;
use crate::gltf::preserved::{IN_EXTRAS, PreservedAsset, STAND_IN};
use crate::gltf::uv::UvMap;

/// A mesh's accessors.
#[derive(Clone)]
struct Geometry {
    attributes: BTreeMap<Semantic, Index<Accessor>>,
    indices: Index<Accessor>,
    vertices: usize,
    /// Whether the project's mesh has normals.
    has_normals: bool,
    morph: Option<Rc<Morph>>,
}

#[derive(Default)]
pub(super) struct MeshCache {
    geometries: HashMap<(String, UvMap), Option<Geometry>>,
    /// By mesh id, material and skin id.
    meshes: HashMap<(String, Option<MaterialRef>, String), usize>,
    /// The nodes whose morph weights are animated.
    pub animated: Vec<(usize, Rc<Morph>)>,
}

impl Exporter<'_> {
    /// Gives an entity's node its mesh.
    pub(super) fn draw(&mut self, index: usize, drawing: &Drawing) -> Result<()> {
        let renderer = &drawing.renderer;
        let material = self.material(&drawing.material)?;
        let Some(mut geometry) = self.geometry(&renderer.mesh, material.and_then(|material| material.uvs))? else {
            return Ok(());
        };
        self.read_skin(&renderer.skin)?;
        let mut skin = "";
        if let Some([joints, weights]) = self.bind_skin(index, &renderer.skin, geometry.vertices) {
            geometry.attributes.insert(Semantic::Joints(0), joints);
            geometry.attributes.insert(Semantic::Weights(0), weights);
            skin = &renderer.skin;
        }

        if let Some(morph) = geometry.morph.clone().filter(|morph| morph.is_animated()) {
            self.meshes.animated.push((index, morph));
        }

        let key = (renderer.mesh.clone(), material, skin.to_owned());
        let mesh = match self.meshes.meshes.get(&key) {
            Some(&mesh) => mesh,
            None => {
                let preserved = PreservedAsset {
                    skin: skin.to_owned(),
                    explicit_material: true,
                    no_normals: !geometry.has_normals,
                    ..PreservedAsset::new(&renderer.mesh)
                };
                self.writer.root.push(mesh(geometry, material, &preserved)?).value()
            }
        };
        self.meshes.meshes.insert(key, mesh);
        self.writer.nodes[index].mesh = Some(mesh);

        // A material or skin that the file lacks keeps its id in `extras`.
        let mut held = vec!["mesh"];
        if renderer.material.is_empty() || renderer.material == drawing.material {
            held.push("material");
        }
        if skin == renderer.skin {
            held.push("skin");
        }
        self.take::<MeshRenderer>(index, &held);
        if !held.contains(&"material")
            && let Some(rest) = self.entities[index].component(MeshRenderer::NAME)
        {
            let mut rest = rest.to_json();
            rest.set(STAND_IN, drawing.material.as_str());
            self.entities[index].set_component(MeshRenderer::NAME, rest);
        }
        Ok(())
    }

    /// `uvs` is what a textured material needs done to them.
    fn geometry(&mut self, id: &str, uvs: Option<UvMap>) -> Result<Option<Geometry>> {
        let key = (id.to_owned(), uvs.unwrap_or_default());
        if !self.meshes.geometries.contains_key(&key) {
            let geometry = self.write_mesh(id, key.1)?;
            self.meshes.geometries.insert(key.clone(), geometry);
        }
        let Some(Some(geometry)) = self.meshes.geometries.get_mut(&key) else { return Ok(None) };
        if uvs.is_some() && !geometry.attributes.contains_key(&Semantic::TexCoords(0)) {
            let zeros = self.writer.accessor(&vec![[0.0_f32; 2]; geometry.vertices], Some(ArrayBuffer));
            geometry.attributes.insert(Semantic::TexCoords(0), zeros);
        }
        Ok(Some(geometry.clone()))
    }

    fn write_mesh(&mut self, id: &str, uv_map: UvMap) -> Result<Option<Geometry>> {
        let mut mesh = self.source.mesh(id)?;
        let asset = AssetId::new(Table::Meshes, id);
        if mesh.indices.is_empty() || !mesh.positions.as_flattened().iter().all(|part| part.is_finite()) {
            let message = "glTF cannot hold a mesh with no triangle, or with an infinite position";
            let why = Diagnostic::warning(NOT_CONVERTED, message).at(self.source.project.pointer_to(&asset));
            self.notes.leave_out_asset(asset, why);
            return Ok(None);
        }
        self.written.insert(asset);
        let has_normals = mesh.normals.is_some();
        let morph = self.morph(id, &mut mesh)?;
        Ok(Some(Geometry { has_normals, morph, ..write_geometry(&mut self.writer, &mesh, uv_map) }))
    }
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
    if let Some(colors) = &mesh.colors {
        let colors = match colors {
            VertexColors::Rgb(colors) => writer.accessor(&clamped(colors), target),
            VertexColors::Rgba(colors) => writer.accessor(&clamped(colors), target),
        };
        attributes.insert(Semantic::Colors(0), colors);
    }
    let vertices = mesh.positions.len();
    let indices = if vertices <= usize::from(u16::MAX) {
        let narrow: Vec<_> = mesh.indices.iter().map(|&corner| [corner as u16]).collect();
        writer.accessor(&narrow, Some(ElementArrayBuffer))
    } else {
        writer.accessor(mesh.indices.as_chunks::<1>().0, Some(ElementArrayBuffer))
    };
    Geometry { attributes, indices, vertices, has_normals: mesh.normals.is_some(), morph: None }
}

fn clamped<const N: usize>(colors: &[[f32; N]]) -> Vec<[f32; N]> {
    colors.iter().map(|color| color.map(|part| if part.is_nan() { 0.0 } else { part.clamp(0.0, 1.0) })).collect()
}

fn mesh(geometry: Geometry, material: Option<MaterialRef>, preserved: &PreservedAsset) -> Result<Mesh> {
    let primitive = Primitive {
        attributes: geometry.attributes.into_iter().map(|(semantic, accessor)| (Valid(semantic), accessor)).collect(),
        indices: Some(geometry.indices),
        material: material.map(|material| Index::new(material.index as u32)),
        mode: Valid(Mode::Triangles),
        targets: geometry.morph.as_ref().map(|morph| morph.targets.clone()),
        extensions: None,
        extras: None,
    };
    let name = Some(preserved.id.clone());
    let mut extras = Json::object([(IN_EXTRAS, preserved.to_json()?)]);
    if let Some(morph) = geometry.morph.as_ref().filter(|morph| !morph.names.is_empty()) {
        extras.set(TARGET_NAMES, morph.names.to_json()?);
    }
    let weights = geometry.morph.map(|morph| morph.weights.clone());
    Ok(Mesh { name, primitives: vec![primitive], weights, extensions: None, extras: raw_extras(&extras)? })
}
