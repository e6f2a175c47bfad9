//! One entity of a stored scene.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::json::{Kind, Object, Place};
use crate::reflect::{Found, walk};
use crate::{Component, Entity, FieldSpec, FieldType, Json, JsonRef, Record, Registry, Result, define_record};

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

    /// The stored object, for keys that have no method here.
    pub fn as_json(&self) -> &Json {
        &self.0
    }

    /// The number by which children and components refer to it; `None` unless that is stored as an integer.
    pub fn id(&self) -> Option<Entity> {
        self.0.get("id")?.as_i64().map(Entity::from_id)
    }

    /// The label that people see, which need not be unique; empty when it has none.
    pub fn name(&self) -> Cow<'_, str> {
        self.0.get("name").and_then(JsonRef::as_str).unwrap_or_default()
    }

    /// The id that it names as its parent, which the scene may lack; see [`Hierarchy`](crate::Hierarchy).
    pub fn parent(&self) -> Option<Entity> {
        self.0.get("parent")?.as_i64().map(Entity::from_id)
    }

    /// Whether it takes part in the game.
    pub fn is_active(&self) -> bool {
        self.0.get("active").and_then(JsonRef::as_bool).unwrap_or(true)
    }

    /// Whether it never moves.
    pub fn is_static(&self) -> bool {
        self.0.get("static").and_then(JsonRef::as_bool).unwrap_or(false)
    }

    /// Refuses what renumbering would have to write over: an entity that is no object, or an id or parent that is no
    /// integer.
    pub fn check_numbering(&self) -> Result<()> {
        let json = self.0.view();
        if json.kind() != Kind::Object {
            return Err(FieldType::Record([].into()).mismatch(json));
        }
        for key in ["id", "parent"] {
            if let Some(value) = json.get(key)
                && !value.is_null()
                && value.as_i64().is_none()
            {
                return Err(FieldType::EntityRef.mismatch(value).at(Place::ROOT.key(key)));
            }
        }
        Ok(())
    }

    /// Changes only the id: references to the old one are not followed.
    pub fn set_id(&mut self, id: Entity) {
        if self.id() != Some(id) {
            self.set_field("id", id.into());
        }
    }

    /// The same entity under this id and parent, [compacted](Json::compacted). No reference to it changes.
    #[must_use]
    pub fn renumbered(&self, id: Entity, parent: Option<Entity>) -> SceneEntity {
        let mut entity = self.clone();
        entity.set_id(id);
        entity.set_parent(parent);
        SceneEntity(entity.0.compacted())
    }

    /// Renames it. As with every setter here, a value that it has already changes no byte.
    pub fn set_name(&mut self, name: &str) {
        if self.name() != name {
            self.set_field("name", name.into());
        }
    }

    /// Hangs it from another entity, or from the root. Nothing checks that the parent exists.
    pub fn set_parent(&mut self, parent: Option<Entity>) {
        if self.parent() != parent {
            self.set_field("parent", parent.into());
        }
    }

    /// Sets whether it takes part in the game.
    pub fn set_active(&mut self, active: bool) {
        if self.is_active() != active {
            self.set_field("active", active.into());
        }
    }

    /// Sets whether it never moves.
    pub fn set_static(&mut self, is_static: bool) {
        if self.is_static() != is_static {
            self.set_field("static", is_static.into());
        }
    }

    /// A new key goes before `components`, so that the long part stays last. An entity that is text stays text.
    fn set_field(&mut self, key: &str, value: Json) {
        let json = self.0.view();
        let spliced = match json.get(key) {
            Some(old) => json.spliced([(old, value.view())]),
            None => json.with_member(json, key, value.view(), Some("components")),
        };
        if let Some(spliced) = spliced {
            self.0 = spliced;
        } else if let Some(object) = self.0.as_object_mut()
            && !object.contains_key(key)
            && let Some(position) = object.position("components")
        {
            object.insert_at(position, key, value);
        } else {
            self.0.set(key, value);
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
        // Opening the entity would settle its duplicate keys, so it is opened only for a change.
        let removed = self.component(name)?.to_json();
        self.0.get_mut("components")?.remove(name);
        Some(removed)
    }

    /// A component, if it has it. A field of the wrong type is an error.
    pub fn get<C: Component>(&self) -> Result<Option<C>> {
        let Some(data) = self.component(C::NAME) else { return Ok(None) };
        C::read(data).map(Some).map_err(|error| error.at(place_of::<C>()))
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
                for (name, data) in value.members() {
                    registry.walk_component(&name, data, &place.key(&name), visit);
                }
            } else if let Some(spec) = Self::fields().iter().find(|spec| spec.name == key) {
                walk(&spec.field_type, value, &place, visit);
            } else {
                visit(Found::Unknown { key: &key, value, known: Self::fields() }, &place);
            }
        }
    }

    /// Calls `visit` with each entity reference in its components, and that reference's place in the entity.
    pub fn visit_references(&self, registry: &Registry, mut visit: impl FnMut(Entity, &Place<'_>)) {
        let components = Place::ROOT.key("components");
        for (name, data) in self.components() {
            if registry.fields(&name).is_some_and(|fields| fields.iter().any(|spec| spec.field_type.holds_entities())) {
                registry.walk_component(&name, data, &components.key(&name), &mut |found, place| {
                    if let Found::Entity(target) = found {
                        visit(target, place);
                    }
                });
            }
        }
    }

    /// Points each entity reference in its components at what `target` gives, which is told the reference's place.
    /// For `None` it holds [no entity](Self::no_entity).
    pub fn remap_references(
        &mut self,
        registry: &Registry,
        mut target: impl FnMut(Entity, &Place<'_>) -> Option<Entity>,
    ) {
        let mut changes = Vec::new();
        self.visit_references(registry, |old, place| {
            let new = target(old, place);
            if new != Some(old) {
                changes.push((place.to_string(), new));
            }
        });
        for (pointer, new) in changes {
            // Asked only now, when the first change has opened a long list and finding an item scans nothing.
            let new = new.map_or_else(|| self.no_entity(registry, &pointer), Json::from);
            if let Some(reference) = self.0.pointer_mut(&pointer) {
                *reference = new;
            }
        }
    }

    /// What the reference at `pointer` holds when it names no entity: null, unless its description gives a number.
    pub fn no_entity(&self, registry: &Registry, pointer: &str) -> Json {
        let segments: Vec<_> = Place::segments(pointer).collect();
        if let [_, name, inside @ ..] = &segments[..]
            && let Some((fields, data)) = registry.fields(name).zip(self.component(name))
            && let Some(&FieldType::EntityRefOr(none)) = registry.type_at(fields, data, inside)
        {
            return none.into();
        }
        Json::NULL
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
