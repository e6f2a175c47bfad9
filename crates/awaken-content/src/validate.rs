//! Every problem of a content file, where reading it stops at the first.

use std::collections::HashSet;

use awaken_assets::core::json::{self, Place};
use awaken_assets::core::{Bytes, Context, Diagnostic, Field, Outcome, Result, Scene, Severity, validate_scene};
use awaken_assets::validate::codes::{MISSING_STATE, SCRIPT_SYNTAX};
use awaken_assets::validate::{ValidateOptions, validate_project, validate_project_file};

use crate::content_file::refusal;
use crate::envelope::{TextFile, examine};
use crate::{AnimGraphFile, ContentFile, ContentKind, EffectFile, MaterialFile, PrefabFile, ScriptFile};

/// Every problem of a content file, with line and column. Only a package can lack an asset: the others hold one each.
pub fn validate(file: impl Into<Bytes>, options: &ValidateOptions, context: &Context) -> Vec<Diagnostic> {
    let file = file.into();
    let found = match ContentKind::sniff(&file) {
        Some(ContentKind::Effect) => of_asset::<EffectFile>(&file, options, context),
        Some(ContentKind::Prefab) => of_prefab(&file, context),
        Some(ContentKind::Script) => of_asset::<ScriptFile>(&file, options, context),
        Some(ContentKind::AnimGraph) => of_asset::<AnimGraphFile>(&file, options, context),
        Some(ContentKind::Material) => of_asset::<MaterialFile>(&file, options, context),
        Some(ContentKind::Package) => validate_project_file(file, options, context),
        None => Err(refusal(&file, "a content file", context)),
    };
    found.unwrap_or_else(|error| vec![error.into()])
}

/// The findings of reading, and those that a project would add for the asset itself.
fn of_asset<T: TextFile>(file: &Bytes, options: &ValidateOptions, context: &Context) -> Result<Vec<Diagnostic>> {
    let mut findings = examine::<T>(file, context)?.diagnostics;
    let Ok(read) = ContentFile::decode_as(T::KIND, file.clone(), context) else { return Ok(findings) };
    let mut deeper = validate_project(&read.value.to_bundle()?, options, context);
    deeper.retain(|found| [MISSING_STATE, SCRIPT_SYNTAX].contains(&found.code));
    for found in &mut deeper {
        let start = T::PAYLOAD.map(|payload| payload.key.into());
        let inside = start.into_iter().chain(Place::segments(&found.pointer).skip(2));
        found.pointer = inside.map(|segment| Place::ROOT.key(&segment).to_string()).collect();
        // A line of a script's source is not a line of this file.
        if let Some(position) = found.position.take() {
            found.message = format!("{position} of the source: {}", found.message);
        }
    }
    json::locate(file, &mut deeper);
    findings.append(&mut deeper);
    Ok(findings)
}

/// An import only warns of a scene's faults; here they are errors again.
fn of_prefab(file: &[u8], context: &Context) -> Result<Vec<Diagnostic>> {
    let Outcome { value: json, diagnostics: mut findings } = examine::<PrefabFile>(file, context)?;
    let scene = json.get("scene").and_then(|scene| Scene::read(scene).ok()).unwrap_or_default();
    let faults = validate_scene(&scene, &context.registry).into_iter();
    let errors: HashSet<String> = faults.filter(|it| it.severity == Severity::Error).map(|it| it.message).collect();
    for finding in findings.iter_mut().filter(|finding| errors.contains(&finding.message)) {
        finding.severity = Severity::Error;
    }
    Ok(findings)
}
