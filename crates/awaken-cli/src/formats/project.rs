//! Projects and packages, as files or folders.

use awaken_assets::codes::UNRECOGNISED_RECORD;
use awaken_assets::core::{Context, Diagnostic, JsonRef, Outcome, Result};
use awaken_assets::validate::{ValidateOptions, validate_project, validate_project_file};
use awaken_assets::{ProjectBundle, encode_project, folder, is_project};
use awaken_interop::Export;

use super::{Description, Format, Input};

pub(super) const FORMATS: &[Format] = &[Format {
    name: "project",
    extensions: &[".awaken"],
    sniff: is_project,
    open,
    describe: Some(describe),
    validate: |input, context| validate(input, context).unwrap_or_else(|error| vec![error.into()]),
    write: Some(|project, _, _, _| Ok(Export::new(encode_project(project)?).into())),
}];

fn open(input: &Input, context: &Context) -> Result<Outcome<ProjectBundle>> {
    if input.path.is_dir() {
        folder::open(&input.path, context)
    } else {
        ProjectBundle::from_file(&input.path, input.bytes.clone(), context)
    }
}

fn describe(input: &Input, context: &Context) -> Result<Outcome<Description>> {
    Ok(open(input, context)?.map(|project| {
        let is_package = project.setting("package").and_then(JsonRef::as_bool) == Some(true);
        let kind = if is_package { "package" } else { "project" };
        Description { kind, version: Some(project.stored_version().into()), project }
    }))
}

fn validate(input: &Input, context: &Context) -> Result<Vec<Diagnostic>> {
    if !input.path.is_dir() {
        return validate_project_file(input.bytes.clone(), &ValidateOptions::default(), context);
    }
    let Outcome { value: project, mut diagnostics } = open(input, context)?;
    // Opening reports these by table, and validating reports each.
    diagnostics.retain(|found| found.code != UNRECOGNISED_RECORD);
    diagnostics.extend(validate_project(&project, &ValidateOptions::default(), context));
    Ok(diagnostics)
}
