//! What a TrueType or OpenType file says about its face.

use awaken_assets::core::{Bytes, Error, Result, codes as core_codes};
use awaken_assets::records::Font;
use ttf_parser::{PlatformId, RawFace, Style, Tag, name, name_id, os2};

use crate::codes;

const ENGLISH: u16 = 0x0409;

/// Whether it is a font of any sort, even one that [`read`] refuses.
pub(super) fn sniff(bytes: &[u8]) -> bool {
    let is_plain =
        matches!(bytes, [0, 1, 0, 0, 0, ..] | [b'O', b'T', b'T', b'O', 0, ..] | [b't', b'r', b'u', b'e', 0, ..]);
    is_plain || wrapper(bytes).is_some()
}

fn wrapper(bytes: &[u8]) -> Option<&'static str> {
    match bytes.first_chunk()? {
        b"wOFF" => Some("a WOFF font"),
        b"wOF2" => Some("a WOFF2 font"),
        b"ttcf" => Some("a collection of fonts"),
        _ => None,
    }
}

/// The record of a font. One that does not name its family is given `fallback_name`.
pub(super) fn read(data: Bytes, fallback_name: &str) -> Result<Font> {
    if let Some(found) = wrapper(&data) {
        let message =
            format!("this is {found}, but one TrueType or OpenType face was expected; convert it to .ttf or .otf");
        return Err(Error::new(core_codes::WRONG_KIND, message));
    }
    let face = RawFace::parse(&data, 0).map_err(|cause| damaged(&cause.to_string()))?;
    if face.table_records.into_iter().any(|table| u64::from(table.offset) + u64::from(table.length) > data.len() as u64)
    {
        return Err(Error::new(core_codes::CUT_SHORT, "the font is cut short; restore it from a copy"));
    }
    let table = |tag| face.table(Tag::from_bytes(tag));
    let names = table(b"name").and_then(name::Table::parse).ok_or_else(|| damaged("it has no table of names"))?;
    let family = text(&names, name_id::TYPOGRAPHIC_FAMILY).or_else(|| text(&names, name_id::FAMILY));
    let family = family.unwrap_or_else(|| fallback_name.to_owned());
    let metrics = table(b"OS/2").and_then(os2::Table::parse);
    let style = match metrics.map(|metrics| metrics.style()).unwrap_or_default() {
        Style::Normal => "normal",
        Style::Italic | Style::Oblique => "italic",
    };
    Ok(Font {
        name: text(&names, name_id::FULL_NAME).unwrap_or_else(|| family.clone()),
        family,
        weight: metrics.map(|metrics| metrics.weight()).unwrap_or_default().to_number().into(),
        style: style.into(),
        variable: table(b"fvar").is_some(),
        license: text(&names, name_id::LICENSE_URL).or_else(|| text(&names, name_id::LICENSE)).unwrap_or_default(),
        data: data.clone(),
        ..Font::default()
    })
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
    Error::new(codes::BAD_FONT, format!("the font is damaged: {cause}; restore it from a copy"))
}
