//! Skeletons in the scene, as nodes.
//!
//! A *rig* is one copy of a skeleton, under the entity whose Animator names it. An entity with a Joint or a skin uses
//! the nearest such rig above it, and gets one of its own where there is none.

use std::collections::HashMap;
use std::rc::Rc;

use awaken_assets::core::components::{Animator, Joint, MeshRenderer, Transform};
use awaken_assets::core::{Hierarchy, Result};

use super::Exporter;
use super::nodes::place;
use super::skeletons::{Bones, Weights};
use crate::gltf::schema::{Node, omitting_defaults};
use crate::job;

pub(super) struct Rig {
    pub bones: Rc<Bones>,
    /// The node above its joints.
    pub owner: Option<usize>,
    /// Its Animator's graph.
    pub graph: String,
    /// The node of each joint.
    pub nodes: Vec<usize>,
    /// The nodes that it skins.
    pub skinned: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Rigs {
    pub all: Vec<Rig>,
    pub bones: HashMap<String, Option<Rc<Bones>>>,
    pub weights: HashMap<String, Option<Weights>>,
    /// The rig of each entity that has a skin.
    pub by_skinned_entity: HashMap<usize, usize>,
    by_owner: HashMap<(Option<usize>, String), usize>,
}

/// An entity that follows a joint.
struct Follower {
    entity: usize,
    rig: usize,
    joint: usize,
}

impl Exporter<'_> {
    /// Adds the nodes of every rig, and hangs the entities that follow a joint from it.
    pub(super) fn rig(&mut self, hierarchy: &Hierarchy) -> Result<()> {
        let mut followers = Vec::new();
        // The rigs of the entity's ancestors, each with its owner's depth.
        let mut above: Vec<(usize, usize)> = Vec::new();
        for (entity, depth) in hierarchy.depth_first() {
            above.truncate(above.partition_point(|&(owner_depth, _)| owner_depth < depth));
            followers.extend(self.follower(entity, &above));
            if let Some(animator) = self.component::<Animator>(entity)
                && let Some(rig) = self.rig_under(Some(entity), &animator.skeleton)
            {
                self.rigs.all[rig].graph = animator.graph;
                above.push((depth, rig));
            }
            let skin = self.entities[entity].get::<MeshRenderer>().ok().flatten().unwrap_or_default().skin;
            if let Some(skeleton) = self.skeleton_of_skin(&skin)
                && let Some(rig) = self.nearest(&above, &skeleton).or_else(|| self.rig_under(Some(entity), &skeleton))
            {
                self.rigs.by_skinned_entity.insert(entity, rig);
                above.extend((self.rigs.all[rig].owner == Some(entity)).then_some((depth, rig)));
            }
        }
        let joints: usize = self.rigs.all.iter().map(|rig| rig.bones.skeleton.joints.len()).sum();
        job::spend_on_entities(joints as u128, &self.limits)?;
        self.add_joints(&followers);
        Ok(())
    }

    fn follower(&mut self, entity: usize, above: &[(usize, usize)]) -> Option<Follower> {
        let Joint { skeleton, joint, .. } = self.component(entity)?;
        let rig = self.nearest(above, &skeleton).or_else(|| self.rig_under(self.parents[entity], &skeleton))?;
        if joint as usize >= self.rigs.all[rig].bones.skeleton.joints.len() {
            let message = format!("skeletons:{skeleton} has no joint {joint}, so the entity follows its parent");
            self.notes.repaired(self.entity_pointer(entity), message);
            return None;
        }
        self.take::<Joint>(entity, &["skeleton", "joint"]);
        Some(Follower { entity, rig, joint: joint as usize })
    }

    fn nearest(&self, above: &[(usize, usize)], skeleton: &str) -> Option<usize> {
        above.iter().rev().map(|&(_, rig)| rig).find(|&rig| self.rigs.all[rig].bones.id == skeleton)
    }

    fn rig_under(&mut self, owner: Option<usize>, skeleton: &str) -> Option<usize> {
        let bones = self.bones(skeleton)?;
        let Rigs { all, by_owner, .. } = &mut self.rigs;
        Some(*by_owner.entry((owner, skeleton.to_owned())).or_insert_with(|| {
            all.push(Rig { bones, owner, graph: String::new(), nodes: Vec::new(), skinned: Vec::new() });
            all.len() - 1
        }))
    }

    fn add_joints(&mut self, followers: &[Follower]) {
        // An entity with its joint's name and place is that joint, as it was in the file that it came from.
        let mut own_nodes = HashMap::new();
        for &Follower { entity, rig, joint } in followers {
            let (node, Rig { bones, .. }) = (&self.writer.nodes[entity], &self.rigs.all[rig]);
            if *node == (Node { name: bones.skeleton.joints[joint].name.clone(), ..Default::default() }) {
                own_nodes.entry((rig, joint)).or_insert(entity);
            }
        }
        for (index, rig) in self.rigs.all.iter_mut().enumerate() {
            for (joint, rest) in rig.bones.skeleton.joints.iter().enumerate() {
                let node = own_nodes.get(&(index, joint)).copied().unwrap_or_else(|| {
                    self.writer.nodes.push(Node {
                        name: rest.name.clone(),
                        origin: omitting_defaults(),
                        ..Default::default()
                    });
                    self.writer.nodes.len() - 1
                });
                let (position, rotation, scale) = (rest.position, rest.rotation, rest.scale);
                place(&mut self.writer.nodes[node], &Transform { position, rotation, scale, ..Default::default() });
                rig.nodes.push(node);
            }
        }
        self.parents.resize(self.writer.nodes.len(), None);
        for follower in followers {
            self.parents[follower.entity] = Some(self.rigs.all[follower.rig].nodes[follower.joint]);
        }
        for Rig { bones, owner, nodes, .. } in &self.rigs.all {
            for (&node, parent) in nodes.iter().zip(&bones.parents) {
                self.parents[node] = parent.map(|parent| nodes[parent]).or(*owner);
            }
        }
    }
}
