//! The stored values of meshes and skins that share their vertices.
//!
//! Invariant: every attribute has one value for each vertex, there is a vertex, and every index names one.

use awaken_core::{Bytes, Field, Json, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use miniz_oxide::deflate::compress_to_vec;

use super::groups::Group;
use super::usage::{Attributes, Needs};
use crate::codec::mesh::StoredMesh;
use crate::codec::numeric::{StoredSkin, to_span};
use crate::{Asset, AssetId, Document, MeshData, SkinData, VertexColors};

/// A fast level of DEFLATE, which still tells a better order from a worse.
const TRIAL_LEVEL: u8 = 2;

pub(super) type Triangle = [u32; 3];

#[derive(Clone)]
pub(super) struct Geometry {
    vertex_count: usize,
    pub(super) meshes: Vec<Mesh>,
    skins: Vec<(AssetId, StoredSkin)>,
}

#[derive(Clone)]
pub(super) struct Mesh {
    id: AssetId,
    stored: StoredMesh,
    triangles: Vec<Triangle>,
    pub(super) keeps_order: bool,
}

/// Other numbers for the vertices of a [`Geometry`].
pub(super) struct Layout {
    /// For each new vertex, an old one with its values.
    pub(super) sources: Vec<u32>,
    /// For each mesh, in the new numbers.
    pub(super) triangles: Vec<Vec<Triangle>>,
}

impl Geometry {
    /// Without the attributes that nothing reads. `None` if it has no triangles, or faults that validation reports.
    pub(super) fn read(game: &Document, group: &Group) -> Option<Geometry> {
        let meshes: Vec<Mesh> =
            group.meshes.iter().map(|(id, needs)| Mesh::read(game, id, *needs)).collect::<Option<_>>()?;
        let vertex_count = meshes.first()?.stored.vertex_count;
        if meshes.iter().any(|mesh| mesh.stored.vertex_count != vertex_count || mesh.triangles.is_empty()) {
            return None;
        }
        let vertex_count = usize::try_from(vertex_count).ok()?;
        let skins = group.skins.iter().map(|id| Some((id.clone(), read_skin(game, id, vertex_count)?)));
        Some(Geometry { vertex_count, meshes, skins: skins.collect::<Option<_>>()? })
    }

    /// UVs come first, since a model's mirrored halves share them, and so get the same order from [`weld`](Self::weld).
    fn attributes(&self) -> Vec<&Bytes> {
        let mut attributes = Vec::new();
        for Mesh { stored, .. } in &self.meshes {
            attributes
                .extend(stored.uvs.iter().chain([&stored.positions]).chain(&stored.normals).chain(&stored.colors));
        }
        for (_, skin) in &self.skins {
            attributes.extend([&skin.joints, &skin.weights]);
        }
        attributes
    }

    fn value<'a>(&self, attribute: &'a [u8], vertex: u32) -> &'a [u8] {
        let size = attribute.len() / self.vertex_count;
        &attribute[vertex as usize * size..][..size]
    }

    /// The stored position of a vertex in one of its meshes.
    pub(super) fn position<'a>(&self, mesh: &'a Mesh, vertex: u32) -> &'a [u8] {
        self.value(&mesh.stored.positions, vertex)
    }

    /// One of each set of equal vertices, sorted by value, and the triangles in their old order.
    pub(super) fn weld(&self) -> Layout {
        let attributes = self.attributes();
        let mut keys = Vec::new();
        for vertex in 0..self.vertex_count as u32 {
            for attribute in &attributes {
                // Reversed, little-endian numbers sort by size.
                keys.extend(self.value(attribute, vertex).iter().rev());
            }
        }
        let mut sorted: Vec<(&[u8], u32)> = keys.chunks_exact(keys.len() / self.vertex_count).zip(0..).collect();
        sorted.sort_unstable();

        let mut sources = Vec::new();
        let mut numbers = vec![0; self.vertex_count];
        for equal in sorted.chunk_by(|a, b| a.0 == b.0) {
            for &(_, vertex) in equal {
                numbers[vertex as usize] = sources.len() as u32;
            }
            sources.push(equal[0].1);
        }
        Layout { sources, triangles: self.meshes.iter().map(|mesh| renumbered(&mesh.triangles, &numbers)).collect() }
    }

    pub(super) fn with(&self, layout: &Layout) -> Geometry {
        let gather = |attribute: &mut Bytes| {
            let mut values = Vec::with_capacity(attribute.len() / self.vertex_count * layout.sources.len());
            for &vertex in &layout.sources {
                values.extend_from_slice(self.value(attribute, vertex));
            }
            *attribute = values.into();
        };
        let mut new = Geometry { vertex_count: layout.sources.len(), ..self.clone() };
        for (mesh, triangles) in new.meshes.iter_mut().zip(&layout.triangles) {
            let StoredMesh { positions, normals, uvs, colors, .. } = &mut mesh.stored;
            for attribute in [positions].into_iter().chain(normals).chain(uvs).chain(colors) {
                gather(attribute);
            }
            mesh.stored.vertex_count = new.vertex_count as u64;
            mesh.stored.set_indices(triangles.as_flattened());
            mesh.triangles.clone_from(triangles);
        }
        for (_, skin) in &mut new.skins {
            gather(&mut skin.joints);
            gather(&mut skin.weights);
        }
        new
    }

    fn spans(&self) -> Vec<&[u8]> {
        let indices = self.meshes.iter().map(|mesh| &mesh.stored.indices);
        self.attributes().into_iter().chain(indices).map(|span| &span[..]).collect()
    }

    pub(super) fn stored_size(&self) -> usize {
        self.spans().iter().map(|span| span.len()).sum()
    }

    /// Roughly what it takes to send as base64, in which a new order gains least.
    pub(super) fn compressed_size(&self) -> usize {
        compress_to_vec(STANDARD.encode(self.spans().concat()).as_bytes(), TRIAL_LEVEL).len()
    }

    pub(super) fn into_records(self) -> Result<Vec<(AssetId, Json)>> {
        let meshes = self.meshes.into_iter().map(|mesh| Ok((mesh.id, mesh.stored.to_json()?)));
        meshes.chain(self.skins.into_iter().map(|(id, skin)| Ok((id, skin.to_json()?)))).collect()
    }
}

