//! Whether skeletons, skins, clips, graphs and the entities that use them agree.

use std::collections::{BTreeSet, HashMap};

use awaken_core::components::{Animator, Joint, MeshRenderer};
use awaken_core::internal::RawText;
use awaken_core::{Component, Diagnostic, Hierarchy, JsonRef, Scene, codes as core_codes, typo_hint};

use crate::animation::{ClipFitter, entities_with};
use crate::codec::numeric::check_finite;
use crate::hint::with_hint;
use crate::info::{MeshInfo, SkeletonInfo, SkinInfo};
use crate::records::{AnimGraph, Skeleton};
use crate::validate::codes;
use crate::{AssetId, Channel, ClipData, Document, JointRef, SkinData, Table};

/// What `from` says in a transition that may leave any state.
const ANY_STATE: &[&str] = &["", "*", "any"];

/// The record, if it is there and we recognise it.
fn known<'a>(document: &'a Document, table: Table, id: &str) -> Option<JsonRef<'a>> {
    document.record(&AssetId::new(table, id)).filter(|&record| table.recognises(record))
}

/// The joint indices that one skeleton has.
struct JointRange<'a> {
    skeleton: &'a str,
    count: usize,
}

impl<'a> JointRange<'a> {
    fn of(document: &Document, skeleton: &'a str) -> Option<JointRange<'a>> {
        let count = SkeletonInfo::new(known(document, Table::Skeletons, skeleton)?).joint_count()?;
        Some(JointRange { skeleton, count })
    }

    fn check(&self, joint: u32) -> Option<Diagnostic> {
        let JointRange { skeleton, count } = *self;
        if (joint as usize) < count {
            return None;
        }
        let cause = format!("found joint {joint}, but skeletons:{skeleton} has {count} joints");
        let remedy = "name the right skeleton, or import the model again";
        Some(Diagnostic::error(codes::JOINT_RANGE, cause).with_remedy(remedy))
    }
}

pub(super) fn check_skeleton(skeleton: &Skeleton) -> Vec<Diagnostic> {
    let bad_parent = |code, cause: &str, index: usize| {
        let problem = Diagnostic::error(code, cause).with_remedy("give the index of its parent, or -1");
        problem.at(format_args!("/joints/{index}/parent"))
    };
    let mut findings = Vec::new();
    let mut parents = Vec::new();
    for (index, joint) in skeleton.joints.iter().enumerate() {
        let parent = usize::try_from(joint.parent).ok().filter(|&parent| parent < skeleton.joints.len());
        if parent.is_none() && joint.parent != -1 {
            findings.push(bad_parent(codes::JOINT_RANGE, "the skeleton has no joint with this index", index));
        }
        parents.push(parent);
    }
    let (_, in_cycles) = Hierarchy::from_parents(parents);
    for index in in_cycles {
        findings.push(bad_parent(core_codes::PARENT_CYCLE, "this joint is its own ancestor", index));
    }
    findings
}

pub(super) fn check_skin(document: &Document, skin: &SkinData) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if let Some(joint) = skin.highest_joint()
        && let Some(range) = JointRange::of(document, &skin.skeleton)
        && let Some(problem) = range.check(joint.into())
    {
        findings.push(problem.at("/joints"));
    }
    if let Err(error) = check_finite(skin.weights.as_flattened(), "weights") {
        findings.push(error.into());
    }
    findings
}

pub(super) fn check_clip(document: &Document, clip: &ClipData) -> Vec<Diagnostic> {
    let range = JointRange::of(document, &clip.skeleton);
    let mut findings = Vec::new();
    for (index, channel) in clip.channels.iter().enumerate() {
        if let (Some(range), JointRef::Index(joint)) = (&range, &channel.joint)
            && let Some(problem) = range.check(*joint)
        {
            findings.push(problem.at(format_args!("/channels/{index}/joint")));
        }
        if let Some(problem) = check_times(channel) {
            findings.push(problem.at(format_args!("/channels/{index}")));
        }
    }
    findings
}

fn check_times(channel: &Channel) -> Option<Diagnostic> {
    let (key, [before, time]) = channel.times.array_windows().enumerate().find(|(_, [before, time])| time < before)?;
    let cause = format!("key {} is at {time} s, after one at {before} s", key + 1);
    Some(Diagnostic::error(codes::UNSORTED_TIMES, cause).with_remedy("sort the keys by time"))
}

pub(super) fn check_graph(graph: &AnimGraph) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let mut states = BTreeSet::new();
    for (index, state) in graph.states.iter().enumerate() {
        if !states.insert(state.name.as_str()) {
            let cause = format!("two states are called {:?}", state.name);
            let problem =
                Diagnostic::error(core_codes::DUPLICATE_ID, cause).with_remedy("give this one a name of its own");
            findings.push(problem.at(format_args!("/states/{index}/name")));
        }
    }
    for (name, pointer) in named_states(graph) {
        if !states.contains(name) {
            let remedy = with_hint("add it, or name another", typo_hint(name, &states).as_deref());
            let problem = Diagnostic::error(codes::MISSING_STATE, format!("no state is called {name:?}"));
            findings.push(problem.with_remedy(remedy).at(pointer));
        }
    }
    findings
}

