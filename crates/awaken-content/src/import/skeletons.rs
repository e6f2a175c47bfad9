//! Two skeletons of one id, of which only one stays.
//!
//! Invariant: whatever was made for the other names the same joints, by name, in the one that stays.

use std::collections::BTreeMap;

use awaken_assets::animation::JointMap;
use awaken_assets::core::{Diagnostic, Result};
use awaken_assets::records::Skeleton;
use awaken_assets::{ProjectBundle, SceneId, Table};

/// Makes what `losers` has fit the skeletons of `winners`. What `winners` has too is left as it is, since it goes.
pub(super) fn follow_joints(losers: &mut ProjectBundle, winners: &ProjectBundle) -> Result<Vec<Diagnostic>> {
    if winners.records(Table::Skeletons).next().is_none() {
        return Ok(Vec::new());
    }
    let mut maps = BTreeMap::new();
    for (id, _) in losers.records(Table::Skeletons) {
        if let (Ok(to), Ok(from)) = (winners.get::<Skeleton>(&id), losers.get::<Skeleton>(&id))
            && from != to
        {
            maps.insert(id.into_owned(), JointMap::by_name(&from, &to));
        }
    }
    if maps.values().all(JointMap::is_identity) {
        return Ok(Vec::new());
    }
    let mut staying = losers.clone();
    for asset in winners.assets().filter(|asset| asset.table != Table::Skeletons && asset.table != Table::AnimGraphs) {
        staying.remove_record(&asset);
    }
    let warnings = staying.remap_joints(&maps)?;
    for asset in staying.assets().filter(|asset| !winners.contains(asset)) {
        let record = staying.require(&asset)?;
        if losers.record(&asset).is_some_and(|old| !old.is_identical(record)) {
            losers.set_record(&asset, record.to_json())?;
        }
    }
    if losers.scene_ids().contains(&SceneId::Open) {
        losers.set_scene_by_id(&SceneId::Open, staying.scene_by_id(&SceneId::Open)?)?;
    }
    Ok(warnings)
}
