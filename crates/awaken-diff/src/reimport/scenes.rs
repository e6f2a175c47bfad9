//! Bringing new exports to their prefabs, and to their copies in every scene and prefab.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::copies::{Anchors, Finder, Pattern};
use super::copy::{Copy, Frame};
use super::draft::{Draft, Dropped};
use super::fields::FieldMerge;
use super::ids::{Ids, references_of_entity};
use super::model::{Earlier, Model, Version};
use super::parts::{CopyMerge, Exports};
use super::record::locate_asset;
use super::removal::{Fates, decide_fates};
use super::shape::{Shape, marking_asset};
use super::snapshot::{Undecided, UndecidedPart};
use crate::assets::sources::Ownership;
use crate::assets::{AssetId, ProjectBundle, SceneId};
use crate::codes;
use crate::core::components::MeshRenderer;
use crate::core::{Component, Context, Diagnostic, Registry, Result, Scene, SceneTree};
use crate::resolver::ConflictResolver;
use crate::three_way::Three;
use crate::value::hash;

/// What the merge of the scenes leaves for the steps after it.
#[derive(Default)]
pub(super) struct MergedScenes {
    /// The path of each copy that changed.
    pub(super) copies: Vec<String>,
    /// What the dropped parts that stay refer to. Their own conflicts speak for these.
    pub(super) spoken_for: BTreeSet<AssetId>,
}

struct SceneMerge<'a, 'r> {
    models: &'a [Model],
    patterns: &'a [Pattern<'a>],
    exports: &'a [Option<Exports<'a>>],
    /// For each model, the assets that it has left for others of its own.
    forks: &'a [Ids],
    undecided: &'a mut [Undecided],
    project: &'a mut ProjectBundle,
    resolver: &'a mut ConflictResolver<'r>,
    context: &'a Context,
    merged: MergedScenes,
}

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
        models.iter().map(|model| SceneTree::of(&in_project(version(model), &context.registry)).value).collect()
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
            merge.scene(id, &scene, &shape, &copies, left).map_err(|error| error.at(pointer))?;
        }
    }
    let merged = merge.merged;
    for (model, undecided) in models.iter_mut().zip(undecided) {
        model.undecided = undecided;
    }
    Ok(merged)
}

fn scene_key(id: &SceneId) -> String {
    id.asset().map(|asset| asset.to_string()).unwrap_or_default()
}

