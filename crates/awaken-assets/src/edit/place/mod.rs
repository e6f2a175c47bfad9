//! Adding copies of prefabs to scenes.
//!
//! Invariant: the new entities go at the end of the list, and no byte of an old one changes.

mod ids;
mod placement;
mod prefab;
mod prototype;
mod scenes;

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use awaken_core::internal::parallel;
use awaken_core::{Context, Error, Outcome, Result, Scene, SceneTree, codes};

pub use self::ids::free_ids;
pub use self::placement::Placement;
use self::prototype::Prototype;
use super::select::{EntityName, GrowingTree, Selected};
use crate::graph::Index;
use crate::{Document, ProjectBundle, SceneId};

/// A container's JSON is no longer than this.
const MAX_ADDED_BYTES: u64 = u32::MAX as u64;

/// How to [`place`](ProjectBundle::place). Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlaceOptions {
    /// Whether to make each library scene that is named and not there.
    pub new_scene: bool,
}

/// What [`ProjectBundle::place`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Placed {
    /// The root of each placement, in their order.
    pub roots: Vec<EntityName>,
    /// How many entities were added in all.
    pub entities: usize,
}

impl ProjectBundle {
    /// Adds every placement in turn, or none. References between a prefab's entities point at their copies, and each
    /// prefab is copied as it was before the call.
    pub fn place(
        &mut self,
        placements: &[Placement],
        options: &PlaceOptions,
        context: &Context,
    ) -> Result<Outcome<Placed>> {
        let _phase = context.phase("Placing entities", 0);
        let mut edited = self.clone();
        let mut warnings = if options.new_scene { scenes::add_missing(&mut edited, placements)? } else { Vec::new() };
        let targets = scenes::Targets::new(&edited, placements);
        let mut by_scene: BTreeMap<SceneId, Vec<usize>> = BTreeMap::new();
        for (index, placement) in placements.iter().enumerate() {
            let target = targets.of(placement);
            by_scene.entry(target.map_err(|error| placement.blame("scene", error))?).or_default().push(index);
        }

        let mut roots = Vec::with_capacity(placements.len());
        let mut entities = 0;
        for (id, indices) in by_scene {
            let of_scene: Vec<&Placement> = indices.iter().map(|&index| &placements[index]).collect();
            let placed = edited.place_in(&id, &of_scene, self, context)?;
            roots.extend(indices.into_iter().zip(placed.roots));
            entities += placed.entities;
        }

        let assets = Index::of(self);
        for name in placements.iter().filter_map(|placement| placement.prefab.as_ref()).collect::<BTreeSet<_>>() {
            let pointer = self.pointer_to_scene(&SceneId::Prefab(name.clone()));
            let found = prefab::warnings(&self.prefab(name)?, &assets, context);
            warnings.extend(found.into_iter().map(|warning| warning.at(&pointer)));
        }
        *self = edited;
        roots.sort_by_key(|(index, _)| *index);
        Ok(Outcome::new(Placed { roots: roots.into_iter().map(|(_, root)| root).collect(), entities }, warnings))
    }

    fn place_in(
        &mut self,
        id: &SceneId,
        placements: &[&Placement],
        prefabs: &Document,
        context: &Context,
    ) -> Result<Placed> {
        let scene = self.scene_by_id(id)?;
        let mut prototypes = Prototypes { prefabs, scene: &scene, context, made: HashMap::new() };
        let mut copies = Vec::with_capacity(placements.len());
        let mut count = 0;
        let mut bytes = 0;
        for &placement in placements {
            let (key, prototype) = prototypes.choose(placement).map_err(|error| placement.blame("prefab", error))?;
            copies.push((placement, key, count));
            count += prototype.len();
            bytes += prototype.bytes as u64;
        }
        if bytes > MAX_ADDED_BYTES {
            let cause = format!("{count} more entities would not fit in a project, whose JSON is under 4 GiB");
            return Err(Error::new(codes::LIMIT, cause).with_remedy("place fewer"));
        }

        let mut tree = SceneTree::of(&scene).value;
        tree.reserve(count);
        let ids = free_ids(&tree, count, context).map_err(|error| error.at(self.pointer_to_scene(id)))?;
        let parents = placements.iter().filter_map(|placement| placement.parent.as_deref());
        let (mut tree, made) = parallel::join(
            || GrowingTree::new(tree, parents),
            || parallel::map(&copies, |(placement, key, first)| prototypes.made[key].copy(placement, &ids[*first..])),
        );
        let mut roots = Vec::with_capacity(copies.len());
        for ((placement, key, _), copy) in copies.iter().zip(made) {
            let prototype = &prototypes.made[key];
            let copy = copy.map_err(|error| placement.blame("scale", error))?;
            let parent = find_parent(placement, id, &tree).map_err(|error| placement.blame("parent", error))?;
            roots.push(tree.tree().entities().len() + prototype.root);
            tree.append(copy, &prototype.hierarchy, parent);
        }

        let tree = tree.into_tree();
        let scene = scene.with_entities(tree.entities().iter().cloned());
        self.set_scene_by_id(id, scene.clone())?;
        let roots = Selected { id: id.clone(), scene, tree, entities: roots };
        Ok(Placed { roots: parallel::map(&roots.entities, |&root| roots.name(root)), entities: count })
    }
}

fn find_parent(placement: &Placement, scene: &SceneId, tree: &GrowingTree) -> Result<Option<usize>> {
    let Some(path) = &placement.parent else { return Ok(None) };
    let parent = tree.find(scene, path)?;
    let tree = tree.tree();
    if tree.entities()[parent].id().and_then(|id| tree.hierarchy().index_of(id)) != Some(parent) {
        let cause = format!("\"{path}\" has no id of its own, so nothing can hang from it");
        return Err(Error::new(codes::DUPLICATE_ID, cause).with_remedy("give it one"));
    }
    Ok(Some(parent))
}

/// The prefab's name, and whether its copies need an entity above them to hold their placement.
type Key<'a> = (Option<&'a str>, bool);

/// The prototypes for one scene, each made when it is first needed.
struct Prototypes<'a> {
    prefabs: &'a Document,
    scene: &'a Scene,
    context: &'a Context,
    made: HashMap<Key<'a>, Prototype>,
}

impl<'a> Prototypes<'a> {
    fn choose(&mut self, placement: &'a Placement) -> Result<(Key<'a>, &Prototype)> {
        let prefab = placement.prefab.as_deref();
        let key = (prefab, !self.get((prefab, false))?.can_hold(placement));
        Ok((key, self.get(key)?))
    }

    fn get(&mut self, key: Key<'a>) -> Result<&Prototype> {
        let entry = match self.made.entry(key) {
            Entry::Occupied(made) => return Ok(made.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let (Some(name), needs_holder) = key else { return Ok(entry.insert(Prototype::empty(self.context)?)) };
        let prototype = Prototype::of(&self.prefabs.prefab(name)?, name, needs_holder, self.scene, self.context);
        let pointer = self.prefabs.pointer_to_scene(&SceneId::Prefab(name.to_owned()));
        Ok(entry.insert(prototype.map_err(|error| error.at(pointer))?))
    }
}
