//! What a primitive without a material looks like. Awaken draws it white and not metallic, and glTF as white metal, so
//! each direction spells out the other's default, and leaves out its own.

use awaken_assets::core::{Field, Json, Result};
use awaken_assets::records::Material;

use crate::converter::ids::by_content;

/// The id and record of glTF's default material in a project. All models share it.
pub(super) fn gltf_default() -> Result<(String, Json)> {
    let record = Material { name: "Default".into(), metalness: 1.0, ..Default::default() }.to_json()?;
    Ok((by_content("default", &[record.to_string().as_bytes()]), record))
}

/// What an export gives an entity that has no material.
pub(super) fn awaken_default() -> Material {
    Material { name: "White".into(), ..Default::default() }
}
