//! What the project attached to a part, when the source changes that part's axes and not its place.
//!
//! An artist who applies a scale, and a tool that quantizes meshes, change a node's transform and its vertices against
//! each other.
//!
//! Invariant: the children and colliders that the project gave such a part stay where they are in the world.

use foldhash::HashMap;

use crate::assets::ProjectBundle;
use crate::assets::animation::Pose;
use crate::assets::records::Skeleton;
use crate::assets::stage::Stage;
use crate::core::components::{Animator, Collider, Joint, ShapeKind, Transform};
use crate::core::{Bounds, Component, Matrix, Result, Scene, SceneEntity, SceneTree, Vec3};
use crate::reimport::ids::marking_asset;
use crate::reimport::transform::{is_same_matrix, matrix_of, set_transform};
use crate::three_way::Three;

/// How far the corners of a part's bounds may move, as a share of its size, for it to be where it was.
const MAX_SHIFT: f64 = 0.02;
/// A scale that changes by this factor, while the part's size changes by less than its root, is a change of units.
const MIN_UNIT_CHANGE: f64 = 4.0;

/// From a part's old axes to its new ones.
pub(super) struct AxesChange {
    own: Matrix,
    /// The same for each joint of its skeleton.
    joints: Vec<Matrix>,
}

/// For each part of the last export that is where it was, by another Transform. The trees are in the terms of the project before and after.
pub(super) fn axes_changes(
    [old, new]: [&SceneTree; 2],
    new_parts: &[Option<usize>],
    [before, after]: [&ProjectBundle; 2],
) -> HashMap<usize, AxesChange> {
    let mut changes = HashMap::default();
    let has_moved = |part: usize| {
        new_parts[part]
            .is_none_or(|it| !is_same_matrix(&matrix_of(&old.entities()[part]), &matrix_of(&new.entities()[it])))
    };
    let pairs = new_parts.iter().enumerate().filter_map(|(part, partner)| Some((part, (*partner)?)));
    if !pairs.clone().any(|(part, _)| has_moved(part)) {
        return changes;
    }
    let [(old_matrices, old_bounds), (new_matrices, new_bounds)] = [(old, before), (new, after)].map(measure);
    for (part, partner) in pairs {
        let [one, other] = [&old.entities()[part], &new.entities()[partner]];
        let mesh = |entity, project: &ProjectBundle| Some(project.record(&marking_asset(entity)?)?.to_json());
        // A box that is only turned has the same bounds too.
        let has_changed_inside = || {
            mesh(one, before) != mesh(other, after) || old.children(Some(part)).iter().any(|&child| has_moved(child))
        };
        let (Some(from), Some(to)) = (old_matrices.get(part), new_matrices.get(partner)) else { continue };
        let Some(own) = to.inverse().map(|to| to * *from) else { continue };
        let bounds = old_bounds[part].zip(new_bounds[partner]);
        if is_same_matrix(&own, &Matrix::IDENTITY) {
            // As when it gets an animation, and its Transform goes into a joint.
            if has_moved(part) {
                changes.insert(part, AxesChange::new(Matrix::IDENTITY));
            }
        } else if bounds.is_some_and(|bounds| stays(bounds.into(), &own)) && has_changed_inside() {
            let [old_joints, new_joints] = [(one, before), (other, after)].map(joints_at_rest);
            let joint = |(old, new): (Matrix, Matrix)| new.inverse().map_or(Matrix::IDENTITY, |new| new * own * old);
            changes
                .insert(part, AxesChange { own, joints: old_joints.into_iter().zip(new_joints).map(joint).collect() });
        }
    }
    changes
}

fn measure((tree, project): (&SceneTree, &ProjectBundle)) -> (Vec<Matrix>, Vec<Option<Bounds>>) {
    let mut stage = Stage::new(project);
    // What cannot be drawn has no bounds, and validation says why.
    _ = stage.load(&Scene::new(tree.entities().iter().cloned()));
    (stage.world_matrices().map(|(_, matrix)| matrix).collect(), stage.all_bounds())
}

fn joints_at_rest((entity, project): (&SceneEntity, &ProjectBundle)) -> Vec<Matrix> {
    let skeleton = entity.get::<Animator>().ok().flatten().and_then(|it| project.get::<Skeleton>(&it.skeleton).ok());
    skeleton.map(|skeleton| Pose::rest(&skeleton).joint_matrices(&skeleton)).unwrap_or_default()
}

fn stays([old, new]: [Bounds; 2], change: &Matrix) -> bool {
    let [old_size, new_size] = [old, new].map(|bounds| bounds.min.distance(bounds.max));
    let ratio = |one: f64, other: f64| (one / other).max(other / one);
    old.min.distance(new.min).max(old.max.distance(new.max)) <= MAX_SHIFT * old_size
        || (ratio(largest_scale(change), 1.0) >= MIN_UNIT_CHANGE && ratio(old_size, new_size) < MIN_UNIT_CHANGE.sqrt())
}

fn largest_scale(matrix: &Matrix) -> f64 {
    [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| matrix.transform_vector(axis).length()).into_iter().fold(0.0, f64::max)
}

impl AxesChange {
    pub(super) fn new(own: Matrix) -> AxesChange {
        AxesChange { own, joints: Vec::new() }
    }

    pub(super) fn moves_contents(&self) -> bool {
        self.own != Matrix::IDENTITY
    }

    /// The part's new matrix, moved in the world as far as ours is from the base.
    pub(super) fn with_our_offset(&self, Three { base, ours, theirs }: Three<Matrix>) -> Option<Matrix> {
        Some(theirs * self.own * base.inverse()? * ours * self.own.inverse()?)
    }

    /// A child of the part, in the new axes.
    pub(super) fn child(&self, child: &SceneEntity) -> Result<SceneEntity> {
        let joint = child.get::<Joint>().ok().flatten().and_then(|it| self.joints.get(it.joint as usize));
        let transform = Transform::nearest(&(*joint.unwrap_or(&self.own) * matrix_of(child)));
        let mut moved = child.clone();
        set_transform(&mut moved, &transform, child.component(Transform::NAME))?;
        Ok(moved)
    }

    /// The part's entity, with its collider in the new axes. A shape of meshes has changed with those.
    pub(super) fn holder(&self, entity: &SceneEntity) -> Result<SceneEntity> {
        let mut changed = entity.clone();
        let Ok(Some(mut collider)) = entity.get::<Collider>() else { return Ok(changed) };
        for shape in collider.shapes.iter_mut().filter(|shape| shape.shape != ShapeKind::Mesh) {
            shape.center = self.own.transform_point(shape.center);
            if shape.shape != ShapeKind::Sphere {
                let around = Bounds::of([shape.size, shape.size * -1.0]).and_then(|it| it.transformed(&self.own));
                shape.size = around.map_or(shape.size, |bounds| bounds.size() * 0.5);
            }
            if shape.shape != ShapeKind::Box {
                shape.radius *= largest_scale(&self.own);
            }
        }
        changed.insert(&collider)?;
        Ok(changed)
    }
}
