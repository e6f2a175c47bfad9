//! Where a part stands in a copy: its parent, and then its Transform, which means nothing without that.

use super::CopyMerge;
use crate::codes;
use crate::core::components::{MeshRenderer, Transform};
use crate::core::{Component, Diagnostic, Json, Matrix, Result, SceneEntity};
use crate::reimport::scenes::placement::{Spot, Spots};
use crate::reimport::transform::{is_same_matrix, matrix_of, set_transform};
use crate::three_way::{Side, Three};

const PARENT: &str = "parent";

/// Where an entity hangs once its parent is merged, which decides what its Transform means.
enum Hanging {
    AsTheSourceHas,
    /// Where the project put it, though the source has moved it.
    Elsewhere,
    /// Where the source has moved it, though the project had put it elsewhere.
    Overruled,
}

impl CopyMerge<'_, '_, '_> {
    /// Merges a part that both exports have.
    pub(super) fn merge_part(
        &mut self,
        [before, part]: [usize; 2],
        entity: usize,
        mut theirs: SceneEntity,
        new_parent: Option<Option<usize>>,
        spots: &Spots,
    ) -> Result<()> {
        let mut base = self.base_of(before);
        let ours = self.draft.entities[entity].clone();
        let old_parent =
            self.parent_by(before, self.exports.old, &spots.old, |it| self.copy.entities.get(&it).copied());
        let placement = |spot: Option<&Spot>| spot.map_or(Some(Matrix::IDENTITY), |spot| spot.placement);
        let placements = placement(spots.old.get(&before)).zip(placement(spots.new.get(&part)));
        match (self.merge_parent([before, part], entity, [old_parent, new_parent]), placements) {
            (Hanging::AsTheSourceHas, Some((Matrix::IDENTITY, Matrix::IDENTITY))) => {
                self.keep_our_offset(before, &mut base, &ours, &mut theirs)?;
            }
            (Hanging::AsTheSourceHas, Some((old, new))) => {
                self.place_both(before, entity, [(&mut base, old), (&mut theirs, new)])?
            }
            (Hanging::Overruled, Some((_, new))) => {
                base.set_component(Transform::NAME, ours.component(Transform::NAME).map_or(Json::NULL, Json::from));
                self.place(&mut theirs, new, Some(&ours), entity)?;
            }
            (Hanging::Elsewhere, _) | (_, None) => {
                base.remove_component(Transform::NAME);
                theirs.remove_component(Transform::NAME);
            }
        }
        // Its tuning goes to the children that draw the mesh now.
        let mesh = |entity: &SceneEntity| Some(entity.component(MeshRenderer::NAME)?.get("mesh")?.to_json());
        if let Some(renderer) = ours.component(MeshRenderer::NAME)
            && self.split_part(part).is_some()
            && mesh(&ours) == mesh(&base)
        {
            base.set_component(MeshRenderer::NAME, renderer.to_json());
        }
        self.merge(entity, [&base, &theirs], [Some(before), Some(part)]);
        Ok(())
    }

    /// Gives the entity the parent that the source has moved its part to. Each parent is as [`Self::parent_by`] has it.
    fn merge_parent(
        &mut self,
        [before, part]: [usize; 2],
        entity: usize,
        [old, new]: [Option<Option<usize>>; 2],
    ) -> Hanging {
        let ours = self.draft.parents[entity];
        let was_undecided =
            self.exports.earlier.at(self.exports.assets[0], Some(before)).fields().any(|it| it == PARENT);
        if new == Some(ours) || (new == old && !was_undecided) {
            return Hanging::AsTheSourceHas;
        }
        let Some(theirs) = new.filter(|&parent| !self.draft.is_under(parent, entity)) else {
            self.warn(entity, "the source has moved it to a part that this copy lacks or has under it, so it stays");
            return Hanging::Elsewhere;
        };
        if old == Some(ours) {
            self.draft.set_parent(entity, theirs);
            return Hanging::AsTheSourceHas;
        }
        let name =
            |parent: Option<usize>| parent.map_or(Json::NULL, |it| self.draft.entities[it].name().as_ref().into());
        let names = Three { base: name(old.flatten()), ours: name(ours), theirs: name(theirs) };
        let side = self.with_fields(entity, [Some(before), Some(part)], |merge, _| {
            merge.side(&[], PARENT, names.as_ref().map(|name| Some(name.view())))
        });
        match side {
            Side::Theirs => {
                self.draft.set_parent(entity, theirs);
                Hanging::Overruled
            }
            Side::Ours if new == old => Hanging::AsTheSourceHas,
            Side::Ours => Hanging::Elsewhere,
        }
    }

    /// A part that the project has moved stays there, if the source has changed only its axes.
    fn keep_our_offset(
        &self,
        before: usize,
        base: &mut SceneEntity,
        ours: &SceneEntity,
        theirs: &mut SceneEntity,
    ) -> Result<()> {
        let matrices = Three { base: &*base, ours, theirs: &*theirs }.map(matrix_of);
        let change = self.exports.axes.get(&before).filter(|_| !is_same_matrix(&matrices.base, &matrices.ours));
        let moved = change.and_then(|change| Transform::from_matrix(&change.with_our_offset(matrices)?));
        if let Some((moved, own)) = moved.zip(ours.component(Transform::NAME)) {
            base.set_component(Transform::NAME, own.to_json());
            set_transform(theirs, &moved, Some(own))?;
        }
        Ok(())
    }

    /// Puts each export's part under its placement in this copy, or leaves their Transforms out if those come to the same.
    fn place_both(
        &mut self,
        before: usize,
        entity: usize,
        [(base, old), (theirs, new)]: [(&mut SceneEntity, Matrix); 2],
    ) -> Result<()> {
        let was_at = old * matrix_of(base);
        let is_undecided = !self.exports.earlier.at(self.exports.assets[0], Some(before)).is_empty();
        if !is_undecided && is_same_matrix(&was_at, &(new * matrix_of(theirs))) {
            base.remove_component(Transform::NAME);
            theirs.remove_component(Transform::NAME);
            return Ok(());
        }
        self.place_base(base, old, entity)?;
        self.place(theirs, new, Some(&self.scene.tree.entities()[entity]), entity)
    }

    /// One matrix can be several Transforms, so a part that is where its entity is gets that one's.
    pub(super) fn place_base(&mut self, base: &mut SceneEntity, placement: Matrix, entity: usize) -> Result<()> {
        let ours = &self.scene.tree.entities()[entity];
        match ours.component(Transform::NAME) {
            Some(own) if is_same_matrix(&(placement * matrix_of(base)), &matrix_of(ours)) => {
                base.set_component(Transform::NAME, own.to_json());
                Ok(())
            }
            _ => self.place(base, placement, Some(ours), entity),
        }
    }

    /// Puts `placement` before the part's own Transform.
    pub(super) fn place(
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

    /// A new entity has no path yet, so the warning is given for the nearest above it that has.
    fn warn(&mut self, entity: usize, cause: &str) {
        let mut ancestors = std::iter::successors(Some(entity), |&entity| self.draft.parents[entity]);
        let known = ancestors.find(|&entity| entity < self.scene.len());
        let place = known.map_or_else(|| self.draft.id.to_string(), |entity| self.draft.locate(entity).to_string());
        let warning = Diagnostic::warning(codes::NOT_FOLLOWED, format!("{place}: {cause}"));
        self.resolver.warnings.push(warning.with_remedy("check it, or place the model again"));
    }
}