/// Each name that must be that of a state, with its pointer.
fn named_states(graph: &AnimGraph) -> Vec<(&str, String)> {
    let mut named = Vec::new();
    if !graph.entry.is_empty() {
        named.push((graph.entry.as_str(), "/entry".to_owned()));
    }
    for (index, transition) in graph.transitions.iter().enumerate() {
        if !ANY_STATE.iter().any(|any| transition.from.eq_ignore_ascii_case(any)) {
            named.push((&transition.from, format!("/transitions/{index}/from")));
        }
        named.push((&transition.to, format!("/transitions/{index}/to")));
    }
    named
}

/// Each renderer's skin against its mesh, and each `Joint` against its skeleton.
pub(super) fn check_entities(document: &Document, scene: &Scene) -> Vec<Diagnostic> {
    if [Table::Skins, Table::Skeletons].iter().all(|&table| document.records(table).next().is_none()) {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for (index, entity) in scene.entities().enumerate() {
        // Most are no part of a rig, and not worth decoding. An escape could spell either key.
        let text = entity.as_json().view();
        if !["skin", Joint::NAME, "\\u"].iter().any(|needle| text.may_contain(needle)) {
            continue;
        }
        let skin = entity.component(MeshRenderer::NAME).and_then(|renderer| renderer.get("skin")?.as_str());
        if skin.is_some_and(|skin| !skin.is_empty())
            && let Ok(Some(renderer)) = entity.get::<MeshRenderer>()
            && let Some(problem) = check_renderer(document, &renderer)
        {
            findings.push(problem.at(format_args!("/entities/{index}/components/MeshRenderer/skin")));
        }
        if let Ok(Some(joint)) = entity.get::<Joint>()
            && let Some(range) = JointRange::of(document, &joint.skeleton)
            && let Some(problem) = range.check(joint.joint)
        {
            findings.push(problem.at(format_args!("/entities/{index}/components/Joint/joint")));
        }
    }
    findings
}

/// Each clip of an Animator's graph against its skeleton. Of Animators with the same two, the first gets the findings.
pub(super) fn check_animators(document: &Document, scenes: &[(String, Scene)]) -> Vec<Diagnostic> {
    let mut animators = AnimatorChecker::new(document);
    let mut seen = BTreeSet::new();
    let mut findings = Vec::new();
    for (pointer, scene) in scenes {
        for (finding, parts) in animators.unfit_clips(scene) {
            if seen.insert(parts) {
                findings.push(finding.at(pointer));
            }
        }
    }
    findings
}

/// Checks each graph on each skeleton once.
pub(super) struct AnimatorChecker<'a> {
    document: &'a Document,
    fitter: ClipFitter,
    /// By the id of a graph and of a skeleton.
    unfit: HashMap<[String; 2], Vec<(Diagnostic, Vec<AssetId>)>>,
}

impl<'a> AnimatorChecker<'a> {
    pub(super) fn new(document: &'a Document) -> AnimatorChecker<'a> {
        AnimatorChecker { document, fitter: ClipFitter::default(), unfit: HashMap::new() }
    }

    /// A finding for each Animator and each of its clips that does not fit, with the graph, the clip and the skeleton.
    pub(super) fn unfit_clips(&mut self, scene: &Scene) -> Vec<(Diagnostic, Vec<AssetId>)> {
        let AnimatorChecker { document, fitter, unfit } = self;
        let mut found = Vec::new();
        if document.records(Table::Skeletons).nth(1).is_none() {
            return found;
        }
        for (index, entity) in entities_with::<Animator>(scene) {
            let Ok(Some(Animator { graph, skeleton, .. })) = entity.get() else { continue };
            let check = |[graph, skeleton]: &[String; 2]| check_graph_on(document, fitter, graph, skeleton);
            for (problem, parts) in unfit.entry([graph, skeleton]).or_insert_with_key(check).iter().cloned() {
                found.push((problem.at(format_args!("/entities/{index}/components/Animator/graph")), parts));
            }
        }
        found
    }
}

fn check_graph_on(
    document: &Document,
    fitter: &mut ClipFitter,
    graph: &str,
    skeleton: &str,
) -> Vec<(Diagnostic, Vec<AssetId>)> {
    let mut found = Vec::new();
    for clip in document.clips_of_graph(graph) {
        let Some(mut problem) = fitter.check(document, &clip, skeleton) else { continue };
        problem.message = format!("animGraphs:{graph} plays a clip that does not fit: {}", problem.message);
        let parts = vec![AssetId::new(Table::AnimGraphs, graph), clip, AssetId::new(Table::Skeletons, skeleton)];
        found.push((problem, parts));
    }
    found
}

fn check_renderer(document: &Document, MeshRenderer { mesh, skin, .. }: &MeshRenderer) -> Option<Diagnostic> {
    let skinned = SkinInfo::new(known(document, Table::Skins, skin)?).vertex_count()?;
    let vertices = MeshInfo::new(known(document, Table::Meshes, mesh)?).vertex_count()?;
    if vertices == skinned {
        return None;
    }
    let cause = format!("skins:{skin} is for {skinned} vertices, but meshes:{mesh} has {vertices}");
    Some(Diagnostic::error(codes::SKIN_MISMATCH, cause).with_remedy("name the mesh's own skin"))
}
