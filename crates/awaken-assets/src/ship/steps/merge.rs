//! Taking out the assets that a step found to be the [same as](super::Change::same_as) others.

use std::collections::{BTreeMap, HashSet};

use awaken_core::{Context, Error, Result, codes};

use crate::edit::dedupe::redirect;
use crate::graph::ReferenceGraph;
use crate::ship::SceneFile;
use crate::{AssetId, Table};

/// Lets each value of `merged` stand for its key, and adds that to `so_far`, whose values all stay assets that ship.
pub(super) fn merge(
    file: &mut SceneFile,
    merged: BTreeMap<AssetId, AssetId>,
    context: &Context,
    so_far: &mut BTreeMap<AssetId, AssetId>,
) -> Result<()> {
    if merged.is_empty() {
        return Ok(());
    }
    let mut gone: BTreeMap<Table, HashSet<&str>> = BTreeMap::new();
    for (asset, survivor) in &merged {
        if !file.contains(survivor) || merged.contains_key(survivor) {
            let cause = format!("a step has {survivor} stand for {asset}, but it does not ship");
            return Err(Error::new(codes::NOT_FOUND, cause).with_remedy("have the step name an asset that stays"));
        }
        for table in [Some(asset.table), asset.table.companion()].into_iter().flatten() {
            gone.entry(table).or_default().insert(&asset.id);
        }
    }
    let graph = ReferenceGraph::of(file, context);
    redirect(&mut file.document, &graph, &merged, &context.registry);
    for (table, ids) in gone {
        file.document.remove_records(table, &ids);
    }

    for survivor in so_far.values_mut() {
        if let Some(next) = merged.get(survivor) {
            *survivor = next.clone();
        }
    }
    so_far.extend(merged);
    Ok(())
}
