//! The values of built-in components that have the right type, and still cannot be right.

use crate::components::{Camera, Light, Transform};
use crate::{Component, Diagnostic, Field, JsonRef, Quat, codes};

/// A rotation that is typed with one or two digits, such as 0.7 for 0.7071, is this near to length 1.
const UNIT_TOLERANCE: f64 = 0.02;

/// The problems of one entity, with pointers that start at its components. A value of a wrong type is not judged.
pub(super) fn check(entity: JsonRef<'_>) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for (name, component) in entity.get("components").into_iter().flat_map(JsonRef::members) {
        match &*name {
            Transform::NAME => problems.extend(check_rotation(component)),
            Camera::NAME => problems.extend(Camera::read(component).iter().flat_map(check_camera)),
            Light::NAME => problems.extend(Light::read(component).ok().and_then(|light| check_light(&light))),
            _ => {}
        }
    }
    problems
}

fn check_rotation(transform: JsonRef<'_>) -> Option<Diagnostic> {
    let Quat { x, y, z, w, .. } = Quat::read(transform.get("rotation")?).ok()?;
    let length = (x * x + y * y + z * z + w * w).sqrt();
    if (length - 1.0).abs() <= UNIT_TOLERANCE {
        return None;
    }
    let message = format!(
        "a rotation is a quaternion of length 1, and this one has length {length:.3}; to turn by an angle about y, set \
         y to the sine of half the angle and w to its cosine"
    );
    Some(Diagnostic::error(codes::BAD_VALUE, message).at("/Transform/rotation"))
}

fn check_camera(camera: &Camera) -> Vec<Diagnostic> {
    let Camera { near, far, fov_deg, .. } = *camera;
    let mut problems = Vec::new();
    if near >= far {
        let message = format!("near is {near} and far is {far}, so nothing is drawn; make near the smaller");
        problems.push(Diagnostic::error(codes::BAD_VALUE, message).at("/Camera/near"));
    }
    if camera.ortho_height.is_none() && (fov_deg <= 0.0 || fov_deg >= 180.0) {
        let message =
            format!("the field of view is {fov_deg} degrees, so nothing is drawn; give one between 0 and 180");
        problems.push(Diagnostic::error(codes::BAD_VALUE, message).at("/Camera/fovDeg"));
    }
    problems
}

/// Some artists darken a corner this way, so it is only a warning.
fn check_light(Light { intensity, .. }: &Light) -> Option<Diagnostic> {
    let message = format!("the intensity is {intensity}, which takes light away; give one of 0 or more");
    (*intensity < 0.0).then(|| Diagnostic::warning(codes::BAD_VALUE, message).at("/Light/intensity"))
}
