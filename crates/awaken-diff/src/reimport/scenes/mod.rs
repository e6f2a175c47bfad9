//! Bringing new exports to their prefabs, and to their copies in every scene and prefab.

mod copy;
mod draft;
mod entity;
mod finder;
mod home;
mod parts;
mod placement;
mod removal;
mod scene;
mod shape;

use std::collections::BTreeMap;

use foldhash::HashSet;

use self::finder::{Anchors, Finder, Pattern};
use self::home::link_home;
use self::parts::Exports;
use self::scene::{MergedScenes, SceneMerge, scene_key};
use self::shape::Shape;
use super::ids::Ids;
use super::model::{Earlier, Model, Version};
use super::snapshot::{Undecided, UndecidedPart};
use crate::assets::{AssetId, ProjectBundle};
use crate::core::{Context, Result, SceneTree};
use crate::resolver::ConflictResolver;
use crate::value::hash;

/// `shared` has the meshes and skeletons that more than one model has.
pub(super) fn merge_scenes(
    models: &mut [Model],
    shared: impl Iterator<Item = AssetId>,
    project: &mut ProjectBundle,
    resolver: &mut ConflictResolver<'_>,
    context: &Context,
) -> Result<MergedScenes> {
    let mut homes = BTreeMap::new();
    for (index, model) in models.iter_mut().enumerate() {
        homes.extend(link_home(model, project, resolver, context)?.map(|home| (home, index)));
    }
    let mut undecided: Vec<Undecided> = models.iter_mut().map(|model| std::mem::take(&mut model.undecided)).collect();
    let trees = |version: fn(&Model) -> &Version| -> Vec<SceneTree> {
        models.iter().map(|model| SceneTree::of(&version(model).in_project(&context.registry)).value).collect()
    };
    let (old_trees, new_trees) = (trees(|model| &model.old), trees(|model| &model.new));
    let patterns: Vec<Pattern<'_>> = models.iter().zip(&old_trees).map(|(model, tree)| pattern(model, tree)).collect();
    let new_shapes: Vec<Shape<'_>> = new_trees.iter().map(Shape::of).collect();
    let earlier: Vec<Earlier<'_>> = models.iter().map(|model| Earlier::of(&model.old.snapshot)).collect();
    let mut exports = Vec::new();
    for (index, model) in models.iter().enumerate() {
        exports.push(model.old.scene_asset().zip(model.new.scene_asset()).map(|assets| Exports {
            old: &patterns[index].shape,
            new: &new_shapes[index],
            pairs: &model.pairs,
            assets: assets.into(),
            earlier: &earlier[index],
        }));
    }
    let forks: Vec<Ids> = models.iter().map(forks_of).collect();
    let anchors = Anchors::of(&patterns);
    let shared: HashSet<u64> = shared.map(hash).collect();
    let mut left: BTreeMap<&str, Vec<(usize, &UndecidedPart)>> = BTreeMap::new();
    for (index, model) in models.iter().enumerate() {
        for part in &model.old.snapshot.undecided.parts {
            left.entry(&part.scene).or_default().push((index, part));
        }
    }

    let ids = project.scene_ids();
    let phase = context.phase("Updating copies", ids.len());
    let merged = MergedScenes::default();
    let (patterns, exports, forks) = (&patterns[..], &exports[..], &forks[..]);
    let mut merge =
        SceneMerge { models, patterns, exports, forks, undecided: &mut undecided, project, resolver, context, merged };
    for id in &ids {
        phase.advance();
        // A record that is no scene holds no copy that we could know.
        let Ok(scene) = merge.project.scene_by_id(id) else { continue };
        let tree = SceneTree::of(&scene).value;
        let shape = Shape::of(&tree);
        let copies = Finder::copies(&shape, homes.get(id).copied(), patterns, &anchors, &shared);
        let left = left.get(scene_key(id).as_str()).map_or(&[][..], Vec::as_slice);
        if !copies.is_empty() || !left.is_empty() {
            let pointer = merge.project.pointer_to_scene(id);
            merge.run(id, &scene, &shape, &copies, left).map_err(|error| error.at(pointer))?;
        }
    }
    let merged = merge.merged;
    for (model, undecided) in models.iter_mut().zip(undecided) {
        model.undecided = undecided;
    }
    Ok(merged)
}

fn pattern<'a>(model: &Model, tree: &'a SceneTree) -> Pattern<'a> {
    let shape = Shape::of(tree);
    let name = model.old.scene_asset().map(|asset| model.old.ids.assets.get(asset).unwrap_or(&asset.id).clone());
    let marked = (0..shape.len()).filter_map(|part| shape.mark(part)).count();
    Pattern { shape, name: name.unwrap_or_default(), marked }
}

fn forks_of(model: &Model) -> Ids {
    let mut forks = Ids::default();
    for (asset, link) in &model.links {
        if let Some((_, old)) = model.old_link(asset).filter(|(_, old)| old.id != link.id) {
            forks.assets.insert(AssetId::new(asset.table, &old.id), link.id.clone());
        }
    }
    forks
}
