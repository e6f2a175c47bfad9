//! Which extensions are read, which are lost, and which stop the reading.

use std::collections::BTreeSet;

use awaken_assets::core::{Diagnostic, Error, Result};

use crate::converter::Notes;
use crate::gltf::codes;
use crate::gltf::document::Document;

const READ: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
];

/// Other encodings of data. A file that does not require one also holds the plain data, so nothing is lost.
const ENCODINGS: &[&str] = &[
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
];

/// Geometry and images can be read without these, even where a file requires them.
const DISPENSABLE: &[&str] = &["EXT_lights_ies", "EXT_lights_image_based", "KHR_animation_pointer", "KHR_xmp_json_ld"];

pub(super) fn check(document: &Document, notes: &mut Notes) -> Result<()> {
    let required: Vec<String> = document.field("/extensionsRequired")?.unwrap_or_default();
    let mut used: BTreeSet<String> = document.field::<Vec<_>>("/extensionsUsed")?.into_iter().flatten().collect();
    used.extend(required.iter().cloned());
    let on_materials =
        document.materials.all().iter().filter_map(|material| material.extensions.as_ref()?.origin.json());
    used.extend(on_materials.flat_map(|extensions| extensions.members()).map(|(name, _)| name.into_owned()));

    for name in used.iter().map(String::as_str).filter(|name| !READ.contains(name)) {
        let is_needed = required.iter().any(|required| required == name) || lacks_plain_data(document, name);
        if name.contains("_materials_") {
            let message = format!("Awaken's materials have no {name}, so the nearest plain material stands in");
            notes.push_once(Diagnostic::warning(codes::PLAIN_MATERIAL, message).at("/materials"));
        } else if is_needed && !DISPENSABLE.contains(&name) {
            return Err(needs(name).at(if required.is_empty() { "/extensionsUsed" } else { "/extensionsRequired" }));
        } else if !ENCODINGS.contains(&name) {
            notes.not_converted("/extensionsUsed", format!("what the extension {name} adds is left out"));
        }
    }
    Ok(())
}

pub(super) fn needs(name: &str) -> Error {
    let message = format!("the file cannot be read without the extension {name}");
    Error::new(codes::NEEDS_EXTENSION, message).with_remedy("export the model without it")
}

/// Whether the file has only compressed geometry, though it does not say that it requires the compression.
fn lacks_plain_data(document: &Document, name: &str) -> bool {
    if name == "KHR_draco_mesh_compression" {
        let used = document.meshes.all().iter().flat_map(|mesh| &mesh.primitives).flat_map(|p| p.attributes.values());
        let mut accessors = used.filter_map(|&index| document.accessors.at(index).ok());
        return accessors.any(|accessor| accessor.buffer_view.is_none() && accessor.sparse.is_none());
    }
    let mut outside_the_file = document.buffers.all().iter().skip(usize::from(document.binary.is_some()));
    name.ends_with("_meshopt_compression") && outside_the_file.any(|buffer| buffer.uri.is_none())
}
