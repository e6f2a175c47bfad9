//! Textures' PNG files, which people replace, so that the record must follow the file.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use awaken_core::internal::parallel;
use awaken_core::json::Place;
use awaken_core::{Bytes, Context, Diagnostic, Error, Json, JsonRef, Limits, Outcome, Result};

use super::file_tree::FileMap;
use super::names::PathsByPointer;
use super::{codes, tree};
use crate::codec::plain_png;
use crate::files::fingerprint::Fingerprint;
use crate::files::unpacked::has_extension;
use crate::media::MediaType;
use crate::{Table, image};

/// The PNG files that decode and that a project holds as they are, so that none is expanded twice.
#[derive(Default)]
pub(super) struct CheckedPngs {
    earlier: BTreeSet<Fingerprint>,
    passed: Mutex<BTreeSet<Fingerprint>>,
}

impl CheckedPngs {
    /// With those that passed in an earlier run.
    pub(super) fn knowing(earlier: BTreeSet<Fingerprint>) -> CheckedPngs {
        CheckedPngs { earlier, passed: Mutex::default() }
    }

    /// Those that this run has met.
    pub(super) fn passed(&self) -> BTreeSet<Fingerprint> {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeSet<Fingerprint>> {
        self.passed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_all(&self, fields: &[BinaryField<'_>], context: &Context) -> Vec<Result<Png>> {
        let files = parallel::map(fields, |field| {
            let content = Fingerprint::of(field.bytes);
            (field.bytes, content, self.earlier.contains(&content) || self.lock().contains(&content))
        });
        let phase = context.phase("Checking textures", files.iter().filter(|(.., is_known)| !is_known).count());
        parallel::map(&files, |&(file, content, is_known)| {
            let png = Png::read(file, is_known, &context.limits)?;
            if png.bytes == *file {
                self.lock().insert(content);
            }
            if !is_known {
                phase.advance();
            }
            Ok(png)
        })
    }
}

/// A document whose textures agree with their files.
pub(super) struct Updated {
    pub(super) document: Json,
    /// What the document holds for each PNG file that could not be stored unchanged.
    pub(super) converted: FileMap,
}

/// A member of a texture's record that holds bytes. Another writer may not call it `data`.
struct BinaryField<'a> {
    pointer: String,
    id: String,
    key: String,
    record: JsonRef<'a>,
    bytes: &'a Bytes,
}

/// Gives each texture whose file is a `.png` the size of that file, which must decode.
pub(super) fn update_from_files(
    mut document: Json,
    paths: &PathsByPointer,
    checked: &CheckedPngs,
    context: &Context,
) -> Result<Outcome<Updated>> {
    let mut fields = binary_fields(&document);
    fields.retain(|field| paths.get(&field.pointer).is_some_and(|path| has_extension(path, "png")));
    let mut records = HashMap::new();
    let mut converted = FileMap::new();
    let mut notes = Vec::new();
    for (field, png) in fields.iter().zip(checked.read_all(&fields, context)) {
        let path = &paths[&field.pointer];
        let png = png.map_err(|error| error.in_file(path))?;
        png.describe_in(records.entry(field.id.clone()).or_insert_with(|| field.record.to_json()), &field.key);
        if png.bytes != *field.bytes {
            let message = "the PNG is interlaced or not 8-bit, so the project holds it as plain 8-bit RGBA";
            notes.push(Diagnostic::info(codes::PNG_CONVERTED, message).in_file(path));
            converted.insert(path.clone(), png.bytes);
        }
    }
    let key = Table::Textures.key();
    if let Some(table) = document.get(key)
        && let Some(updated) = tree::with_children(table, |id, _| records.remove(id))
    {
        document.set(key, updated);
    }
    Ok(Outcome::new(Updated { document, converted }, notes))
}

/// The pointers of the spans that [`update_from_files`] would leave exactly as they are, and so may be `.png` files.
pub(super) fn plain_pngs(document: &Json, checked: &CheckedPngs, context: &Context) -> HashSet<String> {
    let mut fields = binary_fields(document);
    fields.retain(|field| image::is_storable_png(field.bytes));
    let mut pointers = HashSet::new();
    for (field, png) in fields.iter().zip(checked.read_all(&fields, context)) {
        let Ok(png) = png else { continue };
        let mut record = field.record.to_json();
        png.describe_in(&mut record, &field.key);
        if record.view() == field.record {
            pointers.insert(field.pointer.clone());
        }
    }
    pointers
}

fn binary_fields(document: &Json) -> Vec<BinaryField<'_>> {
    let table = Table::Textures.key();
    let mut fields = Vec::new();
    let Some(records) = document.get(table) else { return fields };
    for (id, record) in tree::labelled(records) {
        for (key, value) in record.members() {
            if let Some(bytes) = value.as_bytes() {
                let pointer = Place::ROOT.key(table).key(&id).key(&key).to_string();
                fields.push(BinaryField { pointer, id: id.to_string(), key: key.into_owned(), record, bytes });
            }
        }
    }
    fields
}

/// A PNG file that a project can hold.
struct Png {
    width: u32,
    height: u32,
    bytes: Bytes,
}

impl Png {
    fn read(file: &Bytes, is_known: bool, limits: &Limits) -> Result<Png> {
        if !file.is_empty() && image::format(file) != Some(MediaType::PNG) {
            return Err(
                Error::new(crate::codes::BAD_IMAGE, "this is not a PNG file").with_remedy("save the image as one")
            );
        }
        let (width, height) = image::size(file, limits)?;
        if is_known || plain_png::is_valid(file, width, height) {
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
            let is_wrong = match record.get(key) {
                Some(stated) => stated.as_i64() != Some(size.into()),
                None => is_ours,
            };
            if is_wrong {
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
