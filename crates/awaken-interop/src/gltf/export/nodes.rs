//! Entities as nodes. Entity `n` is node `n`, and the joints that are no entity follow.
//!
//! A field that a node holds is taken out of its entity, and what is left of the entity goes into `extras`.

use awaken_assets::core::components::{Camera, Joint, Light, MeshRenderer, Transform};
use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::core::json::{Kind, Object};
use awaken_assets::core::{Component, Json, Result, SceneEntity};
use glam::DVec4;

use super::Exporter;
use crate::gltf::cameras_and_lights;
use crate::gltf::preserved::{GltfNode, IN_EXTRAS};
use crate::gltf::schema::{self, LightUse, Node, Visibility};

const TRANSFORM_FIELDS: &[&str] = &["position", "rotation", "scale"];

impl Exporter<'_> {
    /// Writes every node, and returns the roots.
    pub(super) fn nodes(&mut self) -> Result<Vec<usize>> {
        let count = self.entities.len();
        self.parents = (0..count).map(|index| self.source.hierarchy().parent(index)).collect();
        for index in 0..count {
            self.start_node(index)?;
        }
        self.add_rigs()?;

        let phase = self.source.context.phase("Writing nodes", count);
        for index in 0..count {
            if let Some(drawing) = self.source.drawing(index, &mut self.notes)? {
                self.draw(index, &drawing)?;
            }
            self.finish_node(index)?;
            phase.advance();
        }
        let mut roots = Vec::new();
        for (index, parent) in self.parents.iter().enumerate() {
            match parent {
                Some(parent) => self.writer.nodes[*parent].children.push(index),
                None => roots.push(index),
            }
        }
        Ok(roots)
    }

    /// Marks fields of a component as held by the node.
    pub(super) fn take<C: Component>(&mut self, index: usize, fields: &[&str]) {
        let entity = &mut self.entities[index];
        let Some(mut rest) = entity.component(C::NAME).and_then(|component| component.to_object()) else { return };
        rest.retain(|key, _| !fields.contains(&key));
        if rest.is_empty() {
            entity.remove_component(C::NAME);
        } else {
            entity.set_component(C::NAME, rest.into());
        }
    }

    /// Spells out an empty id, since an import takes a component without it for one that was removed from the node.
    fn mark_as_not_held<C: Component>(&mut self, index: usize, field: &str) {
        let entity = &mut self.entities[index];
        if let Some(component) = entity.component(C::NAME).filter(|component| component.get(field).is_none()) {
            let mut component = component.to_json();
            component.set(field, "");
            entity.set_component(C::NAME, component);
        }
    }

    fn start_node(&mut self, index: usize) -> Result<()> {
        let transform = self.source.get::<Transform>(index)?;
        let name = self.entities[index].name().into_owned();
        let mut node = Node { name, origin: omitting_defaults(), ..Default::default() };
        if let Some(transform) = transform {
            place(&mut node, &transform);
            self.take::<Transform>(index, TRANSFORM_FIELDS);
        }
        self.writer.nodes.push(node);
        Ok(())
    }

    fn finish_node(&mut self, index: usize) -> Result<()> {
        let preserved = self.source.get::<GltfNode>(index)?.unwrap_or_default();
        self.take::<GltfNode>(index, &["aspectRatio", "endless", "endlessFar"]);
        if let Some(camera) = self.source.get::<Camera>(index)? {
            self.writer.nodes[index].camera = Some(self.writer.cameras.len());
            self.writer.cameras.push(cameras_and_lights::write_camera(&camera, &preserved));
            self.take::<Camera>(index, cameras_and_lights::camera_fields(&camera));
        }
        if let Some(light) = self.source.get::<Light>(index)?.as_ref().and_then(cameras_and_lights::write_light) {
            let used = LightUse { light: self.writer.lights.len(), ..Default::default() };
            self.extensions_of(index, schema::LIGHTS).light = Some(used);
            self.take::<Light>(index, cameras_and_lights::light_fields(&light));
            self.writer.lights.push(light);
        }
        if !self.entities[index].is_active() {
            let hidden = Visibility { visible: false, ..Default::default() };
            self.extensions_of(index, "KHR_node_visibility").visibility = Some(hidden);
        }
        if self.writer.nodes[index].mesh.is_none() {
            self.mark_as_not_held::<MeshRenderer>(index, "mesh");
        }
        if self.source.layout.attachment(index).is_none() {
            self.mark_as_not_held::<Joint>(index, "skeleton");
        }
        // Extras that are no object have no room for ours, so they stay inside ours.
        let mut extras = preserved.extras.filter(|extras| extras.kind() == Kind::Object);
        if extras.is_some() {
            self.take::<GltfNode>(index, &["extras"]);
        }
        extras.get_or_insert_with(|| Object::new().into()).set(IN_EXTRAS, rest_of(&self.entities[index]));
        self.writer.nodes[index].extras = extras;
        Ok(())
    }

    fn extensions_of(&mut self, index: usize, name: &str) -> &mut schema::NodeExtensions {
        self.writer.extensions.insert(name.to_owned());
        self.writer.nodes[index].extensions.get_or_insert_default()
    }
}

pub(super) fn place(node: &mut Node, transform: &Transform) {
    node.translation = transform.position.to_array();
    node.scale = transform.scale.to_array();
    node.rotation = unit(transform.rotation.to_array()).map(|part| part.clamp(-1.0, 1.0));
}

/// A quaternion of length 1. One that is so but for rounding stays as it is.
pub(super) fn unit(rotation: [f64; 4]) -> [f64; 4] {
    let vector = DVec4::from(rotation);
    let is_unit = (vector.length() - 1.0).abs() < 1e-3;
    if is_unit { rotation } else { vector.try_normalize().unwrap_or(DVec4::W).to_array() }
}

fn rest_of(entity: &SceneEntity) -> Json {
    let mut rest = entity.as_json().view().to_object().unwrap_or_default();
    let is_empty = |value: &Json| value.kind() == Kind::Object && value.members().next().is_none();
    rest.retain(|key, value| !(matches!(key, "name" | "parent") || key == "components" && is_empty(value)));
    rest.into()
}
