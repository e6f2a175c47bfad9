//! glTF, as `.glb` or `.gltf`.

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_interop::{Export, ExportOptions, gltf};

use super::handler::{Handler, Source};

const TEXT_EXTENSION: &str = ".gltf";

pub(super) static HANDLER: Handler = Handler {
    name: "gltf",
    extensions: &[".glb", TEXT_EXTENSION],
    is_model: true,
    has_magic: Some(gltf::is_glb),
    has_keys: Some(gltf::has_keys),
    open,
    identify: None,
    validate,
    write: Some(write),
};

fn open(source: &Source<'_>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let opened = match source.json {
        Some(json) => gltf::json_to_project(&json.value, &source.bytes(), &source.name, source.files, context)?,
        None => gltf::to_project(&source.bytes(), &source.name, source.files, context)?,
    };
    Ok(source.with_parser_warnings(opened))
}

fn validate(source: &Source<'_>, context: &Context) -> Result<Vec<Diagnostic>> {
    let findings = match source.json {
        Some(json) => gltf::validate_json(&json.value, &source.bytes(), source.files, context),
        None => gltf::validate(&source.bytes(), source.files, context),
    };
    Ok(source.after_parsing(findings))
}

fn write(project: &ProjectBundle, path: &Path, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    if path.to_string_lossy().to_lowercase().ends_with(TEXT_EXTENSION) {
        gltf::from_project_as_text(project, options, context)
    } else {
        gltf::from_project(project, options, context)
    }
}
