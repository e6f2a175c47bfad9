//! Which copy of a skeleton an entity uses.
//!
//! An entity with a Joint or a skin uses the rig of the nearest Animator of its skeleton above it; a skin may use that of
//! its own entity. Where there is none, a Joint gets one on its parent and a skin one on its own entity.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use awaken_core::Matrix;

use crate::animation::Pose;
use crate::records::Skeleton;

/// A skeleton, with what all its rigs share.
#[derive(Debug)]
pub(super) struct SharedSkeleton {
    id: String,
    pub skeleton: Skeleton,
    rest: OnceLock<Arc<Posed>>,
}

impl SharedSkeleton {
    pub(super) fn new(id: &str, skeleton: Skeleton) -> SharedSkeleton {
        SharedSkeleton { id: id.to_owned(), skeleton, rest: OnceLock::new() }
    }
}

/// The matrices of a pose. Rigs in the same pose share them.
#[derive(Debug)]
pub(super) struct Posed {
    joints: Vec<Matrix>,
    skin: Vec<Matrix>,
}

impl Posed {
    pub(super) const JOINT_BYTES: usize = 2 * size_of::<Matrix>();

    pub(super) fn new(skeleton: &Skeleton, pose: &Pose) -> Arc<Posed> {
        let joints = pose.joint_matrices(skeleton);
        Arc::new(Posed { skin: skeleton.skin_matrices(&joints), joints })
    }
}

/// One copy of a skeleton in a scene, with a pose of its own.
#[derive(Clone, Debug)]
pub struct Rig {
    pub(super) shared: Arc<SharedSkeleton>,
    pub(super) owner: Option<usize>,
    pub(super) graph: String,
    /// `None` at rest.
    pub(super) posed: Option<Arc<Posed>>,
}

impl Rig {
    /// The position of the entity that its joints are relative to: the Animator's, if it has one. `None` for the scene.
    pub fn owner(&self) -> Option<usize> {
        self.owner
    }

    /// The id of its skeleton.
    pub fn skeleton_id(&self) -> &str {
        &self.shared.id
    }

    /// What a [`Pose`] for it is made from.
    pub fn skeleton(&self) -> &Skeleton {
        &self.shared.skeleton
    }

    /// The id of its Animator's graph; empty for none.
    pub fn graph(&self) -> &str {
        &self.graph
    }

    /// Each joint as it stands, relative to the [`owner`](Self::owner).
    pub fn joint_matrices(&self) -> &[Matrix] {
        &self.matrices().joints
    }

    /// For each joint, from a mesh as it was bound to the mesh as it stands, relative to the [`owner`](Self::owner).
    pub fn skin_matrices(&self) -> &[Matrix] {
        &self.matrices().skin
    }

    fn matrices(&self) -> &Posed {
        let at_rest = || Posed::new(self.skeleton(), &Pose::rest(self.skeleton()));
        self.posed.as_ref().unwrap_or_else(|| self.shared.rest.get_or_init(at_rest))
    }
}

/// Makes the rigs during a depth-first walk of the entities.
#[derive(Default)]
pub(super) struct RigFinder {
    pub rigs: Vec<Rig>,
    by_owner: HashMap<(Option<usize>, SkeletonKey), usize>,
    /// For each skeleton, the Animators' rigs on the way down to the present entity.
    above: HashMap<SkeletonKey, Vec<usize>>,
    /// The depth and skeleton of each of those, the deepest last.
    entered: Vec<(usize, SkeletonKey)>,
}

/// Each skeleton is decoded once, so its address names it.
type SkeletonKey = *const SharedSkeleton;

impl RigFinder {
    /// Moves on to an entity at this depth.
    pub(super) fn visit(&mut self, depth: usize) {
        while let Some((_, skeleton)) = self.entered.pop_if(|(entered, _)| *entered >= depth) {
            self.above.get_mut(&skeleton).and_then(Vec::pop);
        }
    }

    /// The rig of a Joint on the present entity. Ask before adding that entity's own rigs.
    pub(super) fn of_joint(&mut self, skeleton: &Arc<SharedSkeleton>, parent: Option<usize>) -> usize {
        self.nearest(skeleton).unwrap_or_else(|| self.under(parent, skeleton))
    }

    /// The rig of a skin on the present entity.
    pub(super) fn of_skin(&mut self, skeleton: &Arc<SharedSkeleton>, entity: usize) -> usize {
        self.nearest(skeleton).unwrap_or_else(|| self.under(Some(entity), skeleton))
    }

    /// Gives the present entity's Animator a rig, which those under it use too.
    pub(super) fn add(&mut self, skeleton: &Arc<SharedSkeleton>, entity: usize, depth: usize) -> usize {
        let rig = self.under(Some(entity), skeleton);
        self.above.entry(Arc::as_ptr(skeleton)).or_default().push(rig);
        self.entered.push((depth, Arc::as_ptr(skeleton)));
        rig
    }

    fn nearest(&self, skeleton: &Arc<SharedSkeleton>) -> Option<usize> {
        self.above.get(&Arc::as_ptr(skeleton))?.last().copied()
    }

    fn under(&mut self, owner: Option<usize>, skeleton: &Arc<SharedSkeleton>) -> usize {
        *self.by_owner.entry((owner, Arc::as_ptr(skeleton))).or_insert_with(|| {
            self.rigs.push(Rig { shared: Arc::clone(skeleton), owner, graph: String::new(), posed: None });
            self.rigs.len() - 1
        })
    }
}
