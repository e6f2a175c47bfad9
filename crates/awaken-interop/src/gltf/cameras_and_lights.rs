//! Cameras and lights, both ways.

use std::f64::consts::FRAC_PI_2;

use awaken_assets::core::Color;
use awaken_assets::core::components::{Camera, Light, LightKind};
use awaken_assets::core::internal::float;
use awaken_assets::core::internal::omitting_defaults;

use super::preserved::GltfNode;
use super::schema::{self};

/// The fields of a Camera that its glTF camera holds.
pub(super) fn camera_fields(camera: &Camera) -> &'static [&'static str] {
    match camera.ortho_height {
        Some(_) => &["near", "far", "orthoHeight"],
        None => &["near", "far", "orthoHeight", "fovDeg"],
    }
}

/// The fields of a Light that its glTF light holds.
pub(super) fn light_fields(light: &schema::Light) -> &'static [&'static str] {
    match light.kind {
        LightKind::Directional => &["type", "color", "intensity"],
        LightKind::Spot => &["type", "color", "intensity", "range", "innerDeg", "outerDeg"],
        _ => &["type", "color", "intensity", "range"],
    }
}

/// A camera without a far plane gets one this many metres away, or this many times as far as its near plane. The
/// precision of depth hangs on the near plane, so a distant far one costs little.
const ENDLESS_REACH: f64 = 1e6;
/// The least that glTF takes for what must be above zero.
const MIN_POSITIVE: f64 = 1e-4;

/// Rounded, so that 30 degrees comes back from radians as 30.
fn degrees(radians: f64) -> f64 {
    (radians.clamp(-7.0, 7.0).to_degrees() * 1e10).round() / 1e10
}

pub(super) fn read_camera(source: &schema::Camera, camera: &mut Camera, preserved: &mut GltfNode) {
    match (&source.perspective, &source.orthographic) {
        (Some(view), other) if other.is_none() || source.kind != "orthographic" => {
            camera.fov_deg = degrees(view.yfov);
            camera.near = view.znear;
            camera.far = view.zfar.unwrap_or((view.znear.max(1.0) * ENDLESS_REACH).min(f64::MAX));
            camera.ortho_height = None;
            preserved.aspect_ratio = view.aspect_ratio;
            preserved.endless = view.zfar.is_none();
            preserved.endless_far = preserved.endless.then_some(camera.far);
        }
        (_, Some(view)) => {
            camera.ortho_height = Some(2.0 * view.ymag.abs());
            camera.near = view.znear;
            camera.far = view.zfar;
            let ratio = (view.xmag / view.ymag).abs();
            preserved.aspect_ratio = if ratio.is_finite() && ratio != 1.0 { Some(ratio) } else { None };
        }
        _ => {}
    }
}

/// The nearest camera that glTF allows.
pub(super) fn write_camera(camera: &Camera, preserved: &GltfNode) -> schema::Camera {
    let aspect_ratio = preserved.aspect_ratio.filter(|&ratio| ratio > 0.0);
    let min_near = if camera.ortho_height.is_some() { 0.0 } else { MIN_POSITIVE };
    let znear = if camera.near > 0.0 { camera.near } else { min_near };
    let zfar = if camera.far > znear { camera.far } else { 2.0 * znear + MIN_POSITIVE };
    if let Some(height) = camera.ortho_height {
        let ymag = (height.abs() / 2.0).max(MIN_POSITIVE);
        let view =
            schema::Orthographic { xmag: ymag * aspect_ratio.unwrap_or(1.0), ymag, znear, zfar, ..Default::default() };
        return schema::Camera { kind: "orthographic".into(), orthographic: Some(view), ..Default::default() };
    }
    let is_endless = preserved.endless && camera.far == preserved.endless_far.unwrap_or(Camera::default().far);
    let zfar = if is_endless { None } else { Some(zfar) };
    let yfov = camera.fov_deg.clamp(0.01, 179.99).to_radians();
    let view = schema::Perspective { aspect_ratio, yfov, znear, zfar, ..Default::default() };
    schema::Camera { kind: "perspective".into(), perspective: Some(view), ..Default::default() }
}

pub(super) fn read_light(source: &schema::Light, light: &mut Light) {
    let [r, g, b] = source.color;
    light.kind = source.kind.clone();
    light.color = Color::new(r, g, b, 1.0);
    light.intensity = source.intensity;
    if source.kind != LightKind::Directional {
        // Some tools write 0 for no end.
        light.range = source.range.filter(|&range| range > 0.0);
    }
    if source.kind == LightKind::Spot {
        let spot = source.spot.clone().unwrap_or_default();
        light.inner_deg = degrees(spot.inner_cone_angle);
        light.outer_deg = degrees(spot.outer_cone_angle);
    }
}

/// The nearest light that glTF allows; `None` for a kind that it lacks.
pub(super) fn write_light(light: &Light) -> Option<schema::Light> {
    let outer_cone_angle = light.outer_deg.to_radians().clamp(2.0 * MIN_POSITIVE, FRAC_PI_2);
    let inner_cone_angle = light.inner_deg.to_radians().clamp(0.0, outer_cone_angle - MIN_POSITIVE);
    let spot = match light.kind {
        LightKind::Directional | LightKind::Point => None,
        LightKind::Spot => Some(schema::Spot { inner_cone_angle, outer_cone_angle, ..Default::default() }),
        _ => return None,
    };
    let (color, strength) = split_brightness(light.color);
    let intensity = light.intensity.max(0.0) * strength;
    let range = light.range.filter(|&range| range > 0.0 && light.kind != LightKind::Directional);
    Some(schema::Light { kind: light.kind.clone(), color, intensity, range, spot, origin: omitting_defaults() })
}

/// A colour with no part above 1, as glTF wants it, and the factor of 1 or more that gives `color` back.
pub(super) fn split_brightness(color: Color) -> ([f64; 3], f64) {
    let strength = color.r.max(color.g).max(color.b).max(1.0);
    ([color.r, color.g, color.b].map(|part| float::max(part, 0.0) / strength), strength)
}
