//! Mending a project's broken links by making it more like the side that won.
//!
//! If that side has the target as the link needs it, the target comes back. Otherwise the link is the loser's, and just
//! that is taken out.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::assets::animation::ClipFitter;
use crate::assets::graph::{Index, ReferenceGraph, Referrer};
use crate::assets::info::{self, ClipInfo, MeshInfo, SkeletonInfo, SkinInfo};
use crate::assets::records::AnimGraph;
use crate::assets::validate::BrokenLink;
use crate::assets::validate::codes::{JOINT_RANGE, MISSING_ASSET, MISSING_SCENE, SKIN_MISMATCH, WRONG_SKELETON};
use crate::assets::{AssetId, ProjectBundle, Table};
use crate::codes::CHANGE_UNDONE;
use crate::core::internal::item_name;
use crate::core::json::{Kind, Place};
use crate::core::{Context, Diagnostic, Json, JsonRef, Result};
use crate::location::Location;
use crate::member::{OPEN_SCENE, as_scene};
use crate::scene::MatchedScene;

/// Says whether it changed anything, and warns of each holder that loses something. The links of each holder must stand
/// together.
pub(super) fn repair(
    merged: &mut ProjectBundle,
    winner: &ProjectBundle,
    links: &[&BrokenLink],
    context: &Context,
    warnings: &mut Vec<Diagnostic>,
) -> Result<bool> {
    let restored = restore_targets(merged, winner, links, context);
    if !restored.is_empty() {
        for (asset, record) in restored {
            merged.set_record(&asset, record)?;
        }
        return Ok(true);
    }
    let mut has_changed = false;
    for of_holder in links.chunk_by(|one, next| one.holder == next.holder) {
        let holder = &of_holder[0].holder;
        let counterpart = Counterpart::of(merged, winner, holder, context);
        let value =
            apply(counterpart.merged.clone(), of_holder.iter().flat_map(|link| counterpart.undo(link)).collect());
        if value.as_ref().map(Json::view) != value_of(merged, holder) {
            warnings.push(undone(of_holder, value.is_none()));
            store(merged, holder, value, context)?;
            has_changed = true;
        }
    }
    Ok(has_changed)
}

/// A conflict shows only the first place that needs its asset, so each of them is named here.
fn undone(links: &[&BrokenLink], is_removed: bool) -> Diagnostic {
    let holder = &links[0].holder;
    let targets: BTreeSet<_> = links.iter().flat_map(|link| &link.targets).map(AssetId::to_string).collect();
    let targets = Vec::from_iter(targets).join(", ");
    let cause = if is_removed {
        format!("{holder} is left out, since it needs {targets}")
    } else if links.iter().any(|link| link.import_path.is_some()) {
        format!("one side's changes to the source of {holder} are left out, since they need {targets}")
    } else {
        format!("the changes to {holder} that need {targets} are left out")
    };
    Diagnostic::warning(CHANGE_UNDONE, cause).with_remedy("to keep that, take the other side of its conflict")
}

/// The records to store so that the links' targets are as `winner` has them.
fn restore_targets(
    merged: &ProjectBundle,
    winner: &ProjectBundle,
    links: &[&BrokenLink],
    context: &Context,
) -> Vec<(AssetId, Json)> {
    let (index, merged_index) = (Index::of(winner), Index::of(merged));
    let graph = LazyCell::new(|| ReferenceGraph::of(winner, context));
    let mut restored = Vec::new();
    let mut animators = BTreeSet::new();
    for link in links {
        if link.finding.code == WRONG_SKELETON {
            if animators.insert(&link.targets) {
                restored.extend(restore_animation(merged, winner, &link.targets));
            }
            continue;
        }
        for target in &link.targets {
            let target = match &link.import_path {
                Some(path) => {
                    let mut imports = graph.references_from(&link.holder);
                    imports.find(|it| it.import_path() == Some(path) && !it.is_missing).map(|it| it.to.clone())
                }
                None => index.resolve(target.table, &target.id),
            };
            let Some((target, needed)) = target.and_then(|it| Some((it.clone(), winner.record(&it)?))) else {
                continue;
            };
            match merged.record(&target) {
                None => {
                    let companion = target.companion().filter(|companion| !merged.contains(companion));
                    restored.extend(companion.and_then(|it| Some((it.clone(), winner.record(&it)?.to_json()))));
                    restored.push((target, needed.to_json()));
                }
                Some(_) if target.table == Table::Scripts => {
                    restored.extend(restore_script(merged, &merged_index, winner, &target))
                }
                Some(own) if size(target.table, own) != size(target.table, needed) => {
                    restored.push((target, needed.to_json()));
                }
                Some(_) => {}
            }
        }
    }
    restored
}

