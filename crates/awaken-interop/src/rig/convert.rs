//! Single records as a project's assets, and back.

use awaken_assets::core::components::Transform;
use awaken_assets::core::{Color, Result};
use awaken_assets::records::Material;
use awaken_assets::{Channel, ClipData, JointRef, MeshData, SkinData};

use super::precision::{narrow, widen};
use super::skeleton::JointOrder;
use super::{Animation, Mesh, MeshVertex, Object, SkinWeight, SkinWeights, Track};
use crate::files::segments;

/// The path from the rig file's folder to a file in its data directory. One that leaves that folder is an error.
pub(super) fn data_path(directory: &str, path: &str) -> Result<String> {
    let joined = if directory.is_empty() { path.to_owned() } else { format!("{directory}/{path}") };
    segments(&joined).map(|segments| segments.join("/"))
}

pub(super) fn mesh_to_project(mesh: &Mesh) -> MeshData {
    /// An attribute that is zero throughout is absent.
    fn attribute<const N: usize>(mesh: &Mesh, of: impl Fn(&MeshVertex) -> [f32; N]) -> Option<Vec<[f32; N]>> {
        mesh.vertices.iter().any(|vertex| of(vertex) != [0.0; N]).then(|| mesh.vertices.iter().map(of).collect())
    }
    MeshData {
        positions: mesh.vertices.iter().map(|vertex| vertex.position).collect(),
        normals: attribute(mesh, |vertex| vertex.normal),
        uvs: attribute(mesh, |vertex| vertex.uv),
        indices: mesh.faces.as_flattened().to_vec(),
        ..Default::default()
    }
}

pub(super) fn mesh_from_project(mesh: &MeshData) -> Mesh {
    let normals = mesh.normals.as_deref().unwrap_or(&[]);
    let uvs = mesh.uvs.as_deref().unwrap_or(&[]);
    let vertex = |(index, &position): (usize, _)| MeshVertex {
        position,
        normal: normals.get(index).copied().unwrap_or([0.0; 3]),
        uv: uvs.get(index).copied().unwrap_or([0.0; 2]),
    };
    Mesh {
        vertices: mesh.positions.iter().enumerate().map(vertex).collect(),
        faces: mesh.indices.as_chunks().0.to_vec(),
    }
}

/// Each of four joints in the other order. One that is not there is `None`, unless its weight is zero.
fn reorder(joints: [i32; 4], weights: [f32; 4], other: impl Fn(u32) -> Option<u32>) -> Option<[u16; 4]> {
    let mut moved = [0; 4];
    for ((slot, joint), weight) in moved.iter_mut().zip(joints).zip(weights) {
        let found = u32::try_from(joint).ok().and_then(&other).and_then(|joint| u16::try_from(joint).ok());
        *slot = match found {
            Some(joint) => joint,
            None if weight == 0.0 => 0,
            None => return None,
        };
    }
    Some(moved)
}

/// `None` when a weight is on a joint that is not there.
pub(super) fn skin_to_project(weights: &SkinWeights, skeleton: &str, order: &JointOrder) -> Option<SkinData> {
    let joints = |vertex: &SkinWeight| reorder(vertex.indices, vertex.weights, |joint| order.in_project(joint));
    Some(SkinData {
        skeleton: skeleton.to_owned(),
        joints: weights.vertices.iter().map(joints).collect::<Option<_>>()?,
        weights: weights.vertices.iter().map(|vertex| vertex.weights).collect(),
    })
}

/// `None` when a weight is on a joint that is not there.
pub(super) fn skin_from_project(skin: &SkinData, name: &str, order: &JointOrder) -> Option<SkinWeights> {
    let vertex = |(joints, &weights): (&[u16; 4], _)| {
        let indices = reorder(joints.map(i32::from), weights, |joint| order.in_rig(joint))?.map(i32::from);
        Some(SkinWeight { indices, weights })
    };
    let vertices = skin.joints.iter().zip(&skin.weights).map(vertex).collect::<Option<_>>()?;
    Some(SkinWeights { name: name.to_owned(), vertices })
}

/// `None` when a track is for a joint that is not there, or its values do not fit its times.
pub(super) fn clip_to_project(animation: &Animation, skeleton: &str, order: &JointOrder) -> Option<ClipData> {
    let wide = |values: &[f32]| values.iter().copied().map(f64::from).collect();
    let channel = |track: &Track| {
        let channel = Channel {
            joint: JointRef::Index(order.in_project(track.joint)?),
            path: track.property.as_str().into(),
            interpolation: track.interpolation.as_str().into(),
            times: wide(&track.times),
            values: wide(&track.values),
            ..Default::default()
        };
        (channel.values.len() == channel.times.len() * channel.values_per_key()).then_some(channel)
    };
    Some(ClipData {
        name: animation.name.clone(),
        duration: animation.duration.into(),
        skeleton: skeleton.to_owned(),
        channels: animation.tracks.iter().map(channel).collect::<Option<_>>()?,
        ..Default::default()
    })
}

/// `None` when a channel is for a joint that is not there.
pub(super) fn clip_from_project(clip: &ClipData, order: &JointOrder) -> Option<Animation> {
    let narrowed = |values: &[f64]| values.iter().map(|&value| value as f32).collect();
    let track = |channel: &Channel| {
        let JointRef::Index(joint) = channel.joint else { return None };
        Some(Track {
            joint: order.in_rig(joint)?,
            property: channel.path.to_string(),
            interpolation: channel.interpolation.to_string(),
            times: narrowed(&channel.times),
            values: narrowed(&channel.values),
        })
    };
    let tracks = clip.channels.iter().map(track).collect::<Option<_>>()?;
    Some(Animation { name: clip.name.clone(), duration: clip.duration as f32, tracks })
}

pub(super) fn transform_to_project(object: &Object) -> Transform {
    Transform {
        position: widen(object.translation).into(),
        rotation: widen(object.rotation).into(),
        scale: widen(object.scale).into(),
        ..Default::default()
    }
}

pub(super) fn set_transform(object: &mut Object, transform: &Transform) {
    object.translation = narrow(transform.position.to_array());
    object.rotation = narrow(transform.rotation.to_array());
    object.scale = narrow(transform.scale.to_array());
}

/// The object's material, without its textures.
pub(super) fn material_to_project(object: &Object) -> Material {
    let [r, g, b] = widen(object.emissive);
    Material {
        color: widen(object.color).into(),
        roughness: object.roughness.into(),
        metalness: object.metalness.into(),
        emissive: Color::new(r, g, b, 1.0),
        alpha_mode: object.alpha_mode.as_str().into(),
        alpha_cutoff: object.alpha_cutoff.into(),
        double_sided: object.double_sided,
        ..Default::default()
    }
}

pub(super) fn set_material(object: &mut Object, material: &Material) {
    object.color = narrow(material.color.to_array());
    object.emissive = narrow([material.emissive.r, material.emissive.g, material.emissive.b]);
    object.roughness = material.roughness as f32;
    object.metalness = material.metalness as f32;
    object.alpha_cutoff = material.alpha_cutoff as f32;
    object.alpha_mode = material.alpha_mode.to_string();
    object.double_sided = material.double_sided;
}

/// Each texture field of a material, with its role.
pub(super) fn texture_slots(material: &mut Material) -> [(&'static str, &mut String); 5] {
    let Material { albedo, normal, metal_rough, occlusion, emissive_map, .. } = material;
    [
        ("albedo", albedo),
        ("normal", normal),
        ("metalRough", metal_rough),
        ("occlusion", occlusion),
        ("emissiveMap", emissive_map),
    ]
}
