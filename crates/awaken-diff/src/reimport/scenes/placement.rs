//! Where the top parts of a copy stand, by the last export and by the new one.
//!
//! A copy is the model under a placement, which is worked out from where its roots are. The new export gets the same
//! placement, so a copy stays where it was put.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::copy::{Copy, Frame};
use super::shape::Shape;
use crate::core::{Matrix, SceneEntity};
use crate::reimport::transform::{is_same_matrix, matrix_of};

/// What a part hangs from in a copy.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub(super) parent: Parent,
    /// What goes before the part's own Transform. `None` where that is the user's alone.
    pub(super) placement: Option<Matrix>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Parent {
    /// The position of an entity, or the scene itself.
    Entity(Option<usize>),
    /// The root of the same export that stands for the whole model.
    Root(usize),
}

/// The parts that do not simply hang from another part.
#[derive(Default)]
pub(super) struct Spots {
    pub(super) old: HashMap<usize, Spot>,
    pub(super) new: HashMap<usize, Spot>,
    /// The part whose entity stays, empty, because it is the copy. It then has only the placement.
    pub(super) holder: Option<usize>,
    /// The part of the last export that was the copy, and the part of the new one that is now above it.
    pub(super) new_top: Option<(usize, usize)>,
}

fn placement_of(part: &SceneEntity, entity: &SceneEntity) -> Option<Matrix> {
    Some(matrix_of(entity) * matrix_of(part).inverse()?)
}

/// The placement that all the roots of a copy have, if it has several and they were moved as one.
pub(super) fn common_placement(
    model: &Shape<'_>,
    scene: &Shape<'_>,
    entities: &BTreeMap<usize, usize>,
) -> Option<Matrix> {
    let roots = entities.iter().filter(|&(&part, _)| model.parent(part).is_none());
    let mut placements =
        roots.map(|(&part, &entity)| placement_of(&model.tree.entities()[part], &scene.tree.entities()[entity]));
    let first = placements.next()??;
    let mut others = placements.peekable();
    (others.peek().is_some() && others.all(|it| it.is_some_and(|it| is_same_matrix(&it, &first)))).then_some(first)
}

impl Spots {
    pub(super) fn of(
        copy: &Copy,
        [old, new]: [&Shape<'_>; 2],
        new_parts: &[Option<usize>],
        scene: &Shape<'_>,
    ) -> Spots {
        let roots = |model: &Shape<'_>, parent, placement| -> HashMap<usize, Spot> {
            model.children(None).iter().map(|&root| (root, Spot { parent, placement })).collect()
        };
        let both = |parent, placement| Spots {
            old: roots(old, Parent::Entity(parent), Some(placement)),
            new: roots(new, Parent::Entity(parent), Some(placement)),
            ..Spots::default()
        };
        match copy.frame {
            Frame::Home => both(None, Matrix::IDENTITY),
            Frame::Under(parent) => {
                both(parent, common_placement(old, scene, &copy.entities).unwrap_or(Matrix::IDENTITY))
            }
            Frame::Piece(part) => {
                let spot = Spot { parent: Parent::Entity(scene.parent(copy.entities[&part])), placement: None };
                let new = new_parts[part].map(|part| (part, spot)).into_iter().collect();
                Spots { old: [(part, spot)].into_iter().collect(), new, ..Spots::default() }
            }
            Frame::Rooted(root) => {
                let entity = copy.entities[&root];
                let within = |model: &Shape<'_>, root: usize| matrix_of(&model.tree.entities()[root]).inverse();
                let placement = placement_of(&old.tree.entities()[root], &scene.tree.entities()[entity]);
                let top = Spot { parent: Parent::Entity(scene.parent(entity)), placement };
                let mut spots = Spots { old: roots(old, Parent::Root(root), within(old, root)), ..Spots::default() };
                spots.old.insert(root, top);
                let top_of = |part| std::iter::successors(Some(part), |&part| new.parent(part)).last().unwrap_or(part);
                // Among several roots, one that draws nothing could not be recognised the next time.
                let can_stand_for_all = |&top: &usize| new.children(None).len() == 1 || new.has_mark_under(top);
                match new_parts[root].map(top_of).filter(can_stand_for_all) {
                    Some(new_root) => {
                        spots.new = roots(new, Parent::Root(new_root), within(new, new_root));
                        spots.new.insert(new_root, top);
                        spots.new_top = (new_parts[root] != Some(new_root)).then_some((root, new_root));
                    }
                    None => {
                        spots.new = roots(new, Parent::Entity(Some(entity)), Some(Matrix::IDENTITY));
                        spots.holder = Some(root);
                    }
                }
                spots
            }
        }
    }
}
