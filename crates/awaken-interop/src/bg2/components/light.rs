//! The light, as the protocol's own example has it.

use awaken_assets::core::{Color, Matrix, Result};

use crate::bg2::{Component, Protocol, SceneData, Serializable, Synchronous};

const INTENSITY: f64 = 1.0;
const SPOT_CUTOFF: f64 = 20.0;
const SPOT_EXPONENT: f64 = 30.0;
const WRITTEN_SHADOW_BIAS: f64 = 0.0029;

/// The kind of a [`Light`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LightType {
    /// `kTypeDirectional`.
    #[default]
    Directional,
    /// `kTypeSpot`.
    Spot,
    /// `kTypePoint`.
    Point,
}

impl LightType {
    /// The string that stands for it in a scene.
    pub fn as_str(self) -> &'static str {
        match self {
            LightType::Directional => "kTypeDirectional",
            LightType::Spot => "kTypeSpot",
            LightType::Point => "kTypePoint",
        }
    }

    pub(in crate::bg2) fn named(name: &str) -> Option<LightType> {
        [LightType::Directional, LightType::Spot, LightType::Point].into_iter().find(|known| known.as_str() == name)
    }
}

/// Shines along its node's -Z.
///
/// The protocol cannot store an intensity, cutoff or exponent of 0: each reads back as its default.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Reading leaves it as it was when the name is absent or not known.
    pub light_type: LightType,
    /// Mandatory.
    pub ambient: Color,
    /// Its colour. Mandatory.
    pub diffuse: Color,
    /// Mandatory.
    pub specular: Color,
    /// 1 by default.
    pub intensity: f64,
    /// A spot's outer angle from its axis, in degrees; 20 by default.
    pub spot_cutoff: f64,
    /// A spot's inner angle, where that is less than the cutoff; 30 by default.
    pub spot_exponent: f64,
    /// How dark its shadows are. When absent, it stays as it was.
    pub shadow_strength: f64,
    /// The projection of its shadow map. Mandatory.
    pub projection: Matrix,
    /// False when absent.
    pub cast_shadows: bool,
    /// Read only for a spot. Always written, 0 as 0.0029.
    pub shadow_bias: f64,
}

impl Default for Light {
    fn default() -> Light {
        Light {
            light_type: LightType::Directional,
            ambient: Color::new(0.2, 0.2, 0.2, 1.0),
            diffuse: Color::new(0.9, 0.9, 0.9, 1.0),
            specular: Color::WHITE,
            intensity: INTENSITY,
            spot_cutoff: SPOT_CUTOFF,
            spot_exponent: SPOT_EXPONENT,
            shadow_strength: 0.7,
            projection: Matrix(glam::DMat4::orthographic_rh_gl(-10.0, 10.0, -10.0, 10.0, 0.5, 300.0).to_cols_array()),
            cast_shadows: true,
            shadow_bias: 0.00002,
        }
    }
}

/// JavaScript's `value || fallback`.
fn or(value: f64, fallback: f64) -> f64 {
    if value == 0.0 || value.is_nan() { fallback } else { value }
}

/// JavaScript's `data[key] || fallback`.
fn read_or(data: &SceneData, key: &str, fallback: f64) -> Result<f64> {
    if data.find(key) == Some(false) || data.find(key) == Some(String::new()) {
        return Ok(fallback);
    }
    Ok(data.get(key)?.unwrap_or(fallback))
}

impl Protocol for Light {
    type Form = Synchronous;
}

impl Component for Light {
    const TYPE: &'static str = "Light";
}

impl Serializable for Light {
    fn serialize(&self, data: &mut SceneData) -> Result<()> {
        data.put("lightType", self.light_type.as_str());
        data.set("ambient", &self.ambient.to_array())?;
        data.set("diffuse", &self.diffuse.to_array())?;
        data.set("specular", &self.specular.to_array())?;
        data.set("intensity", &or(self.intensity, INTENSITY))?;
        data.set("spotCutoff", &or(self.spot_cutoff, SPOT_CUTOFF))?;
        data.set("spotExponent", &or(self.spot_exponent, SPOT_EXPONENT))?;
        data.set("shadowStrength", &self.shadow_strength)?;
        data.set("projection", &self.projection.0)?;
        data.set("castShadows", &self.cast_shadows)?;
        data.set("shadowBias", &or(self.shadow_bias, WRITTEN_SHADOW_BIAS))
    }

    fn deserialize(&mut self, data: &SceneData) -> Result<()> {
        let named = data.find::<String>("lightType").and_then(|name| LightType::named(&name));
        let is_spot = named == Some(LightType::Spot);
        *self = Light {
            light_type: named.unwrap_or(self.light_type),
            shadow_bias: if is_spot { read_or(data, "shadowBias", 0.0)? } else { self.shadow_bias },
            ambient: data.require("ambient")?,
            diffuse: data.require("diffuse")?,
            specular: data.require("specular")?,
            spot_cutoff: read_or(data, "spotCutoff", SPOT_CUTOFF)?,
            spot_exponent: read_or(data, "spotExponent", SPOT_EXPONENT)?,
            shadow_strength: data.get("shadowStrength")?.unwrap_or(self.shadow_strength),
            projection: Matrix(data.require("projection")?),
            cast_shadows: data.get("castShadows")?.unwrap_or(false),
            intensity: read_or(data, "intensity", INTENSITY)?,
        };
        Ok(())
    }
}
