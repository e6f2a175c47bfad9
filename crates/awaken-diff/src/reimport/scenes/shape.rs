//! What the entities of a scene or the parts of a model are recognised by.

use foldhash::{HashMap, HashSet};

use crate::core::components::Transform;
use crate::core::{Component, SceneTree};
use crate::reimport::ids::marking_asset;
use crate::value::{fingerprint, hash};

/// The ways to tell that an entity is a part, from the surest.
const CLUES: usize = 5;

pub(super) struct Shape<'a> {
    pub(super) tree: &'a SceneTree,
    names: Vec<u64>,
    marks: Vec<Option<u64>>,
    root_names: HashSet<u64>,
}

impl<'a> Shape<'a> {
    pub(super) fn of(tree: &'a SceneTree) -> Shape<'a> {
        let names: Vec<u64> = tree.entities().iter().map(|entity| hash(&*entity.name())).collect();
        let marks = tree.entities().iter().map(|entity| marking_asset(entity).map(hash)).collect();
        let root_names = tree.children(None).iter().map(|&root| names[root]).collect();
        Shape { tree, names, marks, root_names }
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub(super) fn name(&self, entity: usize) -> u64 {
        self.names[entity]
    }

    /// The hash of its [`marking_asset`].
    pub(super) fn mark(&self, entity: usize) -> Option<u64> {
        self.marks[entity]
    }

    pub(super) fn has_mark_under(&self, top: usize) -> bool {
        let mut pending = vec![top];
        while let Some(entity) = pending.pop() {
            if self.marks[entity].is_some() {
                return true;
            }
            pending.extend(self.children(Some(entity)));
        }
        false
    }

    pub(super) fn has_root_named(&self, name: u64) -> bool {
        self.root_names.contains(&name)
    }

    pub(super) fn parent(&self, entity: usize) -> Option<usize> {
        self.tree.hierarchy().parent(entity)
    }

    pub(super) fn children(&self, parent: Option<usize>) -> &'a [usize] {
        self.tree.children(parent)
    }

    fn clue(&self, entity: usize, clue: usize) -> Option<u64> {
        let (name, mark) = (self.names[entity], self.marks[entity]);
        match clue {
            0 => Some(hash((name, mark, self.tree.entities()[entity].component(Transform::NAME).map(fingerprint)))),
            1 => Some(hash((name, mark))),
            2 => Some(name),
            3 => mark,
            // A group that was renamed still has its children.
            _ => self.children(Some(entity)).first().map(|&child| hash((self.names[child], self.marks[child]))),
        }
    }
}

/// The children that have each value of one clue, the last child first.
type Index = HashMap<u64, Vec<usize>>;

/// The children of a scene's entities, by their clues. Many copies may share one parent, so its index is kept.
pub(super) struct Children<'a> {
    scene: &'a Shape<'a>,
    /// By parent.
    indices: HashMap<Option<usize>, [Option<Index>; CLUES]>,
}

impl<'a> Children<'a> {
    pub(super) fn new(scene: &'a Shape<'a>) -> Children<'a> {
        Children { scene, indices: HashMap::default() }
    }

    /// Pairs `parts` with children of `parent`. `holders` has the copy of each entity, which for those paired is `copy`.
    pub(super) fn pair(
        &mut self,
        model: &Shape<'_>,
        parts: &[usize],
        parent: Option<usize>,
        holders: &mut [Option<usize>],
        copy: usize,
    ) -> Vec<(usize, usize)> {
        let scene = self.scene;
        let mut pairs = Vec::new();
        let mut unpaired = parts.to_vec();
        for clue in 0..CLUES {
            if unpaired.is_empty() || scene.children(parent).is_empty() {
                break;
            }
            let index = self.indices.entry(parent).or_default()[clue].get_or_insert_with(|| {
                let mut index = Index::default();
                for &child in scene.children(parent).iter().rev() {
                    if let Some(key) = scene.clue(child, clue) {
                        index.entry(key).or_default().push(child);
                    }
                }
                index
            });
            for part in std::mem::take(&mut unpaired) {
                let mut candidates = model.clue(part, clue).and_then(|key| index.get_mut(&key));
                match std::iter::from_fn(|| candidates.as_mut()?.pop()).find(|&entity| holders[entity].is_none()) {
                    Some(entity) => {
                        holders[entity] = Some(copy);
                        pairs.push((part, entity));
                    }
                    None => unpaired.push(part),
                }
            }
        }
        pairs
    }

    /// For a parent whose children are free again.
    pub(super) fn forget(&mut self, parent: Option<usize>) {
        self.indices.remove(&parent);
    }
}
