//! Which UVs a primitive gets, and which of its material's textures can be drawn with them.
//!
//! Invariant: a mesh has one UV set, so a texture that needs other UVs is never drawn with these.

use awaken_assets::core::Result;
use gltf::json::mesh::{Primitive, Semantic};

use super::Importer;
use super::geometry::attribute;
use crate::gltf::preserved::SLOTS;
use crate::gltf::schema::{Material, TextureUse};
use crate::gltf::uv::UvSource;

/// What becomes of a material's texture on one primitive.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Fate {
    #[default]
    Drawn,
    /// It reads the mesh's UV set with another transform, which an export can give it again.
    Undrawn,
    /// It reads UVs that the mesh does not have.
    LeftOut,
}

/// By [`SLOTS`].
pub(super) type Fates = [Fate; SLOTS.len()];

impl Importer<'_> {
    /// The UVs of the first texture whose set the primitive has, and what that means for each texture.
    pub(super) fn mapping(&self, primitive: &Primitive, material: Option<&Material>) -> Result<(UvSource, Fates)> {
        let mut fates = Fates::default();
        let wanted = material.map(Material::textures).unwrap_or_default().map(|used| used.map(TextureUse::uv_source));
        let accessor = |source: &UvSource| attribute(primitive, Semantic::TexCoords(source.set));
        let chosen = wanted.iter().flatten().copied().find(|source| accessor(source).is_some()).unwrap_or_default();
        // Without UVs there are no wrong ones.
        let Some(own) = accessor(&chosen) else { return Ok((chosen, fates)) };
        for (fate, source) in fates.iter_mut().zip(wanted) {
            let Some(source) = source else { continue };
            let has_same_set = match accessor(&source) {
                Some(other) => other == own || self.are_equal_uvs(own, other)?,
                None => false,
            };
            *fate = match has_same_set {
                true if source.map == chosen.map => Fate::Drawn,
                true if chosen.map.inverse().is_some() => Fate::Undrawn,
                _ => Fate::LeftOut,
            };
        }
        Ok((chosen, fates))
    }

    /// Some tools write one set twice.
    fn are_equal_uvs(&self, a: usize, b: usize) -> Result<bool> {
        Ok(self.accessors.floats::<2>(a)? == self.accessors.floats::<2>(b)?)
    }
}
