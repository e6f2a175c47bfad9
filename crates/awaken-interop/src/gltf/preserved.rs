//! What one side has no field for, preserved for the round trip.
//!
//! In a project it stands under the key `gltf`, and in a glTF file under `extras.awaken`.

use std::collections::BTreeMap;

use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::core::json::Object;
use awaken_assets::core::{Color, Component, Field, Json, Origin, Record, Result, define_record};
use awaken_assets::records::Material;

use super::schema::{Sampler, TextureTransform};

/// The key in a project: of a component, of a field of a record, and under `plugins`.
pub(super) const IN_PROJECT: &str = awaken_assets::round_trip::GLTF;
/// The key in `extras`.
pub(super) const IN_EXTRAS: &str = "awaken";
/// In what is left of a MeshRenderer in `extras`: the id of the material that was written in place of its own.
pub(super) const STAND_IN: &str = "standIn";
/// A material's texture fields. The UVs of a mesh are those of the first that is set.
pub(super) const SLOTS: [&str; 5] = ["albedo", "normal", "metalRough", "occlusion", "emissiveMap"];
/// The role of each slot's texture. Slots that read an image the same way share a role, and so a texture.
pub(super) const ROLES: [&str; 5] = ["albedo", "normal", "metalRough", "metalRough", "albedo"];
pub(super) const METAL_ROUGH: usize = 2;
pub(super) const EMISSIVE_MAP: usize = 4;

define_record! {
    /// The component `gltf`: what a node had and an entity has no field for.
    pub struct GltfNode {
        /// The node's `extras`, such as a modelling tool's custom properties.
        pub extras: Option<Json>,
        /// Its camera's width over its height.
        pub aspect_ratio: Option<f64>,
        /// Whether its camera had no far plane. It holds while the Camera's `far` is `endless_far`.
        pub endless: bool,
        /// The `far` that stands for no far plane; absent for the Camera's default.
        pub endless_far: Option<f64>,
    }
}

impl Component for GltfNode {
    const NAME: &'static str = IN_PROJECT;
}

define_record! {
    /// `plugins.gltf`.
    pub(super) struct PreservedFile {
        pub copyright: Option<String>,
        pub extras: Option<Json>,
        /// Sketchfab names the author and the licence there.
        pub asset_extras: Option<Json>,
        pub scene_extras: Option<Json>,
    }
}

define_record! {
    pub(super) struct PreservedMaterial {
        /// By [`SLOTS`].
        pub textures: BTreeMap<String, PreservedTexture>,
        pub extensions: BTreeMap<String, Json>,
        pub extras: Option<Json>,
        /// The factors of undrawn textures. Each holds while the material's own is zero.
        pub metalness: Option<f64>,
        pub emissive: Option<Color>,
    }
}

define_record! {
    pub(super) struct PreservedTexture {
        /// The id of a texture that the material cannot draw, since the mesh has another transform baked in.
        pub undrawn: Option<String>,
        pub sampler: Option<Sampler>,
        pub transform: Option<TextureTransform>,
        pub scale: Option<f64>,
        pub strength: Option<f64>,
    }
}

define_record! {
    pub(super) struct PreservedJoint {
        /// It was a node that moves or links joints, and no skin listed it.
        pub rigid: bool,
    }
}

define_record! {
    /// `extras.awaken` of a mesh, material, image, skin or animation.
    pub(super) struct PreservedAsset {
        pub id: String,
        /// The id of a mesh's skin.
        pub skin: String,
        /// Of a mesh: a primitive without a material has glTF's default one. In older exports it had none.
        pub explicit_material: bool,
        /// Of a mesh: it had no normals, and so gets none.
        pub no_normals: bool,
        /// Of a material: it stands for having none.
        pub stand_in: bool,
        /// An image's role.
        pub role: String,
        /// The [`ROLES`] of the slots that an image was in. Its own holds only in those. Older exports list none.
        pub used_as: Vec<String>,
        /// An animation's length, where it outlasts its keys.
        pub duration: Option<f64>,
        /// When its last key was. The length holds while that is so.
        pub last_key: Option<f64>,
        /// The fields of a material that this build does not know.
        pub unknown: BTreeMap<String, Json>,
    }
}

impl PreservedAsset {
    pub(super) fn new(id: &str) -> PreservedAsset {
        PreservedAsset { id: id.to_owned(), origin: omitting_defaults(), ..Default::default() }
    }

    /// What `extras` preserves. Other tools edit the file, so what is not in our form counts as absent.
    pub(super) fn in_extras(extras: Option<&Json>) -> PreservedAsset {
        extras.and_then(|extras| PreservedAsset::read(extras.get(IN_EXTRAS)?).ok()).unwrap_or_default()
    }

    /// The role of an image in a slot that implies `of_slot`.
    pub(super) fn role_as<'a>(&'a self, of_slot: &'a str) -> &'a str {
        let was_moved = !self.used_as.is_empty() && !self.used_as.iter().any(|role| role == of_slot);
        if self.role.is_empty() || was_moved { of_slot } else { &self.role }
    }

    /// Whether these are the `extras` of something that came from a project.
    pub(super) fn is_in(extras: Option<&Json>) -> bool {
        extras.is_some_and(|extras| extras.get(IN_EXTRAS).is_some())
    }

    pub(super) fn in_raw_extras(extras: &gltf::json::Extras) -> PreservedAsset {
        PreservedAsset::in_extras(extras.as_ref().and_then(|extras| extras.get().parse().ok()).as_ref())
    }
}

/// Whether `key` is a field of a material that an export writes as glTF, and so not into `extras`.
pub(super) fn is_material_field(key: &str) -> bool {
    key == IN_PROJECT || Material::fields().iter().any(|spec| spec.name == key)
}

/// What is preserved in the record that has this origin.
pub(super) fn preserved_in<T: Record>(origin: &Origin) -> Result<T> {
    match origin.json().and_then(|json| json.get(IN_PROJECT)) {
        Some(json) => T::read(json).map_err(|error| error.at(format_args!("/{IN_PROJECT}"))),
        None => Ok(T::default()),
    }
}

/// Adds `preserved` to a record's JSON, unless it says nothing.
pub(super) fn preserve<T: Record + PartialEq>(record: &mut Json, preserved: &T) -> Result<()> {
    if *preserved != T::default() {
        record.set(IN_PROJECT, preserved.to_json()?);
    }
    Ok(())
}

/// `extras` without our key, or `None` when nothing else is there.
pub(super) fn foreign_extras(extras: Option<&Json>) -> Option<Json> {
    let mut extras = extras?.compacted();
    extras.remove(IN_EXTRAS);
    (extras != Json::from(Object::new())).then_some(extras)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::converter::testing::assert_shipping_knows_the_fields;

    #[test]
    fn shipping_knows_the_fields() {
        assert_shipping_knows_the_fields::<GltfNode, PreservedFile>();
    }
}
