//! bg2 engine's scenes and models.

use awaken_assets::core::{Context, Outcome, Result};
use awaken_interop::bg2;

use super::handler::{Handler, Identified, SourceFile};
use super::reader::Reader;

static READER: Reader = Reader {
    to_project: bg2::to_project,
    json_to_project: bg2::json_to_project,
    validate: bg2::validate,
    validate_json: bg2::validate_json,
};

pub(super) static SCENE_HANDLER: Handler = Handler {
    name: "bg2 scene",
    extensions: &[".vitscnj"],
    is_model: true,
    has_magic: None,
    has_keys: Some(bg2::has_keys),
    open: |source, context| READER.open(source, context),
    identify: None,
    validate: |source, context| Ok(READER.findings(source, context)),
    write: Some(|project, _, options, context| bg2::from_project(project, options, context)),
}
.of_converter();

pub(super) static MODEL_HANDLER: Handler = Handler {
    name: "bg2 model",
    extensions: &[".bg2", ".vwglb"],
    is_model: true,
    has_magic: Some(bg2::is_model),
    has_keys: None,
    open: |source, context| READER.open(source, context),
    identify: Some(identify_model),
    validate: |source, context| Ok(READER.findings(source, context)),
    write: Some(|project, _, options, context| bg2::model_from_project(project, options, context)),
}
.of_converter();

fn identify_model(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<Identified>> {
    let model = bg2::Model::decode(&source.bytes(), context)?.value;
    let version = Some(model.version.map(|part| part.to_string()).join(".").into());
    Ok(READER.open(source, context)?.map(|project| Identified { kind: MODEL_HANDLER.name, version, project }))
}
