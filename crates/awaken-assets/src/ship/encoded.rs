//! A ship file that is ready to be written, and which of its bytes belong to what.

use std::borrow::Cow;
use std::io::{self, Write};

use awaken_core::{Json, JsonRef, Result};

use super::file::{MAGIC, SceneFile, TITLE_KEY, VERSION_KEY};
use crate::container::{Header, LaidOut};
use crate::{AssetId, Setting, Table};

/// The kind of the bytes that only say what the file is.
pub(super) const HEADER_KIND: &str = "header";

/// A form without gzip. It shares the ship file's bytes, and is cheap to write more than once.
pub(super) enum Encoded {
    Json(Json),
    Container { document: Json, laid_out: LaidOut },
}

/// A run of bytes with one owner. It ends where the next starts.
pub(super) struct Part<'a> {
    pub(super) start: usize,
    /// A top-level key, or [`HEADER_KIND`].
    pub(super) kind: Cow<'a, str>,
    pub(super) asset: Option<AssetId>,
}

impl Encoded {
    pub(super) fn json(file: &SceneFile) -> Result<Encoded> {
        file.to_json_form().map(Encoded::Json)
    }

    pub(super) fn container(file: &SceneFile) -> Result<Encoded> {
        let (version, document) = file.to_container_form();
        let laid_out = LaidOut::new((MAGIC, version), &document, file.pinned.as_ref(), file.limits())?;
        Ok(Encoded::Container { document, laid_out })
    }

    pub(super) fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Encoded::Json(json) => json.view().write_to(out),
            Encoded::Container { laid_out, .. } => laid_out.write_to(out),
        }
    }

    pub(super) fn file_length(&self) -> usize {
        match self {
            Encoded::Json(json) => json.view().text_len(),
            Encoded::Container { laid_out, .. } => laid_out.file_length(),
        }
    }

    /// In the order of the file, from its first byte.
    pub(super) fn parts(&self) -> Vec<Part<'_>> {
        let mut parts = vec![Part { start: 0, kind: HEADER_KIND.into(), asset: None }];
        match self {
            Encoded::Json(json) => add_text(&mut parts, json, 0),
            Encoded::Container { document, laid_out } => {
                add_text(&mut parts, laid_out.json(), Header::SIZE);
                add_blob(&mut parts, document, laid_out);
                // A pinned blob keeps its own order.
                parts.sort_by_key(|part| part.start);
            }
        }
        parts
    }
}

/// Whether a top-level key says what the file is, and holds nothing of the game.
pub(super) fn is_header_key(key: &str) -> bool {
    [VERSION_KEY, TITLE_KEY, Setting::Entry.key()].contains(&key)
}

fn add_text<'a>(parts: &mut Vec<Part<'a>>, root: &'a Json, mut start: usize) {
    // A brace or a comma, the key in quotes, and a colon.
    let before_value = |key: &str| Json::from(key).view().text_len() + 2;
    for (key, value) in root.members() {
        let is_left_out = key == Setting::Scene.key() && value.is_null();
        let kind = if is_header_key(&key) || is_left_out { HEADER_KIND.into() } else { key.clone() };
        parts.push(Part { start, kind, asset: None });
        start += before_value(&key);
        if let Some(table) = Table::from_key(&key) {
            let mut record_start = start;
            for (id, record) in value.members() {
                parts.push(Part { start: record_start, kind: key.clone(), asset: Some(AssetId::new(table, &*id)) });
                record_start += before_value(&id) + record.text_len();
            }
        }
        start += value.text_len();
    }
}

fn add_blob<'a>(parts: &mut Vec<Part<'a>>, document: &'a Json, laid_out: &LaidOut) {
    for ((key, value), with_pairs) in document.members().zip(laid_out.json().view().children()) {
        let mut add = |value, with_pairs, asset: Option<AssetId>| {
            for_each_offset(value, with_pairs, &mut |offset| {
                parts.push(Part { start: laid_out.blob_start() + offset, kind: key.clone(), asset: asset.clone() });
            });
        };
        match Table::from_key(&key) {
            Some(table) if value.members().next().is_some() => {
                for ((id, record), with_pairs) in value.members().zip(with_pairs.children()) {
                    add(record, with_pairs, Some(AssetId::new(table, id)));
                }
            }
            _ => add(value, with_pairs, None),
        }
    }
}

/// Visits the offset that `with_pairs` has for each span of `value` that is not empty.
fn for_each_offset(value: JsonRef<'_>, with_pairs: JsonRef<'_>, visit: &mut dyn FnMut(usize)) {
    if let Some(bytes) = value.as_bytes() {
        if !bytes.is_empty()
            && let Some(offset) = with_pairs.items().next().and_then(JsonRef::as_f64)
        {
            visit(offset as usize);
        }
    } else if value.holds_bytes() {
        for (child, with_pairs) in value.children().zip(with_pairs.children()) {
            for_each_offset(child, with_pairs, visit);
        }
    }
}
