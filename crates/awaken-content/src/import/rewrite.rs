//! Making references name other ids.

use std::collections::BTreeMap;

use awaken_assets::core::json::Place;
use awaken_assets::core::{Error, Json, Result};
use awaken_assets::graph::{Reference, ReferenceKind, Referrer};
use awaken_assets::{ProjectBundle, Setting};

use crate::codes;

/// Puts an id in the place of each declared reference or import. They come from a graph of `bundle` as it stands.
pub(super) fn rewrite<'a>(
    bundle: &mut ProjectBundle,
    changes: impl Iterator<Item = (&'a Reference, &'a str)>,
) -> Result<()> {
    let (fields, imports): (Vec<_>, Vec<_>) = changes.partition(|(it, _)| it.kind == ReferenceKind::Declared);
    let mut by_holder: BTreeMap<&Referrer, Vec<_>> = BTreeMap::new();
    for (reference, id) in fields {
        by_holder.entry(&reference.from).or_default().push((reference, id));
    }
    for (holder, fields) in by_holder {
        let key = if let Referrer::Setting(key) = holder { key } else { Setting::Scene.key() };
        let stored = holder.asset().map_or_else(|| bundle.setting(key), |asset| bundle.record(asset));
        let Some(mut value) = stored.map(Json::from) else { continue };
        for (reference, id) in fields {
            set_field(&mut value, reference, id);
        }
        match holder.asset() {
            Some(asset) => bundle.set_record(asset, value)?,
            None => bundle.set_setting(key, value),
        }
    }
    bundle.redirect_imports(&imports)
}

/// Puts `id` in the place of a declared reference, in the record or setting that holds it.
pub(super) fn set_field(holder: &mut Json, reference: &Reference, id: &str) {
    if let Some(value) = holder.pointer_mut(pointer_in_holder(reference)).filter(|value| value.as_str().is_some()) {
        *value = id.into();
    }
}

/// A reference's pointer, without the part that leads to its record or setting.
pub(super) fn pointer_in_holder(reference: &Reference) -> &str {
    let depth = if reference.from.asset().is_some() { 2 } else { 1 };
    Place::split_at(&reference.pointer, depth).1
}

/// The refusal of a `reference` that cannot be made to lead to its script. `subject` starts the sentence; `cause` and
/// `remedy` end it, unless the reference is an import that has an obstacle of its own.
pub(super) fn misdirection(subject: &str, reference: &Reference, cause: &str, remedy: &str) -> Error {
    let Some(obstacle) = reference.import_obstacle() else {
        return Error::new(codes::SCRIPT_CLASH, format!("{subject}, {cause}")).with_remedy(remedy);
    };
    let error = Error::new(codes::SCRIPT_CLASH, format!("{subject}, {obstacle}"));
    match reference.import_remedy() {
        Some(remedy) => error.with_remedy(remedy),
        None => error,
    }
}
