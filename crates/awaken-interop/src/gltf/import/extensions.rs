//! Which extensions are read, which are lost, and which stop the reading.

use std::collections::BTreeSet;

use awaken_assets::core::{Diagnostic, Error, Result};

use crate::converter::Notes;
use crate::gltf::codes;
use crate::gltf::document::Document;

const READ: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// Encodings of images that are not read. A texture that has no other image gets a warning of its own.
const IMAGE_ENCODINGS: &[&str] = &["EXT_texture_avif", "MSFT_texture_dds"];

/// Geometry and images can be read without these, even where a file requires them.
const DISPENSABLE: &[&str] = &["EXT_lights_ies", "EXT_lights_image_based", "KHR_animation_pointer", "KHR_xmp_json_ld"];

pub(super) fn check(document: &Document, notes: &mut Notes) -> Result<()> {
    let required: BTreeSet<String> = document.field::<Vec<_>>("/extensionsRequired")?.into_iter().flatten().collect();
    let mut used: BTreeSet<String> = document.field::<Vec<_>>("/extensionsUsed")?.into_iter().flatten().collect();
    used.extend(required.iter().cloned());
    let on_materials =
        document.materials.all().iter().filter_map(|material| material.extensions.as_ref()?.origin.json());
    used.extend(on_materials.flat_map(|extensions| extensions.members()).map(|(name, _)| name.into_owned()));

    // Any extension that gives a texture a `source` is one more encoding.
    let on_textures = document.textures.all().iter().flat_map(|texture| &texture.extensions);
    for (name, _) in on_textures.filter(|(_, extension)| extension.get("source").is_some()) {
        used.remove(name);
    }

    for name in used.iter().map(String::as_str).filter(|name| !READ.contains(name) && !IMAGE_ENCODINGS.contains(name)) {
        if name.contains("_materials_") {
            let message = format!("Awaken's materials have no {name}, so the nearest plain material stands in");
            notes.push_once(Diagnostic::warning(codes::PLAIN_MATERIAL, message).at("/materials"));
        } else if required.contains(name) && !DISPENSABLE.contains(&name) {
            let message = format!("the file cannot be read without the extension {name}");
            let error = Error::new(codes::NEEDS_EXTENSION, message).with_remedy("export the model without it");
            return Err(error.at("/extensionsRequired"));
        } else {
            notes.not_converted("/extensionsUsed", format!("what the extension {name} adds is left out"));
        }
    }
    Ok(())
}
