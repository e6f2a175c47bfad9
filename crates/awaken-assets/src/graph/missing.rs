//! The errors for references that lead nowhere.

use std::collections::BTreeMap;

use awaken_core::{Diagnostic, typo_hint};

use super::reference::{Obstacle, Reference};
use crate::hint::with_hint;
use crate::validate::codes;
use crate::{AssetId, Document, Table};

/// Each hint compares an id with every id of its table, and nobody reads more.
const MAX_HINTS: usize = 200;

/// An error for each of the `missing` references of `document`, with the nearest ids that it has.
pub(crate) fn report_missing<'a>(
    document: &Document,
    missing: impl Iterator<Item = &'a Reference>,
) -> impl Iterator<Item = Diagnostic> {
    let mut hints: BTreeMap<&AssetId, Option<String>> = BTreeMap::new();
    let mut errors = Vec::new();
    for reference in missing {
        let target = &reference.to;
        if hints.len() < MAX_HINTS && !hints.contains_key(target) {
            let known = document.records(target.table).map(|(id, _)| id);
            hints.insert(target, typo_hint(&target.id, known));
        }
        let mut error = error_for(reference, hints.get(target).and_then(Option::as_deref));
        error.line_in_source = reference.line;
        errors.push(error);
    }
    errors.into_iter()
}

fn error_for(reference: &Reference, hint: Option<&str>) -> Diagnostic {
    let code = if reference.to.table == Table::Scenes { codes::MISSING_SCENE } else { codes::MISSING_ASSET };
    if let Some(Obstacle { cause, remedy }) = reference.obstacle() {
        return Diagnostic::error(code, format!("{reference}, {cause}")).with_remedy(*remedy).at(&reference.pointer);
    }
    let remedy = match reference.import {
        Some(_) => "add a script with that id, correct the path, or for types alone write `import type`",
        None if reference.to.id.split_once(':').is_some_and(|(table, _)| table == reference.to.table.key()) => {
            "write the id alone, without its table and the colon"
        }
        None => "add it, or change the reference",
    };
    let error = Diagnostic::error(code, format!("{reference}, which is not there"));
    error.with_remedy(with_hint(remedy, hint)).at(&reference.pointer)
}
