//! One file's content: what its extension says it is, and which values a file can hold exactly.

use awaken_core::json::{check_real_content, decode_text, has_unpaired_surrogate};
use awaken_core::{Error, Json, JsonRef, Position, Result, codes};

use crate::files::unpacked::has_extension;
use crate::media::{self, MediaType};

const TEXT_EXTENSIONS: &[&str] = &["ts", "mts", "js", "mjs", "c", "h", "cpp", "wgsl", "txt"];

pub(super) fn is_text_file(path: &str) -> bool {
    TEXT_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// The extension of an imported file, by its content or else its media type.
pub(super) fn imported_extension(bytes: &[u8], mime: Option<&str>) -> &'static str {
    media::sniff(bytes).or_else(|| MediaType::for_mime(mime?)).map_or("bin", |found| found.extension)
}

pub(super) fn script_extension(language: Option<&str>) -> &'static str {
    match language {
        None | Some("typescript") => "ts",
        Some("assemblyscript") => "as.ts",
        Some("javascript") => "js",
        Some("c") => "c",
        Some(_) => "txt",
    }
}

/// Refuses a Git LFS pointer. An empty file is an empty script or span.
pub(super) fn check_not_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.is_empty() { Ok(()) } else { check_real_content(bytes) }
}

/// The file for a string, if reading it would give the string back exactly.
pub(super) fn text_file(value: JsonRef<'_>) -> Option<Vec<u8>> {
    let bytes = value.as_str()?.into_owned().into_bytes();
    read_text(&bytes).is_ok_and(|read| read.view().is_identical(value)).then_some(bytes)
}

/// A script's or shader's file as a string. UTF-8 is taken exactly, with its byte order mark and line ends.
pub(super) fn read_text(bytes: &[u8]) -> Result<Json> {
    check_not_pointer(bytes)?;
    let text = match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => decode_text(bytes)?,
    };
    if let Some(offset) = conflict_start(&text) {
        let error =
            Error::new(codes::CONFLICT_MARKER, "found a git conflict marker").with_remedy("resolve the conflict");
        return Err(error.at_position(Position::in_text(&text, offset)));
    }
    if !has_unpaired_surrogate(&text) {
        return Ok(Json::from(&*text));
    }
    // In a file these private-use characters are themselves, which only parsing tells `Json`.
    let spell = |character: char| {
        let plain = character.to_string();
        let quoted = Json::from(&*plain).to_string();
        if has_unpaired_surrogate(&plain) { plain } else { quoted[1..quoted.len() - 1].to_owned() }
    };
    format!("\"{}\"", text.chars().map(spell).collect::<String>()).parse()
}

pub(super) fn conflict_start(text: &str) -> Option<usize> {
    let line_starting = |marker: &str, from: usize| {
        let mut offsets = text[from..].match_indices(marker).map(|(offset, _)| from + offset);
        offsets.find(|&offset| matches!(&text[..offset], "" | "\u{FEFF}") || text[..offset].ends_with('\n'))
    };
    line_starting("<<<<<<<", 0).filter(|&start| line_starting(">>>>>>>", start).is_some())
}
