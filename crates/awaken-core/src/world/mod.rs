//! A scene that is being edited.
//!
//! Invariant: an entity's handle is the index of its slot, slots are never reused, and every entity reference in a
//! component holds a handle. `renumber` turns saved ids into handles and back.

mod children;
mod components;
mod renumber;
mod transforms;

use std::borrow::Cow;

use self::children::Children;
use crate::{Diagnostic, Entity, Error, Registry, Result, Scene, SceneEntity, codes};

/// Live entities with stable handles.
///
/// What it does not know (components, fields, keys) it keeps, and what nobody changed it saves as it was.
#[derive(Clone, Debug, Default)]
pub struct World {
    registry: Registry,
    /// The loaded scene without its entities: its version and unknown keys.
    frame: Scene,
    slots: Vec<Option<Slot>>,
    /// The id in the loaded scene of each of the first slots.
    loaded_ids: Vec<Option<Entity>>,
    /// Whether some loaded entity's handle is not its id.
    was_renumbered: bool,
    despawned: usize,
    /// What was noticed in loading and instantiating.
    warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
struct Slot {
    /// Its `id` and `parent` are stale until a save.
    data: SceneEntity,
    parent: Option<Entity>,
    children: Children,
}

impl World {
    /// An empty world that knows the built-in components.
    pub fn new() -> World {
        World::default()
    }

    /// How many entities it has.
    pub fn len(&self) -> usize {
        self.slots.len() - self.despawned
    }

    /// Whether it has no entities.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity is still there.
    pub fn contains(&self, entity: Entity) -> bool {
        self.slot(entity).is_ok()
    }

    /// Every entity, in the order in which it will be saved.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.live_slots().map(|(entity, _)| entity)
    }

    /// The entities with no parent.
    pub fn roots(&self) -> impl Iterator<Item = Entity> {
        self.live_slots().filter(|(_, slot)| slot.parent.is_none()).map(|(entity, _)| entity)
    }

    /// The first entity with this name.
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.live_slots().find(|(_, slot)| slot.data.name() == name).map(|(entity, _)| entity)
    }

    /// Adds an entity with no components, last in the list.
    pub fn spawn(&mut self, name: &str, parent: Option<Entity>) -> Result<Entity> {
        let entity = Entity::from_index(self.slots.len());
        self.attach(entity, parent)?;
        self.slots.push(Some(Slot { data: SceneEntity::new(entity, name), parent, children: Children::default() }));
        Ok(entity)
    }

    /// Removes an entity and everything under it. References to them read, and are saved, as
    /// [no entity](Entity#when-an-entity-is-removed).
    pub fn despawn(&mut self, entity: Entity) -> Result<()> {
        self.detach(entity)?;
        let mut pending = vec![entity];
        while let Some(next) = pending.pop() {
            if let Some(slot) = self.slots[next.id() as usize].take() {
                pending.extend(slot.children.as_slice());
                self.despawned += 1;
            }
        }
        Ok(())
    }

    /// Hangs an entity from another, or from the root. Its local Transform stays as it is.
    pub fn reparent(&mut self, entity: Entity, parent: Option<Entity>) -> Result<()> {
        if let Some(parent) = parent {
            self.check_contains(parent)?;
            let has_children = !self.children(entity).is_empty();
            if parent == entity || (has_children && self.ancestors(parent).any(|ancestor| ancestor == entity)) {
                let message = format!("entity {entity} would be its own ancestor");
                return Err(Error::new(codes::PARENT_CYCLE, message).with_remedy("pick a parent outside its subtree"));
            }
        }
        self.detach(entity)?;
        self.attach(entity, parent)?;
        self.slot_mut(entity)?.parent = parent;
        Ok(())
    }

    /// Its parent; `None` at the root, and for an entity that is gone.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.slot(entity).ok()?.parent
    }

    /// Its children, in the order in which they will be saved.
    pub fn children(&self, entity: Entity) -> &[Entity] {
        self.slot(entity).map_or(&[], |slot| slot.children.as_slice())
    }

    /// Its parent, that one's parent, and so on.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.parent(entity), |&ancestor| self.parent(ancestor))
    }

    /// The label that people see and [`find`](Self::find) looks for. It need not be unique.
    pub fn name(&self, entity: Entity) -> Result<Cow<'_, str>> {
        Ok(self.slot(entity)?.data.name())
    }

    /// Renames it. References are by handle, so none breaks.
    pub fn set_name(&mut self, entity: Entity, name: &str) -> Result<()> {
        self.slot_mut(entity)?.data.set_name(name);
        Ok(())
    }

    /// Whether it takes part in the game, whatever its ancestors do.
    pub fn is_active(&self, entity: Entity) -> Result<bool> {
        Ok(self.slot(entity)?.data.is_active())
    }

    /// Sets whether it takes part in the game.
    pub fn set_active(&mut self, entity: Entity, active: bool) -> Result<()> {
        self.slot_mut(entity)?.data.set_active(active);
        Ok(())
    }

    /// Whether it never moves.
    pub fn is_static(&self, entity: Entity) -> Result<bool> {
        Ok(self.slot(entity)?.data.is_static())
    }

    /// Sets whether it never moves.
    pub fn set_static(&mut self, entity: Entity, is_static: bool) -> Result<()> {
        self.slot_mut(entity)?.data.set_static(is_static);
        Ok(())
    }

    fn live_slots(&self) -> impl Iterator<Item = (Entity, &Slot)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((Entity::from_index(index), slot.as_ref()?)))
    }

    fn check_contains(&self, entity: Entity) -> Result<()> {
        if self.contains(entity) { Ok(()) } else { Err(not_in_world(entity)) }
    }

    fn slot(&self, entity: Entity) -> Result<&Slot> {
        let slot = usize::try_from(entity.id()).ok().and_then(|index| self.slots.get(index)?.as_ref());
        slot.ok_or_else(|| not_in_world(entity))
    }

    fn slot_mut(&mut self, entity: Entity) -> Result<&mut Slot> {
        let slot = usize::try_from(entity.id()).ok().and_then(|index| self.slots.get_mut(index)?.as_mut());
        slot.ok_or_else(|| not_in_world(entity))
    }

    fn attach(&mut self, entity: Entity, parent: Option<Entity>) -> Result<()> {
        if let Some(parent) = parent {
            self.slot_mut(parent)?.children.insert(entity);
        }
        Ok(())
    }

    fn detach(&mut self, entity: Entity) -> Result<()> {
        if let Some(parent) = self.slot(entity)?.parent {
            self.slot_mut(parent)?.children.remove(entity);
        }
        Ok(())
    }
}

fn not_in_world(entity: Entity) -> Error {
    Error::new(codes::NOT_FOUND, format!("entity {entity} is not in this world"))
        .with_remedy("it was despawned, or is another's")
}
