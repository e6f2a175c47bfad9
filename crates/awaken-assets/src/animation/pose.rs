//! Where a skeleton's joints are at one moment.

use awaken_core::Matrix;
use awaken_core::components::Transform;

use crate::ClipData;
use crate::records::{Skeleton, SkeletonJoint};

/// Where a skeleton's joints are at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// One for each joint of the skeleton, relative to the joint's parent.
    pub joints: Vec<Transform>,
}

impl Pose {
    /// The skeleton when no clip plays. This need not be the pose in which its meshes were bound.
    pub fn rest(skeleton: &Skeleton) -> Pose {
        Pose { joints: skeleton.joints.iter().map(SkeletonJoint::rest).collect() }
    }

    /// The skeleton `time` seconds into a clip or rig clip. What the clip does not move is at rest.
    pub fn from_clip(skeleton: &Skeleton, clip: &ClipData, time: f64) -> Pose {
        let mut pose = Pose::rest(skeleton);
        pose.apply(skeleton, clip, time);
        pose
    }

    /// Sets what a clip moves and leaves the rest, as for a wave of the arm over a walk.
    pub fn apply(&mut self, skeleton: &Skeleton, clip: &ClipData, time: f64) {
        let find_joint = skeleton.joint_finder();
        // Of channels with one target the first counts, as in a glTF export.
        for channel in clip.channels.iter().rev() {
            let Some(joint) = find_joint(&channel.joint).and_then(|index| self.joints.get_mut(index)) else { continue };
            if let Some(sample) = channel.sample(time) {
                sample.apply_to(joint);
            }
        }
    }

    /// The pose `weight` of the way from this one, at 0, to `other`, at 1. A joint that `other` lacks stays.
    #[must_use]
    pub fn blend(&self, other: &Pose, weight: f64) -> Pose {
        let mut pose = self.clone();
        for (joint, other) in pose.joints.iter_mut().zip(&other.joints) {
            joint.position = joint.position.lerp(other.position, weight);
            joint.rotation = joint.rotation.slerp(other.rotation, weight);
            joint.scale = joint.scale.lerp(other.scale, weight);
        }
        pose
    }

    /// Each joint's matrix, relative to the entity that has the skeleton. A joint that the pose lacks is at rest.
    pub fn joint_matrices(&self, skeleton: &Skeleton) -> Vec<Matrix> {
        let tree = skeleton.tree();
        let mut matrices = vec![Matrix::IDENTITY; skeleton.joints.len()];
        for (index, _) in tree.depth_first() {
            let local =
                self.joints.get(index).map_or_else(|| skeleton.joints[index].rest().matrix(), Transform::matrix);
            matrices[index] = tree.parent(index).map_or(local, |parent| matrices[parent] * local);
        }
        matrices
    }

    /// What each joint does to the vertices that follow it, for a shader or [`SkinData::apply`](crate::SkinData::apply).
    pub fn skin_matrices(&self, skeleton: &Skeleton) -> Vec<Matrix> {
        skeleton.skin_matrices(&self.joint_matrices(skeleton))
    }
}
