//! What each entity of the result holds, with every reference pointing at its target's new id.

use foldhash::{HashMap, HashSet};

use super::SceneMerge;
use crate::conflict::{Referee, Side, Three};
use crate::core::components::Transform;
use crate::core::internal::parallel;
use crate::core::{Component, Diagnostic, Entity, Json, JsonRef, SceneEntity, codes};
use crate::scene::facts::{Link, replace};
use crate::scene::nodes::{marked_node, marker, resolve_markers};
use crate::value::merge_value;

const REMEDY: &str =
    "if this field names entities, register the component in awaken.components.json or use a script's refs";

impl SceneMerge<'_> {
    pub(super) fn write_entities(&self, order: &[usize], referee: &mut Referee<'_>) -> Vec<SceneEntity> {
        let mut ids = vec![None; self.exists.len()];
        order.iter().enumerate().for_each(|(position, &node)| ids[node] = Some(Entity::from_index(position)));
        let merge = |(position, &node): (usize, &usize)| {
            let first_conflict = referee.conflicts.len();
            let mut json = self.merged_entity(node, referee);
            self.question_possible_ids(node, &mut json, &ids, first_conflict, referee);
            let mut json = self.without_dangling(node, json, position, referee);
            resolve_markers(&mut json, |target| ids.get(target).copied().flatten().into());
            (position, SceneEntity::from(json))
        };
        let merged: Vec<_> = order.iter().enumerate().map(merge).collect();
        referee.warnings.extend(self.stranded_numbers(order, &ids));
        parallel::map(&merged, |(position, entity)| {
            let parent = self.parents[order[*position]].and_then(|parent| ids[parent]);
            entity.renumbered(Entity::from_index(*position), parent)
        })
    }

    /// A warning, once a field, for a number that nobody wrote and that named one entity on both sides, but not now.
    fn stranded_numbers(&self, order: &[usize], ids: &[Option<Entity>]) -> Vec<Diagnostic> {
        let (base, mut warned, mut warnings) = (&self.versions.base, HashSet::default(), Vec::new());
        for (position, &node) in order.iter().enumerate() {
            for link in base.links(node).iter().filter(|link| self.id_fields.is_unsure(link)) {
                let Some(target) = base.target(link) else { continue };
                let is_kept = |side| {
                    let version = self.versions.side(side);
                    let own = version.link_at(node, &link.pointer);
                    own.is_some_and(|own| own.value == link.value && version.target(own) == Some(target))
                };
                let is_stranded =
                    ids[target] != Some(Entity::from_id(link.value)) && Side::BOTH.into_iter().all(is_kept);
                if is_stranded && warned.insert(link.field) {
                    let message = format!(
                        "{} is kept as it is, but {} had that id and no longer has; {REMEDY}",
                        link.value,
                        self.path(target)
                    );
                    let pointer = format!("{}/entities/{position}{}", self.location.pointer, link.pointer);
                    warnings.push(Diagnostic::warning(codes::POSSIBLE_ENTITY_ID, message).at(pointer));
                }
            }
        }
        warnings
    }

    /// The entity with markers for references, and any version's id and parent.
    fn merged_entity(&self, node: usize, referee: &mut Referee<'_>) -> Json {
        let versions = self.versions.as_ref();
        let only_holder = Side::BOTH.into_iter().find(|side| !versions.side(side.other()).has(node));
        // Our side of a doubt is our entity as it is; their side is their change, applied to the likeliest entity.
        let whole = only_holder.or(self.awarded.get(&node).copied().filter(|&side| side == Side::Ours));
        let is_plain = !self.placed_by.contains_key(&node) && !self.refers_to_the_contested(node);
        let obvious = || versions.obvious_by(|one, two| one.has_same_body(two, node)).filter(|_| is_plain);
        if let Some(side) = whole.or_else(obvious) {
            return versions.side(side).marked(node).unwrap_or_default();
        }
        let mut entities = versions.map(|version| version.marked(node));
        self.follow_verdicts(node, &mut entities);
        for entity in [&mut entities.base, &mut entities.theirs].into_iter().flatten() {
            for key in ["id", "parent"] {
                match entities.ours.as_ref().and_then(|ours| ours.get(key)) {
                    Some(value) => entity.set(key, value),
                    None => _ = entity.remove(key),
                }
            }
        }
        let empty = Json::object::<&str>([]);
        let values = entities.as_ref().map(|entity| Some(entity.as_ref().unwrap_or(&empty).view()));
        merge_value(&self.locate(node), values, referee).unwrap_or_default()
    }

    fn refers_to_the_contested(&self, node: usize) -> bool {
        let is_contested = |target: usize| !self.exists[target] || self.is_restored(target);
        self.versions.as_ref().all().iter().any(|version| version.references(node).any(|(_, to)| is_contested(to)))
    }

    /// Whether a side removed it and lost.
    fn is_restored(&self, node: usize) -> bool {
        let versions = &self.versions;
        self.exists[node] && versions.base.has(node) && !(versions.ours.has(node) && versions.theirs.has(node))
    }

    /// Takes back the edits that were only part of a removal, reference or move that lost its conflict.
    fn follow_verdicts(&self, node: usize, entities: &mut Three<Option<Json>>) {
        for side in Side::BOTH {
            let (base, other) = (entities.base.clone(), entities.side(side.other()).clone());
            let Some(entity) = entities.side_mut(side) else { continue };
            for (link, target) in self.versions.base.references(node) {
                let was_cleared = entity.pointer(&link.pointer).is_some_and(JsonRef::is_null);
                if was_cleared && self.is_restored(target) && !self.versions.side(side).has(target) {
                    replace(entity, &link.pointer, marker(target));
                }
            }
            for (link, _) in self.versions.side(side).references(node).filter(|&(_, target)| !self.exists[target]) {
                let before = base.as_ref().and_then(|base| base.pointer(&link.pointer));
                if let Some(before) = before.filter(|&it| it.is_null() || marked_node(it).is_some()) {
                    replace(entity, &link.pointer, before.to_json());
                }
            }
            let winning = other.map(SceneEntity::from).filter(|_| self.placed_by.get(&node) == Some(&side.other()));
            if let Some(transform) = winning.as_ref().and_then(|winning| winning.component(Transform::NAME)) {
                replace(entity, "/components/Transform", transform.to_json());
            }
        }
    }

    /// A conflict for each field in which a side wrote a number that, if it is an id, would come to name another entity.
    fn question_possible_ids(
        &self,
        node: usize,
        json: &mut Json,
        ids: &[Option<Entity>],
        first_conflict: usize,
        referee: &mut Referee<'_>,
    ) {
        let in_conflict: HashSet<_> = referee.conflicts[first_conflict..].iter().map(|it| it.pointer.clone()).collect();
        let mut winners = HashMap::default();
        for writer in Side::BOTH {
            for (link, target) in self.written_numbers(writer, node) {
                if ids[target] == Some(Entity::from_id(link.value)) && !self.is_doubtful(writer.other(), target) {
                    continue;
                }
                let location = self.locate(node).descend(&link.pointer);
                if in_conflict.contains(&location.pointer) {
                    continue;
                }
                let values = self.versions.as_ref().map(|it| Some(Json::from(it.link_at(node, &link.pointer)?.value)));
                let winner = *winners.entry(link.field).or_insert_with(|| {
                    let (number, entity) = (link.value, self.path(target));
                    let reason = format!(
                        "{writer} wrote {number}, which may be the id that {entity} had before the merge; {REMEDY}"
                    );
                    referee.decide(&location, &reason, values.clone())
                });
                let number = json.pointer_mut(&link.pointer).filter(|number| **number == link.value.into());
                if let Some((number, value)) = number.zip(values.side(winner).clone()) {
                    *number = value;
                }
            }
        }
    }

    /// The numbers of unknown meaning that `side` put into the node, each with the node that it could name.
    fn written_numbers(&self, side: Side, node: usize) -> Vec<(&Link, usize)> {
        let (base, version) = (&self.versions.base, self.versions.side(side));
        let unsure = version.links(node).iter().filter(|link| self.id_fields.is_unsure(link));
        let is_written = |link: &&Link| {
            let before = base.link_at(node, &link.pointer);
            before.is_none_or(|before| (before.field, before.value) != (link.field, link.value))
        };
        unsure.filter(is_written).filter_map(|link| Some((link, version.target(link)?))).collect()
    }

    /// A reference that named no entity must not come to name one.
    fn without_dangling(&self, node: usize, json: Json, position: usize, referee: &mut Referee<'_>) -> Json {
        let mut versions = Side::BOTH.into_iter().map(|side| self.versions.side(side));
        if !versions.any(|it| it.links(node).iter().any(|link| link.is_declared && it.target(link).is_none())) {
            return json;
        }
        let mut entity = SceneEntity::from(json);
        entity.remap_references(self.registry, |id, place| {
            let message =
                format!("no entity had id {id}, so the merge made this reference null; point it at an entity");
            let pointer = format!("{}/entities/{position}{place}", self.location.pointer);
            referee.warnings.push(Diagnostic::warning(codes::DANGLING_ENTITY, message).at(pointer));
            None
        });
        entity.into()
    }
}
