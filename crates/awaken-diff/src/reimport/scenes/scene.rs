//! Merging all the copies in one scene or prefab, and storing it.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::copy::{Copy, Frame};
use super::draft::{Draft, Dropped};
use super::finder::Pattern;
use super::parts::{CopyMerge, Exports};
use super::removal::{Fates, decide_fates};
use super::shape::Shape;
use crate::assets::{AssetId, ProjectBundle, SceneId};
use crate::codes;
use crate::core::components::MeshRenderer;
use crate::core::{Component, Context, Diagnostic, Result, Scene, SceneTree};
use crate::reimport::ids::{Ids, marking_asset, references_of_entity};
use crate::reimport::model::Model;
use crate::reimport::snapshot::{Undecided, UndecidedPart};
use crate::resolver::ConflictResolver;

/// What the merge of the scenes leaves for the steps after it.
#[derive(Default)]
pub(in crate::reimport) struct MergedScenes {
    /// The path of each copy that changed.
    pub(in crate::reimport) copies: Vec<String>,
    /// What the dropped parts that stay refer to. Their own conflicts speak for these.
    pub(in crate::reimport) spoken_for: BTreeSet<AssetId>,
}

pub(super) struct SceneMerge<'a, 'r> {
    pub(super) models: &'a [Model],
    pub(super) patterns: &'a [Pattern<'a>],
    pub(super) exports: &'a [Option<Exports<'a>>],
    /// For each model, the assets that it has left for others of its own.
    pub(super) forks: &'a [Ids],
    pub(super) undecided: &'a mut [Undecided],
    pub(super) project: &'a mut ProjectBundle,
    pub(super) resolver: &'a mut ConflictResolver<'r>,
    pub(super) context: &'a Context,
    pub(super) merged: MergedScenes,
}

/// How a snapshot names a scene.
pub(super) fn scene_key(id: &SceneId) -> String {
    id.asset().map(|asset| asset.to_string()).unwrap_or_default()
}

impl SceneMerge<'_, '_> {
    /// `left` has the parts that earlier runs left undecided here, each with its model.
    pub(super) fn run(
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
