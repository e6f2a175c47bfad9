//! The values of built-in components that have the right type, and still cannot be right.

use crate::components::{Camera, Light, Transform};
use crate::{Component, Diagnostic, Field, JsonRef, Quat, codes};

/// A rotation that is typed with one or two digits, such as 0.7 for 0.7071, is this near to length 1.
const UNIT_TOLERANCE: f64 = 0.02;

/// The problems of one component, with pointers that start with its name. A value of a wrong type is not judged.
pub(super) fn check(name: &str, component: JsonRef<'_>) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    match name {
        Transform::NAME => check_rotation(component, &mut problems),
        Camera::NAME => check_camera(component, &mut problems),
        Light::NAME => check_light(component, &mut problems),
        _ => {}
    }
    problems
}

/// Reads only the rotation, since nearly every entity has a Transform.
fn check_rotation(transform: JsonRef<'_>, problems: &mut Vec<Diagnostic>) {
    let Some(Ok(Quat { x, y, z, w })) = transform.get("rotation").map(Quat::read) else { return };
    let length = (x * x + y * y + z * z + w * w).sqrt();
    if (length - 1.0).abs() > UNIT_TOLERANCE {
        let message = format!("a rotation is a quaternion of length 1, and this one has length {length:.3}");
        let remedy = "to turn by an angle about y, set y to the sine of half the angle and w to its cosine";
        problems.push(Diagnostic::error(codes::BAD_VALUE, message).with_remedy(remedy).at("/Transform/rotation"));
    }
}

fn check_camera(camera: JsonRef<'_>, problems: &mut Vec<Diagnostic>) {
    let Ok(Camera { near, far, fov_deg, ortho_height, .. }) = Camera::read(camera) else { return };
    if near >= far {
        let message = format!("near is {near} and far is {far}, so nothing is drawn");
        let problem = Diagnostic::error(codes::BAD_VALUE, message).with_remedy("make near the smaller");
        problems.push(problem.at("/Camera/near"));
    }
    if ortho_height.is_none() && (fov_deg <= 0.0 || fov_deg >= 180.0) {
        let message = format!("the field of view is {fov_deg} degrees, so nothing is drawn");
        let problem = Diagnostic::error(codes::BAD_VALUE, message).with_remedy("give one between 0 and 180");
        problems.push(problem.at("/Camera/fovDeg"));
    }
}

/// Some artists darken a corner this way, so it is only a warning.
fn check_light(light: JsonRef<'_>, problems: &mut Vec<Diagnostic>) {
    let Ok(Light { intensity, .. }) = Light::read(light) else { return };
    if intensity < 0.0 {
        let message = format!("the intensity is {intensity}, which takes light away");
        let problem = Diagnostic::warning(codes::BAD_VALUE, message).with_remedy("give one of 0 or more");
        problems.push(problem.at("/Light/intensity"));
    }
}
