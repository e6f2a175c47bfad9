//! Entity references that are absent, and name an entity all the same by their field's default.

use super::entity::SceneEntity;
use crate::json::{Kind, Place};
use crate::reflect::{Found, walk};
use crate::{Entity, FieldSpec, FieldType, Json, JsonRef, Registry};

/// `entity` with each absent field written out whose default names an id that `is_wanted`; `None` if it has none.
pub fn with_default_references(
    entity: &SceneEntity,
    registry: &Registry,
    is_wanted: &dyn Fn(Entity) -> bool,
) -> Option<SceneEntity> {
    let writer = Writer { registry, is_wanted };
    let mut changed = None;
    for (name, data) in entity.components() {
        if let Some(data) = registry.fields(&name).and_then(|fields| writer.record(fields, data)) {
            changed.get_or_insert_with(|| entity.as_json().clone()).get_mut("components")?.set(&name, data);
        }
    }
    changed.map(SceneEntity::from)
}

/// Its methods give `None` for a value in which nothing is to be written out.
struct Writer<'a> {
    registry: &'a Registry,
    is_wanted: &'a dyn Fn(Entity) -> bool,
}

impl Writer<'_> {
    fn value(&self, field_type: &FieldType, value: JsonRef<'_>) -> Option<Json> {
        let mut changed = None;
        match field_type.without_null() {
            FieldType::Record(fields) => return self.record(fields, value),
            FieldType::List(item_type) | FieldType::Tuple(item_type, _) => {
                for (index, item) in value.items().enumerate() {
                    if let Some(item) = self.value(item_type, item) {
                        *changed.get_or_insert_with(|| value.to_json()).as_array_mut()?.get_mut(index)? = item;
                    }
                }
            }
            FieldType::Map(item_type) => {
                for (key, item) in value.members() {
                    if let Some(item) = self.value(item_type, item) {
                        changed.get_or_insert_with(|| value.to_json()).set(&key, item);
                    }
                }
            }
            _ => {}
        }
        changed
    }

    fn record(&self, fields: &[FieldSpec], record: JsonRef<'_>) -> Option<Json> {
        if record.kind() != Kind::Object {
            return None;
        }
        let mut changed = None;
        for spec in fields {
            let field_type = self.registry.type_of(spec, fields, record);
            if !field_type.holds_entities() {
                continue;
            }
            let member = match record.get(&spec.name) {
                Some(member) => self.value(field_type, member),
                None => self.absent(field_type, &spec.default),
            };
            if let Some(member) = member {
                changed.get_or_insert_with(|| record.to_json()).set(&spec.name, member);
            }
        }
        changed
    }

    fn absent(&self, field_type: &FieldType, default: &Json) -> Option<Json> {
        let mut is_wanted = false;
        walk(field_type, default.view(), &Place::ROOT, &mut |found, _| {
            is_wanted |= matches!(found, Found::Entity(id) if (self.is_wanted)(id));
        });
        self.value(field_type, default.view()).or_else(|| is_wanted.then(|| default.clone()))
    }
}
