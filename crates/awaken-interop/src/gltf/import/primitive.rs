//! A primitive on its way in, and what it becomes.

use gltf::json::mesh::Primitive;

use super::morphs::Morph;
use crate::gltf::preserved::PreservedAsset;

/// A primitive, with what is needed to name and report it.
pub(super) struct PrimitiveInput<'a> {
    pub primitive: &'a Primitive,
    pub pointer: String,
    pub id: String,
    pub preserved: &'a PreservedAsset,
    pub morph: Option<Morph>,
    pub target_names: &'a [String],
}

/// What one primitive becomes: the ids of a MeshRenderer.
#[derive(Clone)]
pub(super) struct Part {
    pub mesh: String,
    pub material: String,
    pub skin: String,
    /// Whether its material, or its lack of one, came from a project.
    pub is_exported_material: bool,
}
