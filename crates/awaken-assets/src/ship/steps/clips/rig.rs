//! The skeletons on which clips are measured.

use std::collections::{BTreeMap, BTreeSet};

use awaken_core::internal::parallel;
use awaken_core::{Hierarchy, Vec3};

use crate::animation::Pose;
use crate::records::{Skeleton, SkeletonJoint};
use crate::{AssetId, Channel, ChannelPath, ClipData, Document, Table};

/// How far from its joint a point may lie and still be near, as a share of the skeleton's size.
const REACH: f64 = 0.1;
/// From how many joints the distance to every other is measured. Fewer give a smaller size, and so a stricter bound.
const MAX_MEASURED_JOINTS: usize = 1024;

/// A skeleton with its measures.
pub(super) struct Rig {
    skeleton: Skeleton,
    pub(super) tree: Hierarchy,
    /// The greatest distance between two joints at rest, or 1 if there is none.
    pub(super) size: f64,
    pub(super) joints: Vec<RigJoint>,
}

pub(super) struct RigJoint {
    pub(super) name: String,
    /// The position, rotation and scale at rest, in the order of [`PATHS`], each as a channel of one key.
    pub(super) rest: [Channel; 3],
    /// How far the points near it lie, in its own units.
    pub(super) reach: f64,
    /// How far those of its descendants lie at rest, at most, and its own.
    pub(super) rest_radius: f64,
}

pub(super) const PATHS: [ChannelPath; 3] = [ChannelPath::Position, ChannelPath::Rotation, ChannelPath::Scale];
pub(super) const POSITION: usize = 0;
pub(super) const ROTATION: usize = 1;
pub(super) const SCALE: usize = 2;

impl Rig {
    fn new(skeleton: Skeleton) -> Rig {
        let matrices = Pose::rest(&skeleton).joint_matrices(&skeleton);
        let origins: Vec<Vec3> = matrices.iter().map(|matrix| matrix.translation()).collect();
        let mut size = 0.0_f64;
        for &from in origins.iter().step_by(origins.len() / MAX_MEASURED_JOINTS + 1) {
            size = origins.iter().map(|&to| from.distance(to)).fold(size, f64::max);
        }
        let size = if size > 0.0 { size } else { 1.0 };

        let mut joints = Vec::new();
        for (joint, matrix) in skeleton.joints.iter().zip(&matrices) {
            let axes = [Vec3::new(1.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0), Vec3::new(0.0, 0.0, 1.0)];
            // A joint that is hidden at rest has axes of no length.
            let lengths = axes.map(|axis| matrix.transform_vector(axis).length());
            let unit = lengths.into_iter().filter(|&length| length > 0.0).reduce(f64::min).unwrap_or(1.0);
            let values: [&[f64]; 3] = [&joint.position.to_array(), &joint.rotation.to_array(), &joint.scale.to_array()];
            let rest = std::array::from_fn(|path| Channel {
                path: PATHS[path].clone(),
                times: vec![0.0],
                values: values[path].to_vec(),
                ..Channel::default()
            });
            let reach = REACH * size / unit;
            joints.push(RigJoint { name: joint.name.clone(), rest, reach, rest_radius: reach });
        }
        let tree = skeleton.tree();
        for (joint, _) in tree.depth_first().collect::<Vec<_>>().into_iter().rev() {
            if let Some(parent) = tree.parent(joint) {
                let SkeletonJoint { position, scale, .. } = &skeleton.joints[joint];
                let largest = scale.to_array().into_iter().map(f64::abs).fold(0.0, f64::max);
                let radius = position.length() + largest * joints[joint].rest_radius;
                joints[parent].rest_radius = joints[parent].rest_radius.max(radius);
            }
        }
        Rig { tree, size, joints, skeleton }
    }

    /// The joint and the index in [`PATHS`] that each channel moves, if any.
    pub(super) fn target_of_each(&self, clip: &ClipData) -> Vec<Option<(usize, usize)>> {
        let find_joint = self.skeleton.joint_finder();
        let target = |channel: &Channel| {
            let path = PATHS.iter().position(|path| *path == channel.path)?;
            Some((find_joint(&channel.joint)?, path)).filter(|_| !channel.times.is_empty())
        };
        clip.channels.iter().map(target).collect()
    }
}

/// Every skeleton of a game, and which of them play each clip.
pub(super) struct Rigs {
    by_id: BTreeMap<String, Rig>,
    by_graphs: BTreeMap<AssetId, BTreeSet<String>>,
}

impl Rigs {
    pub(super) fn of(game: &Document) -> Rigs {
        let skeletons: Vec<(String, Skeleton)> = game.iter().flatten().collect();
        let rigs = parallel::map(&skeletons, |(id, skeleton)| (id.clone(), Rig::new(skeleton.clone())));
        Rigs { by_id: rigs.into_iter().collect(), by_graphs: game.skeletons_by_clip() }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Rig> {
        self.by_id.values()
    }

    /// The clip's own skeleton, then those on which a graph plays it. A rig clip with neither may play on any.
    ///
    /// A skeleton that it does not move is left out.
    pub(super) fn playing(&self, asset: &AssetId, clip: &ClipData) -> Vec<&Rig> {
        let others = self.by_graphs.get(asset).into_iter().flatten().filter(|id| **id != clip.skeleton);
        let mut rigs: Vec<&Rig> =
            [&clip.skeleton].into_iter().chain(others).filter_map(|id| self.by_id.get(id)).collect();
        if rigs.is_empty() && asset.table == Table::RigClips {
            rigs.extend(self.all());
        }
        rigs.retain(|rig| rig.target_of_each(clip).iter().any(Option::is_some));
        rigs
    }
}
