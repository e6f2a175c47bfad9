//! A Yugma scene, stored document or share link.

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_interop::{Export, ExportOptions, yugma};

use super::handler::{Handler, Source};

/// An output with this extension gets a share link in place of JSON.
const LINK_EXTENSION: &str = ".yugma.txt";

pub(super) static HANDLER: Handler = Handler {
    name: "yugma",
    extensions: &[".yugma.json", LINK_EXTENSION],
    is_model: true,
    has_magic: Some(yugma::is_share_link),
    has_keys: Some(yugma::has_keys),
    open,
    identify: None,
    validate,
    write: Some(write),
};

fn open(source: &Source<'_>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let opened = match source.json {
        Some(json) => yugma::json_to_project(&json.value, &source.bytes(), &source.name, source.files, context)?,
        None => yugma::to_project(&source.bytes(), &source.name, source.files, context)?,
    };
    Ok(source.with_parser_warnings(opened))
}

fn validate(source: &Source<'_>, context: &Context) -> Result<Vec<Diagnostic>> {
    let findings = match source.json {
        Some(json) => yugma::validate_json(&json.value, &source.bytes(), source.files, context),
        None => yugma::validate(&source.bytes(), source.files, context),
    };
    Ok(source.after_parsing(findings))
}

fn write(project: &ProjectBundle, path: &Path, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    if path.to_string_lossy().to_lowercase().ends_with(LINK_EXTENSION) {
        yugma::from_project_as_link(project, options, context)
    } else {
        yugma::from_project(project, options, context)
    }
}
