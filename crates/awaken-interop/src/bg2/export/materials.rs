//! Materials and their textures.

use awaken_assets::core::{Bytes, Result};
use awaken_assets::records::{self, AlphaMode};
use awaken_assets::{AssetId, Table};

use super::{Exporter, as_bg2_saves};
use crate::bg2::preserved::{self, PreservedMaterial, fingerprint};
use crate::bg2::{Map, Material, Surface};
use crate::converter::ids::stem;

const GREEN: u8 = 1;
const BLUE: u8 = 2;

impl Exporter<'_> {
    /// The material of a drawing, and whether it came from bg2. An empty id gives a plain white one.
    pub(super) fn material(&mut self, id: &str) -> Result<(Material, bool)> {
        if let Some(known) = self.materials.get(id) {
            return Ok(known.clone());
        }
        let made = match self.source.asset::<records::Material>(id, &mut self.notes)? {
            Some(material) => {
                let asset = AssetId::new(Table::Materials, id);
                let preserved = preserved::read(self.source.project.record(&asset));
                let preserved = preserved.map_err(|error| error.at(self.source.project.pointer_to(&asset)))?;
                self.convert(id, &material, preserved.unwrap_or_default())?
            }
            None => (Material::new("default", &Surface::default())?, false),
        };
        self.materials.insert(id.to_owned(), made.clone());
        Ok(made)
    }

    fn convert(
        &mut self,
        id: &str,
        material: &records::Material,
        preserved: PreservedMaterial,
    ) -> Result<(Material, bool)> {
        let mode = &material.alpha_mode;
        // bg2 cuts alpha off in every mode.
        let has_cutoff = *mode == AlphaMode::Mask || (preserved.source.is_some() && *mode == preserved.alpha_mode);
        let mut surface = Surface {
            color: material.color,
            metalness: material.metalness,
            roughness: material.roughness,
            emission: material.emissive,
            transparent: *mode == AlphaMode::Blend,
            alpha_cutoff: if has_cutoff { material.alpha_cutoff } else { 0.0 },
            double_sided: material.double_sided,
            ..preserved.source.as_ref().map(Material::surface).unwrap_or_default()
        };
        let fields = [
            ("albedo", &material.albedo, vec![(&mut surface.color_map, 0)]),
            ("normal", &material.normal, vec![(&mut surface.normal_map, 0)]),
            ("occlusion", &material.occlusion, vec![(&mut surface.occlusion_map, 0)]),
            ("emissiveMap", &material.emissive_map, vec![(&mut surface.emission_map, 0)]),
            (
                "metalRough",
                &material.metal_rough,
                vec![(&mut surface.roughness_map, GREEN), (&mut surface.metalness_map, BLUE)],
            ),
        ];
        for (key, texture, maps) in fields {
            self.update_maps(texture, preserved.textures.get(key), maps)?;
        }
        let Some(mut source) = preserved.source else {
            return Ok((Material::new(if material.name.is_empty() { id } else { &material.name }, &surface)?, false));
        };
        source.set_surface(&surface)?;
        source.set_name(&material.name);
        Ok((source, true))
    }

    /// Points `maps` at the texture `id`, unless that is still what the import made of their own files.
    fn update_maps(&mut self, id: &str, imported: Option<&String>, maps: Vec<(&mut Option<Map>, u8)>) -> Result<()> {
        let png = self.source.texture(id, &mut self.notes)?.map(|texture| texture.png);
        let has_files = maps.iter().flat_map(|(map, _)| &**map).all(|map| self.preserved.files.contains_key(&map.file));
        if png.as_deref().map(fingerprint).as_ref() == imported && (has_files || png.is_none()) {
            return Ok(());
        }
        let name = match &maps[..] {
            [(Some(old), _)] if imported.is_some() => stem(&old.file),
            _ => id,
        };
        let mut file = None;
        if let Some(png) = png {
            file = Some(self.texture_file(id, name, png));
        }
        for (map, channel) in maps {
            if map.as_ref().map(|map| &map.file) != file.as_ref() {
                *map = file.clone().map(|file| Map { file, channel, uv_set: 0 });
            }
        }
        Ok(())
    }

    fn texture_file(&mut self, id: &str, name: &str, png: Bytes) -> String {
        if let Some(file) = self.textures.get(id) {
            return file.clone();
        }
        let file = format!("{}.png", self.image_names.unique_file_stem(&as_bg2_saves(name)));
        self.beside.insert(&file, png);
        self.textures.insert(id.to_owned(), file.clone());
        file
    }
}
