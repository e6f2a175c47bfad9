//! Projects and packages, as files or folders.

use awaken_assets::codes::UNRECOGNISED_RECORD;
use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::validate::{ValidateOptions, validate_project, validate_project_file};
use awaken_assets::{ProjectBundle, encode_project, folder, is_project};
use awaken_interop::Export;

use super::handler::{Handler, Identified, SourceFile};

pub(super) static HANDLER: Handler = Handler {
    name: "project",
    extensions: &[".awaken"],
    is_model: false,
    has_magic: Some(is_project),
    has_keys: None,
    open,
    identify: Some(identify),
    validate,
    write: Some(|project, _, _, _| Ok(Export::new(encode_project(project)?).into())),
};

fn open(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    match (source.content, source.folder) {
        (Some(bytes), _) => ProjectBundle::from_file(source.path, bytes.clone(), context),
        (None, Some(files)) => folder::from_files(files, context),
        (None, None) => folder::open(source.path, context),
    }
}

fn identify(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<Identified>> {
    Ok(open(source, context)?.map(|project| {
        let kind = if project.is_package() { "package" } else { "project" };
        Identified { kind, version: Some(project.stored_version().into()), project }
    }))
}

fn validate(source: &SourceFile<'_>, context: &Context) -> Result<Vec<Diagnostic>> {
    match source.content {
        Some(bytes) => validate_project_file(bytes.clone(), &ValidateOptions::default(), context),
        None => Ok(validate_folder(&open(source, context)?, context)),
    }
}

/// The findings of a folder that has been opened.
pub(crate) fn validate_folder(opened: &Outcome<ProjectBundle>, context: &Context) -> Vec<Diagnostic> {
    let mut findings = opened.diagnostics.clone();
    // Opening reports these by table, and validating reports each.
    findings.retain(|found| found.code != UNRECOGNISED_RECORD);
    findings.extend(validate_project(&opened.value, &ValidateOptions::default(), context));
    findings
}
