//! Making references name other ids.

use std::collections::BTreeMap;

use awaken_assets::ProjectBundle;
use awaken_assets::core::{Json, Result};
use awaken_assets::graph::{Reference, ReferenceKind, Referrer};

/// Puts an id in the place of each declared reference or import. They come from a graph of `bundle` as it is now.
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
        let key = if let Referrer::Setting(key) = holder { key } else { "scene" };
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
    reference.pointer.match_indices('/').nth(depth).map_or("", |(offset, _)| &reference.pointer[offset..])
}
