//! One copy of a model in a scene.

use std::collections::BTreeMap;

/// How a copy stands in its scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Frame {
    /// The model's own prefab or scene.
    Home,
    /// Its roots are children of this entity, or of the scene.
    Under(Option<usize>),
    /// The entity of this root stands for the whole model, and any other roots are its children.
    Rooted(usize),
    /// Only this part, with what is under it.
    Piece(usize),
}

#[derive(Debug)]
pub(super) struct Copy {
    pub(super) model: usize,
    pub(super) frame: Frame,
    /// For each part of the last export that it still has, the position of its entity.
    pub(super) entities: BTreeMap<usize, usize>,
}

impl Copy {
    /// The entity by which a person knows it, unless it is all of its scene.
    pub(super) fn top(&self) -> Option<usize> {
        match self.frame {
            Frame::Home => None,
            Frame::Rooted(part) | Frame::Piece(part) => self.entities.get(&part).copied(),
            Frame::Under(parent) => parent.or(self.entities.values().next().copied()),
        }
    }
}
