//! A diff for showing: its changes, and for each scene one tree that holds the entities of both versions.

use foldhash::HashMap;
use serde::Serialize;

use crate::assets::AssetId;
use crate::change::{Change, Op};
use crate::core::components::Transform;
use crate::core::{Component, Entity};

/// The answer of [`compare`](crate::compare).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// As [`diff`](crate::diff) gives them.
    pub changes: Vec<Change>,
    /// Each scene or prefab that both versions have and store differently, unless its ids are not numbers.
    pub scenes: Vec<ComparedScene>,
}

/// Two versions of a scene as one tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ComparedScene {
    /// What the newer version calls it. The open scene, and that of a loose file, is no asset.
    pub asset: Option<AssetId>,
    /// The newer version's tree, each parent just before its children, with what was removed in its old place.
    pub entities: Vec<ComparedEntity>,
}

/// An entity of either version, or of both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct ComparedEntity {
    /// Its row in the older version's outline, where each parent is just before its children.
    pub before: Option<usize>,
    /// Its row in the newer version's outline.
    pub after: Option<usize>,
    /// How many ancestors it has here.
    pub depth: usize,
    /// What became of it, if anything did.
    pub mark: Option<Mark>,
    /// In the newer version.
    #[serde(skip)]
    pub(crate) id: Option<Entity>,
}

/// What became of an entity. Of several, it is the first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mark {
    /// Only the newer version has it.
    Added,
    /// Only the older version has it.
    Removed,
    /// It has another parent or another Transform.
    Moved,
    /// Anything else.
    Changed,
}

impl Change {
    /// What it does to its entity, asset or setting as a whole, so that adding a component is [`Mark::Changed`].
    pub fn mark(&self) -> Mark {
        let is_whole = self.subject.component.is_none() && self.subject.field.is_none();
        match self.op {
            Op::Add if is_whole => Mark::Added,
            Op::Remove if is_whole => Mark::Removed,
            Op::Move => Mark::Moved,
            _ if self.subject.component.as_deref() == Some(Transform::NAME) => Mark::Moved,
            _ => Mark::Changed,
        }
    }
}

impl Comparison {
    /// Marks the entities that both versions have. That waits for all changes, since a rename can take one back.
    pub(crate) fn new(changes: Vec<Change>, mut scenes: Vec<ComparedScene>) -> Comparison {
        let mut marks = HashMap::default();
        for change in &changes {
            if let Some(entity) = change.subject.entity {
                let mark = marks.entry((change.subject.asset.as_ref(), entity)).or_insert(Mark::Changed);
                *mark = change.mark().min(*mark);
            }
        }
        for scene in &mut scenes {
            for entity in scene.entities.iter_mut().filter(|entity| entity.mark.is_none()) {
                entity.mark = entity.id.and_then(|id| marks.get(&(scene.asset.as_ref(), id)).copied());
            }
        }
        Comparison { changes, scenes }
    }
}
