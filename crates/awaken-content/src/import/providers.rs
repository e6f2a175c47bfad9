//! Which asset of an incoming file satisfies a reference.

use std::collections::HashMap;

use awaken_assets::{AssetId, ProjectBundle, Table};

/// The asset of `bundle` that each reference means: the one with that id, or else the first with that
/// [`alias`](AssetId::alias).
pub(super) fn providers(bundle: &ProjectBundle) -> HashMap<AssetId, AssetId> {
    let mut providers: HashMap<AssetId, AssetId> = bundle.assets().map(|asset| (asset.clone(), asset)).collect();
    for asset in bundle.assets() {
        if let Some(alias) = bundle.record(&asset).and_then(|record| asset.alias(record)) {
            providers.entry(alias).or_insert(asset);
        }
    }
    providers
}

/// An import wants a script by an id with folders, and is content with one that lacks them.
pub(super) fn look_up<'a, T>(providers: &'a HashMap<AssetId, T>, wanted: &AssetId) -> Option<&'a T> {
    let found = providers.get(wanted);
    if found.is_some() || wanted.table != Table::Scripts {
        return found;
    }
    let (_, name) = wanted.id.rsplit_once('/')?;
    providers.get(&AssetId::new(Table::Scripts, name))
}
