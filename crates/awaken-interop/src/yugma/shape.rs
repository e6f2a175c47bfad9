//! Which primitive an object is, and which object a built-in mesh is.

use awaken_assets::core::{Error, Result, codes};

use super::{Geometry, Object, ObjectKind};
use crate::primitives::Primitive;

impl Object {
    /// Its shape, with three.js's default for each absent measure; `None` for a model or an unknown type.
    pub fn primitive(&self) -> Option<Primitive> {
        let geometry = &self.geometry;
        let length = |value: Option<f64>| value.unwrap_or(1.0);
        let count = |value: Option<f64>, default| value.map_or(default, |value| value as u32);
        let (width, radius, height) =
            (length(geometry.width), length(geometry.radius), length(geometry.cylinder_height));
        let detail = count(geometry.detail, 0);
        Some(match self.kind {
            ObjectKind::Box => Primitive::Box { width, height: length(geometry.height), depth: length(geometry.depth) },
            ObjectKind::Sphere => Primitive::Sphere {
                radius,
                width_segments: count(geometry.width_segments, 32),
                height_segments: count(geometry.height_segments, 16),
            },
            ObjectKind::Cylinder => Primitive::Cylinder {
                radius_top: length(geometry.radius_top),
                radius_bottom: length(geometry.radius_bottom),
                height,
            },
            ObjectKind::Cone => Primitive::Cylinder { radius_top: 0.0, radius_bottom: radius, height },
            ObjectKind::Torus => Primitive::Torus {
                radius: length(geometry.torus_radius),
                tube: geometry.tube.unwrap_or(0.4),
                segments: count(geometry.torus_segments, 48),
            },
            ObjectKind::Plane => Primitive::Plane { width, height: length(geometry.height) },
            ObjectKind::Capsule => Primitive::Capsule { radius, height },
            ObjectKind::Tetrahedron => Primitive::Tetrahedron { radius, detail },
            ObjectKind::Dodecahedron => Primitive::Dodecahedron { radius, detail },
            ObjectKind::CustomGltf | ObjectKind::Other(_) => return None,
        })
    }
}

/// Refuses a count that [`Object::primitive`] had to cut down, since no true size could be told of the shape.
pub(super) fn check_counts(shape: &Primitive) -> Result<()> {
    let largest = match *shape {
        Primitive::Sphere { width_segments, height_segments, .. } => width_segments.max(height_segments),
        Primitive::Torus { segments, .. } => segments,
        Primitive::Tetrahedron { detail, .. } | Primitive::Dodecahedron { detail, .. } => detail,
        _ => 0,
    };
    if largest == u32::MAX {
        let message = format!("the shape has {largest} segments or more, past the limit of any mesh; give it fewer");
        return Err(Error::new(codes::LIMIT, message));
    }
    Ok(())
}

/// A name that differs between any two shapes, such as `Box 1 2 0.5`.
pub(super) fn name(shape: &Primitive) -> String {
    let text = format!("{shape:?}");
    let words = text.split([' ', ',', '{', '}']).filter(|word| !word.is_empty() && !word.ends_with(':'));
    words.map(|word| word.strip_suffix(".0").unwrap_or(word)).collect::<Vec<_>>().join(" ")
}

/// The type and measures of a shape that Awaken has built in.
pub(super) fn of(shape: Primitive) -> Option<(ObjectKind, Geometry)> {
    let mut it = Geometry::default();
    let kind = match shape {
        Primitive::Box { width, height, depth } => {
            (it.width, it.height, it.depth) = (Some(width), Some(height), Some(depth));
            ObjectKind::Box
        }
        Primitive::Plane { width, height } => {
            (it.width, it.height) = (Some(width), Some(height));
            ObjectKind::Plane
        }
        Primitive::Sphere { radius, width_segments, height_segments } => {
            it.radius = Some(radius);
            (it.width_segments, it.height_segments) = (Some(width_segments.into()), Some(height_segments.into()));
            ObjectKind::Sphere
        }
        Primitive::Cylinder { radius_top: 0.0, radius_bottom, height } => {
            (it.radius, it.cylinder_height) = (Some(radius_bottom), Some(height));
            ObjectKind::Cone
        }
        Primitive::Cylinder { radius_top, radius_bottom, height } => {
            (it.radius_top, it.radius_bottom, it.cylinder_height) =
                (Some(radius_top), Some(radius_bottom), Some(height));
            ObjectKind::Cylinder
        }
        Primitive::Capsule { radius, height } => {
            (it.radius, it.cylinder_height) = (Some(radius), Some(height));
            ObjectKind::Capsule
        }
        _ => return None,
    };
    Some((kind, it))
}
