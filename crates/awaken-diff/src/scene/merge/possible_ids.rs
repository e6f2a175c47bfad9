//! Integers of unknown meaning that, if they are ids, the merge would make name another entity.
//!
//! Invariant: such a number is never renumbered, and its field has a conflict: one, however many entities hold it.

use foldhash::{HashMap, HashSet};

use super::state::SceneMerge;
use crate::conflict::{Conflict, ConflictKind};
use crate::core::internal::field_of;
use crate::core::{Entity, Json, JsonRef, SceneEntity, codes};
use crate::resolver::ConflictResolver;
use crate::scene::summary::{Link, replace_at};
use crate::three_way::{Side, Three};

const REMEDY: &str = "if this field names entities, register the component or use a script's refs";

/// A number of the result that would be another, or a conflict, if it were an id.
pub(super) struct Doubt<'a> {
    node: usize,
    /// That node in the version that has the link.
    entity: &'a SceneEntity,
    link: &'a Link,
    /// The node that it would stand for.
    target: usize,
    /// The side that gave it this value, unless the base has it too.
    writer: Option<Side>,
}

impl Doubt<'_> {
    /// For the conflict's id. The link's own hash of its field differs between platforms.
    fn field_name(&self) -> String {
        let (script, keys) = field_of(self.entity, &self.link.pointer);
        format!("{}\n{}", script.and_then(JsonRef::as_str).unwrap_or_default(), Vec::from_iter(keys).join("/"))
    }
}

impl SceneMerge<'_> {
    /// The doubts about `json`, which is the node as merged. `ids` has each node's id in the result, and `conflicts`
    /// are this entity's, none of which is repeated.
    pub(super) fn doubts(
        &self,
        node: usize,
        json: &mut Json,
        ids: &[Option<Entity>],
        conflicts: &[Conflict],
    ) -> Vec<Doubt<'_>> {
        let mut seen = HashSet::default();
        let mut doubts = Vec::new();
        for side in Side::BOTH {
            let version = self.versions.side(side);
            let Some(entity) = version.entity(node).map(|entity| &version.tree.entities()[entity]) else { continue };
            for link in version.links(node).iter().filter(|link| self.id_fields.is_possible_id(link)) {
                let Some(target) = self.misnamed_target(side, node, link, ids) else { continue };
                let before = self.versions.base.counterpart(node, link);
                let is_written = before.is_none_or(|before| before.value != link.value);
                // What a side wrote may stand at another index of a list that both changed.
                if (is_written || holds(json, link)) && seen.insert(&link.pointer) {
                    doubts.push(Doubt { node, entity, link, target, writer: is_written.then_some(side) });
                }
            }
        }
        if !doubts.is_empty() {
            let in_conflict: HashSet<_> = conflicts.iter().map(|it| &it.pointer).collect();
            let entity = self.locate(node).pointer;
            doubts.retain(|doubt| !in_conflict.contains(&format!("{entity}{}", doubt.link.pointer)));
        }
        doubts
    }

    /// What `side` would mean by the link if it were an id, unless the number names just that in the result too.
    fn misnamed_target(&self, side: Side, node: usize, link: &Link, ids: &[Option<Entity>]) -> Option<usize> {
        let target = self.versions.side(side).target(link)?;
        let links = self.versions.as_ref().map(|version| {
            let own = version.counterpart(node, link)?;
            Some((own.value, version.target(own)))
        });
        let old_target = links.base.and_then(|(_, target)| target);
        let is_new_target = old_target != Some(target);
        if links.base.is_some_and(|(value, _)| value == link.value) {
            let stayed_behind = |side: Side| {
                let is_left = links.side(side).is_some_and(|(value, now)| value == link.value && now != old_target);
                is_left && old_target.is_some_and(|old| self.versions.side(side).has(old))
            };
            let yields_to_other_side = !is_new_target && *links.side(side.other()) != links.base;
            if yields_to_other_side || Side::BOTH.into_iter().any(stayed_behind) {
                return None;
            }
        }
        let is_right = ids[target] == Some(Entity::from_id(link.value));
        (!is_right || (is_new_target && self.is_ambiguous(side.other(), target))).then_some(target)
    }

    /// One conflict for each field that has doubts. `entities` is the result, by node.
    pub(super) fn contest_possible_ids(
        &self,
        doubts: &[Doubt<'_>],
        entities: &mut HashMap<usize, &mut Json>,
        resolver: &mut ConflictResolver<'_>,
    ) {
        let mut fields: Vec<Vec<&Doubt<'_>>> = Vec::new();
        let mut position_of = HashMap::default();
        for doubt in doubts {
            let position = *position_of.entry(doubt.link.field).or_insert(fields.len());
            if position == fields.len() {
                fields.push(Vec::new());
            }
            fields[position].push(doubt);
        }
        for field in fields {
            let winner =
                resolver.decide_as(&format!("{}\n{}", self.location, field[0].field_name()), self.question(&field));
            // Each side's numbers are its own edits, which the other's being chosen must not take back.
            if field.iter().any(|doubt| doubt.writer == Some(winner)) {
                continue;
            }
            for doubt in field {
                if let Some(json) = entities.get_mut(&doubt.node)
                    && holds(json, doubt.link)
                    && let Some(number) = self.numbers(doubt).side(winner)
                {
                    replace_at(json, &doubt.link.pointer, number.clone());
                }
            }
        }
    }

    fn question(&self, field: &[&Doubt<'_>]) -> Conflict {
        let first = field[0];
        let value = first.link.value;
        let entity = self.path(first.target);
        let mut reason = match first.writer {
            Some(writer) => format!("{writer} wrote {value}, which may be the id that {entity} had before the merge"),
            None => format!("it holds {value}, which may be the id that {entity} had before the merge"),
        };
        if field.len() > 1 {
            reason += &format!(" (and {} more in this field)", field.len() - 1);
        }
        let location = self.locate(first.node).descend(&first.link.pointer);
        Conflict {
            code: Some(codes::POSSIBLE_ENTITY_ID),
            remedy: Some(REMEDY.to_owned()),
            ..Conflict::new(ConflictKind::PossibleId, &location, &reason, self.numbers(first))
        }
    }

    fn numbers(&self, doubt: &Doubt<'_>) -> Three<Option<Json>> {
        self.versions.as_ref().map(|it| Some(Json::from(it.link_at(doubt.node, &doubt.link.pointer)?.value)))
    }
}

/// Whether the entity has the link's value at its place. That opens it, so that a long list is not scanned for each item.
fn holds(entity: &mut Json, link: &Link) -> bool {
    entity.pointer_mut(&link.pointer).is_some_and(|value| *value == link.value.into())
}
