//! glTF 2.0, as `.glb` or `.gltf`: how real art gets in, and how any viewer can show a scene.
//!
//! Nodes become entities, and skins and animated nodes become skeletons. What one side has no field for rides along,
//! and what is left out gets a warning.

mod accessor;
mod carried;
pub mod codes;
mod document;
mod export;
mod glb;
mod import;
mod keys;
mod notes;
mod optics;
mod own_output;
mod schema;
mod uv;
mod weights;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Json, Outcome, Result, Severity, json};
pub use carried::GltfNode;
pub use own_output::OwnOutput;

use crate::codes::NOT_CONVERTED;
use crate::{Export, ExportOptions, Files, job};
#[cfg(feature = "yugma")]
pub(crate) use document::load as load_uri;
use export::Form;
use glb::MAGIC;

/// Whether these are the bytes of a `.glb` or `.gltf` file, of any version.
pub fn sniff(bytes: &[u8]) -> bool {
    let states_version = |text: &str| {
        let is_object = text.trim_start().starts_with('{') && text.contains("\"asset\"");
        is_object && text.parse::<Json>().is_ok_and(|json| json.pointer("/asset/version").is_some())
    };
    bytes.starts_with(MAGIC) || json::decode_text(bytes).is_ok_and(|text| states_version(&text))
}

/// A project whose one scene, called `name`, is the file's default scene.
///
/// Meshes, skins, skeletons and clips have the id `name` or `name/part`. A texture's or material's id is its own name
/// and a digest of its content, so that models which share one agree on its id, and others never clash.
pub fn to_project(bytes: &[u8], name: &str, files: &dyn Files, context: &Context) -> Result<Outcome<ProjectBundle>> {
    job::import(bytes.len(), files, context, |files, context| convert(bytes, name, files, context))
}

/// [`to_project`], within a job that has counted `bytes` already.
pub(crate) fn convert(
    bytes: &[u8],
    name: &str,
    files: &dyn Files,
    context: &Context,
) -> Result<Outcome<ProjectBundle>> {
    // The text of a .glb has no lines to point at.
    let located = |error| if bytes.starts_with(MAGIC) { error } else { json::locate_error(bytes, error) };
    import::run(bytes, name, files, context).map_err(located)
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
    let mut found =
        to_project(bytes, "model", files, context).map_or_else(|error| vec![error.into()], |o| o.diagnostics);
    for loss in found.iter_mut().filter(|found| [NOT_CONVERTED, codes::PLAIN_MATERIAL].contains(&found.code)) {
        loss.severity = Severity::Info;
    }
    found
}
