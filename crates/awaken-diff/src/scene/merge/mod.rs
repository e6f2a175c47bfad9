//! The three-way merge of a scene.
//!
//! Both sides are matched with the base, which gives each entity one node. Then it is decided in turn which nodes
//! exist ([`existence`]), what they hang from ([`parents`]), in what order they stand ([`order`]) and what they hold
//! ([`bodies`]). Ids are given by [`ids`].

mod additions;
mod bodies;
mod existence;
mod ids;
mod order;
mod parents;
mod possible_ids;
mod state;

use self::state::SceneMerge;
use super::matching::match_versions;
use super::nodes::resolve_markers;
use super::tree::Tree;
use super::warnings::report_once;
use crate::conflict::{MergeOptions, Merged};
use crate::core::{Context, Json, Outcome, Registry, Result, Scene, SceneEntity, migrate_scene};
use crate::location::Location;
use crate::resolver::ConflictResolver;
use crate::three_way::Three;
use crate::value::{merge_value, merge_whole};

/// Merges what `ours` and `theirs` each did to `base`. It fails only if `options` names a conflict that is not there.
pub fn merge_scenes(
    base: &Scene,
    ours: &Scene,
    theirs: &Scene,
    options: &MergeOptions,
    context: &Context,
) -> Result<Outcome<Merged<Scene>>> {
    let scenes = Three { base, ours, theirs };
    ConflictResolver::run(options, |resolver| Ok(merge_scene(&Location::default(), scenes, context, resolver)))
}

pub(crate) fn merge_scene(
    location: &Location,
    scenes: Three<&Scene>,
    context: &Context,
    resolver: &mut ConflictResolver<'_>,
) -> Scene {
    let _phase = context.phase("Merging entities", 0);
    let scenes = scenes.map(migrate_scene).map(|migrated| report_once(migrated, location, &mut resolver.warnings));
    if let Some(side) = scenes.trivial_merge() {
        return scenes.side(side).clone();
    }
    let as_scene = |json: Option<Json>| Scene::from_json(json?).ok();
    let Some(trees) = index(scenes.as_ref(), &context.registry) else {
        let whole = merge_whole(location, scenes.as_ref().map(|scene| Some(scene.as_json().view())), resolver);
        return as_scene(whole).unwrap_or(scenes.ours);
    };
    let trees = trees.map(|tree| report_once(tree, location, &mut resolver.warnings));
    let headers = scenes.map(|scene| scene.with_entities([]));
    let header = merge_value(location, headers.as_ref().map(|header| Some(header.as_json().view())), resolver);
    let entities = merge_entities(location, trees.as_ref(), &context.registry, resolver);
    as_scene(header).unwrap_or(headers.ours).with_entities(entities)
}

/// `None` when the versions cannot be compared entity by entity: migration left them in different formats, or their ids
/// are not numbers.
fn index(scenes: Three<&Scene>, registry: &Registry) -> Option<Three<Outcome<Tree>>> {
    if scenes.all().iter().any(|scene| scene.version() != scenes.base.version()) {
        return None;
    }
    let [base, ours, theirs] = Tree::of_versions(scenes.all(), registry)?;
    Some(Three { base, ours, theirs })
}

fn merge_entities(
    location: &Location,
    trees: Three<&Tree>,
    registry: &Registry,
    resolver: &mut ConflictResolver<'_>,
) -> Vec<SceneEntity> {
    let (pairings, mut id_fields) = match_versions(trees.base, [trees.ours, trees.theirs]);
    id_fields.adopt(&resolver.id_fields, trees.all());
    let mut merge = SceneMerge::new(location, trees, &pairings, &id_fields, registry);
    let first_conflict = resolver.conflicts.len();
    merge.decide_existence(resolver);
    merge.decide_parents(resolver);
    let order = merge.decide_order(resolver);
    let ids = merge.decide_ids(&order);
    let entities = merge.write_entities(&order, &ids, resolver);
    for conflict in &mut resolver.conflicts[first_conflict..] {
        let node = conflict.subject.entity.and_then(|node| usize::try_from(node.id()).ok());
        conflict.subject.entity = node.and_then(|node| *ids.get(node)?);
        for value in conflict.values_mut() {
            resolve_markers(value, |node| merge.path(node).into());
        }
    }
    entities
}
