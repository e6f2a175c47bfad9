//! The three-way merge of a scene.
//!
//! Both sides are matched with the base, which gives each entity one node. Then it is decided in turn which nodes
//! exist, what they hang from, in what order they stand and what they hold. Ids are given last.

mod additions;
mod bodies;
mod existence;
mod structure;

use foldhash::HashMap;

use super::id_fields::IdFields;
use super::matching::{Matching, match_versions};
use super::nodes::{Numbered, resolve_markers};
use super::tree::Tree;
use super::{migrated, report_once};
use crate::conflict::{Referee, Side, Three};
use crate::core::internal::parallel;
use crate::core::{Context, Json, Registry, Scene, SceneEntity};
use crate::location::Location;
use crate::value::{merge_value, merge_whole};

pub(crate) fn merge_scene(
    location: &Location,
    scenes: Three<&Scene>,
    context: &Context,
    referee: &mut Referee<'_>,
) -> Scene {
    let _phase = context.phase("Merging entities", 0);
    let scenes = scenes.map(|scene| migrated(scene, location, &mut referee.warnings));
    if let Some(side) = scenes.obvious() {
        return scenes.side(side).clone();
    }
    let as_scene = |json: Option<Json>| Scene::from_json(json?).ok();
    let Some(trees) = index(scenes.as_ref(), &context.registry, location, referee) else {
        let whole = merge_whole(location, scenes.as_ref().map(|scene| Some(scene.as_json().view())), referee);
        return as_scene(whole).unwrap_or(scenes.ours);
    };
    let frames = scenes.map(|scene| scene.with_entities([]));
    let frame = merge_value(location, frames.as_ref().map(|frame| Some(frame.as_json().view())), referee);

    let (matchings, id_fields) = match_versions(&trees.base, [&trees.ours, &trees.theirs]);
    let entities = SceneMerge::new(location, trees.as_ref(), &matchings, &id_fields, &context.registry).run(referee);
    as_scene(frame).unwrap_or(frames.ours).with_entities(entities)
}

/// `None` when the versions cannot be compared entity by entity: migration left them in different formats, or their ids
/// are not numbers.
fn index(scenes: Three<&Scene>, registry: &Registry, at: &Location, referee: &mut Referee<'_>) -> Option<Three<Tree>> {
    if scenes.all().iter().any(|scene| scene.version() != scenes.base.version()) {
        return None;
    }
    let mut trees = parallel::map(&scenes.all(), |scene| Tree::of(scene, registry)).into_iter();
    let trees = scenes.map(|_| trees.next().flatten()).transpose()?;
    Some(trees.map(|tree| report_once(tree, at, &mut referee.warnings)))
}

struct SceneMerge<'a> {
    location: &'a Location,
    versions: Three<Numbered<'a>>,
    matchings: &'a [Matching; 2],
    id_fields: &'a IdFields,
    registry: &'a Registry,
    /// For each node, whether the result has it.
    exists: Vec<bool>,
    /// For each node.
    parents: Vec<Option<usize>>,
    /// The nodes that a conflict gave to one side, whole.
    awarded: HashMap<usize, Side>,
    /// The nodes whose place a conflict gave to one side. A Transform means something only under its own parent.
    placed_by: HashMap<usize, Side>,
}

impl<'a> SceneMerge<'a> {
    fn new(
        location: &'a Location,
        trees: Three<&'a Tree>,
        matchings: &'a [Matching; 2],
        id_fields: &'a IdFields,
        registry: &'a Registry,
    ) -> SceneMerge<'a> {
        let mut count = trees.base.len();
        let ours = Numbered::new(trees.ours, id_fields, matchings[0].to_old.iter().copied(), &mut count);
        let known = additions::their_known_nodes(&ours, trees.theirs, matchings);
        let theirs = Numbered::new(trees.theirs, id_fields, known, &mut count);
        SceneMerge {
            location,
            versions: Three { base: Numbered::base(trees.base, id_fields), ours, theirs },
            matchings,
            id_fields,
            registry,
            exists: vec![true; count],
            parents: vec![None; count],
            awarded: HashMap::default(),
            placed_by: HashMap::default(),
        }
    }

    fn run(mut self, referee: &mut Referee<'_>) -> Vec<SceneEntity> {
        let first = referee.conflicts.len();
        self.decide_existence(referee);
        self.decide_parents(referee);
        let order = self.decide_order(referee);
        let entities = self.write_entities(&order, referee);
        for value in referee.conflicts[first..].iter_mut().flat_map(|conflict| conflict.values_mut()) {
            resolve_markers(value, |node| self.path(node).into());
        }
        entities
    }

    /// Whether it is not sure what `side` made of the node.
    fn is_doubtful(&self, side: Side, node: usize) -> bool {
        self.matchings[side.pick(0, 1)].is_doubtful.get(node) == Some(&true)
    }

    /// The first version that has the node, and its position there.
    fn origin(&self, node: usize) -> Option<(&'a Tree, usize)> {
        self.versions.as_ref().all().into_iter().find_map(|version| Some((version.tree, version.entity(node)?)))
    }

    fn path(&self, node: usize) -> String {
        self.origin(node).map(|(tree, entity)| tree.path(entity)).unwrap_or_default()
    }

    fn locate(&self, node: usize) -> Location {
        self.location.entity(&self.path(node), self.origin(node).map_or(node, |(_, entity)| entity))
    }
}
