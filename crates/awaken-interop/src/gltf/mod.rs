//! glTF 2.0, as `.glb` or `.gltf`: how real art gets in, and how any viewer can show a scene.
//!
//! Nodes become entities, and skins and animated nodes become skeletons. What one side has no field for is preserved
//! for the round trip, and what is left out gets a warning.

mod accessor;
mod cameras_and_lights;
pub mod codes;
mod default_materials;
mod document;
mod draco;
mod export;
mod glb;
mod import;
mod keys;
mod ktx2;
mod meshopt;
mod morph;
mod own_output;
mod preserved;
mod problems;
mod schema;
mod uv;
mod views;
mod weights;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Json, JsonRef, Limits, Outcome, Result, Severity, json};
use document::Document;
#[cfg(feature = "yugma")]
pub(crate) use document::load as load_uri;
use export::Form;
use glb::MAGIC;
pub use own_output::OwnOutput;
pub use preserved::GltfNode;

use crate::codes::NOT_CONVERTED;
use crate::converter::job;
use crate::{Export, ExportOptions, Files};

/// Whether these are the bytes of a `.glb` or `.gltf` file, of any version.
pub fn sniff(bytes: &[u8]) -> bool {
    is_glb(bytes) || json::parse_file(bytes, &Limits::default()).is_ok_and(|parsed| has_keys(parsed.value.view()))
}

/// Whether a file starts as a `.glb` does. Four bytes are enough to tell.
pub fn is_glb(start: &[u8]) -> bool {
    start.starts_with(MAGIC)
}

/// Whether a parsed JSON file is a `.gltf`, of any version.
pub fn has_keys(document: JsonRef<'_>) -> bool {
    document.pointer("/asset/version").is_some()
}

/// A project whose one scene, called `name`, is the file's default scene.
///
/// Meshes, skins, skeletons and clips have the id `name` or `name/part`. A texture's or material's id is its own name
/// and a digest of its content, so that models which share one agree on its id, and others never clash.
pub fn to_project(bytes: &[u8], name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
    scene_to_project(bytes, name, None, files, context)
}

/// [`to_project`] for any of the file's scenes: the first that is called `scene`, else the one with that index. `None`,
/// and `name` itself, stand for the default scene. The error for any other lists the scenes.
pub fn scene_to_project(
    bytes: &[u8],
    name: &str,
    scene: Option<&str>,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    job::import(bytes.len(), files, context, |files, context| convert(bytes, name, scene, files, context))
}

/// [`to_project`] for a `.gltf` that is parsed already. `file` is its text, for the lines and columns of errors.
pub fn json_to_project(
    document: &Json,
    file: &[u8],
    name: &str,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    json_scene_to_project(document, file, name, None, files, context)
}

/// [`scene_to_project`] for a `.gltf` that is parsed already. `file` is its text, for the lines and columns of errors.
pub fn json_scene_to_project(
    document: &Json,
    file: &[u8],
    name: &str,
    scene: Option<&str>,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    let converted = job::import(file.len(), files, context, |files, context| {
        import::run(Document::from_json(document.clone(), None, &context.limits)?.into(), name, scene, files, context)
    });
    converted.map_err(|error| json::locate_error(file, error))
}

/// [`scene_to_project`], within a job that has counted `bytes` already.
pub(crate) fn convert(
    bytes: &[u8],
    name: &str,
    scene: Option<&str>,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    let converted =
        Document::parse(bytes, &context.limits).and_then(|document| import::run(document, name, scene, files, context));
    // The text of a .glb has no lines to point at.
    if is_glb(bytes) { converted } else { converted.map_err(|error| json::locate_error(bytes, error)) }
}

/// One scene of a project, with what it draws and its animations, as a `.glb`.
pub fn from_project(project: &ProjectBundle, options: &ExportOptions, context: &Context) -> Result<Outcome<Export>> {
    export::run(project, options, Form::Binary, context)
}

/// [`from_project`] as a `.gltf`, with a `.bin` file and a PNG file for each texture beside it.
pub fn from_project_as_text(
    project: &ProjectBundle,
    options: &ExportOptions,
    context: &Context,
) -> Result<Outcome<Export>> {
    export::run(project, options, Form::Text, context)
}

/// What is wrong in the file's default scene, up to the first error; and, as notes, what [`to_project`] would lose.
pub fn validate(bytes: &[u8], files: &dyn Files, context: &Context) -> Vec<Diagnostic> {
    findings(to_project(bytes, "model", files, context))
}

/// [`validate`] for a `.gltf` that is parsed already. `file` is its text, for the lines and columns of errors.
pub fn validate_json(document: &Json, file: &[u8], files: &dyn Files, context: &Context) -> Vec<Diagnostic> {
    findings(json_to_project(document, file, "model", files, context))
}

fn findings(converted: Result<Outcome<ProjectBundle>>) -> Vec<Diagnostic> {
    let mut findings = match converted {
        Ok(converted) => converted.diagnostics,
        Err(error) => return vec![error.into()],
    };
    for found in &mut findings {
        if [NOT_CONVERTED, codes::PLAIN_MATERIAL].contains(&found.code) {
            found.severity = Severity::Info;
        }
    }
    findings
}
