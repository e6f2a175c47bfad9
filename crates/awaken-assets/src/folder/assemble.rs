//! Files, assembled into a project's document.
//!
//! Invariant: each file is read at most once, and only by a path that stays inside the folder. So no cycle or
//! repetition makes the document larger than the folder.

use std::collections::{HashMap, HashSet};

use awaken_core::json::{Kind, Place, parse_file};
use awaken_core::{
    Bytes, Context, Diagnostic, Error, Json, JsonRef, Limit, Limits, Outcome, Result, codes as core_codes,
};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::file_tree::{FileMap, FileTree};
use super::names::{self, PathsByPointer};
use super::textures::CheckedPngs;
use super::tree::{self, FILE, LITERAL};
use super::unversioned::Unclaimed;
use super::{codes, content, textures};
use crate::PROJECT_VERSION;
use crate::files::unpacked::{has_extension, names_a_part};
use crate::layout::{PROJECT_FILE, Part, Shape, VERSION_KEY};

/// A path in `project.json` and one in an index are steps of the walk that add no level to the document.
const STEPS_BETWEEN_FILES: usize = 2;

/// The document that these files hold, for [`ProjectBundle::from_json`](crate::ProjectBundle::from_json).
///
/// It touches no disk. Each texture's PNG is decoded, and gives the texture its size.
pub fn assemble(files: &FileMap, context: &Context) -> Result<Outcome<Json>> {
    let Assembly { document, paths, mut diagnostics, errors } = Assembly::of(files, &context.limits);
    if let Some(error) = errors.into_iter().next() {
        return Err(error);
    }
    let updated =
        textures::update_from_files(document, &paths, &CheckedPngs::default(), context)?.report_to(&mut diagnostics);
    Ok(Outcome::new(updated.document, diagnostics))
}

/// As much of a document as could be read. It is whole only if there are no errors.
#[derive(Default)]
pub(super) struct Assembly {
    pub(super) document: Json,
    pub(super) paths: PathsByPointer,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) errors: Vec<Error>,
}

impl Assembly {
    /// Follows every path, going on past a bad file so that the names of the others are known.
    pub(super) fn of(files: &dyn FileTree, limits: &Limits) -> Assembly {
        let mut assembler =
            Assembler { files, limits, seen: HashSet::new(), unclaimed: None, result: Assembly::default() };
        match assembler.project() {
            Ok(document) => assembler.result.document = document,
            Err(error) => assembler.result.errors.push(error.in_file(PROJECT_FILE)),
        }
        assembler.result
    }
}

struct Assembler<'a> {
    files: &'a dyn FileTree,
    limits: &'a Limits,
    seen: HashSet<String>,
    /// Present in a folder without a version.
    unclaimed: Option<Unclaimed>,
    result: Assembly,
}

/// Where a value stands, in the document and in the folder.
#[derive(Clone, Copy)]
struct Location<'a> {
    part: &'static Part,
    place: Place<'a>,
    /// Levels below the top-level key.
    level: usize,
    /// Levels and files passed, which bounds the recursion.
    steps: usize,
    file: &'a str,
}

