//! How the space of a node in a clip's file relates to that of its joint in the skeleton.
//!
//! A joint's transform is `parent_space * node * scaling(1 / unit)`. The unit comes from the lengths of the bones, which
//! no pose changes. Between two joints, the parent space follows from the nodes that only one side has. Above the first
//! joint that moves, neither file says where the other's origin is, so the rest poses choose among the likely answers.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use awaken_core::components::Transform;
use awaken_core::{Hierarchy, Matrix, Quat, Vec3};

use super::nodes::MAX_ANCESTORS;
use crate::animation::JointMap;
use crate::records::Skeleton;

/// Two rest poses with a smaller [`mismatch`] are one, but for rounding.
const MAX_ROUNDING: f64 = 1e-3;
/// How much better another space must fit than the plain one, since a file's rest pose may be any frame of its clip.
const MIN_GAIN: f64 = FRAC_PI_4;

pub(crate) struct Spaces<'a> {
    pub(super) nodes: Skeleton,
    pub(super) tree: Hierarchy,
    pub(super) skeleton: &'a Skeleton,
    pub(super) map: JointMap,
    /// The skeleton's length for a length of 1 in the file.
    pub(super) unit: f64,
    /// Each node's, and each joint's, place under the nearest one above that has a partner.
    anchors: [Vec<Anchor>; 2],
}

#[derive(Clone, Copy, Default)]
struct Anchor {
    index: Option<usize>,
    /// The product of what lies between, at rest.
    between: Matrix,
}