fn in_project(version: &Version, registry: &Registry) -> Scene {
    Scene::new(version.tree.entities().iter().map(|entity| version.ids.entity(entity, registry)))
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

/// Links the model's prefab or scene, and merges what that holds beside its entities. Returns it if those are yet to
/// be merged. One that was removed comes back only if the model [restores](Model::restores).
fn link_home(
    model: &mut Model,
    project: &mut ProjectBundle,
    resolver: &mut ConflictResolver<'_>,
    context: &Context,
) -> Result<Option<SceneId>> {
    let Some((asset, scene)) = model.new.snapshot.scene().map(|(asset, scene)| (asset.clone(), scene)) else {
        return Ok(None);
    };
    let linked =
        model.old_link(&asset).map(|(old, link)| (old.clone(), AssetId::new(old.table, &link.id), link.ownership));
    let Some((old, held, ownership)) = linked.filter(|(_, held, _)| project.contains(held)) else {
        if model.restores {
            let wanted = format!("{}{}", model.source.prefix, asset.id);
            let mut ids = [wanted.clone()].into_iter().chain((2_u64..).map(|number| format!("{wanted}-{number}")));
            let id = ids.find(|id| !project.contains(&AssetId::new(asset.table, id))).unwrap_or_default();
            let scene = scene.with_entities(in_project(&model.new, &context.registry).entities());
            project.set_record(&AssetId::new(asset.table, &id), scene.into())?;
            model.link(&asset, &id, Ownership::Own);
            model.restored = SceneId::of(&AssetId::new(asset.table, id));
        }
        return Ok(None);
    };
    model.link(&asset, &held.id, ownership);
    if ownership == Ownership::Replaced {
        return Ok(None);
    }
    let ours = project.require(&held)?;
    let mut merge = FieldMerge {
        owner: (&asset, None),
        locate: &|| locate_asset(project, &held),
        earlier: &Earlier::of(&model.old.snapshot).at(&old, None),
        undecided: &mut model.undecided.values,
        resolver,
    };
    let scenes = Three { base: model.old.snapshot.assets[&old].view(), ours, theirs: scene.as_json().view() };
    let merged = merge.members(&[], scenes, &[], &["version", "entities", "id"]);
    if merged.view() != ours {
        project.set_record(&held, merged)?;
    }
    Ok(SceneId::of(&held))
}

impl SceneMerge<'_, '_> {
    fn scene(
        &mut self,
        id: &SceneId,
        scene: &Scene,
        shape: &Shape<'_>,
        copies: &[Copy],
        left: &[(usize, &UndecidedPart)],
    ) -> Result<()> {
        for (index, entity) in shape.tree.entities().iter().enumerate() {
            entity.check_numbering().map_err(|error| error.at(format_args!("/entities/{index}")))?;
        }
        let mut draft = Draft::new(id, shape.tree, self.project);
        let claimed: HashSet<usize> = copies.iter().flat_map(|copy| copy.entities.values().copied()).collect();
        let mut unclaimed = HashMap::default();
        for entity in (0..shape.len()).filter(|entity| !claimed.contains(entity)) {
            unclaimed.extend(shape.mark(entity).map(|mark| ((shape.parent(entity), shape.name(entity), mark), entity)));
        }
        let were_unclaimed = unclaimed.clone();
        for copy in copies.iter().filter(|copy| self.models[copy.model].restored.as_ref() != Some(id)) {
            let Some(exports) = &self.exports[copy.model] else { continue };
            let changes = draft.edits + draft.dropped.len();
            let undecided = &mut self.undecided[copy.model].values;
            let (resolver, context) = (&mut *self.resolver, self.context);
            let unclaimed = &mut unclaimed;
            let mut merge =
                CopyMerge { copy, exports, scene: shape, draft: &mut draft, unclaimed, undecided, resolver, context };
            let left_out = merge.run()?;
            self.follow_forks(copy, &claimed, &mut draft);
            self.report(copy, &draft, draft.edits + draft.dropped.len() > changes, left_out);
        }
        let is_back = |entity: usize| {
            let key = shape.mark(entity).map(|mark| (shape.parent(entity), shape.name(entity), mark));
            key.is_some_and(|key| were_unclaimed.get(&key) == Some(&entity) && !unclaimed.contains_key(&key))
        };
        if !left.is_empty() {
            let by_path: HashMap<&str, _> =
                left.iter().map(|&(model, part)| (part.path.as_str(), (model, part))).collect();
            for entity in (0..shape.len()).filter(|&entity| !claimed.contains(&entity) && !is_back(entity)) {
                if let Some(&(model, part)) = by_path.get(shape.tree.path(entity).as_str())
                    && part.mesh == mesh_of(shape.tree, entity)
                {
                    draft.dropped.insert(entity, Dropped { model, is_tuned: part.tuned });
                }
            }
        }
        let fates = decide_fates(&mut draft, self.resolver, &self.context.registry)?;
        self.store(scene, draft, &fates)
    }

    /// What a person added to a copy, such as a collider of its mesh, follows the model to an asset of its own.
    fn follow_forks(&self, copy: &Copy, claimed: &HashSet<usize>, draft: &mut Draft<'_>) {
        let forks = &self.forks[copy.model];
        for &part in copy.entities.values().filter(|_| !forks.assets.is_empty()) {
            let attached = draft.tree.children(Some(part)).iter().filter(|child| !claimed.contains(child));
            for &entity in [&part].into_iter().chain(attached) {
                let old = &draft.entities[entity];
                let mut followed = forks.entity(old, &self.context.registry);
                // What an entity draws was merged already, or is not the model's.
                if let Some(renderer) = old.component(MeshRenderer::NAME) {
                    followed.set_component(MeshRenderer::NAME, renderer.to_json());
                }
                draft.replace(entity, followed);
            }
        }
    }

    fn report(&mut self, copy: &Copy, draft: &Draft<'_>, has_changed: bool, left_out: usize) {
        let top = match copy.frame {
            Frame::Home => return,
            Frame::Rooted(part) | Frame::Piece(part) => copy.entities.get(&part).copied(),
            Frame::Under(parent) => parent.or(copy.entities.values().next().copied()),
        };
        let Some(place) = top.filter(|_| has_changed || left_out > 0).map(|top| draft.locate(top)) else { return };
        if left_out > 0 {
            let name = &self.patterns[copy.model].name;
            let cause = format!("{place} is only a piece of {name:?}, so it did not get that model's new parts");
            let warning = Diagnostic::warning(codes::NOT_FOLLOWED, cause);
            self.resolver.warnings.push(warning.with_remedy("if it should have them, place the model again"));
        }
        if has_changed {
            self.merged.copies.push(place.to_string());
        }
    }

    fn store(&mut self, scene: &Scene, draft: Draft<'_>, fates: &Fates) -> Result<()> {
        let Draft { id, entities, edits, dropped, conflicts, .. } = draft;
        for &entity in fates.undecided.iter().chain(&fates.kept) {
            let references = references_of_entity(&entities[entity], &self.context.registry);
            self.merged.spoken_for.extend(references.into_iter().map(|(_, asset)| asset));
        }
        if edits > 0 {
            self.project.set_scene_by_id(id, scene.with_entities(entities))?;
        }
        let removed = Vec::from_iter(fates.removed.iter().copied());
        if !removed.is_empty() {
            let notes = self.project.delete_entities_at(id, &removed, self.context)?;
            self.resolver.warnings.extend(notes);
        }
        if conflicts.is_empty() {
            return Ok(());
        }
        let tree = SceneTree::of(&self.project.scene_by_id(id)?).value;
        let position = |entity: usize| removed.binary_search(&entity).err().map(|gone| entity - gone);
        for (conflict, entity) in conflicts {
            self.resolver.conflicts[conflict].subject.entity = position(entity).and_then(|it| tree.entities()[it].id());
        }
        for (entity, now) in fates.undecided.iter().filter_map(|entity| Some((entity, position(*entity)?))) {
            let Dropped { model, is_tuned } = dropped[entity];
            let (scene, path, mesh) = (scene_key(id), tree.path(now), mesh_of(&tree, now));
            self.undecided[model].parts.push(UndecidedPart {
                scene,
                path,
                mesh,
                tuned: is_tuned,
                ..Default::default()
            });
        }
        Ok(())
    }
}

fn mesh_of(tree: &SceneTree, entity: usize) -> String {
    marking_asset(&tree.entities()[entity]).map(|asset| asset.id).unwrap_or_default()
}
