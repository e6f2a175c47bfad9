//! Bringing new exports to their prefabs, and to their copies in every scene and prefab.

mod attachments;
mod copy;
mod draft;
mod entity;
mod finder;
mod home;
mod leftovers;
mod parts;
mod pattern;
mod placement;
mod removal;
mod scene;
mod shape;

use std::collections::{BTreeMap, BTreeSet};

use self::attachments::axes_changes;
use self::finder::{Anchors, Finder};
use self::home::link_home;
use self::leftovers::scene_key;
use self::parts::Exports;
use self::pattern::Pattern;
use self::scene::{MergedScenes, SceneMerge};
use self::shape::Shape;
use super::assets::Owners;
use super::ids::Ids;
use super::model::{Model, Version};
use super::undecided::{Undecided, UndecidedPart};
use crate::assets::sources::Ownership;
use crate::assets::{AssetId, ProjectBundle, SceneId, Table};
use crate::core::{Context, Result, SceneTree};
use crate::resolver::ConflictResolver;
use crate::value::hash;

/// `project` has the new exports' assets already, and `before` has not.
pub(super) fn merge_scenes(
    models: &mut [Model],
    owners: &Owners,
    before: &ProjectBundle,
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
    let mut patterns: Vec<_> =
        models.iter().zip(&old_trees).map(|(it, tree)| pattern(it, tree, owners, before)).collect();
    for (home, &model) in &homes {
        let tree = SceneTree::of(&project.scene_by_id(home)?).value;
        let prefab = Shape::of(&tree);
        let found = Finder::new(&prefab, &patterns).home(model);
        patterns[model].learn(&found, &prefab);
    }
    let new_shapes: Vec<Shape<'_>> = new_trees.iter().map(Shape::of).collect();
    let trees = old_trees.iter().zip(&new_trees).zip(&*models);
    let axes: Vec<_> =
        trees.map(|(trees, model)| axes_changes(trees.into(), &model.pairs.new_parts, [before, project])).collect();
    let mut exports = Vec::new();
    for (index, model) in models.iter().enumerate() {
        exports.push(model.old.scene_asset().zip(model.new.scene_asset()).map(|assets| Exports {
            old: &patterns[index].shape,
            new: &new_shapes[index],
            pairs: &model.pairs,
            assets: assets.into(),
            earlier: &model.earlier,
            axes: &axes[index],
        }));
    }
    let forks: Vec<Ids> = models.iter().map(forks_of).collect();
    let anchors = Anchors::of(&patterns);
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
        // A level is not placed, so it is only in its own scene, and in the editor's copy of that.
        let may_be_here = |model: usize| {
            !merge.models[model].source.as_scene
                || homes.get(id) == Some(&model)
                || (*id == SceneId::Open && !patterns[model].has_rivals())
        };
        let mut found = Finder::new(&shape, patterns).find(homes.get(id).copied(), &anchors, may_be_here);
        if id.asset().is_some_and(|asset| owners.has(&asset)) {
            // That is the other model itself.
            found.doubtful.clear();
        }
        let left = left.get(scene_key(id).as_str()).map_or(&[][..], Vec::as_slice);
        if !found.copies.is_empty() || !found.doubtful.is_empty() || !left.is_empty() {
            let pointer = merge.project.pointer_to_scene(id);
            merge.run(id, &scene, &shape, &found, left).map_err(|error| error.at(pointer))?;
        }
    }
    let merged = merge.merged;
    for (model, undecided) in models.iter_mut().zip(undecided) {
        model.undecided = undecided;
    }
    Ok(merged)
}

fn pattern<'a>(model: &Model, tree: &'a SceneTree, owners: &Owners, project: &ProjectBundle) -> Pattern<'a> {
    let name = model.old.scene_asset().map(|asset| model.old.ids.assets.get(asset).unwrap_or(&asset.id).clone());
    let mut pattern = Pattern::new(Shape::of(tree), name.unwrap_or_default());
    let mut rivals = BTreeSet::new();
    for (asset, link) in model.source.linked().filter(|(it, _)| matches!(it.table, Table::Meshes | Table::Skeletons)) {
        let others = owners.rivals(&asset, &model.key);
        if link.ownership != Ownership::Own || !others.is_empty() {
            pattern.shared.insert(hash(&asset));
        }
        rivals.extend(others);
    }
    for rival in rivals {
        let scene = SceneId::of(rival).and_then(|id| project.scene_by_id(&id).ok()).unwrap_or_default();
        let roots = scene.entities().filter(|entity| entity.parent().is_none());
        pattern.rival_names.extend(roots.map(|root| hash(&*root.name())).chain([hash(&rival.id)]));
    }
    pattern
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
