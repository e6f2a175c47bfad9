//! Materials.

use std::collections::BTreeMap;

use awaken_assets::Table;
use awaken_assets::core::{Color, Field, Json, Result};
use awaken_assets::records::{AlphaMode, Material};

use super::Importer;
use crate::converter::ids::{by_content, readable};
use crate::gltf::preserved::{PreservedAsset, PreservedMaterial, PreservedTexture, SLOTS, foreign_extras, preserve};
use crate::gltf::schema::{self, Sampler, TextureTransform, TextureUse, omitting_defaults};
use crate::gltf::uv::UvMap;

/// The extensions whose numbers mean the same without their textures, the mesh's tangents or the rest of the file.
const PRESERVED_EXTENSIONS: [&str; 9] =
    ["clearcoat", "dispersion", "ior", "iridescence", "sheen", "specular", "transmission", "unlit", "volume"];

impl Importer<'_> {
    /// The id of one of the file's materials.
    pub(super) fn material(&mut self, index: usize) -> Result<String> {
        if let Some(id) = self.material_ids.get(&index) {
            return Ok(id.clone());
        }
        let source = self.document.materials.get(index)?;
        let mut record = plain(source).to_json()?;
        let mut preserved = PreservedMaterial {
            extensions: preserved_extensions(source),
            extras: foreign_extras(source.extras.as_ref()),
            origin: omitting_defaults(),
            ..Default::default()
        };
        for (slot, used) in source.textures().into_iter().enumerate() {
            let Some(used) = used else { continue };
            record.set(SLOTS[slot], self.texture(used.index, slot)?);
            let rest = self.preserved_texture(used)?;
            if rest != PreservedTexture::default() {
                preserved.textures.insert(SLOTS[slot].to_owned(), rest);
            }
        }
        self.note_other_uvs(index, source);
        preserve(&mut record, &preserved)?;
        let PreservedAsset { id, unknown, .. } = PreservedAsset::in_extras(source.extras.as_ref());
        for (key, value) in unknown {
            record.set(&key, value);
        }

        let derived = by_content(&readable(&source.name, "material"), &[record.to_string().as_bytes()]);
        let id = self.store(Table::Materials, &id, &derived, record)?;
        self.material_ids.insert(index, id.clone());
        Ok(id)
    }

    fn preserved_texture(&self, used: &TextureUse) -> Result<PreservedTexture> {
        const REPEAT: u32 = 10497;
        let sampler = self.document.textures.get(used.index)?.sampler.map(|index| self.document.samplers.get(index));
        let sampler = sampler.transpose()?.map(|sampler| {
            let [wrap_s, wrap_t] = [sampler.wrap_s, sampler.wrap_t].map(|wrap| wrap.filter(|&wrap| wrap != REPEAT));
            Sampler { wrap_s, wrap_t, origin: omitting_defaults(), ..*sampler }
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

    fn note_other_uvs(&mut self, index: usize, source: &schema::Material) {
        let mut sources = source.textures().into_iter().flatten().map(TextureUse::uv_source);
        let Some(first) = sources.next() else { return };
        if sources.any(|other| other != first) {
            let message = "a material's textures differ in UV set or transform, and Awaken gives all the first one's";
            self.sink.notes.not_converted(self.document.materials.pointer(index), message);
        }
    }
}

/// The material without its textures.
fn plain(source: &schema::Material) -> Material {
    let stated = source.pbr.as_ref().filter(|pbr| **pbr != Default::default());
    let (color, roughness, metalness) = match (stated, source.glossy()) {
        (None, Some(glossy)) => (glossy.diffuse_factor, 1.0 - glossy.glossiness_factor, 0.0),
        (Some(pbr), _) => (pbr.base_color_factor, pbr.roughness_factor, pbr.metallic_factor),
        (None, None) => (Color::WHITE, 1.0, 1.0),
    };
    let strength =
        source.extensions.as_ref().and_then(|all| all.glow.as_ref()).map_or(1.0, |glow| glow.emissive_strength);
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
