//! Checks for JSON that a person typed, where an unknown field is more likely a typo than an extension.

use crate::json::Place;
use crate::reflect::{Found, walk_fields};
use crate::{Code, Diagnostic, FieldSpec, JsonRef, nearest_names, typo_hint};

/// The type errors in `json`, and a warning with the code `unknown_field` for each field that `fields` lacks.
pub fn check_typed_fields(fields: &[FieldSpec], json: JsonRef<'_>, unknown_field: Code) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    walk_fields(fields, json, &Place::ROOT, &mut |found, place| {
        let finding = match found {
            Found::Unknown { key, known, .. } => {
                let message = format!("the field {key:?} is not known, and is kept as it is");
                let remedy = typo_hint(key, known.iter().map(|spec| &spec.name));
                Some(Diagnostic { remedy, ..Diagnostic::warning(unknown_field, message) })
            }
            Found::Absent(spec) => Some(missing_field(spec, json.pointer(&place.to_string()))),
            _ => found.problem(),
        };
        if let Some(finding) = finding {
            findings.push(finding.at(place));
        }
    });
    findings
}

/// Only the first error is shown on a refusal, so it names the misspelt key that is the likely cause.
fn missing_field(spec: &FieldSpec, holder: Option<JsonRef<'_>>) -> Diagnostic {
    let mut missing = Diagnostic::from(spec.absence());
    let Some(holder) = holder else { return missing };
    if let Some(near) = nearest_names(&spec.name, holder.members().map(|(key, _)| key)).first()
        && let Some(remedy) = &mut missing.remedy
    {
        *remedy += &format!(", or correct the spelling of {near:?}");
    }
    missing
}
