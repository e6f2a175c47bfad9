//! A scene while the copies in it are being merged.
//!
//! Invariant: an entity keeps its position until the end, and new ones come after the others.

use foldhash::{HashMap, HashSet};

use crate::assets::edit::free_ids;
use crate::assets::{ProjectBundle, SceneId};
use crate::core::{Context, Entity, Result, SceneEntity, SceneTree};
use crate::location::Location;
use crate::project::locate_referrer;

/// How many ids are fetched at least, since each fetch reads the whole scene.
const MIN_IDS: usize = 1024;

pub(super) struct Draft<'a> {
    pub(super) id: &'a SceneId,
    /// The scene as it was.
    pub(super) tree: &'a SceneTree,
    pub(super) entities: Vec<SceneEntity>,
    pub(super) parents: Vec<Option<usize>>,
    /// How many edits were made.
    pub(super) edits: usize,
    /// The entities of parts that their model no longer has.
    pub(super) dropped: HashMap<usize, Dropped>,
    /// The entities in no copy that turned out to be parts which their model has gained.
    pub(super) adopted: HashSet<usize>,
    /// For each conflict about an entity, its position among the conflicts, and the entity's.
    pub(super) conflicts: Vec<(usize, usize)>,
    location: Location,
    free_ids: Vec<Entity>,
}

pub(super) struct Dropped {
    pub(super) model: usize,
    /// What the entity would be if nobody had tuned it; nothing for one that a person made.
    pub(super) base: Option<SceneEntity>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(id: &'a SceneId, tree: &'a SceneTree, project: &ProjectBundle) -> Draft<'a> {
        let entities = tree.entities().to_vec();
        Draft {
            id,
            tree,
            parents: (0..entities.len()).map(|entity| tree.hierarchy().parent(entity)).collect(),
            entities,
            edits: 0,
            dropped: HashMap::default(),
            adopted: HashSet::default(),
            conflicts: Vec::new(),
            location: locate_referrer(project, &id.into()),
            free_ids: Vec::new(),
        }
    }

    /// Of an entity that the scene had.
    pub(super) fn locate(&self, entity: usize) -> Location {
        self.location.entity(&self.tree.path(entity), entity, self.tree.entities()[entity].id())
    }

    pub(super) fn id_of(&self, entity: usize) -> Option<Entity> {
        self.entities[entity].id()
    }

    /// Adds an entity with a new id, and returns its position.
    pub(super) fn add(&mut self, parent: Option<usize>, context: &Context) -> Result<usize> {
        let added = self.entities.len() - self.tree.entities().len();
        if added == self.free_ids.len() {
            self.free_ids = free_ids(self.tree, (2 * added).max(MIN_IDS), context)?;
        }
        let mut entity = SceneEntity::new(self.free_ids[added], "");
        entity.set_parent(parent.and_then(|parent| self.id_of(parent)));
        self.entities.push(entity);
        self.parents.push(parent);
        self.edits += 1;
        Ok(self.entities.len() - 1)
    }

    pub(super) fn replace(&mut self, position: usize, entity: SceneEntity) {
        if entity.as_json() != self.entities[position].as_json() {
            self.entities[position] = entity.as_json().compacted().into();
            self.edits += 1;
        }
    }

    pub(super) fn set_parent(&mut self, entity: usize, parent: Option<usize>) {
        let id = parent.and_then(|parent| self.id_of(parent));
        self.entities[entity].set_parent(id);
        self.parents[entity] = parent;
        self.edits += 1;
    }

    /// Whether `entity` is `ancestor`, or lies under it.
    pub(super) fn is_under(&self, entity: Option<usize>, ancestor: usize) -> bool {
        std::iter::successors(entity, |&entity| self.parents[entity]).any(|entity| entity == ancestor)
    }
}
