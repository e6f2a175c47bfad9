//! Files, joined into a project's document.
//!
//! Invariant: each file is read at most once, and only by a path that stays inside the folder. So no cycle or
//! repetition makes the document larger than the folder.

use std::collections::{HashMap, HashSet};

use awaken_core::json::{Kind, Place, parse_file};
use awaken_core::{Bytes, Context, Diagnostic, Error, Json, JsonRef, Limits, Outcome, Result, codes as core_codes};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::bare::{self, Unclaimed};
use super::layout::{self, PROJECT_FILE, Part, Shape, VERSION_KEY};
use super::names::{self, Owners};
use super::tree::{self, FILE, LITERAL};
use super::{Files, codes, content, textures};
use crate::PROJECT_VERSION;

/// A path in `project.json` and one in an index are steps of the walk that add no level to the document.
const STEPS_BETWEEN_FILES: usize = 2;

/// The document that these files hold, for [`ProjectBundle::from_json`](crate::ProjectBundle::from_json).
///
/// It touches no disk. Each texture's PNG is decoded, and gives the texture its size.
pub fn join(files: &Files, context: &Context) -> Result<Outcome<Json>> {
    let Joined { document, owners, mut diagnostics, errors } = assemble(files, &context.limits);
    if let Some(error) = errors.into_iter().next() {
        return Err(error);
    }
    let adopted = textures::adopt(document, &owners, context)?.report_to(&mut diagnostics);
    Ok(Outcome::new(adopted.document, diagnostics))
}

/// Where the files come from.
pub(super) trait Source {
    /// The path under which the file is really kept.
    fn locate(&self, path: &str) -> String;
    /// The content of a located file; `None` when there is no such file.
    fn read(&self, path: &str) -> Result<Option<Bytes>>;
    /// The files in the project's subfolders.
    fn parts(&self) -> Vec<String>;
}

impl Source for Files {
    fn locate(&self, path: &str) -> String {
        let other_form = || self.keys().find(|known| names::same_but_for_unicode_form(known, path));
        self.get_key_value(path).map(|(known, _)| known).or_else(other_form).map_or(path, String::as_str).to_owned()
    }

    fn read(&self, path: &str) -> Result<Option<Bytes>> {
        Ok(self.get(path).cloned())
    }

    fn parts(&self) -> Vec<String> {
        let is_part =
            |path: &&String| layout::is_in_project_subfolder(path) && !path.split('/').any(layout::is_ignored);
        self.keys().filter(is_part).cloned().collect()
    }
}

/// As much of a document as could be read. It is whole only if there are no errors.
#[derive(Default)]
pub(super) struct Joined {
    pub(super) document: Json,
    pub(super) owners: Owners,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) errors: Vec<Error>,
}

/// Follows every path, going on past a bad file so that the names of the others are known.
pub(super) fn assemble(source: &dyn Source, limits: &Limits) -> Joined {
    let mut joiner = Joiner { source, limits, seen: HashSet::new(), bare: None, joined: Joined::default() };
    match joiner.project() {
        Ok(document) => joiner.joined.document = document,
        Err(error) => joiner.joined.errors.push(error.in_file(PROJECT_FILE)),
    }
    joiner.joined
}

struct Joiner<'a> {
    source: &'a dyn Source,
    limits: &'a Limits,
    seen: HashSet<String>,
    /// Present in a folder without a version.
    bare: Option<Unclaimed>,
    joined: Joined,
}

/// Where a value stands, in the document and in the folder.
#[derive(Clone, Copy)]
struct Spot<'a> {
    part: &'static Part,
    place: Place<'a>,
    /// Levels below the top-level key.
    level: usize,
    /// Levels and files passed, which bounds the recursion.
    steps: usize,
    file: &'a str,
}

