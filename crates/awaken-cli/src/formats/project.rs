//! Projects and packages, as files or folders.

use awaken_assets::core::{Context, JsonRef, Outcome, Result};
use awaken_assets::{ProjectBundle, decode_project_with, encode_project, is_project};
use awaken_interop::Export;

use super::{Description, Format, Input};
use crate::project_folder;

pub(super) const FORMATS: &[Format] = &[Format {
    name: "project",
    extensions: &[".awaken"],
    sniff: is_project,
    open,
    describe: Some(describe),
    validate: |_, _| vec![crate::commands::not_built().into()],
    write: Some(|project, _, _, _| Ok(Export::new(encode_project(project)?).into())),
}];

fn open(input: &Input, context: &Context) -> Result<Outcome<ProjectBundle>> {
    if input.path.is_dir() {
        project_folder::open(&input.path, context)
    } else {
        decode_project_with(input.bytes.clone(), context)
    }
}

fn describe(input: &Input, context: &Context) -> Result<Outcome<Description>> {
    Ok(open(input, context)?.map(|project| {
        let is_package = project.setting("package").and_then(JsonRef::as_bool) == Some(true);
        let kind = if is_package { "package" } else { "project" };
        Description { kind, version: Some(project.stored_version().into()), project }
    }))
}
