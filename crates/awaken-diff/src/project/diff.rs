//! The changes between two versions of a project.

use foldhash::HashSet;

use super::records::{Records, is_same_asset};
use super::settings::{keys_but_open_scene, locate_setting};
use crate::assets::info::{ScriptInfo, TextureInfo};
use crate::assets::{Asset, MeshData, ProjectBundle, Table, encode_project};
use crate::change::{Change, DiffOptions, Op};
use crate::core::{Context, Json, JsonRef, Outcome, Scene};
use crate::location::Location;
use crate::member::{OPEN_SCENE, OPEN_SCENE_NAME, compare_member};
use crate::sequence::unique_pairs;
use crate::value::{ValueDiff, fingerprint};

/// What was done to `old` to make it `new`.
///
/// Renumbering, key order, the spelling of numbers, the order of spans and a texture's encoding are no change.
pub fn diff_projects(
    old: &ProjectBundle,
    new: &ProjectBundle,
    options: &DiffOptions,
    context: &Context,
) -> Outcome<Vec<Change>> {
    let mut diff = ValueDiff::new(options);
    let projects = [old, new];
    compare_open_scenes(projects, context, &mut diff);
    for key in &keys_but_open_scene(new, old) {
        match Table::from_key(key).map(|table| projects.map(|project| Records::of(project, table))) {
            Some([Some(old), Some(new)]) => compare_tables(&old, &new, context, &mut diff),
            _ => diff.compare(&locate_setting(key), old.setting(key), new.setting(key)),
        }
    }
    let is_pinned = old.pinned().or(new.pinned()).is_some();
    if is_pinned && diff.changes.is_empty() && encode_project(old) != encode_project(new) {
        let change = Change::new(Op::Change, &Location::new("binary data", ""), None, None);
        diff.changes.push(change.with_detail(Some("bytes that no known span names may differ".to_owned())));
    }
    diff.finish()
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
    let mut renamed_from = HashSet::default();
    let mut renamed_to = HashSet::default();
    for (from, to) in renames(old, new) {
        diff.changes.push(Change::new(Op::Rename, &new.locate(to), Some(from.into()), Some(to.into())));
        renamed_from.insert(from);
        renamed_to.insert(to);
    }
    for id in old.ids.iter().map(|id| &**id) {
        if new.get(id).is_none() && !renamed_from.contains(id) {
            diff.changes.push(whole_asset(Op::Remove, old, id, [old.get(id), None], context));
        }
    }
    for id in new.ids.iter().map(|id| &**id) {
        if !renamed_to.contains(id) {
            compare_asset(old, new, id, context, diff);
        }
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

/// The old and new id of each asset whose content left one id for another, and is no other such asset's.
fn renames<'a>(old: &'a Records<'_>, new: &'a Records<'_>) -> Vec<(&'a str, &'a str)> {
    // A companion has the id of its owner, and is renamed only with that.
    if new.table.is_companion() {
        return Vec::new();
    }
    let removed = only_in(old, new);
    let added = only_in(new, old);
    if removed.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let pairs = unique_pairs(fingerprinted(old, &removed), fingerprinted(new, &added));
    let ids = pairs.into_iter().map(|(from, to)| (&*old.ids[from], &*new.ids[to]));
    ids.filter(|&(from, to)| old.content(from) == new.content(to)).collect()
}

/// The position of each record that `other` lacks.
fn only_in(records: &Records<'_>, other: &Records<'_>) -> Vec<usize> {
    (0..records.ids.len()).filter(|&position| other.get(&records.ids[position]).is_none()).collect()
}

fn fingerprinted(records: &Records<'_>, positions: &[usize]) -> Vec<(usize, u64)> {
    let keyed = |&position: &usize| Some((position, fingerprint(records.content(&records.ids[position])?.view())));
    positions.iter().filter_map(keyed).collect()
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
