//! Bytes in any of the three forms to a ship file.

use std::fmt::Display;
use std::path::Path;

use awaken_core::internal::parallel;
use awaken_core::json::{self, Kind, Place};
use awaken_core::{Bytes, Context, Diagnostic, Error, Field, Json, JsonRef, Limits, Outcome, Result, Scene};
use awaken_core::{codes as core_codes, migrate_scene};
use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, GeneralPurposeConfig};
use base64::{alphabet, engine::DecodePaddingMode};

use super::container_form::{SCENE_CONTAINER_VERSION, from_container_form};
use super::file::{CONTENT_TAG, MAGIC, VERSION_KEY, clips, replace};
use super::{SCENE_FILE_VERSION, SceneFile, gzip};
use crate::codec::clip::with_key_span;
use crate::container::{self, Container, Header};
use crate::info::ClipInfo;
use crate::{Document, Setting, codes, files, located, tables};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// How every JSON ship file that we write starts.
const OUR_START: &[u8] = br#"{"version":1,"title":"#;

/// Reads the binary container of a ship file, gzipped or not. It keeps its [`warnings`](SceneFile::warnings).
pub fn decode_scene_container(file: impl Into<Bytes>) -> Result<SceneFile> {
    let file = file.into();
    json::check_real_content(&file)?;
    if !gzip::is_gzip(&file) && !Header::has_magic(&file, MAGIC) {
        let error = Error::new(core_codes::WRONG_KIND, "this does not start with AWKS or as gzip does");
        return Err(error.with_remedy("check the file"));
    }
    Ok(SceneFile::decode(file, &Context::default())?.value)
}

impl SceneFile {
    /// Whether `file` is a ship file in one of its forms.
    pub fn sniff(file: &[u8]) -> bool {
        SceneFile::has_magic(file)
            || json::parse_file(file, &Limits::default()).is_ok_and(|json| SceneFile::has_keys(json.value.view()))
    }

    /// Whether the first bytes of a file are those of a ship file that we wrote, in any form. Nothing is parsed.
    pub fn has_magic(start: &[u8]) -> bool {
        if gzip::is_gzip(start) {
            starts_as_ours(&gzip::peek(start, OUR_START.len() as u64))
        } else {
            starts_as_ours(start)
        }
    }

    /// Whether a parsed document is a ship file, whoever wrote it: it has a `scene`, and no tag as a prefab file has.
    pub fn has_keys(json: JsonRef<'_>) -> bool {
        json.get(CONTENT_TAG).is_none()
            && json.get(Setting::Scene.key()).is_some_and(|scene| Scene::read(scene).is_ok())
    }

    /// As [`decode`](Self::decode), for the JSON form once it is parsed.
    pub fn from_json(json: Json, context: &Context) -> Result<Outcome<SceneFile>> {
        from_json_leniently(json, context)?.without_errors()
    }

    /// Reads a ship file in any form, and migrates its scenes. No asset is decoded yet.
    pub fn decode(file: impl Into<Bytes>, context: &Context) -> Result<Outcome<SceneFile>> {
        read_leniently(file.into(), context)?.without_errors()
    }

    /// Opens a ship file in any form. It keeps its [`warnings`](Self::warnings).
    pub fn open(path: impl AsRef<Path>) -> Result<SceneFile> {
        let decoded = SceneFile::decode(files::read(&path)?, &Context::default());
        Ok(decoded.map_err(|error| error.in_file(&path))?.value)
    }
}

fn starts_as_ours(file: &[u8]) -> bool {
    file.starts_with(OUR_START) || (file.len() >= MAGIC.len() && Header::has_magic(file, MAGIC))
}

/// As [`SceneFile::decode`], but each bad span or clip is a diagnostic of error severity.
pub(crate) fn read_leniently(file: Bytes, context: &Context) -> Result<Outcome<SceneFile>> {
    let _phase = context.phase("Reading ship file", 0);
    if !gzip::is_gzip(&file) {
        let (read, container_version) = read_root(&file, &context.limits)?;
        return from_container(read, container_version, &context.limits);
    }
    let content = gzip::expand(&file, &context.limits)?;
    let (read, container_version) = read_root(&content.into(), &context.limits)?;
    // A scene that is stored once is paid for once, since the budget follows the file's size.
    gzip::spend_on_items(&read.value.root, file.len(), &context.limits)?;
    from_container(read, container_version, &context.limits)
}

/// As [`SceneFile::from_json`], and as lenient as [`read_leniently`].
pub(crate) fn from_json_leniently(root: Json, context: &Context) -> Result<Outcome<SceneFile>> {
    let _phase = context.phase("Reading ship file", 0);
    from_container(Container { root, pinned: None }.into(), None, &context.limits)
}

