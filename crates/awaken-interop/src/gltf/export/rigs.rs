//! Skeletons in the scene, as nodes.
//!
//! A *rig* is one copy of a skeleton, under the entity whose Animator names it. An entity with a Joint or a skin uses
//! the nearest such rig above it, and gets one of its own where there is none.

use std::collections::HashMap;
use std::rc::Rc;

use awaken_assets::core::Result;
use awaken_assets::core::components::{Animator, Joint, MeshRenderer};

use super::Exporter;
use super::nodes::place;
use super::skeletons::{Bones, Weights};
use crate::converter::job;
use crate::converter::skeleton::rest_transform;
use crate::gltf::schema::{Node, omitting_defaults};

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
    pub(super) fn add_rigs(&mut self) -> Result<()> {
        let source = self.source;
        let mut followers = Vec::new();
        // The rigs of the entity's ancestors, each with its owner's depth.
        let mut above: Vec<(usize, usize)> = Vec::new();
        for (entity, depth) in source.hierarchy.depth_first() {
            above.truncate(above.partition_point(|&(owner_depth, _)| owner_depth < depth));
            if let Some(follower) = self.follower(entity, &above)? {
                followers.push(follower);
            }
            if let Some(animator) = source.get::<Animator>(entity)?
                && let Some(rig) = self.rig_under(Some(entity), &animator.skeleton)?
            {
                self.rigs.all[rig].graph = animator.graph;
                above.push((depth, rig));
            }
            if let Some(renderer) = source.get::<MeshRenderer>(entity)?
                && let Some(skeleton) = self.skeleton_of_skin(&renderer.skin)?
                && let Some(rig) = self.nearest_rig(&above, Some(entity), &skeleton)?
            {
                self.rigs.by_skinned_entity.insert(entity, rig);
                if self.rigs.all[rig].owner == Some(entity) {
                    above.push((depth, rig));
                }
            }
        }
        let joints: usize = self.rigs.all.iter().map(|rig| rig.bones.skeleton.joints.len()).sum();
        job::spend_on_entities(joints as u128, &self.limits)?;
        self.add_joints(&followers);
        Ok(())
    }

    fn follower(&mut self, entity: usize, above: &[(usize, usize)]) -> Result<Option<Follower>> {
        let Some((Joint { skeleton, joint, .. }, _)) = self.source.joint(entity, &mut self.notes)? else {
            return Ok(None);
        };
        let Some(rig) = self.nearest_rig(above, self.parents[entity], &skeleton)? else { return Ok(None) };
        self.take::<Joint>(entity, &["skeleton", "joint"]);
        Ok(Some(Follower { entity, rig, joint: joint as usize }))
    }

    /// The nearest rig of this skeleton among those `above`, or else the one under `owner`.
    fn nearest_rig(&mut self, above: &[(usize, usize)], owner: Option<usize>, skeleton: &str) -> Result<Option<usize>> {
        match above.iter().rfind(|&&(_, rig)| self.rigs.all[rig].bones.id == skeleton) {
            Some(&(_, rig)) => Ok(Some(rig)),
            None => self.rig_under(owner, skeleton),
        }
    }

    /// The rig of this skeleton under `owner`, made on first use; `None` when the skeleton is missing.
    fn rig_under(&mut self, owner: Option<usize>, skeleton: &str) -> Result<Option<usize>> {
        let Some(bones) = self.bones(skeleton)? else { return Ok(None) };
        let next = self.rigs.all.len();
        let rig = *self.rigs.by_owner.entry((owner, skeleton.to_owned())).or_insert(next);
        if rig == next {
            self.rigs.all.push(Rig { bones, owner, graph: String::new(), nodes: Vec::new(), skinned: Vec::new() });
        }
        Ok(Some(rig))
    }

    fn add_joints(&mut self, followers: &[Follower]) {
        // An entity with its joint's name and place is that joint, as it was in the file that it came from.
        let mut own_nodes = HashMap::new();
        for &Follower { entity, rig, joint } in followers {
            let name = self.rigs.all[rig].bones.skeleton.joints[joint].name.clone();
            if self.writer.nodes[entity] == (Node { name, ..Default::default() }) {
                own_nodes.entry((rig, joint)).or_insert(entity);
            }
        }
        for (index, rig) in self.rigs.all.iter_mut().enumerate() {
            for (joint, rest) in rig.bones.skeleton.joints.iter().enumerate() {
                let next = self.writer.nodes.len();
                let node = own_nodes.get(&(index, joint)).copied().unwrap_or(next);
                if node == next {
                    self.writer.nodes.push(Node {
                        name: rest.name.clone(),
                        origin: omitting_defaults(),
                        ..Default::default()
                    });
                }
                place(&mut self.writer.nodes[node], &rest_transform(rest));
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
