//! Flat normals, which glTF gives a primitive that has none.

use awaken_assets::core::{Limits, Result};
use awaken_assets::{MeshData, VertexColors};
use glam::{DVec3, Vec3};

/// What a vertex takes in a project.
const STORED_VERTEX_BYTES: u128 = 12;
/// What a corner takes while it is unwelded: a position, a normal and an index.
const CORNER_BYTES: u64 = size_of::<[f32; 7]>() as u64;

/// The file's vertex for each of a mesh's.
pub(super) struct VertexOrder {
    /// How many vertices the file has.
    pub in_file: usize,
    /// `None` while they are the same.
    corners: Option<Vec<u32>>,
}

impl VertexOrder {
    pub(super) fn of(mesh: &MeshData) -> VertexOrder {
        VertexOrder { in_file: mesh.positions.len(), corners: None }
    }

    /// Gives each corner of a checked mesh a vertex of its own.
    pub(super) fn unweld(mesh: &mut MeshData, limits: &Limits) -> Result<VertexOrder> {
        let count = mesh.indices.len();
        limits.check_asset_bytes(count as u64 * CORNER_BYTES)?;
        let price = count as u128 * (u128::from(CORNER_BYTES) + STORED_VERTEX_BYTES);
        limits.spend(price, format_args!("flat normals for its {count} corners"))?;
        let corners = std::mem::replace(&mut mesh.indices, (0..).take(count).collect());
        let order = VertexOrder { in_file: mesh.positions.len(), corners: Some(corners) };
        order.arrange(&mut mesh.positions);
        if let Some(uvs) = &mut mesh.uvs {
            order.arrange(uvs);
        }
        match &mut mesh.colors {
            Some(VertexColors::Rgb(colors)) => order.arrange(colors),
            Some(VertexColors::Rgba(colors)) => order.arrange(colors),
            None => {}
        }
        Ok(order)
    }

    /// Pays for [arranging](Self::arrange) one more attribute, such as a skin's or a morph target's.
    pub(super) fn spend(&self, limits: &Limits) -> Result<()> {
        let Some(corners) = &self.corners else { return Ok(()) };
        limits.spend(corners.len() as u128 * STORED_VERTEX_BYTES, "an attribute of a mesh with flat normals")
    }

    /// Turns one value for each of the file's vertices into one for each of the mesh's.
    pub(super) fn arrange<T: Copy>(&self, values: &mut Vec<T>) {
        if let Some(corners) = &self.corners {
            *values = corners.iter().map(|&vertex| values[vertex as usize]).collect();
        }
    }
}

/// The normals of an unwelded mesh. A triangle without area points up.
pub(super) fn flat_normals(positions: &[[f32; 3]]) -> Vec<[f32; 3]> {
    let mut normals = Vec::with_capacity(positions.len());
    for triangle in positions.as_chunks::<3>().0 {
        // In f64, since the area of a tiny or a huge triangle does not fit an f32.
        let [a, b, c] = triangle.map(|point| Vec3::from(point).as_dvec3());
        normals.extend([(b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3().to_array(); 3]);
    }
    normals
}
