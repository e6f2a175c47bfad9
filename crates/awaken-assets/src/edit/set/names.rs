//! Telling a component that nobody describes from a misspelt one.

use std::collections::BTreeSet;

use awaken_core::{Diagnostic, Error, Result, codes as core_codes, typo_hint};

use super::assignment::Assignment;
use super::entities::OWN_FIELDS;
use super::slot::{Rules, nested_hint};
use crate::Document;
use crate::edit::codes;
use crate::edit::select::Selected;

/// Checks the name that `assignment` starts with. One that is new to the project, and like no other, gets a warning.
pub(super) fn check_head(
    assignment: &Assignment,
    document: &Document,
    selection: &[Selected],
    rules: Rules<'_>,
) -> Result<Option<Diagnostic>> {
    let head = assignment.head();
    if head == "id" || head == "components" {
        let error = Error::new(codes::BAD_ASSIGNMENT, format!("{assignment}: an entity's {head} cannot be set"));
        return Err(error.with_remedy(format!("start with a component's name, or one of {}", OWN_FIELDS.join(", "))));
    }
    let mut entities = selection.iter().flat_map(|it| it.entities.iter().map(|&index| &it.tree.entities()[index]));
    if OWN_FIELDS.contains(&head)
        || rules.registry.fields(head).is_some()
        || rules.allow_unknown
        || entities.any(|entity| entity.component(head).or(entity.as_json().get(head)).is_some())
    {
        return Ok(None);
    }
    let mut known: BTreeSet<String> = document.unknown_components(rules.registry);
    if known.contains(head) {
        return Ok(None);
    }
    known.extend(rules.registry.iter().map(|(name, _)| name).chain(OWN_FIELDS).map(str::to_owned));
    let holders = rules.registry.iter().map(|(name, fields)| (name, ("", fields)));
    if let Some(hint) = nested_hint(head, holders).or_else(|| typo_hint(head, known)) {
        return Err(Error::new(codes::UNKNOWN_NAME, format!("there is no component {head:?}")).with_remedy(hint));
    }
    if assignment.is_removal() {
        return Ok(None);
    }
    let cause = format!("the component {head:?} is new to this project, and its fields are not checked");
    Ok(Some(Diagnostic::warning(core_codes::UNKNOWN_COMPONENT, cause).with_remedy("check its spelling")))
}
