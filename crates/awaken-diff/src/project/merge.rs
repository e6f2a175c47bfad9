//! The three-way merge of a project.

use foldhash::HashSet;

use super::removals::Removals;
use super::{OPEN_SCENE, OPEN_SCENE_NAME, Records, is_same_asset, locate_setting, open_scene};
use crate::assets::{AssetId, ProjectBundle, Table, encode_project};
use crate::conflict::{MergeOptions, Merged, Referee, Side, Three};
use crate::core::json::{Kind, Object};
use crate::core::{Context, Error, Json, JsonRef, Outcome, Result};
use crate::loose::{merge_member, merge_setting};
use crate::value::keys_of;

/// Merges what `ours` and `theirs` each did to `base`. For a file that both sides added, the base is an empty project.
///
/// It refuses a side that cannot be saved, and a [pinned](ProjectBundle::pinned) project that both sides changed.
pub fn merge_projects(
    base: &ProjectBundle,
    ours: &ProjectBundle,
    theirs: &ProjectBundle,
    options: &MergeOptions,
    context: &Context,
) -> Result<Outcome<Merged<ProjectBundle>>> {
    let (projects, mut referee) = (Three { base, ours, theirs }, Referee::new(options));
    ours.to_saved_json().and(theirs.to_saved_json())?;
    if let Some(pinned) = projects.all().into_iter().find_map(ProjectBundle::pinned) {
        let Some(side) = projects.map(encode_project).obvious() else {
            let message = "it is not certain which values of this project are spans, so its binary data cannot be \
                           merged; keep one side's file, and redo the other's changes, which a diff lists";
            return Err(Error::new(pinned.code, message).at(&pinned.pointer));
        };
        return referee.finish(ProjectBundle::clone(projects.side(side)));
    }
    let mut document = ours.as_json().view().to_object().unwrap_or_default();
    let mut removals = Removals::new(projects, context);
    let keys = keys_of(projects.map(|project| Some(project.as_json().view())));
    for key in keys.iter().filter(|key| ![OPEN_SCENE, OPEN_SCENE_NAME].contains(&&***key)) {
        let settings = projects.map(|project| project.setting(key));
        let merged = match Table::from_key(key).and_then(|table| projects.map(|it| Records::of(it, table)).transpose())
        {
            Some(tables) => store(merge_table(&tables, &mut removals, context, &mut referee), &tables, settings),
            None => merge_setting(&locate_setting(key), key, settings, context, &mut referee),
        };
        set(&mut document, key, merged);
    }
    open_scene::merge(projects, &mut document, context, &mut referee);
    let mut merged = ProjectBundle::from_json(document.into(), context)?.value;
    removals.restore_dependencies(&mut merged)?;
    referee.finish(merged)
}

pub(super) fn set(document: &mut Object, key: &str, value: Option<Json>) {
    match value {
        Some(value) => document.insert(key, value),
        None => document.remove(key),
    };
}

fn merge_table<'a>(
    tables: &'a Three<Records<'_>>,
    removals: &mut Removals<'_>,
    context: &Context,
    referee: &mut Referee<'_>,
) -> Vec<(&'a str, Json)> {
    let (table, mut seen, mut merged) = (tables.ours.table, HashSet::default(), Vec::new());
    for id in tables.ours.ids.iter().chain(&tables.theirs.ids).map(|id| &**id).filter(|&id| seen.insert(id)) {
        let records = tables.as_ref().map(|records| records.get(id));
        let location =
            tables.as_ref().all().into_iter().find(|it| it.get(id).is_some()).unwrap_or(&tables.ours).locate(id);
        let record = match records.obvious_by(|&one, &two| is_same_asset(table, id, [one, two], &context.limits)) {
            Some(side) if records.side(side).is_none() => {
                removals.contest(&AssetId::new(table, id), side, &location, referee)
            }
            Some(side) => records.side(side).map(JsonRef::to_json),
            None => merge_member(&location, records, context, referee),
        };
        let remover = Side::BOTH.into_iter().find(|&side| records.base.is_some() && records.side(side).is_none());
        if let Some(remover) = remover.filter(|_| record.is_some()) {
            removals.note_kept(AssetId::new(table, id), remover.other());
        }
        merged.extend(record.map(|record| (id, record)));
    }
    merged
}

/// The table in the form that our side has it, or else theirs.
fn store(records: Vec<(&str, Json)>, tables: &Three<Records<'_>>, stored: Three<Option<JsonRef<'_>>>) -> Option<Json> {
    if records.is_empty() && tables.ours.ids.is_empty() {
        return stored.ours.map(JsonRef::to_json);
    }
    let is_list = if tables.ours.ids.is_empty() { tables.theirs.is_list } else { tables.ours.is_list };
    let has_only_objects = || records.iter().all(|(_, record)| record.kind() == Kind::Object);
    if !is_list || !has_only_objects() {
        return Some(Json::object(records));
    }
    Some(Json::array(records.into_iter().map(|(id, mut record)| {
        if let Some(fields) = record.as_object_mut().filter(|fields| !fields.contains_key("id")) {
            fields.insert_at(0, "id", id);
        }
        record
    })))
}
