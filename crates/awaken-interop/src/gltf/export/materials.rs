//! Materials and their textures.

use std::collections::HashMap;

use awaken_assets::core::json::Kind;
use awaken_assets::core::{Color, Field, Json, Record, Result};
use awaken_assets::records::{AlphaMode, Material};
use awaken_assets::{AssetId, Table};

use super::Exporter;
use crate::gltf::cameras_and_lights::split_brightness;
use crate::gltf::preserved::{
    IN_EXTRAS, IN_PROJECT, PreservedAsset, PreservedMaterial, PreservedTexture, SLOTS, preserved_in,
};
use crate::gltf::schema::{self, TextureUse, TextureUseExtensions, omitting_defaults};
use crate::gltf::uv::UvMap;

/// A material in the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MaterialRef {
    pub index: usize,
    /// What to do to a mesh's UVs so that the material's transform gives them back; `None` without textures.
    pub uvs: Option<UvMap>,
}

#[derive(Default)]
pub(super) struct MaterialCache {
    materials: HashMap<String, MaterialRef>,
    images: HashMap<String, Option<usize>>,
    /// By image and sampler.
    textures: HashMap<(usize, Option<usize>), usize>,
}

impl Exporter<'_> {
    /// The material of a drawing, written on first use; `None` for plain white.
    pub(super) fn material(&mut self, id: &str) -> Result<Option<MaterialRef>> {
        if let Some(&known) = self.materials.materials.get(id) {
            return Ok(Some(known));
        }
        let Some(material) = self.asset::<Material>(id)? else { return Ok(None) };
        let written = self.write_material(id, &material)?;
        self.materials.materials.insert(id.to_owned(), written);
        Ok(Some(written))
    }

    fn write_material(&mut self, id: &str, material: &Material) -> Result<MaterialRef> {
        let preserved: PreservedMaterial = preserved_in(&material.origin)
            .map_err(|error| error.at(self.source.project.pointer_to(&AssetId::new(Table::Materials, id))))?;
        let ids =
            [&material.albedo, &material.normal, &material.metal_rough, &material.occlusion, &material.emissive_map];
        let mut textures = [const { None }; SLOTS.len()];
        for ((texture, id), slot) in textures.iter_mut().zip(ids).zip(SLOTS) {
            *texture = self.texture(id, preserved.textures.get(slot).cloned().unwrap_or_default())?;
        }
        let uvs = textures.iter().flatten().next().map(|first| first.uv_source().map.inverse().unwrap_or_default());

        let (mut written, strength) = plain(material, textures);
        let mut extensions = preserved.extensions;
        if strength > 1.0 {
            let glow = schema::EmissiveStrength { emissive_strength: strength, ..Default::default() };
            extensions.insert("KHR_materials_emissive_strength".into(), glow.to_json()?);
        }
        self.writer.extensions.extend(extensions.keys().cloned());
        if !extensions.is_empty() {
            written.extensions = Some(Field::read(extensions.to_json()?.view())?);
        }
        let mut extras = preserved.extras.filter(|extras| extras.kind() == Kind::Object).unwrap_or_default();
        extras.set(IN_EXTRAS, with_unknown_fields(id, material).to_json()?);
        self.writer.materials.push(schema::Material { extras: Some(extras), ..written });
        Ok(MaterialRef { index: self.writer.materials.len() - 1, uvs })
    }

    fn texture(&mut self, id: &str, preserved: PreservedTexture) -> Result<Option<TextureUse>> {
        let Some(image) = self.image(id)? else { return Ok(None) };
        let sampler = preserved.sampler.map(|sampler| self.writer.sampler(sampler));
        let next = self.writer.textures.len();
        let index = *self.materials.textures.entry((image, sampler)).or_insert(next);
        if index == next {
            let texture =
                schema::Texture { source: Some(image), sampler, origin: omitting_defaults(), ..Default::default() };
            self.writer.textures.push(texture);
        }
        let mut used = TextureUse {
            index,
            scale: preserved.scale,
            strength: preserved.strength.map(share),
            origin: omitting_defaults(),
            ..Default::default()
        };
        // One that flattens the UVs cannot be undone, and they have it baked in.
        if let Some(transform) = preserved.transform
            && UvMap::of(&transform).inverse().is_some()
        {
            self.writer.extensions.insert("KHR_texture_transform".into());
            used.extensions = Some(TextureUseExtensions { transform: Some(transform), ..Default::default() });
        }
        Ok(Some(used))
    }

    fn image(&mut self, id: &str) -> Result<Option<usize>> {
        if let Some(image) = self.materials.images.get(id) {
            return Ok(*image);
        }
        let mut image = None;
        if let Some(texture) = self.source.texture(id, &mut self.notes)? {
            image = Some(
                self.writer.image(texture.png, &PreservedAsset { role: texture.role, ..PreservedAsset::new(id) })?,
            );
            self.written.insert(AssetId::new(Table::Textures, id));
        }
        self.materials.images.insert(id.to_owned(), image);
        Ok(image)
    }
}

fn share(value: f64) -> f64 {
    value.clamp(0.0, 1.0)
}

/// The material without extensions, and the factor by which its glow is too dim.
fn plain(material: &Material, textures: [Option<TextureUse>; SLOTS.len()]) -> (schema::Material, f64) {
    let [base_color_texture, normal_texture, metallic_roughness_texture, occlusion_texture, emissive_texture] =
        textures;
    let (emissive_factor, strength) = split_brightness(material.emissive);
    let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
        AlphaMode::Mask => ("MASK", material.alpha_cutoff.max(0.0)),
        AlphaMode::Blend => ("BLEND", 0.5),
        _ => ("OPAQUE", 0.5),
    };
    let pbr = schema::MetallicRoughness {
        base_color_factor: Color::from(material.color.to_array().map(share)),
        base_color_texture,
        metallic_factor: share(material.metalness),
        roughness_factor: share(material.roughness),
        metallic_roughness_texture,
        origin: omitting_defaults(),
    };
    let written = schema::Material {
        name: material.name.clone(),
        pbr: Some(pbr),
        normal_texture,
        occlusion_texture,
        emissive_texture,
        emissive_factor,
        alpha_mode: alpha_mode.into(),
        alpha_cutoff,
        double_sided: material.double_sided,
        origin: omitting_defaults(),
        ..Default::default()
    };
    (written, strength)
}

fn with_unknown_fields(id: &str, material: &Material) -> PreservedAsset {
    let is_known = |key: &str| key == IN_PROJECT || Material::fields().iter().any(|spec| spec.name == key);
    let unknown = material.origin.json().into_iter().flat_map(Json::members).filter(|(key, _)| !is_known(key));
    PreservedAsset {
        unknown: unknown.map(|(key, value)| (key.into(), value.into())).collect(),
        ..PreservedAsset::new(id)
    }
}
