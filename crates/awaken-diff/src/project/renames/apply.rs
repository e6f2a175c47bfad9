//! Giving assets new ids, where one may take another's.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::assets::graph::Reference;
use crate::assets::names::free_id;
use crate::assets::{AssetId, ProjectBundle};
use crate::core::Context;

pub(in crate::project) type NewIds = BTreeMap<AssetId, String>;

/// The assets that cannot have their new ids, as when a script is called so. It is never empty.
pub(in crate::project) struct Refused(pub(super) Vec<AssetId>);

/// The project with the new ids and references to match, and the mentions of old ids that are left in it.
pub(in crate::project) fn renamed(
    project: &ProjectBundle,
    new_ids: &NewIds,
    context: &Context,
) -> Result<(ProjectBundle, Vec<Reference>), Refused> {
    let mut project = project.clone();
    let wanted: HashSet<&String> = new_ids.values().collect();
    // An id must be given up before it is taken. In a cycle, one asset waits under an id that nothing has.
    let (mut first, mut last) = (Vec::new(), Vec::new());
    let mut waiting_assets = BTreeMap::new();
    let mut pending = new_ids.clone();
    while let Some((start, new)) = pending.pop_first() {
        let mut chain = vec![(start.clone(), new)];
        while let Some(next) = chain.last().and_then(|(_, new)| pending.remove_entry(&AssetId::new(start.table, new))) {
            chain.push(next);
        }
        if let Some((asset, new)) = chain.last_mut().filter(|(_, new)| *new == start.id) {
            let is_taken = |id: &AssetId| project.contains(id) || wanted.contains(&id.id);
            let waiting_id = numbered(&AssetId::new(start.table, format!("{new}-renamed")), is_taken);
            let waiting = AssetId::new(start.table, &waiting_id);
            waiting_assets.insert(waiting.clone(), asset.clone());
            last.push((waiting, std::mem::replace(new, waiting_id)));
        }
        first.extend(chain.into_iter().rev());
    }
    let mentions = rename_all(&mut project, &first, context)?;
    if let Err(Refused(waiting)) = rename_all(&mut project, &last, context) {
        return Err(Refused(waiting.iter().filter_map(|it| waiting_assets.remove(it)).collect()));
    }
    Ok((project, mentions))
}

fn rename_all(
    project: &mut ProjectBundle,
    new_ids: &[(AssetId, String)],
    context: &Context,
) -> Result<Vec<Reference>, Refused> {
    if new_ids.is_empty() {
        return Ok(Vec::new());
    }
    if let Ok(renamed) = project.rename_all(new_ids, context) {
        return Ok(renamed.mentions);
    }
    let mut refused: Vec<_> = project.refused_renames(new_ids).into_iter().map(|(asset, _)| asset).collect();
    // A project that cannot be saved takes no edit at all.
    if refused.is_empty() {
        refused.extend(new_ids.iter().map(|(asset, _)| asset.clone()));
    }
    Err(Refused(refused))
}

/// The first of `id-2`, `id-3` and so on that is not taken.
pub(super) fn numbered(asset: &AssetId, is_taken: impl Fn(&AssetId) -> bool) -> String {
    free_id(&asset.id, |id| id == asset.id || is_taken(&AssetId::new(asset.table, id)))
}
