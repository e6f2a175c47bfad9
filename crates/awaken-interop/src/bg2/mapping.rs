//! How bg2's lights, cameras and texture coordinates correspond to Awaken's, both ways.
//!
//! Invariant: going back changes only those fields of a component that differ from what it was converted to.

use awaken_assets::core::Result;
use awaken_assets::core::components::{self as awaken, LightKind};

use super::{Camera, Light, LightType, Projection, SceneData, Serializable, Surface};

/// bg2 1.4's range of a light; -1 for none.
const RANGE: &str = "cutoffDistance";
/// The share of a spot's cone that is fully lit, where its exponent gives no inner angle.
const LIT_SHARE: f64 = 0.98;
/// Stands in for a 0, which the protocol would read back as the default.
const ALMOST_ZERO: f64 = 1e-6;
/// bg2 gives an orthographic view's width and Awaken its height, and neither knows the window.
const ASSUMED_ASPECT: f64 = 16.0 / 9.0;

pub(super) fn restored<C: Serializable + Default>(data: &SceneData) -> Result<C> {
    let mut component = C::default();
    component.deserialize(data)?;
    Ok(component)
}

pub(super) fn read_light(data: &SceneData) -> Result<awaken::Light> {
    let light: Light = restored(data)?;
    let has_inner_angle = light.spot_exponent < light.spot_cutoff;
    Ok(awaken::Light {
        kind: match light.light_type {
            LightType::Directional => LightKind::Directional,
            LightType::Spot => LightKind::Spot,
            LightType::Point => LightKind::Point,
        },
        color: light.diffuse,
        intensity: light.intensity,
        range: data.find(RANGE).filter(|range| *range > 0.0),
        inner_deg: if has_inner_angle { light.spot_exponent } else { LIT_SHARE * light.spot_cutoff },
        outer_deg: light.spot_cutoff,
        cast_shadows: light.cast_shadows,
        ..Default::default()
    })
}

pub(super) fn write_light(wanted: &awaken::Light, data: &mut SceneData) -> Result<()> {
    let old = read_light(data).ok();
    if old.as_ref() == Some(wanted) {
        return Ok(());
    }
    let storable = |value| if value == 0.0 { ALMOST_ZERO } else { value };
    let mut light: Light = restored(data).unwrap_or_default();
    light.light_type = match wanted.kind {
        LightKind::Spot => LightType::Spot,
        LightKind::Point => LightType::Point,
        _ => LightType::Directional,
    };
    light.diffuse = wanted.color;
    light.intensity = storable(wanted.intensity);
    light.cast_shadows = wanted.cast_shadows;
    if old.is_none_or(|old| (old.inner_deg, old.outer_deg) != (wanted.inner_deg, wanted.outer_deg)) {
        light.spot_exponent = storable(wanted.inner_deg);
        light.spot_cutoff = storable(wanted.outer_deg);
    }
    light.shadow_bias = data.find("shadowBias").unwrap_or(light.shadow_bias);
    light.serialize(data)?;
    data.set(RANGE, &wanted.range.unwrap_or(-1.0))?;
    // bg2 1.4 reads these with no default.
    for (key, value) in [("constantAtt", 1.0), ("linearAtt", 0.5), ("expAtt", 0.1)] {
        data.set(key, &data.find(key).unwrap_or(value))?;
    }
    Ok(())
}

pub(super) fn read_camera(data: &SceneData) -> Result<awaken::Camera> {
    let Camera { projection, near, far, .. } = restored(data)?;
    let mut camera = awaken::Camera { near, far, ..Default::default() };
    camera.fov_deg = projection.vertical_fov().unwrap_or(camera.fov_deg);
    if let Projection::Orthographic { view_width } = projection {
        camera.ortho_height = Some(view_width / ASSUMED_ASPECT);
    }
    Ok(camera)
}

pub(super) fn write_camera(wanted: &awaken::Camera, data: &mut SceneData) -> Result<()> {
    let old = read_camera(data).ok();
    if old.as_ref() == Some(wanted) {
        return Ok(());
    }
    let mut camera = Camera { near: wanted.near, far: wanted.far, ..restored(data).unwrap_or_default() };
    if old.is_none_or(|old| (old.fov_deg, old.ortho_height) != (wanted.fov_deg, wanted.ortho_height)) {
        camera.projection = match wanted.ortho_height {
            Some(height) => Projection::Orthographic { view_width: height * ASSUMED_ASPECT },
            None => Projection::Perspective { fov: wanted.fov_deg },
        };
    }
    camera.serialize(data)
}

/// A material's tiling, which Awaken's materials lack, and which therefore goes into a mesh's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    scale: [f64; 2],
    offset: [f64; 2],
}

impl Tiling {
    /// A scale of 0 could not be undone, so it counts as 1.
    pub(super) fn of(surface: &Surface) -> Tiling {
        let scale = surface.uv_scale.map(|scale| if scale == 0.0 { 1.0 } else { scale });
        Tiling { scale, offset: surface.uv_offset }
    }

    /// bg2 counts v from the bottom, and Awaken from the top.
    pub(super) fn apply(self, uv: [f32; 2]) -> [f32; 2] {
        let [u, v] = [0, 1].map(|axis| f64::from(uv[axis]) * self.scale[axis] + self.offset[axis]);
        [u as f32, (1.0 - v) as f32]
    }

    pub(super) fn undo(self, [u, v]: [f32; 2]) -> [f32; 2] {
        let tiled = [f64::from(u), 1.0 - f64::from(v)];
        [0, 1].map(|axis| ((tiled[axis] - self.offset[axis]) / self.scale[axis]) as f32)
    }
}
