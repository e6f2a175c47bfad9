//! Files that other programs make: images, sounds, fonts and script sources. Each is named after its file.

mod font;
mod unsupported;

use std::path::Path;

use awaken_assets::core::{Bytes, Context, Diagnostic, Json, JsonRef, Outcome, Result, json};
use awaken_assets::media::{self, MediaKind, MediaType};
use awaken_assets::records::{Language, ScriptAsset, Sound, UiImage};
use awaken_assets::{ProjectBundle, Table, TexturePng, image};
use unicode_normalization::UnicodeNormalization;
pub use unsupported::Unsupported;

use crate::codes;

const DEFAULT_ROLE: &str = "albedo";

/// The longer ending stands first.
const SOURCE_ENDINGS: &[(&str, Language)] =
    &[(".as.ts", Language::AssemblyScript), (".ts", Language::TypeScript), (".c", Language::C)];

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
    /// The keys that the file decides. The rest of a record that it replaces was set in the editor, and stays.
    pub(crate) decides: &'static [&'static str],
}

/// Whether [`read`] takes a file of this format, or else says what is wrong with it.
pub(crate) fn is_read(format: MediaType) -> bool {
    matches!(format.kind, MediaKind::Sound | MediaKind::Font)
        || [MediaType::PNG, MediaType::JPEG, MediaType::WEBP].contains(&format)
}

/// The format to import that a file's name promises.
pub(crate) fn promised_by(path: &Path) -> Option<MediaType> {
    MediaType::for_extension(path.extension()?.to_str()?).filter(|&format| is_read(format))
}

/// macOS may store an accent in a name apart from its letter, and a keyboard types the two as one.
pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// The id that a file's name gives, and its language if it is a script's source. Declarations (`.d.ts`) are no script.
pub(crate) fn id_and_language(path: &Path) -> (String, Option<Language>) {
    let name = composed(&path.file_name().unwrap_or_default().to_string_lossy());
    let lower = name.to_ascii_lowercase();
    let is_source = |ending: &str| lower.len() > ending.len() && lower.ends_with(ending) && !lower.ends_with(".d.ts");
    match SOURCE_ENDINGS.iter().find(|(ending, _)| is_source(ending)) {
        Some((ending, language)) => (name[..name.len() - ending.len()].to_owned(), Some(language.clone())),
        None => (Path::new(&name).file_stem().unwrap_or_default().to_string_lossy().into_owned(), None),
    }
}

/// Reads a file as the asset `id`; `None` when it is of none of these sorts.
pub(crate) fn read(path: &Path, data: &Bytes, id: &str, images: &ImageUse, context: &Context) -> Result<Option<Media>> {
    let (name, mut bundle) = (id.to_owned(), Outcome::from(ProjectBundle::new()));
    let decides: &[&str] = match (media::sniff(data), id_and_language(path).1) {
        (Some(format), _) if !is_read(format) => return Ok(None),
        (Some(format), _) if format.kind == MediaKind::Image => {
            read_image(&mut bundle, id, format, data, images, context)?
        }
        (Some(format), _) if format.kind == MediaKind::Font => {
            bundle.value.insert(id, &font::read(data.clone(), format, id)?)?;
            &["data", "family", "weight", "style", "variable"]
        }
        (Some(format), _) => {
            let sound = Sound { name, mime: format.mime.into(), data: data.clone(), ..Sound::default() };
            bundle.value.insert(id, &sound)?;
            &["data", "mime"]
        }
        (None, Some(language)) => {
            json::check_real_content(data)?;
            let source = std::str::from_utf8(data).map(Into::into).or_else(|_| json::decode_text(data))?.into_owned();
            bundle.value.insert(id, &ScriptAsset { name, source, language, ..ScriptAsset::default() })?;
            &["source", "language", "wasm"]
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(Media { bundle, decides }))
}

fn read_image(
    bundle: &mut Outcome<ProjectBundle>,
    id: &str,
    format: MediaType,
    data: &Bytes,
    images: &ImageUse,
    context: &Context,
) -> Result<&'static [&'static str]> {
    const WITH_ROLE: &[&str] = &["data", "width", "height", "png", "z", "format", "mime", "role"];
    let upright = || Ok(image::upright_png(data, &context.limits)?.map_or_else(|| data.clone(), Bytes::from));
    let (role, decides) = match images {
        ImageUse::Texture => (DEFAULT_ROLE, &WITH_ROLE[..WITH_ROLE.len() - 1]),
        ImageUse::TextureWithRole(role) => (role.as_str(), WITH_ROLE),
        ImageUse::UiImage => {
            image::decode(data, &context.limits)?;
            // A browser turns a photo itself, but a PNG ships without its EXIF chunk.
            let data: Result<Bytes> = if format == MediaType::PNG { upright() } else { Ok(data.clone()) };
            let image = UiImage { name: id.into(), mime: format.mime.into(), data: data?, ..UiImage::default() };
            bundle.value.insert(id, &image)?;
            return Ok(&["data", "mime"]);
        }
    };
    bundle.value.insert(id, &TexturePng::from_image(upright()?, role, &context.limits)?)?;
    if image::is_animated(data) {
        let message = "the image is animated, and a texture shows only its first frame; import it as a UI image to \
                       keep the animation";
        bundle.diagnostics.push(Diagnostic::warning(codes::LEFT_BEHIND, message));
    }
    Ok(decides)
}

/// `old` with the keys that a file `decides` taken from `new`.
pub(crate) fn overlay(table: Table, old: JsonRef<'_>, new: JsonRef<'_>, decides: &[&str]) -> Json {
    let mut record = old.to_json();
    // The editor may have corrected what a font says of itself.
    if table == Table::Fonts && old.get("data") == new.get("data") {
        return record;
    }
    for key in decides {
        match new.get(key) {
            Some(value) => record.set(key, value),
            None => _ = record.remove(key),
        }
    }
    record
}
