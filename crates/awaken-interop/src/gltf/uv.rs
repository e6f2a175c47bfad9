//! Texture transforms. An Awaken material has none, so one is baked into a mesh's UVs, and undone on the way out.

use glam::{DAffine2, DVec2};

use super::schema::{TextureTransform, TextureUse};

/// A change of UVs, held as bits so that it can be part of the key of a shared mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct UvMap([u64; 6]);

impl UvMap {
    pub(super) fn of(transform: &TextureTransform) -> UvMap {
        // V points down, so glTF's counter-clockwise turn is a negative angle.
        DAffine2::from_scale_angle_translation(transform.scale.into(), -transform.rotation, transform.offset.into())
            .into()
    }

    /// The map that undoes it; `None` when it flattens the UVs.
    pub(super) fn inverse(self) -> Option<UvMap> {
        Some(self.affine().inverse()).filter(DAffine2::is_finite).map(UvMap::from)
    }

    pub(super) fn apply(self, uv: [f32; 2]) -> [f32; 2] {
        let moved = self.affine().transform_point2(DVec2::from(uv.map(f64::from)));
        moved.as_vec2().to_array().map(|value| if value.is_finite() { value } else { 0.0 })
    }

    fn affine(self) -> DAffine2 {
        DAffine2::from_cols_array(&self.0.map(f64::from_bits))
    }
}

impl From<DAffine2> for UvMap {
    fn from(affine: DAffine2) -> UvMap {
        // Adding zero makes -0 and 0 one key.
        UvMap(affine.to_cols_array().map(|value| (value + 0.0).to_bits()))
    }
}

impl Default for UvMap {
    fn default() -> UvMap {
        DAffine2::IDENTITY.into()
    }
}

/// Which UV set a texture reads, and how it is moved first.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct UvSource {
    pub set: u32,
    pub map: UvMap,
}

impl TextureUse {
    pub(super) fn transform(&self) -> Option<&TextureTransform> {
        self.extensions.as_ref()?.transform.as_ref()
    }

    pub(super) fn uv_source(&self) -> UvSource {
        let set = self.transform().and_then(|transform| transform.tex_coord).unwrap_or(self.tex_coord);
        UvSource { set, map: self.transform().map(UvMap::of).unwrap_or_default() }
    }
}
