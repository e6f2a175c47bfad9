//! A loose scene file.

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Context, Diagnostic, Field, Outcome, Result, Scene, json, migrate_scene, validate_scene};

use super::handler::{Handler, Identified, Source};

pub(super) static HANDLER: Handler = Handler {
    name: "scene",
    extensions: &[],
    is_model: false,
    has_magic: None,
    has_keys: Some(|json| Scene::read(json).is_ok()),
    open,
    identify: Some(identify),
    validate,
    write: None,
};

/// The scene at the version that the file has.
pub(crate) fn as_stored(source: &Source<'_>) -> Result<Scene> {
    Scene::from_json(source.document())
}

fn migrated(source: &Source<'_>) -> Result<Outcome<Scene>> {
    Ok(source.with_parser_warnings(migrate_scene(&as_stored(source)?)))
}

fn open(source: &Source<'_>, _: &Context) -> Result<Outcome<ProjectBundle>> {
    Ok(migrated(source)?.map(|scene| ProjectBundle::with_scene(&source.name, scene)))
}

fn identify(source: &Source<'_>, context: &Context) -> Result<Outcome<Identified>> {
    let version = as_stored(source)?.version().map(Into::into);
    Ok(open(source, context)?.map(|project| Identified { kind: HANDLER.name, version, project }))
}

fn validate(source: &Source<'_>, context: &Context) -> Result<Vec<Diagnostic>> {
    let Outcome { value: scene, diagnostics: mut findings } = migrated(source)?;
    findings.extend(validate_scene(&scene, &context.registry));
    json::locate(&source.bytes(), &mut findings);
    Ok(findings)
}
