//! Morph targets, as a mesh record keeps them for the round trip.
//!
//! Awaken blends no shapes, so the mesh has the one that the default weights give. Arrays are base64, not spans: a
//! program that does not know the field moves no span of it.

use awaken_assets::core::define_record;
use awaken_assets::{Interpolation, MeshData};
use base64::prelude::*;

use crate::converter::ids::by_content;

/// In a mesh's `extras`, where most tools put the names of its targets.
pub(super) const TARGET_NAMES: &str = "targetNames";

define_record! {
    /// The field `gltf` of a mesh.
    pub(super) struct PreservedMorph {
        /// The [`digest`] of the mesh that the rest belongs to.
        pub shape: String,
        /// One for each target.
        pub weights: Vec<f64>,
        pub names: Vec<String>,
        /// From the mesh to its shape at weights of 0.
        pub base: PreservedTarget,
        pub targets: Vec<PreservedTarget>,
        /// The file had no normals, so every shape has flat ones.
        pub flat: bool,
        pub animations: Vec<PreservedWeights>,
    }
}

define_record! {
    /// Each field is [packed](pack_offsets).
    pub(super) struct PreservedTarget {
        pub positions: String,
        pub normals: String,
    }
}

define_record! {
    /// One animation's keys for the weights. Its arrays are [packed](pack_floats).
    pub(super) struct PreservedWeights {
        pub name: String,
        pub interpolation: Interpolation,
        pub times: String,
        pub values: String,
    }
}

/// Of all that the targets depend on.
pub(super) fn digest(mesh: &MeshData) -> String {
    let floats = [&mesh.positions[..], mesh.normals.as_deref().unwrap_or_default()].map(|all| all.as_flattened());
    let [positions, normals] = floats.map(|all| Vec::from_iter(all.iter().flat_map(|part| part.to_le_bytes())));
    let indices = Vec::from_iter(mesh.indices.iter().flat_map(|index| index.to_le_bytes()));
    by_content(&mesh.positions.len().to_string(), &[&positions, &normals, &indices])
}

/// Little-endian f32.
pub(super) fn pack_floats(values: &[f32]) -> String {
    BASE64_STANDARD.encode(Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())))
}

/// `None` unless it is whole, finite numbers.
pub(super) fn unpack_floats(text: &str) -> Option<Vec<f32>> {
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    let (words, []) = bytes.as_chunks() else { return None };
    words.iter().map(|&word| Some(f32::from_le_bytes(word)).filter(|value| value.is_finite())).collect()
}

/// A u32 and three f32 for each vertex that moves. Most targets move few.
pub(super) fn pack_offsets(offsets: &[[f32; 3]]) -> String {
    let mut bytes = Vec::new();
    for (vertex, offset) in (0_u32..).zip(offsets) {
        if *offset != [0.0; 3] {
            bytes.extend(vertex.to_le_bytes());
            bytes.extend(offset.map(f32::to_le_bytes).as_flattened());
        }
    }
    BASE64_STANDARD.encode(bytes)
}

/// `None` unless it is finite offsets of these vertices.
pub(super) fn unpack_offsets(text: &str, vertices: usize) -> Option<Vec<[f32; 3]>> {
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    let (words, []) = bytes.as_chunks::<4>() else { return None };
    let (entries, []) = words.as_chunks::<4>() else { return None };
    let mut offsets = vec![[0.0; 3]; vertices];
    for &[vertex, x, y, z] in entries {
        *offsets.get_mut(u32::from_le_bytes(vertex) as usize)? = [x, y, z].map(f32::from_le_bytes);
    }
    offsets.as_flattened().iter().all(|part| part.is_finite()).then_some(offsets)
}

/// Adds `weight` times each offset to its point.
pub(super) fn displace(points: &mut [[f32; 3]], offsets: &[[f32; 3]], weight: f32) {
    for (part, offset) in points.as_flattened_mut().iter_mut().zip(offsets.as_flattened()) {
        *part += weight * offset;
    }
}
