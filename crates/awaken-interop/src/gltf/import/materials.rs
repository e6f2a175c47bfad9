//! Materials.

use std::collections::BTreeMap;

use awaken_assets::Table;
use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::core::{Color, Diagnostic, Field, Json, Result};
use awaken_assets::records::{AlphaMode, Material};
use glam::DVec3;
use gltf::json::texture::{CLAMP_TO_EDGE, MIRRORED_REPEAT, VALID_MAG_FILTERS, VALID_MIN_FILTERS};

use super::Importer;
use super::mapping::{Fate, Fates};
use crate::codes::NOT_CONVERTED;
use crate::converter::ids::{by_content, readable};
use crate::gltf::default_materials::{awaken_default, gltf_default};
use crate::gltf::preserved::{
    EMISSIVE_MAP, METAL_ROUGH, PreservedAsset, PreservedMaterial, PreservedTexture, SLOTS, foreign_extras,
    is_material_field, preserve,
};
use crate::gltf::schema::{self, Sampler, TextureTransform, TextureUse};
use crate::gltf::uv::UvMap;

/// The extensions whose numbers mean the same without their textures, the mesh's tangents or the rest of the file.
const PRESERVED_EXTENSIONS: [&str; 9] =
    ["clearcoat", "dispersion", "ior", "iridescence", "sheen", "specular", "transmission", "unlit", "volume"];

impl Importer<'_> {
    /// The id of the material of a primitive that names none.
    pub(super) fn default_material(&mut self) -> Result<String> {
        if let Some(id) = &self.default_material_id {
            return Ok(id.clone());
        }
        let (id, record) = gltf_default()?;
        let id = self.store(Table::Materials, "", &id, record)?;
        Ok(self.default_material_id.insert(id).clone())
    }

    /// The id of one of the file's materials. Empty for one that stands for none.
    pub(super) fn material(&mut self, index: usize, fates: Fates) -> Result<String> {
        if let Some(id) = self.material_ids.get(&(index, fates)) {
            return Ok(id.clone());
        }
        let source = self.document.materials.get(index)?;
        let whole = plain(source);
        let mut record = as_drawn(whole.clone(), fates).to_json()?;
        let mut preserved = PreservedMaterial {
            extensions: preserved_extensions(source),
            extras: foreign_extras(source.extras.as_ref()),
            metalness: (fates[METAL_ROUGH] == Fate::Undrawn).then_some(whole.metalness),
            emissive: (fates[EMISSIVE_MAP] == Fate::Undrawn).then_some(whole.emissive),
            origin: omitting_defaults(),
            ..Default::default()
        };
        for (slot, used) in source.textures().into_iter().enumerate() {
            let Some(used) = used else { continue };
            self.note_fate(index, slot, fates[slot]);
            let mut rest = self.preserved_texture(used)?;
            match fates[slot] {
                Fate::Drawn => record.set(SLOTS[slot], self.texture(used.index, slot)?),
                Fate::Undrawn => rest.undrawn = Some(self.texture(used.index, slot)?),
                Fate::LeftOut => continue,
            }
            if rest != PreservedTexture::default() {
                preserved.textures.insert(SLOTS[slot].to_owned(), rest);
            }
        }
        preserve(&mut record, &preserved)?;
        let PreservedAsset { id, unknown, stand_in, .. } = PreservedAsset::in_extras(source.extras.as_ref());
        for (key, value) in unknown {
            if !is_material_field(&key) {
                record.set(&key, value);
            }
        }
        if stand_in && record == (Material { name: source.name.clone(), ..awaken_default() }).to_json()? {
            self.material_ids.insert((index, fates), String::new());
            return Ok(String::new());
        }

        let derived = by_content(&readable(&source.name, "material"), &[record.to_string().as_bytes()]);
        let id = self.store(Table::Materials, &id, &derived, record)?;
        self.material_ids.insert((index, fates), id.clone());
        Ok(id)
    }

    fn preserved_texture(&self, used: &TextureUse) -> Result<PreservedTexture> {
        let sampler = self.document.textures.get(used.index)?.sampler.map(|index| self.document.samplers.get(index));
        let sampler = sampler.transpose()?.map(|sampler| {
            let among = |value: Option<u32>, allowed: &[u32]| value.filter(|value| allowed.contains(value));
            Sampler {
                mag_filter: among(sampler.mag_filter, VALID_MAG_FILTERS),
                min_filter: among(sampler.min_filter, VALID_MIN_FILTERS),
                wrap_s: among(sampler.wrap_s, &[CLAMP_TO_EDGE, MIRRORED_REPEAT]),
                wrap_t: among(sampler.wrap_t, &[CLAMP_TO_EDGE, MIRRORED_REPEAT]),
                origin: omitting_defaults(),
            }
        });
        let transform = used.transform().filter(|transform| UvMap::of(transform) != UvMap::default());
        Ok(PreservedTexture {
            sampler: sampler.filter(|sampler| *sampler != Sampler::default()),
            transform: transform.map(|old| TextureTransform { tex_coord: None, origin: omitting_defaults(), ..*old }),
            scale: used.scale.filter(|&scale| scale != 1.0),
            strength: used.strength.filter(|&strength| strength != 1.0),
            ..Default::default()
        })
    }

    fn note_fate(&mut self, index: usize, slot: usize, fate: Fate) {
        let what = match fate {
            Fate::Drawn => return,
            Fate::Undrawn => "is kept only for an export: it needs another transform",
            Fate::LeftOut => "is left out: it needs other UVs",
        };
        let message = format!("the {} texture {what} than its mesh has", SLOTS[slot]);
        let warning =
            Diagnostic::warning(NOT_CONVERTED, message).with_remedy("bake the material's textures to one UV set");
        self.sink.notes.push_once(warning.at(self.document.materials.pointer(index)));
    }

    /// Warns if a mesh whose U or V `wraps` has a texture that does not repeat that way.
    pub(super) fn note_wrapping(&mut self, index: usize, fates: Fates, wraps: [bool; 2]) -> Result<()> {
        for (used, fate) in self.document.materials.get(index)?.textures().into_iter().zip(fates) {
            let Some(used) = used.filter(|_| fate == Fate::Drawn) else { continue };
            let Some(sampler) = self.preserved_texture(used)?.sampler else { continue };
            if wraps[0] && sampler.wrap_s.is_some() || wraps[1] && sampler.wrap_t.is_some() {
                let message =
                    "UVs go past the edge of a texture that is clamped or mirrored, which only an export keeps";
                self.sink.notes.not_converted(self.document.materials.pointer(index), message);
            }
        }
        Ok(())
    }
}

