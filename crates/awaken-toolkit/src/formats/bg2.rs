//! bg2 engine's scenes and models.

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_interop::bg2;

use super::handler::{Handler, Identified, Source};

pub(super) static SCENE_HANDLER: Handler = Handler {
    name: "bg2 scene",
    extensions: &[".vitscnj"],
    is_model: true,
    has_magic: None,
    has_keys: Some(bg2::has_keys),
    open,
    identify: None,
    validate,
    write: Some(|project, _, options, context| bg2::from_project(project, options, context)),
};

pub(super) static MODEL_HANDLER: Handler = Handler {
    name: "bg2 model",
    extensions: &[".bg2", ".vwglb"],
    is_model: true,
    has_magic: Some(bg2::is_model),
    has_keys: None,
    open,
    identify: Some(identify_model),
    validate,
    write: Some(|project, _, options, context| bg2::model_from_project(project, options, context)),
};

fn open(source: &Source<'_>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let opened = match source.json {
        Some(json) => bg2::json_to_project(&json.value, &source.bytes(), &source.name, source.files, context)?,
        None => bg2::to_project(&source.bytes(), &source.name, source.files, context)?,
    };
    Ok(source.with_parser_warnings(opened))
}

fn validate(source: &Source<'_>, context: &Context) -> Result<Vec<Diagnostic>> {
    let findings = match source.json {
        Some(json) => bg2::validate_json(&json.value, &source.bytes(), source.files, context),
        None => bg2::validate(&source.bytes(), source.files, context),
    };
    Ok(source.after_parsing(findings))
}

fn identify_model(source: &Source<'_>, context: &Context) -> Result<Outcome<Identified>> {
    let model = bg2::Model::decode(&source.bytes(), context)?.value;
    let version = Some(model.version.map(|part| part.to_string()).join(".").into());
    Ok(open(source, context)?.map(|project| Identified { kind: MODEL_HANDLER.name, version, project }))
}