impl Assembler<'_> {
    fn project(&mut self) -> Result<Json> {
        let path = self.files.locate(PROJECT_FILE);
        let bytes = self.files.read(&path)?.ok_or_else(|| not_a_project("there is no such file"))?;
        self.seen.insert(path.clone());
        self.result.paths.insert(String::new(), path);
        let mut top = self.parse(&bytes, PROJECT_FILE)?;
        match top.remove(VERSION_KEY) {
            Some(version) => check_version(&version)?,
            None if names_a_part(top.view()) => self.unclaimed = Some(Unclaimed::of(self.files.parts())),
            None => return Err(not_a_project(&format!("it has no \"{VERSION_KEY}\" and names no scenes"))),
        }
        let top = match tree::as_marker(top.view()) {
            Some((LITERAL, inner)) => inner,
            _ => top.view(),
        };
        let document = tree::with_children(top, |key, value| self.part(key, value)).unwrap_or_else(|| top.to_json());
        if document.view().nests_deeper_than(self.limits.json_depth) {
            return Err(self.too_deep());
        }
        self.result.paths = labelled_by_id(std::mem::take(&mut self.result.paths), &document);
        if self.unclaimed.is_some() {
            self.refuse_unclaimed();
        }
        Ok(document)
    }

    /// In a folder that another tool wrote, a file that we cannot place may well be a part of the game.
    fn refuse_unclaimed(&mut self) {
        for path in self.files.parts().into_iter().filter(|path| !self.seen.contains(path)) {
            let cause = format!("{PROJECT_FILE} has no \"{VERSION_KEY}\", and no record can be told to own this file");
            let remedy =
                "pack the folder with the tool that wrote it, or move the file away if the game does not need it";
            self.result.errors.push(Error::new(codes::STRAY_FILE, cause).with_remedy(remedy).in_file(path));
        }
    }

    fn part(&mut self, key: &str, value: JsonRef<'_>) -> Option<Json> {
        let location =
            Location { part: Part::of(key), place: Place::ROOT.key(key), level: 0, steps: 0, file: PROJECT_FILE };
        if location.part.is_named_by_path() && value.kind() == Kind::String {
            let content = self.file(value, location);
            return Some(self.or_null(content, location));
        }
        self.value(value, location)
    }

    /// What `value` stands for; `None` for itself.
    fn value(&mut self, value: JsonRef<'_>, location: Location<'_>) -> Option<Json> {
        if !matches!(value.kind(), Kind::Array | Kind::Object) || !tree::may_hold_marker(value) {
            return None;
        }
        let content = match tree::as_marker(value) {
            _ if location.steps > self.limits.json_depth.saturating_add(STEPS_BETWEEN_FILES) => Err(self.too_deep()),
            None => return self.children(value, location),
            Some((FILE, path)) => self.file(path, location),
            Some((LITERAL, inner)) => Ok(self.children(inner, location).unwrap_or_else(|| inner.to_json())),
            Some((_, text)) => decode_base64(text),
        };
        Some(self.or_null(content, location))
    }

    fn children(&mut self, value: JsonRef<'_>, location: Location<'_>) -> Option<Json> {
        let level = location.level + 1;
        let steps = location.steps + 1;
        tree::with_children(value, |label, child| {
            self.value(child, Location { place: location.place.key(label), level, steps, ..location })
        })
    }

    fn file(&mut self, path: JsonRef<'_>, location: Location<'_>) -> Result<Json> {
        let path = self.claim(path, location)?;
        let content = match self.files.read(&path) {
            Ok(Some(bytes)) => self.content(bytes, Location { file: &path, ..location }),
            Ok(None) => Err(Error::new(codes::MISSING_PART, "the file is missing")
                .with_remedy(format!("restore it, or take its entry out of {}", location.file))),
            Err(error) => Err(error),
        };
        content.map_err(|error| error.in_file(&path))
    }

    /// Checks a path, and notes which value its file holds.
    fn claim(&mut self, path: JsonRef<'_>, location: Location<'_>) -> Result<String> {
        let bad_path = |cause: &str| Error::new(codes::BAD_PATH, format!("{} {cause}", path.summary()));
        let Some(inside) = path.as_str().filter(|path| names::stays_inside(path)) else {
            let remedy = "write it from the folder's top, as in \"scenes/Level.json\"";
            return Err(bad_path("is not a path inside the folder").with_remedy(remedy));
        };
        let located = self.files.locate(&inside);
        if !self.seen.insert(located.clone()) {
            return Err(bad_path("is named twice").with_remedy("give each entry a file of its own"));
        }
        self.result.paths.insert(location.place.to_string(), located.clone());
        Ok(located)
    }

    fn content(&mut self, bytes: Bytes, location: Location<'_>) -> Result<Json> {
        if content::is_text_file(location.file) {
            return content::read_text(&bytes);
        }
        if !has_extension(location.file, "json") {
            content::check_not_pointer(&bytes)?;
            return Ok(bytes.into());
        }
        let json = self.parse(&bytes, location.file)?;
        if location.part.is_scene_at(location.level) {
            return Ok(json);
        }
        let json = match (&mut self.unclaimed, location.level, location.place.last_key()) {
            (Some(unclaimed), 0, _) => unclaimed.mark_index(location.part, json),
            (Some(unclaimed), 1, Some(id)) => unclaimed.mark_record(location.part, id, json),
            _ => json,
        };
        if tree::as_marker(json.view()).is_some_and(|(name, _)| name == FILE) {
            return Err(
                Error::new(codes::BAD_PATH, "the file only names another").with_remedy("name that one in its place")
            );
        }
        Ok(self.value(json.view(), Location { steps: location.steps + 1, ..location }).unwrap_or(json))
    }

    fn parse(&mut self, bytes: &[u8], path: &str) -> Result<Json> {
        Ok(parse_file(bytes, self.limits)?.in_file(path).report_to(&mut self.result.diagnostics))
    }

    fn or_null(&mut self, content: Result<Json>, location: Location<'_>) -> Json {
        match content {
            Ok(content) => content,
            Err(error) => {
                self.result.errors.push(error.in_file(location.file));
                Json::NULL
            }
        }
    }

    fn too_deep(&self) -> Error {
        Limit::JsonDepth.exceeded("the files together nest too deep", self.limits.json_depth)
    }
}

