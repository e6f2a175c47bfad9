//! Textures' PNG files, which people replace, so that the record must follow the file.

use std::collections::{HashMap, HashSet};

use awaken_core::internal::parallel;
use awaken_core::json::Place;
use awaken_core::{Bytes, Context, Diagnostic, Error, Json, JsonRef, Limits, Outcome, Result};

use super::names::Owners;
use super::{Files, codes, content, tree};
use crate::codec::plain_png;
use crate::media::MediaType;
use crate::{Table, image};

/// A document whose textures agree with their files.
pub(super) struct Adopted {
    pub(super) document: Json,
    /// What the document holds for each PNG file that could not be stored unchanged.
    pub(super) stored: Files,
}

/// A member of a texture's record that holds bytes. Another writer may not call it `data`.
struct Span<'a> {
    pointer: String,
    id: String,
    field: String,
    record: JsonRef<'a>,
    bytes: &'a Bytes,
}

/// Gives each texture whose file is a `.png` the size of that file, which must decode.
pub(super) fn adopt(mut document: Json, owners: &Owners, context: &Context) -> Result<Outcome<Adopted>> {
    let path_of = |span: &Span<'_>| owners.get(&span.pointer).filter(|path| content::has_extension(path, "png"));
    let (mut records, mut stored, mut notes) = (HashMap::new(), Files::new(), Vec::new());
    for (span, png) in decoded(spans(&document).filter(|span| path_of(span).is_some()), context) {
        let path = path_of(&span).cloned().unwrap_or_default();
        let png = png.map_err(|error| error.in_file(&path))?;
        png.describe_in(records.entry(span.id).or_insert_with(|| span.record.to_json()), &span.field);
        if png.bytes != *span.bytes {
            let message = "the PNG is interlaced or not 8-bit, so the project holds it as plain 8-bit RGBA";
            notes.push(Diagnostic::info(codes::PNG_CONVERTED, message).in_file(&path));
            stored.insert(path, png.bytes);
        }
    }
    let key = Table::Textures.key();
    if let Some(table) = document.get(key).and_then(|table| tree::with_children(table, |id, _| records.remove(id))) {
        document.set(key, table);
    }
    Ok(Outcome::new(Adopted { document, stored }, notes))
}

/// The pointers of the spans that [`adopt`] would leave exactly as they are, and so may be `.png` files.
pub(super) fn plain_pngs(document: &Json, context: &Context) -> HashSet<String> {
    let is_plain = |span: &Span<'_>, png: &Png| {
        let mut record = span.record.to_json();
        png.describe_in(&mut record, &span.field);
        record.view() == span.record
    };
    let pngs = decoded(spans(document).filter(|span| image::is_storable_png(span.bytes)), context).into_iter();
    pngs.filter(|(span, png)| png.as_ref().is_ok_and(|png| is_plain(span, png))).map(|(span, _)| span.pointer).collect()
}

fn spans(document: &Json) -> impl Iterator<Item = Span<'_>> {
    let key = Table::Textures.key();
    document.get(key).into_iter().flat_map(tree::labelled).flat_map(move |(id, record)| {
        record.members().filter_map(move |(field, value)| {
            let (bytes, pointer) = (value.as_bytes()?, Place::ROOT.key(key).key(&id).key(&field).to_string());
            Some(Span { pointer, id: id.to_string(), field: field.into_owned(), record, bytes })
        })
    })
}

fn decoded<'a>(spans: impl Iterator<Item = Span<'a>>, context: &Context) -> Vec<(Span<'a>, Result<Png>)> {
    let spans: Vec<_> = spans.collect();
    let phase = context.phase("Checking textures", spans.len());
    let pngs = parallel::map(&spans, |span| Png::read(span.bytes, &context.limits).inspect(|_| phase.advance()));
    spans.into_iter().zip(pngs).collect()
}

/// A PNG file that a project can hold.
struct Png {
    width: u32,
    height: u32,
    bytes: Bytes,
}

impl Png {
    fn read(file: &Bytes, limits: &Limits) -> Result<Png> {
        if !file.is_empty() && image::format(file) != Some(MediaType::PNG) {
            return Err(Error::new(crate::codes::BAD_IMAGE, "this is not a PNG file; save the image as one"));
        }
        let (width, height) = image::size(file, limits)?;
        if plain_png::is_sound(file, width, height) {
            return Ok(Png { width, height, bytes: file.clone() });
        }
        let image::Image { width, height, pixels } = image::decode(file, limits)?;
        let is_plain = image::is_storable_png(file);
        let bytes = if is_plain { file.clone() } else { image::encode_png(width, height, &pixels)?.into() };
        Ok(Png { width, height, bytes })
    }

    /// Makes `record` say what this file is. A record of another writer's gains no field of ours.
    fn describe_in(&self, record: &mut Json, field: &str) {
        let is_ours = field == "data";
        for (key, size) in [("width", self.width), ("height", self.height)] {
            if record.get(key).map_or(is_ours, |stated| stated.as_i64() != Some(size.into())) {
                record.set(key, size);
            }
        }
        if is_ours && record.get("png").and_then(JsonRef::as_bool) != Some(true) {
            record.set("png", true);
            record.remove("z");
            record.remove("format");
        }
        record.set(field, self.bytes.clone());
    }
}
