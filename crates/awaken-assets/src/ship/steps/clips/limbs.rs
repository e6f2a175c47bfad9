//! The part of a skeleton that one clip needs, so that a door's clip does not pay for a whole level.

use std::collections::{BTreeSet, HashMap};

use awaken_core::Hierarchy;

use super::rig::Rig;
use crate::{Channel, ClipData};

/// The joints that a clip moves, and their ancestors. They are numbered anew.
pub(super) struct Limbs<'a> {
    rig: &'a Rig,
    /// By a joint's index in the rig, its number here.
    numbers: HashMap<usize, usize>,
    pub(super) tree: Hierarchy,
    /// That of the whole skeleton.
    pub(super) size: f64,
    pub(super) joints: Vec<LimbJoint<'a>>,
}

pub(super) struct LimbJoint<'a> {
    pub(super) rest: &'a [Channel; 3],
    /// How far the points lie that are near it, or near a descendant that is left out.
    pub(super) reach: f64,
    pub(super) descendants: usize,
}

/// For each joint's position, rotation and scale, the index of the channel of a clip that moves it.
pub(super) type Targets = Vec<[Option<usize>; 3]>;

impl<'a> Limbs<'a> {
    pub(super) fn of(rig: &'a Rig, clip: &ClipData) -> Limbs<'a> {
        let mut indices = BTreeSet::new();
        for (moved, _) in rig.target_of_each(clip).into_iter().flatten() {
            let mut next = Some(moved);
            while let Some(index) = next.filter(|&index| indices.insert(index)) {
                next = rig.tree.parent(index);
            }
        }
        let numbers: HashMap<usize, usize> = indices.iter().copied().zip(0..).collect();
        let parents = indices.iter().map(|&index| numbers.get(&rig.tree.parent(index)?).copied());
        let (tree, _) = Hierarchy::from_parents(parents.collect());

        let mut joints = Vec::new();
        for (number, &index) in indices.iter().enumerate() {
            let joint = &rig.joints[index];
            let has_all_children = tree.children(number).len() == rig.tree.children(index).len();
            let reach = if has_all_children { joint.reach } else { joint.rest_radius };
            joints.push(LimbJoint { rest: &joint.rest, reach, descendants: 0 });
        }
        for (joint, _) in tree.depth_first().collect::<Vec<_>>().into_iter().rev() {
            if let Some(parent) = tree.parent(joint) {
                joints[parent].descendants += 1 + joints[joint].descendants;
            }
        }
        Limbs { rig, numbers, tree, size: rig.size, joints }
    }

    /// Of channels with one target the first counts, as in a [`Pose`](crate::animation::Pose).
    pub(super) fn targets(&self, clip: &ClipData) -> Targets {
        let mut targets = vec![[None; 3]; self.joints.len()];
        for (channel, target) in self.rig.target_of_each(clip).into_iter().enumerate() {
            if let Some((index, path)) = target
                && let Some(&joint) = self.numbers.get(&index)
            {
                targets[joint][path].get_or_insert(channel);
            }
        }
        targets
    }

    /// What sets a joint's position, rotation and scale while a clip with these `targets` plays.
    pub(super) fn channels<'c>(&'c self, joint: usize, clip: &'c ClipData, targets: &Targets) -> [&'c Channel; 3] {
        std::array::from_fn(|path| match targets[joint][path] {
            Some(index) => &clip.channels[index],
            None => &self.joints[joint].rest[path],
        })
    }
}
