//! Nodes as entities.
//!
//! Until [`numbered`] runs, the entity of a node has the node's place as its id, and the others have ids past those.

use std::collections::HashMap;

use awaken_assets::core::components::{Animator, Camera, Joint, Light, MeshRenderer, Transform};
use awaken_assets::core::json::Kind;
use awaken_assets::core::{Component, Entity, Json, JsonRef, Limits, Matrix, Registry, Result, Scene, SceneEntity};

use super::Importer;
use super::meshes::Part;
use super::rigs::JointAt;
use super::tree::Placed;
use crate::gltf::cameras_and_lights;
use crate::gltf::document::damaged;
use crate::gltf::preserved::{GltfNode, IN_EXTRAS, foreign_extras};
use crate::gltf::schema::{Node, omitting_defaults};
use crate::{job, transform};

/// The entities so far, each with the id that it had in the project that it was exported from.
struct Entities<'a> {
    limits: &'a Limits,
    list: Vec<(Option<Entity>, SceneEntity)>,
    next_id: usize,
}

impl Entities<'_> {
    /// An entity that stands for no node.
    fn extra(&mut self, name: &str, parent: Option<Entity>, transform: &Transform) -> Result<SceneEntity> {
        let mut entity = SceneEntity::new(Entity::from_index(self.next_id), name);
        self.next_id += 1;
        entity.set_parent(parent);
        entity.insert(transform)?;
        Ok(entity)
    }

    /// Adds an entity that draws `parts`: one by itself, and several by a child each.
    fn push(&mut self, label: Option<Entity>, mut entity: SceneEntity, parts: &[Part]) -> Result<()> {
        if let [part] = parts {
            draw(&mut entity, part)?;
        }
        let (id, name) = (entity.id(), entity.name().into_owned());
        self.list.push((label, job::compact(&entity, self.limits)?));
        for (number, part) in parts.iter().enumerate().filter(|_| parts.len() > 1) {
            let mut child = self.extra(&format!("{name} {}", number + 1), id, &Transform::default())?;
            draw(&mut child, part)?;
            self.list.push((None, job::compact(&child, self.limits)?));
        }
        Ok(())
    }
}

impl Importer<'_> {
    /// Pays for an entity for each node, instance and primitive, before any is made.
    pub(super) fn spend_on_nodes(&self) -> Result<()> {
        let mut count = 0_u128;
        for placed in &self.tree.places {
            let mesh = placed.node.mesh.and_then(|mesh| self.document.meshes.all().get(mesh));
            let children = mesh.map(|mesh| mesh.primitives.len()).filter(|&parts| parts > 1).unwrap_or(0) as u128;
            count = count.saturating_add(match self.instance_count(placed)? {
                Some(instances) => 1 + u128::from(instances) * (1 + children),
                None => 1 + children,
            });
        }
        job::spend_on_entities(count, &self.context.limits).map_err(|error| error.at("/nodes"))
    }

    pub(super) fn scene(&mut self) -> Result<Scene> {
        let (tree, rigs) = (self.tree, self.rigs);
        let mut entities = Entities { limits: &self.context.limits, list: Vec::new(), next_id: tree.places.len() };
        let mut root = None;
        if rigs.all.first().is_some_and(|rig| rig.owner.is_none()) {
            let mut entity = entities.extra(self.name, None, &Transform::default())?;
            self.animate(&mut entity, 0)?;
            root = entity.id();
            entities.push(None, entity, &[])?;
        }
        let owned: HashMap<_, _> = rigs.all.iter().enumerate().map(|(index, rig)| (rig.owner, index)).collect();
        let phase = self.context.phase("Reading nodes", tree.places.len());
        // An entity under a joint hangs from the rig's owner, so it cannot inherit that the joints between are hidden.
        let mut is_visible: Vec<bool> = Vec::with_capacity(tree.places.len());
        for (place, placed) in tree.places.iter().enumerate() {
            phase.advance();
            let joint_above = placed.parent.filter(|&parent| rigs.joint_at(parent).is_some());
            is_visible.push(placed.node.is_visible() && joint_above.is_none_or(|joint| is_visible[joint]));
            if rigs.is_bone(place) && is_bare(placed.node) {
                continue;
            }
            let (label, mut entity) = self.entity(place, root)?;
            entity.set_active(entity.is_active() && is_visible[place]);
            if let Some(&rig) = owned.get(&Some(place)) {
                self.animate(&mut entity, rig)?;
            }
            self.add_with_mesh(place, label, entity, &mut entities)?;
        }
        Ok(numbered(entities.list, &self.context.registry))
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
        transform::exact(&matrix).unwrap_or_else(|| {
            let message = "a node's matrix has shear, which is left out; apply the transform in the modelling tool";
            self.notes.left_out(self.document.nodes.pointer(placed.index) + "/matrix", message);
            transform::nearest(&matrix)
        })
    }

    fn entity(&mut self, place: usize, root: Option<Entity>) -> Result<(Option<Entity>, SceneEntity)> {
        let (placed, rigs) = (&self.tree.places[place], self.rigs);
        let preserved = preserved_entity(placed.node);
        let mut json = Json::from(SceneEntity::new(Entity::from_index(place), &self.name_at(place)));
        for (key, value) in preserved.iter().flat_map(|preserved| preserved.as_json().members()) {
            if !["id", "name", "parent"].contains(&&*key) {
                json.set(&key, value.to_json().compacted());
            }
        }
        let mut entity = SceneEntity::from(json);

        let own_joint = rigs.joint_at(place);
        let joint = own_joint.or_else(|| rigs.joint_at(placed.parent?));
        entity.set_parent(joint.map_or(placed.parent, |at| rigs.all[at.rig].owner).map(Entity::from_index).or(root));
        let local = if own_joint.is_some() { Transform::default() } else { self.transform_at(place) };
        edit(&mut entity, |old: &mut Transform| *old = Transform { origin: old.origin.clone(), ..local })?;
        if let Some(JointAt { rig, joint }) = joint {
            let skeleton = self.skeleton_ids[rig].clone();
            edit(&mut entity, |old: &mut Joint| (old.skeleton, old.joint) = (skeleton, joint as u32))?;
        }
        self.add_camera_light_and_extras(placed.node, &mut entity)?;
        Ok((preserved.and_then(|preserved| preserved.id()), entity))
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
        label: Option<Entity>,
        entity: SceneEntity,
        all: &mut Entities,
    ) -> Result<()> {
        let parts = self.parts(place)?;
        let Some(instances) = self.instances(place)? else {
            return all.push(label, entity, &parts);
        };
        let (id, name) = (entity.id(), entity.name().into_owned());
        all.push(label, entity, &[])?;
        for (number, transform) in instances.iter().enumerate() {
            let instance = all.extra(&format!("{name} {}", number + 1), id, transform)?;
            all.push(None, instance, &parts)?;
        }
        Ok(())
    }

    /// How many GPU instances a node has, if it has any.
    fn instance_count(&self, placed: &Placed) -> Result<Option<u64>> {
        let mut count = None;
        for &index in placed.node.instancing().into_iter().flat_map(|batch| batch.attributes.values()) {
            let own = self.document.accessors.get(index)?.count.0;
            if count.replace(own).is_some_and(|other| other != own) {
                let here = self.document.nodes.pointer(placed.index);
                return Err(damaged("the attributes of this node's instances differ in length").at(here));
            }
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
            let each = all.iter_mut();
            match name.as_str() {
                "TRANSLATION" => {
                    each.zip(self.accessors.finite(index)?).for_each(|(t, v)| t.position = v.map(f64::from).into())
                }
                "ROTATION" => {
                    each.zip(self.accessors.finite(index)?).for_each(|(t, v)| t.rotation = v.map(f64::from).into())
                }
                "SCALE" => each.zip(self.accessors.finite(index)?).for_each(|(t, v)| t.scale = v.map(f64::from).into()),
                _ => self.notes.left_out(&here, format!("the attribute {name} of instances is left out")),
            }
        }
        Ok(Some(all))
    }
}