/// `container_version` is `None` for the JSON form.
fn from_container(
    read: Outcome<Container>,
    container_version: Option<u32>,
    limits: &Limits,
) -> Result<Outcome<SceneFile>> {
    let Outcome { value: Container { root, pinned }, diagnostics: mut found } = read;
    if let Some(version) = root.get(VERSION_KEY) {
        let version = u32::read(version).map_err(|error| error.at(Place::ROOT.key(VERSION_KEY)))?;
        check_version("this ship file", version, SCENE_FILE_VERSION)?;
    }
    let lacks_keys = || not_a_ship_file("it has no scene to start with, or is tagged as a content file");
    if root.kind() != Kind::Object {
        return Err(lacks_keys());
    }
    let mut document = SceneFile::of(root, limits)?.document;
    if let Some(version) = container_version {
        from_container_form(&mut document, version)?;
    }
    if !SceneFile::has_keys(document.root.view()) {
        return Err(lacks_keys());
    }
    found.extend(convert_from_json_form(&mut document));
    Ok(Outcome::new(SceneFile { document, pinned, warnings: found.clone() }, found))
}

/// Gives records and scenes the form that they have in a project, and returns what was noticed.
pub(super) fn convert_from_json_form(document: &mut Document) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for convert in [decode_base64, pack_clips, migrate_scenes] {
        for (pointer, converted) in convert(document) {
            match converted {
                Ok(value) => replace(&mut document.root, &pointer, value.at(&pointer).report_to(&mut found)),
                Err(error) => found.push(error.at(pointer).into()),
            }
        }
    }
    found
}

/// The document as it is stored, and the container's version if it is in one.
fn read_root(file: &Bytes, limits: &Limits) -> Result<(Outcome<Container>, Option<u32>)> {
    if Header::has_magic(file, MAGIC) {
        let version = Header::read(file)?.version.get();
        check_version("this ship file's container", version, SCENE_CONTAINER_VERSION)?;
        return Ok((container::read(file, limits)?, Some(version)));
    }
    if crate::is_project(file) {
        return Err(not_a_ship_file("it is a project"));
    }
    Ok((json::parse_file(file, limits)?.map(|root| Container { root, pinned: None }), None))
}

fn not_a_ship_file(cause: &str) -> Error {
    Error::new(core_codes::WRONG_KIND, format!("this is not a ship file: {cause}"))
        .with_remedy("export one from the project")
}

fn check_version(what: &str, version: u32, newest: u32) -> Result<()> {
    if version > newest {
        let cause = format!("{what} is version {version}, but this build reads up to {newest}");
        return Err(Error::new(core_codes::NEWER_VERSION, cause).with_remedy("use a later build"));
    }
    Ok(())
}

/// New values by pointer, or why there is none.
type Changes = Vec<(String, Result<Outcome<Json>>)>;

fn decode_base64(document: &Document) -> Changes {
    parallel::map(&spans_as_text(document), |(pointer, value)| {
        let bytes = value.as_str().map(|text| BASE64.decode(&*text));
        let decoded = match bytes {
            Some(Ok(bytes)) => Ok(Json::from(Bytes::from(bytes)).into()),
            Some(Err(cause)) => Err(not_base64(cause)),
            None => Ok(value.to_json().into()),
        };
        (pointer.clone(), decoded)
    })
}

/// The strings that stand where a project has spans, with their pointers. They are large, so none is unescaped yet.
fn spans_as_text(document: &Document) -> Vec<(String, JsonRef<'_>)> {
    let mut found = Vec::new();
    let mut add = |pointer: &dyn Display, record, field: &str| {
        if let Some(value) = JsonRef::get(record, field)
            && value.kind() == Kind::String
        {
            found.push((format!("{pointer}/{field}"), value));
        }
    };
    for stored in located::records(document) {
        for field in stored.asset.table.span_fields() {
            add(&stored.pointer, stored.record, field);
        }
    }
    for place in tables::span_places_in_settings() {
        let Some(records) = document.root.pointer(&place.pointer) else { continue };
        for (name, record) in records.members() {
            for field in &place.fields {
                add(&Place::of(&place.pointer).key(&name), record, field);
            }
        }
    }
    found
}

fn not_base64(source: base64::DecodeError) -> Error {
    let detail = source.to_string().to_lowercase();
    Error::new(codes::BAD_SPAN, format!("this is not base64 ({})", detail.trim_end_matches('.')))
        .with_remedy("export the game again")
        .caused_by(source)
}

/// A clip with other fields than ours stays as it is, unrecognised.
fn pack_clips(document: &Document) -> Changes {
    let with_arrays: Vec<_> = clips(document).filter(|clip| !ClipInfo::new(clip.record).has_packed_keys()).collect();
    let mut changes: Changes =
        parallel::map(&with_arrays, |clip| (clip.pointer.clone(), with_key_span(clip.record).map(Into::into)));
    changes.retain(|(_, packed)| packed.as_ref().err().is_none_or(|error| error.kind() == codes::ATTRIBUTE_LENGTH));
    changes
}

fn migrate_scenes(document: &Document) -> Changes {
    document.all_scenes().map(|(pointer, scene)| (pointer, Ok(migrate_scene(&scene).map(Json::from)))).collect()
}
