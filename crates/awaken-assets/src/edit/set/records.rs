//! Assignments to the records of assets, and to the settings.

use awaken_core::{Error, FieldSpec, FieldType, Json, JsonRef, Result};

use super::assignment::Assignment;
use super::patch::Trail;
use super::slot::{Rules, Slot};
use super::value::Reader;
use crate::edit::codes;
use crate::{AssetId, Document, Setting, Table, tables};

/// The field by which an entry of `meshMaterials`, which is only a string, is set.
const MATERIAL: &str = "material";

/// The record after `assignments`.
pub(super) fn assign_record(
    asset: &AssetId,
    record: JsonRef<'_>,
    assignments: &[Assignment],
    rules: Rules<'_>,
) -> Result<Json> {
    if asset.table.holds_scenes() {
        return Err(refusal(format!("{asset} is made of entities"), "select those instead"));
    }
    if let Some(assignment) = assignments.iter().find(|assignment| assignment.head() == "id") {
        return Err(assignment.blame(refusal("references would not follow a new id", "rename the asset"), asset));
    }
    if asset.table == Table::MeshMaterials {
        let field = FieldSpec::new(MATERIAL, asset.table.record_type().clone(), Json::NULL);
        let entry = Json::object([(MATERIAL, record.to_json())]);
        let rules = Rules { allow_unknown: false, ..rules };
        let entry = assign(entry, Some(&FieldType::Record([field].into())), assignments, rules, &asset.to_string())?;
        return Ok(entry.get(MATERIAL).map(Json::from).unwrap_or_default());
    }
    let record_type = asset.table.recognises(record).then(|| asset.table.record_type());
    assign(record.to_json(), record_type, assignments, rules, &asset.to_string())
}

/// An object of the settings, and of the top-level keys that we do not know, before and after `assignments`.
pub(super) fn assign_settings(document: &Document, assignments: &[Assignment], rules: Rules<'_>) -> Result<[Json; 2]> {
    let is_settable = |setting: &&Setting| !matches!(setting, Setting::Scene | Setting::SceneRef | Setting::Package);
    let settings = Setting::ALL.iter().filter(is_settable);
    let fields: Vec<_> = settings.map(|it| FieldSpec::new(it.key(), it.stored_type().clone(), Json::NULL)).collect();
    let is_offered = |key: &str| !tables::is_known_key(key) || fields.iter().any(|spec| spec.name == key);
    if let Some(assignment) = assignments.iter().find(|assignment| !is_offered(assignment.head())) {
        let cause = format!("{assignment}: {} is no setting that can be set", assignment.head());
        return Err(refusal(cause, "select entities or assets to change them"));
    }
    let members = document.as_json().members().filter(|(key, _)| is_offered(key));
    let before = Json::object(members.map(|(key, value)| (key, value.to_json())));
    let after = assign(before.clone(), Some(&FieldType::Record(fields.into())), assignments, rules, "settings")?;
    Ok([before, after])
}

/// Without a `record_type`, the record is one that we do not recognise.
fn assign(
    mut record: Json,
    record_type: Option<&FieldType>,
    assignments: &[Assignment],
    rules: Rules<'_>,
    name: &str,
) -> Result<Json> {
    let reader = Reader { rules, find_entity: &|_| Err(refusal("there is no scene here", "give an entity's id")) };
    for assignment in assignments {
        let apply = || {
            let top = Slot::new(Some(record.view()), record_type.unwrap_or(&FieldType::Unknown));
            let trail = Trail::new(&[], top).follow(&assignment.steps, rules)?;
            let new = reader.evaluate(trail.end, assignment.operator, &assignment.value)?;
            if record_type.is_none() {
                trail.check_keeps_shape(new.as_ref(), "the record is not recognised")?;
            }
            Ok(trail.write(&record, new))
        };
        if let Some(changed) = apply().map_err(|error| assignment.blame(error, name))? {
            record = changed;
        }
    }
    Ok(record)
}

fn refusal(cause: impl Into<String>, remedy: &str) -> Error {
    Error::new(codes::BAD_ASSIGNMENT, cause).with_remedy(remedy)
}
