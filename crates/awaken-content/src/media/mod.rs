//! Files that other programs make: images, sounds, fonts and script sources. Each is named after its file.

mod font;
mod sound;

use std::path::Path;

use awaken_assets::core::{Bytes, Context, Json, JsonRef, Result, json};
use awaken_assets::records::{Language, ScriptAsset, Sound, UiImage};
use awaken_assets::{ProjectBundle, Table, TexturePng, image};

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
    /// An image of the user interface, stored as it is.
    UiImage,
}

/// One file, as the only asset of a bundle.
pub(crate) struct Media {
    pub(crate) bundle: ProjectBundle,
    /// The keys that the file decides. The rest of a record that it replaces was set in the editor, and stays.
    pub(crate) decides: &'static [&'static str],
}

pub(crate) fn describe(file: &[u8]) -> Option<&'static str> {
    let sorts = [
        (image::sniff(file).is_some(), "an image"),
        (font::sniff(file), "a font"),
        (sound::mime(file, "").is_some(), "a sound"),
    ];
    sorts.into_iter().find_map(|(is_it, words)| is_it.then_some(words))
}

/// The id that a file's name gives, and its language if it is a script's source. Declarations (`.d.ts`) are no script.
pub(crate) fn id_and_language(path: &Path) -> (String, Option<Language>) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let lower = name.to_ascii_lowercase();
    let is_source = |ending: &str| lower.len() > ending.len() && lower.ends_with(ending) && !lower.ends_with(".d.ts");
    match SOURCE_ENDINGS.iter().find(|(ending, _)| is_source(ending)) {
        Some((ending, language)) => (name[..name.len() - ending.len()].to_owned(), Some(language.clone())),
        None => (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), None),
    }
}

/// Reads a file as the asset `id`; `None` when it is of none of these sorts.
pub(crate) fn read(path: &Path, data: &Bytes, id: &str, images: &ImageUse, context: &Context) -> Result<Option<Media>> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let (name, mut bundle) = (id.to_owned(), ProjectBundle::new());
    let decides: &[&str] = if let Some(mime) = image::sniff(data) {
        read_image(&mut bundle, id, mime, data, images, context)?
    } else if font::sniff(data) {
        bundle.insert(id, &font::read(data.clone(), id)?)?;
        &["data", "family", "weight", "style", "variable"]
    } else if let Some(mime) = sound::mime(data, &extension) {
        bundle.insert(id, &Sound { name, mime: mime.into(), data: data.clone(), ..Sound::default() })?;
        &["data", "mime"]
    } else if let (_, Some(language)) = id_and_language(path) {
        json::check_real_content(data)?;
        let source = std::str::from_utf8(data).map(Into::into).or_else(|_| json::decode_text(data))?.into_owned();
        bundle.insert(id, &ScriptAsset { name, source, language, ..ScriptAsset::default() })?;
        &["source", "language", "wasm"]
    } else {
        return Ok(None);
    };
    Ok(Some(Media { bundle, decides }))
}

fn read_image(
    bundle: &mut ProjectBundle,
    id: &str,
    mime: &str,
    data: &Bytes,
    images: &ImageUse,
    context: &Context,
) -> Result<&'static [&'static str]> {
    const WITH_ROLE: &[&str] = &["data", "width", "height", "png", "z", "format", "mime", "role"];
    let (role, decides) = match images {
        ImageUse::Texture => (DEFAULT_ROLE, &WITH_ROLE[..WITH_ROLE.len() - 1]),
        ImageUse::TextureWithRole(role) => (role.as_str(), WITH_ROLE),
        ImageUse::UiImage => {
            image::decode(data, &context.limits)?;
            bundle.insert(
                id,
                &UiImage { name: id.into(), mime: mime.into(), data: data.clone(), ..UiImage::default() },
            )?;
            return Ok(&["data", "mime"]);
        }
    };
    bundle.insert(id, &TexturePng::from_image(data.clone(), role, &context.limits)?)?;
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
