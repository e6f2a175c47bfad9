//! Keeping the links of remembered sources right when assets get other ids, or go.

use std::collections::{BTreeMap, BTreeSet};

use super::{ImportSource, Link, Ownership, is_common_kind};
use crate::{AssetId, ProjectBundle, Table};

impl ProjectBundle {
    /// Links to each of these assets now lead to its new id, with no more than this ownership.
    ///
    /// An asset that others were merged into is shared from then on, unless all of them came from remembered sources:
    /// then the links themselves show who has it.
    pub(crate) fn follow_in_sources(&mut self, new_ids: &BTreeMap<AssetId, String>, ownership: Ownership) {
        let Ok(sources) = self.import_sources() else { return };
        let linked: BTreeSet<AssetId> = sources.values().flat_map(ImportSource::linked).map(|it| it.0).collect();
        let mut shared = BTreeSet::new();
        for (old, id) in new_ids.iter().filter(|_| ownership == Ownership::Shared) {
            let new = AssetId::new(old.table, id);
            if !linked.contains(old) || !linked.contains(&new) {
                shared.insert(new);
            }
        }
        self.change_sources(sources, |source| {
            for (asset, Link { id, ownership: owned }) in &mut source.links {
                let old = AssetId::new(asset.table, &*id);
                if let Some(new) = new_ids.get(&old.owner().unwrap_or(old)) {
                    id.clone_from(new);
                    if ownership == Ownership::Replaced {
                        *owned = ownership;
                    }
                }
                if *owned == Ownership::Own && shared.contains(&AssetId::new(asset.table, &*id)) {
                    *owned = Ownership::Shared;
                }
            }
            if let Some(skeleton) = &mut source.skeleton
                && let Some(new) = new_ids.get(&AssetId::new(Table::Skeletons, &*skeleton))
            {
                skeleton.clone_from(new);
            }
            true
        });
    }

    /// Drops the links to assets that the project lacks, so that a later asset with such an id is not taken for the
    /// model's. A source that has nothing left of its own is forgotten.
    pub(crate) fn drop_dead_links(&mut self) {
        let Ok(sources) = self.import_sources() else { return };
        let present: BTreeSet<AssetId> = if sources.is_empty() { BTreeSet::new() } else { self.assets().collect() };
        self.change_sources(sources, |source| {
            source.links.retain(|asset, link| {
                let linked = AssetId::new(asset.table, &link.id);
                link.ownership == Ownership::Replaced || present.contains(&linked)
            });
            source.links.iter().any(|(asset, link)| link.ownership != Ownership::Replaced && !is_common_kind(asset))
        });
    }

    /// `change` says whether the source stays.
    fn change_sources(
        &mut self,
        sources: BTreeMap<String, ImportSource>,
        mut change: impl FnMut(&mut ImportSource) -> bool,
    ) {
        for (key, old) in sources {
            let mut source = old.clone();
            if !change(&mut source) {
                self.remove_import_source(&key);
            } else if source != old {
                // It was read from there, so it can be written there.
                _ = self.set_import_source(&key, &source);
            }
        }
    }
}
