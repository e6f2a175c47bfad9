//! From a scene or model to a project.
//!
//! The import goes on past each problem and records it, so that validating a file is importing it.

mod images;
mod models;
mod nodes;

use std::collections::HashMap;
use std::rc::Rc;

use awaken_assets::core::{Context, Diagnostic, Json, Outcome, Result, json};
use awaken_assets::{Asset, ProjectBundle};

use super::preserved::{self, PreservedScene};
use super::{Scene, dialect, is_model};
use crate::Files;
use crate::codes::NOT_CONVERTED;
use crate::converter::ids::readable;
use crate::converter::{Sink, job};

/// Converts a scene or a model to a project with one scene, called `name`.
///
/// `files` gives the models and textures that it names; one that is missing is a warning.
pub fn to_project(file: &[u8], name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
    import(None, file, name, files, context)?.without_errors()
}

/// [`to_project`] for a scene that is parsed already. `file` is its text, for the lines and columns of findings.
pub fn json_to_project(
    document: &Json,
    file: &[u8],
    name: &str,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    import(Some(document), file, name, files, context)?.without_errors()
}

/// Every problem of a scene or a model, and of the models and textures that it names.
pub fn validate(file: &[u8], files: &dyn Files, context: &Context) -> Vec<Diagnostic> {
    findings(import(None, file, "model", files, context))
}

/// [`validate`] for a scene that is parsed already. `file` is its text, for the lines and columns of findings.
pub fn validate_json(document: &Json, file: &[u8], files: &dyn Files, context: &Context) -> Vec<Diagnostic> {
    findings(import(Some(document), file, "model", files, context))
}

fn findings(converted: Result<Outcome<ProjectBundle>>) -> Vec<Diagnostic> {
    let mut findings = match converted {
        Ok(converted) => converted.diagnostics,
        Err(error) => return vec![error.into()],
    };
    findings.retain(|found| ![NOT_CONVERTED, awaken_assets::codes::COARSE_UVS].contains(&found.code));
    findings
}

/// `parsed` is the JSON of `file`, where the caller has it.
fn import(
    parsed: Option<&Json>,
    file: &[u8],
    name: &str,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    job::import(file.len(), files, context, |files, context| convert(parsed, file, name, files, context))
}

fn convert(
    parsed: Option<&Json>,
    file: &[u8],
    name: &str,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    let mut importer = Importer {
        sink: Sink::new(name, files, context),
        preserved: PreservedScene::default(),
        models: HashMap::new(),
        materials: HashMap::new(),
        textures: HashMap::new(),
    };
    if parsed.is_none() && (is_model(file) || file.starts_with(&[0])) {
        importer.lone_model(file, name)?;
    } else {
        let document = match parsed {
            Some(document) => document.clone(),
            None => importer.sink.notes.take(dialect::parse_json(file, &context.limits)?),
        };
        importer.scene(Scene::from_json(&document, file)?)?;
        locate_own(file, importer.sink.notes.since(0));
    }
    let Importer { sink, preserved, .. } = importer;
    sink.finish(preserved::KEY, if preserved == PreservedScene::default() { None } else { Some(&preserved) })
}

/// Gives a line and column to what was found in the scene file itself.
fn locate_own(file: &[u8], diagnostics: &mut [Diagnostic]) {
    let is_own = |found: &Diagnostic| found.file.is_none() && !found.pointer.is_empty();
    diagnostics.sort_by_key(|found| !is_own(found));
    let (own, _) = diagnostics.split_at_mut(diagnostics.partition_point(is_own));
    json::locate(file, own);
}

struct Importer<'a> {
    sink: Sink<'a>,
    preserved: PreservedScene,
    /// By the name that a Drawable gives; `None` for one that could not be read.
    models: HashMap<String, Option<Rc<models::Drawn>>>,
    /// Ids, by the text of the bg2 material.
    materials: HashMap<String, String>,
    /// By what each was made from.
    textures: HashMap<String, Option<images::AddedTexture>>,
}

impl Importer<'_> {
    /// Adds an asset under a new id that resembles `name`, with what its record preserves.
    fn add<T: Asset>(&mut self, name: &str, asset: &T, preserved: Option<Json>) -> Result<Outcome<String>> {
        let about = |mut found: Diagnostic| {
            found.message = format!("{name:?}: {}", found.message);
            found.pointer.clear();
            found
        };
        let encoded = asset.encode(None, &self.sink.context.limits).map_err(|error| error.map_diagnostic(about))?;
        let mut record = encoded.value;
        if let Some(preserved) = preserved {
            record.set(preserved::KEY, preserved);
        }
        let id = self.sink.add_record(T::TABLE, &readable(name, "unnamed"), record)?;
        Ok(Outcome::new(id, encoded.diagnostics.into_iter().map(about).collect()))
    }

    /// The value; or else nothing, with the error recorded.
    fn recorded<T>(&mut self, result: Result<T>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => {
                self.sink.notes.push(error.into());
                None
            }
        }
    }
}
