//! What validation says of one value, apart from all around it.

use crate::assets::validate::{ValidateOptions, validate_project, validate_record};
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::content::{ContentKind, validate_json};
use crate::core::json::Place;
use crate::core::{Context, Diagnostic, Json, JsonRef, Registry, Scene, SceneEntity, Severity, codes, validate_scene};

pub(crate) fn check_record(asset: &AssetId, record: JsonRef<'_>, context: &Context) -> Vec<Diagnostic> {
    validate_record(asset, record, &ValidateOptions::default(), context)
}

pub(crate) fn check_setting(key: &str, value: JsonRef<'_>, context: &Context) -> Vec<Diagnostic> {
    let mut project = ProjectBundle::new();
    project.set_setting(key, value.to_json());
    let mut findings = validate_project(&project, &ValidateOptions::default(), context);
    for finding in &mut findings {
        finding.pointer = Place::split_at(&finding.pointer, 1).1.to_owned();
    }
    findings
}

/// The ids that the entity holds are the merge's to keep right, so they are not judged. Some may be markers.
pub(crate) fn check_entity(entity: JsonRef<'_>, registry: &Registry) -> Vec<Diagnostic> {
    let mut json = entity.to_json();
    json.for_each_bytes_mut(&mut |marker| *marker = 0.into());
    json.set("id", 0);
    json.set("parent", Json::NULL);
    let mut findings = validate_scene(&Scene::new([SceneEntity::from(json)]), registry);
    findings.retain(|found| found.code != codes::DANGLING_ENTITY);
    for finding in &mut findings {
        finding.pointer = finding.pointer.trim_start_matches("/entities/0").to_owned();
    }
    findings
}

/// The check of a JSON file that is no scene, given our version and theirs.
///
/// A file of an unpacked folder does not say what it holds. It is held to the rules of each kind of record that a
/// side is right for.
pub(crate) fn check_file<'a>(
    sides: [JsonRef<'_>; 2],
    context: &'a Context,
) -> impl Fn(JsonRef<'_>) -> Vec<Diagnostic> + use<'a> {
    let kind = ContentKind::of_json(sides[0]).filter(|_| sides[0].get("awaken").is_some());
    let mut assets = Vec::new();
    // Scripts are in their index, and a `source` elsewhere is no TypeScript.
    for &table in Table::ALL.iter().filter(|table| kind.is_none() && !table.holds_scenes() && **table != Table::Scripts)
    {
        let asset = AssetId::new(table, "this");
        let is_right = |side: &JsonRef<'_>| {
            table.recognises(*side)
                && check_record(&asset, *side, context).iter().all(|it| it.severity < Severity::Error)
        };
        if sides.iter().any(is_right) && sides.iter().all(|side| table.recognises(*side)) {
            assets.push(asset);
        }
    }
    move |file| match kind {
        // Its entities were checked as they were merged.
        Some(ContentKind::Prefab) => Vec::new(),
        Some(_) => validate_json(file.to_json(), &[], &ValidateOptions::default(), context),
        None => assets.iter().flat_map(|asset| check_record(asset, file, context)).collect(),
    }
}