/// One step towards an Animator's graph, clip and skeleton as `winner` has them, if they fit there.
fn restore_animation(merged: &ProjectBundle, winner: &ProjectBundle, targets: &[AssetId]) -> Option<(AssetId, Json)> {
    let [graph, clip, skeleton] = targets else { return None };
    let winners: AnimGraph = winner.try_get(&graph.id).ok()??;
    if !winners.states.iter().any(|state| state.clip == clip.id) {
        return Some((graph.clone(), without_clip(merged, winner, graph, &clip.id)?));
    }
    if !winner.contains(skeleton) || ClipFitter::default().check(winner, clip, &skeleton.id).is_some() {
        return None;
    }
    let own = ClipInfo::new(winner.record(clip)?).skeleton().map(|id| AssetId::new(Table::Skeletons, id));
    let mut parts = [clip.clone(), skeleton.clone()].into_iter().chain(own);
    let changed = parts.find(|part| winner.record(part) != merged.record(part))?;
    Some((changed.clone(), winner.record(&changed)?.to_json()))
}

/// The graph with the winner's clips in the states that play `clip`. If the winner lacks such a state, it is the winner's.
fn without_clip(merged: &ProjectBundle, winner: &ProjectBundle, graph: &AssetId, clip: &str) -> Option<Json> {
    let [own, winners]: [AnimGraph; 2] = [merged.get(&graph.id).ok()?, winner.get(&graph.id).ok()?];
    let mut record = merged.record(graph)?.to_json();
    for (index, state) in own.states.iter().enumerate().filter(|(_, state)| state.clip == clip) {
        let Some(other) = winners.states.iter().find(|it| it.name == state.name) else {
            return winner.record(graph).map(JsonRef::to_json);
        };
        record.pointer_mut(&format!("/states/{index}"))?.set("clip", other.clip.as_str());
    }
    Some(record)
}

/// What others must fit.
fn size(table: Table, record: JsonRef<'_>) -> Option<usize> {
    match table {
        Table::Skeletons => SkeletonInfo::new(record).joint_count(),
        Table::Skins => SkinInfo::new(record).vertex_count(),
        Table::Meshes => MeshInfo::new(record).vertex_count(),
        _ => None,
    }
}

/// A script that is there and yet not found has lost its name, shares it with a new one, or exports something else.
fn restore_script(
    merged: &ProjectBundle,
    merged_index: &Index<'_>,
    winner: &ProjectBundle,
    script: &AssetId,
) -> Vec<(AssetId, Json)> {
    let with_winners = |key: &str, asset: AssetId| {
        let mut record = merged.record(&asset)?.to_json();
        let value = winner.record(&asset).and_then(|record| record.get(key));
        if value == record.get(key) {
            return None;
        }
        match value {
            Some(value) => record.set(key, value),
            None => _ = record.remove(key),
        }
        Some((asset, record))
    };
    let name = winner.record(script).and_then(info::name);
    let namesakes = name.map_or(&[][..], |name| merged_index.aliased(Table::Scripts, &name));
    let renamed: Vec<_> = namesakes.iter().chain([script]).filter_map(|it| with_winners("name", it.clone())).collect();
    if renamed.is_empty() { Vec::from_iter(with_winners("source", script.clone())) } else { renamed }
}

