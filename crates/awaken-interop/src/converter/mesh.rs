//! Telling an edited mesh from one that was only stored again.

use awaken_assets::MeshData;

/// How far quantizing moves a position or UV, as a share of the largest one.
const GRID_TOLERANCE: f32 = 4.0 / 65535.0;
const NORMAL_TOLERANCE: f32 = 0.05;

/// Whether two meshes differ by no more than quantizing does. Another program's save may quantize a mesh again.
pub fn same_mesh(a: &MeshData, b: &MeshData) -> bool {
    a.indices == b.indices
        && a.colors == b.colors
        && are_close(Some(&a.positions), Some(&b.positions), GRID_TOLERANCE)
        && are_close(a.normals.as_deref(), b.normals.as_deref(), NORMAL_TOLERANCE)
        && are_close(a.uvs.as_deref(), b.uvs.as_deref(), GRID_TOLERANCE)
}

/// `share` is of the largest number in `a`. An absent attribute equals an empty one.
fn are_close<const N: usize>(a: Option<&[[f32; N]]>, b: Option<&[[f32; N]]>, share: f32) -> bool {
    let a = a.unwrap_or_default().as_flattened();
    let b = b.unwrap_or_default().as_flattened();
    let tolerance = share * a.iter().fold(0.0, |largest, value| value.abs().max(largest));
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance)
}
