//! One entity of a stored scene, and the number that names it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::json::{Kind, Object, Place};
use crate::reflect::{Found, keep_or, walk};
use crate::{Component, Field, FieldSpec, FieldType, Json, JsonRef, Record, Registry, Result, define_record};

/// Names an entity: in a [`Scene`](crate::Scene) it is the saved id, and in a [`World`](crate::World) a handle that
/// is never used for another entity.
///
/// In a component, hold it as `Option<Entity>`, in a list too: a reference to a despawned entity is saved as null.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Entity(i64);

impl Entity {
    /// The entity with this number.
    pub const fn from_id(id: i64) -> Entity {
        Entity(id)
    }

    /// The entity whose number is its position in a list.
    pub const fn from_index(index: usize) -> Entity {
        Entity(index as i64)
    }

    /// Its number.
    pub const fn id(self) -> i64 {
        self.0
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<Entity> for Json {
    fn from(entity: Entity) -> Json {
        entity.0.into()
    }
}

impl Field for Entity {
    fn field_type() -> FieldType {
        FieldType::EntityRef
    }

    fn read(json: JsonRef<'_>) -> Result<Entity> {
        json.as_i64().map(Entity).ok_or_else(|| FieldType::EntityRef.mismatch(json))
    }

    fn write(&self, previous: Option<JsonRef<'_>>) -> Result<Json> {
        keep_or(self, previous, || Ok((*self).into()))
    }
}

define_record! {
    /// Only describes: `SceneEntity` reads each of these on its own, so that one strange value spoils no other.
    struct EntityFields {
        /// A label, unique in the scene. A save numbers the entities from 0 in list order.
        id: i64 => required(),
        /// The name that people see.
        name: String,
        /// The id of the parent, or null at the root.
        parent: Option<i64>,
        /// Whether it takes part in the game.
        active: bool = true,
        /// Whether it never moves.
        is_static as "static": bool,
        /// Each component's data, by the component's name.
        components: BTreeMap<String, Json>,
    }
}

/// One entity as a scene stores it. A value of an unexpected shape reads as absent, and is kept.
///
/// It states no version, so deserializing one migrates nothing. To store entities across versions, store a
/// [`Scene`](crate::Scene).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SceneEntity(Json);

impl SceneEntity {
    /// An entity at the root, with no components.
    pub fn new(id: Entity, name: &str) -> SceneEntity {
        let components = Object::new().into();
        SceneEntity(Json::object([
            ("id", id.into()),
            ("name", name.into()),
            ("parent", Json::NULL),
            ("components", components),
        ]))
    }

    /// The fields that every entity has.
    pub fn fields() -> &'static [FieldSpec] {
        EntityFields::fields()
    }

    /// The entity's JSON.
    pub fn as_json(&self) -> &Json {
        &self.0
    }

    /// Its id.
    pub fn id(&self) -> Option<Entity> {
        self.0.get("id")?.as_i64().map(Entity)
    }

    /// Its name; empty when it has none.
    pub fn name(&self) -> Cow<'_, str> {
        self.0.get("name").and_then(JsonRef::as_str).unwrap_or_default()
    }

    /// Its parent's id.
    pub fn parent(&self) -> Option<Entity> {
        self.0.get("parent")?.as_i64().map(Entity)
    }

    /// Whether it takes part in the game.
    pub fn is_active(&self) -> bool {
        self.0.get("active").and_then(JsonRef::as_bool).unwrap_or(true)
    }

    /// Whether it never moves.
    pub fn is_static(&self) -> bool {
        self.0.get("static").and_then(JsonRef::as_bool).unwrap_or(false)
    }

    /// Sets its id, and no reference to it.
    pub fn set_id(&mut self, id: Entity) {
        self.set_unless(self.id() == Some(id), "id", id.into());
    }

    /// The same entity under this id and parent, [compacted](Json::compacted). No reference to it changes.
    #[must_use]
    pub fn renumbered(&self, id: Entity, parent: Option<Entity>) -> SceneEntity {
        let changes = [("id", self.id(), Some(id)), ("parent", self.parent(), parent)]
            .map(|(key, old, new)| (old != new).then(|| (self.0.get(key), Json::from(new))));
        let parts: Option<Vec<_>> = changes.iter().flatten().map(|(old, new)| Some(((*old)?, new.view()))).collect();
        let spliced = parts.filter(|parts| !parts.is_empty()).and_then(|parts| self.0.view().spliced(parts));
        SceneEntity(spliced.unwrap_or_else(|| {
            let mut entity = self.clone();
            entity.set_id(id);
            entity.set_parent(parent);
            entity.0.compacted()
        }))
    }