pub(super) fn value_of<'a>(project: &'a ProjectBundle, holder: &Referrer) -> Option<JsonRef<'a>> {
    match holder {
        Referrer::Asset(asset) => project.record(asset),
        Referrer::Setting(key) => project.setting(key),
        _ => project.setting(OPEN_SCENE),
    }
}

fn store(project: &mut ProjectBundle, holder: &Referrer, value: Option<Json>, context: &Context) -> Result<()> {
    match (holder, value) {
        (Referrer::Asset(asset), Some(record)) => project.set_record(asset, record)?,
        (Referrer::Asset(asset), None) => _ = project.remove_record(asset),
        (Referrer::Setting(key), Some(value)) => project.set_setting(key, value),
        (Referrer::Setting(key), None) => {
            let mut document = project.as_json().clone();
            document.remove(key);
            *project = ProjectBundle::from_json(document, context)?.value;
        }
        (_, scene) => project.set_setting(OPEN_SCENE, scene.unwrap_or(Json::NULL)),
    }
    Ok(())
}

/// The finding's pointer, from its holder on.
pub(super) fn pointer_in_holder(link: &BrokenLink) -> &str {
    let depth = if link.holder.asset().is_some() { 2 } else { 1 };
    Place::split_at(&link.finding.pointer, depth).1
}

/// The value to put at a pointer, or `None` to remove what is there.
type Edit = (String, Option<Json>);

/// `None` if the whole is removed. Every pointer is into `value` as it is given.
fn apply(mut value: Json, mut edits: Vec<Edit>) -> Option<Json> {
    // From the end, so that a removal shifts no item that is still to be edited.
    let position =
        |pointer: &str| -> Vec<_> { Place::segments(pointer).map(|it| (it.len(), it.into_owned())).collect() };
    edits.sort_by_cached_key(|(pointer, _)| Reverse(position(pointer)));
    edits.dedup_by(|one, other| one.0 == other.0);
    for (pointer, new) in edits {
        let Some((parent, key)) = split_last(&pointer) else { return new };
        let Some(parent) = value.pointer_mut(parent) else { continue };
        let index = key.parse::<usize>().ok();
        match (parent.as_array_mut().zip(index).filter(|(items, index)| *index < items.len()), new) {
            (Some((items, index)), Some(new)) => items[index] = new,
            (Some((items, index)), None) => _ = items.remove(index),
            (None, Some(new)) => parent.set(&key, new),
            (None, None) => _ = parent.remove(&key),
        }
    }
    Some(value)
}

fn split_last(pointer: &str) -> Option<(&str, String)> {
    let (parent, last) = pointer.split_at(pointer.rfind('/')?);
    Some((parent, Place::segments(last).collect()))
}

/// A holder of links in the merge's result, beside what one version has in its place.
pub(super) struct Counterpart {
    merged: Json,
    other: Option<Json>,
    scene: Option<MatchedScene>,
}

impl Counterpart {
    pub(super) fn of(
        merged: &ProjectBundle,
        version: &ProjectBundle,
        holder: &Referrer,
        context: &Context,
    ) -> Counterpart {
        let own = value_of(merged, holder);
        let other = match holder {
            Referrer::OpenScene => version.open_scene().map(Json::from),
            _ => value_of(version, holder).map(JsonRef::to_json),
        };
        let other_scene = as_scene(other.as_ref().map(Json::view));
        let scene = as_scene(own).and_then(|own| MatchedScene::of(&own, other_scene.as_ref(), &context.registry));
        Counterpart { merged: own.map_or(Json::NULL, JsonRef::to_json), other, scene }
    }

