//! A scene as a player sees it: where each entity stands, what is drawn, and how large it is.
//!
//! ```
//! use awaken_assets::ProjectBundle;
//! use awaken_assets::core::components::{MeshRenderer, Transform};
//! use awaken_assets::core::{Vec3, World};
//! use awaken_assets::stage::Stage;
//!
//! let mut world = World::new();
//! let barrel = world.spawn("Barrel", None)?;
//! world.insert(barrel, &MeshRenderer { mesh: "cube".into(), ..Default::default() })?;
//! let project = ProjectBundle::with_scene("Yard", world.save());
//!
//! let mut stage = Stage::new(&project);
//! for frame in 0..3 {
//!     let position = Vec3::new(f64::from(frame), 0.0, 0.0);
//!     world.insert(barrel, &Transform { position, ..Default::default() })?;
//!     assert!(stage.sync(&world).is_empty());
//!     for draw in stage.draws() {
//!         assert_eq!((draw.matrix.translation(), draw.mesh.indices.len()), (position, 36));
//!     }
//! }
//! assert_eq!(stage.bounds().map(|bounds| bounds.max.x), Some(2.5));
//! # Ok::<(), awaken_assets::Error>(())
//! ```

mod bounds;
mod cache;
mod draw;
mod layout;
mod models;
mod play;
mod point_tree;
mod preview;
mod resolve;
mod rigs;
mod rows;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use awaken_core::components::{Animator, Camera, Light, Transform};
use awaken_core::{Diagnostic, Entity, Error, Hierarchy, Matrix, Result, Scene, World, codes, migrate_scene};

use self::cache::Cache;
pub use self::draw::{Draw, DrawSkin};
pub use self::layout::{Attachment, Layout};
use self::models::{Model, Models};
pub use self::resolve::{MaterialIds, Omission, Resolver};
pub use self::rigs::Rig;
use self::rigs::SharedSkeleton;
use self::rows::Rows;
use crate::animation::ClipFitter;
use crate::records::AnimGraph;
use crate::{ClipData, Document};

/// One scene at a time of a project or ship file, ready to be posed, drawn and measured.
///
/// Each asset is decoded once, however many entities, scenes and frames use it. The stage goes without what it cannot
/// have, and says so once: with a warning for what is missing, and with the severity of an error for what cannot be read.
#[derive(Debug)]
pub struct Stage {
    document: Document,
    /// Measured once, when a budget first needs it.
    document_size: Option<u64>,
    layout: Layout,
    /// These three name an entity by its position, as the layout does.
    entities: Vec<(Entity, Option<Arc<Model>>)>,
    cameras: Vec<(usize, Camera)>,
    lights: Vec<(usize, Light)>,
    /// Of the entities whose id is not their position.
    positions: HashMap<Entity, usize>,
    models: Models,
    skeletons: Cache<SharedSkeleton>,
    graphs: Cache<AnimGraph>,
    clips: Cache<ClipData>,
    fitter: ClipFitter,
    /// By skeleton and clip: a clip of another skeleton as it is played there, with the warning about that.
    fitted: HashMap<[String; 2], Option<(Arc<ClipData>, Diagnostic)>>,
    /// The place and message of each diagnostic since the last `load`, so that no frame repeats one.
    reported: HashSet<(String, String)>,
}

/// A camera or light of an active entity.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placed<'a, C> {
    /// The entity that has it.
    pub entity: Entity,
    /// From its space, in which it faces -Z, to the world's.
    pub matrix: Matrix,
    /// As it was when the scene was read.
    pub component: &'a C,
}

impl Stage {
    /// An empty stage for the assets that `document` has now. No asset is copied or decoded.
    pub fn new(document: &Document) -> Stage {
        Stage {
            document: document.clone(),
            document_size: None,
            layout: Layout::default(),
            entities: Vec::new(),
            cameras: Vec::new(),
            lights: Vec::new(),
            positions: HashMap::new(),
            models: Models::default(),
            skeletons: Cache::default(),
            graphs: Cache::default(),
            clips: Cache::default(),
            fitter: ClipFitter::default(),
            fitted: HashMap::new(),
            reported: HashSet::new(),
        }
    }

    /// Shows a scene or prefab in place of what it showed, with every skeleton at rest. Entities keep their saved ids.
    pub fn load(&mut self, scene: &Scene) -> Vec<Diagnostic> {
        self.load_at(scene, "")
    }

    /// [`load`](Self::load) for the scene at `pointer` in the document, so that every diagnostic points into that.
    pub fn load_at(&mut self, scene: &Scene, pointer: &str) -> Vec<Diagnostic> {
        self.reported.clear();
        let mut found = Vec::new();
        let entities: Vec<_> = migrate_scene(scene).at(pointer).report_to(&mut found).entities().collect();
        let (rows, hierarchy) = Rows::of_scene(&entities, pointer).report_to(&mut found);
        self.read(&rows, hierarchy, &mut found);
        self.unreported(found)
    }

