//! Image files as textures, or preserved as files where no texture can hold them as they are.

use awaken_assets::core::{Bytes, Diagnostic, Result, Severity};
use awaken_assets::image::{self, Image};
use awaken_assets::{TexturePng, records};

use super::Importer;
use crate::bg2::preserved::{PreservedMaterial, fingerprint, is_image, to_base64};
use crate::bg2::protocol::is_absent;
use crate::bg2::{Map, Material, Surface};
use crate::codes::NOT_CONVERTED;
use crate::ids::{by_content, readable, stem};

/// A texture that is in the project.
#[derive(Clone)]
pub(super) struct AddedTexture {
    id: String,
    fingerprint: String,
    has_alpha: bool,
}

impl Importer<'_> {
    /// Fills a material's texture fields, and says whether its base colour map has transparent pixels.
    pub(super) fn fill_textures(
        &mut self,
        source: &Material,
        surface: &Surface,
        material: &mut records::Material,
        preserved: &mut PreservedMaterial,
    ) -> bool {
        let occlusion = placeable(&surface.occlusion_map).filter(|map| map.channel == 0);
        let (roughness, metalness) = (placeable(&surface.roughness_map), placeable(&surface.metalness_map));
        let whole_images = [
            ("albedo", &mut material.albedo, placeable(&surface.color_map)),
            ("normal", &mut material.normal, placeable(&surface.normal_map)),
            ("occlusion", &mut material.occlusion, occlusion),
            ("emissiveMap", &mut material.emissive_map, placeable(&surface.emission_map)),
        ];
        let (mut others, mut has_holes) = (source.textures(), false);
        for (key, field, map) in whole_images {
            let Some(map) = map else { continue };
            others.remove(&map.file);
            if let Some(stored) = self.texture(&map.file, key.trim_end_matches("Map")) {
                has_holes |= key == "albedo" && stored.has_alpha;
                preserved.textures.insert(key.into(), stored.fingerprint);
                *field = stored.id;
            }
        }
        if let Some(stored) = self.packed_texture(roughness, metalness) {
            preserved.textures.insert("metalRough".into(), stored.fingerprint);
            material.metal_rough = stored.id;
        }
        for map in roughness.into_iter().chain(metalness) {
            others.remove(&map.file);
        }
        if !others.is_empty() {
            let names = Vec::from_iter(others.iter().map(|name| format!("{name:?}"))).join(", ");
            let message =
                format!("the material {:?} is shown without {names}, kept only for the way back", source.name());
            self.diagnostics.push(Diagnostic::warning(NOT_CONVERTED, message));
        }
        self.preserve_files(others);
        has_holes
    }

    pub(super) fn preserve_files(&mut self, paths: impl IntoIterator<Item = String>) {
        for path in paths {
            if !is_image(&path) {
                let message = format!("the file {path:?} is not kept, since it is not named as an image; rename it");
                self.diagnostics.push(Diagnostic::warning(NOT_CONVERTED, message));
            } else if let Some(file) = self.image_file(&path) {
                self.preserved.files.entry(path).or_insert_with(|| to_base64(&file));
            }
        }
    }

    /// Reads a file once, and warns once if it is not there.
    fn image_file(&mut self, path: &str) -> Option<Bytes> {
        let read = || {
            let file = self.files.read(path).map_err(|error| {
                let severity = if is_absent(&error) { Severity::Warning } else { Severity::Error };
                self.diagnostics.push(Diagnostic::from(error).with_severity(severity));
            });
            file.ok()
        };
        self.image_files.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// An image that cannot be decoded is only a warning, since the file itself is preserved.
    fn decoded(&mut self, path: &str) -> Option<Image> {
        let (file, limits) = (self.image_file(path)?, &self.context.limits);
        let decoded = image::size(&file, limits).and_then(|(width, height)| {
            limits.spend_on_image(width, height, file.len() as u64)?;
            image::decode(&file, limits)
        });
        let warn =
            |error| self.diagnostics.push(Diagnostic::from(error).with_severity(Severity::Warning).in_file(path));
        decoded.map_err(warn).ok()
    }

    fn texture(&mut self, path: &str, role: &str) -> Option<AddedTexture> {
        self.once(format!("{path:?}{role}"), |import| {
            let file = import.image_file(path).filter(|file| image::is_storable_png(file));
            let stored = import.decoded(path).map(|image| import.store(stem(path), role, &image, file.clone()));
            let stored = stored.and_then(|stored| import.recorded(stored));
            if file.is_none() || stored.is_none() || path != format!("{}.png", stem(path)) {
                import.preserve_files([path.to_owned()]);
            }
            stored
        })
    }

    /// bg2 reads roughness and metalness from any channel of any two files, and Awaken from green and blue of one.
    fn packed_texture(&mut self, roughness: Option<&Map>, metalness: Option<&Map>) -> Option<AddedTexture> {
        let named = roughness.or(metalness)?;
        self.once(format!("{roughness:?}{metalness:?}"), |import| {
            import.preserve_files(roughness.into_iter().chain(metalness).map(|map| map.file.clone()));
            let sources = [roughness, metalness].map(|map| Some((import.decoded(&map?.file)?, map?.channel)));
            let (Image { width, height, .. }, _) =
                sources.iter().flatten().max_by_key(|(image, _)| image.pixels.len())?;
            let (columns, rows) = (*width as usize, *height as usize);
            // A few images can be paired in many ways.
            let bytes: usize = roughness
                .into_iter()
                .chain(metalness)
                .filter_map(|map| Some(import.image_file(&map.file)?.len()))
                .sum();
            let paid = import.context.limits.spend(bytes as u128, "packing a roughness and a metalness map");
            import.recorded(paid)?;
            let texel = |at: usize| {
                let place = [(at % columns, columns), (at / columns, rows)];
                let [green, blue] =
                    sources.each_ref().map(|source| source.as_ref().and_then(|from| sample(from, place)));
                [u8::MAX, green.unwrap_or(u8::MAX), blue.unwrap_or(u8::MAX), u8::MAX]
            };
            let packed =
                Image { width: *width, height: *height, pixels: (0..columns * rows).flat_map(texel).collect() };
            let stored = import.store(&format!("{}-metalRough", stem(&named.file)), "metalRough", &packed, None);
            import.recorded(stored)
        })
    }

    fn once(&mut self, key: String, make: impl FnOnce(&mut Self) -> Option<AddedTexture>) -> Option<AddedTexture> {
        if let Some(known) = self.textures.get(&key) {
            return known.clone();
        }
        let made = make(self);
        self.textures.insert(key, made.clone());
        made
    }

    fn store(&mut self, name: &str, role: &str, image: &Image, png: Option<Bytes>) -> Result<AddedTexture> {
        let png =
            png.map_or_else(|| image::encode_png(image.width, image.height, &image.pixels).map(Bytes::from), Ok)?;
        let texture = TexturePng::from_image(png, role, &self.context.limits)?;
        let has_alpha = role == "albedo" && image.pixels.as_chunks().0.iter().any(|[_, _, _, alpha]| *alpha < u8::MAX);
        let id = self.add(&by_content(&readable(name, "texture"), &[&texture.png]), &texture, None)?;
        Ok(AddedTexture { id, fingerprint: fingerprint(&texture.png), has_alpha })
    }
}

/// Awaken's meshes have only the first UV set.
fn placeable(map: &Option<Map>) -> Option<&Map> {
    map.as_ref().filter(|map| map.uv_set == 0)
}

/// One channel of the texel nearest to a place, which is given on each axis as a position out of a size.
fn sample((image, channel): &(Image, u8), [(x, columns), (y, rows)]: [(usize, usize); 2]) -> Option<u8> {
    let (width, height) = (image.width as usize, image.height as usize);
    image.pixels.get(4 * (y * height / rows * width + x * width / columns) + usize::from(*channel)).copied()
}
