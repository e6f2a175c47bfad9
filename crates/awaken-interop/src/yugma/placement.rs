//! Transforms: in the world and in degrees for Yugma, local and as quaternions for Awaken.

use awaken_assets::core::{Matrix, Quat, components};
use glam::{DMat3, DMat4, DQuat, DVec3};
use libm::{atan2, hypot};

use super::Transform;

/// How exactly a local transform must hold an object in place, as a share of each axis's length.
const HELD: f64 = 1e-10;
/// The least change that counts as an edit. It leaves room for rounding down a long line of parents.
const MOVED: f64 = 1e-8;
/// The least shear worth a warning. Models are stored as f32, which alone gives a little.
const SHEARED: f64 = 1e-4;

/// The transform of an entity at the root.
pub(super) fn at_root(transform: &Transform) -> components::Transform {
    components::Transform {
        position: transform.position.into(),
        rotation: Quat::from_euler_degrees(transform.rotation.into()),
        scale: transform.scale.into(),
        ..Default::default()
    }
}

/// The transform of an entity under `parent`; `None` when that would need shear, or the parent is flat.
pub(super) fn under(parent: &Transform, transform: &Transform) -> Option<components::Transform> {
    let outer = at_root(parent).matrix();
    let world = at_root(transform).matrix();
    let local = components::Transform::nearest(&(outer.inverse()? * world));
    let held = outer * local.matrix();
    (same_axes(&held, &world, HELD) && same_position(&held, &world, HELD)).then_some(local)
}

/// Changes those parts of `transform` that no longer give `world`. Returns false if `world` has shear, which is lost.
pub(super) fn update(transform: &mut Transform, world: &Matrix) -> bool {
    let current = at_root(transform).matrix();
    if !same_position(&current, world, MOVED) {
        transform.position = world.translation().to_array().map(round_off);
    }
    if same_axes(&current, world, MOVED) {
        return true;
    }
    // A matrix does not say which axis is the mirrored one, so the old signs are kept.
    let signs = DVec3::from(transform.scale).signum();
    let (scale, rotation, _) = (*world * Matrix::from(DMat4::from_scale(signs))).decompose();
    let old_rotation = Quat::from_euler_degrees(transform.rotation.into());
    if !DMat3::from_quat(rotation.into()).abs_diff_eq(DMat3::from_quat(old_rotation.into()), MOVED) {
        transform.rotation = degrees(rotation.into());
    }
    transform.scale = (DVec3::from(scale) * signs).to_array().map(round_off);
    same_axes(&at_root(transform).matrix(), world, SHEARED)
}

/// Without the noise of arithmetic, so that 90 degrees is written as 90.
pub(super) fn round_off(value: f64) -> f64 {
    if value.abs() < 1e-10 { 0.0 } else { format!("{value:.11e}").parse().unwrap_or(value) }
}

fn degrees(rotation: DQuat) -> [f64; 3] {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(rotation);
    let cos_y = hypot(x_axis.x, y_axis.x);
    // At a quarter turn about Y, X and Z turn about one line, and X takes all of it.
    let (x, z) = if cos_y > MOVED {
        (atan2(-z_axis.y, z_axis.z), atan2(-y_axis.x, x_axis.x))
    } else {
        (atan2(y_axis.z, y_axis.y), 0.0)
    };
    [x, atan2(z_axis.x, cos_y), z].map(|angle| round_off(angle.to_degrees()))
}

fn same_axes(a: &Matrix, b: &Matrix, tolerance: f64) -> bool {
    let [a, b] = [*a, *b].map(DMat4::from);
    (0..3).all(|axis| a.col(axis).distance(b.col(axis)) <= tolerance * b.col(axis).length())
}

fn same_position(a: &Matrix, b: &Matrix, tolerance: f64) -> bool {
    let [a, b] = [a, b].map(Matrix::translation);
    a.distance(b) <= tolerance * b.length().max(1.0)
}
