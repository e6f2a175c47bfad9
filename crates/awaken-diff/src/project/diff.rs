//! The changes between two versions of a project.

use foldhash::HashSet;

use super::{OPEN_SCENE, OPEN_SCENE_NAME, Records, is_same_asset, locate_setting, without};
use crate::assets::{Asset, MeshData, ProjectBundle, Table, encode_project};
use crate::change::{Change, DiffOptions, Op};
use crate::conflict::Three;
use crate::core::{Context, Json, JsonRef, Outcome, Scene};
use crate::location::Location;
use crate::loose::compare_member;
use crate::sequence::unique_pairs;
use crate::value::{ValueDiff, fingerprint, keys_of};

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
    let keys = keys_of(Three { base: None, ours: Some(new.as_json().view()), theirs: Some(old.as_json().view()) });
    for key in keys.iter().filter(|key| ![OPEN_SCENE, OPEN_SCENE_NAME].contains(&&***key)) {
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
        return diff.compare(
            &locate_setting(OPEN_SCENE_NAME),
            old.setting(OPEN_SCENE_NAME),
            new.setting(OPEN_SCENE_NAME),
        );
    }
    let scenes =
        [old, new].map(|it| it.open_scene().map(Json::from).or_else(|| it.setting(OPEN_SCENE).map(Json::from)));
    compare_member(&locate_setting(OPEN_SCENE), scenes.each_ref().map(|it| it.as_ref().map(Json::view)), context, diff);
}

fn compare_tables(old: &Records<'_>, new: &Records<'_>, context: &Context, diff: &mut ValueDiff<'_>) {
    let renames = unique_pairs(only_in(old, new), only_in(new, old));
    let renames = renames.into_iter().map(|(from, to)| (&*old.ids[from], &*new.ids[to]));
    let (mut sources, mut targets) = (HashSet::default(), HashSet::default());
    for (from, to) in renames.filter(|&(from, to)| content(old, from) == content(new, to)) {
        diff.changes.push(Change::new(Op::Rename, &new.locate(to), Some(from.into()), Some(to.into())));
        sources.insert(from);
        targets.insert(to);
    }
    let note = |op, records: &Records<'_>, id: &str, before: Option<JsonRef<'_>>, after: Option<JsonRef<'_>>| {
        let mut counts: Vec<_> =
            before.into_iter().chain(after).filter_map(|it| counts(new.table, it, context)).collect();
        counts.dedup();
        let [before, after] = [before, after].map(|it| it.filter(|_| !new.table.holds_scenes()).map(Json::from));
        Change::new(op, &records.locate(id), before, after)
            .with_detail((!counts.is_empty()).then(|| counts.join(" → ")))
    };
    for id in old.ids.iter().filter(|id| new.get(id).is_none() && !sources.contains(&***id)) {
        diff.changes.push(note(Op::Remove, old, id, old.get(id), None));
    }
    for id in new.ids.iter().filter(|id| !targets.contains(&***id)) {
        match [old.get(id), new.get(id)] {
            [None, after] => diff.changes.push(note(Op::Add, new, id, None, after)),
            records if is_same_asset(new.table, id, records, &context.limits) => {}
            [before, after] if new.table != Table::Scripts && has_other_data(before, after) => {
                diff.changes.push(note(Op::Change, new, id, before, after));
            }
            _ => {
                let [before, after] = [old, new].map(|records| content(records, id));
                compare_member(&new.locate(id), [Some(before.view()), Some(after.view())], context, diff);
            }
        }
    }
}

fn content(records: &Records<'_>, id: &str) -> Json {
    records.get(id).map(|record| without(record, id, &[])).unwrap_or_default()
}

/// The position and fingerprint of each record that `other` lacks; none unless `other` has one that this lacks.
fn only_in(records: &Records<'_>, other: &Records<'_>) -> Vec<(usize, u64)> {
    let may_be_renamed = records.table != Table::MeshMaterials && other.ids.iter().any(|id| records.get(id).is_none());
    let own = records.ids.iter().enumerate().filter(|(_, id)| may_be_renamed && other.get(id).is_none());
    own.map(|(position, id)| (position, fingerprint(content(records, id).view()))).collect()
}

fn has_other_data(old: Option<JsonRef<'_>>, new: Option<JsonRef<'_>>) -> bool {
    let differs = |one: Option<JsonRef<'_>>, two: Option<JsonRef<'_>>| {
        let mut spans = one.into_iter().flat_map(JsonRef::members).filter(|(_, value)| value.as_bytes().is_some());
        spans.any(|(key, span)| two.and_then(|two| two.get(&key)) != Some(span))
    };
    differs(old, new) || differs(new, old)
}

/// How big the asset is, in the unit that people think of it in.
fn counts(table: Table, record: JsonRef<'_>, context: &Context) -> Option<String> {
    let count = |count: usize, nouns: [&str; 2]| format!("{count} {}", nouns[usize::from(count != 1)]);
    let number = |key| record.get(key)?.as_i64();
    let known = match table {
        Table::Scenes | Table::Prefabs => {
            Scene::from_json(record.to_json()).ok().map(|scene| count(scene.entity_count(), ["entity", "entities"]))
        }
        Table::Meshes => MeshData::decode(record, &context.limits).ok().map(|mesh| {
            let triangles = count(mesh.indices.len() / 3, ["triangle", "triangles"]);
            format!("{}, {triangles}", count(mesh.positions.len(), ["vertex", "vertices"]))
        }),
        Table::Textures => number("width").zip(number("height")).map(|(width, height)| format!("{width} × {height}")),
        _ => record
            .get("source")
            .and_then(JsonRef::as_str)
            .map(|source| count(source.lines().count(), ["line", "lines"])),
    };
    let size = || record.children().filter_map(JsonRef::as_bytes).map(|bytes| bytes.len()).sum::<usize>();
    known.or_else(|| record.holds_bytes().then(|| format!("{} bytes", size())))
}
