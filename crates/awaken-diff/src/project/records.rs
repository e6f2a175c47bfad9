//! The records of a table by id, and when two of them are the same asset.

use std::borrow::Cow;

use foldhash::HashMap;

use super::settings::locate_setting;
use crate::assets::graph::Referrer;
use crate::assets::{AssetId, ProjectBundle, SceneId, Table, equality};
use crate::core::json::{Kind, Place};
use crate::core::{Json, JsonRef, Limits};
use crate::location::Location;
use crate::member::OPEN_SCENE;

/// One table of one version, whether it is stored as a map or as a list.
pub(super) struct Records<'a> {
    /// In the stored order.
    pub(super) ids: Vec<Cow<'a, str>>,
    /// Each record, with its position.
    by_id: HashMap<Cow<'a, str>, (usize, JsonRef<'a>)>,
    pub(super) table: Table,
    pub(super) is_list: bool,
}

impl<'a> Records<'a> {
    /// `None` when the table holds something that has no id of its own, so that it can only be taken as plain data.
    pub(super) fn of(project: &'a ProjectBundle, table: Table) -> Option<Records<'a>> {
        let stored = project.setting(table.key()).filter(|stored| !stored.is_null());
        let ids: Vec<_> = project.records(table).map(|(id, _)| id).collect();
        let by_id: HashMap<_, _> = project.records(table).zip(0..).map(|((id, it), nth)| (id, (nth, it))).collect();
        let is_list = stored.is_some_and(|stored| stored.kind() == Kind::Array);
        let has_only_records = |stored: JsonRef<'_>| {
            (is_list || stored.kind() == Kind::Object) && stored.children().count() == by_id.len()
        };
        stored.is_none_or(has_only_records).then_some(Records { ids, by_id, table, is_list })
    }

    pub(super) fn get(&self, id: &str) -> Option<JsonRef<'a>> {
        self.by_id.get(id).map(|&(_, record)| record)
    }

    /// The record as it is compared, without the id that it repeats when its table is a list.
    pub(super) fn content(&self, id: &str) -> Option<Json> {
        Some(equality::without_own_id(self.get(id)?, id))
    }

    pub(super) fn locate(&self, id: &str) -> Location {
        self.locate_as(id, id)
    }

    /// The location of the record `id`, whose path and pointer call it by the id that it had.
    pub(super) fn locate_as(&self, id: &str, old_id: &str) -> Location {
        let table = Place::ROOT.key(self.table.key());
        let pointer = match self.by_id.get(id) {
            Some(&(position, _)) if self.is_list => table.index(position),
            _ => table.key(old_id),
        };
        Location::new(asset_name(self.table, old_id), pointer).of_asset(AssetId::new(self.table, id))
    }
}

pub(crate) fn locate_referrer(project: &ProjectBundle, referrer: &Referrer) -> Location {
    match referrer {
        Referrer::Asset(asset) => {
            Location::new(asset_name(asset.table, &asset.id), project.pointer_to(asset)).of_asset(asset.clone())
        }
        Referrer::Setting(key) => locate_setting(key),
        _ => locate_setting(OPEN_SCENE),
    }
}

/// People know a level by its name alone.
pub(crate) fn asset_name(table: Table, id: &str) -> String {
    let asset = AssetId::new(table, id);
    SceneId::of(&asset).map_or_else(|| asset.to_string(), |scene| scene.to_string())
}

/// Whether two versions of a record are the same asset, or both absent.
pub(super) fn is_same_asset(table: Table, id: &str, records: [Option<JsonRef<'_>>; 2], limits: &Limits) -> bool {
    match records {
        [Some(one), Some(two)] => equality::is_same_asset(table, id, [one, two], limits),
        [one, two] => one.is_none() && two.is_none(),
    }
}
