//! The changes between two versions of a project.

use foldhash::HashMap;

use super::records::{Records, is_same_asset, locate_referrer};
use super::renames::{Purpose, find_renames, renamed};
use super::settings::{keys_but_open_scene, locate_setting};
use crate::assets::info::{ScriptInfo, TextureInfo};
use crate::assets::{Asset, AssetId, MeshData, ProjectBundle, ReferenceGraph, Table, encode_project};
use crate::change::{Change, DiffOptions, Op};
use crate::core::json::Place;
use crate::core::{Context, Json, JsonRef, Outcome, Scene};
use crate::location::Location;
use crate::member::{OPEN_SCENE, OPEN_SCENE_NAME, compare_member};
use crate::value::ValueDiff;

/// What was done to `old` to make it `new`.
///
/// Renumbering, key order, the spelling of numbers, the order of spans and a texture's encoding are no change. A
/// renamed asset is one, with the references that followed it.
pub fn diff_projects(
    old: &ProjectBundle,
    new: &ProjectBundle,
    options: &DiffOptions,
    context: &Context,
) -> Outcome<Vec<Change>> {
    let mut diff = ValueDiff::new(options);
    compare_projects([old, new], context, &mut diff);
    diff.finish()
}

pub(crate) fn compare_projects([old, new]: [&ProjectBundle; 2], context: &Context, diff: &mut ValueDiff<'_>) {
    let new_ids = find_renames(old, new, Purpose::Diff, context).new_ids;
    let mut old_ids = HashMap::default();
    let followed = renamed(old, &new_ids, context).ok().map(|(project, _)| project);
    for (asset, id) in new_ids.iter().filter(|_| followed.is_some()) {
        let now = AssetId::new(asset.table, id);
        let [before, after] = [&asset.id, id].map(|id| Some(id.as_str().into()));
        diff.changes.push(Change::new(Op::Rename, &locate_referrer(new, &(&now).into()), before, after));
        old_ids.insert(now, asset);
    }
    let projects = [followed.as_ref().unwrap_or(old), new];
    compare_open_scenes(projects, context, diff);
    for key in &keys_but_open_scene(new, old) {
        match Table::from_key(key).map(|table| projects.map(|project| Records::of(project, table))) {
            Some([Some(before), Some(after)]) => compare_tables(&before, &after, context, diff),
            _ => diff.compare(&locate_setting(key), projects[0].setting(key), new.setting(key)),
        }
    }
    correct_for_renames(&mut diff.changes, [old, new], &old_ids, context);
    let is_pinned = old.pinned().or(new.pinned()).is_some();
    if is_pinned && diff.changes.is_empty() && encode_project(old) != encode_project(new) {
        let change = Change::new(Op::Change, &Location::new("binary data", ""), None, None);
        diff.changes.push(change.with_detail(Some("bytes that no known span names may differ".to_owned())));
    }
}

/// The changes were found against `old` with the new ids in it, which shows where it should not.
fn correct_for_renames(
    changes: &mut Vec<Change>,
    [old, new]: [&ProjectBundle; 2],
    old_ids: &HashMap<AssetId, &AssetId>,
    context: &Context,
) {
    for change in changes.iter_mut().filter(|change| change.op == Op::Remove) {
        if let Some(asset) = change.subject.asset.as_ref().and_then(|asset| old_ids.get(asset)) {
            change.pointer = old.pointer_to(asset) + Place::split_at(&change.pointer, 2).1;
        }
    }
    if old_ids.is_empty() {
        return;
    }
    // A reference that was left behind has not changed.
    let graph = ReferenceGraph::of(new, context);
    let missing: HashMap<_, _> = graph.missing().map(|reference| (&reference.pointer, &reference.to)).collect();
    changes.retain(|change| {
        let Some((&target, before)) = missing.get(&change.pointer).zip(change.before.as_ref().and_then(Json::as_str))
        else {
            return true;
        };
        old_ids.get(&AssetId::new(target.table, before)) != Some(&target)
    });
}

