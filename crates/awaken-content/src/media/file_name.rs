//! What a file's name says: the id of its asset, and what to expect of its content.

use std::path::Path;

use awaken_assets::media::MediaType;
use awaken_assets::records::Language;
use unicode_normalization::UnicodeNormalization;

use super::unsupported::is_importable;

/// The longer ending stands first.
const SOURCE_ENDINGS: &[(&str, Language)] =
    &[(".as.ts", Language::AssemblyScript), (".ts", Language::TypeScript), (".c", Language::C)];

/// The format to import that a file's name promises.
pub(crate) fn promised_by(path: &Path) -> Option<MediaType> {
    MediaType::for_extension(path.extension()?.to_str()?).filter(|&format| is_importable(format))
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
