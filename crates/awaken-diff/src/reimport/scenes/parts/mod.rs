//! Merging a new export into one copy of its model.

mod position;

use std::cmp::Reverse;

use foldhash::HashMap;

use super::attachments::AxesChange;
use super::copy::{Copy, Frame};
use super::draft::{Draft, Dropped};
use super::entity::{emptied, inherit_tuning, merge_entity};
use super::placement::{Parent, Spot, Spots};
use super::shape::Shape;
use crate::assets::AssetId;
use crate::core::components::{MeshRenderer, Transform};
use crate::core::{Component, Context, Entity, Matrix, Result, SceneEntity};
use crate::reimport::fields::FieldMerge;
use crate::reimport::pairing::Pairs;
use crate::reimport::transform::matrix_of;
use crate::reimport::undecided::{Earlier, UndecidedValue};
use crate::resolver::ConflictResolver;
use crate::three_way::Three;

/// The two exports of a model, in the project's terms.
pub(super) struct Exports<'a> {
    pub(super) old: &'a Shape<'a>,
    pub(super) new: &'a Shape<'a>,
    pub(super) pairs: &'a Pairs,
    /// The model's scene, by its id in each.
    pub(super) assets: [&'a AssetId; 2],
    pub(super) earlier: &'a Earlier,
    /// The parts of the last export that are where they were, by another Transform.
    pub(super) axes: &'a HashMap<usize, AxesChange>,
}

pub(super) struct CopyMerge<'a, 'd, 'r> {
    pub(super) copy: &'a Copy,
    pub(super) exports: &'a Exports<'a>,
    pub(super) scene: &'a Shape<'a>,
    pub(super) draft: &'a mut Draft<'d>,
    /// The entities that are in no copy, by parent, name and mark. One may be a part that the model has gained.
    pub(super) unclaimed: &'a mut HashMap<(Option<usize>, u64, u64), usize>,
    pub(super) undecided: &'a mut Vec<UndecidedValue>,
    pub(super) resolver: &'a mut ConflictResolver<'r>,
    pub(super) context: &'a Context,
}

/// The parts of the new export that a copy is to have.
#[derive(Default)]
struct NewParts {
    /// From the top down, each with whether its entity is new.
    parts: Vec<(usize, bool)>,
    entities: HashMap<usize, usize>,
}

/// What the merge of one copy leaves to its scene.
pub(super) struct MergedCopy {
    /// How many of the model's new parts it got.
    pub(super) gained: usize,
    /// The entity that was a root and now only holds the copy, with the Transform that the root had.
    pub(super) holder: Option<(usize, Matrix)>,
}

