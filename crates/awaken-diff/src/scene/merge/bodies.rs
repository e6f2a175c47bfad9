//! What each entity of the result holds.
//!
//! Bodies are merged as plain values, with markers for references. Invariant: afterwards every reference holds its
//! target's new id, or what its field holds for no entity.

use std::borrow::Cow;

use super::state::SceneMerge;
use crate::core::components::Transform;
use crate::core::internal::parallel;
use crate::core::json::{Object, Place};
use crate::core::{Component, Diagnostic, Entity, Json, JsonRef, SceneEntity, codes};
use crate::resolver::ConflictResolver;
use crate::scene::nodes::{marked_node, marker, resolve_markers};
use crate::scene::summary::{STRUCTURE_KEYS, replace_at};
use crate::three_way::{Side, Three};
use crate::validity::{check_entity, keep_valid};
use crate::value::merge_value;

impl SceneMerge<'_> {
    pub(super) fn write_entities(
        &self,
        order: &[usize],
        ids: &[Option<Entity>],
        resolver: &mut ConflictResolver<'_>,
    ) -> Vec<SceneEntity> {
        let mut merged = Vec::with_capacity(order.len());
        let mut doubts = Vec::new();
        for (position, &node) in order.iter().enumerate() {
            let first_conflict = resolver.conflicts.len();
            // Only a node that neither side has merges to nothing, and the result has no such node.
            let Some(mut json) = self.merged_entity(node, resolver) else { continue };
            doubts.extend(self.doubts(node, &mut json, ids, &resolver.conflicts[first_conflict..]));
            if self.has_dangling_reference(node) {
                json = self.clear_dangling_references(json, position, &mut resolver.warnings);
            }
            if self.refers_to_removed_or_restored(node) {
                json = self.clear_references_to_removed(json);
            }
            resolve_markers(&mut json, |target| ids.get(target).copied().flatten().into());
            merged.push((position, json));
        }
        if !doubts.is_empty() {
            let mut entities = merged.iter_mut().map(|(position, json)| (order[*position], json)).collect();
            self.contest_possible_ids(&doubts, &mut entities, resolver);
        }
        parallel::map(&merged, |(position, json)| {
            let node = order[*position];
            let parent = self.parents[node].and_then(|parent| ids[parent]);
            SceneEntity::from(json.clone()).renumbered(ids[node].unwrap_or_default(), parent)
        })
    }

    /// The entity with markers for references, and any version's id and parent.
    fn merged_entity(&self, node: usize, resolver: &mut ConflictResolver<'_>) -> Option<Json> {
        if let Some(side) = self.side_with_merged_body(node) {
            return self.versions.side(side).marked(node);
        }
        let mut entities = self.versions.as_ref().map(|version| version.marked(node));
        for side in Side::BOTH {
            self.undo_lost_edits(node, side, &mut entities);
        }
        // The id and parent are decided elsewhere, and must not conflict here.
        for entity in [&mut entities.base, &mut entities.theirs].into_iter().flatten() {
            for key in STRUCTURE_KEYS {
                if let Some(value) = entities.ours.as_ref().and_then(|ours| ours.get(key)) {
                    entity.set(key, value);
                } else {
                    entity.remove(key);
                }
            }
        }
        let empty = Json::from(Object::new());
        let values = entities.as_ref().map(|entity| Some(entity.as_ref().unwrap_or(&empty).view()));
        let location = self.locate(node);
        let merged = merge_value(&location, values, resolver)?;
        // Each component is valid or not by itself.
        let is_mixed = |(name, component): (Cow<'_, str>, JsonRef<'_>)| {
            Side::BOTH
                .iter()
                .all(|&side| values.side(side).and_then(|it| it.get("components")?.get(&name)) != Some(component))
        };
        if !merged.get("components").is_some_and(|components| components.members().any(is_mixed)) {
            return Some(merged);
        }
        Some(keep_valid(&location, values, merged, |entity| check_entity(entity, self.registry), resolver))
    }

    /// The side whose entity is the result as it stands, if there is one.
    fn side_with_merged_body(&self, node: usize) -> Option<Side> {
        if let Some(side) = self.only_holder(node) {
            return Some(side);
        }
        // Our side of an ambiguity is our entity as it is; their side is their change, applied to the likeliest entity.
        if self.taken_from.get(&node) == Some(&Side::Ours) {
            return Some(Side::Ours);
        }
        if self.placed_by.contains_key(&node) || self.refers_to_removed_or_restored(node) {
            return None;
        }
        self.versions.as_ref().trivial_merge_by(|one, two| one.has_same_body(two, node))
    }

    fn refers_to_removed_or_restored(&self, node: usize) -> bool {
        let mut references = self.versions.as_ref().all().into_iter().flat_map(|version| version.references(node));
        references.any(|(_, target)| !self.exists[target] || self.is_restored(target))
    }

    /// Whether a side removed it and lost.
    fn is_restored(&self, node: usize) -> bool {
        self.exists[node] && self.versions.base.has(node) && self.only_holder(node).is_some()
    }

    /// Takes back those edits of `side` that were only part of a removal, reference or move that lost its conflict.
    fn undo_lost_edits(&self, node: usize, side: Side, entities: &mut Three<Option<Json>>) {
        let base = entities.base.clone();
        let other = entities.side(side.other()).clone();
        let version = self.versions.side(side);
        let Some(entity) = entities.side_mut(side) else { return };

        // It cleared a reference because it removed the target, which stays.
        for (link, target) in self.versions.base.references(node) {
            let was_cleared = entity.pointer(&link.pointer).is_some_and(names_no_entity);
            if was_cleared && self.is_restored(target) && !version.has(target) {
                replace_at(entity, &link.pointer, marker(target));
            }
        }
        // It pointed a reference at an entity that goes.
        for (link, target) in version.references(node) {
            if !self.exists[target]
                && let Some(before) = base.as_ref().and_then(|base| base.pointer(&link.pointer))
                && (names_no_entity(before) || marked_node(before).is_some())
            {
                replace_at(entity, &link.pointer, before.to_json());
            }
        }
        // It set the Transform for a parent that the entity does not get.
        if self.placed_by.get(&node) == Some(&side.other())
            && let Some(winning) = other.map(SceneEntity::from)
            && let Some(transform) = winning.component(Transform::NAME)
        {
            replace_at(entity, "/components/Transform", transform.to_json());
        }
    }

    fn clear_references_to_removed(&self, mut json: Json) -> Json {
        let entity = SceneEntity::from(json.clone());
        entity.as_json().view().descend(&Place::ROOT, &mut |value, place| {
            if marked_node(value).is_some_and(|target| !self.exists[target]) {
                let pointer = place.to_string();
                replace_at(&mut json, &pointer, entity.no_entity(self.registry, &pointer));
            }
            value.holds_bytes()
        });
        json
    }

    fn has_dangling_reference(&self, node: usize) -> bool {
        [&self.versions.ours, &self.versions.theirs]
            .into_iter()
            .any(|version| version.links(node).iter().any(|link| link.is_declared && version.target(link).is_none()))
    }

    /// A reference that named no entity must not come to name one. Every other reference is a marker here.
    fn clear_dangling_references(&self, json: Json, position: usize, warnings: &mut Vec<Diagnostic>) -> Json {
        let mut entity = SceneEntity::from(json);
        entity.remap_references(self.registry, |id, place| {
            if id.is_sentinel() {
                return Some(id);
            }
            let cause = format!("no entity had id {id}, so the merge cleared this reference");
            let pointer = format!("{}/entities/{position}{place}", self.location.pointer);
            warnings.push(
                Diagnostic::warning(codes::DANGLING_ENTITY, cause).with_remedy("point it at an entity").at(pointer),
            );
            None
        });
        entity.into()
    }
}

/// Whether a reference that is no marker was cleared.
fn names_no_entity(value: JsonRef<'_>) -> bool {
    value.is_null() || value.as_i64().is_some_and(|id| Entity::from_id(id).is_sentinel())
}
