//! Every problem of a project or ship file, found in one run.
//!
//! Invariant: no problem hides another, and none is reported twice. Each asset is decoded and checked on its own, and
//! one that cannot be read is left out of the checks that would need it.

mod animation;
mod assets;
pub mod codes;
mod structure;

use std::sync::Arc;

use awaken_core::{Bytes, Context, Diagnostic, Outcome, Result, parallel, validate_scene};

use crate::codes::{BAD_SPAN, UNRECOGNISED_RECORD};
use crate::graph::{ReferenceGraph, report_missing, stored};
use crate::ship::{self, Code, SceneFile, ScriptCompiler, code_of};
use crate::{Document, ProjectBundle, Table, project};

/// How to validate. Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ValidateOptions {
    /// What checks the syntax of TypeScript. Without one, it is not checked.
    pub compiler: Option<Arc<dyn ScriptCompiler>>,
}

/// The findings of a project or package, each with a JSON pointer into its document.
pub fn validate_project(project: &ProjectBundle, options: &ValidateOptions, context: &Context) -> Vec<Diagnostic> {
    let mut findings = validate_document(project, options, context);
    findings.extend(project.unknown_keys().map(|key| structure::unknown_key(&key)));
    findings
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
    Ok(after_reading(ship::read_leniently(file.into(), context)?, |file| {
        let mut findings = validate_document(file, options, context);
        findings.extend(uncompiled_scripts(file));
        findings.extend(file.unknown_keys().map(|key| structure::unknown_key(&key)));
        findings
    }))
}

/// Joins the findings of reading to those of `validate`, without what only follows from the former.
fn after_reading<T>(read: Outcome<T>, validate: impl FnOnce(&T) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut findings = read.diagnostics;
    findings.retain(|found| found.code != UNRECOGNISED_RECORD);
    let unreadable = findings.iter().filter(|found| [BAD_SPAN, crate::codes::ATTRIBUTE_LENGTH].contains(&found.code));
    let mut explained = std::collections::HashSet::new();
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
    let records = stored::records(document);
    let mut findings = structure::check(document, &records);
    let (of_scenes, of_assets) =
        parallel::join(|| check_scenes(document, context), || assets::check_all(document, &records, options, context));
    findings.extend(of_scenes);
    findings.extend(of_assets);
    findings
}

fn check_scenes(document: &Document, context: &Context) -> Vec<Diagnostic> {
    // A ship file holds its entry scene twice.
    let entry = document.entry().and_then(|name| document.scene(&name).ok());
    let is_copy =
        entry.zip(document.root.get("scene")).is_some_and(|(entry, open)| open.is_identical(entry.as_json().view()));
    let is_repeat = |pointer: &str| is_copy && (pointer == "/scene" || pointer.starts_with("/scene/"));

    let mut findings = Vec::new();
    for (pointer, scene) in document.all_scenes().filter(|(pointer, _)| !is_repeat(pointer)) {
        let mut found = validate_scene(&scene, &context.registry);
        found.extend(animation::check_entities(document, &scene));
        findings.extend(found.into_iter().map(|found| found.at(&pointer)));
    }
    let graph = ReferenceGraph::of(document, context);
    findings.extend(report_missing(document, graph.missing().filter(|reference| !is_repeat(&reference.pointer))));
    findings
}

fn uncompiled_scripts(file: &SceneFile) -> impl Iterator<Item = Diagnostic> {
    let is_uncompiled = |script: &stored::Stored<'_>| {
        matches!(code_of(&script.asset, script.record), Ok(Code::TypeScript(_)))
            && file.compiled(&script.asset.id).is_none()
    };
    stored::records_of(file, Table::Scripts).filter(is_uncompiled).map(|script| {
        let message = format!("{} is not in \"compiled\", so a player cannot run it; export again", script.asset);
        Diagnostic::warning(codes::NOT_COMPILED, message).at(script.pointer)
    })
}
