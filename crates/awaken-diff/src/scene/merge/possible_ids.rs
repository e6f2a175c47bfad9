//! Integers of unknown meaning that, if they are ids, the merge would make name another entity.
//!
//! Invariant: such a number is never rewritten. It is a conflict if a side wrote it, and otherwise a warning.

use foldhash::{HashMap, HashSet};

use super::state::SceneMerge;
use crate::conflict::{Conflict, ConflictKind};
use crate::core::{Diagnostic, Entity, Json, codes};
use crate::resolver::ConflictResolver;
use crate::scene::summary::Link;
use crate::three_way::Side;

const REMEDY: &str = "if this field names entities, register the component or use a script's refs";

impl SceneMerge<'_> {
    /// A conflict for each field of `json` in which a side wrote such a number. `ids` has each node's id in the result.
    /// The conflicts from `first_conflict` on are this entity's, and none is repeated.
    pub(super) fn contest_possible_ids(
        &self,
        node: usize,
        json: &mut Json,
        ids: &[Option<Entity>],
        first_conflict: usize,
        resolver: &mut ConflictResolver<'_>,
    ) {
        let in_conflict: HashSet<_> =
            resolver.conflicts[first_conflict..].iter().map(|it| it.pointer.clone()).collect();
        let mut winners = HashMap::default();
        for writer in Side::BOTH {
            for (link, target) in self.written_numbers(writer, node) {
                if ids[target] == Some(Entity::from_id(link.value)) && !self.is_ambiguous(writer.other(), target) {
                    continue;
                }
                let location = self.locate(node).descend(&link.pointer);
                if in_conflict.contains(&location.pointer) {
                    continue;
                }
                let values = self.versions.as_ref().map(|it| Some(Json::from(it.link_at(node, &link.pointer)?.value)));
                let winner = match winners.get(&link.field) {
                    Some(&winner) => winner,
                    None => {
                        let entity = self.path(target);
                        let reason = format!(
                            "{writer} wrote {}, which may be the id that {entity} had before the merge",
                            link.value
                        );
                        resolver.decide_on(Conflict {
                            code: Some(codes::POSSIBLE_ENTITY_ID),
                            remedy: Some(REMEDY.to_owned()),
                            ..Conflict::new(ConflictKind::PossibleId, &location, &reason, values.clone())
                        })
                    }
                };
                winners.insert(link.field, winner);
                if let Some(number) = json.pointer_mut(&link.pointer)
                    && *number == link.value.into()
                    && let Some(value) = values.side(winner)
                {
                    *number = value.clone();
                }
            }
        }
    }

    /// The numbers of unknown meaning that `side` put into the node, each with the node that it could name.
    fn written_numbers(&self, side: Side, node: usize) -> Vec<(&Link, usize)> {
        let version = self.versions.side(side);
        let is_written = |link: &&Link| {
            let before = self.versions.base.link_at(node, &link.pointer);
            before.is_none_or(|before| before.field != link.field || before.value != link.value)
        };
        let possible_ids = version.links(node).iter().filter(|link| self.id_fields.is_possible_id(link));
        possible_ids.filter(is_written).filter_map(|link| Some((link, version.target(link)?))).collect()
    }

    /// A warning, once a field, for a number that nobody wrote, and that names one entity on both sides but not in the
    /// result.
    pub(super) fn stale_id_warnings(&self, order: &[usize], ids: &[Option<Entity>]) -> Vec<Diagnostic> {
        let base = &self.versions.base;
        let mut warned_fields = HashSet::default();
        let mut warnings = Vec::new();
        for (position, &node) in order.iter().enumerate() {
            for link in base.links(node).iter().filter(|link| self.id_fields.is_possible_id(link)) {
                let Some(target) = base.target(link) else { continue };
                let is_kept = |side| {
                    let version = self.versions.side(side);
                    let own = version.link_at(node, &link.pointer);
                    own.is_some_and(|own| own.value == link.value && version.target(own) == Some(target))
                };
                if ids[target] == Some(Entity::from_id(link.value)) || !Side::BOTH.into_iter().all(is_kept) {
                    continue;
                }
                if warned_fields.insert(link.field) {
                    let entity = self.path(target);
                    let cause = format!("{} is kept as it is, but {entity} had that id and no longer has", link.value);
                    let pointer = format!("{}/entities/{position}{}", self.location.pointer, link.pointer);
                    warnings
                        .push(Diagnostic::warning(codes::POSSIBLE_ENTITY_ID, cause).with_remedy(REMEDY).at(pointer));
                }
            }
        }
        warnings
    }
}
