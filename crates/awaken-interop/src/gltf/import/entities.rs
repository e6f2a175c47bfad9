//! Nodes as entities.
//!
//! Until [`numbered`] runs, the entity of a node has the node's place as its id, and the others have ids past those.

use std::collections::HashMap;

use awaken_assets::core::components::{Animator, Camera, Joint, Light, MeshRenderer, Transform};
use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::core::{Component, Diagnostic, Entity, Json, Matrix, Result, SceneEntity};

use super::Importer;
use super::edits::{draw, edit, forget_removed, preserved_entity};
use super::numbering::{Unnumbered, numbered};
use super::primitive::Part;
use super::rigs::JointAt;
use super::tree::Placed;
use crate::codes::NOT_CONVERTED;
use crate::converter::Sink;
use crate::gltf::cameras_and_lights;
use crate::gltf::preserved::{GltfNode, foreign_extras};
use crate::gltf::problems::damaged;
use crate::gltf::schema::Node;

/// What numbering needs to know of the entities in the sink.
struct Entities {
    /// For each, what [`Unnumbered::exported`] holds.
    exported: Vec<Option<(usize, Entity)>>,
    next_id: usize,
}

impl Entities {
    /// An entity that stands for no node.
    fn extra(&mut self, name: &str, parent: Option<Entity>, transform: &Transform) -> Result<SceneEntity> {
        let mut entity = SceneEntity::new(Entity::from_index(self.next_id), name);
        self.next_id += 1;
        entity.set_parent(parent);
        entity.insert(transform)?;
        Ok(entity)
    }

    /// Adds an entity that draws `parts`: one by itself, and several by a child each.
    fn push(
        &mut self,
        sink: &mut Sink,
        exported: Option<(usize, Entity)>,
        mut entity: SceneEntity,
        parts: &[Part],
    ) -> Result<()> {
        self.exported.push(exported);
        if let [part] = parts {
            draw(&mut entity, part)?;
            return sink.push_entity(&entity);
        }
        sink.push_entity(&entity)?;
        for (number, part) in (1..).zip(parts) {
            let mut child = self.extra(&format!("{} {number}", entity.name()), entity.id(), &Transform::default())?;
            draw(&mut child, part)?;
            self.exported.push(None);
            sink.push_entity(&child)?;
        }
        Ok(())
    }
}

