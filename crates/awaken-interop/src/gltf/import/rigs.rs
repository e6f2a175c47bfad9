//! Which nodes become the joints of which skeleton.
//!
//! A skin's joints and an animation's targets are joints. Their skeleton belongs to the lowest node above them all,
//! its *owner*, and takes in the nodes on the way down. Where one owner is under another, the upper has both.

use std::collections::HashMap;

use awaken_assets::core::Result;
use gltf::json::animation::{Channel, Property};
use gltf::json::validation::Checked;

use super::tree::Tree;
use crate::gltf::document::Document;

pub(super) struct Rig {
    /// `None` when the joints have no node above them all.
    pub owner: Option<usize>,
    /// Places, each parent before its children.
    pub joints: Vec<usize>,
}

/// A joint, by its rig's index and its own in that rig.
#[derive(Clone, Copy)]
pub(super) struct JointAt {
    pub rig: usize,
    pub joint: usize,
}

pub(super) struct Rigs {
    pub all: Vec<Rig>,
    joint_by_place: Vec<Option<JointAt>>,
    is_bone: Vec<bool>,
    /// Each skin that the scene holds, with the places of its joints.
    pub skins: Vec<(usize, Vec<usize>)>,
}

impl Rigs {
    pub(super) fn of(document: &Document, tree: &Tree) -> Result<Rigs> {
        let skins = skins_in(document, tree);
        let animated = animated_in(document, tree)?;
        let mut skinned: HashMap<usize, Vec<usize>> = HashMap::new();
        for (place, skin) in tree.places.iter().enumerate().filter_map(|(place, at)| Some((place, at.node.skin?))) {
            skinned.entry(skin).or_default().push(place);
        }
        let owner = |joints: &[usize], skinned: Option<&Vec<usize>>| {
            let parents = joints.iter().map(|&joint| tree.places[joint].parent);
            tree.common_ancestor(&parents.chain(skinned.into_iter().flatten().copied().map(Some)).collect::<Vec<_>>())
        };
        let skin_owners = skins.iter().map(|(skin, joints)| owner(joints, skinned.get(skin)));
        let owners = topmost(tree, skin_owners.chain(animated.iter().map(|joints| owner(joints, None))).collect());

        let mut is_bone = vec![false; tree.places.len()];
        for &place in skins.iter().flat_map(|(_, joints)| joints) {
            is_bone[place] = true;
        }
        let mut leads_to_joint = is_bone.clone();
        for &place in animated.iter().flatten() {
            leads_to_joint[place] = true;
        }
        for (place, placed) in tree.places.iter().enumerate().rev() {
            if let Some(parent) = placed.parent {
                leads_to_joint[parent] |= leads_to_joint[place];
            }
        }

        let mut rigs = Rigs { all: Vec::new(), joint_by_place: vec![None; is_bone.len()], is_bone, skins };
        for (rig, owner) in owners.into_iter().enumerate() {
            let under = tree.subtree(owner).filter(|&place| Some(place) != owner);
            let joints: Vec<usize> = under.filter(|&place| leads_to_joint[place]).collect();
            for (joint, &place) in joints.iter().enumerate() {
                rigs.joint_by_place[place] = Some(JointAt { rig, joint });
            }
            rigs.all.push(Rig { owner, joints });
        }
        Ok(rigs)
    }

    /// The joint that the node at `place` is.
    pub(super) fn joint_at(&self, place: usize) -> Option<JointAt> {
        self.joint_by_place.get(place).copied().flatten()
    }

    /// Whether a skin lists the node at `place`.
    pub(super) fn is_bone(&self, place: usize) -> bool {
        self.is_bone.get(place) == Some(&true)
    }
}

/// Whether a channel moves a node, and not its morph targets.
pub(super) fn moves_node(channel: &Channel) -> bool {
    matches!(channel.target.path, Checked::Valid(Property::Translation | Property::Rotation | Property::Scale))
}

fn skins_in(document: &Document, tree: &Tree) -> Vec<(usize, Vec<usize>)> {
    let places = |skin: &gltf::json::Skin| -> Option<Vec<usize>> {
        skin.joints.iter().map(|joint| tree.place_of(joint.value())).collect()
    };
    let held = document.skins.all().iter().enumerate().filter_map(|(index, skin)| Some((index, places(skin)?)));
    held.filter(|(_, joints)| !joints.is_empty()).collect()
}

/// The places that each animation moves, for those that move any.
fn animated_in(document: &Document, tree: &Tree) -> Result<Vec<Vec<usize>>> {
    let mut all = Vec::new();
    for animation in document.animations.all() {
        let mut places = Vec::new();
        for channel in animation.channels.iter().filter(|channel| moves_node(channel)) {
            let node = channel.target.node.value();
            document.nodes.check_index(node)?;
            places.extend(tree.place_of(node));
        }
        if !places.is_empty() {
            all.push(places);
        }
    }
    Ok(all)
}

/// Those of `owners` that are under no other.
fn topmost(tree: &Tree, mut owners: Vec<Option<usize>>) -> Vec<Option<usize>> {
    owners.sort_unstable();
    owners.dedup_by(|later, kept| later.is_none_or(|later| tree.subtree(*kept).contains(&later)));
    owners
}