/// The material without its textures.
fn plain(source: &schema::Material) -> Material {
    let stated = source.pbr.as_ref().filter(|pbr| **pbr != Default::default());
    let (color, roughness, mut metalness) = match (stated, source.glossy()) {
        (None, Some(glossy)) => from_glossy(glossy),
        (Some(pbr), _) => (pbr.base_color_factor, pbr.roughness_factor, pbr.metallic_factor),
        (None, None) => (Color::WHITE, 1.0, 1.0),
    };
    let strength =
        source.extensions.as_ref().and_then(|all| all.glow.as_ref()).map_or(1.0, |glow| glow.emissive_strength);
    // An unlit material has no use for its metalness, so tools leave it at glTF's default of 1.
    let is_unlit = source.is_unlit() && !PreservedAsset::is_in(source.extras.as_ref());
    if is_unlit && metalness == 1.0 {
        metalness = 0.0;
    }
    let [r, g, b] = source.emissive_factor.map(|part| part * strength);
    Material {
        name: source.name.clone(),
        color,
        roughness,
        metalness,
        emissive: Color::new(r, g, b, 1.0),
        alpha_mode: AlphaMode::from(source.alpha_mode.to_lowercase().as_str()),
        alpha_cutoff: source.alpha_cutoff,
        double_sided: source.double_sided,
        ..Default::default()
    }
}

/// Without the factors that only scale a texture that is not drawn. Alone they would make all of it metal, or glow.
fn as_drawn(mut material: Material, fates: Fates) -> Material {
    if fates[METAL_ROUGH] != Fate::Drawn {
        material.metalness = 0.0;
    }
    if fates[EMISSIVE_MAP] != Fate::Drawn {
        material.emissive = Color::BLACK;
    }
    material
}

/// The colour, roughness and metalness nearest to a specular-glossiness material.
fn from_glossy(glossy: &schema::SpecularGlossiness) -> (Color, f64, f64) {
    /// What a surface that is no metal reflects.
    const DIELECTRIC: f64 = 0.04;
    let Color { r, g, b, a } = glossy.diffuse_factor;
    // A texture of glossiness scales the factor, by a half as far as we can tell.
    let gloss_share = if glossy.specular_glossiness_texture.is_some() { 0.5 } else { 1.0 };
    let roughness = 1.0 - glossy.glossiness_factor * gloss_share;
    let is_textured = glossy.diffuse_texture.is_some() || glossy.specular_glossiness_texture.is_some();
    let specular = glossy.specular_factor.filter(|_| !is_textured).map_or(DVec3::ZERO, DVec3::from);
    let specular = specular.clamp(DVec3::ZERO, DVec3::ONE);
    if specular.max_element() <= DIELECTRIC {
        return (glossy.diffuse_factor, roughness, 0.0);
    }
    // Solves for the metalness m and colour c that scatter and reflect as much, by their brightest channels:
    // diffuse = c (1 - DIELECTRIC) (1 - m), and specular = DIELECTRIC (1 - m) + c m.
    let diffuse =
        DVec3::new(r, g, b).clamp(DVec3::ZERO, DVec3::ONE) * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let linear = diffuse.max_element() + specular.max_element() - 2.0 * DIELECTRIC;
    let root = (linear * linear + 4.0 * DIELECTRIC * (specular.max_element() - DIELECTRIC)).sqrt();
    let metalness = (((root - linear) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0) * 1e6).round() / 1e6;
    let color = (diffuse + specular - DIELECTRIC * (1.0 - metalness)).clamp(DVec3::ZERO, DVec3::ONE);
    (Color::new(color.x, color.y, color.z, a), roughness, metalness)
}

fn preserved_extensions(source: &schema::Material) -> BTreeMap<String, Json> {
    let mut preserved = BTreeMap::new();
    let Some(all) = source.extensions.as_ref().and_then(|all| all.origin.json()) else { return preserved };
    for (name, extension) in all.members() {
        if name.strip_prefix("KHR_materials_").is_some_and(|name| PRESERVED_EXTENSIONS.contains(&name)) {
            let numbers = extension.members().filter(|(key, _)| !key.ends_with("Texture"));
            let numbers = Json::object(numbers.map(|(key, value)| (key, value.to_json().compacted())));
            preserved.insert(name.into_owned(), numbers);
        }
    }
    preserved
}
