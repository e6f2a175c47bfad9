//! A loose scene file.

use awaken_assets::core::json::Place;
use awaken_assets::core::{Context, Diagnostic, Field, Outcome, Result, Scene, json, migrate_scene, validate_scene};
use awaken_assets::{ProjectBundle, Table};

use super::handler::{Handler, Identified, SourceFile};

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
pub(crate) fn as_stored(source: &SourceFile<'_>) -> Result<Scene> {
    Scene::from_json(source.document())
}

/// A result about the project that the scene file `name` was opened as, with pointers into the file instead.
pub(crate) fn pointing_into_file<T>(result: Result<Outcome<T>>, name: &str) -> Result<Outcome<T>> {
    let in_project = Place::ROOT.key(Table::Scenes.key()).key(name).to_string();
    let in_file = |mut found: Diagnostic| {
        if let Some(pointer) = found.pointer.strip_prefix(&in_project) {
            found.pointer = pointer.to_owned();
        }
        found
    };
    let outcome = result.map_err(|error| error.map_diagnostic(in_file))?;
    Ok(Outcome::new(outcome.value, outcome.diagnostics.into_iter().map(in_file).collect()))
}

fn migrated(source: &SourceFile<'_>) -> Result<Outcome<Scene>> {
    Ok(source.with_parser_warnings(migrate_scene(&as_stored(source)?)))
}

fn open(source: &SourceFile<'_>, _: &Context) -> Result<Outcome<ProjectBundle>> {
    Ok(migrated(source)?.map(|scene| ProjectBundle::with_scene(&source.name, scene)))
}

fn identify(source: &SourceFile<'_>, context: &Context) -> Result<Outcome<Identified>> {
    let version = as_stored(source)?.version().map(Into::into);
    Ok(open(source, context)?.map(|project| Identified { kind: HANDLER.name, version, project }))
}

fn validate(source: &SourceFile<'_>, context: &Context) -> Result<Vec<Diagnostic>> {
    let Outcome { value: scene, diagnostics: mut findings } = migrated(source)?;
    findings.extend(validate_scene(&scene, &context.registry));
    json::locate(&source.bytes(), &mut findings);
    Ok(findings)
}
