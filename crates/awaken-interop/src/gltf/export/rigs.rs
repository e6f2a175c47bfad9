//! The rigs of the scene's [`Layout`](awaken_assets::stage::Layout), as nodes.

use std::collections::HashMap;
use std::rc::Rc;

use awaken_assets::core::Result;
use awaken_assets::core::components::{Animator, Joint};
use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::records::Skeleton;
use awaken_assets::stage::{Attachment, Resolver};

use super::Exporter;
use super::nodes::place;
use super::skeletons::{Bones, Weights};
use crate::converter::job;
use crate::gltf::schema::Node;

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
    /// In the order of the layout's.
    pub all: Vec<Rig>,
    pub bones: HashMap<String, Rc<Bones>>,
    pub weights: HashMap<String, Option<Weights>>,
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
        let joints: usize = source.layout.rigs().iter().map(|rig| rig.skeleton().joints.len()).sum();
        job::spend_on_entities(joints as u128, &self.limits)?;
        for rig in source.layout.rigs() {
            let bones = self.bones(rig.skeleton_id(), rig.skeleton())?;
            let graph = rig.graph().to_owned();
            self.rigs.all.push(Rig { bones, owner: rig.owner(), graph, nodes: Vec::new(), skinned: Vec::new() });
        }
        let mut followers = Vec::new();
        for (entity, _) in source.hierarchy().depth_first() {
            // The layout passes over an unreadable Animator, or its unreadable skeleton, which would lose its clips here.
            if let Some(animator) = source.get::<Animator>(entity)?
                && source.layout.animator_rig(entity).is_none()
            {
                Resolver::new(source.project).asset::<Skeleton>(&animator.skeleton)?;
            }
            if let Some(Attachment { rig, joint }) = source.layout.attachment(entity) {
                self.take::<Joint>(entity, &["skeleton", "joint"]);
                followers.push(Follower { entity, rig, joint });
            }
        }
        self.add_joints(&followers);
        Ok(())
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
                place(&mut self.writer.nodes[node], &rest.rest());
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