impl Mesh {
    fn read(game: &Document, id: &AssetId, needs: Needs) -> Option<Mesh> {
        let record = game.record(id)?;
        let data = MeshData::decode(record, game.limits()).ok().filter(|data| data.check().is_ok())?;
        let mut stored = StoredMesh::read(record).ok()?;
        stored.set_indices(&data.indices);

        let is_white = match &data.colors {
            Some(VertexColors::Rgb(colors)) => colors.iter().all(|color| *color == [1.0; 3]),
            Some(VertexColors::Rgba(colors)) => colors.iter().all(|color| *color == [1.0; 4]),
            None => true,
        };
        if needs.attributes < Attributes::All && is_white {
            stored.colors = None;
        }
        if needs.attributes < Attributes::Uvs {
            stored.uvs = None;
            stored.uv_min = None;
            stored.uv_max = None;
        }
        if needs.attributes < Attributes::Shading {
            stored.normals = None;
            stored.colors = None;
        }
        let triangles = data.indices.as_chunks().0.to_vec();
        Some(Mesh { id: id.clone(), stored, triangles, keeps_order: needs.triangle_order })
    }
}

/// With each vertex's joints by falling weight and joint 0 in the unused places, so that what moves alike is equal.
fn read_skin(game: &Document, id: &AssetId, vertex_count: usize) -> Option<StoredSkin> {
    let record = game.record(id)?;
    let mut skin = SkinData::decode(record, game.limits()).ok().filter(|skin| skin.joints.len() == vertex_count)?;
    for (joints, weights) in skin.joints.iter_mut().zip(&mut skin.weights) {
        // Without any weight a vertex follows its first joint, and players differ on a negative one.
        if weights.iter().any(|&weight| weight > 0.0) && weights.iter().all(|&weight| weight >= 0.0) {
            let mut pairs = [0, 1, 2, 3].map(|at| if weights[at] > 0.0 { (joints[at], weights[at]) } else { (0, 0.0) });
            pairs.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            *joints = pairs.map(|(joint, _)| joint);
            *weights = pairs.map(|(_, weight)| weight);
        }
    }
    let mut stored = StoredSkin::read(record).ok()?;
    stored.joints = to_span(&skin.joints);
    stored.weights = to_span(&skin.weights);
    Some(stored)
}

pub(super) fn renumbered(triangles: &[Triangle], numbers: &[u32]) -> Vec<Triangle> {
    triangles.iter().map(|triangle| triangle.map(|vertex| numbers[vertex as usize])).collect()
}
