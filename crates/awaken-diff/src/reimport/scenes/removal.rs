//! Removing the entities of parts that their model no longer has.
//!
//! Invariant: nothing that the project gave such an entity goes unless a person says so.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::draft::Draft;
use super::entity::is_tuned;
use crate::conflict::{Conflict, ConflictKind};
use crate::core::components::Transform;
use crate::core::{Component, Hierarchy, Matrix, Registry, Result};
use crate::reimport::fields::ask;
use crate::reimport::transform::{matrix_of, set_transform};
use crate::resolver::ConflictResolver;
use crate::three_way::{Side, Three};

/// What becomes of the dropped entities, by their positions.
#[derive(Default)]
pub(super) struct Fates {
    pub(super) removed: BTreeSet<usize>,
    pub(super) undecided: BTreeSet<usize>,
    pub(super) kept: BTreeSet<usize>,
}

pub(super) fn decide_fates(
    draft: &mut Draft<'_>,
    resolver: &mut ConflictResolver<'_>,
    registry: &Registry,
) -> Result<Fates> {
    let mut fates = Fates::default();
    if draft.dropped.is_empty() {
        return Ok(fates);
    }
    let mut referred_to = HashSet::default();
    for (_, entity) in draft.entities.iter().enumerate().filter(|(it, _)| !draft.dropped.contains_key(it)) {
        entity.visit_references(registry, |id, _| referred_to.extend(draft.tree.hierarchy().index_of(id)));
    }
    let (hierarchy, _) = Hierarchy::from_parents(draft.parents.clone());
    let is_top = |&entity: &usize| draft.parents[entity].is_none_or(|parent| !draft.dropped.contains_key(&parent));
    let tops: BTreeSet<usize> = draft.dropped.keys().copied().filter(is_top).collect();
    for top in tops {
        let mut group = Vec::new();
        // What hangs from the group and stays, each with its parent's place beside the top.
        let mut attached = Vec::new();
        let mut pending = vec![(top, Matrix::IDENTITY)];
        while let Some((entity, above)) = pending.pop() {
            if draft.dropped.contains_key(&entity) {
                let matrix = above * matrix_of(&draft.entities[entity]);
                pending.extend(hierarchy.children(entity).iter().map(|&child| (child, matrix)));
                group.push(entity);
            } else {
                attached.push((entity, above));
            }
        }
        let was_tuned = |entity: usize| {
            draft.dropped[&entity].base.as_ref().is_none_or(|base| is_tuned(base, &draft.entities[entity], registry))
        };
        let (kind, reason) = if !attached.is_empty() {
            (ConflictKind::RemovedUsed, "another entity hangs from it")
        } else if group.iter().any(|entity| referred_to.contains(entity)) {
            (ConflictKind::RemovedUsed, "another entity refers to it")
        } else if group.iter().any(|&entity| was_tuned(entity)) {
            (ConflictKind::RemovedChanged, "it was changed in the project")
        } else {
            fates.removed.extend(group);
            continue;
        };
        let name = Some(draft.entities[top].name().as_ref().into());
        let values = Three { base: name.clone(), ours: name, theirs: None };
        let reason = format!("the source no longer has this part, but {reason}");
        draft.conflicts.push((resolver.conflicts.len(), top));
        match ask(resolver, Conflict::new(kind, &draft.locate(top), &reason, values)) {
            None => fates.undecided.extend(group),
            Some(Side::Ours) => fates.kept.extend(group),
            Some(Side::Theirs) => {
                for (entity, above) in attached {
                    move_up(draft, entity, above, draft.parents[top])?;
                }
                fates.removed.extend(group);
            }
        }
    }
    Ok(fates)
}

/// The entity stays where it is in the world.
fn move_up(draft: &mut Draft<'_>, entity: usize, above: Matrix, parent: Option<usize>) -> Result<()> {
    let old = draft.entities[entity].clone();
    let transform = Transform::nearest(&(above * matrix_of(&old)));
    set_transform(&mut draft.entities[entity], &transform, old.component(Transform::NAME))?;
    draft.set_parent(entity, parent);
    Ok(())
}
