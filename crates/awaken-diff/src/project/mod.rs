//! Diff and merge of whole projects: their tables asset by asset, the open scene, and the settings.

mod diff;
mod merge;
mod open_scene;
mod removals;

use std::borrow::Cow;

pub use diff::diff_projects;
use foldhash::HashMap;
pub use merge::merge_projects;

use crate::assets::{Asset, AssetId, ProjectBundle, Table, TextureData};
use crate::core::json::{Kind, Place};
use crate::core::{Json, JsonRef, Limits};
use crate::location::Location;

/// The top-level keys that [`open_scene`] looks after.
pub(crate) const OPEN_SCENE: &str = "scene";
pub(crate) const OPEN_SCENE_NAME: &str = "sceneRef";
/// The top-level keys that say how one person left the editor, and so never conflict.
pub(crate) const PERSONAL_KEYS: [&str; 2] = [OPEN_SCENE_NAME, "dock"];
/// The members of a texture that only say how its pixels are stored.
const TEXTURE_ENCODING: [&str; 4] = ["data", "z", "png", "mime"];

/// One table of one version, whether it is stored as a map or as a list.
struct Records<'a> {
    ids: Vec<Cow<'a, str>>,
    /// Each record, with its position.
    by_id: HashMap<Cow<'a, str>, (usize, JsonRef<'a>)>,
    table: Table,
    is_list: bool,
}

impl<'a> Records<'a> {
    /// `None` when the table holds something that has no id of its own, so that it can only be taken as plain data.
    fn of(project: &'a ProjectBundle, table: Table) -> Option<Records<'a>> {
        let stored = project.setting(table.key()).filter(|stored| !stored.is_null());
        let ids: Vec<_> = project.records(table).map(|(id, _)| id).collect();
        let by_id: HashMap<_, _> = project.records(table).zip(0..).map(|((id, it), nth)| (id, (nth, it))).collect();
        let is_list = stored.is_some_and(|stored| stored.kind() == Kind::Array);
        let is_whole = |stored: JsonRef<'_>| {
            (is_list || stored.kind() == Kind::Object) && stored.children().count() == by_id.len()
        };
        stored.is_none_or(is_whole).then_some(Records { ids, by_id, table, is_list })
    }

    fn get(&self, id: &str) -> Option<JsonRef<'a>> {
        self.by_id.get(id).map(|&(_, record)| record)
    }

    fn locate(&self, id: &str) -> Location {
        let table = Place::ROOT.key(self.table.key());
        let position = self.by_id.get(id).filter(|_| self.is_list);
        let pointer = position.map_or_else(|| table.key(id), |&(position, _)| table.index(position));
        Location::new(asset_name(self.table, id), pointer)
    }
}

/// People know a level by its name alone.
pub(crate) fn asset_name(table: Table, id: &str) -> String {
    if table == Table::Scenes { id.to_owned() } else { AssetId::new(table, id).to_string() }
}

/// Whether two versions of a record are the same asset, however each is stored.
fn is_same_asset(table: Table, id: &str, records: [Option<JsonRef<'_>>; 2], limits: &Limits) -> bool {
    let [Some(one), Some(two)] = records else { return records[0].is_none() && records[1].is_none() };
    let pixels = |record| TextureData::decode(record, limits).ok().map(|texture| texture.pixels);
    one == two
        || (without(one, id, &[]) == without(two, id, &[]))
        || (table == Table::Textures
            && without(one, id, &TEXTURE_ENCODING) == without(two, id, &TEXTURE_ENCODING)
            && pixels(one).is_some_and(|first| Some(first) == pixels(two)))
}

/// The record without these members, and without the id that it repeats when its table is a list.
fn without(record: JsonRef<'_>, id: &str, keys: &[&str]) -> Json {
    let Some(mut members) = record.to_object() else { return record.to_json() };
    members.retain(|key, value| !(keys.contains(&key) || key == "id" && value.as_str().is_some_and(|own| own == id)));
    members.into()
}

fn locate_setting(key: &str) -> Location {
    Location::new(if key == OPEN_SCENE { "(open scene)" } else { key }, Place::ROOT.key(key))
}
