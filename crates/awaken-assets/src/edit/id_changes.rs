//! The last step of `rename`, `replace` and `dedupe`, once references are rewritten: what was one id is now another.

use awaken_core::Json;

use crate::collection::stated_id;
use crate::sources::Ownership;
use crate::{AssetId, Document, ProjectBundle};

/// References to `old` now lead to `new`.
pub(super) struct IdChange {
    pub(super) old: AssetId,
    pub(super) new: AssetId,
    pub(super) record: OldRecord,
}

/// What becomes of the record that had the old id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OldRecord {
    /// It gets the new id.
    Renamed,
    /// Another takes its place, and it goes.
    Removed,
    /// Another takes its place, but it stays, or is built in.
    Kept,
}

impl ProjectBundle {
    /// Renames or removes each old record, with its companion. A new id may be one that an earlier change gives up.
    ///
    /// `ownership` is how far the new asset is that of a model which brought the old one.
    pub(super) fn apply_id_changes(&mut self, changes: &[IdChange], ownership: Ownership) {
        self.follow_in_sources(&changes.iter().map(|it| (it.old.clone(), it.new.id.clone())).collect(), ownership);
        let mut removed = Vec::new();
        for IdChange { old, new, record } in changes {
            for old in [Some(old.clone()), old.companion()].into_iter().flatten() {
                match record {
                    OldRecord::Renamed => rekey(&mut self.document, &old, &new.id),
                    OldRecord::Removed => removed.push(old),
                    OldRecord::Kept => {}
                }
            }
        }
        self.remove_all(removed.iter());
    }
}

fn rekey(document: &mut Document, asset: &AssetId, new: &str) {
    let is_map = document.root.get(asset.table.key()).is_some_and(|table| table.get(&asset.id).is_some());
    if !is_map {
        // Of records with one id the last counts; one left behind would take its place.
        document.root.rename_in_list(asset, new);
        return;
    }
    if let Some(record) = document.record_mut(asset)
        && stated_id(record.view()).and_then(|id| id.as_str()).is_some_and(|id| id == asset.id)
    {
        record.set("id", new);
    }
    if let Some(table) = document.root.table_mut(asset.table).and_then(Json::as_object_mut) {
        table.rename(&asset.id, new);
    }
}
