//! A skeleton's tree, and its joints when no clip plays.

use std::cell::OnceCell;
use std::collections::HashMap;

use awaken_core::components::Transform;
use awaken_core::{Hierarchy, Matrix};

use crate::JointRef;
use crate::records::{Skeleton, SkeletonJoint};

impl Skeleton {
    /// The joints as a forest. One whose parent is absent, or that closes a cycle, is a root.
    pub fn tree(&self) -> Hierarchy {
        let parents = self.joints.iter().map(|joint| usize::try_from(joint.parent).ok()).collect();
        let (tree, _) = Hierarchy::from_parents(parents);
        tree
    }

    /// Gives the index of the joint that a channel names, if there is one. Of joints with one name, the first counts.
    pub fn joint_finder(&self) -> impl Fn(&JointRef) -> Option<usize> {
        let by_name: OnceCell<HashMap<&str, usize>> = OnceCell::new();
        let names = || self.joints.iter().enumerate().rev().map(|(index, joint)| (&*joint.name, index)).collect();
        move |joint| match joint {
            JointRef::Index(index) => Some(*index as usize).filter(|&index| index < self.joints.len()),
            JointRef::Name(name) => by_name.get_or_init(names).get(&**name).copied(),
        }
    }

    /// What each joint does to the vertices that follow it, given the [joint matrices](super::Pose::joint_matrices).
    pub fn skin_matrices(&self, joint_matrices: &[Matrix]) -> Vec<Matrix> {
        joint_matrices.iter().zip(&self.joints).map(|(&matrix, joint)| matrix * Matrix(joint.inverse_bind)).collect()
    }
}

impl SkeletonJoint {
    /// The joint at rest, relative to its parent.
    pub fn rest(&self) -> Transform {
        Transform { position: self.position, rotation: self.rotation, scale: self.scale, ..Default::default() }
    }
}
