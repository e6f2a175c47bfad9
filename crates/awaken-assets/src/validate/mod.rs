//! Every problem of a project or ship file, found in one run.

pub mod codes;
#[cfg(feature = "typescript")]
mod modules;

use std::collections::HashSet;
use std::sync::Arc;

use awaken_core::internal::parallel;
use awaken_core::json::{Object, Place};
use awaken_core::{Bytes, Context, Diagnostic, Json, JsonRef, Outcome, Result};

pub use crate::check::links::{BrokenLink, missing_targets, unfit_targets};
use crate::check::{Checker, Depth};
use crate::codes::{BAD_SPAN, UNRECOGNISED_RECORD};
use crate::graph::{ReferenceGraph, report_missing};
use crate::info::ScriptInfo;
use crate::script::ScriptCompiler;
use crate::ship::{self, SceneFile, default_compiler};
use crate::{AssetId, Document, ProjectBundle, Setting, Table, located, project};

/// How to validate. Start from `default()` and change a field.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValidateOptions {
    /// What checks the syntax of TypeScript: with the feature `typescript`, ours. Without one, it is not checked.
    pub compiler: Option<Arc<dyn ScriptCompiler>>,
}

impl Default for ValidateOptions {
    fn default() -> ValidateOptions {
        ValidateOptions { compiler: default_compiler() }
    }
}

/// The findings of a project or package, each with a JSON pointer into its document.
pub fn validate_project(project: &ProjectBundle, options: &ValidateOptions, context: &Context) -> Vec<Diagnostic> {
    let mut findings = validate_document(project, options, context);
    findings.extend(project.unknown_keys().map(|key| unknown_key(&key)));
    findings
}

/// The findings that a record has in any project, with pointers that start at the record. For the entities of a scene,
/// see [`validate_scene`](awaken_core::validate_scene).
pub fn validate_record(
    asset: &AssetId,
    record: JsonRef<'_>,
    options: &ValidateOptions,
    context: &Context,
) -> Vec<Diagnostic> {
    match Document::new(Object::new().into(), &context.limits) {
        Ok(empty) => {
            let checker =
                Checker { document: &empty, depth: Depth::Decode, compiler: options.compiler.as_deref(), context };
            checker.record(asset, record)
        }
        Err(error) => vec![error.into()],
    }
}

/// As [`validate_project`], with all that is wrong with the file's spans. An error says that it cannot be read at all.
pub fn validate_project_file(
    file: impl Into<Bytes>,
    options: &ValidateOptions,
    context: &Context,
) -> Result<Vec<Diagnostic>> {
    let read = project::read_leniently(&file.into(), context)?;
    Ok(after_reading(read, |project| validate_project(project, options, context)))
}

/// The findings of a ship file in any form. An error says that it cannot be read at all.
pub fn validate_ship_file(
    file: impl Into<Bytes>,
    options: &ValidateOptions,
    context: &Context,
) -> Result<Vec<Diagnostic>> {
    let read = ship::read_leniently(file.into(), context)?;
    Ok(after_reading(read, |file| validate_ship(file, options, context)))
}

/// As [`validate_ship_file`], for the JSON form once it is parsed.
pub fn validate_ship_json(json: Json, options: &ValidateOptions, context: &Context) -> Result<Vec<Diagnostic>> {
    let read = ship::from_json_leniently(json, context)?;
    Ok(after_reading(read, |file| validate_ship(file, options, context)))
}

pub(crate) fn validate_ship(file: &SceneFile, options: &ValidateOptions, context: &Context) -> Vec<Diagnostic> {
    let mut findings = validate_document(file, options, context);
    findings.extend(uncompiled_scripts(file));
    #[cfg(feature = "typescript")]
    findings.extend(modules::check(file));
    findings.extend(file.unknown_keys().map(|key| unknown_key(&key)));
    findings
}

/// Joins the findings of reading to those of `validate`, without what only follows from the former.
fn after_reading<T>(read: Outcome<T>, validate: impl FnOnce(&T) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut findings = read.diagnostics;
    findings.retain(|found| found.code != UNRECOGNISED_RECORD);
    let unreadable = findings.iter().filter(|found| [BAD_SPAN, crate::codes::ATTRIBUTE_LENGTH].contains(&found.code));
    let mut explained = HashSet::new();
    for pointer in unreadable.map(|found| found.pointer.as_str()) {
        explained.extend(pointer.match_indices('/').map(|(end, _)| pointer[..end].to_owned()));
        explained.insert(pointer.to_owned());
    }
    let follows = |found: &Diagnostic| {
        [UNRECOGNISED_RECORD, awaken_core::codes::WRONG_TYPE].contains(&found.code)
            && explained.contains(&found.pointer)
    };
    findings.extend(validate(&read.value).into_iter().filter(|found| !follows(found)));
    findings
}

fn validate_document(document: &Document, options: &ValidateOptions, context: &Context) -> Vec<Diagnostic> {
    // A ship file holds its entry scene twice.
    let entry = document.entry().and_then(|name| document.scene(&name).ok());
    let is_copy = match (entry, document.value_of(Setting::Scene)) {
        (Some(entry), Some(open)) => open.is_identical(entry.as_json().view()),
        _ => false,
    };
    let is_repeat =
        |pointer: &str| is_copy && Place::segments(pointer).next().is_some_and(|key| key == Setting::Scene.key());

    let scenes: Vec<_> = document.all_scenes().filter(|(pointer, _)| !is_repeat(pointer)).collect();

    let checker = Checker { document, depth: Depth::Decode, compiler: options.compiler.as_deref(), context };
    let (of_contents, graph) = parallel::join(
        || checker.contents(&located::records(document), &scenes),
        || ReferenceGraph::of(document, context),
    );
    let mut findings = checker.top_level();
    findings.extend(of_contents);
    findings.extend(report_missing(document, graph.missing().filter(|reference| !is_repeat(&reference.pointer))));
    findings
}

fn unknown_key(key: &str) -> Diagnostic {
    let note = Diagnostic::info(codes::UNKNOWN_KEY, format!("the key {key:?} is not known"));
    note.with_remedy("it is kept as it is").at(Place::ROOT.key(key))
}

fn uncompiled_scripts(file: &SceneFile) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for script in located::records_of(file, Table::Scripts) {
        if ScriptInfo::new(script.record).typescript().is_some() && file.compiled(&script.asset.id).is_none() {
            let cause = format!("{} is not in \"compiled\", so a player cannot run it", script.asset);
            let warning = Diagnostic::warning(codes::NOT_COMPILED, cause).with_remedy("export again");
            findings.push(warning.at(script.pointer));
        }
    }
    findings
}