    /// Sets its name.
    pub fn set_name(&mut self, name: &str) {
        self.set_unless(self.name() == name, "name", name.into());
    }

    /// Sets its parent's id.
    pub fn set_parent(&mut self, parent: Option<Entity>) {
        self.set_unless(self.parent() == parent, "parent", parent.into());
    }

    /// Sets whether it takes part in the game.
    pub fn set_active(&mut self, active: bool) {
        self.set_unless(self.is_active() == active, "active", active.into());
    }

    /// Sets whether it never moves.
    pub fn set_static(&mut self, is_static: bool) {
        self.set_unless(self.is_static() == is_static, "static", is_static.into());
    }

    fn set_unless(&mut self, unchanged: bool, key: &str, value: Json) {
        if unchanged {
            return;
        }
        match self.0.as_object_mut().filter(|object| !object.contains_key(key)) {
            Some(object) => object.insert_at(object.position("components").unwrap_or(usize::MAX), key, value),
            None => self.0.set(key, value),
        }
    }

    /// Each component's name and data, known or not.
    pub fn components(&self) -> impl Iterator<Item = (Cow<'_, str>, JsonRef<'_>)> {
        self.0.get("components").into_iter().flat_map(JsonRef::members)
    }

    /// The data of the component with this name.
    pub fn component(&self, name: &str) -> Option<JsonRef<'_>> {
        self.0.get("components")?.get(name)
    }

    /// Sets the data of the component with this name.
    pub fn set_component(&mut self, name: &str, data: Json) {
        if self.component(name).is_some_and(|old| old.is_identical(data.view())) {
            return;
        }
        match self.0.get_mut("components") {
            Some(components) => components.set(name, data),
            None => self.0.set("components", Json::object([(name, data)])),
        }
    }

    /// Takes the component with this name away.
    pub fn remove_component(&mut self, name: &str) -> Option<Json> {
        self.component(name)?;
        self.0.get_mut("components")?.remove(name)
    }

    /// A component, if it has it. A field of the wrong type is an error.
    pub fn get<C: Component>(&self) -> Result<Option<C>> {
        self.component(C::NAME).map(C::read).transpose().map_err(|error| error.at(place_of::<C>()))
    }

    /// Adds a component, in place of any of its kind.
    pub fn insert<C: Component>(&mut self, component: &C) -> Result<()> {
        self.set_component(C::NAME, component.to_json().map_err(|error| error.at(place_of::<C>()))?);
        Ok(())
    }

    /// Walks everything in the entity, which stands at `place`. Its own id and parent are not references.
    pub fn walk(&self, registry: &Registry, place: &Place<'_>, visit: &mut dyn FnMut(Found<'_>, &Place<'_>)) {
        for (key, value) in self.0.members() {
            let place = place.key(&key);
            if key == "components" && value.kind() == Kind::Object {
                value.members().for_each(|(name, data)| registry.walk_component(&name, data, &place.key(&name), visit));
            } else if let Some(spec) = Self::fields().iter().find(|spec| spec.name == key) {
                walk(&spec.field_type, value, &place, visit);
            } else {
                visit(Found::Unknown { key: &key, value, known: Self::fields() }, &place);
            }
        }
    }

    /// Points each entity reference in its components at what `target` gives, which is told the reference's place.
    pub fn remap_references(
        &mut self,
        registry: &Registry,
        mut target: impl FnMut(Entity, &Place<'_>) -> Option<Entity>,
    ) {
        let mut changes = Vec::new();
        self.walk(registry, &Place::ROOT, &mut |found, place| {
            if let Found::Entity(old) = found {
                let new = target(old, place);
                changes.extend((new != Some(old)).then(|| (place.to_string(), new)));
            }
        });
        for (pointer, new) in changes {
            if let Some(reference) = self.0.pointer_mut(&pointer) {
                *reference = new.into();
            }
        }
    }
}

fn place_of<C: Component>() -> String {
    Place::of("/components").key(C::NAME).to_string()
}

impl From<Json> for SceneEntity {
    fn from(json: Json) -> SceneEntity {
        SceneEntity(json)
    }
}

impl From<SceneEntity> for Json {
    fn from(entity: SceneEntity) -> Json {
        entity.0
    }
}