impl<'a> Spaces<'a> {
    pub(crate) fn new(nodes: Skeleton, skeleton: &'a Skeleton) -> Spaces<'a> {
        let map = JointMap::by_name(&nodes, skeleton);
        let matched: BTreeSet<usize> = map.targets().iter().flatten().copied().collect();
        let anchors = [anchors(&nodes, |node| map.get(node).is_some()), anchors(skeleton, |it| matched.contains(&it))];
        let mut spaces = Spaces { tree: nodes.tree(), nodes, skeleton, map, unit: 1.0, anchors };
        spaces.unit = unit(spaces.bones().map(|(_, [ours, theirs])| theirs.length() / ours.length()).collect());
        spaces
    }

    /// The nearest node above that has a joint.
    pub(crate) fn anchor(&self, node: usize) -> Option<usize> {
        self.anchors[0][node].index
    }

    /// Whether a node and its joint hang from the same pair.
    fn share_anchor(&self, node: usize, joint: usize) -> bool {
        self.anchor(node).is_some_and(|anchor| self.map.get(anchor) == self.anchors[1][joint].index)
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.map.targets().iter().enumerate().filter_map(|(node, joint)| Some((node, (*joint)?)))
    }

    /// Each node whose offset from its anchor has a length, with that offset in the file and in the skeleton.
    fn bones(&self) -> impl Iterator<Item = (usize, [Vec3; 2])> {
        self.pairs().filter(|&(node, joint)| self.share_anchor(node, joint)).filter_map(|(node, joint)| {
            let ours = self.anchors[0][node].between.transform_point(self.nodes.joints[node].position);
            let theirs = self.anchors[1][joint].between.transform_point(self.skeleton.joints[joint].position);
            [ours, theirs].iter().all(|offset| offset.length() > 1e-6).then_some((node, [ours, theirs]))
        })
    }

    /// The joints that show that the two are different rigs. A root may be anywhere, as the pose decides that.
    pub(super) fn joints_built_otherwise(&self) -> BTreeSet<&str> {
        let is_inner = |node: usize| self.anchor(node).is_some_and(|anchor| self.anchor(anchor).is_some());
        let turned = self.bones().filter(|(_, [ours, theirs])| angle_between(*ours, *theirs) > FRAC_PI_4);
        let moved = self.pairs().filter(|&(node, joint)| !self.share_anchor(node, joint));
        let nodes = turned.map(|(node, _)| node).chain(moved.map(|(node, _)| node));
        nodes.filter(|&node| is_inner(node)).map(|node| &*self.nodes.joints[node].name).collect()
    }

    /// From the space of a node's parent to that of its joint's parent, at rest.
    ///
    /// `is_carried` says that a joint above it moves too, which settles the space.
    pub(super) fn parent_space(&self, node: usize, joint: usize, is_carried: bool) -> Matrix {
        let units = scaling(self.unit);
        let mut plain = units;
        if self.share_anchor(node, joint)
            && let Some(inverse) = self.anchors[1][joint].between.inverse()
        {
            plain = inverse * units * self.anchors[0][node].between;
        }
        let rest = self.nodes.joints[node].rest().matrix() * scaling(1.0 / self.unit);
        let wanted = self.skeleton.joints[joint].rest();
        let misfit = |space: &Matrix| mismatch(&Transform::nearest(&(*space * rest)), &wanted);
        if is_carried || misfit(&plain) < MAX_ROUNDING {
            return plain;
        }

        let mut likely = Vec::new();
        for theirs in ancestor_products(self.skeleton, joint).iter().filter_map(Matrix::inverse) {
            for ours in ancestor_products(&self.nodes, node) {
                likely.extend([theirs * ours, theirs * units * ours]);
            }
        }
        if let Some(&exact) = likely.iter().find(|space| misfit(space) < MAX_ROUNDING) {
            return exact;
        }
        if let Some(turn) = self.change_of_axes(node, &wanted).filter(|space| misfit(space) < MAX_ROUNDING) {
            return turn;
        }
        let better = likely.into_iter().filter(|space| misfit(space) + MIN_GAIN < misfit(&plain));
        better.min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(plain)
    }

    /// Whether the two differ in size by no more than two builds of one figure do.
    pub(crate) fn has_like_units(&self) -> bool {
        (0.5..=2.0).contains(&self.unit)
    }

    /// Whether the channels of a node mean the same on its joint, as they are.
    pub(crate) fn is_plain(&self, node: usize, joint: usize) -> bool {
        let space = self.parent_space(node, joint, false) * scaling(1.0 / self.unit);
        self.has_like_units() && space.0.iter().zip(Matrix::IDENTITY.0).all(|(a, b)| (a - b).abs() < MAX_ROUNDING)
    }

    /// The quarter turns and the scaling that take a node to `wanted`, as when the skeleton's own armature has them.
    fn change_of_axes(&self, node: usize, wanted: &Transform) -> Option<Matrix> {
        let rest = &self.nodes.joints[node];
        let turn = wanted.rotation * rest.rotation.inverse();
        let turned = Matrix::compose(Vec3::splat(1.0), turn, Vec3::default());
        let is_quarter_turns = turned.0.iter().all(|part| (part - part.round()).abs() < MAX_ROUNDING);
        // A turn about the vertical is a way to face, which is the clip's to choose.
        let is_heading = turned.0[5] > 0.5 && angle_of(turn) > MAX_ROUNDING;
        // At the origin, only the pose would speak for another scale.
        let ratio = if rest.position.length() > 0.0 { wanted.scale.length() / rest.scale.length() } else { 1.0 };
        (is_quarter_turns && !is_heading).then(|| turned * scaling(self.unit * ratio))
    }
}

pub(super) fn scaling(factor: f64) -> Matrix {
    Matrix::compose(Vec3::splat(factor), Quat::default(), Vec3::default())
}

fn anchors(skeleton: &Skeleton, has_partner: impl Fn(usize) -> bool) -> Vec<Anchor> {
    let tree = skeleton.tree();
    let mut anchors = vec![Anchor::default(); skeleton.joints.len()];
    for (joint, _) in tree.depth_first() {
        let Some(parent) = tree.parent(joint) else { continue };
        let Anchor { index, between } = anchors[parent];
        anchors[joint] = if has_partner(parent) {
            Anchor { index: Some(parent), between: Matrix::IDENTITY }
        } else {
            Anchor { index, between: between * skeleton.joints[parent].rest().matrix() }
        };
    }
    anchors
}

/// From the space of a joint's parent to itself, to that of the grandparent, and so on.
fn ancestor_products(skeleton: &Skeleton, joint: usize) -> Vec<Matrix> {
    let parent_of = |joint: usize| skeleton.joints.get(usize::try_from(skeleton.joints[joint].parent).ok()?);
    let mut products = vec![Matrix::IDENTITY];
    let mut at = joint;
    while products.len() <= MAX_ANCESTORS
        && let Some(parent) = parent_of(at)
    {
        products.push(parent.rest().matrix() * products[products.len() - 1]);
        at = skeleton.joints[at].parent as usize;
    }
    products
}

/// The ratio that most bones agree on. Bones that disagree are another build, which only a power of ten outweighs.
fn unit(mut ratios: Vec<f64>) -> f64 {
    const MIN_AGREEING: usize = 3;
    ratios.retain(|ratio| ratio.is_normal());
    ratios.sort_by(f64::total_cmp);
    let Some(&median) = ratios.get(ratios.len() / 2) else { return 1.0 };
    let is_median = |ratio: f64| (ratio / median - 1.0).abs() < MAX_ROUNDING;
    let agreeing = ratios.iter().filter(|&&ratio| is_median(ratio)).count();
    let power_of_ten = libm::exp10(libm::log10(median).round());
    let is_agreed = agreeing >= MIN_AGREEING && 2 * agreeing > ratios.len();
    if is_agreed && !is_median(power_of_ten) { median } else { power_of_ten }
}

/// How unlike two transforms are, as an angle. A position that is off by its own length counts as a quarter turn.
fn mismatch(one: &Transform, two: &Transform) -> f64 {
    let reach = one.position.length().max(two.position.length()).max(MAX_ROUNDING);
    let sum = angle_of(one.rotation * two.rotation.inverse())
        + FRAC_PI_2 * one.position.distance(two.position) / reach
        + libm::log(one.scale.length() / two.scale.length()).abs();
    if sum.is_nan() { f64::INFINITY } else { sum }
}

fn angle_of(rotation: Quat) -> f64 {
    2.0 * libm::acos(rotation.normalize().w.abs().min(1.0))
}

fn angle_between(one: Vec3, two: Vec3) -> f64 {
    libm::acos(one.normalize().dot(two.normalize()).clamp(-1.0, 1.0))
}
