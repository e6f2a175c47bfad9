//! Every problem of a content file, where reading it stops at the first.

use awaken_assets::core::json::{self, Place};
use awaken_assets::core::{Bytes, Context, Diagnostic, Json, Outcome, Result, Severity};
use awaken_assets::is_package;
use awaken_assets::validate::codes::{MISSING_STATE, SCRIPT_SYNTAX};
use awaken_assets::validate::{ValidateOptions, validate_project, validate_project_file};

use crate::content_file::{ANY_KIND, ContentFile};
use crate::envelope::{Purpose, TextFile, examine};
use crate::kind::ContentKind;
use crate::refusal::{parse_as, wrong_json_kind};
use crate::text_files::PrefabFile;

/// Every problem of a content file, with line and column. Only a package can lack an asset: the others hold one each.
pub fn validate(file: impl Into<Bytes>, options: &ValidateOptions, context: &Context) -> Vec<Diagnostic> {
    let file = file.into();
    if is_package(&file) {
        return validate_project_file(file, options, context).unwrap_or_else(|error| vec![error.into()]);
    }
    match parse_as(&file, ANY_KIND, context) {
        Ok(Outcome { value: document, mut diagnostics }) => {
            diagnostics.extend(validate_json(document, &file, options, context));
            diagnostics
        }
        Err(error) => vec![error.into()],
    }
}

/// [`validate`], for a caller that has parsed `file` into `document`, and has the parser's warnings already.
///
/// `file` gives each finding its line and column.
pub fn validate_json(document: Json, file: &[u8], options: &ValidateOptions, context: &Context) -> Vec<Diagnostic> {
    let found = match ContentKind::of_json(document.view()) {
        Some(ContentKind::Effect) => of_asset(ContentFile::Effect, document, file, options, context),
        Some(ContentKind::Script) => of_asset(ContentFile::Script, document, file, options, context),
        Some(ContentKind::AnimGraph) => of_asset(ContentFile::AnimGraph, document, file, options, context),
        Some(ContentKind::Material) => of_asset(ContentFile::Material, document, file, options, context),
        Some(ContentKind::Prefab) => {
            examine::<PrefabFile>(document, file, Purpose::Validate, context).map(|examined| examined.diagnostics)
        }
        Some(ContentKind::Package) | None => Err(wrong_json_kind(document.view(), ANY_KIND)),
    };
    found.unwrap_or_else(|error| vec![error.into()])
}

/// The findings of reading, and those that a project would add for the asset itself.
fn of_asset<T: TextFile>(
    variant: fn(T) -> ContentFile,
    document: Json,
    file: &[u8],
    options: &ValidateOptions,
    context: &Context,
) -> Result<Vec<Diagnostic>> {
    let Outcome { value: document, diagnostics: mut findings } =
        examine::<T>(document, file, Purpose::Validate, context)?;
    if findings.iter().any(|finding| finding.severity == Severity::Error) {
        return Ok(findings);
    }
    let Ok(read) = T::read(document.view()) else { return Ok(findings) };
    let mut in_project = validate_project(&variant(read).to_bundle()?, options, context);
    in_project.retain(|found| [MISSING_STATE, SCRIPT_SYNTAX].contains(&found.code));
    for found in &mut in_project {
        found.pointer = pointer_in_file::<T>(&found.pointer);
        // A line of a script's source is not a line of this file.
        if let Some(position) = found.position.take() {
            found.message = format!("{position} of the source: {}", found.message);
        }
    }
    json::locate(file, &mut in_project);
    findings.append(&mut in_project);
    Ok(findings)
}

/// A pointer into a project, with the payload's key in place of the table and id.
fn pointer_in_file<T: TextFile>(in_project: &str) -> String {
    let mut pointer = String::new();
    if let Some(payload) = T::PAYLOAD {
        pointer += &Place::ROOT.key(payload.key).to_string();
    }
    for segment in Place::segments(in_project).skip(2) {
        pointer += &Place::ROOT.key(&segment).to_string();
    }
    pointer
}
