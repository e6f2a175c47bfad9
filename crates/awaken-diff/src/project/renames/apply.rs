//! Giving assets new ids, where one may take another's.

use std::collections::BTreeMap;

use crate::assets::graph::Reference;
use crate::assets::{AssetId, ProjectBundle};
use crate::core::{Context, Result};

pub(in crate::project) type NewIds = BTreeMap<AssetId, String>;

/// The project with the new ids and references to match, and the mentions of old ids that are left in it.
pub(in crate::project) fn renamed(
    project: &ProjectBundle,
    new_ids: &NewIds,
    context: &Context,
) -> Result<(ProjectBundle, Vec<Reference>)> {
    let mut project = project.clone();
    if new_ids.is_empty() {
        return Ok((project, Vec::new()));
    }
    // An id must be given up before it is taken. In a cycle, one asset waits under an id that nothing has.
    let (mut first, mut last) = (Vec::new(), Vec::new());
    let mut pending = new_ids.clone();
    while let Some((start, new)) = pending.pop_first() {
        let mut chain = vec![(start.clone(), new)];
        while let Some(next) = chain.last().and_then(|(_, new)| pending.remove_entry(&AssetId::new(start.table, new))) {
            chain.push(next);
        }
        if let Some((_, new)) = chain.last_mut().filter(|(_, new)| *new == start.id) {
            let is_taken = |id: &AssetId| project.contains(id) || new_ids.values().any(|new| *new == id.id);
            let waiting = numbered(&AssetId::new(start.table, format!("{new}-renamed")), is_taken);
            last.push((AssetId::new(start.table, &waiting), std::mem::replace(new, waiting)));
        }
        first.extend(chain.into_iter().rev());
    }
    let mentions = project.rename_all(&first, context)?.mentions;
    if !last.is_empty() {
        project.rename_all(&last, context)?;
    }
    Ok((project, mentions))
}

/// The first of `id-2`, `id-3` and so on that is not taken.
pub(super) fn numbered(asset: &AssetId, is_taken: impl Fn(&AssetId) -> bool) -> String {
    let mut number = 2;
    while is_taken(&AssetId::new(asset.table, format!("{}-{number}", asset.id))) {
        number += 1;
    }
    format!("{}-{number}", asset.id)
}
