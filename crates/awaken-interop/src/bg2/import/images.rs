//! Image files as textures, or preserved as files where no texture can hold them as they are.

use awaken_assets::core::{Bytes, Diagnostic, Limits, Result, Severity};
use awaken_assets::image::{self, Image};
use awaken_assets::{TexturePng, records};

use super::Importer;
use crate::bg2::preserved::{PreservedMaterial, fingerprint, is_image, to_base64};
use crate::bg2::{Map, Material, Surface};
use crate::codes::NOT_CONVERTED;
use crate::converter::ids::{by_content, readable, stem};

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
        let roughness = placeable(&surface.roughness_map);
        let metalness = placeable(&surface.metalness_map);
        let whole_images = [
            ("albedo", &mut material.albedo, placeable(&surface.color_map)),
            ("normal", &mut material.normal, placeable(&surface.normal_map)),
            ("occlusion", &mut material.occlusion, occlusion),
            ("emissiveMap", &mut material.emissive_map, placeable(&surface.emission_map)),
        ];
        let mut others = source.textures();
        let mut has_holes = false;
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
                format!("the material {:?} is shown without {names}, kept only for the round trip", source.name());
            self.sink.notes.push(Diagnostic::warning(NOT_CONVERTED, message));
        }
        self.preserve_files(others);
        has_holes
    }

    pub(super) fn preserve_files(&mut self, paths: impl IntoIterator<Item = String>) {
        for path in paths {
            if !is_image(&path) {
                let message = format!("the file {path:?} is not kept, since it is not named as an image");
                self.sink.notes.push(Diagnostic::warning(NOT_CONVERTED, message).with_remedy("rename it"));
            } else if let Some(file) = self.image_file(&path) {
                self.preserved.files.entry(path).or_insert_with(|| to_base64(&file));
            }
        }
    }

    fn image_file(&mut self, path: &str) -> Option<Bytes> {
        let read = self.sink.read_file(path, "");
        self.recorded(read).flatten()
    }

    /// An image that cannot be decoded is only a warning, since the file itself is preserved.
    fn unless_undecodable<T>(&mut self, decoded: Result<T>, path: &str) -> Option<T> {
        match decoded {
            Ok(value) => Some(value),
            Err(error) => {
                self.sink.notes.push(Diagnostic::from(error).with_severity(Severity::Warning).in_file(path));
                None
            }
        }
    }

    fn texture(&mut self, path: &str, role: &str) -> Option<AddedTexture> {
        let key = format!("{path:?}{role}");
        if !self.textures.contains_key(&key) {
            let added = self.add_whole_image(path, role);
            self.textures.insert(key.clone(), added);
        }
        self.textures[&key].clone()
    }

    fn add_whole_image(&mut self, path: &str, role: &str) -> Option<AddedTexture> {
        let file = self.image_file(path);
        let decoded = self.sink.decode_texture(path, role, "", |_| Ok(file.clone()));
        let mut added = None;
        let mut holds_the_file = false;
        if let Some(texture) = self.unless_undecodable(decoded, path).flatten() {
            let result = self.add_texture(stem(path), &texture);
            added = self.recorded(result);
            holds_the_file = added.is_some() && file == Some(texture.png);
        }
        // An export writes a texture as `stem.png`, beside the scene.
        if !holds_the_file || path != format!("{}.png", stem(path)) {
            self.preserve_files([path.to_owned()]);
        }
        added
    }

    fn packed_texture(&mut self, roughness: Option<&Map>, metalness: Option<&Map>) -> Option<AddedTexture> {
        let named = roughness.or(metalness)?;
        let key = format!("{roughness:?}{metalness:?}");
        if !self.textures.contains_key(&key) {
            let result = self.add_packed(&format!("{}-metalRough", stem(&named.file)), [roughness, metalness]);
            let added = self.recorded(result).flatten();
            self.textures.insert(key.clone(), added);
        }
        self.textures[&key].clone()
    }

    /// bg2 reads roughness and metalness from any channel of any two files, and Awaken from green and blue of one.
    fn add_packed(&mut self, name: &str, maps: [Option<&Map>; 2]) -> Result<Option<AddedTexture>> {
        self.preserve_files(maps.into_iter().flatten().map(|map| map.file.clone()));
        let limits = &self.sink.context.limits;
        let mut channels = [None, None];
        let mut file_bytes = 0;
        for (channel, map) in channels.iter_mut().zip(maps) {
            let Some(map) = map else { continue };
            let Some(file) = self.image_file(&map.file) else { continue };
            file_bytes += file.len();
            if let Some(image) = self.unless_undecodable(decode(&file, limits), &map.file) {
                *channel = Some((image, map.channel));
            }
        }
        let Some((largest, _)) = channels.iter().flatten().max_by_key(|(image, _)| image.pixels.len()) else {
            return Ok(None);
        };
        // A few images can be paired in many ways.
        limits.spend(file_bytes as u128, "packing a roughness and a metalness map")?;
        let png = image::encode_png(largest.width, largest.height, &pack(&channels, largest))?;
        self.add_texture(name, &TexturePng::from_image(png.into(), "metalRough", limits)?).map(Some)
    }

    fn add_texture(&mut self, name: &str, texture: &TexturePng) -> Result<AddedTexture> {
        let mut has_alpha = false;
        if texture.role == "albedo" {
            let pixels = image::decode(&texture.png, &self.sink.context.limits)?.pixels;
            has_alpha = pixels.as_chunks().0.iter().any(|[_, _, _, alpha]| *alpha < u8::MAX);
        }
        let added = self.add(&by_content(&readable(name, "texture"), &[&texture.png]), texture, None)?;
        Ok(AddedTexture { id: self.sink.notes.take(added), fingerprint: fingerprint(&texture.png), has_alpha })
    }
}

fn decode(file: &[u8], limits: &Limits) -> Result<Image> {
    let (width, height) = image::size(file, limits)?;
    limits.spend_on_image(width, height, file.len() as u64)?;
    image::decode(file, limits)
}

/// Pixels of the size of `largest`, with the two channels in green and blue. One that is absent is full.
fn pack(channels: &[Option<(Image, u8)>; 2], largest: &Image) -> Vec<u8> {
    let columns = largest.width as usize;
    let rows = largest.height as usize;
    let texel = |at: usize| {
        let place = [(at % columns, columns), (at / columns, rows)];
        let [green, blue] = channels.each_ref().map(|channel| channel.as_ref().and_then(|from| sample(from, place)));
        [u8::MAX, green.unwrap_or(u8::MAX), blue.unwrap_or(u8::MAX), u8::MAX]
    };
    (0..columns * rows).flat_map(texel).collect()
}

/// Awaken's meshes have only the first UV set.
fn placeable(map: &Option<Map>) -> Option<&Map> {
    map.as_ref().filter(|map| map.uv_set == 0)
}

/// One channel of the texel nearest to a place, which is given on each axis as a position out of a size.
fn sample((image, channel): &(Image, u8), [(x, columns), (y, rows)]: [(usize, usize); 2]) -> Option<u8> {
    let [width, height] = [image.width, image.height].map(|side| side as usize);
    image.pixels.get(4 * (y * height / rows * width + x * width / columns) + usize::from(*channel)).copied()
}
