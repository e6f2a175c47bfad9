//! What is read from each entity once: fingerprints of its parts, and the numbers in it that may name other entities.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::core::components::Transform;
use crate::core::internal::{RawText, field_of, visit_unknown_numbers};
use crate::core::json::{Kind, Place};
use crate::core::reflect::Found;
use crate::core::{Component, FieldSpec, Json, JsonRef, Registry, SceneEntity};
use crate::value::{fingerprint, hash};

/// The members of an entity that are no part of its body.
pub(super) const STRUCTURE_KEYS: [&str; 2] = ["id", "parent"];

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
#[derive(Clone)]
pub(super) struct Link {
    /// Where it is in the entity.
    pub(super) pointer: String,
    /// The same for this field in every entity.
    pub(super) field: u64,
    pub(super) value: i64,
    /// Whether a registered component says that it is a reference.
    pub(super) is_declared: bool,
}

/// What one component, or one other member of an entity, adds to its summary.
#[derive(Clone, Default)]
struct Part {
    fingerprint: u64,
    is_default: bool,
    links: Vec<Link>,
    fractional_fields: Vec<u64>,
}

/// Summarizes entities, and reads a component that several have alike only once.
pub(super) struct Summarizer<'a> {
    registry: &'a Registry,
    /// By name and text.
    components: HashMap<(Cow<'a, str>, &'a str), Part>,
}

impl<'a> Summarizer<'a> {
    pub(super) fn new(registry: &'a Registry) -> Summarizer<'a> {
        Summarizer { registry, components: HashMap::default() }
    }

    pub(super) fn summary_of(&mut self, entity: &'a SceneEntity) -> Summary {
        let mut summary = Summary { is_default: true, ..Summary::default() };
        for (key, value) in entity.as_json().members().filter(|(key, _)| !STRUCTURE_KEYS.contains(&&**key)) {
            if key == "components" && value.kind() == Kind::Object {
                self.add_components(entity, value, &mut summary);
                continue;
            }
            let fingerprint = summary.take(Part::of_member(entity, &key, value));
            if key == "name" {
                summary.name = fingerprint;
            } else {
                summary.rest = summary.rest.wrapping_add(hash((key, fingerprint)));
            }
        }
        summary.links.sort_unstable_by(|a, b| a.pointer.cmp(&b.pointer));
        summary
    }

    fn add_components(&mut self, entity: &SceneEntity, components: JsonRef<'a>, summary: &mut Summary) {
        let mut others = 0_u64;
        for (name, data) in components.members() {
            let read = || Part::of_component(entity, &name, data, self.registry);
            let part = match data.unopened_text() {
                // Hardly two entities stand in one place.
                Some(text) if name != Transform::NAME => {
                    self.components.entry((name.clone(), text)).or_insert_with(read).clone()
                }
                _ => read(),
            };
            let fingerprint = summary.take(part);
            summary.kind = summary.kind.wrapping_add(hash(&name));
            if name == Transform::NAME {
                summary.transform = fingerprint;
            } else {
                others = others.wrapping_add(hash((name, fingerprint)));
            }
        }
        summary.rest = summary.rest.wrapping_add(hash(others));
    }
}

impl Part {
    /// No member but the components can hold a number that we know the meaning of.
    fn of_member(entity: &SceneEntity, key: &str, value: JsonRef<'_>) -> Part {
        let place = Place::ROOT.key(key);
        let mut part = Part { is_default: matches!(key, "name" | "active" | "static"), ..Part::default() };
        part.find_links(entity, Found::Untyped(value), &place);
        part.fingerprint = fingerprint(part.masked(value, &place).as_ref().map_or(value, Json::view));
        part
    }

    fn of_component(entity: &SceneEntity, name: &str, data: JsonRef<'_>, registry: &Registry) -> Part {
        let components = Place::ROOT.key("components");
        let place = components.key(name);
        let mut part = Part::default();
        registry.walk_component(name, data, &place, &mut |found, place| part.find_links(entity, found, place));
        let masked = part.masked(data, &place);
        let data = masked.as_ref().map_or(data, Json::view);
        part.fingerprint = fingerprint(data);
        part.is_default = holds_defaults(data, registry.fields(name).unwrap_or_default());
        part
    }

    fn find_links(&mut self, entity: &SceneEntity, found: Found<'_>, place: &Place<'_>) {
        if let Found::Entity(target) = found {
            self.links.push(Link::new(entity, place, target.id(), true));
        }
        visit_unknown_numbers(found, place, |number, place| match number.as_i64() {
            Some(integer) => self.links.push(Link::new(entity, place, integer, false)),
            None => self.fractional_fields.push(field_hash(entity, &place.to_string())),
        });
    }

    /// `value`, which stands at `place`, with 0 for each link. `None` if it has none.
    fn masked(&self, value: JsonRef<'_>, place: &Place<'_>) -> Option<Json> {
        if self.links.is_empty() {
            return None;
        }
        let start = place.to_string().len();
        let mut masked = value.to_json();
        for link in &self.links {
            replace_at(&mut masked, &link.pointer[start..], 0.into());
        }
        Some(masked)
    }
}

impl Summary {
    /// Takes over all but the part's fingerprint, which it returns.
    fn take(&mut self, part: Part) -> u64 {
        self.is_default &= part.is_default;
        self.links.extend(part.links);
        self.fractional_fields.extend(part.fractional_fields);
        part.fingerprint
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
