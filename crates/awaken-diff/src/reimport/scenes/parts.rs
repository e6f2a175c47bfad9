//! Merging a new export into one copy of its model.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::copy::{Copy, Frame};
use super::draft::{Draft, Dropped};
use super::entity::{emptied, is_tuned, merge_entity};
use super::placement::{Parent, Spot, Spots};
use super::shape::Shape;
use crate::assets::AssetId;
use crate::codes;
use crate::core::components::{MeshRenderer, Transform};
use crate::core::{Component, Context, Diagnostic, Entity, Json, Matrix, Result, SceneEntity};
use crate::reimport::fields::FieldMerge;
use crate::reimport::model::Earlier;
use crate::reimport::pairing::Pairs;
use crate::reimport::snapshot::UndecidedValue;
use crate::reimport::transform::{is_same_matrix, matrix_of, set_transform};
use crate::resolver::ConflictResolver;
use crate::three_way::Three;

/// The two exports of a model, in the project's terms.
pub(super) struct Exports<'a> {
    pub(super) old: &'a Shape<'a>,
    pub(super) new: &'a Shape<'a>,
    pub(super) pairs: &'a Pairs,
    /// The model's scene, by its id in each.
    pub(super) assets: [&'a AssetId; 2],
    pub(super) earlier: &'a Earlier<'a>,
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
    /// How many a piece does not get.
    left_out: usize,
}

