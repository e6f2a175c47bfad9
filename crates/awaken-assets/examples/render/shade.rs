//! The colour of a point of a surface: diffuse light, without shadows or highlights.

use std::f64::consts::PI;

use awaken_assets::TextureData;
use awaken_assets::core::components::{Light, LightKind};
use awaken_assets::core::{Color, Matrix, Quat, Vec3};
use awaken_assets::records::{AlphaMode, Material};

const AMBIENT: f64 = 0.25;

/// A corner of a triangle in the world, or a point between corners.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vertex {
    pub(crate) position: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) uv: [f64; 2],
    pub(crate) rgb: Vec3,
    pub(crate) alpha: f64,
}

impl Vertex {
    /// The weighted sum of `parts`.
    pub(crate) fn mix(parts: &[(&Vertex, f64)]) -> Vertex {
        let mut sum = Vertex::default();
        for &(vertex, weight) in parts {
            sum.position += vertex.position * weight;
            sum.normal += vertex.normal * weight;
            sum.uv = [0, 1].map(|axis| sum.uv[axis] + vertex.uv[axis] * weight);
            sum.rgb += vertex.rgb * weight;
            sum.alpha += vertex.alpha * weight;
        }
        sum
    }
}

/// A light in its place.
pub(crate) struct Lamp {
    light: Light,
    position: Vec3,
    direction: Vec3,
}

impl Lamp {
    pub(crate) fn new(light: &Light, matrix: &Matrix) -> Lamp {
        Lamp {
            light: light.clone(),
            position: matrix.translation(),
            direction: matrix.transform_vector(-Vec3::Z).normalize(),
        }
    }

    /// For a scene that has no light.
    pub(crate) fn sun() -> Lamp {
        let rotation = Quat::from_euler_degrees(Vec3::new(-45.0, 20.0, 0.0));
        Lamp::new(&Light { intensity: 2.5, ..Default::default() }, &Matrix::compose(Vec3::ONE, rotation, Vec3::ZERO))
    }

    /// What a surface receives, in lux.
    fn illuminance(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let light = &self.light;
        let mut strength = light.intensity;
        let mut direction = self.direction;
        if light.kind != LightKind::Directional {
            let distance = position.distance(self.position);
            direction = (position - self.position).normalize();
            strength *= light.range.map_or(1.0, |range| (1.0 - (distance / range).powi(4)).max(0.0)) / distance.powi(2);
        }
        if light.kind == LightKind::Spot {
            let [inner, outer] = [light.inner_deg, light.outer_deg].map(|degrees| degrees.to_radians().cos());
            strength *= ((direction.dot(self.direction) - outer) / (inner - outer).max(1e-3)).clamp(0.0, 1.0).powi(2);
        }
        rgb(light.color) * strength * normal.dot(-direction).max(0.0)
    }
}

/// A material with its textures, under the scene's lights.
pub(crate) struct Surface<'a> {
    pub(crate) material: &'a Material,
    pub(crate) albedo: Option<&'a TextureData>,
    pub(crate) emissive_map: Option<&'a TextureData>,
    pub(crate) lamps: &'a [Lamp],
}

impl Surface<'_> {
    /// The linear colour of a point, and how much of what is behind it that covers.
    pub(crate) fn shade(&self, point: &Vertex) -> (Vec3, f64) {
        let material = self.material;
        let albedo = texel(self.albedo, point.uv);
        let alpha = material.color.a * albedo.a * point.alpha;
        let cover = match material.alpha_mode {
            AlphaMode::Blend => alpha,
            AlphaMode::Mask if alpha < material.alpha_cutoff => 0.0,
            _ => 1.0,
        };
        let normal = point.normal.normalize();
        let received: Vec3 = self.lamps.iter().map(|lamp| lamp.illuminance(point.position, normal)).sum();
        let diffuse = rgb(material.color) * rgb(albedo) * point.rgb * (received / PI + Vec3::splat(AMBIENT));
        (diffuse + rgb(material.emissive) * rgb(texel(self.emissive_map, point.uv)), cover)
    }
}

/// The nearest pixel of a texture that repeats; white without one.
fn texel(texture: Option<&TextureData>, [u, v]: [f64; 2]) -> Color {
    let Some(texture) = texture else { return Color::WHITE };
    let along =
        |share: f64, side: u32| ((share * f64::from(side)).floor() as i64).rem_euclid(side.max(1).into()) as usize;
    let index = along(v, texture.height) * texture.width as usize + along(u, texture.width);
    texture.pixels.as_chunks::<4>().0.get(index).map_or(Color::WHITE, |&pixel| Color::from_srgb8(pixel))
}

fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}
