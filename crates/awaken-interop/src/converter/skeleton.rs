//! Where a skeleton's joints are when no clip plays.

use awaken_assets::core::components::Transform;
use awaken_assets::core::{Hierarchy, Matrix};
use awaken_assets::records::{Skeleton, SkeletonJoint};

/// The joints as a forest. One whose parent is absent, or that closes a cycle, is a root.
pub fn joint_tree(skeleton: &Skeleton) -> Hierarchy {
    let parents = skeleton.joints.iter().map(|joint| usize::try_from(joint.parent).ok()).collect();
    let (tree, _) = Hierarchy::from_parents(parents);
    tree
}

/// A joint at rest, relative to its parent.
pub fn rest_transform(joint: &SkeletonJoint) -> Transform {
    Transform { position: joint.position, rotation: joint.rotation, scale: joint.scale, ..Default::default() }
}

/// Each joint's matrix at rest, relative to the skeleton.
pub fn rest_pose(skeleton: &Skeleton) -> Vec<Matrix> {
    let tree = joint_tree(skeleton);
    let mut pose = vec![Matrix::IDENTITY; skeleton.joints.len()];
    for (index, _) in tree.depth_first() {
        let outer = tree.parent(index).map_or(Matrix::IDENTITY, |parent| pose[parent]);
        pose[index] = outer * rest_transform(&skeleton.joints[index]).matrix();
    }
    pose
}
