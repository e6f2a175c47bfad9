//! Loading, instantiating and saving: the three places where entity ids change.

use std::collections::HashSet;

use super::children::Children;
use super::{Slot, World};
use crate::internal::{PossibleId, one_per_field, possible_ids};
use crate::scene::dangling;
use crate::{Context, Diagnostic, Entity, Hierarchy, Outcome, Registry, Result, Scene, SceneEntity, Severity};
use crate::{Error, codes, migrate_scene};

impl World {
    /// Loads a scene of any version with the built-in components. The world keeps its [`warnings`](Self::warnings).
    pub fn load(scene: &Scene) -> Result<World> {
        Ok(World::load_with(scene, &Context::default())?.value)
    }

    /// Loads a scene of any version.
    ///
    /// An entity with a duplicate id, with a missing parent or in a cycle goes to the root, and a reference to no
    /// entity becomes null, each with a warning. An id or parent that is not an integer is an error.
    pub fn load_with(scene: &Scene, context: &Context) -> Result<Outcome<World>> {
        let _phase = context.phase("Building scene", 0);
        let mut warnings = Vec::new();
        let scene = migrate_scene(scene).report_to(&mut warnings);
        let mut world = World { registry: context.registry.clone(), frame: scene.with_entities([]), ..World::new() };
        world.append(&scene, None, &mut warnings)?;
        world.loaded_ids = world.live_slots().map(|(_, slot)| slot.data.id()).collect();
        world.was_renumbered = !(0..world.len()).all(|index| world.has_its_loaded_id(Entity::from_index(index)));
        world.warnings.clone_from(&warnings);
        Ok(Outcome::new(world, warnings))
    }

    /// Adds a copy of a prefab under `parent`, and returns the copy's first root. The world keeps the
    /// [`warnings`](Self::warnings).
    pub fn instantiate(&mut self, prefab: &Scene, parent: Option<Entity>) -> Result<Entity> {
        let Outcome { value: roots, diagnostics } = self.instantiate_all(prefab, parent)?;
        self.warnings.extend(diagnostics);
        let first_root = roots.first().copied();
        first_root
            .ok_or_else(|| Error::new(codes::NOT_FOUND, "the prefab has no entities").with_remedy("add one to it"))
    }

    /// Adds a copy of a prefab under `parent`, and returns all the copy's roots, with the warnings.
    ///
    /// References between the prefab's entities point at their copies. A prefab that cannot be brought to the world's
    /// version is an error, since a scene is whole at one version.
    pub fn instantiate_all(&mut self, prefab: &Scene, parent: Option<Entity>) -> Result<Outcome<Vec<Entity>>> {
        if let Some(parent) = parent {
            self.check_contains(parent)?;
        }
        let mut warnings = Vec::new();
        let prefab = migrate_scene(prefab).report_to(&mut warnings);
        if prefab.version() != self.frame.version() {
            let message = format!(
                "the prefab stays at version {}, and the scene is {}",
                version_text(&prefab),
                version_text(&self.frame)
            );
            return Err(Error::new(codes::MIGRATION_STOPPED, message).with_remedy("save both in the editor"));
        }
        let first = self.slots.len();
        let roots = self.append(&prefab, parent, &mut warnings)?;

        let copies: Vec<&SceneEntity> = self.slots[first..].iter().flatten().map(|slot| &slot.data).collect();
        let mut moved = HashSet::new();
        for (index, copy) in copies.iter().enumerate() {
            if let Some(id) = copy.id()
                && id != Entity::from_index(first + index)
            {
                moved.insert(id);
            }
        }
        warnings.extend(warn_of_moved_ids(copies, &moved, &self.registry));
        Ok(Outcome::new(roots, warnings))
    }

    /// The scene, with its entities numbered from 0 in order. [`warnings`](Self::warnings) says what that may break.
    pub fn save(&self) -> Scene {
        let saved_ids = self.saved_ids();
        let saved_id = |handle: Entity| *saved_ids.get(usize::try_from(handle.id()).ok()?)?;
        self.frame.with_entities(self.live_slots().enumerate().map(|(position, (_, slot))| {
            let mut entity = slot.data.clone();
            entity.remap_references(&self.registry, |target, _| saved_id(target));
            entity.renumbered(Entity::from_index(position), slot.parent.and_then(saved_id))
        }))
    }

