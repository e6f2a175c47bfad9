//! Removing entities with their subtrees.
//!
//! Invariant: whatever names an entity that stays still names that entity, and nothing comes to name another.

mod numbering;

use awaken_core::internal::{list_some_with, one_line, parallel, with_default_references};
use awaken_core::json::Place;
use awaken_core::{Context, Diagnostic, Entity, Error, Outcome, Result, SceneEntity, SceneTree};
use serde::Serialize;

use super::codes;
use super::select::{EntityName, Selected, Selector};
use crate::{ProjectBundle, SceneId};

/// How to [`delete_entities`](ProjectBundle::delete_entities). Start from `default()` and change a field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DeleteOptions {
    /// Whether to delete what is still referred to, and clear those references.
    pub force: bool,
}

/// What [deleting entities](ProjectBundle::delete_entities) did. Ids and paths are those from before.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Deleted {
    /// Every entity that is gone, those under a selected one too.
    pub removed: Vec<EntityName>,
    /// The references to them, which now name no entity.
    pub cleared: Vec<EntityReference>,
}

/// A field of one entity that names another.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct EntityReference {
    /// The path of the entity that has the field.
    pub from: String,
    /// As in `Script.scripts[1].refs.goal`.
    pub field: String,
    /// The path of the entity that it names.
    pub to: String,
}

impl std::fmt::Display for EntityReference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {} names {}", self.from, self.field, self.to)
    }
}

impl ProjectBundle {
    /// Removes the selected entities and everything under them, unless an entity that stays refers to one.
    ///
    /// The rest are numbered from 0 again. Where that could change what some number means, every id stays as it is.
    pub fn delete_entities(
        &mut self,
        selector: &Selector,
        options: &DeleteOptions,
        context: &Context,
    ) -> Result<Outcome<Deleted>> {
        let selection = self.select_entities(selector, context)?;
        let _phase = context.phase("Deleting entities", 0);
        let mut edited = self.clone();
        let mut deleted = Deleted::default();
        let mut notes = Vec::new();
        for selected in &selection {
            notes.extend(edited.delete_selected(selected, &mut deleted, context)?);
        }
        if !options.force && !deleted.cleared.is_empty() {
            return Err(still_used(&deleted.cleared));
        }
        *self = edited;
        Ok(Outcome::new(deleted, notes))
    }

    /// [`delete_entities`](Self::delete_entities) by force, for the entities at these positions of one scene. Returns
    /// its notes.
    pub fn delete_entities_at(
        &mut self,
        id: &SceneId,
        positions: &[usize],
        context: &Context,
    ) -> Result<Vec<Diagnostic>> {
        let scene = self.scene_by_id(id)?;
        let tree = SceneTree::of(&scene).value;
        let entities = positions.iter().copied().filter(|&position| position < tree.entities().len()).collect();
        self.delete_selected(&Selected { id: id.clone(), scene, tree, entities }, &mut Deleted::default(), context)
    }

    fn delete_selected(
        &mut self,
        selected: &Selected,
        deleted: &mut Deleted,
        context: &Context,
    ) -> Result<Vec<Diagnostic>> {
        let pointer = self.pointer_to_scene(&selected.id);
        let left = delete_in(selected, deleted, context).map_err(|error| error.at(&pointer))?;
        let Outcome { value: entities, diagnostics } = left.at(&pointer);
        self.set_scene_by_id(&selected.id, selected.scene.with_entities(entities))?;
        Ok(diagnostics)
    }
}

/// The entities that stay in one scene.
fn delete_in(selected: &Selected, deleted: &mut Deleted, context: &Context) -> Result<Outcome<Vec<SceneEntity>>> {
    let tree = &selected.tree;
    for (index, entity) in tree.entities().iter().enumerate() {
        entity.check_numbering().map_err(|error| error.at(format_args!("/entities/{index}")))?;
    }
    let goes = with_subtrees(tree, &selected.entities);
    let (gone, staying): (Vec<usize>, Vec<usize>) = (0..goes.len()).partition(|&entity| goes[entity]);
    deleted.removed.extend(gone.into_iter().map(|entity| selected.name(entity)));

    let mut notes: Vec<Diagnostic> = Vec::new();
    let ids = numbering::new_ids(selected, &staying, context).report_to(&mut notes);
    let is_gone = |id: Entity| tree.hierarchy().index_of(id).is_some_and(|entity| goes[entity]);
    let rewritten = parallel::map(&staying, |&index| {
        let entity = &tree.entities()[index];
        let mut entity = with_default_references(entity, &context.registry, &is_gone).unwrap_or_else(|| entity.clone());
        let mut cleared = Vec::new();
        entity.remap_references(&context.registry, |id, place| {
            let Some(target) = tree.hierarchy().index_of(id) else { return Some(id) };
            if goes[target] {
                let field = field_name(place);
                cleared.push(EntityReference { from: selected.path(index), field, to: selected.path(target) });
            }
            ids[target]
        });
        if let Some(id) = ids[index] {
            let parent = entity.parent().and_then(|parent| new_id(parent, tree, &ids));
            entity = entity.renumbered(id, parent);
        }
        (entity, cleared)
    });
    let (entities, cleared): (Vec<_>, Vec<_>) = rewritten.into_iter().unzip();
    deleted.cleared.extend(cleared.into_iter().flatten());
    Ok(Outcome::new(entities, notes))
}

/// An id that names no entity stays as it is.
fn new_id(id: Entity, tree: &SceneTree, ids: &[Option<Entity>]) -> Option<Entity> {
    tree.hierarchy().index_of(id).map_or(Some(id), |entity| ids[entity])
}

/// For each entity, whether it is one of `tops` or lies under one.
fn with_subtrees(tree: &SceneTree, tops: &[usize]) -> Vec<bool> {
    let hierarchy = tree.hierarchy();
    let mut goes = vec![false; tree.entities().len()];
    let mark = |top: usize, goes: &mut [bool]| {
        let mut pending = vec![top];
        while let Some(entity) = pending.pop() {
            if !std::mem::replace(&mut goes[entity], true) {
                pending.extend(hierarchy.children(entity));
            }
        }
    };
    for &top in tops {
        mark(top, &mut goes);
    }
    // The entity at which a cycle was cut stands at the top of the tree, but still names its parent.
    for &root in hierarchy.roots() {
        if tree.entities()[root].parent().and_then(|id| hierarchy.index_of(id)).is_some_and(|parent| goes[parent]) {
            mark(root, &mut goes);
        }
    }
    goes
}

/// As a diff has it, with a list's items counted from 1.
fn field_name(place: &Place<'_>) -> String {
    let mut name = String::new();
    for segment in Place::segments(&place.to_string()).skip(1) {
        match segment.parse::<u32>() {
            _ if name.is_empty() => name += &segment,
            Ok(index) => name += &format!("[{}]", u64::from(index) + 1),
            Err(_) => name += &format!(".{segment}"),
        }
    }
    name
}

fn still_used(references: &[EntityReference]) -> Error {
    const MAX_LISTED: usize = 5;
    let listed = list_some_with(references.iter().map(one_line), MAX_LISTED, "\n  ", "\n  ");
    Error::new(codes::STILL_USED, "nothing was deleted, because an entity that stays refers to one that would go")
        .with_remedy(format!("change these first, or have them cleared:\n  {listed}"))
}
