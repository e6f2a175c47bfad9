//! bg2 engine's scenes and models.

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_interop::{Folder, bg2};

use super::{Description, Format, Input};

const MODEL: &str = "bg2 model";

pub(super) const FORMATS: &[Format] = &[
    Format {
        name: "bg2 scene",
        extensions: &[".vitscnj"],
        sniff: bg2::is_scene,
        open,
        describe: None,
        validate,
        write: Some(|project, _, options, context| bg2::from_project(project, options, context)),
    },
    Format {
        name: MODEL,
        extensions: &[".bg2", ".vwglb"],
        sniff: bg2::is_model,
        open,
        describe: Some(describe_model),
        validate,
        write: Some(|project, _, options, context| bg2::model_from_project(project, options, context)),
    },
];

fn open(input: &Input, context: &Context) -> Result<Outcome<ProjectBundle>> {
    bg2::to_project(&input.bytes, &input.stem(), &Folder::new(input.folder()), context)
}

fn validate(input: &Input, context: &Context) -> Vec<Diagnostic> {
    bg2::validate(&input.bytes, &Folder::new(input.folder()), context)
}

fn describe_model(input: &Input, context: &Context) -> Result<Outcome<Description>> {
    let version = bg2::Model::decode(&input.bytes, context)?.value.version.map(|part| part.to_string()).join(".");
    Ok(open(input, context)?.map(|project| Description { kind: MODEL, version: Some(version.into()), project }))
}
