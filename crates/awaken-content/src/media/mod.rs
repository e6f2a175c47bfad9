//! Files that other programs make: images, sounds, fonts and script sources. Each is named after its file.

mod file_name;
mod font;
mod unsupported;

use std::path::Path;

use awaken_assets::core::{Bytes, Context, Diagnostic, Json, JsonRef, Outcome, Result, json};
use awaken_assets::info::FileInfo;
use awaken_assets::media::{self, MediaKind, MediaType};
use awaken_assets::records::{Language, ScriptAsset, Sound, UiImage};
use awaken_assets::{Asset, ProjectBundle, Table, TexturePng, image};
pub(crate) use file_name::{composed, id_and_language, promised_by};
pub use unsupported::Unsupported;
pub(crate) use unsupported::is_importable;

use crate::codes;

const DEFAULT_ROLE: &str = "albedo";

/// What an image file becomes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ImageUse {
    /// A texture, with the role of the one that it replaces, or else "albedo".
    #[default]
    Texture,
    /// A texture with this role, such as "normal".
    TextureWithRole(String),
    /// An image of the user interface, stored as it is. Only a PNG with an EXIF orientation is rewritten, upright.
    UiImage,
}

/// One file, as the only asset of a bundle.
pub(crate) struct Media {
    pub(crate) bundle: Outcome<ProjectBundle>,
    /// The keys whose values come from the file. The rest of a record that it replaces was set in the editor, and stays.
    pub(crate) own_keys: &'static [&'static str],
}

impl Media {
    fn of<A: Asset>(id: &str, asset: &A, own_keys: &'static [&'static str]) -> Result<Media> {
        let mut bundle = ProjectBundle::new();
        bundle.insert(id, asset)?;
        Ok(Media { bundle: bundle.into(), own_keys })
    }
}

/// Reads a file as the asset `id`; `None` when it is of none of these kinds.
pub(crate) fn read(path: &Path, data: &Bytes, id: &str, images: &ImageUse, context: &Context) -> Result<Option<Media>> {
    let Some(format) = media::sniff(data) else {
        return match id_and_language(path).1 {
            Some(language) => read_source(id, data, language).map(Some),
            None => Ok(None),
        };
    };
    if !is_importable(format) {
        return Ok(None);
    }
    let media = match (format.kind, images) {
        (MediaKind::Image, ImageUse::Texture) => read_texture(id, data, None, context)?,
        (MediaKind::Image, ImageUse::TextureWithRole(role)) => read_texture(id, data, Some(role), context)?,
        (MediaKind::Image, ImageUse::UiImage) => read_ui_image(id, data, format, context)?,
        (MediaKind::Font, _) => {
            let font = font::read(data.clone(), format, id)?;
            Media::of(id, &font, &["data", "family", "weight", "style", "variable"])?
        }
        _ => {
            let sound = Sound { name: id.into(), mime: format.mime.into(), data: data.clone(), ..Sound::default() };
            Media::of(id, &sound, &["data", "mime"])?
        }
    };
    Ok(Some(media))
}

fn read_source(id: &str, data: &Bytes, language: Language) -> Result<Media> {
    json::check_real_content(data)?;
    // UTF-8 is kept to the byte, with any byte order mark.
    let source = match std::str::from_utf8(data) {
        Ok(text) => text.to_owned(),
        Err(_) => json::decode_text(data)?.into_owned(),
    };
    let script = ScriptAsset { name: id.into(), source, language, ..ScriptAsset::default() };
    Media::of(id, &script, &["source", "language", "wasm"])
}

fn read_texture(id: &str, data: &Bytes, role: Option<&str>, context: &Context) -> Result<Media> {
    const WITH_ROLE: &[&str] = &["data", "width", "height", "png", "z", "format", "mime", "role"];
    let own_keys = if role.is_some() { WITH_ROLE } else { &WITH_ROLE[..WITH_ROLE.len() - 1] };
    let texture = TexturePng::from_image(upright(data, context)?, role.unwrap_or(DEFAULT_ROLE), &context.limits)?;
    let mut media = Media::of(id, &texture, own_keys)?;
    if image::is_animated(data) {
        let cause = "the image is animated, and a texture shows only its first frame";
        let remedy = "import it as a UI image to keep the animation";
        media.bundle.diagnostics.push(Diagnostic::warning(codes::LEFT_BEHIND, cause).with_remedy(remedy));
    }
    Ok(media)
}

fn read_ui_image(id: &str, data: &Bytes, format: MediaType, context: &Context) -> Result<Media> {
    // The file is stored as it is, but only decoding it shows that it is whole.
    image::decode(data, &context.limits)?;
    // A browser turns a photo itself, but a PNG ships without its EXIF chunk.
    let data = if format == MediaType::PNG { upright(data, context)? } else { data.clone() };
    let image = UiImage { name: id.into(), mime: format.mime.into(), data, ..UiImage::default() };
    Media::of(id, &image, &["data", "mime"])
}

/// The image turned by its EXIF orientation, or the file itself if it has none.
fn upright(data: &Bytes, context: &Context) -> Result<Bytes> {
    Ok(image::upright_png(data, &context.limits)?.map_or_else(|| data.clone(), Bytes::from))
}

/// `old` with the values of a file's [`own_keys`](Media::own_keys) taken from `new`.
pub(crate) fn overlay(table: Table, old: JsonRef<'_>, new: JsonRef<'_>, own_keys: &[&str]) -> Json {
    let mut record = old.to_json();
    // The editor may have corrected what a font says of itself.
    if table == Table::Fonts && FileInfo::new(old).data() == FileInfo::new(new).data() {
        return record;
    }
    for key in own_keys {
        if let Some(value) = new.get(key) {
            record.set(key, value);
        } else {
            record.remove(key);
        }
    }
    record
}
