//! What a project has no field for, preserved for the round trip.
//!
//! It stands under the key `bg2`: as a component, as a field of mesh and material records, and under `plugins`.

use std::collections::BTreeMap;

use awaken_assets::core::{self, Field, JsonRef, Result, define_record};
use awaken_assets::records::AlphaMode;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Component, Drawable, Material, SceneData};

pub(super) const KEY: &str = awaken_assets::round_trip::BG2;

define_record! {
    /// The component of an entity that was a node or a poly list.
    pub(super) struct PreservedNode {
        /// All the node's components, in order. Those that were converted stay too, to tell what was edited since.
        pub components: Option<Vec<SceneData>>,
        /// The node's unknown fields.
        pub fields: Option<SceneData>,
        /// The model that the entity and its parts draw.
        pub model: Option<PreservedModel>,
        /// Whether the entity is one poly list of its parent's model.
        pub part: Option<bool>,
    }
}

impl core::Component for PreservedNode {
    const NAME: &'static str = KEY;
}

define_record! {
    /// A model without its poly lists.
    pub(super) struct PreservedModel {
        pub version: [u8; 3] = [1, 2, 0],
        pub joints: Option<SceneData>,
        pub components: Option<Vec<SceneData>>,
        /// In base64.
        pub projector: Option<String>,
        /// A model that came from `name.bg2` must go back there, or the old file would hide the new one.
        pub is_bg2: Option<bool>,
        /// Those that no list uses.
        pub spare_materials: Vec<Material>,
    }
}

define_record! {
    pub(super) struct PreservedMesh {
        /// The poly list's name.
        pub name: String,
        /// Sets 1 and 2, as base64 of little-endian f32.
        pub uv_sets: [String; 2],
    }
}

define_record! {
    pub(super) struct PreservedMaterial {
        pub source: Option<Material>,
        /// The mode that the import chose.
        pub alpha_mode: AlphaMode,
        /// The [`fingerprint`] of the texture that the import put in each field.
        pub textures: BTreeMap<String, String>,
    }
}

define_record! {
    pub(super) struct PreservedScene {
        /// The scene file without its nodes.
        pub header: Option<SceneData>,
        /// In base64 by path: each image file that no texture holds byte for byte.
        pub files: BTreeMap<String, String>,
    }
}

/// What is preserved in a record.
pub(super) fn read<T: Field>(holder: Option<JsonRef<'_>>) -> Result<Option<T>> {
    let preserved = holder.and_then(|holder| holder.get(KEY));
    preserved.map(T::read).transpose().map_err(|error| error.at(format_args!("/{KEY}")))
}

pub(super) fn to_base64(bytes: &[u8]) -> String {
    STANDARD.encode(bytes)
}

pub(super) fn from_base64(text: &str) -> Option<Vec<u8>> {
    STANDARD.decode(text).ok()
}

pub(super) fn pack_uvs(uvs: &[[f32; 2]]) -> String {
    to_base64(&uvs.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
}

/// `None` when the text is not base64.
pub(super) fn unpack_uvs(text: &str) -> Option<Vec<[f32; 2]>> {
    let bytes = from_base64(text)?;
    Some(bytes.as_chunks::<4>().0.as_chunks().0.iter().map(|uv| uv.map(f32::from_le_bytes)).collect())
}

/// Tells whether a texture's stored file is still the same.
pub(super) fn fingerprint(file: &[u8]) -> String {
    crate::converter::ids::by_content("png", &[file])
}

/// Only such a file is preserved, so that a model cannot bring another kind into a project, or write one out of it.
pub(super) fn is_image(name: &str) -> bool {
    const EXTENSIONS: &[&str] =
        &["bmp", "dds", "exr", "gif", "hdr", "jpeg", "jpg", "ktx", "ktx2", "png", "tga", "tif", "tiff", "webp"];
    name.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&&*end.to_lowercase()))
}

/// The strings in a component that look like the names of image files, such as an Environment's sky.
pub(super) fn image_names(component: &SceneData) -> Vec<String> {
    let mut names = Vec::new();
    if component.type_name() != Drawable::TYPE {
        component.as_json().view().descend(&core::json::Place::ROOT, &mut |value, _| {
            if let Some(text) = value.as_str()
                && is_image(&text)
            {
                names.push(text.into_owned());
            }
            true
        });
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::converter::testing::assert_shipping_knows_the_fields;

    #[test]
    fn shipping_knows_the_fields() {
        assert_shipping_knows_the_fields::<PreservedNode, PreservedScene>();
    }
}
