//! A loose scene file.

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Limits, Outcome, Result, Scene, json, validate_scene};

use super::{Description, Format, Input};

pub(super) const FORMATS: &[Format] = &[Format {
    name: "scene",
    extensions: &[],
    sniff: |file| as_stored(file).is_ok(),
    open,
    describe: Some(describe),
    validate,
    write: None,
}];

fn as_stored(file: &[u8]) -> Result<Scene> {
    Scene::from_json(json::parse_file(file, &Limits::default())?.value)
}

fn open(input: &Input, context: &Context) -> Result<Outcome<ProjectBundle>> {
    Ok(Scene::decode(&input.bytes, context)?.map(|scene| ProjectBundle::with_scene(&input.stem(), scene)))
}

fn describe(input: &Input, context: &Context) -> Result<Outcome<Description>> {
    let version = as_stored(&input.bytes)?.version().map(Into::into);
    Ok(open(input, context)?.map(|project| Description { kind: "scene", version, project }))
}

fn validate(input: &Input, context: &Context) -> Vec<Diagnostic> {
    match Scene::decode(&input.bytes, context) {
        Ok(Outcome { value: scene, mut diagnostics }) => {
            diagnostics.extend(validate_scene(&scene, &context.registry));
            json::locate(&input.bytes, &mut diagnostics);
            diagnostics
        }
        Err(error) => vec![error.into()],
    }
}
