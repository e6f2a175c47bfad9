//! Merging all the copies in one scene or prefab, and storing it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::attachments::AxesChange;
use super::copy::{Copy, Frame};
use super::draft::Draft;
use super::finder::Found;
use super::leftovers::{find_again, leave};
use super::parts::{CopyMerge, Exports, MergedCopy};
use super::pattern::Pattern;
use super::removal::{Fates, decide_fates};
use super::shape::Shape;
use crate::assets::{AssetId, ProjectBundle, SceneId};
use crate::codes;
use crate::core::components::MeshRenderer;
use crate::core::internal::list_some;
use crate::core::{Component, Context, Diagnostic, Result, Scene, SceneTree};
use crate::reimport::ids::{Ids, references_of_entity};
use crate::reimport::model::Model;
use crate::reimport::transform::matrix_of;
use crate::reimport::undecided::{Undecided, UndecidedPart};
use crate::resolver::ConflictResolver;

const MAX_LISTED: usize = 5;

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

impl SceneMerge<'_, '_> {
    /// `left` has the parts that earlier runs left undecided here, each with its model.
    pub(super) fn run(
        &mut self,
        id: &SceneId,
        scene: &Scene,
        shape: &Shape<'_>,
        Found { copies, doubtful }: &Found,
        left: &[(usize, &UndecidedPart)],
    ) -> Result<()> {
        for (index, entity) in shape.tree.entities().iter().enumerate() {
            entity.check_numbering().map_err(|error| error.at(format_args!("/entities/{index}")))?;
        }
        let mut draft = Draft::new(id, shape.tree, self.project);
        let claimed: HashSet<usize> = copies.iter().flat_map(|copy| copy.entities.values().copied()).collect();
        let copies: Vec<&Copy> =
            copies.iter().filter(|it| self.models[it.model].restored.as_ref() != Some(id)).collect();
        let merged = self.merge_copies(&copies, shape, &claimed, &mut draft)?;
        let adopted = std::mem::take(&mut draft.adopted);
        find_again(left, |entity| !claimed.contains(&entity) && !adopted.contains(&entity), &mut draft);

        // Only now, since what hangs from one copy may be another.
        let has_stayed =
            |&entity: &usize| matrix_of(&draft.entities[entity]) == matrix_of(&shape.tree.entities()[entity]);
        let held: HashSet<usize> = draft.conflicts.iter().map(|&(_, entity)| entity).filter(has_stayed).collect();
        let mut pieces = Vec::new();
        for (copy, MergedCopy { gained, holder }) in merged {
            let Some(Exports { axes, .. }) = self.exports[copy.model] else { continue };
            let mut changed = Vec::new();
            for (&part, &entity) in &copy.entities {
                if copy.frame != Frame::Piece(part) && !held.contains(&entity) {
                    changed.extend(
                        axes.get(&part).filter(|change| change.moves_contents()).map(|change| (entity, change)),
                    );
                }
            }
            let holder = holder.map(|(entity, root)| (entity, AxesChange::new(root)));
            changed.extend(holder.as_ref().map(|(entity, change)| (*entity, change)));
            keep_attachments(copy, &changed, &mut draft)?;
            if matches!(copy.frame, Frame::Piece(_)) && gained < self.models[copy.model].pairs.added_parts {
                pieces.extend(copy.top().map(|top| (copy.model, top)));
            }
        }
        self.warn(&pieces, "did not get the new parts of", "being no whole copy of it", &draft);
        self.warn(doubtful, "did not follow", "since another model has the same meshes", &draft);
        let fates = decide_fates(&mut draft, self.resolver, &self.context.registry)?;
        self.store(scene, draft, &fates)
    }

    /// `claimed` has the entities that are in a copy.
    fn merge_copies<'c>(
        &mut self,
        copies: &[&'c Copy],
        scene: &Shape<'_>,
        claimed: &HashSet<usize>,
        draft: &mut Draft<'_>,
    ) -> Result<Vec<(&'c Copy, MergedCopy)>> {
        let unclaimed = &mut HashMap::default();
        for entity in (0..scene.len()).filter(|entity| !claimed.contains(entity)) {
            unclaimed.extend(scene.mark(entity).map(|mark| ((scene.parent(entity), scene.name(entity), mark), entity)));
        }
        let mut merged = Vec::new();
        for &copy in copies {
            let Some(exports) = &self.exports[copy.model] else { continue };
            let changes = draft.edits + draft.dropped.len();
            let undecided = &mut self.undecided[copy.model].values;
            let (resolver, context) = (&mut *self.resolver, self.context);
            merged.push((
                copy,
                CopyMerge { copy, exports, scene, draft, unclaimed, undecided, resolver, context }.run()?,
            ));
            self.follow_forks(copy, claimed, draft);
            if let Some(top) = copy.top().filter(|_| draft.edits + draft.dropped.len() > changes) {
                self.merged.copies.push(draft.locate(top).to_string());
            }
        }
        Ok(merged)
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

    /// One warning for each model, of which `entities` has the number beside each entity.
    fn warn(&mut self, entities: &[(usize, usize)], what: &str, why: &str, draft: &Draft<'_>) {
        let mut by_model: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for &(model, entity) in entities {
            by_model.entry(model).or_default().push(entity);
        }
        for (model, entities) in by_model {
            let places = list_some(entities.iter().map(|&entity| draft.locate(entity)), MAX_LISTED);
            let cause = format!("{places} {what} {:?}, {why}", self.patterns[model].name);
            let warning = Diagnostic::warning(codes::NOT_FOLLOWED, cause);
            self.resolver.warnings.push(warning.with_remedy("where that is wrong, place the model again"));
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
            self.undecided[dropped[entity].model].parts.push(leave(id, &tree, now, &dropped[entity]));
        }
        Ok(())
    }
}

/// Keeps in place what the project attached to these entities of a copy.
fn keep_attachments(copy: &Copy, changed: &[(usize, &AxesChange)], draft: &mut Draft<'_>) -> Result<()> {
    if changed.is_empty() {
        return Ok(());
    }
    let own: HashSet<usize> = copy.entities.values().copied().collect();
    for &(entity, change) in changed {
        draft.replace(entity, change.holder(&draft.entities[entity])?);
        for &child in draft.tree.children(Some(entity)) {
            if !own.contains(&child) && !draft.dropped.contains_key(&child) && draft.parents[child] == Some(entity) {
                draft.replace(child, change.child(&draft.entities[child])?);
            }
        }
    }
    Ok(())
}