    /// The position of the entity that `pointer` leads into, and the rest of it.
    fn in_entity<'a>(&self, pointer: &'a str) -> Option<(&MatchedScene, usize, &'a str)> {
        let rest = pointer.strip_prefix("/entities/")?;
        let (index, rest) = rest.split_at(rest.find('/')?);
        Some((self.scene.as_ref()?, index.parse().ok()?, rest))
    }

    pub(super) fn locate(&self, holder: &Location, pointer: &str) -> Location {
        match self.in_entity(pointer) {
            Some((scene, entity, rest)) => scene.locate(holder, entity).descend(rest),
            None => holder.descend(pointer),
        }
    }

    /// The result's value at `pointer`, found without a walk through all entities.
    fn own_at(&self, pointer: &str) -> Option<JsonRef<'_>> {
        match self.in_entity(pointer) {
            Some((scene, entity, rest)) => scene.entity(entity)?.pointer(rest),
            None => self.merged.pointer(pointer),
        }
    }

    /// What the version has for the result's value at `pointer`. An item of a list is found by its name, if it has one.
    pub(super) fn at(&self, pointer: &str) -> Option<JsonRef<'_>> {
        let (mut own, mut other, rest) = match self.in_entity(pointer) {
            Some((scene, entity, rest)) => (scene.entity(entity), scene.partner(entity)?, rest),
            None => (Some(self.merged.view()), self.other.as_ref()?.view(), pointer),
        };
        for segment in Place::segments(rest) {
            let Some(index) = segment.parse().ok().filter(|_| other.kind() == Kind::Array) else {
                (own, other) = (own.and_then(|own| own.get(&segment)), other.get(&segment)?);
                continue;
            };
            let has_same_length = own?.items().count() == other.items().count();
            own = own?.items().nth(index);
            other = match item_name(own?) {
                Some(name) => other.items().find(|item| item_name(*item).as_ref() == Some(&name))?,
                None => other.items().nth(index).filter(|_| has_same_length)?,
            };
        }
        Some(other)
    }

    /// The edits that take a link back. Only names and joints are copied, since entity ids differ between versions.
    fn undo(&self, link: &BrokenLink) -> Vec<Edit> {
        let pointer = pointer_in_holder(link);
        let copy = |pointer: String| (pointer.clone(), self.at(&pointer).map(JsonRef::to_json));
        let code = link.finding.code;
        let Some((parent, key)) = split_last(pointer) else { return vec![copy(String::new())] };
        if link.import_path.is_some() {
            return vec![copy(if self.other.is_some() { pointer } else { "" }.to_owned())];
        }
        if code == MISSING_ASSET || code == MISSING_SCENE {
            return vec![self.undo_reference(pointer, parent, &key)];
        }
        if self.scene.is_none() {
            return vec![copy(String::new())];
        }
        match (code, self.at(parent)) {
            (JOINT_RANGE, Some(_)) => ["skeleton", "joint"].map(|key| copy(format!("{parent}/{key}"))).into(),
            (SKIN_MISMATCH, Some(_)) => ["mesh", "skin"].map(|key| copy(format!("{parent}/{key}"))).into(),
            (WRONG_SKELETON, Some(_)) => ["graph", "skeleton"].map(|key| copy(format!("{parent}/{key}"))).into(),
            (SKIN_MISMATCH | WRONG_SKELETON, None) => vec![(pointer.to_owned(), None)],
            _ => vec![(parent.to_owned(), None)],
        }
    }

    fn undo_reference(&self, pointer: &str, parent: &str, key: &str) -> Edit {
        let own = self.own_at(pointer);
        if let Some(other) = self.at(pointer).filter(|&other| Some(other) != own) {
            return (pointer.to_owned(), Some(other.to_json()));
        }
        let is_script_entry = key == "name" && split_last(parent).is_some_and(|(list, _)| list.ends_with("/scripts"));
        if is_script_entry {
            return (parent.to_owned(), None);
        }
        let was_absent = self.at(pointer).is_none() && self.at(parent).is_some_and(|it| it.kind() == Kind::Object);
        let is_removed = own.is_some() && (was_absent || parent == "/uses");
        (pointer.to_owned(), (!is_removed).then(|| "".into()))
    }
}
