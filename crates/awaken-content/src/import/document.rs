//! The JSON of a file that may be one to import.
//!
//! Invariant: a damaged file is not passed over as a stray one, or an import of its folder would not be all or nothing.
//! A folder may also hold JSON with comments, such as a `tsconfig.json`, so only a telling key makes a syntax error count.

use std::borrow::Cow;
use std::path::Path;

use awaken_assets::core::internal::claims_to_be_json;
use awaken_assets::core::{Json, Limits, Outcome, Result, json};

use crate::kind::ContentKind;
use crate::media;

/// How much is searched of a file whose text cannot be decoded.
const MAX_UNDECODED_BYTES: usize = 4096;

/// A key and the start of its value, for each kind of scene that a file may hold under any name.
const SCENE_MEMBERS: &[(&str, &str)] = &[
    ("entities", "["),
    // Yugma
    ("objects", "{"),
    // bg2
    ("fileType", "\"vwgl::scene\""),
];

/// The document of a file that may be a content file or a scene. Other JSON, such as a model's, is not parsed.
pub(super) fn parse_if_importable(path: &Path, file: &[u8], limits: &Limits) -> Result<Option<Outcome<Json>>> {
    let is_source = media::id_and_language(path).1.is_some();
    if !is_source && claims_to_be_json(path, file) && has_telling_key(&searchable_text(file)) {
        return json::parse_file(file, limits).map(Some);
    }
    let Ok(text) = json::decode_text(file) else { return Ok(None) };
    if !text.contains("\"entities\"") && !ContentKind::may_be_in(&text) {
        return Ok(None);
    }
    Ok(Json::parse_with(text, limits).ok())
}

fn searchable_text(file: &[u8]) -> Cow<'_, str> {
    json::decode_text(file).unwrap_or_else(|_| {
        // Without its zero bytes, the ASCII in UTF-16 reads as it does in UTF-8.
        String::from_utf8_lossy(&file[..file.len().min(MAX_UNDECODED_BYTES)]).replace('\0', "").into()
    })
}

fn has_telling_key(text: &str) -> bool {
    let mut tags = ContentKind::ALL.iter().filter_map(|kind| kind.tag());
    SCENE_MEMBERS.iter().any(|(key, value)| has_member(text, key, value))
        || tags.any(|tag| has_member(text, "awaken", &format!("\"{tag}\"")))
        || (has_member(text, "hooks", "{") && has_member(text, "id", "\""))
}

/// Whether `key` stands before a value that starts so. The colon between them may be what is missing.
fn has_member(text: &str, key: &str, value_start: &str) -> bool {
    let is_between = |character: char| character == ':' || character.is_whitespace();
    let quoted = format!("\"{key}\"");
    let mut values =
        text.match_indices(&quoted).map(|(at, _)| text[at + quoted.len()..].trim_start_matches(is_between));
    values.any(|value| value.starts_with(value_start))
}
