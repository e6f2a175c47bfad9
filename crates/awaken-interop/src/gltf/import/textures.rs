//! Images as textures.

use awaken_assets::core::{Bytes, Diagnostic, Field, Result};
use awaken_assets::{Table, TexturePng};
use gltf::json::Image;
use percent_encoding::percent_decode_str;

use super::Importer;
use crate::codes::NOT_CONVERTED;
use crate::converter::ids::{by_content, readable, stem};
use crate::gltf::document::{inline_data, load};
use crate::gltf::ktx2;
use crate::gltf::preserved::{PreservedAsset, ROLES};
use crate::gltf::problems::{damaged, repaired};

/// The extensions whose images are read where a texture has no fallback, best first.
const ENCODINGS: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];

impl Importer<'_> {
    /// The id of one of the file's textures in a material's slot; empty when its image is missing or of an unread kind.
    pub(super) fn texture(&mut self, index: usize, slot: usize) -> Result<String> {
        let Some(image) = self.image_of(index)? else { return Ok(String::new()) };
        let role = ROLES[slot];
        if let Some(id) = self.texture_ids.get(&(image, role)) {
            return Ok(id.clone());
        }
        let id = self.store_image(image, role)?;
        self.texture_ids.insert((image, role), id.clone());
        Ok(id)
    }

    fn image_of(&mut self, index: usize) -> Result<Option<usize>> {
        let texture = self.document.textures.get(index)?;
        let here = self.document.textures.pointer(index);
        let source_in = |name: &str| usize::read(texture.extensions.get(name)?.get("source")?).ok();
        if let Some(image) = texture.source.or_else(|| ENCODINGS.into_iter().find_map(source_in)) {
            return Ok(Some(image));
        }
        let warning = match texture.extensions.keys().find_map(|name| Some((name, source_in(name)?))) {
            Some((name, image)) => {
                let cause = format!("its only image needs the extension {name}");
                left_out(self.document.images.get(image)?, image, &cause).at(here)
            }
            None => repaired(here, "a texture has no image, so its materials go without it"),
        };
        self.sink.notes.push_once(warning);
        Ok(None)
    }

    fn store_image(&mut self, index: usize, role: &str) -> Result<String> {
        let image = self.document.images.get(index)?;
        let here = self.document.images.pointer(index);
        let preserved = PreservedAsset::in_raw_extras(&image.extras);
        let role = preserved.role_as(role);
        let Some(texture) = self.decode(index, role, &here)? else { return Ok(String::new()) };
        let derived = by_content(&readable(&name_of(image), "texture"), &[role.as_bytes(), &texture.png]);
        let record = self.sink.encode(&texture, &here)?;
        self.store(Table::Textures, &preserved.id, &derived, record)
    }

    /// Some tools give each material its own image of one file, which is decoded once.
    fn decode(&mut self, index: usize, role: &str, here: &str) -> Result<Option<TexturePng>> {
        let image = self.document.images.get(index)?;
        let key = match (image.buffer_view, &image.uri) {
            (Some(view), _) => format!("view {view}"),
            (None, Some(uri)) => format!("uri {uri}"),
            (None, None) => return Err(damaged("this image has no data").at(here)),
        };
        self.sink.decode_texture(&key, role, here, |sink| {
            let file = match (image.buffer_view, &image.uri) {
                // A copy, so that the project does not keep the whole buffer alive.
                (Some(view), _) => Some(Bytes::from(&*self.accessors.view(view)?)),
                (None, Some(uri)) => {
                    sink.notes.unless_absent(load(uri, sink.files), here).map_err(|error| error.at(here))?
                }
                (None, None) => None,
            };
            let Some(file) = file else { return Ok(None) };
            let limits = &sink.context.limits;
            limits.spend(file.len() as u128, "this image").map_err(|error| error.at(here))?;
            if !file.starts_with(ktx2::MAGIC) {
                return Ok(Some(file));
            }
            let png = ktx2::to_png(&file, limits).map_err(|error| error.at(here))?;
            if png.is_none() {
                let cause = "its KTX2 file is not one image in ETC1S or UASTC";
                sink.notes.push_once(left_out(image, index, cause).at(here));
            }
            Ok(png)
        })
    }
}

fn left_out(image: &Image, index: usize, cause: &str) -> Diagnostic {
    let name = name_of(image);
    let label = if name.is_empty() { format!("of image {index}") } else { format!("\"{name}\"") };
    Diagnostic::warning(NOT_CONVERTED, format!("the texture {label} is left out, since {cause}"))
        .with_remedy("export the model with PNG, JPEG or WebP images")
}

/// Its file's name where it has one, since that is what the models of a pack agree on.
fn name_of(image: &Image) -> String {
    let name = image.name.as_deref().unwrap_or_default();
    let endings = [".png", ".jpg", ".jpeg", ".webp", ".ktx2"];
    let has_extension = endings.iter().any(|ending| name.to_lowercase().ends_with(ending));
    match image.uri.as_deref().filter(|uri| inline_data(uri).is_none()) {
        Some(uri) => stem(&percent_decode_str(uri).decode_utf8_lossy()).to_owned(),
        None if has_extension => stem(name).to_owned(),
        None => name.to_owned(),
    }
}
