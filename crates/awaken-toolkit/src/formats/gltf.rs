//! glTF, as `.glb` or `.gltf`.

use std::path::Path;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Outcome, Result};
use awaken_interop::{Export, ExportOptions, gltf};

use super::handler::{Handler, SourceFile};
use super::reader::Reader;

const TEXT_EXTENSION: &str = ".gltf";

static READER: Reader = Reader {
    to_project: gltf::to_project,
    json_to_project: gltf::json_to_project,
    validate: gltf::validate,
    validate_json: gltf::validate_json,
};

pub(super) static HANDLER: Handler = Handler {
    name: "gltf",
    extensions: &[".glb", TEXT_EXTENSION],
    is_model: true,
    has_magic: Some(gltf::is_glb),
    has_keys: Some(gltf::has_keys),
    open,
    identify: None,
    validate: |source, context| Ok(READER.findings(source, context)),
    write: Some(write),
}
.of_converter();

fn open(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let SourceFile { name, scene, files, .. } = source;
    let opened = match source.json {
        Some(json) => gltf::json_scene_to_project(&json.value, &source.bytes(), name, *scene, *files, context)?,
        None => gltf::scene_to_project(&source.bytes(), name, *scene, *files, context)?,
    };
    Ok(source.with_parser_warnings(opened))
}

fn write(project: &ProjectBundle, path: &Path, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    if path.to_string_lossy().to_lowercase().ends_with(TEXT_EXTENSION) {
        gltf::from_project_as_text(project, options, context)
    } else {
        gltf::from_project(project, options, context)
    }
}
