//! Materials and their textures.

use std::collections::HashMap;

use awaken_assets::core::internal::float;
use awaken_assets::core::internal::omitting_defaults;
use awaken_assets::core::json::Kind;
use awaken_assets::core::{Color, Field, Json, Result};
use awaken_assets::records::{AlphaMode, Material};
use awaken_assets::{AssetId, Table};

use super::Exporter;
use crate::gltf::cameras_and_lights::split_brightness;
use crate::gltf::default_materials::{awaken_default, gltf_default};
use crate::gltf::preserved::{
    EMISSIVE_MAP, IN_EXTRAS, METAL_ROUGH, PreservedAsset, PreservedMaterial, PreservedTexture, ROLES, SLOTS,
    is_material_field, preserved_in,
};
use crate::gltf::schema::{self, TextureUse, TextureUseExtensions};
use crate::gltf::uv::UvMap;

type Textures = [Option<TextureUse>; SLOTS.len()];

/// A material in the file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MaterialRef {
    pub index: usize,
    /// What to do to a mesh's UVs so that the material's transform gives them back; `None` without textures.
    pub uvs: Option<UvMap>,
}

#[derive(Default)]
pub(super) struct MaterialCache {
    materials: HashMap<String, Option<MaterialRef>>,
    images: HashMap<String, Option<(usize, PreservedAsset)>>,
    /// By image and sampler.
    textures: HashMap<(usize, Option<usize>), usize>,
}

impl Exporter<'_> {
    /// The material of a drawing, written on first use; `None` for glTF's default material.
    pub(super) fn material(&mut self, id: &str) -> Result<Option<MaterialRef>> {
        if let Some(&known) = self.materials.materials.get(id) {
            return Ok(known);
        }
        let (default_id, default) = gltf_default()?;
        let is_default =
            id == default_id && self.source.project.record(&AssetId::new(Table::Materials, id)) == Some(default.view());
        let written = match self.asset::<Material>(id)? {
            Some(_) if is_default => None,
            Some(material) => Some(self.write_material(id, &material)?),
            None => Some(self.write_material("", &awaken_default())?),
        };
        self.materials.materials.insert(id.to_owned(), written);
        Ok(written)
    }

    fn write_material(&mut self, id: &str, material: &Material) -> Result<MaterialRef> {
        let preserved: PreservedMaterial = preserved_in(&material.origin)
            .map_err(|error| error.at(self.source.project.pointer_to(&AssetId::new(Table::Materials, id))))?;
        let (textures, uvs) = self.textures(material, &preserved)?;
        let mut whole = material.clone();
        if material.metal_rough.is_empty() && textures[METAL_ROUGH].is_some() && material.metalness == 0.0 {
            whole.metalness = preserved.metalness.unwrap_or(0.0);
        }
        if material.emissive_map.is_empty() && textures[EMISSIVE_MAP].is_some() && material.emissive == Color::BLACK {
            whole.emissive = preserved.emissive.unwrap_or(Color::BLACK);
        }

        let (mut written, strength) = plain(&whole, textures);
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

    /// A material's textures, and what to do to a mesh's UVs for them.
    fn textures(&mut self, material: &Material, preserved: &PreservedMaterial) -> Result<(Textures, Option<UvMap>)> {
        let ids =
            [&material.albedo, &material.normal, &material.metal_rough, &material.occlusion, &material.emissive_map];
        // The mesh's UVs have this transform baked in, so a texture that was added since needs it too. One that
        // flattens the UVs cannot be undone.
        let drawn_with = |slot: &str| {
            let texture = preserved.textures.get(slot).filter(|texture| texture.undrawn.is_none())?;
            texture.transform.as_ref().filter(|transform| UvMap::of(transform).inverse().is_some())
        };
        let baked = SLOTS.into_iter().find_map(drawn_with);
        let mut textures = Textures::default();
        for (index, (id, slot)) in ids.into_iter().zip(SLOTS).enumerate() {
            let mut rest = preserved.textures.get(slot).cloned().unwrap_or_default();
            let id = match rest.undrawn.take() {
                Some(undrawn) if id.is_empty() => undrawn,
                _ => {
                    rest.transform = drawn_with(slot).or(baked).cloned();
                    id.clone()
                }
            };
            textures[index] = self.texture(&id, ROLES[index], rest)?;
        }
        let undo = baked.and_then(|transform| UvMap::of(transform).inverse()).unwrap_or_default();
        let uvs = textures.iter().any(Option::is_some).then_some(undo);
        Ok((textures, uvs))
    }

    fn texture(&mut self, id: &str, used_as: &str, preserved: PreservedTexture) -> Result<Option<TextureUse>> {
        let Some(image) = self.image(id, used_as)? else { return Ok(None) };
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
        if let Some(transform) = preserved.transform {
            self.writer.extensions.insert("KHR_texture_transform".into());
            used.extensions = Some(TextureUseExtensions { transform: Some(transform), ..Default::default() });
        }
        Ok(Some(used))
    }

    /// The image of a texture, written on first use.
    fn image(&mut self, id: &str, used_as: &str) -> Result<Option<usize>> {
        if !self.materials.images.contains_key(id) {
            let image = self.write_image(id)?;
            self.materials.images.insert(id.to_owned(), image);
        }
        let Some(Some((index, preserved))) = self.materials.images.get_mut(id) else { return Ok(None) };
        if !preserved.used_as.iter().any(|role| role == used_as) {
            preserved.used_as.push(used_as.to_owned());
            self.writer.update_image(*index, preserved)?;
        }
        Ok(Some(*index))
    }

    fn write_image(&mut self, id: &str) -> Result<Option<(usize, PreservedAsset)>> {
        let Some(texture) = self.source.texture(id, &mut self.notes)? else { return Ok(None) };
        let preserved = PreservedAsset { role: texture.role, ..PreservedAsset::new(id) };
        self.written.insert(AssetId::new(Table::Textures, id));
        Ok(Some((self.writer.image(texture.png, &preserved)?, preserved)))
    }
}

fn share(value: f64) -> f64 {
    value.clamp(0.0, 1.0)
}

/// The material without extensions, and the factor by which its glow is too dim.
fn plain(material: &Material, textures: Textures) -> (schema::Material, f64) {
    let [base_color_texture, normal_texture, metallic_roughness_texture, occlusion_texture, emissive_texture] =
        textures;
    let (emissive_factor, strength) = split_brightness(material.emissive);
    let (alpha_mode, alpha_cutoff) = match material.alpha_mode {
        AlphaMode::Mask => ("MASK", float::max(material.alpha_cutoff, 0.0)),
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
    let unknown = material.origin.json().into_iter().flat_map(Json::members).filter(|(key, _)| !is_material_field(key));
    PreservedAsset {
        unknown: unknown.map(|(key, value)| (key.into(), value.into())).collect(),
        stand_in: id.is_empty(),
        ..PreservedAsset::new(id)
    }
}