/// Whether its joint says all that there is to say of it.
fn is_bare(node: &Node) -> bool {
    node.mesh.is_none() && node.camera.is_none() && node.extensions.is_none() && node.extras.is_none()
}

fn preserved_entity(node: &Node) -> Option<SceneEntity> {
    let preserved = node.extras.as_ref()?.get(IN_EXTRAS)?;
    (preserved.kind() == Kind::Object).then(|| preserved.to_json().into())
}

/// Sets some fields of a component, over any that were preserved.
fn edit<C: Component>(entity: &mut SceneEntity, change: impl FnOnce(&mut C)) -> Result<()> {
    // Each field is spelled out, so that none of the file's values depends on a default.
    let mut json = C::default().to_json()?;
    entity.component(C::NAME).into_iter().flat_map(JsonRef::members).for_each(|(key, value)| json.set(&key, value));
    let mut component = C::read(json.view()).unwrap_or_default();
    change(&mut component);
    entity.insert(&component)
}

fn draw(entity: &mut SceneEntity, part: &Part) -> Result<()> {
    let preserved = entity.get::<MeshRenderer>().ok().flatten().unwrap_or_default();
    let origin = if preserved.origin.json().is_some() { preserved.origin } else { omitting_defaults() };
    // A material's id is preserved only when glTF could not hold it, and the primitive has a stand-in.
    let material = if preserved.material.is_empty() { part.material.clone() } else { preserved.material };
    entity.insert(&MeshRenderer { mesh: part.mesh.clone(), material, skin: part.skin.clone(), origin })
}

/// The scene, with entities that came from a project in their old order, and every id positional.
fn numbered(mut list: Vec<(Option<Entity>, SceneEntity)>, registry: &Registry) -> Scene {
    list.sort_by_key(|(label, _)| (label.is_none(), *label));
    let positions = || list.iter().enumerate().map(|(index, item)| (item, Entity::from_index(index)));
    let by_id: HashMap<_, _> = positions().map(|((_, entity), new)| (entity.id(), new)).collect();
    let by_label: HashMap<_, _> = positions().rev().filter_map(|((label, _), new)| Some(((*label)?, new))).collect();
    Scene::new(list.into_iter().enumerate().map(|(index, (_, mut entity))| {
        entity.set_id(Entity::from_index(index));
        entity.set_parent(by_id.get(&entity.parent()).copied());
        entity.remap_references(registry, |old, _| by_label.get(&old).copied());
        entity.as_json().compacted().into()
    }))
}
