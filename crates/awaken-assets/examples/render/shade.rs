//! The colour of a point of a surface: diffuse light, without shadows or highlights.

#![expect(clippy::disallowed_methods, reason = "the last bit of a float does not matter here")]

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

/// The directions in the world of a texture's right and up, on one triangle.
pub(crate) struct Tangents {
    right: Vec3,
    up: Vec3,
}

impl Tangents {
    pub(crate) fn of([a, b, c]: [&Vertex; 3]) -> Tangents {
        let edge = |to: &Vertex| (to.position - a.position, to.uv[0] - a.uv[0], to.uv[1] - a.uv[1]);
        let ((first, u1, v1), (second, u2, v2)) = (edge(b), edge(c));
        let sign = (u1 * v2 - u2 * v1).signum();
        // `v` counts downwards.
        Tangents { right: (first * v2 - second * v1) * sign, up: (first * u2 - second * u1) * sign }
    }

    /// A unit `normal`, turned as a pixel of a normal map says.
    fn bend(&self, normal: Vec3, pixel: [u8; 4]) -> Vec3 {
        let [x, y, z, _] = pixel.map(|channel| f64::from(channel) / 127.5 - 1.0);
        let [right, up] = [self.right, self.up].map(|along| (along - normal * along.dot(normal)).normalize());
        (right * x + up * y + normal * z).normalize()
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
    pub(crate) normal_map: Option<&'a TextureData>,
    pub(crate) occlusion: Option<&'a TextureData>,
    pub(crate) emissive_map: Option<&'a TextureData>,
    pub(crate) lamps: &'a [Lamp],
}

impl Surface<'_> {
    /// The linear colour of a point, and how much of what is behind it that covers.
    pub(crate) fn shade(&self, point: &Vertex, tangents: &Tangents) -> (Vec3, f64) {
        let material = self.material;
        let albedo = color_at(self.albedo, point.uv);
        let alpha = material.color.a * albedo.a * point.alpha;
        let cover = match material.alpha_mode {
            AlphaMode::Blend => alpha,
            AlphaMode::Mask if alpha < material.alpha_cutoff => 0.0,
            _ => 1.0,
        };
        let mut normal = point.normal.normalize();
        if let Some(pixel) = texel(self.normal_map, point.uv) {
            normal = tangents.bend(normal, pixel);
        }
        let ambient = AMBIENT * texel(self.occlusion, point.uv).map_or(1.0, |[red, ..]| f64::from(red) / 255.0);
        let received: Vec3 = self.lamps.iter().map(|lamp| lamp.illuminance(point.position, normal)).sum();
        let diffuse = rgb(material.color) * rgb(albedo) * point.rgb * (received / PI + Vec3::splat(ambient));
        (diffuse + rgb(material.emissive) * rgb(color_at(self.emissive_map, point.uv)), cover)
    }
}

/// White without a texture.
fn color_at(texture: Option<&TextureData>, uv: [f64; 2]) -> Color {
    texel(texture, uv).map_or(Color::WHITE, Color::from_srgb8)
}

/// The nearest pixel of a texture that repeats.
fn texel(texture: Option<&TextureData>, [u, v]: [f64; 2]) -> Option<[u8; 4]> {
    let texture = texture?;
    let along =
        |share: f64, side: u32| ((share * f64::from(side)).floor() as i64).rem_euclid(side.max(1).into()) as usize;
    let index = along(v, texture.height) * texture.width as usize + along(u, texture.width);
    texture.pixels.as_chunks::<4>().0.get(index).copied()
}

fn rgb(color: Color) -> Vec3 {
    Vec3::new(color.r, color.g, color.b)
}
