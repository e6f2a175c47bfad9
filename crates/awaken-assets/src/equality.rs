//! When two records are the same asset, for comparing projects, importing and removing duplicates.

use std::collections::HashMap;

use awaken_core::internal::{fingerprint, hash, parallel};
use awaken_core::{Json, JsonRef, Limits};

use crate::info::TextureInfo;
use crate::{Asset, MeshData, Table, TextureData, VertexColors};

/// Whether two records of `table` are the same asset, however each is stored.
///
/// The order of keys and the spelling of numbers do not count, nor a field that repeats the asset's `id`. Textures are
/// compared by their pixels. Display names and unknown fields count.
pub fn is_same_asset(table: Table, id: &str, [one, two]: [JsonRef<'_>; 2], limits: &Limits) -> bool {
    let are_equal_without = |keys: &[&str]| without(one, id, keys) == without(two, id, keys);
    let has_id = || one.get("id").is_some() || two.get("id").is_some();
    if one == two || (has_id() && are_equal_without(&[])) {
        return true;
    }
    table == Table::Textures
        && are_equal_without(TextureInfo::ENCODING_FIELDS)
        && pixels(one, limits).is_some_and(|first| Some(first) == pixels(two, limits))
}

/// The record of the asset `id` without the field that repeats that id, as it does when its table is a list.
pub fn without_own_id(record: JsonRef<'_>, id: &str) -> Json {
    without(record, id, &[])
}

/// Whether the second of two mesh records has the triangles of the first, which has no normals, with one for each face.
pub fn adds_flat_normals(meshes: [JsonRef<'_>; 2], limits: &Limits) -> bool {
    let known: Vec<&str> = Table::Meshes.fields().iter().map(|spec| spec.name.as_str()).collect();
    if meshes[0].get("normals").is_some() || without(meshes[0], "", &known) != without(meshes[1], "", &known) {
        return false;
    }
    let [Ok(bare), Ok(flat)] = meshes.map(|mesh| MeshData::decode(mesh, limits)) else { return false };
    let Some(normals) = &flat.normals else { return false };
    let is_flat = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| normals.get(vertex as usize));
        a == b && b == c
    };
    corners(&bare).eq(corners(&flat)) && flat.indices.as_chunks().0.iter().all(is_flat)
}

/// The position, UV and colour at each corner of each triangle.
fn corners(mesh: &MeshData) -> impl Iterator<Item = [Option<&[f32]>; 3]> {
    fn at<const N: usize>(values: &[[f32; N]], vertex: u32) -> Option<&[f32]> {
        values.get(vertex as usize).map(|value| &value[..])
    }
    mesh.indices.iter().map(|&vertex| {
        let color = match &mesh.colors {
            Some(VertexColors::Rgb(colors)) => at(colors, vertex),
            Some(VertexColors::Rgba(colors)) => at(colors, vertex),
            None => None,
        };
        [at(&mesh.positions, vertex), mesh.uvs.as_ref().and_then(|uvs| at(uvs, vertex)), color]
    })
}

/// For each of `records`, which hold no id, the position of the first that [is the same asset](is_same_asset).
pub(crate) fn first_equal(table: Table, records: &[Json], limits: &Limits) -> Vec<usize> {
    let mut hashes = parallel::map(records, |record| fingerprint(record.view()));
    if table == Table::Textures {
        hash_pixels(records, &mut hashes, limits);
    }
    let mut distinct: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut firsts = Vec::with_capacity(records.len());
    for (position, hash) in hashes.into_iter().enumerate() {
        let earlier = distinct.entry(hash).or_default();
        let is_same = |&first: &usize| is_same_asset(table, "", [first, position].map(|it| records[it].view()), limits);
        let first = earlier.iter().copied().find(is_same).unwrap_or(position);
        if first == position {
            earlier.push(position);
        }
        firsts.push(first);
    }
    firsts
}

/// Replaces the hashes of records with those of their pixels. It decodes a texture only if another has the same size
/// and other bytes, and equal bytes once.
fn hash_pixels(textures: &[Json], hashes: &mut [u64], limits: &Limits) {
    let mut by_shape: HashMap<u64, HashMap<u64, &Json>> = HashMap::new();
    for (texture, &stored) in textures.iter().zip(&*hashes) {
        let shape = fingerprint(without(texture.view(), "", TextureInfo::ENCODING_FIELDS).view());
        by_shape.entry(shape).or_default().insert(stored, texture);
    }
    let mut alike = Vec::new();
    for (shape, textures) in by_shape.into_iter().filter(|(_, textures)| textures.len() > 1) {
        alike.extend(textures.into_iter().map(|(stored, texture)| (shape, stored, texture)));
    }
    let decoded = parallel::map(&alike, |&(shape, stored, texture)| {
        Some((stored, hash((shape, pixels(texture.view(), limits)?))))
    });
    let decoded: HashMap<u64, u64> = decoded.into_iter().flatten().collect();
    for stored in hashes {
        *stored = decoded.get(stored).copied().unwrap_or(*stored);
    }
}

fn pixels(texture: JsonRef<'_>, limits: &Limits) -> Option<Vec<u8>> {
    TextureData::decode(texture, limits).ok().map(|texture| texture.pixels)
}

fn without(record: JsonRef<'_>, id: &str, keys: &[&str]) -> Json {
    let Some(mut members) = record.to_object() else { return record.to_json() };
    members.retain(|key, value| {
        let is_own_id = key == "id" && value.as_str().is_some_and(|own| own == id);
        !is_own_id && !keys.contains(&key)
    });
    members.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_flat_normals_on_the_same_triangles_add_nothing() {
        let limits = Limits::default();
        let positions = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
        let bare = MeshData { positions, indices: vec![0, 1, 2], ..Default::default() };
        let flat = MeshData { normals: Some(vec![[0.0, 0.0, 1.0]; 3]), ..bare.clone() };
        let smooth =
            MeshData { normals: Some(vec![[0.0, 0.0, 1.0], [0.0, 0.6, 0.8], [0.6, 0.0, 0.8]]), ..bare.clone() };
        let turned = MeshData { indices: vec![0, 2, 1], ..flat.clone() };
        let record = |mesh: &MeshData| mesh.encode(None, &limits).unwrap().value;
        let adds = |old, new| adds_flat_normals([record(old).view(), record(new).view()], &limits);
        assert!(adds(&bare, &flat));
        assert!(!adds(&flat, &bare) && !adds(&bare, &smooth) && !adds(&bare, &turned));
    }
}
