//! The order of a skeleton's joints: depth-first in a rig file, and any in a project.

use std::collections::HashMap;

use awaken_assets::animation::Pose;
use awaken_assets::core::{Error, Hierarchy, Matrix, Result};
use awaken_assets::records::{self, SkeletonJoint};

use super::codes::BAD_SKELETON;
use super::precision::{narrow, widen};
use super::{Joint, Object, Skeleton, SkeletonInfo};

/// Pairs each joint's index in a rig file with its index in a project.
#[derive(Clone, Default)]
pub(super) struct JointOrder {
    in_project: Vec<u32>,
    in_rig: Vec<u32>,
}

impl JointOrder {
    /// `in_project` must hold each index below its length once.
    fn new(in_project: Vec<u32>) -> JointOrder {
        let mut in_rig: Vec<u32> = (0..in_project.len() as u32).collect();
        in_rig.sort_by_key(|&joint| in_project[joint as usize]);
        JointOrder { in_project, in_rig }
    }

    pub(super) fn in_project(&self, joint: u32) -> Option<u32> {
        self.in_project.get(joint as usize).copied()
    }

    pub(super) fn in_rig(&self, joint: u32) -> Option<u32> {
        self.in_rig.get(joint as usize).copied()
    }
}

pub(super) fn to_project(skeleton: &Skeleton, info: &SkeletonInfo) -> (records::Skeleton, JointOrder) {
    let unmoved: Vec<u32> = (0..skeleton.joints.len() as u32).collect();
    let mut sorted = info.source_indices.clone();
    sorted.sort_unstable();
    let order = JointOrder::new(if sorted == unmoved { info.source_indices.clone() } else { unmoved });
    let joint = |&index: &u32| {
        let joint = &skeleton.joints[index as usize];
        SkeletonJoint {
            name: joint.name.clone(),
            parent: joint.parent.and_then(|parent| order.in_project(parent)).map_or(-1, |parent| parent as i32),
            position: widen(joint.translation).into(),
            rotation: widen(joint.rotation).into(),
            scale: widen(joint.scale).into(),
            ..Default::default()
        }
    };
    let joints = order.in_rig.iter().map(joint).collect();
    let mut converted = records::Skeleton { name: info.name.clone(), joints, ..Default::default() };
    let at_rest = Pose::rest(&converted).joint_matrices(&converted);
    for ((pose, joint), &index) in at_rest.iter().zip(&mut converted.joints).zip(&order.in_rig) {
        let stated = info.inverse_binds.get(index as usize).copied();
        joint.inverse_bind = widen(stated.unwrap_or_else(|| inverse_bind(pose)));
    }
    (converted, order)
}

/// Joints keep the colours that those with their names have in `old`.
pub(super) fn from_project(skeleton: &records::Skeleton, old: &Skeleton) -> (Skeleton, SkeletonInfo, JointOrder) {
    let tree = skeleton.tree();
    let order = JointOrder::new(tree.depth_first().map(|(index, _)| index as u32).collect());
    let colors: HashMap<&str, [f32; 4]> = old.joints.iter().map(|joint| (&*joint.name, joint.color)).collect();
    let sources = || order.in_project.iter().map(|&index| index as usize);
    let joint = |index: usize| {
        let joint = &skeleton.joints[index];
        Joint {
            name: joint.name.clone(),
            color: colors.get(&*joint.name).copied().unwrap_or(Joint::default().color),
            parent: tree.parent(index).map(|parent| order.in_rig[parent]),
            translation: narrow(joint.position.to_array()),
            rotation: narrow(joint.rotation.to_array()),
            scale: narrow(joint.scale.to_array()),
            children: tree.children(index).iter().map(|&child| order.in_rig[child]).collect(),
        }
    };
    let converted = Skeleton { joints: sources().map(joint).collect() };
    let mut info = SkeletonInfo { name: skeleton.name.clone(), ..Default::default() };
    let pose = Pose::rest(skeleton).joint_matrices(skeleton);
    let binds = sources().map(|index| narrow(skeleton.joints[index].inverse_bind));
    if !binds.clone().eq(sources().map(|index| inverse_bind(&pose[index]))) {
        info.inverse_binds = binds.collect();
    }
    if !order.in_project.is_sorted() {
        info.source_indices.clone_from(&order.in_project);
    }
    (converted, info, order)
}

/// For each object, the skeleton that it gets an Animator for: the topmost object of a skeleton moves it for all below.
pub(super) fn animated_skeletons(objects: &[Object], tree: &Hierarchy) -> Vec<Option<u32>> {
    let mut own = vec![None; objects.len()];
    let mut in_effect = vec![None; objects.len()];
    for (index, _) in tree.depth_first() {
        let object = &objects[index];
        let above = tree.parent(index).and_then(|parent| in_effect[parent]);
        if object.joint.is_none() && object.skeleton != above {
            own[index] = object.skeleton;
        }
        in_effect[index] = own[index].or(above);
    }
    own
}

fn inverse_bind(pose: &Matrix) -> [f32; 16] {
    narrow(pose.inverse().unwrap_or_default().0)
}

/// Refuses joints that are not stored as a walk of their children would visit them, or whose parent is another.
pub(super) fn check_tree(skeleton: &Skeleton) -> Result<()> {
    let refuse = |cause: String| {
        Err(Error::new(BAD_SKELETON, format!("in a skeleton, {cause}")).with_remedy("correct its joints"))
    };
    // The children still to come, each with the joint that lists it; the next one last.
    let mut awaited: Vec<(u32, u32)> = Vec::new();
    for (index, joint) in (0..).zip(&skeleton.joints) {
        let (child, parent) = awaited.pop().map_or((index, None), |(child, parent)| (child, Some(parent)));
        let shown = |joint: Option<u32>| joint.map_or("no joint".to_owned(), |joint| format!("joint {joint}"));
        if child != index {
            return refuse(format!("{} lists the child {child} where depth-first order has {index}", shown(parent)));
        }
        if joint.parent != parent {
            let name = &joint.name;
            let claimed = shown(joint.parent);
            return refuse(format!("joint {index} ({name:?}) has {claimed} as parent, but {} lists it", shown(parent)));
        }
        awaited.extend(joint.children.iter().rev().map(|&child| (child, index)));
    }
    match awaited.pop() {
        Some((child, parent)) => refuse(format!("joint {parent} lists the child {child}, which does not follow it")),
        None => Ok(()),
    }
}
