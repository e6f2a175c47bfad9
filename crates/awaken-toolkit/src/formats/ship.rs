//! Ship files, as JSON or as the binary container.

use awaken_assets::core::{Context, Diagnostic, Outcome, Result};
use awaken_assets::validate::{ValidateOptions, validate_ship_file, validate_ship_json};
use awaken_assets::{ProjectBundle, SCENE_FILE_VERSION, SceneFile};

use super::handler::{Handler, Identified, SourceFile};

pub(super) static HANDLER: Handler = Handler {
    name: "ship",
    extensions: &[".awaken.json", ".fg", ".awks"],
    is_model: false,
    has_magic: Some(SceneFile::has_magic),
    has_keys: Some(SceneFile::has_keys),
    open,
    identify: Some(identify),
    validate,
    write: None,
};

fn decode(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<SceneFile>> {
    match source.json {
        Some(parsed) => Ok(source.with_parser_warnings(SceneFile::from_json(parsed.value.clone(), context)?)),
        None => SceneFile::decode(source.bytes(), context),
    }
}

fn open(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<ProjectBundle>> {
    let Outcome { value: file, mut diagnostics } = decode(source, context)?;
    let Outcome { value: project, diagnostics: mut more } = file.to_project(context)?;
    more.retain(|found| !diagnostics.contains(found));
    diagnostics.append(&mut more);
    Ok(Outcome::new(project, diagnostics))
}

fn identify(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<Identified>> {
    // The document as it is, so that the sizes are those of the ship file's own records.
    let document = decode(source, context)?.value.project_json();
    let version = Some(SCENE_FILE_VERSION.into());
    Ok(ProjectBundle::from_json(document, context)?.map(|project| Identified { kind: HANDLER.name, version, project }))
}

fn validate(source: &SourceFile<'_>, context: &Context) -> Result<Vec<Diagnostic>> {
    let options = ValidateOptions::default();
    match source.json {
        Some(parsed) => Ok(source.after_parsing(validate_ship_json(parsed.value.clone(), &options, context)?)),
        None => validate_ship_file(source.bytes(), &options, context),
    }
}