impl Importer<'_> {
    /// Pays for an entity for each node, instance and primitive, before any is made.
    pub(super) fn reserve_entities(&self) -> Result<()> {
        let mut count = 0_u128;
        for placed in &self.tree.places {
            let mesh = placed.node.mesh.and_then(|mesh| self.document.meshes.all().get(mesh));
            let children = mesh.map(|mesh| mesh.primitives.len()).filter(|&parts| parts > 1).unwrap_or(0) as u128;
            count = count.saturating_add(match self.instance_count(placed)? {
                Some(instances) => 1 + u128::from(instances) * (1 + children),
                None => 1 + children,
            });
        }
        self.sink.reserve_entities(count).map_err(|error| error.at("/nodes"))
    }

    pub(super) fn entities(&mut self) -> Result<()> {
        let tree = self.tree;
        let rigs = self.rigs;
        let mut entities = Entities { exported: Vec::new(), next_id: tree.places.len() };
        let mut root = None;
        if rigs.all.first().is_some_and(|rig| rig.owner.is_none()) {
            let mut entity = entities.extra(self.sink.name, None, &Transform::default())?;
            self.animate(&mut entity, 0)?;
            root = entity.id();
            entities.push(&mut self.sink, None, entity, &[])?;
        }
        let owned: HashMap<_, _> = rigs.all.iter().enumerate().map(|(index, rig)| (rig.owner, index)).collect();
        let phase = self.sink.context.phase("Reading nodes", tree.places.len());
        // An entity under a joint hangs from the rig's owner, so it cannot inherit that the joints between are hidden.
        let mut is_visible: Vec<bool> = Vec::with_capacity(tree.places.len());
        for (place, placed) in tree.places.iter().enumerate() {
            phase.advance();
            let joint_above = placed.parent.filter(|&parent| rigs.joint_at(parent).is_some());
            is_visible.push(placed.node.is_visible() && joint_above.is_none_or(|joint| is_visible[joint]));
            if rigs.is_bone(place) && is_bare(placed.node) {
                continue;
            }
            let (old_id, mut entity) = self.entity(place, root)?;
            entity.set_active(is_visible[place]);
            if let Some(&rig) = owned.get(&Some(place)) {
                self.animate(&mut entity, rig)?;
            }
            self.add_with_mesh(place, old_id, entity, &mut entities)?;
        }
        let list = self.sink.entities.drain(..).zip(entities.exported);
        let list = list.map(|(entity, exported)| Unnumbered { entity, exported }).collect();
        self.sink.entities = numbered(list, tree, &self.sink.context.registry);
        Ok(())
    }

    /// The node's name, or else that of its mesh.
    pub(super) fn name_at(&self, place: usize) -> String {
        let placed = &self.tree.places[place];
        let mesh = || self.document.meshes.all().get(placed.node.mesh?)?.name.clone();
        let unnamed = placed.node.name.is_empty() && preserved_entity(placed.node).is_none();
        if unnamed { mesh().unwrap_or_else(|| format!("Node {}", placed.index)) } else { placed.node.name.clone() }
    }

    pub(super) fn transform_at(&mut self, place: usize) -> Transform {
        let placed = &self.tree.places[place];
        let Node { translation, rotation, scale, matrix, .. } = *placed.node;
        // Some tools write the identity matrix beside the real transform.
        let Some(matrix) = matrix.map(Matrix).filter(|matrix| *matrix != Matrix::IDENTITY) else {
            return Transform {
                position: translation.into(),
                rotation: rotation.into(),
                scale: scale.into(),
                ..Default::default()
            };
        };
        if let Some(exact) = Transform::from_matrix(&matrix) {
            return exact;
        }
        let warning = Diagnostic::warning(NOT_CONVERTED, "a node's matrix has shear, which is left out")
            .with_remedy("apply the transform in the modelling tool");
        self.sink.notes.push_once(warning.at(self.document.nodes.pointer(placed.index) + "/matrix"));
        Transform::nearest(&matrix)
    }

    fn entity(&mut self, place: usize, root: Option<Entity>) -> Result<(Option<Entity>, SceneEntity)> {
        let placed = &self.tree.places[place];
        let rigs = self.rigs;
        let preserved = preserved_entity(placed.node);
        let mut json = Json::from(SceneEntity::new(Entity::from_index(place), &self.name_at(place)));
        for (key, value) in preserved.iter().flat_map(|preserved| preserved.as_json().members()) {
            let was_made_visible = key == "active" && value.as_bool() == Some(false) && placed.node.is_visible();
            if !was_made_visible && !["id", "name", "parent"].contains(&&*key) {
                json.set(&key, value.to_json().compacted());
            }
        }
        let mut entity = SceneEntity::from(json);

        let own_joint = rigs.joint_at(place);
        let joint = own_joint.or_else(|| rigs.joint_at(placed.parent?));
        entity.set_parent(joint.map_or(placed.parent, |at| rigs.all[at.rig].owner).map(Entity::from_index).or(root));
        if preserved.is_some() {
            forget_removed(&mut entity, placed.node, joint.is_some());
        }
        // An entity that we exported keeps its Transform, which its other components may need.
        let is_placed_by_joints = own_joint.is_some() || preserved.is_none() && self.is_only_skinned(place)?;
        let local = if is_placed_by_joints { Transform::default() } else { self.transform_at(place) };
        edit(&mut entity, |old: &mut Transform| *old = Transform { origin: old.origin.clone(), ..local })?;
        if let Some(JointAt { rig, joint }) = joint {
            let skeleton = self.skeleton_ids[rig].clone();
            edit(&mut entity, |old: &mut Joint| {
                old.skeleton = skeleton;
                old.joint = joint as u32;
            })?;
        }
        self.add_camera_light_and_extras(placed.node, &mut entity)?;
        Ok((preserved.and_then(|preserved| preserved.id()), entity))
    }

    /// Whether a node has only a skinned mesh, so that its transform moves nothing.
    fn is_only_skinned(&mut self, place: usize) -> Result<bool> {
        let node = self.tree.places[place].node;
        if node.skin.is_none() || !node.children.is_empty() || node.camera.is_some() || node.light().is_some() {
            return Ok(false);
        }
        let parts = self.parts(place)?;
        Ok(!parts.is_empty() && parts.iter().all(|part| !part.skin.is_empty()))
    }

    fn add_camera_light_and_extras(&self, node: &Node, entity: &mut SceneEntity) -> Result<()> {
        let extras = foreign_extras(node.extras.as_ref());
        let mut preserved =
            entity.get().ok().flatten().unwrap_or(GltfNode { origin: omitting_defaults(), ..Default::default() });
        preserved.extras = extras.or(preserved.extras);
        if let Some(index) = node.camera {
            let source = self.document.cameras.get(index)?;
            edit(entity, |camera: &mut Camera| cameras_and_lights::read_camera(source, camera, &mut preserved))?;
        }
        if let Some(index) = node.light() {
            let source = self.document.lights.get(index)?;
            edit(entity, |light: &mut Light| cameras_and_lights::read_light(source, light))?;
        }
        if preserved == GltfNode::default() { Ok(()) } else { entity.insert(&preserved) }
    }

    fn animate(&self, entity: &mut SceneEntity, rig: usize) -> Result<()> {
        edit(entity, |animator: &mut Animator| animator.skeleton.clone_from(&self.skeleton_ids[rig]))
    }

    fn add_with_mesh(
        &mut self,
        place: usize,
        old_id: Option<Entity>,
        mut entity: SceneEntity,
        all: &mut Entities,
    ) -> Result<()> {
        let parts = self.parts(place)?;
        let instances = self.instances(place)?;
        if self.tree.places[place].node.mesh.is_some() && (parts.len() != 1 || instances.is_some()) {
            // It no longer draws by itself.
            entity.remove_component(MeshRenderer::NAME);
        }
        let exported = old_id.map(|old_id| (place, old_id));
        let Some(instances) = instances else {
            return all.push(&mut self.sink, exported, entity, &parts);
        };
        let id = entity.id();
        let name = entity.name().into_owned();
        all.push(&mut self.sink, exported, entity, &[])?;
        for (number, transform) in (1..).zip(&instances) {
            let instance = all.extra(&format!("{name} {number}"), id, transform)?;
            all.push(&mut self.sink, None, instance, &parts)?;
        }
        Ok(())
    }

    /// How many GPU instances a node has, if it has any.
    fn instance_count(&self, placed: &Placed) -> Result<Option<u64>> {
        let mut count = None;
        for &index in placed.node.instancing().into_iter().flat_map(|batch| batch.attributes.values()) {
            let own = self.document.accessors.get(index)?.count.0;
            if count.is_some_and(|other| other != own) {
                let here = self.document.nodes.pointer(placed.index);
                return Err(damaged("the attributes of this node's instances differ in length").at(here));
            }
            count = Some(own);
        }
        Ok(count)
    }

    /// The transforms of a node's GPU instances, if it has any.
    fn instances(&mut self, place: usize) -> Result<Option<Vec<Transform>>> {
        let placed = &self.tree.places[place];
        let Some((batch, count)) = placed.node.instancing().zip(self.instance_count(placed)?) else { return Ok(None) };
        let here = self.document.nodes.pointer(placed.index);
        let mut all = vec![Transform::default(); count as usize];
        for (name, &index) in &batch.attributes {
            match name.as_str() {
                "TRANSLATION" => {
                    for (instance, position) in all.iter_mut().zip(self.accessors.finite(index)?) {
                        instance.position = position.map(f64::from).into();
                    }
                }
                "ROTATION" => {
                    for (instance, rotation) in all.iter_mut().zip(self.accessors.finite(index)?) {
                        instance.rotation = rotation.map(f64::from).into();
                    }
                }
                "SCALE" => {
                    for (instance, scale) in all.iter_mut().zip(self.accessors.finite(index)?) {
                        instance.scale = scale.map(f64::from).into();
                    }
                }
                _ => self.sink.notes.not_converted(&here, format!("the attribute {name} of instances is left out")),
            }
        }
        Ok(Some(all))
    }
}

/// Whether its joint says all that there is to say of it.
fn is_bare(node: &Node) -> bool {
    node.mesh.is_none() && node.camera.is_none() && node.extensions.is_none() && node.extras.is_none()
}