impl Joiner<'_> {
    fn project(&mut self) -> Result<Json> {
        let path = self.source.locate(PROJECT_FILE);
        let bytes = self.source.read(&path)?.ok_or_else(|| not_a_project("there is no such file"))?;
        self.seen.insert(path.clone());
        self.joined.owners.insert(String::new(), path);
        let mut top = self.parse(&bytes, PROJECT_FILE)?;
        match top.remove(VERSION_KEY) {
            Some(version) => check_version(&version)?,
            None if bare::is_project(top.view()) => self.bare = Some(Unclaimed::of(self.source.parts())),
            None => return Err(not_a_project(&format!("it has no \"{VERSION_KEY}\" and names no scenes"))),
        }
        let top = tree::as_marker(top.view()).filter(|(name, _)| *name == LITERAL).map_or(top.view(), |found| found.1);
        let document = tree::with_children(top, |key, value| self.part(key, value)).unwrap_or_else(|| top.to_json());
        if document.view().nests_deeper_than(self.limits.json_depth) {
            return Err(self.too_deep());
        }
        self.joined.owners = labelled_by_id(std::mem::take(&mut self.joined.owners), &document);
        if self.bare.is_some() {
            self.refuse_unclaimed();
        }
        Ok(document)
    }

    /// In a folder that another tool wrote, a file that we cannot place may well be a part of the game.
    fn refuse_unclaimed(&mut self) {
        for path in self.source.parts().into_iter().filter(|path| !self.seen.contains(path)) {
            let message = format!(
                "{PROJECT_FILE} has no \"{VERSION_KEY}\", and no record can be told to own this file; pack the folder \
                 with the tool that wrote it, or move the file away if the game does not need it"
            );
            self.joined.errors.push(Error::new(codes::STRAY_FILE, message).in_file(path));
        }
    }

    fn part(&mut self, key: &str, value: JsonRef<'_>) -> Option<Json> {
        let spot = Spot { part: Part::of(key), place: Place::ROOT.key(key), level: 0, steps: 0, file: PROJECT_FILE };
        if spot.part.is_named_by_path() && value.kind() == Kind::String {
            let content = self.file(value, spot);
            return Some(self.or_null(content, spot));
        }
        self.value(value, spot)
    }

    /// What `value` stands for; `None` for itself.
    fn value(&mut self, value: JsonRef<'_>, spot: Spot<'_>) -> Option<Json> {
        if !matches!(value.kind(), Kind::Array | Kind::Object) || !tree::may_hold_marker(value) {
            return None;
        }
        let content = match tree::as_marker(value) {
            _ if spot.steps > self.limits.json_depth.saturating_add(STEPS_BETWEEN_FILES) => Err(self.too_deep()),
            None => return self.children(value, spot),
            Some((FILE, path)) => self.file(path, spot),
            Some((LITERAL, inner)) => Ok(self.children(inner, spot).unwrap_or_else(|| inner.to_json())),
            Some((_, text)) => decode_base64(text),
        };
        Some(self.or_null(content, spot))
    }

    fn children(&mut self, value: JsonRef<'_>, spot: Spot<'_>) -> Option<Json> {
        let (level, steps) = (spot.level + 1, spot.steps + 1);
        tree::with_children(value, |label, child| {
            self.value(child, Spot { place: spot.place.key(label), level, steps, ..spot })
        })
    }

    fn file(&mut self, path: JsonRef<'_>, spot: Spot<'_>) -> Result<Json> {
        let path = self.claim(path, spot)?;
        let missing = || {
            let message = format!("the file is missing; restore it, or take its entry out of {}", spot.file);
            Error::new(codes::MISSING_PART, message)
        };
        let bytes = self.source.read(&path).and_then(|bytes| bytes.ok_or_else(missing));
        bytes.and_then(|bytes| self.content(bytes, Spot { file: &path, ..spot })).map_err(|error| error.in_file(&path))
    }

    /// Checks a path, and notes which value its file holds.
    fn claim(&mut self, path: JsonRef<'_>, spot: Spot<'_>) -> Result<String> {
        let bad_path = |cause: &str| Error::new(codes::BAD_PATH, format!("{} {cause}", path.summary()));
        let inside = path.as_str().filter(|path| names::stays_inside(path)).ok_or_else(|| {
            bad_path("is not a path inside the folder; write it from the folder's top, as in \"scenes/Level.json\"")
        })?;
        let located = self.source.locate(&inside);
        if !self.seen.insert(located.clone()) {
            return Err(bad_path("is named twice; give each entry a file of its own"));
        }
        self.joined.owners.insert(spot.place.to_string(), located.clone());
        Ok(located)
    }

    fn content(&mut self, bytes: Bytes, spot: Spot<'_>) -> Result<Json> {
        if content::is_text_file(spot.file) {
            return content::read_text(&bytes);
        }
        if !content::has_extension(spot.file, "json") {
            return content::check_not_pointer(&bytes).map(|()| bytes.into());
        }
        let json = self.parse(&bytes, spot.file)?;
        if spot.part.is_scene_at(spot.level) {
            return Ok(json);
        }
        let json = match (&mut self.bare, spot.level, spot.place.last_key()) {
            (Some(files), 0, _) => files.mark_index(spot.part, json),
            (Some(files), 1, Some(id)) => files.mark_record(spot.part, id, json),
            _ => json,
        };
        if tree::as_marker(json.view()).is_some_and(|(name, _)| name == FILE) {
            return Err(Error::new(codes::BAD_PATH, "the file only names another; name that one in its place"));
        }
        Ok(self.value(json.view(), Spot { steps: spot.steps + 1, ..spot }).unwrap_or(json))
    }

    fn parse(&mut self, bytes: &[u8], path: &str) -> Result<Json> {
        Ok(parse_file(bytes, self.limits)?.in_file(path).report_to(&mut self.joined.diagnostics))
    }

    fn or_null(&mut self, content: Result<Json>, spot: Spot<'_>) -> Json {
        content.unwrap_or_else(|error| {
            self.joined.errors.push(error.in_file(spot.file));
            Json::NULL
        })
    }

    fn too_deep(&self) -> Error {
        Limits::exceeded("the files together nest too deep", "json_depth", self.limits.json_depth)
    }
}

