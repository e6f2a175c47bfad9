//! What one field holds, over all the entities that have it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::assets::{AssetIds, Strings};
use super::tuples::Places;
use crate::core::internal::is_vector;
use crate::core::json::{Kind, Place};
use crate::core::{Entity, JsonRef};
use crate::scene::SceneLinks;

/// The present values of a field, by kind. A past value changes only what is marked so.
#[derive(Clone, Default)]
pub(super) struct Shape {
    pub(super) count: usize,
    pub(super) has_null: bool,
    pub(super) had_null: bool,
    /// `true`, `false`, or a number too large to read.
    has_other: bool,
    pub(super) numbers: Option<Numbers>,
    pub(super) strings: Option<Strings>,
    pub(super) items: Option<Box<Shape>>,
    /// Where it stands for the items of lists: those lists, place by place.
    pub(super) places: Places,
    pub(super) objects: Option<Objects>,
}

#[derive(Clone, Default)]
pub(super) struct Numbers {
    pub(super) has_integer: bool,
    pub(super) has_fraction: bool,
    /// The fields under which the rule for ids knows the integers.
    pub(super) id_fields: BTreeSet<u64>,
    /// The [sentinels](Entity::is_sentinel) among them.
    pub(super) sentinels: BTreeSet<i64>,
    pub(super) had_minus_one: bool,
    /// Any other integer that no entity of its scene has for an id.
    pub(super) dangling: Option<i64>,
}

#[derive(Clone, Default)]
pub(super) struct Objects {
    /// How many have members.
    pub(super) count: usize,
    /// How many of those are vectors.
    pub(super) vectors: usize,
    pub(super) members: BTreeMap<String, Shape>,
}

/// The entity in which a present value stands.
pub(super) struct Sighting<'a> {
    pub(super) links: &'a SceneLinks,
    pub(super) entity: usize,
    pub(super) entity_names: &'a HashSet<String>,
}

impl Shape {
    /// Adds a present value, which stands at `place` in its entity.
    pub(super) fn add(&mut self, value: JsonRef<'_>, place: &Place<'_>, sighting: &Sighting<'_>) {
        self.count += 1;
        match value.kind() {
            Kind::Null => self.has_null = true,
            Kind::Number if value.as_f64().is_some_and(f64::is_finite) => {
                let numbers = self.numbers.get_or_insert_default();
                match value.as_i64() {
                    Some(integer) => numbers.add_integer(integer, place, sighting),
                    None => numbers.has_fraction = true,
                }
            }
            Kind::String => {
                let text = value.as_str().unwrap_or_default();
                self.strings.get_or_insert_default().add(&text, sighting.entity_names.contains(&*text));
            }
            Kind::Array => {
                let items = self.items.get_or_insert_default();
                let link_at = |index| sighting.links.at(sighting.entity, &place.index(index));
                items.places.add(value, |index| link_at(index).is_some_and(|link| link.names_entity));
                for (index, item) in value.items().enumerate() {
                    items.add(item, &place.index(index), sighting);
                }
            }
            Kind::Object => {
                let objects = self.objects.get_or_insert_default();
                objects.count += usize::from(value.members().next().is_some());
                objects.vectors += usize::from(is_vector(value));
                for (key, member) in value.members() {
                    objects.members.entry(key.to_string()).or_default().add(member, &place.key(&key), sighting);
                }
            }
            _ => self.has_other = true,
        }
    }

    /// Adds a value of a past version, whose assets are not known if it is a loose scene.
    pub(super) fn add_past(&mut self, value: JsonRef<'_>, assets_now: &AssetIds, assets_then: Option<&AssetIds>) {
        self.had_null |= value.is_null();
        if let Some(numbers) = &mut self.numbers {
            numbers.had_minus_one |= value.as_i64() == Some(-1);
        }
        if let Some((strings, text)) = self.strings.as_mut().zip(value.as_str()) {
            strings.add_past(&text, assets_now, assets_then);
        }
        if let Some(items) = &mut self.items {
            for item in value.items() {
                items.add_past(item, assets_now, assets_then);
            }
        }
        if let Some(objects) = &mut self.objects {
            for (key, member) in value.members() {
                if let Some(shape) = objects.members.get_mut(&*key) {
                    shape.add_past(member, assets_now, assets_then);
                }
            }
        }
    }

    /// Whether its values, null aside, are of several kinds, so that no type fits them all.
    pub(super) fn is_mixed(&self) -> bool {
        let kinds = [self.numbers.is_some(), self.strings.is_some(), self.items.is_some(), self.objects.is_some()];
        kinds.into_iter().chain([self.has_other]).filter(|&is_held| is_held).count() > 1
    }

    /// Adds the values of another field, as if they were this one's.
    fn absorb(&mut self, other: &Shape) {
        self.count += other.count;
        self.has_null |= other.has_null;
        self.had_null |= other.had_null;
        self.has_other |= other.has_other;
        self.places.absorb(&other.places);
        if let Some(numbers) = &other.numbers {
            self.numbers.get_or_insert_default().absorb(numbers);
        }
        if let Some(strings) = &other.strings {
            self.strings.get_or_insert_default().absorb(strings);
        }
        if let Some(items) = &other.items {
            self.items.get_or_insert_default().absorb(items);
        }
        if let Some(objects) = &other.objects {
            let own = self.objects.get_or_insert_default();
            own.count += objects.count;
            own.vectors += objects.vectors;
            for (key, member) in &objects.members {
                own.members.entry(key.clone()).or_default().absorb(member);
            }
        }
    }
}

impl Numbers {
    fn add_integer(&mut self, integer: i64, place: &Place<'_>, sighting: &Sighting<'_>) {
        self.has_integer = true;
        let link = sighting.links.at(sighting.entity, place);
        self.id_fields.extend(link.map(|link| link.field));
        if link.is_some_and(|link| link.names_entity) {
            return;
        }
        if Entity::from_id(integer).is_sentinel() {
            self.sentinels.insert(integer);
        } else {
            self.dangling.get_or_insert(integer);
        }
    }

    fn absorb(&mut self, other: &Numbers) {
        self.has_integer |= other.has_integer;
        self.has_fraction |= other.has_fraction;
        self.id_fields.extend(&other.id_fields);
        self.sentinels.extend(&other.sentinels);
        self.had_minus_one |= other.had_minus_one;
        self.dangling = self.dangling.or(other.dangling);
    }
}

impl Objects {
    /// All the members as one field, which they are if the objects are maps.
    pub(super) fn pooled(&self) -> Shape {
        let mut pooled = Shape::default();
        for member in self.members.values() {
            pooled.absorb(member);
        }
        pooled
    }
}