    /// Shows a world as it is now, with its handles as the entities. An Animator that keeps its skeleton keeps its pose.
    ///
    /// It reads every entity again. Where only a few move, [`set_transform`](Self::set_transform) costs less.
    pub fn sync(&mut self, world: &World) -> Vec<Diagnostic> {
        let posed = self.animators().filter(|(_, rig)| rig.posed.is_some());
        let posed: Vec<(Entity, Rig)> = posed.map(|(entity, rig)| (entity, rig.clone())).collect();
        let mut found = Vec::new();
        let (rows, hierarchy) = Rows::of_world(world);
        self.read(&rows, hierarchy, &mut found);
        // Until a save, a component still holds the handle of a despawned entity.
        for (_, camera) in &mut self.cameras {
            camera.follow = camera.follow.filter(|&followed| world.contains(followed));
        }
        for (entity, old) in posed {
            if let Some(rig) = self.index_of(entity).and_then(|index| self.layout.animator_rig(index))
                && self.layout.rigs()[rig].skeleton_id() == old.skeleton_id()
            {
                self.layout.set_posed(rig, old.posed);
            }
        }
        self.unreported(found)
    }

    fn read(&mut self, rows: &Rows<'_>, hierarchy: Hierarchy, found: &mut Vec<Diagnostic>) {
        self.layout = Layout::read(&self.document, rows, hierarchy, &mut self.skeletons, found);
        self.entities.clear();
        self.cameras.clear();
        self.lights.clear();
        self.positions.clear();
        for (index, row) in rows.all.iter().enumerate() {
            if row.entity != Entity::from_index(index) && self.index_of(row.entity).is_none() {
                self.positions.insert(row.entity, index);
            }
            let rig = self.layout.skin_rig(index).map(|rig| &self.layout.rigs()[rig]);
            let model =
                rows.get(index, found).and_then(|renderer| self.models.get(&self.document, renderer, rig, found));
            self.entities.push((row.entity, model));
            self.cameras.extend(rows.get(index, found).map(|camera| (index, camera)));
            self.lights.extend(rows.get(index, found).map(|light| (index, light)));
            // The layout passes over an Animator's unreadable field in silence.
            rows.get::<Animator>(index, found);
        }
    }

    fn unreported(&mut self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        found.retain(|found| self.reported.insert((found.pointer.clone(), found.message.clone())));
        found
    }

    /// The tree, the rigs and the matrices, by each entity's position in the list.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The position of an entity in the list. Of entities with one id, the first counts.
    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        let in_order = || usize::try_from(entity.id()).ok().filter(|&index| self.entity_at(index) == Some(entity));
        self.positions.get(&entity).copied().or_else(in_order)
    }

    fn entity_at(&self, index: usize) -> Option<Entity> {
        self.entities.get(index).map(|(entity, _)| *entity)
    }

    fn require(&self, entity: Entity) -> Result<usize> {
        self.index_of(entity).ok_or_else(|| {
            Error::new(codes::NOT_FOUND, format!("entity {entity} is not on the stage"))
                .with_remedy("load its scene, or sync its world")
        })
    }

    /// From an entity's space to the world's, with any Joint followed. The first call after a change places them all.
    pub fn world_matrix(&self, entity: Entity) -> Option<Matrix> {
        self.index_of(entity).map(|index| self.layout.world_matrix(index))
    }

    /// Every entity with its [`world_matrix`](Self::world_matrix), in list order.
    pub fn world_matrices(&self) -> impl Iterator<Item = (Entity, Matrix)> {
        self.entities.iter().enumerate().map(|(index, (entity, _))| (*entity, self.layout.world_matrix(index)))
    }

    /// Whether an entity is there, and it and all its ancestors are active.
    pub fn is_active(&self, entity: Entity) -> bool {
        self.index_of(entity).is_some_and(|index| self.layout.is_active(index))
    }

    /// Moves an entity on the stage alone, until the next [`load`](Self::load) or [`sync`](Self::sync).
    pub fn set_transform(&mut self, entity: Entity, transform: &Transform) -> Result<()> {
        self.layout.set_local(self.require(entity)?, transform.matrix());
        Ok(())
    }

    /// The draw list: each active entity's mesh, in list order.
    pub fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        (0..self.entities.len()).filter(|&index| self.layout.is_active(index)).filter_map(|index| self.draw_at(index))
    }

    /// What the entity at this position draws when it is active.
    pub fn draw_at(&self, index: usize) -> Option<Draw<'_>> {
        let (entity, model) = self.entities.get(index)?;
        Some(Draw::new(*entity, model.as_ref()?, &self.layout, index))
    }

    /// The cameras of active entities, in list order.
    pub fn cameras(&self) -> impl Iterator<Item = Placed<'_, Camera>> {
        self.placed(&self.cameras)
    }

    /// The lights of active entities, in list order.
    pub fn lights(&self) -> impl Iterator<Item = Placed<'_, Light>> {
        self.placed(&self.lights)
    }

    fn placed<'a, C>(&'a self, all: &'a [(usize, C)]) -> impl Iterator<Item = Placed<'a, C>> {
        all.iter().filter(|(index, _)| self.layout.is_active(*index)).map(|(index, component)| Placed {
            entity: self.entities[*index].0,
            matrix: self.layout.world_matrix(*index),
            component,
        })
    }
}