fn compare_open_scenes([old, new]: [&ProjectBundle; 2], context: &Context, diff: &mut ValueDiff<'_>) {
    if old.setting(OPEN_SCENE).is_none() && new.setting(OPEN_SCENE).is_none() {
        diff.compare(&locate_setting(OPEN_SCENE_NAME), old.setting(OPEN_SCENE_NAME), new.setting(OPEN_SCENE_NAME));
        return;
    }
    let scenes =
        [old, new].map(|it| it.open_scene().map(Json::from).or_else(|| it.setting(OPEN_SCENE).map(Json::from)));
    compare_member(&locate_setting(OPEN_SCENE), scenes.each_ref().map(|it| it.as_ref().map(Json::view)), context, diff);
}

fn compare_tables(old: &Records<'_>, new: &Records<'_>, context: &Context, diff: &mut ValueDiff<'_>) {
    for id in old.ids.iter().map(|id| &**id) {
        if new.get(id).is_none() {
            diff.changes.push(whole_asset(Op::Remove, old, id, [old.get(id), None], context));
        }
    }
    for id in new.ids.iter().map(|id| &**id) {
        compare_asset(old, new, id, context, diff);
    }
}

/// Compares an asset that `new` has.
fn compare_asset(old: &Records<'_>, new: &Records<'_>, id: &str, context: &Context, diff: &mut ValueDiff<'_>) {
    let records = [old.get(id), new.get(id)];
    let [Some(before), Some(after)] = records else {
        diff.changes.push(whole_asset(Op::Add, new, id, records, context));
        return;
    };
    if is_same_asset(new.table, id, records, &context.limits) {
        return;
    }
    if new.table != Table::Scripts && (has_span_missing_from(before, after) || has_span_missing_from(after, before)) {
        diff.changes.push(whole_asset(Op::Change, new, id, records, context));
    } else {
        let contents = [old.content(id), new.content(id)];
        compare_member(&new.locate(id), contents.each_ref().map(|it| it.as_ref().map(Json::view)), context, diff);
    }
}

/// One change for all of an asset of `table`, with its sizes as the detail.
fn whole_asset(op: Op, table: &Records<'_>, id: &str, records: [Option<JsonRef<'_>>; 2], context: &Context) -> Change {
    let mut change = Change::new(op, &table.locate(id), None, None);
    if !table.table.holds_scenes() {
        change.before = records[0].map(Json::from);
        change.after = records[1].map(Json::from);
    }
    let mut sizes: Vec<_> =
        records.into_iter().flatten().filter_map(|it| describe_size(table.table, it, context)).collect();
    sizes.dedup();
    if !sizes.is_empty() {
        change.detail = Some(sizes.join(" → "));
    }
    change
}

/// Whether `record` has binary data that `other` does not have under the same key.
fn has_span_missing_from(record: JsonRef<'_>, other: JsonRef<'_>) -> bool {
    record.members().any(|(key, value)| value.as_bytes().is_some() && other.get(&key) != Some(value))
}

/// How big the asset is, in the unit that people think of it in.
fn describe_size(table: Table, record: JsonRef<'_>, context: &Context) -> Option<String> {
    let count = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let size = match table {
        Table::Scenes | Table::Prefabs => {
            Scene::from_json(record.to_json()).ok().map(|scene| count(scene.entity_count(), "entity", "entities"))
        }
        Table::Meshes => MeshData::decode(record, &context.limits).ok().map(|mesh| {
            let triangles = count(mesh.indices.len() / 3, "triangle", "triangles");
            format!("{}, {triangles}", count(mesh.positions.len(), "vertex", "vertices"))
        }),
        Table::Textures => TextureInfo::new(record).size().map(|(width, height)| format!("{width} × {height}")),
        _ => ScriptInfo::new(record).source().map(|source| count(source.lines().count(), "line", "lines")),
    };
    if size.is_none() && record.holds_bytes() {
        let bytes: usize = record.children().filter_map(JsonRef::as_bytes).map(|bytes| bytes.len()).sum();
        return Some(format!("{bytes} bytes"));
    }
    size
}
