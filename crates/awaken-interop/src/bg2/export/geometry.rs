//! Meshes as the poly lists of a model.

use std::collections::HashMap;

use awaken_assets::core::{Matrix, Result};
use awaken_assets::info::MeshInfo;
use awaken_assets::primitives::Primitive;
use awaken_assets::{AssetId, MeshData, Table};
use glam::Vec3;

use super::Exporter;
use super::placed::Draw;
use crate::bg2::mapping::Tiling;
use crate::bg2::preserved::{self, PreservedMesh, PreservedModel, from_base64, image_names, unpack_uvs};
use crate::bg2::{Material, Model, PolyList};
use crate::converter::ids::Ids;

/// bg2 2.x draws a list with fewer indices than this through 16-bit ones, however many vertices it has.
const NARROWED_INDICES: usize = 65_535;

impl Exporter<'_> {
    /// A model of these meshes, each moved by its matrix.
    pub(super) fn model(&mut self, lists: &[(Draw, Matrix)], preserved: Option<&PreservedModel>) -> Result<Model> {
        let bytes = lists.iter().map(|(draw, _)| self.list_bytes(&draw.mesh)).sum();
        self.limits.spend(bytes, format_args!("a model of {} meshes", lists.len()))?;
        let PreservedModel { version, joints, components, projector, spare_materials, .. } =
            preserved.cloned().unwrap_or_default();
        let projector = projector.as_deref().and_then(from_base64).map(Into::into);
        let mut model = Model { version, joints, components, projector, ..Model::default() };
        let mut names = Ids::default();
        let mut shared: HashMap<(&str, bool), String> = HashMap::new();
        for (draw, matrix) in lists {
            let (mut material, is_from_bg2) = self.material(&draw.material)?;
            let mut list = self.poly_list(draw, Tiling::of(&material.surface()))?;
            transform(&mut list, &(*matrix * draw.matrix));
            // bg2 1.4 wants a material for each list, so only what was shared in bg2 is shared again.
            let key = (draw.material.as_str(), draw.visible);
            if is_from_bg2 && let Some(name) = shared.get(&key) {
                list.material.clone_from(name);
            } else {
                list.material = names.unique(&material.name());
                material.set_name(&list.material);
                if material.surface().visible != draw.visible {
                    material.data_mut().put("visible", draw.visible);
                }
                model.materials.push(material);
                shared.insert(key, list.material.clone());
            }
            model.poly_lists.push(list);
        }
        model.materials.extend(spare_materials);
        self.write_preserved(model.materials.iter().flat_map(Material::textures))?;
        self.write_preserved(model.components.iter().flatten().flat_map(image_names))?;
        Ok(model)
    }

    /// About what the poly list of a mesh takes.
    fn list_bytes(&self, id: &str) -> u128 {
        const VERTEX_BYTES: u128 = 32;
        const TRIANGLE_BYTES: u128 = 12;
        let Some(record) = self.source.project.record(&AssetId::new(Table::Meshes, id)) else {
            return Primitive::built_in(id).map_or(0, |shape| shape.mesh_bytes());
        };
        // A mesh that does not state its size is refused when it is decoded.
        let mesh = MeshInfo::new(record);
        mesh.vertex_count().unwrap_or(0) as u128 * VERTEX_BYTES
            + mesh.triangle_count().unwrap_or(0) as u128 * TRIANGLE_BYTES
    }

    fn poly_list(&mut self, draw: &Draw, tiling: Tiling) -> Result<PolyList> {
        let id = &*draw.mesh;
        let asset = AssetId::new(Table::Meshes, id);
        let record = self.source.project.record(&asset);
        let MeshData { positions, normals, uvs, indices, colors } = match &draw.skinned {
            Some((_, standing)) => MeshData::clone(standing),
            None => self.source.mesh(id)?,
        };
        if colors.is_some() {
            self.notes.leave_out("the vertex colours of", id);
        }
        let mut list = PolyList { name: id.to_owned(), positions, indices, ..PolyList::default() };
        list.normals = normals.unwrap_or_default();
        list.uv_sets[0] = uvs.into_iter().flatten().map(|uv| tiling.undo(uv)).collect();
        match preserved::read::<PreservedMesh>(record)
            .map_err(|error| error.at(self.source.project.pointer_to(&asset)))?
        {
            Some(preserved) => self.restore(&mut list, preserved, id),
            None => complete(&mut list),
        }
        Ok(list)
    }

    fn restore(&mut self, list: &mut PolyList, preserved: PreservedMesh, id: &str) {
        list.name = preserved.name;
        for (set, uvs) in list.uv_sets.iter_mut().skip(1).zip(preserved.uv_sets.map(|text| unpack_uvs(&text))) {
            match uvs {
                Some(uvs) if uvs.is_empty() || uvs.len() == list.positions.len() => *set = uvs,
                _ => self.notes.leave_out("the further UV sets, which no longer fit the vertices, of", id),
            }
        }
    }
}

/// Gives a list what the engines need in order to draw it.
fn complete(list: &mut PolyList) {
    if list.normals.is_empty() {
        list.normals = smooth_normals(list);
    }
    list.uv_sets[0].resize(list.positions.len(), [0.0; 2]);
    if list.indices.len() < NARROWED_INDICES && list.positions.len() > NARROWED_INDICES {
        list.positions = picked(&list.positions, &list.indices);
        list.normals = picked(&list.normals, &list.indices);
        list.uv_sets[0] = picked(&list.uv_sets[0], &list.indices);
        list.indices = (0..).take(list.indices.len()).collect();
    }
}

fn picked<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().filter_map(|&index| values.get(index as usize)).copied().collect()
}

/// The indices must be in range.
fn smooth_normals(list: &PolyList) -> Vec<[f32; 3]> {
    let mut sums = vec![Vec3::ZERO; list.positions.len()];
    for triangle in list.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| Vec3::from(list.positions[index as usize]));
        for &index in triangle {
            sums[index as usize] += (b - a).cross(c - a);
        }
    }
    sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y).into()).collect()
}

fn transform(list: &mut PolyList, matrix: &Matrix) {
    if *matrix == Matrix::IDENTITY {
        return;
    }
    for position in &mut list.positions {
        *position = matrix.transform_point((*position).into()).to_f32();
    }
    for normal in &mut list.normals {
        let turned = matrix.transform_normal((*normal).into());
        if turned.length() > 0.0 {
            *normal = turned.to_f32();
        }
    }
    if matrix.is_mirror() {
        for triangle in list.indices.as_chunks_mut::<3>().0 {
            triangle.swap(1, 2);
        }
    }
}
