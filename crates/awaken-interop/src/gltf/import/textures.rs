//! Images as textures.

use awaken_assets::core::{Bytes, Field, Result};
use awaken_assets::{Table, TexturePng};
use gltf::json::Image;
use percent_encoding::percent_decode_str;

use super::{Importer, extensions};
use crate::converter::ids::{by_content, readable, stem};
use crate::gltf::document::{inline_data, load};
use crate::gltf::preserved::PreservedAsset;
use crate::gltf::problems::{damaged, repaired};

/// The role of each slot's texture. Slots that read an image the same way share a role, and so a texture.
const ROLES: [&str; 5] = ["albedo", "normal", "metalRough", "metalRough", "albedo"];

impl Importer<'_> {
    /// The id of one of the file's textures in a material's slot; empty when its image is missing.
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
        let webp = texture.extensions.get("EXT_texture_webp").and_then(|webp| usize::read(webp.get("source")?).ok());
        match (texture.source.or(webp), texture.extensions.keys().next()) {
            (None, Some(extension)) => Err(extensions::needs(extension).at(here)),
            (None, None) => {
                self.sink.notes.push_once(repaired(here, "a texture has no image, so its materials go without it"));
                Ok(None)
            }
            (image, _) => Ok(image),
        }
    }

    fn store_image(&mut self, index: usize, role: &str) -> Result<String> {
        let image = self.document.images.get(index)?;
        let here = self.document.images.pointer(index);
        let preserved = PreservedAsset::in_raw_extras(&image.extras);
        let role = if preserved.role.is_empty() { role } else { &preserved.role };
        let Some(texture) = self.decode(image, role, &here)? else { return Ok(String::new()) };
        let derived = by_content(&readable(&name_of(image), "texture"), &[role.as_bytes(), &texture.png]);
        let record = self.sink.encode(&texture, &here)?;
        self.store(Table::Textures, &preserved.id, &derived, record)
    }

    /// Some tools give each material its own image of one file, which is decoded once.
    fn decode(&mut self, image: &Image, role: &str, here: &str) -> Result<Option<TexturePng>> {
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
            if let Some(file) = &file {
                sink.context.limits.spend(file.len() as u128, "this image").map_err(|error| error.at(here))?;
            }
            Ok(file)
        })
    }
}

/// Its file's name where it has one, since that is what the models of a pack agree on.
fn name_of(image: &Image) -> String {
    let name = image.name.as_deref().unwrap_or_default();
    let has_extension = [".png", ".jpg", ".jpeg", ".webp"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    match image.uri.as_deref().filter(|uri| inline_data(uri).is_none()) {
        Some(uri) => stem(&percent_decode_str(uri).decode_utf8_lossy()).to_owned(),
        None if has_extension => stem(name).to_owned(),
        None => name.to_owned(),
    }
}
