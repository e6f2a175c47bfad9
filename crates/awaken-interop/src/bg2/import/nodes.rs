//! Nodes as entities.

use std::collections::HashSet;
use std::rc::Rc;

use awaken_assets::core::components::{self as awaken, MeshRenderer};
use awaken_assets::core::{Diagnostic, Entity, Result, SceneEntity};

use super::Importer;
use super::models::{Drawn, Part};
use crate::bg2::mapping::{read_camera, read_light, restored};
use crate::bg2::preserved::{PreservedNode, image_names};
use crate::bg2::{Camera, Component, Drawable, Light, Node, Scene, SceneData, Transform, codes};
use crate::codes::NOT_CONVERTED;

impl Importer<'_> {
    pub(super) fn scene(&mut self, scene: Scene) -> Result<()> {
        let phase = self.sink.context.phase("Converting nodes", scene.iter().count());
        let mut waiting = Vec::from_iter(placed(&scene.nodes, None, "/scene"));
        while let Some((node, parent, pointer)) = waiting.pop() {
            let entity = self.node(node, parent, &pointer)?;
            waiting.extend(placed(&node.children, Some(entity), &format!("{pointer}/children")));
            phase.advance();
        }
        if scene.header != Scene::new(Vec::new()).header {
            self.preserved.header = Some(scene.header);
        }
        Ok(())
    }

    pub(super) fn lone_model(&mut self, file: &[u8], name: &str) -> Result<()> {
        let drawn = self.model(file, name)?;
        self.add_entity(self.new_entity(name, None)?, PreservedNode::default(), Some(&drawn))?;
        Ok(())
    }

    fn node(&mut self, node: &Node, parent: Option<Entity>, pointer: &str) -> Result<Entity> {
        let mut entity = self.new_entity(&node.name, parent)?;
        entity.set_active(node.enabled);
        entity.set_static(node.steady);
        let components: Vec<SceneData> = node.components.iter().map(|component| component.data().clone()).collect();
        let mut drawn = None;
        let mut types = HashSet::new();
        for (index, component) in components.iter().enumerate() {
            let type_name = component.type_name();
            let mark = self.sink.notes.mark();
            if !types.insert(type_name.clone()) {
                let message = format!("the node has a second {type_name:?}, and only the last counts");
                self.sink
                    .notes
                    .push(Diagnostic::warning(codes::DUPLICATE_COMPONENT, message).with_remedy("remove one"));
            }
            let converted = self.component(component, &mut entity, &mut drawn);
            self.recorded(converted);
            for found in self.sink.notes.since(mark).iter_mut().filter(|found| found.file.is_none()) {
                found.pointer.insert_str(0, &format!("{pointer}/components/{index}"));
            }
        }
        let fields = if node.rest == SceneData::new() { None } else { Some(node.rest.clone()) };
        self.add_entity(
            entity,
            PreservedNode { components: Some(components), fields, ..Default::default() },
            drawn.as_deref(),
        )
    }

    /// Converts one component: into one of the entity's, into the model that is `drawn`, or into files to preserve.
    fn component(
        &mut self,
        component: &SceneData,
        entity: &mut SceneEntity,
        drawn: &mut Option<Rc<Drawn>>,
    ) -> Result<()> {
        let type_name: String = component.require("type")?;
        match type_name.as_str() {
            Transform::TYPE => entity.insert(&self.transform(component)?)?,
            Light::TYPE => entity.insert(&self.light(component)?)?,
            Camera::TYPE => entity.insert(&read_camera(component)?)?,
            Drawable::TYPE => *drawn = self.named_model(component.require("name")?),
            _ => self.preserve_files(image_names(component)),
        }
        Ok(())
    }

    fn transform(&mut self, component: &SceneData) -> Result<awaken::Transform> {
        let Transform { matrix } = restored(component)?;
        if let Some(exact) = awaken::Transform::from_matrix(&matrix) {
            return Ok(exact);
        }
        let message = "the matrix has shear, which an entity cannot; the project shows the node without it";
        self.sink.notes.push(Diagnostic::warning(NOT_CONVERTED, message));
        Ok(awaken::Transform::nearest(&matrix))
    }

    fn light(&mut self, component: &SceneData) -> Result<awaken::Light> {
        for (key, usual) in [("position", [0.0; 3]), ("direction", [0.0, 0.0, -1.0])] {
            if component.find::<[f64; 3]>(key).is_some_and(|value| value != usual) {
                let warning =
                    Diagnostic::warning(NOT_CONVERTED, format!("the light's own {key} is kept but not shown"))
                        .with_remedy("move and turn its node instead");
                self.sink.notes.push(warning.at(format_args!("/{key}")));
            }
        }
        read_light(component)
    }

    fn new_entity(&self, name: &str, parent: Option<Entity>) -> Result<SceneEntity> {
        let mut entity = SceneEntity::new(Entity::from_index(self.sink.entities.len()), name);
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
        let id = Entity::from_index(self.sink.entities.len());
        let mut parts = drawn.map_or(&[][..], |drawn| &drawn.parts);
        if let Some(drawn) = drawn
            && !parts.is_empty()
        {
            preserved.model = Some(drawn.preserved.clone());
        }
        if let [only @ Part { visible: true, .. }] = parts {
            entity.insert(&renderer(only))?;
            parts = &[];
        }
        self.sink.reserve_entities(1 + parts.len() as u128)?;
        entity.insert(&preserved)?;
        self.sink.push_entity(&entity)?;
        for part in parts {
            let mut child = self.new_entity(&part.name, Some(id))?;
            child.set_active(part.visible);
            child.insert(&renderer(part))?;
            child.insert(&PreservedNode { part: Some(true), ..Default::default() })?;
            self.sink.push_entity(&child)?;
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
