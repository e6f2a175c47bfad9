//! Nodes as entities.

use std::collections::HashSet;

use awaken_assets::core::components::{self as awaken, MeshRenderer};
use awaken_assets::core::{Diagnostic, Entity, Result, SceneEntity};

use super::Importer;
use super::models::{Drawn, Part};
use crate::bg2::mapping::{read_camera, read_light, restored};
use crate::bg2::preserved::{PreservedNode, image_names};
use crate::bg2::{Camera, Component, Drawable, Light, Node, Scene, SceneData, Transform, codes};
use crate::codes::NOT_CONVERTED;
use crate::{job, transform};

impl Importer<'_> {
    pub(super) fn scene(&mut self, scene: Scene) -> Result<()> {
        let phase = self.context.phase("Converting nodes", scene.iter().count());
        let mut waiting = Vec::from_iter(placed(&scene.nodes, None, "/scene"));
        while let Some((node, parent, pointer)) = waiting.pop() {
            let entity = self.node(node, parent, &pointer)?;
            waiting.extend(placed(&node.children, Some(entity), &format!("{pointer}/children")));
            phase.advance();
        }
        self.preserved.header = Some(scene.header).filter(|header| *header != Scene::new(Vec::new()).header);
        Ok(())
    }

    pub(super) fn lone_model(&mut self, file: &[u8], name: &str) -> Result<()> {
        let drawn = self.model(file, name)?;
        self.add_entity(self.new_entity(name, None)?, PreservedNode::default(), Some(&drawn)).map(drop)
    }

    fn node(&mut self, node: &Node, parent: Option<Entity>, pointer: &str) -> Result<Entity> {
        let mut entity = self.new_entity(&node.name, parent)?;
        entity.set_active(node.enabled);
        entity.set_static(node.steady);
        let components: Vec<SceneData> = node.components.iter().map(|component| component.data().clone()).collect();
        let (mut drawn, mut types) = (None, HashSet::new());
        for (index, component) in components.iter().enumerate() {
            let (type_name, first_new) = (component.type_name(), self.diagnostics.len());
            if !types.insert(type_name.clone()) {
                let message = format!("the node has a second {type_name:?}, and only the last counts; remove one");
                self.diagnostics.push(Diagnostic::warning(codes::DUPLICATE_COMPONENT, message));
            }
            let converted = match type_name.as_str() {
                Transform::TYPE => self.transform(component).and_then(|placement| entity.insert(&placement)),
                Light::TYPE => self.light(component).and_then(|light| entity.insert(&light)),
                Camera::TYPE => read_camera(component).and_then(|camera| entity.insert(&camera)),
                Drawable::TYPE => component.require("name").map(|name| drawn = self.named_model(name)),
                _ => component.require::<String>("type").map(|_| self.preserve_files(image_names(component))),
            };
            self.recorded(converted);
            for found in self.diagnostics.iter_mut().skip(first_new).filter(|found| found.file.is_none()) {
                found.pointer.insert_str(0, &format!("{pointer}/components/{index}"));
            }
        }
        let fields = Some(node.rest.clone()).filter(|fields| *fields != SceneData::new());
        self.add_entity(
            entity,
            PreservedNode { components: Some(components), fields, ..Default::default() },
            drawn.as_deref(),
        )
    }

    fn transform(&mut self, component: &SceneData) -> Result<awaken::Transform> {
        let Transform { matrix } = restored(component)?;
        Ok(transform::exact(&matrix).unwrap_or_else(|| {
            let message = "the matrix has shear, which an entity cannot; the project shows the node without it";
            self.diagnostics.push(Diagnostic::warning(NOT_CONVERTED, message));
            transform::nearest(&matrix)
        }))
    }

    fn light(&mut self, component: &SceneData) -> Result<awaken::Light> {
        for (key, usual) in [("position", [0.0; 3]), ("direction", [0.0, 0.0, -1.0])] {
            if component.find::<[f64; 3]>(key).is_some_and(|value| value != usual) {
                let message = format!("the light's own {key} is kept but not shown; move and turn its node instead");
                self.diagnostics.push(Diagnostic::warning(NOT_CONVERTED, message).at(format_args!("/{key}")));
            }
        }
        read_light(component)
    }

    fn new_entity(&self, name: &str, parent: Option<Entity>) -> Result<SceneEntity> {
        let mut entity = SceneEntity::new(Entity::from_index(self.entities.len()), name);
        entity.set_parent(parent);
        entity.insert(&awaken::Transform::default())?;
        Ok(entity)
    }

    /// A model of one visible list is drawn by the entity itself, and any other by a child for each list.
    fn add_entity(
        &mut self,
        mut entity: SceneEntity,
        mut preserved: PreservedNode,
        drawn: Option<&Drawn>,
    ) -> Result<Entity> {
        let id = Entity::from_index(self.entities.len());
        let mut parts = drawn.map_or(&[][..], |drawn| &drawn.parts);
        preserved.model = drawn.filter(|_| !parts.is_empty()).map(|drawn| drawn.preserved.clone());
        if let [only @ Part { visible: true, .. }] = parts {
            entity.insert(&renderer(only))?;
            parts = &[];
        }
        job::spend_on_entities(1 + parts.len() as u128, &self.context.limits)?;
        entity.insert(&preserved)?;
        self.entities.push(job::compact(&entity, &self.context.limits)?);
        for part in parts {
            let mut child = self.new_entity(&part.name, Some(id))?;
            child.set_active(part.visible);
            child.insert(&renderer(part))?;
            child.insert(&PreservedNode { part: Some(true), ..Default::default() })?;
            self.entities.push(job::compact(&child, &self.context.limits)?);
        }
        Ok(id)
    }
}

fn renderer(part: &Part) -> MeshRenderer {
    MeshRenderer { mesh: part.mesh.clone(), material: part.material.clone(), ..Default::default() }
}

/// Each node with its parent and pointer, the last first.
fn placed<'a>(nodes: &'a [Node], parent: Option<Entity>, list: &str) -> Vec<(&'a Node, Option<Entity>, String)> {
    nodes.iter().enumerate().rev().map(|(index, node)| (node, parent, format!("{list}/{index}"))).collect()
}