impl CopyMerge<'_, '_, '_> {
    /// Returns how many of the model's new parts a piece did not get.
    pub(super) fn run(&mut self) -> Result<usize> {
        let Exports { old, new, pairs, .. } = *self.exports;
        let spots = Spots::of(self.copy, [old, new], &pairs.new_parts, self.scene);
        let NewParts { parts, entities, left_out } = self.new_parts(&spots)?;
        for (part, is_new) in parts {
            let entity = entities[&part];
            let parent = self.parent_by(part, new, &spots.new, |part| entities.get(&part).copied());
            let mut theirs = self.in_copy(part, new, |part| entities.get(&part).copied());
            match pairs.old_parts[part].filter(|&before| spots.holder != Some(before)) {
                Some(before) => self.merge_part([before, part], entity, theirs, parent, &spots)?,
                None if is_new => {
                    if let Some(placement) = spots.new.get(&part).and_then(|spot| spot.placement) {
                        self.place(&mut theirs, placement, None, entity)?;
                    }
                    let parent = self.draft.entities[entity].parent();
                    let id = self.draft.id_of(entity).unwrap_or_default();
                    self.draft.replace(entity, theirs.renumbered(id, parent));
                }
                None => {}
            }
        }
        let is_dropped = |part: usize| pairs.new_parts[part].is_none() || spots.holder == Some(part);
        for (&part, &entity) in self.copy.entities.iter().filter(|&(&part, _)| is_dropped(part)) {
            self.drop_part(part, entity, &spots)?;
        }
        if let Some((root, above)) = spots.new_top {
            self.pass_name_up(root, entities.get(&above).copied());
        }
        Ok(left_out)
    }

    /// Finds or makes an entity for each.
    fn new_parts(&mut self, spots: &Spots) -> Result<NewParts> {
        let Exports { old, new, pairs, .. } = *self.exports;
        let mut pending: Vec<usize> = spots.new.keys().copied().collect();
        pending.sort_unstable_by_key(|part| Reverse((matches!(spots.new[part].parent, Parent::Root(_)), *part)));
        let lacks_child =
            |&part: &usize| old.children(Some(part)).iter().any(|it| !self.copy.entities.contains_key(it));
        let is_borrowed = matches!(self.copy.frame, Frame::Piece(_)) && self.copy.entities.keys().any(lacks_child);
        let draws =
            |model: &Shape<'_>, part: usize| model.tree.entities()[part].component(MeshRenderer::NAME).is_some();
        // A mesh that got a second material is now drawn by a child for each.
        let was_split =
            |part: usize| !draws(new, part) && pairs.old_parts[part].is_some_and(|before| draws(old, before));

        let NewParts { mut parts, mut entities, mut left_out } = NewParts::default();
        while let Some(part) = pending.pop() {
            let parent = self.parent_by(part, new, &spots.new, |part| entities.get(&part).copied());
            let found = match (pairs.old_parts[part].filter(|&before| spots.holder != Some(before)), parent) {
                (Some(before), _) => self.copy.entities.get(&before).map(|&entity| (entity, false)),
                (None, Some(_)) if is_borrowed && !new.parent(part).is_some_and(was_split) => {
                    left_out += 1;
                    None
                }
                (None, Some(parent)) => {
                    match new.mark(part).and_then(|mark| self.unclaimed.remove(&(parent, new.name(part), mark))) {
                        Some(entity) => Some((entity, false)),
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
        Ok(NewParts { parts, entities, left_out })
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

    fn merge_part(
        &mut self,
        [before, part]: [usize; 2],
        entity: usize,
        mut theirs: SceneEntity,
        new_parent: Option<Option<usize>>,
        spots: &Spots,
    ) -> Result<()> {
        let mut base = self.base_of(before);
        let old_parent =
            self.parent_by(before, self.exports.old, &spots.old, |it| self.copy.entities.get(&it).copied());
        let mut follows = true;
        if new_parent != old_parent && new_parent != Some(self.draft.parents[entity]) {
            let is_where_it_was = old_parent == Some(self.draft.parents[entity]);
            match new_parent.filter(|&parent| is_where_it_was && !self.draft.is_under(parent, entity)) {
                Some(parent) => self.draft.set_parent(entity, parent),
                None => {
                    self.warn(
                        entity,
                        "the source has moved it to another parent, but it stays where the project has it",
                    );
                    follows = false;
                }
            }
        }
        let placements = [spots.old.get(&before), spots.new.get(&part)];
        let placements = placements.map(|spot| spot.map_or(Some(Matrix::IDENTITY), |spot| spot.placement));
        let is_undecided = !self.exports.earlier.at(self.exports.assets[0], Some(before)).is_empty();
        let has_moved = |old, new| !is_same_matrix(&(old * matrix_of(&base)), &(new * matrix_of(&theirs)));
        match placements {
            [Some(old), Some(new)] if follows && old == Matrix::IDENTITY && new == Matrix::IDENTITY => {}
            [Some(old), Some(new)] if follows && (is_undecided || has_moved(old, new)) => {
                let ours = self.draft.entities[entity].clone();
                let like = ours.component(Transform::NAME);
                match like.filter(|_| is_same_matrix(&(old * matrix_of(&base)), &matrix_of(&ours))) {
                    // One matrix can be several Transforms.
                    Some(like) => base.set_component(Transform::NAME, like.to_json()),
                    None => self.place(&mut base, old, Some(&ours), entity)?,
                }
                self.place(&mut theirs, new, Some(&ours), entity)?;
            }
            _ => {
                base.remove_component(Transform::NAME);
                theirs.remove_component(Transform::NAME);
            }
        }
        self.merge(entity, [&base, &theirs], [Some(before), Some(part)]);
        Ok(())
    }

    fn merge(&mut self, entity: usize, [base, theirs]: [&SceneEntity; 2], [before, part]: [Option<usize>; 2]) {
        let Exports { assets: [old_scene, new_scene], earlier, .. } = *self.exports;
        let draft = &*self.draft;
        let conflicts = self.resolver.conflicts.len();
        let mut merge = FieldMerge {
            owner: (new_scene, part),
            locate: &|| draft.locate(entity),
            earlier: &earlier.at(old_scene, before),
            undecided: self.undecided,
            resolver: self.resolver,
        };
        let entities = Three { base, ours: &draft.entities[entity], theirs };
        let merged = merge_entity(entities, &mut merge, &self.context.registry);
        self.draft.conflicts.extend((conflicts..self.resolver.conflicts.len()).map(|conflict| (conflict, entity)));
        self.draft.replace(entity, merged);
    }

    /// Puts `placement` before the part's own Transform.
    fn place(
        &mut self,
        part: &mut SceneEntity,
        placement: Matrix,
        like: Option<&SceneEntity>,
        entity: usize,
    ) -> Result<()> {
        if placement == Matrix::IDENTITY {
            return Ok(());
        }
        let matrix = placement * matrix_of(part);
        let transform = Transform::from_matrix(&matrix).unwrap_or_else(|| {
            self.warn(entity, "an uneven scale would shear a part of this copy, so that is only near its place");
            Transform::nearest(&matrix)
        });
        let own = part.clone();
        set_transform(part, &transform, like.unwrap_or(&own).component(Transform::NAME))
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
        let spot = spots.old.get(&part);
        // A piece is all that a person put there.
        let mut is_changed = spot.is_some_and(|spot| spot.placement.is_none());
        if let Some(placement) = spot.and_then(|spot| spot.placement) {
            is_changed |= !is_same_matrix(&(placement * matrix_of(&base)), &matrix_of(&self.draft.entities[entity]));
            let own = self.draft.entities[entity].component(Transform::NAME);
            base.set_component(Transform::NAME, own.map_or(Json::NULL, |own| own.to_json()));
        }
        let is_tuned = is_changed || is_tuned(&base, &self.draft.entities[entity], &self.context.registry);
        self.draft.dropped.insert(entity, Dropped { model: self.copy.model, is_tuned });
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

    /// A new entity has no path yet, so the warning is given for the nearest above it that has.
    fn warn(&mut self, entity: usize, cause: &str) {
        let mut ancestors = std::iter::successors(Some(entity), |&entity| self.draft.parents[entity]);
        let known = ancestors.find(|&entity| entity < self.scene.len());
        let place = known.map_or_else(|| self.draft.id.to_string(), |entity| self.draft.locate(entity).to_string());
        let warning = Diagnostic::warning(codes::NOT_FOLLOWED, format!("{place}: {cause}"));
        self.resolver.warnings.push(warning.with_remedy("check it, or place the model again"));
    }
}
