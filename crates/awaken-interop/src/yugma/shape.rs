//! Which primitive an object is, and which object a built-in mesh is.

use awaken_assets::core::{Error, Result, codes};
use awaken_assets::primitives::Primitive;

use super::{Geometry, Object, ObjectKind};

impl Object {
    /// Its shape, with three.js's default for each absent measure; `None` for a model or an unknown type.
    pub fn primitive(&self) -> Option<Primitive> {
        let geometry = &self.geometry;
        let length = |value: Option<f64>| value.unwrap_or(1.0);
        let count = |value: Option<f64>, default| value.map_or(default, |value| value as u32);
        let width = length(geometry.width);
        let radius = length(geometry.radius);
        let height = length(geometry.cylinder_height);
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
        let message = format!("the shape has {largest} segments or more, past the limit of any mesh");
        return Err(Error::new(codes::LIMIT, message).with_remedy("give it fewer"));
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
    let mut geometry = Geometry::default();
    let kind = match shape {
        Primitive::Box { width, height, depth } => {
            geometry.width = Some(width);
            geometry.height = Some(height);
            geometry.depth = Some(depth);
            ObjectKind::Box
        }
        Primitive::Plane { width, height } => {
            geometry.width = Some(width);
            geometry.height = Some(height);
            ObjectKind::Plane
        }
        Primitive::Sphere { radius, width_segments, height_segments } => {
            geometry.radius = Some(radius);
            geometry.width_segments = Some(width_segments.into());
            geometry.height_segments = Some(height_segments.into());
            ObjectKind::Sphere
        }
        Primitive::Cylinder { radius_top: 0.0, radius_bottom, height } => {
            geometry.radius = Some(radius_bottom);
            geometry.cylinder_height = Some(height);
            ObjectKind::Cone
        }
        Primitive::Cylinder { radius_top, radius_bottom, height } => {
            geometry.radius_top = Some(radius_top);
            geometry.radius_bottom = Some(radius_bottom);
            geometry.cylinder_height = Some(height);
            ObjectKind::Cylinder
        }
        Primitive::Capsule { radius, height } => {
            geometry.radius = Some(radius);
            geometry.cylinder_height = Some(height);
            ObjectKind::Capsule
        }
        _ => return None,
    };
    Some((kind, geometry))
}
