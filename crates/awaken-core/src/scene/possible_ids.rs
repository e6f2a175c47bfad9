//! Numbers in data that nothing describes, which may be entity references that we cannot follow.

use foldhash::HashSet;

use super::entity::SceneEntity;
use crate::internal::parallel;
use crate::json::{Kind, Place};
use crate::reflect::Found;
use crate::{Entity, JsonRef, Registry};

/// What programs write for "no entity" where they cannot write null.
pub const NO_ENTITY: [i64; 5] = [-1, u8::MAX as i64, u16::MAX as i64, i32::MAX as i64, u32::MAX as i64];

/// An integer of unknown meaning, in a field that could hold ids.
#[derive(Clone, Debug)]
pub struct PossibleId {
    /// The position of the entity that holds it.
    pub holder: usize,
    /// Where it is in that entity.
    pub pointer: String,
    /// The same for this field in every entity.
    pub field: String,
    /// The integer.
    pub id: Entity,
}

/// What one number or key says of its field.
enum Evidence {
    Id(i64),
    NoIds,
}

/// The integers of unknown meaning in `entities`, as values or as keys, but for the fields that plainly hold no ids.
///
/// Those have a value that is far above `largest_id` (one that is only near may name an entity that was removed), or
/// one that no id can be, such as a fraction. In a list the latter proves nothing: `[2, 0.5]` may be an id and a weight.
pub fn possible_ids(entities: &[SceneEntity], largest_id: i64, registry: &Registry) -> Vec<PossibleId> {
    let evidence = parallel::map(entities, |entity| evidence_in(entity, largest_id.saturating_mul(2), registry));
    let mut plain_fields = HashSet::default();
    let mut possible = Vec::new();
    for (holder, evidence) in evidence.into_iter().enumerate() {
        for (evidence, pointer, field) in evidence {
            match evidence {
                Evidence::Id(id) => possible.push(PossibleId { holder, pointer, field, id: Entity::from_id(id) }),
                Evidence::NoIds => _ = plain_fields.insert(field),
            }
        }
    }
    possible.retain(|found| !plain_fields.contains(&found.field));
    possible
}

/// Each with its pointer and its field. The keys of a map are another field than its values.
fn evidence_in(entity: &SceneEntity, max_id: i64, registry: &Registry) -> Vec<(Evidence, String, String)> {
    let mut all = Vec::new();
    let mut add = |evidence: Evidence, pointer: String, suffix: &str| {
        let (script, keys) = field_of(entity, &pointer);
        let mut field = script.map(|name| name.to_string()).unwrap_or_default();
        field.extend(keys.flat_map(|key| [key, "/"]).chain([suffix]));
        all.push((evidence, pointer, field));
    };
    let judge = |id: i64| if id <= max_id || NO_ENTITY.contains(&id) { Evidence::Id(id) } else { Evidence::NoIds };
    entity.walk(registry, &Place::ROOT, &mut |found, place| {
        visit_unknown_numbers(found, place, |number, place| {
            let pointer = place.to_string();
            let is_item = pointer.rsplit('/').next().and_then(whole_number).is_some();
            let is_whole = number.as_f64().is_some_and(|number| number >= -1.0 && number.fract() == 0.0);
            if is_whole {
                add(judge(number.as_i64().unwrap_or(i64::MAX)), pointer, "");
            } else if !is_item {
                add(Evidence::NoIds, pointer, "");
            }
        });
        visit_unknown_keys(found, place, |key, place| {
            if let Some(id) = whole_number(key) {
                add(judge(id), place.to_string(), "~key");
            }
        });
    });
    all
}

fn whole_number(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number| *number >= 0)
}

fn visit_unknown_keys(found: Found<'_>, place: &Place<'_>, mut visit: impl FnMut(&str, &Place<'_>)) {
    if let Found::Unknown { key, .. } = found {
        visit(key, place);
    }
    let Some(opaque) = found.opaque_value() else { return };
    opaque.descend(place, &mut |value, place| {
        for (key, _) in value.members() {
            visit(&key, &place.key(&key));
        }
        true
    });
}

/// The first of `ids` in each field.
pub fn one_per_field<'a>(ids: impl IntoIterator<Item = &'a PossibleId>) -> impl Iterator<Item = &'a PossibleId> {
    let mut seen = HashSet::default();
    ids.into_iter().filter(move |found| seen.insert(&found.field))
}

/// Calls `visit` on each number inside what a walk has found, if that is of unknown meaning and no vector.
pub fn visit_unknown_numbers(found: Found<'_>, place: &Place<'_>, mut visit: impl FnMut(JsonRef<'_>, &Place<'_>)) {
    let Some(opaque) = found.opaque_value() else { return };
    opaque.descend(place, &mut |value, place| {
        if value.kind() == Kind::Number {
            visit(value, place);
        }
        !is_vector(value)
    });
}

/// What makes places in different entities one field: the keys of the pointer without its indices, and the script's
/// name, since each script's parameters are fields of their own.
pub fn field_of<'a>(entity: &'a SceneEntity, pointer: &'a str) -> (Option<JsonRef<'a>>, impl Iterator<Item = &'a str>) {
    let entry = pointer.strip_prefix("/components/Script/scripts/").and_then(|rest| rest.split('/').next());
    let script = entry.and_then(|index| entity.component("Script")?.get("scripts")?.items().nth(index.parse().ok()?));
    let keys = pointer.split('/').filter(|segment| segment.parse::<usize>().is_err());
    (script.and_then(|script| script.get("name")), keys)
}

/// Whether it is a vector, rotation or colour written as an object, whose parts mean nothing alone.
pub fn is_vector(value: JsonRef<'_>) -> bool {
    let is_axis = |key: &str| matches!(key, "x" | "y" | "z" | "w" | "r" | "g" | "b" | "a");
    let is_part = |part: JsonRef<'_>| matches!(part.kind(), Kind::Number | Kind::Null);
    value.members().any(|(key, _)| matches!(&*key, "x" | "y" | "z" | "r"))
        && value.members().all(|(key, part)| is_axis(&key) && is_part(part))
}
