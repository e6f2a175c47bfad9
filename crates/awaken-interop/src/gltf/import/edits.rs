//! The entity that an exported node remembers in its `extras`, after the file was edited.
//!
//! Invariant: what glTF holds beats what is remembered, also where it was removed. An export takes the fields that a
//! node holds out of their component, so a component that lacks them was held by the node, and goes when that does.

use awaken_assets::core::components::{Camera, Joint, Light, MeshRenderer};
use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::core::json::Kind;
use awaken_assets::core::{Component, Field, Json, Result, SceneEntity};

use super::primitive::Part;
use crate::gltf::preserved::{IN_EXTRAS, STAND_IN};
use crate::gltf::schema::Node;

pub(super) fn preserved_entity(node: &Node) -> Option<SceneEntity> {
    let preserved = node.extras.as_ref()?.get(IN_EXTRAS)?;
    (preserved.kind() == Kind::Object).then(|| preserved.to_json().into())
}

/// Removes what is left of the components that the node held and no longer does.
pub(super) fn forget_removed(entity: &mut SceneEntity, node: &Node, follows_joint: bool) {
    if node.camera.is_none() {
        entity.remove_component(Camera::NAME);
    }
    let lost = [
        (node.light().is_none(), Light::NAME, "type"),
        (node.mesh.is_none(), MeshRenderer::NAME, "mesh"),
        (!follows_joint, Joint::NAME, "skeleton"),
    ];
    for (is_lost, name, held_field) in lost {
        if is_lost && entity.component(name).is_some_and(|rest| rest.get(held_field).is_none()) {
            entity.remove_component(name);
        }
    }
}

/// Sets some fields of a component, over any that were preserved.
pub(super) fn edit<C: Component>(entity: &mut SceneEntity, change: impl FnOnce(&mut C)) -> Result<()> {
    // Each field is spelled out, so that none of the file's values depends on a default.
    let mut json = C::default().to_json()?;
    if let Some(preserved) = entity.component(C::NAME) {
        for (key, value) in preserved.members() {
            json.set(&key, value);
        }
    }
    // Another tool may have damaged what was preserved, and the node's own values still count.
    let mut component = C::read(json.view()).unwrap_or_default();
    change(&mut component);
    entity.insert(&component)
}

/// Makes the entity draw `part`. A material or skin that glTF could not hold comes back, unless another took its place.
pub(super) fn draw(entity: &mut SceneEntity, part: &Part) -> Result<()> {
    let Part { mesh, mut material, mut skin, is_exported_material } = part.clone();
    let mut origin = omitting_defaults();
    if let Some(rest) = entity.component(MeshRenderer::NAME) {
        let mut rest: Json = rest.to_json();
        let was_drawn = rest.get("mesh").is_none();
        let has_stand_in = match rest.remove(STAND_IN) {
            Some(stand_in) => stand_in.as_str().is_some_and(|id| id == material),
            // Older exports do not name it.
            None => is_exported_material,
        };
        if let Ok(preserved) = MeshRenderer::read(rest.view()) {
            if was_drawn && has_stand_in && !preserved.material.is_empty() {
                material = preserved.material;
            }
            if was_drawn && skin.is_empty() {
                skin = preserved.skin;
            }
            origin = preserved.origin;
        }
        entity.set_component(MeshRenderer::NAME, rest);
    }
    entity.insert(&MeshRenderer { mesh, material, skin, origin })
}