    /// What [`load`](Self::load) and [`instantiate`](Self::instantiate) noticed, and then what holds for a
    /// [`save`](Self::save) of the world as it is: each unknown field with an integer that could be the old id of a
    /// renumbered entity.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut moved = HashSet::new();
        for (index, saved_id) in self.saved_ids().into_iter().enumerate() {
            // An entity that was added since the load has been known only by its handle.
            let old_id = self.loaded_ids.get(index).copied().unwrap_or(Some(Entity::from_index(index)));
            if let Some(old_id) = old_id
                && saved_id != Some(old_id)
            {
                moved.insert(old_id);
            }
        }
        let mut warnings = self.warnings.clone();
        warnings.extend(warn_of_moved_ids(self.live_slots().map(|(_, slot)| &slot.data), &moved, &self.registry));
        warnings
    }

    pub(super) fn has_its_loaded_id(&self, entity: Entity) -> bool {
        self.loaded_ids.get(entity.id() as usize) == Some(&Some(entity))
    }

    /// The id that each slot will be saved with.
    fn saved_ids(&self) -> Vec<Option<Entity>> {
        let mut saved_ids = vec![None; self.slots.len()];
        for (position, handle) in self.entities().enumerate() {
            saved_ids[handle.id() as usize] = Some(Entity::from_index(position));
        }
        saved_ids
    }

    /// Gives each entity of `scene` the next slot, and returns the roots.
    fn append(&mut self, scene: &Scene, parent: Option<Entity>, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Entity>> {
        let entities = loadable_entities(scene)?;
        let mut problems = Vec::new();
        let hierarchy = Hierarchy::of(&entities).report_to(&mut problems);
        let first = self.slots.len();
        let handle = |index: usize| Entity::from_index(first + index);
        for (index, mut data) in entities.into_iter().enumerate() {
            data.remap_references(&self.registry, |target, place| {
                let found = hierarchy.index_of(target).map(handle);
                if found.is_none() {
                    problems.push(dangling(target).at(place).at(format_args!("/entities/{index}")));
                }
                found
            });
            let children = Children::from_sorted(hierarchy.children(index).iter().copied().map(handle).collect());
            self.slots.push(Some(Slot { data, parent: hierarchy.parent(index).map(handle).or(parent), children }));
        }
        warnings.extend(problems.into_iter().map(|problem| problem.with_severity(Severity::Warning)));
        let roots: Vec<Entity> = hierarchy.roots().iter().copied().map(handle).collect();
        for &root in &roots {
            self.attach(root, parent)?;
        }
        Ok(roots)
    }
}

fn version_text(scene: &Scene) -> String {
    scene.version().map_or("unknown".into(), |version| version.to_string())
}

/// The scene's entities, with each that has a duplicate id moved to the root.
fn loadable_entities(scene: &Scene) -> Result<Vec<SceneEntity>> {
    let mut entities: Vec<SceneEntity> = scene.entities().collect();
    let mut ids = HashSet::new();
    for (index, entity) in entities.iter_mut().enumerate() {
        entity.check_numbering().map_err(|error| error.at(format_args!("/entities/{index}")))?;
        let Some(id) = entity.id() else { continue };
        if !ids.insert(id) {
            entity.set_parent(None);
        }
    }
    Ok(entities)
}

/// One warning for each field of unknown meaning in which some entity holds one of the `moved` ids.
fn warn_of_moved_ids<'a>(
    entities: impl IntoIterator<Item = &'a SceneEntity>,
    moved: &HashSet<Entity>,
    registry: &Registry,
) -> Vec<Diagnostic> {
    if moved.is_empty() {
        return Vec::new();
    }
    let entities: Vec<SceneEntity> = entities.into_iter().cloned().collect();
    let largest_id = entities.iter().filter_map(SceneEntity::id).chain(moved.iter().copied()).max();
    let possible = possible_ids(&entities, largest_id.unwrap_or_default().id(), registry);
    let mut warnings = Vec::new();
    for PossibleId { holder, pointer, id, .. } in one_per_field(possible.iter().filter(|it| moved.contains(&it.id))) {
        let message = format!("{id} is kept as it is, but the entity that had id {id} was renumbered or removed");
        let warning = Diagnostic::warning(codes::POSSIBLE_ENTITY_ID, message)
            .with_remedy("if this field names entities, register its component or use a script's refs");
        warnings.push(warning.at(format_args!("/entities/{holder}{pointer}")));
    }
    warnings
}
