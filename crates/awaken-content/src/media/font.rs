//! What a TrueType or OpenType file says about its face.

use awaken_assets::core::{Bytes, Error, Result, codes as core_codes};
use awaken_assets::media::MediaType;
use awaken_assets::records::Font;
use ttf_parser::{PlatformId, RawFace, Style, Tag, name, name_id, os2};

use crate::codes;

const ENGLISH: u16 = 0x0409;

/// The words of a face's name that its weight and style already say.
const WEIGHTS_AND_SLOPES: &[&str] = &[
    "thin", "hairline", "light", "book", "regular", "normal", "roman", "medium", "bold", "heavy", "black", "italic",
    "oblique",
];
/// These belong to the word after them, which is a weight in "Semi Bold" and a width in "Semi Condensed".
const MODIFIERS: &[&str] = &["extra", "ultra", "semi", "demi"];

/// The record of a font. One that does not name its family is given `fallback_name`.
pub(super) fn read(data: Bytes, format: MediaType, fallback_name: &str) -> Result<Font> {
    if ![MediaType::TRUETYPE, MediaType::OPENTYPE].contains(&format) {
        let cause = format!("this is {}, but one TrueType or OpenType face was expected", format.description);
        return Err(Error::new(core_codes::WRONG_KIND, cause).with_remedy("convert it to .ttf or .otf"));
    }
    let face = RawFace::parse(&data, 0).map_err(|cause| damaged(&cause.to_string()).caused_by(cause))?;
    if face.table_records.into_iter().any(|table| u64::from(table.offset) + u64::from(table.length) > data.len() as u64)
    {
        return Err(Error::new(core_codes::CUT_SHORT, "the font is cut short").with_remedy("restore it from a copy"));
    }
    let table = |tag| face.table(Tag::from_bytes(tag));
    let names = table(b"name").and_then(name::Table::parse).ok_or_else(|| damaged("it has no table of names"))?;
    let variable = table(b"fvar").is_some();
    let family = family(&names, variable).unwrap_or_else(|| fallback_name.to_owned());
    let (weight, is_italic) = match table(b"OS/2").and_then(os2::Table::parse) {
        Some(metrics) => (metrics.weight().to_number(), metrics.style() != Style::Normal),
        None => mac_style(table(b"head").unwrap_or_default()),
    };
    Ok(Font {
        name: text(&names, name_id::FULL_NAME).unwrap_or_else(|| family.clone()),
        family,
        weight: weight.into(),
        style: if is_italic { "italic" } else { "normal" }.into(),
        variable,
        license: text(&names, name_id::LICENSE_URL).or_else(|| text(&names, name_id::LICENSE)).unwrap_or_default(),
        data: data.clone(),
        ..Font::default()
    })
}

/// The weight, and whether it is italic, of a font from Apple that has no `OS/2` table.
fn mac_style(head: &[u8]) -> (u16, bool) {
    const LOW_BYTE_OF_STYLE: usize = 45;
    let bits = head.get(LOW_BYTE_OF_STYLE).copied().unwrap_or_default();
    (if bits & 1 == 0 { 400 } else { 700 }, bits & 2 != 0)
}

/// A project tells the faces of a family apart by weight and style alone, so any other difference, such as the width,
/// must be in the family's name.
fn family(names: &name::Table<'_>, is_variable: bool) -> Option<String> {
    if !is_variable && let Some(family) = text(names, name_id::WWS_FAMILY) {
        return Some(family);
    }
    let Some(mut family) = text(names, name_id::TYPOGRAPHIC_FAMILY) else { return text(names, name_id::FAMILY) };
    // A variable font is all its faces, and names only the default one.
    if is_variable {
        return Some(family);
    }
    let Some(face) = text(names, name_id::TYPOGRAPHIC_SUBFAMILY) else { return Some(family) };
    let mut words = face.split([' ', '-']).peekable();
    while let Some(word) = words.next() {
        let is_modifier = MODIFIERS.contains(&word.to_lowercase().as_str());
        let decisive = if is_modifier { words.peek().unwrap_or(&word) } else { &word };
        if !is_weight_or_slope(&decisive.to_lowercase()) {
            family.push(' ');
            family.push_str(word);
        }
    }
    Some(family)
}

/// Whether a word in lower case is made of such words only, as "semibolditalic" is.
fn is_weight_or_slope(mut word: &str) -> bool {
    while let Some(rest) = WEIGHTS_AND_SLOPES.iter().chain(MODIFIERS).find_map(|known| word.strip_prefix(known)) {
        word = rest;
    }
    word.is_empty()
}

/// One of the font's names, in English where it has several.
fn text(table: &name::Table<'_>, id: u16) -> Option<String> {
    let decode = |name: name::Name<'_>| {
        let is_ascii = name.platform_id == PlatformId::Macintosh && name.name.is_ascii();
        let text = name.to_string().or_else(|| is_ascii.then(|| String::from_utf8_lossy(name.name).into_owned()))?;
        (!text.is_empty()).then_some((!matches!(name.language_id, 0 | ENGLISH), text))
    };
    let spellings = table.names.into_iter().filter(|name| name.name_id == id).filter_map(decode);
    spellings.min_by_key(|(is_foreign, _)| *is_foreign).map(|(_, text)| text)
}

fn damaged(cause: &str) -> Error {
    Error::new(codes::BAD_FONT, format!("the font is damaged: {cause}")).with_remedy("restore it from a copy")
}