impl CopyMerge<'_, '_, '_> {
    pub(super) fn run(&mut self) -> Result<MergedCopy> {
        let Exports { old, new, pairs, .. } = *self.exports;
        let spots = Spots::of(self.copy, [old, new], &pairs.new_parts, self.scene);
        let NewParts { parts, entities } = self.new_parts(&spots)?;
        let mut gained = 0;
        for (part, is_new) in parts {
            let entity = entities[&part];
            let parent = self.parent_by(part, new, &spots.new, |part| entities.get(&part).copied());
            let mut theirs = self.in_copy(part, new, |part| entities.get(&part).copied());
            if let Some(before) = pairs.old_parts[part].filter(|&before| spots.holder != Some(before)) {
                self.merge_part([before, part], entity, theirs, parent, &spots)?;
                continue;
            }
            gained += 1;
            if is_new {
                if let Some(placement) = spots.new.get(&part).and_then(|spot| spot.placement) {
                    self.place(&mut theirs, placement, None, entity)?;
                }
                if let Some(before) = new.parent(part).and_then(|above| self.split_part(above))
                    && let Some(&whole) = self.copy.entities.get(&before)
                {
                    inherit_tuning(&mut theirs, &old.tree.entities()[before], &self.scene.tree.entities()[whole]);
                }
                let parent = self.draft.entities[entity].parent();
                let id = self.draft.id_of(entity).unwrap_or_default();
                self.draft.replace(entity, theirs.renumbered(id, parent));
            }
        }
        for (&part, &entity) in &self.copy.entities {
            if pairs.new_parts[part].is_none() || spots.holder == Some(part) {
                self.drop_part(part, entity, &spots)?;
            }
        }
        if let Some((root, above)) = spots.new_top {
            self.pass_name_up(root, entities.get(&above).copied());
        }
        let holder = spots.holder.map(|root| (self.copy.entities[&root], matrix_of(&old.tree.entities()[root])));
        Ok(MergedCopy { gained, holder })
    }

    /// What a part of the new export was, if its mesh got a second material and is now drawn by a child for each.
    fn split_part(&self, part: usize) -> Option<usize> {
        let Exports { old, new, pairs, .. } = *self.exports;
        let draws =
            |model: &Shape<'_>, part: usize| model.tree.entities()[part].component(MeshRenderer::NAME).is_some();
        let before = pairs.old_parts[part].filter(|&before| draws(old, before) && !draws(new, part))?;
        new.children(Some(part)).first().filter(|&&child| pairs.old_parts[child].is_none() && draws(new, child))?;
        Some(before)
    }

    /// Finds or makes an entity for each.
    fn new_parts(&mut self, spots: &Spots) -> Result<NewParts> {
        let Exports { old, new, pairs, .. } = *self.exports;
        let mut pending: Vec<usize> = spots.new.keys().copied().collect();
        pending.sort_unstable_by_key(|part| Reverse((matches!(spots.new[part].parent, Parent::Root(_)), *part)));
        let lacks_child =
            |&part: &usize| old.children(Some(part)).iter().any(|it| !self.copy.entities.contains_key(it));
        let is_borrowed = matches!(self.copy.frame, Frame::Piece(_)) && self.copy.entities.keys().any(lacks_child);
        let NewParts { mut parts, mut entities } = NewParts::default();
        while let Some(part) = pending.pop() {
            let parent = self.parent_by(part, new, &spots.new, |part| entities.get(&part).copied());
            let found = match (pairs.old_parts[part].filter(|&before| spots.holder != Some(before)), parent) {
                (Some(before), _) => self.copy.entities.get(&before).map(|&entity| (entity, false)),
                (None, Some(_)) if is_borrowed && new.parent(part).and_then(|it| self.split_part(it)).is_none() => None,
                (None, Some(parent)) => {
                    match new.mark(part).and_then(|mark| self.unclaimed.remove(&(parent, new.name(part), mark))) {
                        Some(entity) => {
                            self.draft.adopted.insert(entity);
                            Some((entity, false))
                        }
                        None => Some((self.draft.add(parent, self.context)?, true)),
                    }
                }
                // What it hangs from was deleted from this copy.
                (None, None) => None,
            };
            if let Some((entity, is_new)) = found {
                parts.push((part, is_new));
                entities.insert(part, entity);
            }
            if found.is_some() || !matches!(self.copy.frame, Frame::Piece(_)) {
                pending.extend(new.children(Some(part)).iter().rev());
            }
        }
        Ok(NewParts { parts, entities })
    }

    /// The parent that an export gives a part in this copy; `None` if the copy lacks that.
    fn parent_by(
        &self,
        part: usize,
        model: &Shape<'_>,
        spots: &HashMap<usize, Spot>,
        entity_of: impl Fn(usize) -> Option<usize>,
    ) -> Option<Option<usize>> {
        match spots.get(&part).map(|spot| spot.parent) {
            Some(Parent::Entity(parent)) => Some(parent),
            Some(Parent::Root(root)) => entity_of(root).map(Some),
            None => entity_of(model.parent(part)?).map(Some),
        }
    }

    /// The part, with its references leading into this copy.
    fn in_copy(&self, part: usize, model: &Shape<'_>, entity_of: impl Fn(usize) -> Option<usize>) -> SceneEntity {
        let mut entity = model.tree.entities()[part].clone();
        entity.remap_references(&self.context.registry, |id: Entity, _| match model.tree.hierarchy().index_of(id) {
            Some(target) => self.draft.id_of(entity_of(target)?),
            None => Some(id),
        });
        entity
    }

    fn base_of(&self, part: usize) -> SceneEntity {
        self.in_copy(part, self.exports.old, |part| self.copy.entities.get(&part).copied())
    }

    fn merge(&mut self, entity: usize, [base, theirs]: [&SceneEntity; 2], parts: [Option<usize>; 2]) {
        let registry = &self.context.registry;
        let merged =
            self.with_fields(entity, parts, |merge, ours| merge_entity(Three { base, ours, theirs }, merge, registry));
        self.draft.replace(entity, merged);
    }

    /// Does `work` on an entity, which is these parts of the two exports.
    fn with_fields<T>(
        &mut self,
        entity: usize,
        [before, part]: [Option<usize>; 2],
        work: impl FnOnce(&mut FieldMerge<'_, '_>, &SceneEntity) -> T,
    ) -> T {
        let Exports { assets: [old_scene, new_scene], earlier, .. } = *self.exports;
        let draft = &*self.draft;
        let conflicts = self.resolver.conflicts.len();
        let mut merge = FieldMerge {
            owner: (new_scene, part),
            locate: &|| draft.locate(entity),
            earlier: earlier.at(old_scene, before),
            undecided: self.undecided,
            resolver: self.resolver,
        };
        let result = work(&mut merge, &draft.entities[entity]);
        self.draft.conflicts.extend((conflicts..self.resolver.conflicts.len()).map(|conflict| (conflict, entity)));
        result
    }

    fn drop_part(&mut self, part: usize, entity: usize, spots: &Spots) -> Result<()> {
        let mut base = self.base_of(part);
        if spots.holder == Some(part) {
            let ours = self.draft.entities[entity].clone();
            let mut theirs = emptied(&base);
            if let Some((placement, own)) = spots.old[&part].placement.zip(ours.component(Transform::NAME)) {
                base.set_component(Transform::NAME, own.to_json());
                theirs.insert(&Transform::default())?;
                self.place(&mut theirs, placement, Some(&ours), entity)?;
            }
            self.merge(entity, [&base, &theirs], [Some(part), None]);
            return Ok(());
        }
        let base = match spots.old.get(&part).map(|spot| spot.placement) {
            // A piece is all that a person put there.
            Some(None) => None,
            Some(Some(placement)) => {
                self.place_base(&mut base, placement, entity)?;
                Some(base)
            }
            None => Some(base),
        };
        self.draft.dropped.insert(entity, Dropped { model: self.copy.model, base });
        Ok(())
    }

    /// The name that a person gave the copy goes to its new top.
    fn pass_name_up(&mut self, root: usize, above: Option<usize>) {
        let Exports { old, new, pairs, .. } = *self.exports;
        let entity = self.copy.entities[&root];
        let name = self.draft.tree.entities()[entity].name();
        if let Some((above, partner)) = above.zip(pairs.new_parts[root])
            && name != old.tree.entities()[root].name()
        {
            self.draft.entities[above].set_name(&name);
            self.draft.entities[entity].set_name(&new.tree.entities()[partner].name());
        }
    }
}
