//! Whether skeletons, skins, clips, graphs and the entities that use them agree.

use std::collections::BTreeSet;

use awaken_core::components::{Joint, MeshRenderer};
use awaken_core::{Diagnostic, Entity, Hierarchy, JsonRef, Scene, SceneEntity, codes as core_codes, did_you_mean};

use super::assets::check_finite;
use crate::records::{AnimGraph, Skeleton};
use crate::validate::codes;
use crate::{AssetId, Channel, ClipData, Document, JointRef, SkinData, Table};

/// What `from` says in a transition that may leave any state.
const ANY_STATE: &[&str] = &["", "*", "any"];

/// The record, if it is there and we recognise it.
fn known<'a>(document: &'a Document, table: Table, id: &str) -> Option<JsonRef<'a>> {
    document.record(&AssetId::new(table, id)).filter(|&record| table.recognises(record))
}

/// A skeleton's id and its number of joints.
struct Joints<'a>(&'a str, usize);

impl<'a> Joints<'a> {
    fn of(document: &Document, skeleton: &'a str) -> Option<Joints<'a>> {
        Some(Joints(skeleton, known(document, Table::Skeletons, skeleton)?.get("joints")?.items().count()))
    }

    fn check(&self, joint: u32) -> Option<Diagnostic> {
        let Joints(skeleton, count) = *self;
        (joint as usize >= count).then(|| {
            let cause = format!("found joint {joint}, but skeletons:{skeleton} has {count} joints");
            Diagnostic::error(
                codes::JOINT_RANGE,
                format!("{cause}; name the right skeleton, or import the model again"),
            )
        })
    }
}

pub(super) fn check_skeleton(skeleton: &Skeleton) -> Vec<Diagnostic> {
    // Joints hang from each other as entities do.
    let as_entity = |(index, parent): (usize, i32)| {
        let mut entity = SceneEntity::new(Entity::from_index(index), "");
        entity.set_parent((parent != -1).then_some(Entity::from_id(parent.into())));
        entity
    };
    let entities: Vec<_> = skeleton.joints.iter().map(|joint| joint.parent).enumerate().map(as_entity).collect();
    let about_joint = |found: Diagnostic| {
        let (code, cause) = match found.code {
            core_codes::PARENT_CYCLE => (found.code, "this joint is its own ancestor"),
            _ => (codes::JOINT_RANGE, "the skeleton has no joint with this index"),
        };
        let message = format!("{cause}; give the index of its parent, or -1");
        Diagnostic::error(code, message).at(found.pointer.replacen("entities", "joints", 1))
    };
    Hierarchy::of(&entities).diagnostics.into_iter().map(about_joint).collect()
}

pub(super) fn check_skin(document: &Document, skin: &SkinData) -> Vec<Diagnostic> {
    let influences = skin.joints.as_flattened().iter().zip(skin.weights.as_flattened());
    // Exporters fill the unused places with any joint.
    let highest = influences.filter(|(_, weight)| **weight != 0.0).map(|(&joint, _)| joint).max();
    let past_the_last = highest.and_then(|joint| Joints::of(document, &skin.skeleton)?.check(joint.into()));
    let not_finite = check_finite(skin.weights.as_flattened(), "weights").err().map(Diagnostic::from);
    past_the_last.map(|found| found.at("/joints")).into_iter().chain(not_finite).collect()
}

pub(super) fn check_clip(document: &Document, clip: &ClipData) -> Vec<Diagnostic> {
    let joints = Joints::of(document, &clip.skeleton);
    let mut findings = Vec::new();
    for (index, channel) in clip.channels.iter().enumerate() {
        let past_the_last = match (&joints, &channel.joint) {
            (Some(joints), JointRef::Index(joint)) => joints.check(*joint).map(|found| found.at("/joint")),
            _ => None,
        };
        let found = past_the_last.into_iter().chain(check_times(channel));
        findings.extend(found.map(|found| found.at(format_args!("/channels/{index}"))));
    }
    findings
}

fn check_times(channel: &Channel) -> Option<Diagnostic> {
    let (key, [before, time]) = channel.times.array_windows().enumerate().find(|(_, [before, time])| time < before)?;
    let message = format!("key {} is at {time} s, after one at {before} s; sort the keys by time", key + 1);
    Some(Diagnostic::error(codes::UNSORTED_TIMES, message))
}

pub(super) fn check_graph(graph: &AnimGraph) -> Vec<Diagnostic> {
    let (mut states, mut findings) = (BTreeSet::new(), Vec::new());
    for (index, state) in graph.states.iter().enumerate() {
        if !states.insert(state.name.as_str()) {
            let message = format!("two states are called {:?}; give this one a name of its own", state.name);
            findings
                .push(Diagnostic::error(core_codes::DUPLICATE_ID, message).at(format_args!("/states/{index}/name")));
        }
    }
    let mut named = Vec::from_iter((!graph.entry.is_empty()).then(|| (&graph.entry, "/entry".to_owned())));
    for (index, transition) in graph.transitions.iter().enumerate() {
        if !ANY_STATE.iter().any(|any| transition.from.eq_ignore_ascii_case(any)) {
            named.push((&transition.from, format!("/transitions/{index}/from")));
        }
        named.push((&transition.to, format!("/transitions/{index}/to")));
    }
    for (name, pointer) in named.into_iter().filter(|(name, _)| !states.contains(name.as_str())) {
        let message = format!("no state is called {name:?}; add it, or name another{}", did_you_mean(name, &states));
        findings.push(Diagnostic::error(codes::MISSING_STATE, message).at(pointer));
    }
    findings
}

/// Each renderer's skin against its mesh, and each `Joint` against its skeleton.
pub(super) fn check_entities(document: &Document, scene: &Scene) -> Vec<Diagnostic> {
    if [Table::Skins, Table::Skeletons].iter().all(|&table| document.records(table).next().is_none()) {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for (index, entity) in scene.entities().enumerate() {
        let of_skin = entity.get().ok().flatten().and_then(|renderer| check_renderer(document, &renderer));
        let of_joint = entity
            .get::<Joint>()
            .ok()
            .flatten()
            .and_then(|joint| Some(Joints::of(document, &joint.skeleton)?.check(joint.joint)?.at("/Joint/joint")));
        let found = of_skin.into_iter().chain(of_joint);
        findings.extend(found.map(|found| found.at(format_args!("/entities/{index}/components"))));
    }
    findings
}

fn check_renderer(document: &Document, MeshRenderer { mesh, skin, .. }: &MeshRenderer) -> Option<Diagnostic> {
    let skinned = known(document, Table::Skins, skin)?.get("joints")?.as_bytes()?.len() / size_of::<[u16; 4]>();
    let vertices = known(document, Table::Meshes, mesh)?.get("vertexCount")?.as_i64()?;
    (usize::try_from(vertices) != Ok(skinned)).then(|| {
        let cause = format!("skins:{skin} is for {skinned} vertices, but meshes:{mesh} has {vertices}");
        Diagnostic::error(codes::SKIN_MISMATCH, format!("{cause}; name the mesh's own skin")).at("/MeshRenderer/skin")
    })
}
