//! The problems that lie between two parts of a document, each with the parts that it depends on.

use awaken_core::json::Place;
use awaken_core::{Context, Diagnostic, JsonRef, Scene};

use super::animation::{self, AnimatorChecker};
use super::structure;
use crate::graph::{ReferenceGraph, Referrer, report_missing};
use crate::located::{self, Located};
use crate::{Asset, AssetId, Document, Setting, Table};

/// A finding that is in neither of two parts alone: a reference that leads nowhere, or to an asset that does not fit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BrokenLink {
    /// As validation gives it. Its pointer leads into the holder.
    pub finding: Diagnostic,
    /// The part that refers to others.
    pub holder: Referrer,
    /// What it asks for there. For an import, that is the id which a script would need. For an Animator, they are its
    /// graph, the clip that does not fit, and its skeleton.
    pub targets: Vec<AssetId>,
    /// For an import, its path as the source has it.
    pub import_path: Option<String>,
}

/// Each reference whose target is absent, and each import that loads nothing.
pub fn missing_targets(document: &Document, context: &Context) -> Vec<BrokenLink> {
    let graph = ReferenceGraph::of(document, context);
    let mut links = Vec::new();
    for (reference, finding) in graph.missing().zip(report_missing(document, graph.missing())) {
        links.push(BrokenLink {
            finding,
            holder: reference.from.clone(),
            targets: vec![reference.to.clone()],
            import_path: reference.import_path().map(str::to_owned),
        });
    }
    links
}

/// Each joint that its skeleton lacks, skin that is not for its mesh, clip that an Animator plays on the wrong
/// skeleton, and default material of no mesh.
///
/// Only the holders that `is_wanted` selects are decoded.
pub fn unfit_targets(document: &Document, is_wanted: impl Fn(&Referrer) -> bool) -> Vec<BrokenLink> {
    let mut links = Vec::new();
    let mut add = |holder: &Referrer, pointer: &str, found: Vec<(Diagnostic, Vec<AssetId>)>| {
        for (finding, targets) in found {
            links.push(BrokenLink { finding: finding.at(pointer), holder: holder.clone(), targets, import_path: None });
        }
    };
    let mut animators = AnimatorChecker::new(document);
    let holds_links = |table: &&Table| {
        table.holds_scenes() || table.is_companion() || [Table::Skins, Table::Clips, Table::RigClips].contains(table)
    };
    for stored in Table::ALL.iter().filter(holds_links).flat_map(|&table| located::records_of(document, table)) {
        let holder = Referrer::from(&stored.asset);
        if !is_wanted(&holder) {
            continue;
        }
        if stored.asset.table.holds_scenes() {
            add(&holder, &stored.pointer, of_scene(document, stored.record, &mut animators));
        } else {
            add(&holder, &stored.pointer, of_record(document, &stored));
        }
    }
    if let Some(scene) = document.value_of(Setting::Scene).filter(|_| is_wanted(&Referrer::OpenScene)) {
        add(&Referrer::OpenScene, &Setting::Scene.pointer(), of_scene(document, scene, &mut animators));
    }
    links
}

fn of_record(document: &Document, stored: &Located<'_>) -> Vec<(Diagnostic, Vec<AssetId>)> {
    let Located { asset, record, .. } = stored;
    if let Some(owner) = asset.owner() {
        return Vec::from_iter(structure::check_id(document, stored).map(|finding| (finding, vec![owner])));
    }
    let findings = match asset.table {
        Table::Skins => Asset::decode(*record, document.limits()).map(|skin| animation::check_skin(document, &skin)),
        _ => Asset::decode(*record, document.limits()).map(|clip| animation::check_clip(document, &clip)),
    };
    let of_joints = findings.into_iter().flatten().filter(|found| found.code == crate::validate::codes::JOINT_RANGE);
    of_joints.map(|finding| (finding, named_in(*record))).collect()
}

fn of_scene(
    document: &Document,
    json: JsonRef<'_>,
    animators: &mut AnimatorChecker<'_>,
) -> Vec<(Diagnostic, Vec<AssetId>)> {
    let Ok(scene) = Scene::from_json(json.to_json()) else { return Vec::new() };
    let findings = animation::check_entities(document, &scene);
    let entities: Vec<_> = if findings.is_empty() { Vec::new() } else { scene.entities().collect() };
    let targets = |finding: &Diagnostic| {
        // `/entities/3/components/Joint/joint`
        let segments: Vec<_> = Place::segments(&finding.pointer).collect();
        let entity = entities.get(segments.get(1)?.parse::<usize>().ok()?)?;
        Some(named_in(entity.component(segments.get(3)?)?))
    };
    let of_entities = findings.into_iter().filter_map(|finding| Some((finding.clone(), targets(&finding)?)));
    of_entities.chain(animators.unfit_clips(&scene)).collect()
}

/// The parts of a rig that a record or component names.
fn named_in(holder: JsonRef<'_>) -> Vec<AssetId> {
    let fields = [("skeleton", Table::Skeletons), ("skin", Table::Skins), ("mesh", Table::Meshes)];
    fields.into_iter().filter_map(|(key, table)| Some(AssetId::new(table, holder.get(key)?.as_str()?))).collect()
}
