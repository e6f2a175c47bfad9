//! What is read from each entity once: fingerprints of its parts, and the numbers in it that may name other entities.

use crate::core::components::Transform;
use crate::core::internal::{field_of, visit_unknown_numbers};
use crate::core::json::{Kind, Place};
use crate::core::reflect::Found;
use crate::core::{Component, FieldSpec, Json, JsonRef, Registry, SceneEntity};
use crate::value::{add_member, fingerprint, hash};

/// The fingerprints leave the links out, since renumbering changes those.
#[derive(Default)]
pub(super) struct Summary {
    pub(super) name: u64,
    pub(super) transform: u64,
    /// Everything but the id, parent, name and Transform.
    pub(super) rest: u64,
    /// Which components it has.
    pub(super) kind: u64,
    /// Whether it holds only what a new entity or component holds.
    pub(super) is_default: bool,
    /// Sorted by pointer.
    pub(super) links: Vec<Link>,
    /// The fields of unknown meaning in which it has a fraction, so that they hold no ids.
    pub(super) fractional_fields: Vec<u64>,
}

/// An entity reference, or an integer of unknown meaning that could be one.
pub(super) struct Link {
    /// Where it is in the entity.
    pub(super) pointer: String,
    /// The same for this field in every entity.
    pub(super) field: u64,
    pub(super) value: i64,
    /// Whether a registered component says that it is a reference.
    pub(super) is_declared: bool,
}

impl Summary {
    pub(super) fn of(entity: &SceneEntity, registry: &Registry) -> Summary {
        let mut summary = Summary { is_default: true, ..Summary::default() };
        summary.find_links(entity, registry);
        let mut masked = entity.as_json().clone();
        for link in &summary.links {
            replace_at(&mut masked, &link.pointer, 0.into());
        }
        for (key, value) in masked.members() {
            match &*key {
                "id" | "parent" => {}
                "name" => summary.name = fingerprint(value),
                "components" if value.kind() == Kind::Object => summary.add_components(value, registry),
                _ => {
                    summary.rest = add_member(summary.rest, &key, value);
                    summary.is_default &= matches!(&*key, "active" | "static");
                }
            }
        }
        summary
    }

    fn add_components(&mut self, components: JsonRef<'_>, registry: &Registry) {
        let mut others = 0;
        for (name, data) in components.members() {
            self.kind = self.kind.wrapping_add(hash(&name));
            if name == Transform::NAME {
                self.transform = fingerprint(data);
            } else {
                others = add_member(others, &name, data);
            }
            self.is_default = self.is_default && holds_defaults(data, registry.fields(&name).unwrap_or_default());
        }
        self.rest = self.rest.wrapping_add(hash(others));
    }

    fn find_links(&mut self, entity: &SceneEntity, registry: &Registry) {
        entity.walk(registry, &Place::ROOT, &mut |found, place| {
            if let Found::Entity(target) = found {
                self.links.push(Link::new(entity, place, target.id(), true));
            }
            visit_unknown_numbers(found, place, |number, place| match number.as_i64() {
                Some(integer) => self.links.push(Link::new(entity, place, integer, false)),
                None => self.fractional_fields.push(field_hash(entity, &place.to_string())),
            });
        });
        self.links.sort_unstable_by(|a, b| a.pointer.cmp(&b.pointer));
    }

    pub(super) fn link_at(&self, pointer: &str) -> Option<&Link> {
        self.links.get(self.links.binary_search_by(|link| link.pointer.as_str().cmp(pointer)).ok()?)
    }

    /// Its link at the place and of the field that `other`, of another version, has.
    pub(super) fn counterpart(&self, other: &Link) -> Option<&Link> {
        self.link_at(&other.pointer).filter(|own| own.field == other.field)
    }
}

impl Link {
    fn new(entity: &SceneEntity, place: &Place<'_>, value: i64, is_declared: bool) -> Link {
        let pointer = place.to_string();
        Link { field: field_hash(entity, &pointer), pointer, value, is_declared }
    }
}

fn field_hash(entity: &SceneEntity, pointer: &str) -> u64 {
    let (script, keys) = field_of(entity, pointer);
    keys.fold(hash(script.map(fingerprint)), |before, key| hash((before, key)))
}

fn holds_defaults(data: JsonRef<'_>, fields: &[FieldSpec]) -> bool {
    data.members().all(|(key, value)| is_default(&key, value, fields))
}

pub(super) fn is_default(key: &str, value: JsonRef<'_>, fields: &[FieldSpec]) -> bool {
    fields.iter().any(|spec| spec.name == key && spec.default.view() == value)
}

/// Does nothing if `json` has no value at `pointer`.
pub(super) fn replace_at(json: &mut Json, pointer: &str, value: Json) {
    if let Some(old) = json.pointer_mut(pointer) {
        *old = value;
    }
}
