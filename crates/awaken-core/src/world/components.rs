//! The components of a world's entities.

use std::borrow::Cow;

use super::World;
use crate::{Component, Entity, Error, Json, JsonRef, Result, codes};

impl World {
    /// An entity's component, if it has it. A field of the wrong type is an error.
    ///
    /// A reference to a despawned entity reads as it will after a save, as [no entity](Entity#when-an-entity-is-removed).
    pub fn get<C: Component>(&self, entity: Entity) -> Result<Option<C>> {
        self.check_holds_handles::<C>(entity)?;
        let mut data = Cow::Borrowed(&self.slot(entity)?.data);
        if self.despawned > 0 && holds_entities::<C>() && data.component(C::NAME).is_some() {
            let mut registry = self.registry.clone();
            if registry.fields(C::NAME).is_none() {
                registry.register::<C>();
            }
            data.to_mut().remap_references(&registry, |target, _| self.contains(target).then_some(target));
        }
        data.get().map_err(|error| located(error, entity))
    }

    /// Gives an entity a component, in place of any of its kind.
    pub fn insert<C: Component>(&mut self, entity: Entity, component: &C) -> Result<()> {
        self.require_registered::<C>()?;
        self.slot_mut(entity)?.data.insert(component).map_err(|error| located(error, entity))
    }

    /// Changes a component. Only the values that `change` alters are written anew.
    pub fn update<C: Component, R>(&mut self, entity: Entity, change: impl FnOnce(&mut C) -> R) -> Result<R> {
        let Some(mut component) = self.get::<C>(entity)? else {
            let message = format!("entity {entity} has no {}", C::NAME);
            return Err(Error::new(codes::NOT_FOUND, message).with_remedy("insert one first"));
        };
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
        self.entities().filter_map(|entity| match self.get(entity) {
            Ok(Some(component)) => Some(Ok((entity, component))),
            Ok(None) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// The data of an entity's component by name, for one that has no Rust type. Until a save it still holds the
    /// handles of despawned entities.
    pub fn component(&self, entity: Entity, name: &str) -> Result<Option<JsonRef<'_>>> {
        Ok(self.slot(entity)?.data.component(name))
    }

    /// The name and data of each of an entity's components, as [`component`](Self::component) gives them; none for an
    /// entity that is gone.
    pub fn components(&self, entity: Entity) -> impl Iterator<Item = (Cow<'_, str>, JsonRef<'_>)> {
        self.slot(entity).into_iter().flat_map(|slot| slot.data.components())
    }

    /// Sets the data of a component by name. If the component is registered, its entity references are handles; if not,
    /// a save leaves its numbers as they are.
    pub fn set_component(&mut self, entity: Entity, name: &str, data: Json) -> Result<()> {
        self.slot_mut(entity)?.data.set_component(name, data);
        Ok(())
    }

    /// Takes a component away by name.
    pub fn remove_component(&mut self, entity: Entity, name: &str) -> Result<Option<Json>> {
        Ok(self.slot_mut(entity)?.data.remove_component(name))
    }

    /// Learns `C`, so that a save renumbers its references.
    fn require_registered<C: Component>(&mut self) -> Result<()> {
        if self.registry.fields(C::NAME).is_none() {
            for entity in self.entities() {
                self.check_holds_handles::<C>(entity)?;
            }
            self.registry.register::<C>();
        }
        Ok(())
    }

    /// A component that was not registered when it was loaded still holds saved ids, which may differ from the handles.
    fn check_holds_handles<C: Component>(&self, entity: Entity) -> Result<()> {
        let may_hold_saved_ids = (self.was_renumbered || !self.has_its_loaded_id(entity))
            && self.registry.fields(C::NAME).is_none()
            && holds_entities::<C>();
        if may_hold_saved_ids && self.slot(entity)?.data.component(C::NAME).is_some() {
            let message = format!(
                "{} was not registered when its entities were loaded, so its entity references are not handles",
                C::NAME
            );
            let remedy = "register it in the Context given to World::load_with";
            return Err(Error::new(codes::UNKNOWN_COMPONENT, message).with_remedy(remedy));
        }
        Ok(())
    }
}

fn holds_entities<C: Component>() -> bool {
    C::fields().iter().any(|spec| spec.field_type.holds_entities())
}

fn located(error: Error, entity: Entity) -> Error {
    error.at(format_args!("/entities/{entity}"))
}