/// In a table that is a list of files, a record's `id` is known only once its file has been read.
fn labelled_by_id(owners: Owners, document: &Json) -> Owners {
    let mut by_index = HashMap::new();
    for (key, table) in document.members().filter(|(key, _)| Part::of(key).shape == Shape::FilePerRecord) {
        let place = Place::ROOT.key(&key);
        let labels = tree::labelled(table).take(table.items().count()).enumerate();
        by_index.extend(
            labels.map(|(index, (id, _))| (place.key(&tree::unnamed(index)).to_string(), place.key(&id).to_string())),
        );
    }
    let relabel = |owner: String| {
        let (record, rest) = owner.split_at(owner.match_indices('/').nth(2).map_or(owner.len(), |(at, _)| at));
        by_index.get(record).map(|record| format!("{record}{rest}")).unwrap_or(owner)
    };
    owners.into_iter().map(|(owner, path)| (relabel(owner), path)).collect()
}

fn decode_base64(text: JsonRef<'_>) -> Result<Json> {
    let bytes = text.as_str().and_then(|text| STANDARD.decode(&*text).ok());
    let message = || format!("expected base64 text, found {}; restore the value", text.summary());
    bytes.map(|bytes| Bytes::from(bytes).into()).ok_or_else(|| Error::new(core_codes::WRONG_TYPE, message()))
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
            let message = format!("expected {current}, found {}; restore the value", version.view().summary());
            Err(Error::new(core_codes::WRONG_TYPE, message).at(Place::ROOT.key(VERSION_KEY)))
        }
    }
}

fn not_a_project(cause: &str) -> Error {
    Error::new(codes::NOT_A_PROJECT_FOLDER, format!("{cause}, so this is not an unpacked project"))
        .with_remedy("name a folder into which a project was unpacked")
}
