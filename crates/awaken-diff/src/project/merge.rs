//! The three-way merge of a project.

use foldhash::HashSet;

use super::open_scene::{merge_open_copies, set_open_scene};
use super::records::{Records, is_same_asset};
use super::removals::Removals;
use super::renames::{History, follow_renames};
use super::script_names::keep_script_targets;
use super::settings::{keys_but_open_scene, locate_setting, set_or_remove};
use crate::assets::{AssetId, ProjectBundle, Table, encode_project};
use crate::conflict::{ConflictKind, MergeOptions, Merged};
use crate::core::json::Kind;
use crate::core::{Context, Error, Json, JsonRef, Outcome, Result};
use crate::member::{merge_member, merge_setting};
use crate::reimport::outdated_copies;
use crate::resolver::ConflictResolver;
use crate::scene::id_fields_of_project;
use crate::three_way::{Side, Three};
use crate::validity::{check_record, check_setting, keep_links_valid, keep_valid};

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
    let projects = Three { base, ours, theirs };
    ours.check_can_be_saved()?;
    theirs.check_can_be_saved()?;
    if let Some(pinned) = projects.all().into_iter().find_map(ProjectBundle::pinned) {
        let Some(side) = projects.map(encode_project).trivial_merge() else {
            let cause = "it is not certain which values of this project are spans, so its binary data cannot be merged";
            let remedy = "keep one side's file, and redo the other's changes, which a diff lists";
            return Err(Error::new(pinned.code, cause).with_remedy(remedy).at(&pinned.pointer));
        };
        return ConflictResolver::new(options).finish(ProjectBundle::clone(projects.side(side)));
    }
    ConflictResolver::run(options, |resolver| {
        let merged = merge_project(projects, context, resolver)?;
        if !resolver.conflicts.iter().any(|conflict| conflict.kind == ConflictKind::PossibleId) {
            return Ok(merged);
        }
        // Only now is it worth reading the scenes that needed no merge.
        resolver.restart(id_fields_of_project(projects, &context.registry));
        merge_project(projects, context, resolver)
    })
}

fn merge_project(
    projects: Three<&ProjectBundle>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> Result<ProjectBundle> {
    resolver.warnings.extend(outdated_copies(projects, context));
    let (projects, history) = follow_renames(projects, context, resolver)?;
    let projects = keep_script_targets(projects, context)?;
    let projects = projects.as_ref();
    let Three { ours, theirs, .. } = projects;
    let mut document = ours.as_json().clone();
    let mut removals = Removals::new(projects, context);
    let mut merged_tables = Vec::new();
    for key in &keys_but_open_scene(ours, theirs) {
        let stored = projects.map(|project| project.setting(key));
        let tables = Table::from_key(key).and_then(|table| projects.map(|it| Records::of(it, table)).transpose());
        let merged = match tables {
            Some(tables) => {
                let records = merge_table(&tables, &history, &mut removals, context, resolver);
                let table = store(&records, &tables, stored.ours);
                merged_tables.push((tables, records));
                table
            }
            None => {
                let location = locate_setting(key);
                let merged = merge_setting(&location, key, stored, context, resolver);
                merged.map(|it| keep_valid(&location, stored, it, |it| check_setting(key, it, context), resolver))
            }
        };
        set_or_remove(&mut document, key, merged);
    }
    let open_copy = merge_open_copies(projects, context, resolver);
    let finish = |mut document: Json| {
        set_open_scene(projects, &mut document, open_copy.clone());
        ProjectBundle::from_json(document, context).map(|project| project.value)
    };
    let mut merged = finish(document.clone())?;
    let removed = removals.settle_new_uses(&merged, context, resolver);
    if !removed.is_empty() {
        for (tables, mut records) in merged_tables {
            let key = tables.ours.table.key();
            records.retain(|(asset, _)| !removed.contains(asset));
            set_or_remove(&mut document, key, store(&records, &tables, ours.setting(key)));
        }
        merged = finish(document)?;
    }
    removals.restore_dependencies(&mut merged)?;
    keep_links_valid(&mut merged, projects, &removals.winners, context, resolver)?;
    Ok(merged)
}

/// The records of the result: ours in their order, and then those that only they have.
fn merge_table(
    tables: &Three<Records<'_>>,
    history: &History,
    removals: &mut Removals<'_>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> Vec<(AssetId, Json)> {
    let table = tables.ours.table;
    let mut seen = HashSet::default();
    let mut merged = Vec::new();
    for id in tables.ours.ids.iter().chain(&tables.theirs.ids).map(|id| &**id) {
        if !seen.insert(id) {
            continue;
        }
        let records = tables.as_ref().map(|records| records.get(id));
        let asset = AssetId::new(table, id);
        let old_id = history.id_in_base(&asset);
        let first = tables.as_ref().all().into_iter().find(|it| it.get(id).is_some()).unwrap_or(&tables.ours);
        let location = first.locate_as(id, old_id.unwrap_or(id));
        let doubtful_side = history.doubtful_side(&asset);
        if let Some(record) =
            doubtful_side.and_then(|side| removals.contest_identity(&asset, side, &location, resolver))
        {
            merged.push((asset, record));
            continue;
        }
        let first_conflict = resolver.conflicts.len();
        let record = match records.trivial_merge_by(|&one, &two| is_same_asset(table, id, [one, two], &context.limits))
        {
            Some(side) if records.side(side).is_none() => {
                removals.contest(&asset, side, old_id.is_some() && !table.is_companion(), &location, resolver)
            }
            Some(side) => records.side(side).map(JsonRef::to_json),
            // The entities of a scene are checked as they are merged.
            None if table.holds_scenes() => merge_member(&location, records, context, resolver),
            None => merge_member(&location, records, context, resolver)
                .map(|it| keep_valid(&location, records, it, |it| check_record(&asset, it, context), resolver)),
        };
        let remover = Side::BOTH.into_iter().find(|&side| records.base.is_some() && records.side(side).is_none());
        if let Some(remover) = remover.filter(|_| resolver.conflicts.len() > first_conflict) {
            removals.note_contest(asset.clone(), remover, record.is_some());
        }
        merged.extend(record.map(|record| (asset, record)));
    }
    merged
}

/// The table in the form that our side has it, or else theirs.
fn store(records: &[(AssetId, Json)], tables: &Three<Records<'_>>, our_table: Option<JsonRef<'_>>) -> Option<Json> {
    if records.is_empty() && tables.ours.ids.is_empty() {
        return our_table.map(JsonRef::to_json);
    }
    let is_list = if tables.ours.ids.is_empty() { tables.theirs.is_list } else { tables.ours.is_list };
    let has_only_objects = || records.iter().all(|(_, record)| record.kind() == Kind::Object);
    if !is_list || !has_only_objects() {
        return Some(Json::object(records.iter().map(|(asset, record)| (&asset.id, record.clone()))));
    }
    let mut list = Vec::with_capacity(records.len());
    for (asset, record) in records {
        let mut record = record.clone();
        if let Some(fields) = record.as_object_mut()
            && !fields.contains_key("id")
        {
            fields.insert_at(0, "id", asset.id.as_str());
        }
        list.push(record);
    }
    Some(Json::array(list))
}
