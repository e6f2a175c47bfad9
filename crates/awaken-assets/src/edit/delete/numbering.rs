//! The ids of the entities that stay after a deletion.
//!
//! The engine numbers entities by position, and so do we. But an integer of unknown meaning may be a reference that we
//! cannot follow, and a broken reference must not come to name an entity. Gaps are legal, so then every id stays.

use awaken_core::internal::{PossibleId, one_per_field, parallel, with_default_references};
use awaken_core::{Context, Diagnostic, Entity, Outcome, SceneEntity, SceneTree, codes};

use crate::edit::codes::IDS_KEPT;
use crate::edit::select::Selected;
use crate::edit::unknown_ids::unknown_ids;

/// For each of the scene's entities its id from now on, or `None` if it is not among `staying`, which is sorted.
///
/// The notes' pointers are into the scene as it will be.
pub(super) fn new_ids(selected: &Selected, staying: &[usize], context: &Context) -> Outcome<Vec<Option<Entity>>> {
    let tree = &selected.tree;
    let mut positions = vec![None; tree.entities().len()];
    let mut kept = positions.clone();
    for (position, &entity) in staying.iter().enumerate() {
        positions[entity] = Some(Entity::from_index(position));
        kept[entity] = tree.entities()[entity].id();
    }
    let named_by = |id: Entity| tree.hierarchy().index_of(id);
    let would_change = |id: Entity| {
        let then = usize::try_from(id.id()).ok().and_then(|position| staying.get(position)).copied();
        then != named_by(id).filter(|&entity| positions[entity].is_some())
    };

    // The scene's own unknown keys are judged as one more entity, which has no position.
    let mut frame = selected.scene.as_json().clone();
    frame.remove("entities");
    frame.remove("version");
    let holders = [tree.entities(), &[SceneEntity::from(frame)]].concat();
    // No number is too large: it may be the id of an entity that an earlier deletion took.
    let mut possible = unknown_ids(&holders, i64::MAX, context);
    possible.retain(|found| positions.get(found.holder).is_none_or(Option::is_some));
    let pointer_to = |found: &PossibleId| match positions.get(found.holder).copied().flatten() {
        Some(position) => format!("/entities/{position}{}", found.pointer),
        None => found.pointer.clone(),
    };

    let mut notes = Vec::new();
    let deleted = |found: &PossibleId| named_by(found.id).filter(|&entity| positions[entity].is_none());
    for found in one_per_field(possible.iter().filter(|found| deleted(found).is_some())) {
        let path = deleted(found).map(|entity| selected.path(entity)).unwrap_or_default();
        let message = format!("{} is kept as it is, but it may be the id of {path}, which was deleted", found.id);
        let warning = Diagnostic::warning(codes::POSSIBLE_ENTITY_ID, message).with_remedy("describe this field");
        notes.push(warning.at(pointer_to(found)));
    }
    if positions == kept {
        return Outcome::new(kept, notes);
    }
    let is_whole = parallel::map(staying, |&entity| is_whole(tree, entity, context));
    let relies_on_default = parallel::map(staying, |&entity| {
        with_default_references(&tree.entities()[entity], &context.registry, &would_change).is_some()
    });
    let gaps =
        |code, reason: &str| Diagnostic::info(code, format!("the other entities keep their ids, because {reason}"));
    if let Some(position) = is_whole.iter().position(|is_whole| !is_whole) {
        let note = gaps(IDS_KEPT, "this one's id, parent or a reference is broken");
        notes.push(note.with_remedy("correct what validation finds in it").at(format_args!("/entities/{position}")));
    } else if let Some(position) = relies_on_default.iter().position(|&relies| relies) {
        let note = gaps(IDS_KEPT, "this one leaves out a reference whose default is an id");
        notes.push(note.with_remedy("set that field").at(format_args!("/entities/{position}")));
    } else if let Some(found) = possible.iter().find(|found| would_change(found.id)) {
        let note = gaps(codes::POSSIBLE_ENTITY_ID, &format!("this {} may be one", found.id));
        notes.push(note.with_remedy("describe this field").at(pointer_to(found)));
    } else {
        return Outcome::new(positions, notes);
    }
    Outcome::new(kept, notes)
}

/// Whether the entity has an id of its own, and its parent and references name entities or plainly none.
fn is_whole(tree: &SceneTree, index: usize, context: &Context) -> bool {
    let entity = &tree.entities()[index];
    let named_by = |id: Entity| tree.hierarchy().index_of(id);
    let mut is_whole = entity.id().and_then(named_by) == Some(index);
    let mut check = |id: Entity| is_whole &= id.is_sentinel() || named_by(id).is_some();
    entity.visit_references(&context.registry, |target, _| check(target));
    if let Some(parent) = entity.parent() {
        check(parent);
    }
    is_whole
}
