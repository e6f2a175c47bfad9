//! The components of a world's entities.

use super::World;
use crate::{Component, Entity, Error, Json, JsonRef, Result, codes};

impl World {
    /// An entity's component, if it has it. A field of the wrong type is an error.
    pub fn get<C: Component>(&self, entity: Entity) -> Result<Option<C>> {
        self.slot(entity)?.data.get().map_err(|error| located(error, entity))
    }

    /// Gives an entity a component, in place of any of its kind.
    pub fn insert<C: Component>(&mut self, entity: Entity, component: &C) -> Result<()> {
        self.require_registered::<C>()?;
        self.slot_mut(entity)?.data.insert(component).map_err(|error| located(error, entity))
    }

    /// Changes a component. Only the values that `change` alters are written anew.
    pub fn update<C: Component, R>(&mut self, entity: Entity, change: impl FnOnce(&mut C) -> R) -> Result<R> {
        let mut component = self.get::<C>(entity)?.ok_or_else(|| {
            Error::new(codes::NOT_FOUND, format!("entity {entity} has no {}; insert one first", C::NAME))
        })?;
        let result = change(&mut component);
        self.insert(entity, &component)?;
        Ok(result)
    }

    /// Takes a component away, and says whether it was there.
    pub fn remove<C: Component>(&mut self, entity: Entity) -> Result<bool> {
        Ok(self.remove_component(entity, C::NAME)?.is_some())
    }

    /// Each entity that has the component, with its value.
    pub fn query<C: Component>(&self) -> impl Iterator<Item = Result<(Entity, C)>> {
        self.entities().filter_map(|entity| Some(self.get(entity).transpose()?.map(|component| (entity, component))))
    }

    /// The data of an entity's component by name, for one that has no Rust type.
    pub fn component(&self, entity: Entity, name: &str) -> Result<Option<JsonRef<'_>>> {
        Ok(self.slot(entity)?.data.component(name))
    }

    /// Sets the data of a component by name. Its entity references are handles.
    pub fn set_component(&mut self, entity: Entity, name: &str, data: Json) -> Result<()> {
        self.slot_mut(entity).map(|slot| slot.data.set_component(name, data))
    }

    /// Takes a component away by name.
    pub fn remove_component(&mut self, entity: Entity, name: &str) -> Result<Option<Json>> {
        Ok(self.slot_mut(entity)?.data.remove_component(name))
    }

    /// Learns `C`, so that a save renumbers its references. That is wrong only if saved ids are already stored under
    /// its name and differ from the handles.
    fn require_registered<C: Component>(&mut self) -> Result<()> {
        if self.registry.fields(C::NAME).is_some() {
            return Ok(());
        }
        let keeps_its_id = |entity: Entity| self.loaded_ids.get(entity.id() as usize) == Some(&Some(entity));
        let ids_are_handles = (0..self.loaded_ids.len()).map(Entity::from_index).all(keeps_its_id);
        let holds_saved_ids = self
            .live_slots()
            .any(|(entity, slot)| slot.data.component(C::NAME).is_some() && !(ids_are_handles && keeps_its_id(entity)));
        if holds_saved_ids && C::fields().iter().any(|spec| spec.field_type.holds_entities()) {
            let message = format!(
                "{} was not registered when its entities were loaded, so its entity references are not handles; \
                 register it in the Context given to World::load_with",
                C::NAME
            );
            return Err(Error::new(codes::UNKNOWN_COMPONENT, message));
        }
        self.registry.register::<C>();
        Ok(())
    }
}

fn located(error: Error, entity: Entity) -> Error {
    error.at(format_args!("/entities/{entity}"))
}