/// In a table that is a list of files, a record's `id` is known only once its file has been read.
fn labelled_by_id(paths: PathsByPointer, document: &Json) -> PathsByPointer {
    let mut by_index = HashMap::new();
    for (key, table) in document.members() {
        if Part::of(&key).shape != Shape::FilePerRecord || table.kind() != Kind::Array {
            continue;
        }
        let place = Place::ROOT.key(&key);
        for (index, (id, _)) in tree::labelled(table).enumerate() {
            by_index.insert(place.key(&tree::unnamed(index)).to_string(), place.key(&id).to_string());
        }
    }
    let relabel = |pointer: String| {
        let (record, rest) = Place::split_at(&pointer, 2);
        match by_index.get(record) {
            Some(record) => format!("{record}{rest}"),
            None => pointer,
        }
    };
    paths.into_iter().map(|(pointer, path)| (relabel(pointer), path)).collect()
}

fn decode_base64(text: JsonRef<'_>) -> Result<Json> {
    let not_base64 = || {
        Error::new(core_codes::WRONG_TYPE, format!("expected base64 text, found {}", text.summary()))
            .with_remedy("restore the value")
    };
    let encoded = text.as_str().ok_or_else(not_base64)?;
    let bytes = STANDARD.decode(&*encoded).map_err(|cause| not_base64().caused_by(cause))?;
    Ok(Bytes::from(bytes).into())
}

fn check_version(version: &Json) -> Result<()> {
    let current = i64::from(PROJECT_VERSION);
    match version.view().as_i64() {
        Some(found) if found == current => Ok(()),
        Some(found) if found > current => {
            let message = format!("this project is version {found}, but this build reads up to {current}");
            Err(Error::new(core_codes::NEWER_VERSION, message))
        }
        _ => {
            let message = format!("expected {current}, found {}", version.view().summary());
            Err(Error::new(core_codes::WRONG_TYPE, message)
                .with_remedy("restore the value")
                .at(Place::ROOT.key(VERSION_KEY)))
        }
    }
}

fn not_a_project(cause: &str) -> Error {
    Error::new(codes::NOT_A_PROJECT_FOLDER, format!("{cause}, so this is not an unpacked project"))
        .with_remedy("name a folder into which a project was unpacked")
}
